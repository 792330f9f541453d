"""Where a string ends. A field of a formatted one may hold any code, quotes and comments too (PEP 701)."""

import re

from ratchets.errors import Unmeasurable
from ratchets.sites import Span

MAX_NESTING = 200
"""CPython's own limit for brackets."""

# Templates of regexes for what follows an opening quote. `Q` stands for that quote, and `O` for the other one.
_NO_PREFIX = r"(?<![fFtT].)(?<![fFtT][rR].)"
_NO_ESCAPED_QUOTE = r"QQ[^Q]*+(?:(?<!\\)Q(?!QQ)[^Q]*+)*+(?<!\\)QQQ"  # The usual docstring: `[^Q]` is the quickest loop.
_PLAIN = rf"{_NO_ESCAPED_QUOTE}|QQ(?:[^Q\\]++|\\.|Q(?!QQ))*+QQQ|(?!QQ)(?:[^Q\\\n]++|\\.)*+Q"
_SIMPLE_FIELD = r"\{\{|\{(?:[^{}'\"#\\\n]++|\{[^{}'\"#\\\n]*+\}|O[^{}'\"\\\n]*+O)*+\}"
"""One that can hide no quote and no comment."""
_FORMATTED = rf"QQ(?:[^Q\\{{]++|\\[^{{]|Q(?!QQ)|{_SIMPLE_FIELD})*+QQQ|(?!QQ)(?:[^Q\\\n{{]++|\\[^{{]|{_SIMPLE_FIELD})*+Q"
_PREFIX = r"(?<!\w)(?:[rR][bBfFtT]|[bBfFtT][rR]|[rRbBfFtTuU])\Z"

# What may be open inside a formatted string, and the characters that matter there.
_FIELD, _BRACKET, _FORMAT = "field", "bracket", "format"
_IN_CODE = r"#.*|['\":()\[\]{}]"
_MARKS = {_FIELD: _IN_CODE, _BRACKET: _IN_CODE, _FORMAT: r"[{}]"}


def pattern(quote: str) -> str:
    """A regex for a string in these quotes. It takes the rest of the text where `end_of` has to read on."""
    return _with_quote(rf"Q(?:{_NO_PREFIX}(?:{_PLAIN})|{_FORMATTED}|.*)", quote)


def prefix(text: str, quote: int) -> str:
    """The letters before a string's opening quote, in lower case."""
    match = re.compile(_PREFIX).search(text, max(quote - 2, 0), quote)
    return match[0].lower() if match else ""


def is_formatted(text: str, quote: int) -> bool:
    letters = prefix(text, quote)
    return "f" in letters or "t" in letters


def end_of(text: str, start: int, comments: list[Span], depth: int = 0) -> int | None:
    """The slow way. `None` if the string does not end. The comments in its fields are added to `comments`."""
    if depth > MAX_NESTING:
        raise Unmeasurable(f"its strings nest more than {MAX_NESTING} deep; exclude it")
    if is_formatted(text, start):
        return _formatted_end(text, start, comments, depth)
    plain = re.compile(_with_quote(_PLAIN, text[start]), re.DOTALL).match(text, start + 1)
    return plain.end() if plain else None


def _with_quote(template: str, quote: str) -> str:
    return template.replace("Q", quote).replace("O", "'" if quote == '"' else '"')


def _formatted_end(text: str, start: int, comments: list[Span], depth: int) -> int | None:
    is_long = text.startswith(('"""', "'''"), start)
    quote = text[start : start + 3] if is_long else text[start]
    marks = re.compile(rf"\\[^{{}}]|\{{\{{|[{{\n]|{quote}", re.DOTALL)
    at: int | None = start + len(quote)
    while at and (mark := marks.search(text, at)):
        at = mark.end()
        if mark[0] == quote:
            return at
        if mark[0] == "\n" and not is_long:
            return None
        if mark[0] == "{":
            at = _field_end(text, mark.end(), comments, depth)
    return None


def _field_end(text: str, start: int, comments: list[Span], depth: int) -> int | None:
    opened = [_FIELD]
    at: int | None = start
    while at and opened:
        mark = re.compile(_MARKS[opened[-1]]).search(text, at)
        if not mark:
            return None
        at = mark.end()
        if mark[0].startswith("#"):
            comments.append(mark.span())
        elif mark[0] in "'\"":
            at = end_of(text, mark.start(), comments, depth + 1)
        else:
            _open_or_close(opened, mark[0])
    return at


def _open_or_close(opened: list[str], mark: str) -> None:
    """A field's own colon starts its format, in which a brace opens another field: `{value:>{width}}`."""
    if mark in "([{":
        opened.append(_FIELD if opened[-1] == _FORMAT else _BRACKET)
    elif mark in ")]}":
        opened.pop()
    elif opened[-1] == _FIELD:
        opened[-1] = _FORMAT
