"""Asks about some names in a copy of a file that lacks the statements which mention none of them.

A syntax tree takes up to 200 times the memory of its text, and a parse many times as long as the lexer.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import TypeVar

from ratchets.errors import Unmeasurable
from ratchets.languages.base import Import, Named
from ratchets.languages.masks import Edit, overwritten
from ratchets.languages.source import Source

Found = TypeVar("Found", Named, Import)
Cuts = Callable[[Source, set[str]], list[Edit]]
"""What can be left out of a file when only these words matter, in order."""

WORTHWHILE = 1500
"""Characters. A shorter file is parsed whole."""
_MOST_ROUNDS, _MOST_WORDS = 5, 200


def names_looked_up(source: Source) -> set[str]:
    """For `source.once`. Whoever looks for a variable in the tree adds its name."""
    return set()


def find(source: Source, words: set[str], work: Callable[[Source], Iterable[Found]], cuts: Cuts) -> list[Found]:
    """`work(source)`, for work that starts from the places which hold one of the words."""
    if len(source.text) >= WORTHWHILE and len(words) <= _MOST_WORDS:
        try:
            found = _in_rounds(source, words, work, cuts)
        except Unmeasurable:  # The whole file gives the verdict, and the right line.
            found = None
        if found is not None:
            return found
    return list(work(source))


def _in_rounds(
    source: Source, words: set[str], work: Callable[[Source], Iterable[Found]], cuts: Cuts
) -> list[Found] | None:
    """The work may look up more names, such as an alias. It is done again until no cut held one of them."""
    edits = cuts(source, words)
    for _ in range(_MOST_ROUNDS):
        if not edits:
            return None
        short = source.with_text(overwritten(source.text, edits))
        try:
            found = list(work(short))
            more = short.once(names_looked_up) - words
        finally:
            short.close()
        words = words | more
        if short.has_doubtful_tree or len(words) > _MOST_WORDS:
            return None
        wider = cuts(source, words) if more else edits
        if wider == edits:
            source.note = source.note or short.note
            return _restored(found, Offsets(edits))
        edits = wider
    return None


class Offsets:
    """From those of an abridged text to those of its file."""

    def __init__(self, edits: list[Edit]) -> None:
        self._starts, self._shifts = [0], [0]
        """From each start in the short text on, the file's offsets are larger by its shift."""
        for start, end, stub in edits:
            self._shifts.append(self._shifts[-1] + end - start - len(stub))
            self._starts.append(end - self._shifts[-1])

    def start(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._starts, offset) - 1]

    def end(self, offset: int) -> int:
        return self.start(offset - 1) + 1


def _restored(found: list[Found], offsets: Offsets) -> list[Found]:
    return [each._replace(start=offsets.start(each.start), end=offsets.end(each.end)) for each in found]


def places_of(word: str, text: str) -> list[int]:
    """Where the word stands, and not as a part of a longer one."""
    if not word:
        return []
    escaped = re.escape(word)
    return [match.start() for match in re.finditer(rf"{escaped}(?!\w)(?<!\w{escaped})", text)]
