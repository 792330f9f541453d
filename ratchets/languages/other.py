"""The languages of which only the scanner's grammar is known."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.languages.base import Language
from ratchets.languages.trees import of_kinds, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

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

_CODE_OR_COMMENT = r"(?s)(`+)[^`]*\1|(?P<comment><!--.*?(?:-->|\Z))"


class Other(Language):
    def comments(self, source: Source) -> list[Span]:
        if self.grammar == "markdown":
            return _markdown_comments(source)
        return _outermost(source, _COMMENT_KINDS.get(self.grammar or "", "comment"))

    def strings(self, source: Source) -> list[Span]:
        return _outermost(source, _STRING_KINDS.get(self.grammar or "", "string"))


def _markdown_comments(source: Source) -> list[Span]:
    """The grammar leaves the text of a block unparsed, where a comment between backticks is none."""
    comments = []
    for block in source.tree.find_all(any=of_kinds("html_block", "inline")):
        matches = re.compile(_CODE_OR_COMMENT).finditer(source.text, *span(block))
        comments += [match.span() for match in matches if match["comment"]]
    return comments


def _outermost(source: Source, kinds: str) -> list[Span]:
    """The nodes of these kinds that stand in no other, each without the line break that ends it."""
    if not kinds:
        return []
    spans: list[Span] = []
    for node in source.tree.find_all(any=of_kinds(*kinds.split())):
        start, end = span(node)
        if source.text.endswith("\n", start, end):
            end -= 1
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans
