"""The questions that kinds ask of a language, with the answers that any grammar can give."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages import directives
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

MAX_DEPTH = 3000
"""Of a syntax tree. CPython's compiler gives up near the same depth."""

ERRORS: list[Any] = [{"kind": "ERROR"}, {"regex": "^$"}]
"""Rules for a grammar's errors: a token that the parser made up has no text. An empty root matches too."""

_COMMENT_KINDS = {
    "css": "comment js_comment",
    "dart": "comment block_comment documentation_block_comment",
    "haskell": "comment haddock",
    "scala": "comment block_comment",
}
_STRING_KINDS = {
    "bash": "string raw_string ansi_c_string heredoc_body",
    "csharp": "string_literal raw_string_literal verbatim_string_literal interpolated_string_expression",
    "css": "string_value",
    "dart": "string_literal",
    "elixir": "string charlist sigil",
    "hcl": "string_lit quoted_template heredoc_template",
    "html": "quoted_attribute_value",
    "markdown": "",
    "nix": "string_expression indented_string_expression",
    "php": "string encapsed_string heredoc nowdoc",
    "ruby": "string heredoc_body",
    "scala": "string interpolated_string_expression",
    "solidity": "string unicode_string_literal hex_string_literal",
    "yaml": "double_quote_scalar single_quote_scalar block_scalar string_scalar",
    "zig": "string multiline_string",
}
"""Where a grammar has other kinds than `comment` and `string`."""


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


def unified(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def span(node: SgNode) -> Span:
    edit = node.replace("")  # `range()` also counts columns, which takes as long as the line is long.
    return edit.start_pos, edit.end_pos


def parse(text: str, grammar: str) -> SgNode:
    from ast_grep_py import SgRoot

    return SgRoot(text, grammar).root()


def of_kinds(*kinds: str) -> list[Any]:
    """The rules that `find_all(any=...)` takes. A kind that the grammar lacks is an error there."""
    return [{"kind": kind} for kind in kinds]


def is_field(parent: SgNode, field: str, node: SgNode) -> bool:
    child = parent.field(field)
    return child is not None and span(child) == span(node)


def shallow(nodes: list[SgNode]) -> list[SgNode]:
    """Refuse nodes that stand very deep, since each step to a parent takes as long as the way from the root."""
    for node in nodes[:: max(len(nodes) // 16, 50)] + nodes[-1:]:
        if len(node.ancestors()) > MAX_DEPTH:
            raise Unmeasurable(f"it nests more than {MAX_DEPTH} brackets or operators; simplify or exclude it")
    return nodes


def outside(spans: Iterable[Span], holes: Iterable[Span]) -> Iterator[Span]:
    """The distinct spans that start in none of the holes, in order."""
    pending, covered_to = sorted(holes, reverse=True), 0
    for start, end in sorted(set(spans)):
        while pending and pending[-1][0] <= start:
            covered_to = max(covered_to, pending.pop()[1])
        if start >= covered_to:
            yield start, end


def at_margin(source: Source, header: str, strings: list[Span]) -> Iterator[Named]:
    """The statements that start in the first column with `header`, whose groups hold the name.

    The files that are asked about are long, and a parse would cost more than the rest of the check.
    """
    code = source.without(sorted([*strings, *outside(source.comments, strings)]))
    statements: list[list[str]] = []
    depth = 0
    for part in re.split(r"(?<=\n)(?=[^\s)\]}>{])", code):
        if depth <= 0 or re.match(header, part):
            statements.append([])
            depth = 0
        statements[-1].append(part)
        depth += sum(map(part.count, "([{")) - sum(map(part.count, ")]}"))
    line = 0
    for statement in map("".join, statements):
        if named := re.match(header, statement):
            end = source.line_starts[line + statement.rstrip().count("\n") + 1] - 1
            yield Named(named[named.lastindex or 0], source.line_starts[line], end)
        line += statement.count("\n")


def _outermost(source: Source, kinds: str) -> list[Span]:
    spans: list[Span] = []
    for node in source.tree.find_all(any=of_kinds(*kinds.split())) if kinds else ():
        start, end = span(node)
        if not spans or start >= spans[-1][1]:
            spans.append((start, end - source.text.endswith("\n", start, end)))
    return spans


class Language:
    """Plain text, or a language of which only the grammar is known."""

    def __init__(self, grammar: str | None) -> None:
        self.grammar = grammar

    def decode(self, data: bytes) -> str:
        """The text, without a byte order mark and with `\\n` for every line break."""
        return unified(data.decode("utf-8-sig", "replace"))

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
        if self.grammar == "markdown":
            blocks = (span(block) for block in source.tree.find_all(any=of_kinds("html_block", "inline")))
            comment = re.compile(r"(`+)[^`]*\1|(<!--.*?(?:-->|\Z))", re.DOTALL)
            return [match.span() for block in blocks for match in comment.finditer(source.text, *block) if match[2]]
        return _outermost(source, _COMMENT_KINDS.get(self.grammar, "comment")) if self.grammar else []

    def strings(self, source: Source) -> list[Span]:
        """Every string literal with its quotes, in order. Python's and JavaScript's leave out their fields."""
        return _outermost(source, _STRING_KINDS.get(self.grammar, "string")) if self.grammar else []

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

    def cast_text(self, code: str) -> str:
        """The part of a cast's code by which it is known after a move."""
        return code

    def environment(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        """Reads of environment variables, and literals that may be a name with one of the prefixes.

        The caller drops names that lack the prefixes, and repeats.
        """
        return ()

    def references(self, source: Source, names: Sequence[str]) -> Iterable[Named]:
        """The uses of `names`, under any import alias."""
        return ()

    def imports(self, source: Source, timed: bool = False) -> Iterable[Import]:
        """Every import, in any order. Without `timed`, `lazy` may be false where only a parse could tell."""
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
