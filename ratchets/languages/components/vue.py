"""Vue's single-file components."""

import re

from ratchets.languages.base import Named
from ratchets.languages.components import Component
from ratchets.languages.components.markup import NAME_PATH, Reader, Tag, unquoted
from ratchets.languages.components.program import Code

_DIRECTIVES = ("v-", ":", "@", "#", ".")
_SLOTS = ("#", "v-slot")
_HANDLERS = ("@", "v-on:")
_LOOP_WORD = re.compile(r"\s(?:in|of)\s")
_ENTITIES = r"(?:&#?\w++;)++=*+"
"""With the rest of an operator such as `&lt;=`."""
_ONLY_TEXT = ("textarea", "title")
"""Elements that hold interpolations and no tags."""


class _Reader(Reader):
    marks = re.compile(r"<{7}|<!--|</|<[A-Za-z]|\{\{")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._verbatim_depth = 0
        """That of the open element which has `v-pre`, or zero."""

    def read(self) -> None:
        super().read()
        if self.open:
            raise self.broken(f"`<{self.open[0].name[:40]}>` does not end", self.open[0].start)

    def braces(self, start: int) -> int:
        if not self.open or self._verbatim_depth:
            return start + len("{{")
        end = self.past("}}", start, start + len("{{"), "an interpolation")
        self.add_expression(start + len("{{"), end - len("}}"))
        return end

    def tag_name(self, start: int, end: int) -> None:
        """`<old-button>` is the component `OldButton`."""
        if not self.open or self._verbatim_depth:
            return
        words = self.text[start:end].split("-")
        name = "".join(word[:1].upper() + word[1:] for word in words)
        if len(words) == 1:
            super().tag_name(start, end)
        elif NAME_PATH.fullmatch(name):
            self.parts.program.add(Code(start, end, respelled=name))

    def content(self, tag: Tag) -> int:
        is_block = len(self.open) == 1
        if "v-pre" in tag.attributes and not self._verbatim_depth:
            self._verbatim_depth = len(self.open)
        for name, start, end in tag.values:
            if name.startswith(_DIRECTIVES) and not is_block and not self._verbatim_depth:
                self._directive(name, *unquoted(self.text, start, end))
            else:
                self.parts.strings.append((start, end))
        if is_block:
            return self._block(tag)
        if tag.name in _ONLY_TEXT:
            return self.only_braces(tag, "{{")
        return self.raw_text(tag) if tag.name in ("script", "style") else tag.end

    def enter(self, name: str, start: int, tag_end: int) -> None:
        """An end tag may spell the name in another case."""
        super().enter(name.lower(), start, tag_end)

    def leave(self, name: str, end: int) -> None:
        block = self.open[0] if self.open else None
        super().leave(name.lower(), end)
        if len(self.open) < self._verbatim_depth:
            self._verbatim_depth = 0
        if block and block.name == "template" and not self.open:
            self.parts.blocks.append(Named("<template>", block.start, end))

    def _block(self, tag: Tag) -> int:
        """Custom blocks, and a template in another language, are text."""
        if tag.name == "script":
            self.import_src(tag)
            return self.script(tag)
        if tag.name == "style":
            return self.style(tag)
        is_markup = tag.name == "template" and self.setting(tag, "lang") in ("", "html")
        return tag.end if is_markup else self.raw_text(tag)

    def _directive(self, name: str, start: int, end: int) -> None:
        if not self.text[start:end].strip():
            return
        if name == "v-for":
            self._loop(start, end)
        elif name.startswith(_SLOTS):
            self._add(Code(start, end, "{let "))
        elif name.startswith(_HANDLERS):
            self._add(Code(start, end))
        else:
            self.add_expression(start, end)

    def _loop(self, start: int, end: int) -> None:
        """`(item, index) in list` declares the first two."""
        word = _LOOP_WORD.search(self.text, start, end)
        if not word:
            self.add_expression(start, end)
            return
        first = self.past_space(start)
        last = first + len(self.text[first : word.start()].rstrip())
        if self.text.startswith("(", first) and self.text.endswith(")", first, last):
            first, last = first + 1, last - 1
        if first < last:
            self._add(Code(first, last, "{let "))
        self.add_expression(word.end(), end)

    def add_expression(self, start: int, end: int) -> None:
        self._add(self.expression_at(start, end))

    def _add(self, code: Code) -> None:
        """Vue decodes the entities in an expression."""
        if self.text.find("&", code.start, code.end) >= 0:
            code = code._replace(respelled=re.sub(_ENTITIES, _decoded, self.text[code.start : code.end]))
        self.parts.program.add(code)


def _decoded(entities: re.Match[str]) -> str:
    from html import unescape

    return unescape(entities[0]).replace("\n", " ").ljust(len(entities[0]))


class Vue(Component):
    reader = _Reader
