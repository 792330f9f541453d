"""Finds lines that a formatter only broke in other places."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from ratchets.law.accounts import Pieces

_PROBE, _CANDIDATES = 12, 8
_LITERAL = '"'
"""In a piece, it marks a literal. Formatters drop some marks, and add none."""


def weight(pieces: Pieces) -> int:
    return sum(amount for _, amount in pieces)


def gain(before: Pieces, after: Pieces) -> int:
    """The lines that were gained by nothing but other line breaks."""
    return added_by(*matched(*_between_common_ends(before, after)))


def added_by(old: Pieces, new: Pieces) -> int:
    """For lines with the same text. Each further pair of marks is a line of code, such as an empty string."""
    marks_before, marks_after = (sum(text.count(_LITERAL) for text, _ in side) for side in (old, new))
    return max(weight(new) - weight(old) - max(marks_after - marks_before, 0) // 2, 0)


def matched(before: Pieces, after: Pieces) -> tuple[Pieces, Pieces]:
    """The runs of old lines that stand among the new ones with the same text, and those new lines."""
    old, new = _Lines(before), _Lines(after)
    candidates: dict[str, list[int]] = defaultdict(list)
    for index in range(new.count):
        candidates[new.probe(index)].append(index)
    found: tuple[Pieces, Pieces] = [], []
    index = expected = 0
    while index < old.count:
        for start in _nearest(candidates.get(old.probe(index), []), expected):
            if ends := _common_run(old, index, new, start):
                found[0].extend(old.pieces(index, ends[0]))
                found[1].extend(new.pieces(start, ends[1]))
                new.taken.update(range(start, ends[1]))
                index, expected = ends
                break
        else:
            index += 1
    return found


def _between_common_ends(before: Pieces, after: Pieces) -> tuple[Pieces, Pieces]:
    """Most edits leave most lines alone. One common line stays at each end, for a line of layout to count with."""

    def common(old: Pieces, new: Pieces) -> int:
        pairs = enumerate(zip(old, new, strict=False))
        return max(next((index for index, (a, b) in pairs if a != b), min(len(old), len(new))) - 1, 0)

    start = common(before, after)
    end = common(before[start:][::-1], after[start:][::-1])
    return before[start : len(before) - end], after[start : len(after) - end]


class _Lines:
    def __init__(self, pieces: Pieces) -> None:
        """A line of nothing but layout, such as a closing bracket, counts with the line before it."""
        texts = [text.replace(_LITERAL, "") for text, _ in pieces]
        self._pieces = pieces
        self._starts = [index for index, text in enumerate(texts) if text or not index]
        self.count = len(self._starts)
        self.joined = "".join(texts)
        self.offsets = [0, *accumulate(len(texts[index]) for index in self._starts)]
        self._starts.append(len(pieces))
        self.taken: set[int] = set()

    def probe(self, index: int) -> str:
        return self.joined[self.offsets[index] : self.offsets[index] + _PROBE]

    def pieces(self, first: int, end: int) -> Pieces:
        return self._pieces[self._starts[first] : self._starts[end]]


def _nearest(indexes: list[int], expected: int) -> Iterator[int]:
    yield expected
    at = bisect_left(indexes, expected)
    yield from indexes[at : at + _CANDIDATES]
    yield from reversed(indexes[max(at - _CANDIDATES, 0) : at])


def _common_run(old: _Lines, first: int, new: _Lines, start: int) -> tuple[int, int] | None:
    """The ends of the shortest runs, from these two lines on, that have the same text."""
    last, end = first + 1, start + 1
    while last <= old.count and end <= new.count and end - 1 not in new.taken:
        old_length, new_length = old.offsets[last] - old.offsets[first], new.offsets[end] - new.offsets[start]
        shared = min(old_length, new_length)
        checked = max(old.offsets[last - 1] - old.offsets[first], new.offsets[end - 1] - new.offsets[start])
        if not new.joined.startswith(
            old.joined[old.offsets[first] + checked : old.offsets[first] + shared], new.offsets[start] + checked
        ):
            break
        if old_length == new_length:
            return last, end
        last, end = (last + 1, end) if old_length < new_length else (last, end + 1)
    return None
