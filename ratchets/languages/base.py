"""The questions that kinds ask of a language, with the answers for plain text."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages import directives
from ratchets.languages.trees import parse
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.functions import Function
    from ratchets.languages.source import Source
    from ratchets.languages.testing.outline import FileReader, Outline

ANY, NON_NULL, JSDOC_CAST, JSDOC_ANY, PYTHON_ANY = "any", "non-null", "jsdoc-cast", "jsdoc-any", "Any"
"""The forms of type escapes."""


class Named(NamedTuple):
    """A name, and where it stands."""

    name: str
    start: int
    end: int


class Import(NamedTuple):
    """One import of a module, and where it stands."""

    name: str
    """What a resolver reads: a specifier, or Python's `module` or `module member member`."""
    start: int
    end: int
    type_only: bool
    lazy: bool
    names_only_types: bool = False
    """As in `import { type A }`, which a compiler drops or keeps according to its settings."""


def leading_parts(names: Iterable[str]) -> set[str]:
    """`a`, `a.b` and `a.b.c` for the dotted name `a.b.c`."""
    return {name[: dot.start()] for name in names for dot in re.finditer(r"\.|$", name)}


def unified(text: str) -> str:
    """With `\\n` for every line break."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Language:
    """Plain text. Each family overrides the questions that it can answer."""

    is_wrapped = False
    """Whether formatters break its long statements over several lines."""
    environment_words: tuple[str, ...] = ()
    """A file in ASCII that holds none of these, and none of a rule's prefixes, names no environment variable."""

    def __init__(self, grammar: str | None) -> None:
        self.grammar = grammar

    def decode(self, data: bytes) -> str:
        """The text, without a byte order mark and with `\\n` for every line break."""
        return unified(data.decode(errors="replace").removeprefix("\ufeff"))

    def parse(self, source: Source) -> SgNode:
        """The syntax tree, whose offsets are those of `source.text`. Raises `Unmeasurable` for broken source."""
        if self.grammar is None:
            raise Unmeasurable("the scanner has no grammar for this file; narrow the rule's `include`")
        return parse(source.text, self.grammar)

    def grammar_in(self, source: Source) -> str | None:
        """The grammar of `parse`'s tree. A component says it in its text."""
        return self.grammar

    def comment_candidates(self, text: str) -> str:
        """Text that holds at least every comment, found without parsing, in which to look for trigger words."""
        return text

    def comments(self, source: Source) -> list[Span]:
        """Every real comment, in order."""
        return []

    def strings(self, source: Source) -> list[Span]:
        """Every string literal with its quotes, in order. Python's and JavaScript's leave out their fields."""
        return []

    def prose(self, source: Source) -> list[Span]:
        """What does not count as code, in order."""
        return source.comments

    def most_lines(self, text: str) -> int:
        """An upper bound of `code_lines`, found without parsing."""
        return text.count("\n") + 1

    def code_lines(self, source: Source) -> list[str]:
        """The lines that hold code, stripped, and without their comments."""
        return list(filter(None, map(str.strip, source.once(self.without_prose).split("\n"))))

    def packed(self, source: Source) -> int:
        """How many more lines the file would have with one statement to a line. Zero for a formatter's output."""
        return 0

    def packed_in(self, source: Source, start: int, end: int) -> int:
        """As `packed`, for one function."""
        return 0

    def lines_tied_to(self, source: Source, line: int) -> Iterable[int]:
        """The lines that a comment above this one serves: in markup, all those of the tag that starts on it."""
        return (line,)

    def tests(self, source: Source) -> list[Span]:
        """The stretches that are compiled only for tests, in a file that is no test file. In order."""
        return []

    def without_prose(self, source: Source) -> str:
        """Every line of the file, with nothing but its code."""
        return source.without(self.prose(source))

    def without_respellings(self, code: str) -> str:
        """Less what this language's formatters add or reorder, apart from spaces, quotes, commas and brackets."""
        return code

    def with_blanks_marked(self, text: str) -> str:
        """With a `;` on each of the blank lines that a formatter puts between definitions."""
        return text

    def directives(self, source: Source) -> Iterable[directives.Directive]:
        """Every suppression, in order."""
        return directives.COMMON.in_comments(source)

    def casts(self, source: Source) -> Iterable[Span]:
        """The unchecked casts."""
        return ()

    def cast_operators(self, source: Source) -> dict[Span, int]:
        """For each cast that has one, the offset of its `as`."""
        return {}

    def cast_text(self, code: str) -> str:
        """The part of a cast's code by which it is known after a move."""
        return code

    def type_escapes(self, source: Source, forms: Collection[str]) -> Iterable[Named]:
        """The ways past the type checker that have one of these forms, in order, each under its form's name."""
        return ()

    def environment(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        """Reads of environment variables, and literals that may be a name with one of the prefixes.

        The caller drops names that lack the prefixes, and repeats.
        """
        return ()

    def references(self, source: Source, wanted: Sequence[str]) -> Iterable[Named]:
        """The uses of the dotted names, under any import alias."""
        return ()

    def imports(self, source: Source, timed: bool = False) -> Iterable[Import]:
        """Every import, in any order. Without `timed`, `lazy` may be false where only a parse could tell."""
        return ()

    def assertions(self, source: Source) -> Outline | None:
        """The assertions of a test file, and what decides how often each runs."""
        return None

    def collects(self, path: str, test: str, read: FileReader) -> bool:
        """Whether the project's settings make its runner take a test that the defaults would not."""
        return False

    def definitions(self, source: Source) -> Iterable[Named]:
        """The top-level definitions."""
        return ()

    def functions(self, source: Source, least_lines: int = 0, least_complexity: int = 0) -> Iterable[Function]:
        """Every function, in order. Those with fewer lines or a lower complexity than these may be left out."""
        return ()
