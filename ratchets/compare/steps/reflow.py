"""Finds lines that a formatter only broke in other places."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ratchets.compare.edits import Piece

_PROBE, _LONG_PROBE = 12, 80
"""The characters by which the start of a line is looked up, and by which lines that start alike are told apart."""
_CANDIDATES = 8
_LITERAL = '"'
"""In a piece, it marks a literal. Formatters drop some marks, and add none."""


class Rewrapped(NamedTuple):
    """Old lines and new lines that have the same text, with its breaks in other places."""

    old: list[Piece]
    new: list[Piece]

    @property
    def gain(self) -> int:
        """What the breaks added. Each further pair of marks is a line of code, such as an empty string."""
        new_literals = max(_marks(self.new) - _marks(self.old), 0) // 2
        return max(weight(self.new) - weight(self.old) - new_literals, 0)


def _marks(pieces: list[Piece]) -> int:
    return sum(text.count(_LITERAL) for text, _ in pieces)


def weight(pieces: list[Piece]) -> int:
    return sum(amount for _, amount in pieces)


def gain(before: list[Piece], after: list[Piece]) -> int:
    """The lines that a file gained by nothing but other line breaks. Most edits leave both of its ends alone."""
    start = _common_lines(before, after)
    end = _common_lines(before[start:][::-1], after[start:][::-1])
    return OldLines(before[start : len(before) - end]).rewrapped(after[start : len(after) - end]).gain


def _common_lines(old: list[Piece], new: list[Piece]) -> int:
    """The lines that both start with, less one, which stays for a line of layout to count with."""
    count = 0
    for old_piece, new_piece in zip(old, new, strict=False):
        if old_piece != new_piece:
            break
        count += 1
    return max(count - 1, 0)


class OldLines:
    """Lines among which new ones are looked up. A search takes as long as the new lines are many."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._old = _Lines(pieces)

    def rewrapped(self, after: list[Piece]) -> Rewrapped:
        """The runs of new lines that stand among the old ones with the same text, and those old lines."""
        old, new = self._old, _Lines(after)
        found = Rewrapped([], [])
        taken: set[int] = set()
        index = expected = 0
        while index < new.count:
            for start in self._likely_starts(new, index, expected):
                if ends := _common_run(old, start, new, index, taken):
                    old_end, new_end = ends
                    found.old.extend(old.pieces(start, old_end))
                    found.new.extend(new.pieces(index, new_end))
                    taken.update(range(start, old_end))
                    index, expected = new_end, old_end
                    break
            else:
                index += 1
        return found

    def _likely_starts(self, new: "_Lines", index: int, expected: int) -> Iterator[int]:
        """The old lines at which a new one may have started, the likeliest first."""
        yield expected
        alike = self._old.starting_with(new.probe(index, _PROBE), _PROBE)
        if len(alike) > _CANDIDATES:
            yield from _nearest(self._old.starting_with(new.probe(index, _LONG_PROBE), _LONG_PROBE), expected)
        yield from _nearest(alike, expected)


class _Lines:
    def __init__(self, pieces: list[Piece]) -> None:
        """A line of nothing but layout, such as a closing bracket, counts with the line before it."""
        texts = [text.replace(_LITERAL, "") for text, _ in pieces]
        starts = [index for index, text in enumerate(texts) if text or index == 0]
        self._pieces = pieces
        self._starts = [*starts, len(pieces)]
        self.count = len(starts)
        self.joined = "".join(texts)
        self.offsets = [0, *accumulate(len(texts[index]) for index in starts)]
        """Where each line starts in `joined`."""
        self._by_probe: dict[int, dict[str, list[int]]] = {}
        """For each length of probe that was asked for."""

    def probe(self, index: int, length: int) -> str:
        return self.joined[self.offsets[index] : self.offsets[index] + length]

    def starting_with(self, probe: str, length: int) -> list[int]:
        if length not in self._by_probe:
            self._by_probe[length] = defaultdict(list)
            for index in range(self.count):
                self._by_probe[length][self.probe(index, length)].append(index)
        return self._by_probe[length].get(probe, [])

    def pieces(self, first: int, end: int) -> list[Piece]:
        return self._pieces[self._starts[first] : self._starts[end]]

    def length(self, first: int, end: int) -> int:
        return self.offsets[end] - self.offsets[first]


def _nearest(indexes: list[int], expected: int) -> Iterator[int]:
    at = bisect_left(indexes, expected)
    yield from indexes[at : at + _CANDIDATES]
    yield from reversed(indexes[max(at - _CANDIDATES, 0) : at])


def _common_run(old: _Lines, old_first: int, new: _Lines, new_first: int, taken: set[int]) -> tuple[int, int] | None:
    """The ends of the shortest runs, from these two lines on, that have the same text. Old lines serve once."""
    old_end, new_end = old_first + 1, new_first + 1
    old_offset = old.offsets[old_first]
    compared = 0
    while old_end <= old.count and new_end <= new.count and old_end - 1 not in taken:
        old_length, new_length = old.length(old_first, old_end), new.length(new_first, new_end)
        shared = min(old_length, new_length)
        text = old.joined[old_offset + compared : old_offset + shared]
        if not new.joined.startswith(text, new.offsets[new_first] + compared):
            return None
        if old_length == new_length:
            return old_end, new_end
        compared = shared
        if old_length < new_length:
            old_end += 1
        else:
            new_end += 1
    return None
