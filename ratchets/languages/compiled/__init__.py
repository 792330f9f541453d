"""Go, Rust, Java, Kotlin, Swift, C and C++."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ratchets.languages import directives, formatters
from ratchets.languages.base import Language, Named
from ratchets.languages.compiled import attributes, comments, definitions, lexer
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_SET_APART = {"go": "func |type |var |const |import "}
"""How the definitions start before which a formatter puts a blank line."""


class Compiled(Language):
    is_wrapped = True

    def comments(self, source: Source) -> list[Span]:
        return lexer.tokens(source).comments

    def strings(self, source: Source) -> list[Span]:
        return lexer.tokens(source).strings

    def packed(self, source: Source) -> int:
        from ratchets.languages.compiled import packing

        return packing.count(source.text, lexer.tokens(source).code, self.grammar or "")

    def without_respellings(self, code: str) -> str:
        if self.grammar == "rust":  # rustfmt puts braces around a closure or an arm that it wraps.
            return code.replace("{", "").replace("}", "")
        return formatters.without(code, formatters.STRING_PREFIX, formatters.NUMBER_PADDING)

    def with_blanks_marked(self, text: str) -> str:
        return formatters.with_blanks_marked(text, _SET_APART.get(self.grammar or "", "class |@"))

    def directives(self, source: Source) -> Iterable[directives.Directive]:
        found = [*comments.FORMS[self.grammar or ""].in_comments(source), *attributes.find(source)]
        return sorted(found, key=lambda directive: directive.start)

    def tests(self, source: Source) -> list[Span]:
        if self.grammar != "rust" or "test" not in source.text:
            return []
        from ratchets.languages.compiled import rust_tests

        return rust_tests.find(source)

    def definitions(self, source: Source) -> Iterable[Named]:
        return definitions.find(source.tree)
