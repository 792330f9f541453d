"""JavaScript and TypeScript.

Most readers are imported when a file first needs them, since every check pays for what is imported here.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from ratchets.languages import directives, formatters
from ratchets.languages.base import ANY, JSDOC_ANY, JSDOC_CAST, NON_NULL, Import, Language, Named
from ratchets.languages.ecmascript import casts, lexer, suppressions, syntax
from ratchets.languages.masks import overwritten
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.functions import Function
    from ratchets.languages.source import Source
    from ratchets.languages.testing.outline import FileReader, Outline

_DEFINITION = (
    r"(?:(?:export|default|declare|abstract|async|const(?= enum))\s+)*"
    r"(?:class|interface|type|enum|namespace|function|const|let|var)[\s*]+(?!extends\b)([\w$]+)|export\s+(default)\b"
)
_JSX_SPACE = r"""\{["'] ["']\}"""
"""Prettier writes `{" "}` for a space at the end of a line."""
_EMPTY_NEW = r"(new [\w$.]++)\(\)"
"""Prettier adds the brackets to `new Date`."""
_OTHER_BREAKS = "\u2028\u2029"
_SPACE_IN_ONE_LANGUAGE = "\ufeff\x1c\x1d\x1e\x1f\x85"
"""White space to JavaScript or to Python's `strip`, but not to both."""
_SPACE = " \t\v\f\xa0\u1680\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


class EcmaScript(Language):
    is_wrapped = True
    environment_words = ("env",)

    def parse(self, source: Source) -> SgNode:
        return syntax.analyse(source).root

    def comments(self, source: Source) -> list[Span]:
        return lexer.tokens(source).comments

    def strings(self, source: Source) -> list[Span]:
        return lexer.tokens(source).strings

    def most_lines(self, text: str) -> int:
        return super().most_lines(text) + sum(text.count(mark) for mark in _OTHER_BREAKS if mark in text)

    def code_lines(self, source: Source) -> list[str]:
        """As ESLint's `max-lines` with `skipBlankLines` and `skipComments`."""
        text = source.text
        if not any(character in text for character in _OTHER_BREAKS + _SPACE_IN_ONE_LANGUAGE):
            return super().code_lines(source)
        text = text.translate(dict.fromkeys(map(ord, _OTHER_BREAKS), "\n"))
        only_breaks = ((start, end, "\n" * text.count("\n", start, end)) for start, end in source.comments)
        lines = (line.strip(_SPACE) for line in overwritten(text, only_breaks).split("\n"))
        return list(filter(None, lines))

    def packed(self, source: Source) -> int:
        from ratchets.languages.ecmascript import packing

        return packing.count(source.text, lexer.tokens(source).code)

    def packed_in(self, source: Source, start: int, end: int) -> int:
        from ratchets.languages.ecmascript import packing

        return packing.count(source.text[start:end], lexer.tokens(source).code[start:end])

    def without_respellings(self, code: str) -> str:
        code = re.sub(_EMPTY_NEW, r"\1", code)
        return formatters.without(code, _JSX_SPACE, formatters.NUMBER_PADDING)

    def directives(self, source: Source) -> Iterable[directives.Directive]:
        return suppressions.FORMS.in_comments(source)

    def casts(self, source: Source) -> Iterable[Span]:
        return casts.find(source)

    def cast_operators(self, source: Source) -> dict[Span, int]:
        return casts.operators(source)

    def type_escapes(self, source: Source, forms: Collection[str]) -> Iterable[Named]:
        """The compiler reads the types of JSDoc only in JavaScript."""
        from ratchets.languages.ecmascript import escapes, jsdoc

        if self.grammar == "javascript":
            finders = {JSDOC_CAST: jsdoc.casts, JSDOC_ANY: jsdoc.any_types}
        else:
            finders = {ANY: escapes.explicit_any, NON_NULL: escapes.non_null}
        found = [Named(form, *place) for form, find in finders.items() if form in forms for place in find(source)]
        return sorted(found, key=lambda escape: escape.start)

    def environment(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        if any(word in source.text for word in self.environment_words):
            from ratchets.languages.ecmascript.environment import reads

            yield from reads(source)
        if any(prefix in source.text for prefix in prefixes):
            from ratchets.languages.ecmascript.environment import literals

            yield from literals(source, prefixes)

    def references(self, source: Source, wanted: Sequence[str]) -> Iterable[Named]:
        from ratchets.languages.ecmascript import names

        return names.references(source, wanted)

    def imports(self, source: Source, timed: bool = False) -> Iterable[Import]:
        from ratchets.languages.ecmascript import imports

        return imports.find(source, timed)

    def assertions(self, source: Source) -> Outline | None:
        from ratchets.languages.ecmascript import assertions

        return assertions.outline(source)

    def collects(self, path: str, test: str, read: FileReader) -> bool:
        from ratchets.languages.ecmascript.assertions import runner

        return runner.collects(path, read)

    def definitions(self, source: Source) -> Iterable[Named]:
        from ratchets.languages.definitions import at_margin

        return at_margin(source, _DEFINITION, lexer.tokens(source).code)

    def functions(self, source: Source, least_lines: int = 0, least_complexity: int = 0) -> Iterable[Function]:
        from ratchets.languages.ecmascript import functions

        return functions.find(source, least_lines, least_complexity)
