"""A text's lines, found only where they are asked for: splitting a long file costs more than scanning it."""

from bisect import bisect_left
from itertools import accumulate

_BLOCK = 2048
"""Characters. The line breaks of every block are counted, and those of a block are located when one is needed."""


class LineStarts:
    """Like a list of the offset of each line, and of one past the end of the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        breaks = [text.count("\n", start, start + _BLOCK) for start in range(0, len(text) + 1, _BLOCK)]
        self._breaks_before = [0, *accumulate(breaks)]
        """By block. The last is that of the whole text."""
        self._starts = {0: 0, self._breaks_before[-1] + 1: len(text) + 1}
        """By a line's index, those that were located."""

    def __len__(self) -> int:
        return self._breaks_before[-1] + 2

    def __getitem__(self, index: int) -> int:
        if index not in self._starts:
            if not 0 <= index < len(self):
                raise IndexError(index)
            self._locate(bisect_left(self._breaks_before, index) - 1)
        return self._starts[index]

    def line_of(self, offset: int) -> int:
        """From 1."""
        block = offset // _BLOCK
        return self._breaks_before[block] + self._text.count("\n", block * _BLOCK, offset) + 1

    def _locate(self, block: int) -> None:
        index, start = self._breaks_before[block], block * _BLOCK
        *lines, _ = self._text[start : start + _BLOCK].split("\n")
        for line in lines:
            index += 1
            start += len(line) + 1
            self._starts[index] = start
