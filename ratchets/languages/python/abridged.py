"""A long file without the functions and tables that cannot matter to some names, which is much quicker to parse."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator

from ratchets.errors import Unmeasurable
from ratchets.languages.base import Named
from ratchets.languages.masks import Edit, overwritten
from ratchets.languages.python import lexer, variables
from ratchets.languages.source import Source
from ratchets.sites import Span

Work = Callable[[Source], Iterable[Named]]

WORTHWHILE = 4000
"""Characters. A shorter file is parsed whole."""

_FIRST_LINE = r"(?:(?:async )?def (?P<function>\w+)|(?P<table>\w++)(?::[^\n=]++| )= (?=[^\n]*[(\[{]\n))[^\n]*+"
_FURTHER_LINE = r"\n(?:(?P=indent)[ \t)\]}][^\n]*+|[ \t]*+(?:#[^\n]*+)?(?=\n))"
"""One that is indented more or closes a bracket, a blank one, or a comment."""
_BLOCK = rf"\n(?P<indent>[ \t]*+){_FIRST_LINE}(?:{_FURTHER_LINE})*+"
_ASSIGNED = r"=[\s(\\]*+(?:\w++\s*+\.\s*+)*+\Z"
_LOOK_BACK = 200


def find(source: Source, words: Collection[str], work: Work) -> list[Named]:
    """`work(source)`, for work whose every result holds one of the words, unless the file gives it another name."""
    words = [word for word in words if variables.mentions(source, word)]
    if not words:
        return []
    if len(source.text) >= WORTHWHILE and not any(is_renamed(source, word) for word in words):
        found = _in_abridged(source, words, work)
        if found is not None:
            return found
    return list(work(source))


def is_renamed(source: Source, word: str) -> bool:
    """By `import ... as`, by an assignment, or by a spelling that only Unicode's normal form makes equal."""
    text, normal = source.text, source.once(variables.normal_text)
    if normal is not text and normal.count(word) != text.count(word):
        return True
    neither_called_nor_indexed = rf"{word}\b(?<!\w{word})(?!(?:\.\w++)*+ *[(\[])(?P<as>[\s\\]+as\b)?"
    return any(
        match["as"] or re.compile(_ASSIGNED).search(text, max(match.start() - _LOOK_BACK, 0), match.start())
        for match in re.finditer(neither_called_nor_indexed, text)
    )


def _in_abridged(source: Source, words: list[str], work: Work) -> list[Named] | None:
    """`None` where either text is broken: then the whole file gives the verdict, and the right line."""
    tokens = source.once(lexer.tokens)
    if tokens.suspect:
        return None
    stubs = list(_stubs(source.text, tokens.strings, [*words, "global"]))
    short = Source(source.path, b"")
    short.text = overwritten(source.text, stubs)
    try:
        if short.once(lexer.tokens).suspect:
            return None
        found = list(work(short))
    except Unmeasurable:
        return None
    finally:
        short.close()
    source.note = source.note or short.note
    return _restored(found, stubs)


def _stubs(text: str, strings: list[Span], needed: list[str]) -> Iterator[Edit]:
    """One line in place of each block that holds no needed word. The name stays bound, and a block around it filled."""
    for block in re.finditer(_BLOCK, text):
        start, end = block.span()
        if any(map(block[0].__contains__, needed)):
            continue
        if _in_string(strings, start) or _in_string(strings, end) or text[end - 1] == "\\":
            continue
        if block["function"]:
            yield start, end, f"\n{block['indent']}def {block['function']}():0"
        elif ",\n" in block[0]:
            yield start, end, f"\n{block['indent']}{block['table']}=0"


def _in_string(strings: list[Span], offset: int) -> bool:
    before = bisect_left(strings, (offset, 0))
    return before > 0 and offset < strings[before - 1][1]


def _restored(found: list[Named], stubs: list[Edit]) -> list[Named]:
    """With the offsets of the whole file."""
    starts, shifts = [0], [0]  # From each start in the short text on, the file's offsets are larger by its shift.
    for start, end, stub in stubs:
        shifts.append(shifts[-1] + end - start - len(stub))
        starts.append(end - shifts[-1])

    def in_file(offset: int) -> int:
        return offset + shifts[bisect_right(starts, offset) - 1]

    return [Named(name, in_file(start), in_file(end - 1) + 1) for name, start, end in found]
