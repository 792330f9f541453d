"""Reads the tags, attributes and comments that all components have. Each framework adds where its code stands."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages.base import Import, Named
from ratchets.languages.components import styles
from ratchets.languages.components.parts import Element, Parts
from ratchets.languages.components.program import BEFORE_OBJECT, Code
from ratchets.sites import Span

MAX_DEPTH = 10_000
"""Of elements."""

SPACE = re.compile(r"\s*+")
NAME_PATH = re.compile(r"[\w$]++(?:\.[\w$]++)*+")
_TAG_NAME = re.compile(r"[^\s/>{]*+")
_END_TAG = re.compile(r"</\s*+([^\s/<>]*+)[^<>]*+>?")
_BETWEEN_ATTRIBUTES = re.compile(r"(?:\s++|/(?![>/*]))*+")
_ATTRIBUTE = re.compile(r"(?P<name>.[^\s=/>{]*+)(?P<equals>\s*+=\s*+)?")
_UNQUOTED = re.compile(r"(?:[^\s/>]++|/(?!>))*+")
_VOID = "area base br col command embed hr img input keygen link meta param source track wbr"
_VOID_ELEMENTS = frozenset(_VOID.split())
_BLOCKS = "article|aside|div|footer|form|h[1-6]|header|li|main|nav|ol|p|section|table|td|th|tr|ul"
_PACKED = re.compile(rf"</(?:{_BLOCKS})>[ \t]*+<(?:{_BLOCKS})[\s>]")
"""Prettier leaves no two of these on one line."""
_TYPED = {"ts": "typescript", "mts": "typescript", "typescript": "typescript", "tsx": "tsx"}
"""A script's grammar by its `lang`."""
_OTHER_LANGUAGES = ("coffee", "coffeescript", "civet", "livescript", "imba")
_TYPES_OF_CODE = ("", "module", "text/javascript", "application/javascript", "text/partytown")
"""For a browser, a script of any other `type` is data."""


class Tag(NamedTuple):
    """A start tag."""

    name: str
    start: int
    end: int
    attributes: dict[str, Span]
    """Where the value of each stands, without its quotes."""
    values: list[Named]
    """Each value under the name of its attribute, in order and with its quotes."""


class _Open(NamedTuple):
    name: str
    start: int
    commented: Element | None
    """Where a comment stands before it."""


