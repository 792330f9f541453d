"""Tells comments and strings from code, many times faster than a parse. It is Python's only source of both."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages.masks import is_paired
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

MAX_NESTING = 200
"""CPython's own limit for brackets."""

# What follows an opening quote. A formatted string is taken here only if no field can hide a quote or a comment.
_NO_PREFIX = r"(?<![fFtT].)(?<![fFtT][rR].)"
_FIELD = r"\{\{|\{(?:[^{}'\"#\\\n]++|\{[^{}'\"#\\\n]*+\}|O[^{}'\"\\\n]*+O)*+\}"
_NO_ESCAPED_QUOTE = r"QQ[^Q]*+(?:(?<!\\)Q(?!QQ)[^Q]*+)*+(?<!\\)QQQ"  # The usual docstring: `[^Q]` is the quickest loop.
_PLAIN = rf"{_NO_ESCAPED_QUOTE}|QQ(?:[^Q\\]++|\\.|Q(?!QQ))*+QQQ|(?!QQ)(?:[^Q\\\n]++|\\.)*+Q"
_SIMPLE = rf"QQ(?:[^Q\\{{]++|\\[^{{]|Q(?!QQ)|{_FIELD})*+QQQ|(?!QQ)(?:[^Q\\\n{{]++|\\[^{{]|{_FIELD})*+Q"
_STRING = rf"Q(?:{_NO_PREFIX}(?:{_PLAIN})|{_SIMPLE}|)"


def _quoted(template: str, quote: str) -> str:
    return template.replace("Q", quote).replace("O", "'" if quote == '"' else '"')


_TOKEN = re.compile("|".join((r"#[^\n]*+", _quoted(_STRING, '"'), _quoted(_STRING, "'"))), re.DOTALL)
_PREFIX = re.compile(r"(?<!\w)(?:[rR][bBfFtT]|[bBfFtT][rR]|[rRbBfFtTuU])\Z")
_DEFINITION = re.compile(r"(?:def|class)[\s\\]")
_DOCSTRING = re.compile(
    r"[\s\\]*+((?:\([\s(]*+[rRuU]?\0(?:\s*+[rRuU]?\0)*+[\s)]*\))|[rRuU]?\0(?:(?:[ \t]|\\\n)*+[rRuU]?\0)*+)"
    r"[ \t]*+(?=[\n;]|\Z)"
)
_SIMPLE_HEADER = re.compile(r"[^(\[:]*+\((?:[^()]++|\([^()]*+\))*+\)[^(:{]*+:(?=[ \t]*+\n)")
_HEADER_MARK = re.compile(r"[:()\[\]{}]")


class Tokens(NamedTuple):
    comments: list[Span]
    strings: list[Span]
    """From the opening quote; see `prefix`. A formatted string is whole, its fields included."""
    skeleton: str
    """The code, with a NUL for each string and without the comments."""
    suspect: bool
    """A string does not end, brackets do not pair, or there is a conflict marker."""


def prefix(text: str, quote: int) -> str:
    """The letters before a string's opening quote, in lower case."""
    match = _PREFIX.search(text, max(quote - 2, 0), quote)
    return match[0].lower() if match else ""


def tokens(source: Source) -> Tokens:
    text = source.text
    comments: list[Span] = []
    strings: list[Span] = []
    code: list[str] = []
    at, unended = 0, False
    while True:
        for match in _TOKEN.finditer(text, at):
            start, end = match.span()
            code.append(text[at:start])
            if text[start] == "#":
                comments.append((start, at := end))
                continue
            code.append("\0")
            if end - start > 1:
                strings.append((start, at := end))
                continue
            ended = _string_end(text, start, comments, 0)
            unended |= ended is None
            strings.append((start, at := ended or len(text)))
            break
        else:
            break
    skeleton = "".join(code) + text[at:]
    return Tokens(comments, strings, skeleton, unended or not is_paired(skeleton) or "<<<<<<<" in skeleton)


