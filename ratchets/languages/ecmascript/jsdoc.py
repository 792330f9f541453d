"""The types that JavaScript has in its `/** ... */` comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.ecmascript import lexer, literals
from ratchets.languages.ecmascript.excerpts import Excerpts
from ratchets.languages.masks import closed_at
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_TAG = re.compile(r"`[^`\n]*`|@(?<![^\s*]@)(?P<tag>\w++)\s*+")
"""Text in backticks is matched too, since it holds no tag."""
_NEXT_TAG = re.compile(r"@(?<=\s@)")
_WITH_NAME = {"param", "argument", "arg", "property", "prop"}
_BRACES_OPTIONAL = {"type", "this", "enum"}
_WITH_TYPE = {
    *_WITH_NAME,
    *_BRACES_OPTIONAL,
    *("typedef", "template", "return", "returns", "throws", "satisfies", "extends", "augments", "implements"),
}
_NAME_FIRST = re.compile(r"[\w$.\[\]]++[ \t]++(?=\{)")
_BARE_TYPE = re.compile(r"[^\s@]++(?:(?:(?<=[,:|&]) ++| ++[|&] *+)[^\s@]++)*+")
_TEMPLATE_DEFAULT = re.compile(r"\s*+(?:[\w$]++\s*+,\s*+)*+\[\s*+[\w$]++\s*+=(?P<type>[^\n@]*)\]")
_MARGIN = re.compile(r"(?m)^[ \t]*+\*")
_ANY = r"(?P<any>(?<![\w$])(?<![\w$]\.)any(?![\w$])|\*)"
_LONE_QUESTION_MARK = r"(?<=[{<,(:])\s*+(?P<lone>\?)(?=\s*+[}>,)])"
_IN_TYPE = re.compile(f"{literals.STRING}|{_ANY}|{_LONE_QUESTION_MARK}")
_BEFORE_PROPERTY, _AFTER_PROPERTY = ("{", ",", ";", "(", "\n"), re.compile(r"\s*+(?:\??:|\()")
_CHECKED = ("const", "unknown")
_SPACE, _ARROW = re.compile(r"\s*+"), re.compile(r"\s*+=>")


class _Doc(NamedTuple):
    start: int
    end: int
    text: str
    """The comment without its `*/`, and with a space for the star that starts each line."""


class _Type(NamedTuple):
    tag: str
    start: int
    end: int
    """Offsets in the comment, which take in any braces around the type."""


def any_types(source: Source) -> Iterator[Span]:
    """Each `any`, and each `*` or lone `?`, which mean the same."""
    for doc in source.once(_docs):
        for _, start, end in _types(doc.text):
            for match in _IN_TYPE.finditer(doc.text, start, end):
                if match.lastgroup and not _is_property(doc.text, *match.span()):
                    yield doc.start + match.start(match.lastgroup), doc.start + match.end()


def casts(source: Source) -> Iterator[Span]:
    """From the start of a comment with `@type` to the end of the bracketed expression that follows it."""
    typed = [doc for doc in source.once(_docs) if _has_unchecked_type(doc.text)]
    if not typed:
        return
    excerpts = Excerpts(lexer.tokens(source).code)
    code = excerpts.code
    for doc in typed:
        bracket = _after_space(source.text, doc.end)
        if code.startswith("(", bracket) and not excerpts.follows_operand(bracket):
            end = closed_at(code, bracket)
            if not _ARROW.match(code, end):  # Those would be a function's parameters.
                yield doc.start, end


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _docs(source: Source) -> list[_Doc]:
    text = source.text
    if "/**" not in text:
        return []
    docs = []
    for start, end in source.comments:
        if text.startswith("/**", start) and "@" in text[start:end]:
            docs.append(_Doc(start, end, _MARGIN.sub(_blank, text[start : end - len("*/")])))
    return docs


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _types(doc: str) -> Iterator[_Type]:
    at = 0
    while match := _TAG.search(doc, at):
        tag, at = match["tag"], match.end()
        if tag in _WITH_TYPE and (place := _type_after(doc, tag, at)):
            yield _Type(tag, *place)
            _, at = place
        if tag == "template" and (default := _TEMPLATE_DEFAULT.match(doc, at)):
            yield _Type(tag, *default.span("type"))


def _type_after(doc: str, tag: str, at: int) -> Span | None:
    """`@param {T} name`, `@param name {T}` or `@type T`. A `{@link}` is no type."""
    if tag in _WITH_NAME and (name := _NAME_FIRST.match(doc, at)):
        at = name.end()
    if doc.startswith("{", at):
        return None if doc.startswith("{@", at) else (at, _type_end(doc, at))
    bare = _BARE_TYPE.match(doc, at) if tag in _BRACES_OPTIONAL else None
    return bare.span() if bare else None


def _type_end(doc: str, brace: int) -> int:
    """A brace that is not closed before the next tag takes in the rest of its line, and not the prose below it."""
    next_tag = _NEXT_TAG.search(doc, brace)
    rest = doc[brace : next_tag.start() if next_tag else None]
    written = rest[: closed_at(rest, 0)]
    if written.count("{") != written.count("}"):
        written, _, _ = written.partition("\n")
    return brace + len(written)


def _has_unchecked_type(doc: str) -> bool:
    return any(tag == "type" and doc[start:end].strip("{ }") not in _CHECKED for tag, start, end in _types(doc))


def _is_property(doc: str, start: int, end: int) -> bool:
    """As in `{ any: boolean }`, but not in `T extends U ? any : never`."""
    if not _AFTER_PROPERTY.match(doc, end):
        return False
    while doc[start - 1] in " \t":
        start -= 1
    return doc.endswith(_BEFORE_PROPERTY, 0, start)