class Reader:
    """Each method that reads something gives the offset after it."""

    grammar = "javascript"
    """Until a script says otherwise."""
    marks = re.compile(r"<{7}|<!--|</|<[^\W\d_]|\{")
    """What starts anything but text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parts = Parts(text, self.grammar)
        self.open: list[_Open] = []
        self._open_names = Counter[str]()
        self._after_comment = Element(-1)
        """What follows the last comment."""

    def read(self) -> None:
        """Fills `parts`. Raises `Unmeasurable` for markup that is plainly broken."""
        self.read_from(0)

    def read_from(self, at: int) -> None:
        while at < len(self.text):
            at = self.step(at)

    def step(self, at: int) -> int:
        """Text, and the next comment, tag or expression."""
        mark = self.marks.search(self.text, at)
        if not mark:
            return len(self.text)
        start = mark.start()
        if mark[0] == "<<<<<<<":
            raise self.broken("it holds a conflict marker", start)
        if mark[0] == "<!--":
            return self.comment(start)
        if mark[0] == "</":
            return self._end_tag(start)
        return self._element(start) if mark[0][0] == "<" else self.braces(start)

    def broken(self, cause: str, at: int) -> Unmeasurable:
        return Unmeasurable(f"{cause}; fix it or exclude it", self.text.count("\n", 0, at) + 1)

    def past(self, closer: str, start: int, at: int, what: str) -> int:
        """Up to and with the first `closer` from `at` on, which ends what began at `start`."""
        found = self.text.find(closer, at)
        if found < 0:
            raise self.broken(f"{what} does not end", start)
        return found + len(closer)

    def past_space(self, at: int) -> int:
        return end_of(SPACE, self.text, at)

    def comment(self, start: int) -> int:
        end = self.past("-->", start, start + len("<!"), "a comment")
        self.parts.comments.append((start, end))
        following = self._after_comment if start == self._after_comment.start else Element(end)
        following.start = following.tag_end = following.end = self.past_space(end)
        self.parts.following[start] = self._after_comment = following
        return end

    def braces(self, start: int) -> int:
        """What starts with a brace, in text or between attributes."""
        raise NotImplementedError

    def content(self, tag: Tag) -> int:
        """What follows a start tag, as far as it is no ordinary markup."""
        raise NotImplementedError

    def tag_name(self, start: int, end: int) -> None:
        """The tag of a component is a use of its variable."""
        is_component = self.text[start].isupper() or "." in self.text[start:end]
        if is_component and NAME_PATH.fullmatch(self.text, start, end):
            self.add_expression(start, end)

    def add_expression(self, start: int, end: int) -> None:
        self.parts.program.add(self.expression_at(start, end))

    def expression_at(self, start: int, end: int) -> Code:
        is_object = self.text.startswith("{", self.past_space(start))
        return Code(start, end, BEFORE_OBJECT if is_object else "{")

    def start_tag(self, start: int) -> Tag:
        text = self.text
        at = end_of(_TAG_NAME, text, start + 1)
        tag = Tag(text[start + 1 : at], start, at, {}, [])
        self.tag_name(start + 1, at)
        while True:
            at = end_of(_BETWEEN_ATTRIBUTES, text, at)
            if at == len(text):
                raise self.broken("a tag does not end", start)
            if text.startswith((">", "/>"), at):
                return Tag(tag.name, start, text.index(">", at) + 1, tag.attributes, tag.values)
            at = self.attribute(tag, at)

    def attribute(self, tag: Tag, start: int) -> int:
        head = _ATTRIBUTE.match(self.text, start)
        assert head
        name, at = head["name"], head.end()
        self.attribute_name(*head.span("name"))
        if not head["equals"]:
            tag.attributes[name] = (at, at)
            return at
        end = self.value(tag, at)
        tag.values.append(Named(name, at, end))
        tag.attributes[name] = unquoted(self.text, at, end)
        return end

    def attribute_name(self, start: int, end: int) -> None:
        """Called before its value is read."""

    def value(self, tag: Tag, start: int) -> int:
        """An attribute's value, with nothing in it but text."""
        quote = self.text[start : start + 1]
        if quote in ('"', "'"):
            return self.past(quote, start, start + 1, "an attribute's value")
        return end_of(_UNQUOTED, self.text, start)

    def setting(self, tag: Tag, name: str) -> str:
        """The value of an attribute such as `lang`. Empty if the tag lacks it."""
        start, end = tag.attributes.get(name, (0, 0))
        return self.text[start:end].strip().lower()

    def is_empty(self, tag: Tag) -> bool:
        return tag.name in _VOID_ELEMENTS or self.text.endswith("/>", 0, tag.end)

    def enter(self, name: str, start: int, tag_end: int) -> None:
        if len(self.open) == MAX_DEPTH:
            raise self.broken(f"its elements nest more than {MAX_DEPTH:,} deep", start)
        commented = self._after_comment if start == self._after_comment.start else None
        if commented:
            commented.tag_end = commented.end = tag_end
        self.open.append(_Open(name, start, commented))
        self._open_names[name] += 1

    def leave(self, name: str, end: int) -> None:
        """An end tag also ends the elements inside that have none. One with no start tag ends nothing."""
        if not self.is_inside(name):
            return
        left = None
        while left != name:
            left, _, commented = self.open.pop()
            self._open_names[left] -= 1
            if commented:
                commented.end = end

    def is_inside(self, name: str) -> bool:
        return self._open_names[name] > 0

    def _element(self, start: int) -> int:
        tag = self.start_tag(start)
        self.enter(tag.name, start, tag.end)
        end = self.content(tag)
        if self.is_empty(tag):
            self.leave(tag.name, tag.end)
        return end

    def _end_tag(self, start: int) -> int:
        tag = _END_TAG.match(self.text, start)
        assert tag
        if _PACKED.match(self.text, start) and not self.is_inside("pre"):
            self.parts.packed += 1
        self.leave(tag[1], tag.end())
        return tag.end()

    def raw_text(self, tag: Tag) -> int:
        """Up to the element's end tag."""
        if self.is_empty(tag):
            return tag.end
        end_tag = re.compile(rf"</{re.escape(tag.name)}(?=[\s>])", re.IGNORECASE).search(self.text, tag.end)
        if not end_tag:
            raise self.broken(f"`<{tag.name[:40]}>` does not end", tag.start)
        return end_tag.start()

    def only_braces(self, tag: Tag, opener: str) -> int:
        """The content of an element such as `<textarea>`, which holds expressions and no tags."""
        at, end = tag.end, self.raw_text(tag)
        while (start := self.text.find(opener, at, end)) >= 0:
            at = self.braces(start)
        return max(at, end)

    def style(self, tag: Tag) -> int:
        end = self.raw_text(tag)
        styles.read(self.parts, self.text, tag.end, end, self.setting(tag, "lang"))
        self.parts.blocks.append(Named("<style>", tag.start, end + 1))
        return end

    def script(self, tag: Tag) -> int:
        """One in another language is text."""
        end = self.raw_text(tag)
        lang = self.setting(tag, "lang")
        if lang in _OTHER_LANGUAGES:
            return end
        if lang in _TYPED and self.parts.grammar != "tsx":
            self.parts.grammar = _TYPED[lang]
        if parameters := tag.attributes.get("generic") or tag.attributes.get("generics"):
            self.parts.type_parameters.append(parameters)
        self.parts.blocks.append(Named("<script>", tag.start, end + 1))
        if end > tag.end:
            self.add_script(tag.end, end)
        return end

    def browser_script(self, tag: Tag) -> int:
        """One that stands in the markup, and may hold data."""
        return self.script(tag) if self.setting(tag, "type") in _TYPES_OF_CODE else self.raw_text(tag)

    def add_script(self, start: int, end: int) -> None:
        self.parts.program.add(self.script_at(start, end))
        self.parts.scripts.append((start, end))

    def script_at(self, start: int, end: int) -> Code:
        """A comment on its last line must end with it, and U+2028 ends one without starting a line."""
        last_line = max(self.text.rfind("\n", start, end), start)
        may_end_in_comment = self.text.find("//", last_line, end) >= 0
        return Code(start, end, "", "\u2028;" if may_end_in_comment else ";")

    def import_src(self, tag: Tag) -> None:
        """A URL is for the browser to load."""
        start, end = tag.attributes.get("src", (0, 0))
        specifier = self.text[start:end].strip()
        if specifier and not specifier.startswith(("http:", "https:", "//", "{")):
            self.parts.imports.append(Import(specifier, start, end, type_only=False, lazy=False))


def end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    """Of what a pattern matches at an offset, which may be nothing."""
    match = pattern.match(text, at)
    return match.end() if match else at


def unquoted(text: str, start: int, end: int) -> Span:
    return (start + 1, end - 1) if text.startswith(('"', "'"), start) else (start, end)
