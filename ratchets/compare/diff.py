"""Which lines of a file the branch left alone, by patience diff."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

_LARGEST_AMBIGUOUS = 250_000
"""The most pairs of lines that are compared one by one, in a stretch where every line has a twin."""
_LARGEST_ALIGNED = 500_000
"""The most lines of both versions, between their common start and end, that are aligned at all."""
_DEEPEST = 32
"""How often a stretch is divided again. What is left after that counts as rewritten."""


class Hunk(NamedTuple):
    """Old lines, and the new ones that stand in their place."""

    old: range
    new: range


class Diff:
    """Lines are numbered from 1, and their indentation does not matter."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.old = ["", *map(str.strip, old)]
        self.new = ["", *map(str.strip, new)]
        self.is_complete = True
        """False where a stretch was too large or too alike to align, so that lines which stayed count as rewritten."""
        whole = Hunk(range(1, len(self.old)), range(1, len(self.new)))
        self._old_numbers, self._new_numbers = array("l", [0]), array("l", [0])
        """Of the lines that stayed. Lists would take ten times the memory."""
        for old_number, new_number in chain(self._unchanged(whole, _DEEPEST), [(len(self.old), len(self.new))]):
            self._old_numbers.append(old_number)
            self._new_numbers.append(new_number)

    def old_line(self, new_line: int) -> int | None:
        """Where a line stood at the base. `None` if the branch wrote it."""
        index = bisect_left(self._new_numbers, new_line)
        is_kept = 0 < new_line < len(self.new) and self._new_numbers[index] == new_line
        return self._old_numbers[index] if is_kept else None

    def hunk_of_old(self, line: int) -> Hunk:
        return self._hunk(self._old_numbers, line)

    def hunk_of_new(self, line: int) -> Hunk:
        return self._hunk(self._new_numbers, line)

    def _hunk(self, numbers: Sequence[int], line: int) -> Hunk:
        """An unchanged line is a hunk by itself."""
        index = min(bisect_left(numbers, line), len(numbers) - 1)
        old_end, new_end = self._old_numbers[index], self._new_numbers[index]
        if numbers[index] == line:
            return Hunk(range(old_end, old_end + 1), range(new_end, new_end + 1))
        old_start, new_start = self._old_numbers[index - 1] + 1, self._new_numbers[index - 1] + 1
        return Hunk(range(old_start, old_end), range(new_start, new_end))

    def _unchanged(self, hunk: Hunk, depth: int) -> Iterator[tuple[int, int]]:
        """The old and the new number of each line that stayed, in order."""
        old, new = hunk
        leading = self._common_run(old, new)
        trailing = self._common_run(old[leading:][::-1], new[leading:][::-1])
        middle = Hunk(old[leading : len(old) - trailing], new[leading : len(new) - trailing])
        yield from zip(old[:leading], new[:leading], strict=True)
        if middle.old and middle.new:
            if depth and len(middle.old) + len(middle.new) <= _LARGEST_ALIGNED:
                yield from self._around_anchors(middle, depth)
            else:
                self.is_complete = False
        yield from zip(old[len(old) - trailing :], new[len(new) - trailing :], strict=True)

    def _common_run(self, old: range, new: range) -> int:
        for length, (old_number, new_number) in enumerate(zip(old, new, strict=False)):
            if self.old[old_number] != self.new[new_number]:
                return length
        return min(len(old), len(new))

    def _around_anchors(self, hunk: Hunk, depth: int) -> list[tuple[int, int]]:
        """Lines that stand once on each side are anchors, and what lies between two of them is compared again."""
        once_in_old = _single_lines(self.old, hunk.old)
        once_in_new = _single_lines(self.new, hunk.new)
        anchors = _in_order([(once_in_old[text], line) for text, line in once_in_new.items() if text in once_in_old])
        if not anchors:
            return self._among_twins(hunk)
        pairs: list[tuple[int, int]] = []
        old_start, new_start = hunk.old.start, hunk.new.start
        for old_end, new_end in [*anchors, (hunk.old.stop, hunk.new.stop)]:
            if old_start < old_end and new_start < new_end:
                pairs += self._unchanged(Hunk(range(old_start, old_end), range(new_start, new_end)), depth - 1)
            pairs.append((old_end, new_end))
            old_start, new_start = old_end + 1, new_end + 1
        return pairs[:-1]

    def _among_twins(self, hunk: Hunk) -> list[tuple[int, int]]:
        old = self.old[hunk.old.start : hunk.old.stop]
        new = self.new[hunk.new.start : hunk.new.stop]
        if not any(set(old) & set(new)):
            return []
        if len(old) * len(new) > _LARGEST_AMBIGUOUS:
            self.is_complete = False
            return []
        from difflib import SequenceMatcher

        blocks = SequenceMatcher(None, old, new).get_matching_blocks()
        return [(hunk.old[block.a + step], hunk.new[block.b + step]) for block in blocks for step in range(block.size)]


def _single_lines(lines: list[str], numbers: range) -> dict[str, int]:
    """The number of each line that is not blank and has no twin."""
    counts = Counter(lines[numbers.start : numbers.stop])
    return {lines[number]: number for number in numbers if lines[number] and counts[lines[number]] == 1}


def _in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest selection of the pairs whose first numbers rise."""
    lowest_ends: list[int] = []
    lengths = []
    for first, _ in pairs:
        length = bisect_left(lowest_ends, first)
        lowest_ends[length : length + 1] = [first]
        lengths.append(length)
    wanted = len(lowest_ends) - 1
    selection = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            selection.append(pair)
            wanted -= 1
    return selection[::-1]