def _string_end(text: str, start: int, comments: list[Span], depth: int) -> int | None:
    """The slow way, for fields that may hold any code, quotes and comments too (PEP 701)."""
    if depth > MAX_NESTING:
        raise Unmeasurable(f"its strings nest more than {MAX_NESTING} deep; exclude it")
    letters = prefix(text, start)
    if "f" not in letters and "t" not in letters:
        plain = re.compile(_quoted(_PLAIN, text[start]), re.DOTALL).match(text, start + 1)
        return plain.end() if plain else None
    quote = text[start] * (3 if text.startswith(text[start] * 3, start) else 1)
    in_text = re.compile(rf"\\[^{{}}]|\{{\{{|[{{\n]|{quote}", re.DOTALL)
    in_code, in_format = re.compile(r"#.*|['\":()\[\]{}]"), re.compile(r"[{}]")
    opened: list[str] = []  # "field", "format" or "bracket"
    at: int | None = start + len(quote)
    while at and (
        match := (in_text if not opened else in_format if opened[-1] == "format" else in_code).search(text, at)
    ):
        mark, at = match[0], match.end()
        if not opened:
            if mark == quote or (mark == "\n" and len(quote) == 1):
                return at if mark == quote else None
            opened += ["field"] * (mark == "{")
        elif mark[0] == "#":
            comments.append(match.span())
        elif mark in "'\"":
            at = _string_end(text, match.start(), comments, depth + 1)
        elif mark in "([{":
            opened.append("field" if opened[-1] == "format" else "bracket")
        elif mark != ":":
            opened.pop()
        elif opened[-1] == "field":
            opened[-1] = "format"
    return None


def docstrings(text: str, found: Tokens) -> list[Span]:
    """The strings that open the module, a class or a function, each with its prefix, and any brackets around them."""
    skeleton, spans = found.skeleton, []
    counted_to = strings_before = 0
    for body in _bodies(skeleton):
        if match := _DOCSTRING.match(skeleton, body):
            strings_before += skeleton.count("\0", counted_to, body)
            counted_to = body
            parts = found.strings[strings_before : strings_before + match[1].count("\0")]
            if match[1] == "\0":
                spans += parts
            elif parts:
                spans += _with_surroundings(text, parts, match[1], found.comments)
    return spans


def _bodies(skeleton: str) -> list[int]:
    """Where the module's, and each definition's, body starts."""
    starts = [0]
    for keyword in _DEFINITION.finditer(skeleton):
        if keyword.start() < starts[-1] or (keyword.start() and not skeleton[keyword.start() - 1].isspace()):
            continue
        if simple := _SIMPLE_HEADER.match(skeleton, keyword.end()):
            starts.append(simple.end())
            continue
        depth = 0
        for mark in _HEADER_MARK.finditer(skeleton, keyword.end()):
            if mark[0] != ":":
                depth += 1 if mark[0] in "([{" else -1
            elif depth <= 0:
                starts.append(mark.end())
                break
        else:
            break
    return starts


def _with_surroundings(text: str, parts: list[Span], shape: str, comments: list[Span]) -> list[Span]:
    """The span that `shape`, a piece of the skeleton around the strings `parts`, has in the text, less its comments."""
    start, end = parts[0][0], parts[-1][1]
    first, last = bisect_left(comments, (start, 0)), bisect_left(comments, (end, 0))
    for _ in range(shape.index("\0")):
        if first and comments[first - 1][1] == start:
            first -= 1
            start = comments[first][0]
        start -= 1
    for _ in range(len(shape) - shape.rindex("\0") - 1):
        if last < len(comments) and comments[last][0] == end:
            end = comments[last][1]
            last += 1
        end += 1
    edges = [start, *(edge for comment in comments[first:last] for edge in comment), end]
    return list(zip(edges[::2], edges[1::2], strict=True))
