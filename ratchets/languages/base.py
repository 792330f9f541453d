"""The questions that kinds ask of a language, with the answers that any grammar can give."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages import directives
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source


class Named(NamedTuple):
    """A name, and where it stands."""

    name: str
    start: int
    end: int


def span(node: SgNode) -> Span:
    extent = node.range()
    return extent.start.index, extent.end.index


def parse(text: str, grammar: str) -> SgNode:
    from ast_grep_py import SgRoot

    return SgRoot(text, grammar).root()


class Language:
    """Plain text, or a language of which only the grammar is known."""

    def __init__(self, grammar: str | None) -> None:
        self.grammar = grammar

    def decode(self, data: bytes) -> str:
        """The text, without a byte order mark and with `\\n` for every line break."""
        text = data.decode("utf-8-sig", "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def parse(self, source: Source) -> SgNode:
        """The syntax tree, whose offsets are those of `source.text`. Raises `Unmeasurable` for broken source."""
        if self.grammar is None:
            raise Unmeasurable("the scanner has no grammar for this file; narrow the rule's `include`")
        return parse(source.text, self.grammar)

    def comment_candidates(self, text: str) -> str:
        """Text that holds at least every comment, found without parsing, in which to look for trigger words."""
        return text

    def comments(self, source: Source) -> list[Span]:
        """Every real comment, in order."""
        return []

    def strings(self, source: Source) -> list[Span]:
        """Every string literal with its quotes, in order."""
        return []

    def prose(self, source: Source) -> list[Span]:
        """What does not count as code, in order."""
        return source.comments

    def most_lines(self, text: str) -> int:
        """An upper bound of `code_lines`, found without parsing."""
        return text.count("\n") + 1

    def code_lines(self, source: Source) -> list[str]:
        """The lines that hold code, stripped, and without their comments."""
        return list(filter(None, map(str.strip, source.without(self.prose(source)).split("\n"))))

    def directives(self, source: Source) -> Iterable[directives.Directive]:
        """Every suppression, in order."""
        return directives.in_comments(source)

    def casts(self, source: Source) -> Iterable[Span]:
        """The unchecked casts."""
        return ()

    def environment(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        """Reads of environment variables, and literals that may be a name with one of the prefixes.

        The caller drops names that lack the prefixes, and repeats.
        """
        return ()

    def references(self, source: Source, names: Sequence[str]) -> Iterable[Named]:
        """The uses of `names`, under any import alias."""
        return ()

    def assertions(self, source: Source) -> Iterable[Span]:
        """The assertions of tests that are not skipped."""
        return ()

    def definitions(self, source: Source) -> Iterable[Named]:
        """The top-level definitions."""
        for node in source.tree.named_children():
            inner = node.field("definition") or node.field("declaration") or node
            if name := inner.field("name"):
                yield Named(name.text(), *span(node))
