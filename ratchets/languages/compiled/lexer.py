"""Tells comments and literals from code. It is the only source of both, since macros mislead the grammars."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.masks import Scan, Tokens, checked

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_LINE = r"//[^\n]*+"
_STRING, _CHARACTER = r'"(?:[^"\\\n]++|\\.)*+"', r"'(?:[^'\\\n]++|\\.)++'"
_C = (
    r"//(?:[^\\\n]++|\\\n?)*+",
    r'R(?:(?<!\wR)|(?<=[uUL8]R))"(?P<mark>[^\s()\\"]{0,16})\(.*?\)(?P=mark)"',
    _STRING,
    rf"'(?:(?<!\w')|(?<=[uUL]')|(?<=u8')|(?<=case')|(?<=return')){_CHARACTER[1:]}",  # Not the mark in `1'000`.
)


class _Syntax(NamedTuple):
    tokens: tuple[str, ...]
    """Regexes of line comments and of literals that hold no code."""
    nested_comments: bool = False
    substitution: str = ""
    """What opens code inside a string."""


_SYNTAX = {
    "c": _Syntax(_C),
    "cpp": _Syntax(_C),
    "go": _Syntax((_LINE, _STRING, _CHARACTER, r"`[^`]*+`")),
    "java": _Syntax((_LINE, r'"""(?:[^"\\]++|\\.|"(?!""))*+"""', _STRING, _CHARACTER)),
    "kotlin": _Syntax((_LINE, r"#!(?<!.#!)[^\n]*+", _CHARACTER, r"`[^`\n]*+`"), True, "${"),
    "rust": _Syntax(
        (
            _LINE,
            r'r(?:(?<!\wr)|(?<=\b[bc]r))(?P<mark>#*+)".*?"(?P=mark)',
            r'"(?:[^"\\]++|\\.)*+"',
            r"'(?:[^'\\\n]|\\.[^'\n]{0,9})'",  # Not a lifetime.
        ),
        True,
    ),
    "swift": _Syntax(
        (
            _LINE,
            r"#!(?<!.#!)[^\n]*+",
            r'#(?P<mark>#*+)(?:"""\n.*?"""|"[^\n]*?"|/.*?/)#(?P=mark)',
            r"`[^`\n]*+`",
        ),
        True,
        "\\(",
    ),
}
_DEEPEST_STRING = 50


@cache
def _token(grammar: str) -> re.Pattern[str]:
    """A whole token, or only the start of a block comment or of a string that may hold code."""
    syntax = _SYNTAX[grammar]
    branches = [*syntax.tokens, r"/\*"]
    if syntax.substitution:
        branches.append('"')
    return re.compile("|".join(branches), re.DOTALL)


def tokens(source: Source) -> Tokens:
    """Raises `Unmeasurable` for source that is plainly broken. Brackets may not pair, on account of `#if`."""
    return checked(source, source.once(_read))


def _read(source: Source) -> Tokens:
    text, grammar = source.text, source.language.grammar or ""
    syntax, search = _SYNTAX[grammar], _token(grammar).search
    scan = Scan(text)
    at = 0
    while match := search(text, at):
        start, end = match.span()
        if match[0] == "/*":
            end = _comment_end(text, end, syntax.nested_comments)
            if not end:
                scan.unended.append(start)
                break
        elif match[0] == '"':
            end = _string_end(text, start, syntax.substitution)
        if end:
            _add(scan, start, end, grammar)
        at = end or start + 1
    return scan.tokens(brackets_pair=False)


def _add(scan: Scan, start: int, end: int, grammar: str) -> None:
    first = scan.text[start]
    if scan.text.startswith(("/", "#!"), start):
        scan.add_comment(start, end)
    elif first == "'" or (first == "`" and grammar != "go"):  # A character, or a name in backticks.
        scan.add_literal(start, end)
    else:
        scan.add_string(start, end)


def _comment_end(text: str, at: int, nested: bool) -> int:
    """Zero if it does not end."""
    depth = 1
    for mark in re.compile(r"\*/|/\*" if nested else r"\*/").finditer(text, at):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return 0


def _string_end(text: str, start: int, substitution: str, depth: int = 0) -> int:
    """Of a string that may hold code, which may hold strings. Zero if it does not end."""
    if depth >= _DEEPEST_STRING:
        return 0
    is_long = text.startswith('"""', start)
    marks = _marks_in_string(substitution, is_long)
    at = start + (3 if is_long else 1)
    while at and (mark := marks.search(text, at)):
        at = mark.end()
        if mark[0] == substitution:
            at = _substitution_end(text, at, substitution, depth)
        elif mark[0] == "\n":
            return 0
        elif mark[0].startswith('"'):
            return at
    return 0


@cache
def _marks_in_string(substitution: str, is_long: bool) -> re.Pattern[str]:
    """The start of a substitution, an escape, or an end."""
    is_raw = is_long and substitution == "${"  # Kotlin's long strings know no escapes.
    escape = "" if is_raw else r"|\\."
    end = '"{3,}' if is_long else r'["\n]'
    return re.compile(f"{re.escape(substitution)}{escape}|{end}", re.DOTALL)


def _substitution_end(text: str, at: int, substitution: str, depth: int) -> int:
    """Zero if it does not end."""
    marks = re.compile(r"""[(){}"]|'(?:\\.|.)'""")
    opened = 1
    while at and opened:
        mark = marks.search(text, at)
        if not mark:
            return 0
        at = mark.end()
        if mark[0] in ("(", "{"):
            opened += 1
        elif mark[0] in (")", "}"):
            opened -= 1
        elif mark[0] == '"':
            at = _string_end(text, mark.start(), substitution, depth + 1)
    return at
