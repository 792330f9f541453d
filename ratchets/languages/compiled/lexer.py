"""Tells comments and literals from code. It is the only source of both, since macros mislead the grammars."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.masks import LITERAL, Tokens, checked, fault, overwritten
from ratchets.sites import Span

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
    syntax = _SYNTAX[grammar]
    return re.compile("|".join((*syntax.tokens, r"/\*", *['"'] * bool(syntax.substitution))), re.DOTALL)


def tokens(source: Source) -> Tokens:
    """Raises `Unmeasurable` for source that is plainly broken. Brackets may not pair, on account of `#if`."""
    return checked(source, source.once(_read))


def _read(source: Source) -> Tokens:
    text, grammar = source.text, source.language.grammar or ""
    syntax, search = _SYNTAX[grammar], _token(grammar).search
    comments: list[Span] = []
    strings: list[Span] = []
    holes, unended, at = [], [], 0
    while match := search(text, at):
        start, at = match.span()
        if match[0] == "/*":
            if not (at := _comment_end(text, at, syntax.nested_comments)):
                unended.append(start)
                break
        elif match[0] == '"' and not (at := _string_end(text, start, syntax.substitution)):
            at = start + 1
            continue
        is_comment = text.startswith(("/", "#!"), start)
        if is_comment:
            comments.append((start, at))
        elif text[start] != "'" and (text[start] != "`" or grammar == "go"):
            strings.append((start, at))
        holes.append((start, at, (" " if is_comment else LITERAL) * (at - start)))
    code = overwritten(text, holes)
    return Tokens(comments, strings, code, fault(code, unended, brackets=False))


def _comment_end(text: str, at: int, nested: bool) -> int:
    """Zero if it does not end."""
    depth = 1
    for mark in re.compile(r"\*/|/\*" if nested else r"\*/").finditer(text, at):
        if not (depth := depth + (1 if mark[0] == "/*" else -1)):
            return mark.end()
    return 0


def _string_end(text: str, start: int, substitution: str, depth: int = 0) -> int:
    """Of a string that may hold code, which may hold strings. Zero if it does not end."""
    long = text.startswith('"""', start)
    escape = "" if long and substitution == "${" else r"|\\."  # Kotlin's long strings are raw.
    in_text = re.compile(re.escape(substitution) + escape + ('|"{3,}' if long else r'|["\n]'), re.DOTALL)
    in_code = re.compile(r"""[(){}"]|'(?:\\.|.)'""")
    at, opened = start + (3 if long else 1), 0
    while at and depth < _DEEPEST_STRING and (mark := (in_code if opened else in_text).search(text, at)):
        at = mark.end()
        if mark[0] in (substitution, "(", "{"):
            opened += 1
        elif mark[0] in (")", "}"):
            opened -= 1
        elif opened and mark[0] == '"':
            at = _string_end(text, mark.start(), substitution, depth + 1)
        elif mark[0][0] in '"\n':
            return 0 if mark[0] == "\n" else at
    return 0
