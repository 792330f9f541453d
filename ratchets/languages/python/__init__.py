"""Python."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.languages import directives
from ratchets.languages.base import Import, Language, Named, at_margin, unified
from ratchets.languages.python import lexer, suppressions, syntax, uses
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_DEFINITION = r"(?:class|def|async +def) +(\w+)|(\w+) *(?::[^=\n]+)?=(?!=)"
_FROM_HASH = re.compile(r"#.*")


class Python(Language):
    def decode(self, data: bytes) -> str:
        try:
            if b"coding" not in data[: data.find(b"\n", data.find(b"\n") + 1) % (len(data) + 1)]:
                return unified(data.decode("utf-8-sig"))
            from importlib.util import decode_source

            return decode_source(data)
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise Unmeasurable(f"it is not in its encoding ({error}); save it as UTF-8 or exclude it") from error

    def parse(self, source: Source) -> SgNode:
        return source.once(syntax.analyse).root

    def comment_candidates(self, text: str) -> str:
        return "\n".join(_FROM_HASH.findall(text))

    def comments(self, source: Source) -> list[Span]:
        return self._tokens(source).comments

    def strings(self, source: Source) -> list[Span]:
        from ratchets.languages.python import fields

        return sorted(part for string in self._tokens(source).strings for part in fields.without(source.text, string))

    def prose(self, source: Source) -> list[Span]:
        tokens = self._tokens(source)
        return sorted(tokens.comments + lexer.docstrings(source.text, tokens))

    def directives(self, source: Source) -> Iterable[directives.Directive]:
        found = directives.in_comments(source, suppressions.FORMS)
        if "skip_file" not in source.text:
            return found
        docstrings = lexer.docstrings(source.text, self._tokens(source))
        return sorted([*found, *suppressions.in_docstrings(source.text, docstrings)], key=lambda each: each.start)

    def casts(self, source: Source) -> Iterable[Span]:
        return uses.casts(source)

    def cast_text(self, code: str) -> str:
        return uses.cast_text(code)

    def environment(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        return uses.environment(source, prefixes, self._tokens)

    def references(self, source: Source, names: Sequence[str]) -> Iterable[Named]:
        from ratchets.languages.python import references

        return references.find(source, names)

    def imports(self, source: Source, timed: bool = False) -> Iterable[Import]:
        from ratchets.languages.python import imports

        return [Import(*named, type_only, lazy) for named, type_only, lazy in imports.find(source)]

    def assertions(self, source: Source) -> Iterable[Span]:
        from ratchets.languages.python import assertions

        return assertions.find(source)

    def definitions(self, source: Source) -> Iterable[Named]:
        return at_margin(source, _DEFINITION, self._tokens(source).strings)

    def _tokens(self, source: Source) -> lexer.Tokens:
        tokens = source.once(lexer.tokens)
        if tokens.suspect and not source.lenient:
            source.once(syntax.analyse)
        return tokens
