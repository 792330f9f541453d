"""Vue's, Svelte's and Astro's components.

A reader takes the markup apart. Questions about code then go to JavaScript or TypeScript, which get the component's
scripts and expressions as one program.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.languages import language
from ratchets.languages.base import Import, Language, Named
from ratchets.languages.components import suppressions
from ratchets.languages.components.markup import Reader
from ratchets.languages.components.parts import Parts
from ratchets.languages.directives import Directive
from ratchets.languages.source import Source
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.functions import Function

_RESPELLINGS = (
    r"/(?=>)",  # Prettier writes `<br />` for `<br>`,
    r"(?<![\w$:-])([\w$]++)=[\"']?(?=\{\1\})",  # and `{size}` for `size={size}`.
)
_DIRECTIVE_OF_SAME_NAME = r"(:([\w$]++))=([\"']?)\{\2\}\3"
"""Prettier writes `bind:size` for `bind:size={size}`."""
_LONGEST_ELEMENT = 30
"""The most lines that may have been one."""


class _Script(Source):
    """The program of a component."""

    def __init__(self, component: Source, text: str, grammar: str) -> None:
        self._component = component
        super().__init__(component.path, b"")
        self.text, self.language, self.lenient = text, language(grammar), component.lenient

    @property
    def note(self) -> str:
        """What the grammar says of the program, it says of the component."""
        return self._component.note

    @note.setter
    def note(self, note: str) -> None:
        self._component.note = note or self._component.note


class Component(Language):
    is_wrapped = True
    environment_words = ("env",)
    reader: type[Reader]

    def _read(self, source: Source) -> Parts:
        reader = self.reader(source.text)
        try:
            reader.read()
        except Unmeasurable:
            if not source.lenient:
                raise
        return reader.parts

    def _make_script(self, source: Source) -> Source:
        parts = self._parts(source)
        return _Script(source, parts.program.text(), parts.grammar)

    def _parts(self, source: Source) -> Parts:
        return source.once(self._read)

    def _script(self, source: Source) -> Source:
        return source.once(self._make_script)

    def grammar_in(self, source: Source) -> str | None:
        return self._parts(source).grammar

    def parse(self, source: Source) -> SgNode:
        return self._script(source).tree

    def comments(self, source: Source) -> list[Span]:
        parts = self._parts(source)
        return sorted([*parts.comments, *parts.style_comments, *self._script(source).comments])

    def strings(self, source: Source) -> list[Span]:
        script = self._script(source)
        return sorted([*self._parts(source).strings, *script.language.strings(script)])

    def lines_tied_to(self, source: Source, line: int) -> Iterable[int]:
        return range(line, source.once(self._last_tied_lines).get(line, line) + 1)

    def _last_tied_lines(self, source: Source) -> dict[int, int]:
        """By the first line of an element below a comment: the last of its tag, or its own if it holds no tags."""
        last_lines = {}
        for element in dict.fromkeys(self._parts(source).following.values()):
            first, last = source.line_of(element.start), source.line_of(element.end)
            next_tag = source.text.find("<", element.tag_end, element.end)
            is_leaf = source.text.startswith("</", next_tag) and last - first < _LONGEST_ELEMENT
            is_script = source.text.startswith("<script", element.start)
            last_lines[first] = source.line_of(next_tag if is_leaf and not is_script else element.tag_end)
        return last_lines

    def packed(self, source: Source) -> int:
        parts = self._parts(source)
        return parts.packed + sum(self.packed_in(source, start, end) for start, end in parts.scripts)

    def packed_in(self, source: Source, start: int, end: int) -> int:
        script = self._script(source)
        return script.language.packed_in(script, start, end)

    def without_respellings(self, code: str) -> str:
        code = re.sub(_DIRECTIVE_OF_SAME_NAME, r"\1", code)
        return language("typescript").without_respellings(re.sub("|".join(_RESPELLINGS), "", code))

    def directives(self, source: Source) -> Iterable[Directive]:
        if not suppressions.may_hold_one(source):
            return ()
        return suppressions.find(source, self._parts(source), self._script(source))

    def casts(self, source: Source) -> Iterable[Span]:
        script = self._script(source)
        return script.language.casts(script)

    def cast_operators(self, source: Source) -> dict[Span, int]:
        script = self._script(source)
        return script.language.cast_operators(script)

    def type_escapes(self, source: Source, forms: Collection[str]) -> Iterable[Named]:
        script = self._script(source)
        found = list(script.language.type_escapes(script, forms))
        for declaration, shift in self._type_parameters(source):
            for form, start, end in declaration.language.type_escapes(declaration, forms):
                found.append(Named(form, start + shift, end + shift))
        return sorted(found, key=lambda escape: escape.start)

    def _type_parameters(self, source: Source) -> Iterator[tuple[Source, int]]:
        """Each list as a program of its own, with how much later it stands in the file.

        Their attribute leaves no room for a declaration around them.
        """
        opener = "type _<"
        for start, end in self._parts(source).type_parameters:
            declaration = _Script(source, f"{opener}{source.text[start:end]}\n>=0", "typescript")
            declaration.lenient = True
            yield declaration, start - len(opener)

    def environment(self, source: Source, prefixes: tuple[str, ...]) -> Iterable[Named]:
        if not any(word in source.text for word in (*self.environment_words, *prefixes)):
            return ()
        script = self._script(source)
        return script.language.environment(script, prefixes)

    def references(self, source: Source, wanted: Sequence[str]) -> Iterable[Named]:
        script = self._script(source)
        return script.language.references(script, wanted)

    def imports(self, source: Source, timed: bool = False) -> Iterable[Import]:
        script = self._script(source)
        found = [*self._parts(source).imports, *script.language.imports(script, timed)]
        for declaration, shift in self._type_parameters(source):
            for each in declaration.language.imports(declaration):
                found.append(Import(each.name, each.start + shift, each.end + shift, type_only=True, lazy=False))
        return found

    def definitions(self, source: Source) -> Iterable[Named]:
        return self._parts(source).blocks

    def functions(self, source: Source, least_lines: int = 0, least_complexity: int = 0) -> Iterable[Function]:
        script = self._script(source)
        return script.language.functions(script, least_lines, least_complexity)
