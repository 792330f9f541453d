"""Python. Each reader is imported when a file first needs it, since every check pays for what is imported here."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from ratchets.languages import directives, formatters
from ratchets.languages.base import PYTHON_ANY, Import, Language, Named
from ratchets.languages.python import docstrings, encoding, lexer, suppressions
from ratchets.languages.python.spellings import normal_text
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.functions import Function
    from ratchets.languages.source import Source
    from ratchets.languages.testing.outline import FileReader, Outline

_DEFINITION = r"(?:class|def|async +def) +(\w+)|(\w+) *(?::[^=\n]+)?=(?!=)"
_SETTINGS_WORDS = ("BaseSettings", "SettingsConfigDict", "env_prefix")
"""A file with a settings class of pydantic holds one of them."""
_FROM_HASH = re.compile(r"#.*")


class Python(Language):
    is_wrapped = True
    environment_words = ("env", "Settings")

    def decode(self, data: bytes) -> str:
        return encoding.decode(data)

    def parse(self, source: Source) -> SgNode:
        from ratchets.languages.python import syntax

        return source.once(syntax.analyse).root

    def comment_candidates(self, text: str) -> str:
        return "\n".join(_FROM_HASH.findall(text))

    def comments(self, source: Source) -> list[Span]:
        return lexer.checked(source).comments

    def strings(self, source: Source) -> list[Span]:
        from ratchets.languages.python import fields

        return sorted(part for string in lexer.checked(source).strings for part in fields.without(source.text, string))

    def prose(self, source: Source) -> list[Span]:
        tokens = lexer.checked(source)
        return sorted(tokens.comments + docstrings.find(tokens))

    def packed(self, source: Source) -> int:
        from ratchets.languages.python import packing

        return packing.count(lexer.checked(source).code)

    def packed_in(self, source: Source, start: int, end: int) -> int:
        from ratchets.languages.python import packing

        return packing.count(lexer.checked(source).code[start:end])

    def without_respellings(self, code: str) -> str:
        return formatters.without(code, formatters.STRING_PREFIX, formatters.NUMBER_PADDING)

    def with_blanks_marked(self, text: str) -> str:
        return formatters.with_blanks_marked(text, "def |async def |class |@")

    def directives(self, source: Source) -> Iterable[directives.Directive]:
        return suppressions.find(source, lexer.checked)

    def casts(self, source: Source) -> Iterable[Span]:
        if "cast" not in normal_text(source):
            return ()
        from ratchets.languages.python import casts

        return casts.find(source)

    def cast_text(self, code: str) -> str:
        from ratchets.languages.python import casts

        return casts.without_callee(code)

    def type_escapes(self, source: Source, forms: Collection[str]) -> Iterable[Named]:
        from ratchets.languages.python import escapes

        return [Named(PYTHON_ANY, *place) for place in escapes.find(source)] if PYTHON_ANY in forms else []

    def environment(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        text = normal_text(source)
        if any(word in text for word in self.environment_words):
            yield from self._environment_by_syntax(source, prefixes)
        if any(prefix in source.text for prefix in prefixes):
            from ratchets.languages.python.environment import literals

            yield from literals(source.text, lexer.checked(source).each_string(), prefixes)

    def _environment_by_syntax(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        text = normal_text(source)
        if "environ" in text or "getenv" in text:
            from ratchets.languages.python.environment import reads

            yield from reads(source)
        if any(word in source.text for word in _SETTINGS_WORDS):
            from ratchets.languages.python.settings import variables

            yield from variables.find(source, likely_prefix=prefixes[0] if prefixes else "")

    def references(self, source: Source, wanted: Sequence[str]) -> Iterable[Named]:
        from ratchets.languages.python import references

        return references.find(source, wanted)

    def imports(self, source: Source, timed: bool = False) -> Iterable[Import]:
        from ratchets.languages.python import imports

        return imports.find(source)

    def assertions(self, source: Source) -> Outline | None:
        from ratchets.languages.python import assertions

        return assertions.outline(source)

    def collects(self, path: str, test: str, read: FileReader) -> bool:
        from ratchets.languages.python.assertions import runner

        return runner.collects(path, test, read)

    def definitions(self, source: Source) -> Iterable[Named]:
        from ratchets.languages.definitions import at_margin

        return at_margin(source, _DEFINITION, lexer.checked(source).code)

    def functions(self, source: Source, least_lines: int = 0, least_complexity: int = 0) -> Iterable[Function]:
        from ratchets.languages.python import functions

        if "def" not in source.text or functions.most_complexity(source.text) < least_complexity:
            return ()
        return functions.find(source.text, lexer.checked(source).code, least_lines, least_complexity)
