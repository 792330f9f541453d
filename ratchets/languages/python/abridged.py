"""A long file without the functions and tables that cannot matter to some names, which is much quicker to parse."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable

from ratchets.errors import Unmeasurable
from ratchets.languages.base import Named
from ratchets.languages.python import lexer, names
from ratchets.languages.source import Source

WORTHWHILE = 4000
"""Characters. A shorter file is parsed whole."""

_BLOCK = (
    r"\n([ \t]*+)(?:(?:async )?def (\w+)|(\w++)(?::[^\n=]++| )= (?=[^\n]*[(\[{]\n))[^\n]*+"
    r"(?:\n(?:\1[ \t)\]}][^\n]*+|[ \t]*+(?:#[^\n]*+)?(?=\n)))*+"
)
_ASSIGNED = r"=[\s(\\]*+(?:\w++\s*+\.\s*+)*+\Z"
_LOOK_BACK = 200


def find(source: Source, words: Collection[str], work: Callable[[Source], Iterable[Named]]) -> list[Named]:
    """`work(source)`, for work whose every result holds one of the words, unless the file gives it another name."""
    words = [word for word in words if names.mentions(source, word)]
    if not words:
        return []
    if len(source.text) >= WORTHWHILE and not any(is_renamed(source, word) for word in words):
        text, restored = _abridge(source, words)
        short = Source(source.path, b"")
        short.text = text
        try:
            if not short.once(lexer.tokens).suspect:
                found = list(work(short))
                source.note = source.note or short.note
                return [Named(name, restored(start), restored(end - 1) + 1) for name, start, end in found]
        except Unmeasurable:
            pass  # The whole file gives the verdict, and the right line.
        finally:
            short.close()
    return list(work(source))


def is_renamed(source: Source, word: str) -> bool:
    """By `import ... as`, by an assignment, or by a spelling that only Unicode's normal form makes equal."""
    text = source.text
    if source.once(names.normal_text).count(word) != text.count(word):
        return True
    return any(
        match[1] or re.compile(_ASSIGNED).search(text, max(match.start() - _LOOK_BACK, 0), match.start())
        for match in re.finditer(rf"{word}\b(?<!\w{word})(?!(?:\.\w++)*+ *[(\[])([\s\\]+as\b)?", text)
    )


def _abridge(source: Source, words: list[str]) -> tuple[str, Callable[[int], int]]:
    """The short text, and a function from its offsets to those of the file."""
    text, tokens = source.text, source.once(lexer.tokens)
    needed = [*words, "global"]
    pieces, starts, shifts, at = list[str](), [0], [0], 0

    def in_string(offset: int) -> bool:
        before = bisect_left(tokens.strings, (offset, 0))
        return before > 0 and offset < tokens.strings[before - 1][1]

    for block in () if tokens.suspect else re.finditer(_BLOCK, text):
        start, end = block.span()
        is_table = block[3] and ",\n" in block[0]
        kept = any(map(block[0].__contains__, needed)) or in_string(start) or in_string(end) or text[end - 1] == "\\"
        if (block[2] or is_table) and not kept:
            # The name stays bound, and a block around it stays filled.
            pieces += (text[at:start], f"\n{block[1]}{block[3]}=0" if is_table else f"\n{block[1]}def {block[2]}():0")
            starts.append(starts[-1] + len(pieces[-2]) + len(pieces[-1]))
            shifts.append(end - starts[-1])
            at = end
    return "".join(pieces) + text[at:], lambda offset: offset + shifts[bisect_right(starts, offset) - 1]
