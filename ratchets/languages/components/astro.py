"""Astro's components."""

import re

from ratchets.languages.base import Named
from ratchets.languages.components import Component
from ratchets.languages.components.expressions import MARKUP, Expression
from ratchets.languages.components.markup import Reader, Tag
from ratchets.languages.components.program import Code

MAX_NESTING = 80
"""Of expressions inside the markup inside expressions."""

_FENCE = "---"
_MARKUP = re.compile(MARKUP)
_SPREAD = re.compile(r"\s*+\.\.\.")


class _Reader(Reader):
    """An element inside an expression becomes an array of the expressions that it holds."""

    grammar = "typescript"
    marks = re.compile(r"<{7}|<!--|</|<[^\W\d_]|<>|\{")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._nesting = 0
        """How many expressions are open."""

    def read(self) -> None:
        at = self._past_comments(0)
        self.read_from(self._front_matter(at) if self.text.startswith(_FENCE, at) else at)

    def _past_comments(self, at: int) -> int:
        at = self.past_space(at)
        while self.text.startswith("<!--", at):
            at = self.past_space(self.comment(at))
        return at

    def _front_matter(self, fence: int) -> int:
        start = fence + len(_FENCE)
        end = Expression(self.text, start).stop(start, (_FENCE,))
        if end is None:
            raise self.broken("its front matter does not end", fence)
        self.add_script(start, end)
        self.parts.blocks.append(Named("the front matter", fence, end + len(_FENCE)))
        return end + len(_FENCE)

    def braces(self, start: int) -> int:
        """In a formula, a brace is text."""
        return start + 1 if self.is_inside("math") else self._braces(start)

    def _braces(self, start: int) -> int:
        spread = _SPREAD.match(self.text, start + 1)
        return self._expression(spread.end() if spread else start + 1, "}") + 1

    def _expression(self, start: int, closer: str) -> int:
        """The offset of its `closer`, which is a brace, or the backtick that ends a template."""
        if self._nesting == MAX_NESTING:
            raise self.broken(f"its expressions nest more than {MAX_NESTING} deep", start)
        expression = Expression(self.text, start)
        around = self.expression_at(start, start)
        at, opener = start, around.opener
        self._nesting += 1
        while (stop := expression.stop(at, (closer, "<"))) is not None and self.text[stop] == "<":
            is_comment = self.text.startswith("<!--", stop)
            self.parts.program.add(Code(at, stop, opener, "" if is_comment else "["))
            at = self.comment(stop) if is_comment else self._elements(stop)
            opener = "" if is_comment else "]"
        self._nesting -= 1
        if stop is None:
            raise self.broken("an expression does not end", start)
        self.parts.program.add(Code(at, stop + 1 if closer == "`" else stop, opener, around.closer))
        return stop

    def _elements(self, at: int) -> int:
        """An element and its siblings, which need no parent here."""
        depth = len(self.open)
        while _MARKUP.match(self.text, start := self.past_space(at)):
            at = self.step(start)
            while len(self.open) > depth and at < len(self.text):
                at = self.step(at)
            if len(self.open) != depth:
                raise self.broken("an element inside an expression does not end", start)
        return at

    def expression_at(self, start: int, end: int) -> Code:
        if not self._nesting:
            return super().expression_at(start, end)
        is_first_in_array = self.parts.program.last.closer == "["
        return Code(start, end, "" if is_first_in_array else ",", "")

    def script_at(self, start: int, end: int) -> Code:
        """Only a function's body can hold statements inside an array."""
        script = super().script_at(start, end)
        return script._replace(opener=",_=>{", closer=script.closer + "}") if self._nesting else script

    def attribute(self, tag: Tag, start: int) -> int:
        return self._braces(start) if self.text[start] == "{" else super().attribute(tag, start)

    def value(self, tag: Tag, start: int) -> int:
        if self.text.startswith("{", start):
            return self._braces(start)
        if self.text.startswith("`", start):
            return self._expression(start, "`") + 1
        end = super().value(tag, start)
        self.parts.strings.append((start, end))
        return end

    def content(self, tag: Tag) -> int:
        if tag.name == "script":
            if list(tag.attributes) == ["src"]:  # Astro bundles no script that has another attribute.
                self.import_src(tag)
            return self.browser_script(tag)
        if tag.name == "style":
            return self.style(tag)
        if "is:raw" in tag.attributes:
            return self.raw_text(tag)
        return self.only_braces(tag, "{") if tag.name in ("textarea", "title") else tag.end


class Astro(Component):
    reader = _Reader
