"""How often each assertion of a file runs, so that folding tests into a helper or a table keeps their count."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ratchets.languages.testing.outline import TOP_LEVEL, Call, Imported, Outline
from ratchets.sites import Span

MAX_CASES = 100
"""A longer table counts as this many cases."""
MAX_HELD = 2000
"""A function holds at most this many assertions, with those of all that it calls."""
MAX_CALL_DEPTH = 50

_REPEAT, _ENTRY, _FUNCTION, _STEP, _TYPE_ASSERTION = range(5)
"""What starts at one offset is taken in this order."""

Held = Counter[Imported | None]
"""How often each imported helper runs and, under `None`, how many of the file's own assertions."""


class Run(NamedTuple):
    """An assertion in a test, or a test's call of a helper that asserts."""

    start: int
    end: int
    times: int
    imported: Imported | None
    """If set, `times` is still to be multiplied by what that holds."""
    doubt: str
    """As in `Entry`."""


class _Step(NamedTuple):
    start: int
    end: int
    times: int
    target: Span | Imported | None
    """What it calls. An assertion has `None`."""


class _Open(NamedTuple):
    """A function or a repeat that reaches over the present offset."""

    end: float
    function: Span
    times: int


class Runs:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._steps: dict[Span, list[_Step]] = defaultdict(list)
        self._entry_times: dict[int, int] = {}
        self._held: dict[Span, Held] = {}
        self._assign_steps()

    def __iter__(self) -> Iterator[Run]:
        for entry in self._outline.entries:
            entry_times = self._entry_times[entry.at]
            for step in self._steps_of(entry.target):
                times = min(entry_times * step.times, MAX_CASES)
                if not times:
                    continue
                if step.target is None:
                    yield Run(step.start, step.end, times, None, entry.doubt)
                    continue
                for imported, count in self._held_by_target(step.target, 0).items():
                    yield Run(step.start, step.end, min(times * count, MAX_HELD), imported, entry.doubt)

    def exports(self) -> Iterator[tuple[str, int]]:
        """Each name that other files can use, with the number of assertions that then run."""
        for name, functions in self._outline.exports.items():
            total = 0
            for function in functions:
                for imported, count in self._held_by(function, 0).items():
                    total += count if imported is None else count * imported.guess
            if total:
                yield name, min(total, MAX_HELD)

    def _steps_of(self, target: Span | Call) -> list[_Step]:
        if isinstance(target, Call):
            return [_Step(target.start, target.end, 1, target.target)]
        return self._steps[target]

    def _held_by_target(self, target: Span | Imported | None, depth: int) -> Held:
        if target is None or isinstance(target, Imported):
            return Counter({target: 1})
        return self._held_by(target, depth + 1)

    def _held_by(self, function: Span, depth: int) -> Held:
        if function in self._held:
            return self._held[function]
        self._held[function] = Counter()  # A function that calls itself adds nothing by that.
        held: Held = Counter()
        if depth < MAX_CALL_DEPTH:
            for step in self._steps[function]:
                for imported, count in self._held_by_target(step.target, depth).items():
                    held[imported] = min(held[imported] + step.times * count, MAX_HELD)
        self._held[function] = held
        return held

    def _assign_steps(self) -> None:
        """Give each assertion and call to the function around it, with the product of the repeats in between."""
        opened = [_Open(float("inf"), TOP_LEVEL, 1)]
        for start, what, negated_end, index in self._in_order():
            while opened[-1].end <= start:
                opened.pop()
            around, end = opened[-1], -negated_end
            if what == _REPEAT:
                times = min(around.times * self._outline.repeats[index].times, MAX_CASES)
                opened.append(_Open(min(end, around.end), around.function, times))
            elif what == _FUNCTION:
                opened.append(_Open(end, (start, end), 1))
            elif what == _ENTRY:
                self._entry_times[start] = around.times
            elif around.times and what == _TYPE_ASSERTION:
                self._steps[TOP_LEVEL].append(_Step(start, end, 1, None))
            elif around.times:
                target = self._outline.calls[index].target if index >= 0 else None
                self._steps[around.function].append(_Step(start, end, around.times, target))

    def _in_order(self) -> list[tuple[int, int, int, int]]:
        """The start of each thing, what it is, its negated end (so the outer one is first), and its index or -1."""
        outline = self._outline
        things = [(repeat.start, _REPEAT, -repeat.end, index) for index, repeat in enumerate(outline.repeats)]
        things += [(entry.at, _ENTRY, -entry.at, -1) for entry in outline.entries]
        things += [(start, _FUNCTION, -end, -1) for start, end in outline.functions]
        things += [(call.start, _STEP, -call.end, index) for index, call in enumerate(outline.calls)]
        things += [(start, _STEP, -end, -1) for start, end in outline.assertions]
        things += [(start, _TYPE_ASSERTION, -end, -1) for start, end in outline.type_assertions]
        return sorted(things)
