"""Functions with their complexity, as ruff's C901 counts it. Only statements count, so no parse is needed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ratchets.languages.functions import Function, nested_name

_BRANCHES = ("if", "elif", "for", "while", "except", "def")
_MAY_BRANCH = re.compile(r"\n[ \t\f]*+(?:if|el|for|while|except|def|async|case)")
_AT_TOP_LEVEL = re.compile(r"\n(?=def |async def |class )")
_HEADER = re.compile(
    r"(?:async[\s\\]+)?(?P<keyword>if|elif|else|for|while|except|def|class|match|case)\b[\s\\]*+(?P<name>[^\s(\[:\\]*)"
)
_OTHER_PATTERN = r"(?:(?!\bif\b)[^:()\[\]{}|]|\([^()]*+\)|\[[^\[\]]*+\]|\{[^{}]*+\})*+\|"
_CATCH_ALL = (
    rf"case[\s(\\]++(?:{_OTHER_PATTERN})*[\s(]*+(?!(?:None|True|False)\b)[^\W\d]\w*+(?:[\s)]++as\s++\w++)*[\s)]*+:"
)
"""`case _:`, `case other:` or `case 1 | _:`, which is to a `match` what `else` is to an `if`."""
_DEFINITIONS = ("def ", "async def ", "class ")
"""No bracket holds these, so they start a statement in a broken file too."""
_ROUND_BRACKETS = str.maketrans("[{]}", "(())")


class _Statement(NamedTuple):
    """One logical line, which may reach over several lines of the file."""

    indent: int
    start: int
    end: int


class _Block(NamedTuple):
    """A compound statement whose end is not yet reached."""

    keyword: str
    header: _Statement
    names: tuple[str, ...]
    branches_before: int
    """How many branches the file has above it."""


def most_complexity(text: str) -> int:
    """An upper bound for every function of the text, found without lexing."""
    return len(_MAY_BRANCH.findall(text)) + 1


def find(text: str, code: str, least_lines: int, least_complexity: int) -> Iterator[Function]:
    """`code` is the text's mask. A top-level definition that is too small to hold such a function is passed over."""
    starts = [0, *(definition.end() for definition in _AT_TOP_LEVEL.finditer(code))]
    for start, end in pairwise([*starts, len(code)]):
        if text.count("\n", start, end) + 1 < least_lines:
            continue
        part = code[start:end]
        if "def" in part and most_complexity(part) >= least_complexity:
            for names, first, last, complexity, _ in _read(part):
                yield Function(names, start + first, start + last, complexity)


@lru_cache(maxsize=128)
def _read(code: str) -> list[Function]:
    """In order. Both rules and both sides of a branch mostly ask about the same definitions."""
    reader = _Reader(code)
    for statement in _statements(code):
        reader.read(statement)
    reader.close_blocks(indent=0)
    return sorted(reader.functions, key=lambda function: function.start)


def _statements(code: str) -> Iterator[_Statement]:
    line_start = open_brackets = indent = 0
    start: int | None = None
    for line in code.translate(_ROUND_BRACKETS).split("\n"):
        if stripped := line.strip():
            margin = line.index(stripped[0])
            if start is None or stripped.startswith(_DEFINITIONS):
                open_brackets = 0
                start = line_start + margin
                indent = margin - line.rfind("\f", 0, margin) - 1  # A form feed starts the count again.
            open_brackets += stripped.count("(") - stripped.count(")")
            if open_brackets <= 0 and stripped[-1] != "\\":
                yield _Statement(indent, start, line_start + margin + len(stripped))
                start = None
        line_start += len(line) + 1


class _Reader:
    """A function that stands in another counts for that one too."""

    def __init__(self, code: str) -> None:
        self.functions: list[Function] = []
        self._code = code
        self._blocks: list[_Block] = []
        self._branches = 0
        self._last_end = 0

    def read(self, statement: _Statement) -> None:
        previous_clause = self.close_blocks(statement.indent)
        self._last_end = statement.end
        header = _HEADER.match(self._code, statement.start, statement.end)
        if not header:
            return
        keyword = header["keyword"]
        names = self._blocks[-1].names if self._blocks else ()
        if keyword in ("def", "class"):
            names = nested_name(names, header["name"])
        block = _Block(keyword, statement, names, self._branches)
        if self._is_branch(block, previous_clause):
            self._branches += 1
        self._blocks.append(block)

    def close_blocks(self, indent: int) -> str:
        """End the blocks that a statement at this indent is outside of. Gives the keyword of the outermost."""
        keyword = ""
        while self._blocks and self._blocks[-1].header.indent >= indent:
            block = self._blocks.pop()
            keyword = block.keyword
            if keyword == "def":
                complexity = self._branches - block.branches_before
                self.functions.append(Function(block.names, block.header.start, self._last_end, complexity))
        return keyword

    def _is_branch(self, block: _Block, previous_clause: str) -> bool:
        if block.keyword == "else":
            return previous_clause == "except"
        if block.keyword == "case":  # Outside a `match`, it is an ordinary name.
            is_in_match = bool(self._blocks) and self._blocks[-1].keyword == "match"
            return is_in_match and not re.compile(_CATCH_ALL).match(self._code, block.header.start, block.header.end)
        return block.keyword in _BRANCHES
