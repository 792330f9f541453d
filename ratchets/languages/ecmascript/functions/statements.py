"""Cuts a file into parts that can be parsed one by one, since a syntax tree takes a hundred times its text's size."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages.masks import between, closed_at, overwritten
from ratchets.sites import Span

_LARGE, _LARGEST = 300_000, 1_500_000
"""The characters from which a statement is cut further, and those that may be left of it then."""
_DEEPEST = 20
"""How often it is cut further."""
_CODE = re.compile(r"\S")
_MARK = re.compile(r"[(\[{;]|\n(?=export (?:const|let|var|function|async|type|interface) )")
_GOES_ON = re.compile(r"\s*+(?:else|while)(?![\w$])")
_DECLARATION = re.compile(r"\s*+(?:export|import|function|async|class|interface|const|let|var)[ *]")
_BEFORE_BLOCK = re.compile(r"(?:\)|=>)\s*+(?=\{(?!\s*+(?:case\b|default\s*:)))")
"""The body of a function, a loop or an `if`, and not that of a `switch`."""


class Part(NamedTuple):
    start: int
    text: str
    code: str
    """The text's mask."""


def split(code: str, start: int, end: int) -> Iterator[Span]:
    """The statements in a stretch of a mask. Where only a line break divides two, they may stay together."""
    at = start
    while mark := _MARK.search(code, at, end):
        if mark[0] == ";":
            at = mark.end()
            is_end = not _GOES_ON.match(code, at, end)
        elif mark[0] == "\n":
            at, is_end = mark.end(), True
        else:
            at = closed_at(code, mark.start())
            is_end = mark[0] == "{" and _DECLARATION.match(code, at, end) is not None
        if is_end:
            yield start, at
            start = at
    yield start, end


def parts(text: str, code: str, start: int, end: int, depth: int = 0) -> Iterator[Part]:
    """A statement or, if it is large, that statement with empty blocks and then the parts of what stood in them."""
    if first_word := _CODE.search(code, start, end):
        start = first_word.start()  # The comments above it need no parse.
    if end - start <= _LARGE:
        yield Part(start, text[start:end], code[start:end])
        return
    blocks = list(_blocks(code, start, end))
    left = sum(last - first - code.count(" ", first, last) for first, last in between(start, end, blocks))
    if left > _LARGEST or depth > _DEEPEST:
        raise Unmeasurable(f"one of its statements has more than {_LARGEST:,} characters; split it or exclude it")
    blanks = [(first - start, last - start, " " * (last - first)) for first, last in blocks]
    yield Part(start, overwritten(text[start:end], blanks), overwritten(code[start:end], blanks))
    for block in blocks:
        for run in _runs(code, *block):
            yield from parts(text, code, *run, depth + 1)


def _blocks(code: str, start: int, end: int) -> Iterator[Span]:
    """What is between the braces of the outermost blocks."""
    while before := _BEFORE_BLOCK.search(code, start, end):
        start = closed_at(code, before.end())
        yield before.end() + 1, start - 1


def _runs(code: str, start: int, end: int) -> Iterator[Span]:
    """Neighbouring statements, as many as are not large together."""
    for first, last in split(code, start, end):
        if last - start > _LARGE and first > start:
            yield start, first
            start = first
    yield start, end
