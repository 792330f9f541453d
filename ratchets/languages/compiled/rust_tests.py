"""The items of a Rust file that only `cargo test` compiles."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.compiled import lexer
from ratchets.languages.masks import closed_at
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_MAY_MARK_TESTS = re.compile(r"\[\s*+(?:cfg\s*+\([^\[\]]*?\btest\b|(?:\w++::)*+test\s*+[\](])")
_ATTRIBUTE_OR_BRACE = re.compile(r"#\s*+(?P<inner>!?)\s*+(?=\[)|[{}]")
_NEXT_ATTRIBUTE = re.compile(r"\s*+#\s*+(?=\[)")
_TEST = re.compile(r"\[\s*+(?:(?:tokio|async_std|actix_rt|actix_web)::)?test\s*+[\](]")
_CFG = re.compile(r"\[\s*+cfg\s*+\(")
_WORD = re.compile(r'\w++(?:\s*+=\s*+"++)?|[()]')
_ITEM = re.compile(
    r"\s*+(?:pub\b\s*+(?:\([^()]*+\)\s*+)?)?"
    r"(?:mod|fn|impl|use|struct|enum|trait|type|static|macro_rules|extern|(?:const|async|unsafe)(?=\s++(?!move\b)\w))\b"
)
"""Not a field, an arm or an expression, whose end only a parse could tell."""
_END_OR_BRACKET = re.compile(r"[;(\[{})\]]")
_REST_OF_LINE = re.compile(r"(?:\s*+;)?+(?:[ \t]*+\n)?")


def find(source: Source) -> list[Span]:
    """In order, each with its attributes, and with the rest of its last line if that holds no code."""
    if not _MAY_MARK_TESTS.search(source.text):
        return []
    code = lexer.tokens(source).code
    found: list[Span] = []
    for start, end in _items(code):
        while found and found[-1][0] >= start:
            found.pop()
        rest = _REST_OF_LINE.match(code, end)
        found.append((start, rest.end() if rest else end))
    return found


def _items(code: str) -> Iterator[Span]:
    braces: list[int] = []
    at = 0
    while mark := _ATTRIBUTE_OR_BRACE.search(code, at):
        at = mark.end()
        if mark[0] == "{":
            braces.append(mark.start())
        elif mark[0] == "}":
            del braces[-1:]
        elif not mark["inner"]:
            at, is_for_tests = _attributes(code, mark.start())
            if is_for_tests and _ITEM.match(code, at):
                at = _item_end(code, at)
                yield mark.start(), at
        elif _is_for_tests(code, at):  # `#![cfg(test)]` is about the module or the file that it stands in.
            start = braces.pop() if braces else None
            at = len(code) if start is None else closed_at(code, start)
            yield start or 0, at
        else:
            at = closed_at(code, at)


def _attributes(code: str, at: int) -> tuple[int, bool]:
    """The end of a run of attributes, and whether one of them says that their item is for tests."""
    is_for_tests = False
    while attribute := _NEXT_ATTRIBUTE.match(code, at):
        is_for_tests = is_for_tests or _is_for_tests(code, attribute.end())
        at = closed_at(code, attribute.end())
    return at, is_for_tests


def _is_for_tests(code: str, bracket: int) -> bool:
    if _TEST.match(code, bracket):
        return True
    cfg = _CFG.match(code, bracket)
    return cfg is not None and _outside_tests(_WORD.findall(code, cfg.end(), closed_at(code, bracket))) is False


def _outside_tests(words: list[str]) -> bool | None:
    """The value of a `cfg` in a build that is no test. `None` where it depends on something else.

    `words` end with the bracket that closes it.
    """
    operators, operands = ["all"], [list[bool | None]()]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if following == "(":
            operators.append(word)
            operands.append([])
        elif word == ")":
            value = _applied(operators.pop(), operands.pop())
            if not operators:
                return value
            operands[-1].append(value)
        elif word != "(":
            operands[-1].append(False if word == "test" else None)
    return None


def _applied(operator: str, values: list[bool | None]) -> bool | None:
    if operator == "not" and values in ([True], [False]):
        return not values[0]
    if operator not in ("all", "any") or not values:
        return None
    decisive = operator == "any"
    if decisive in values:
        return decisive
    return None if None in values else not decisive


def _item_end(code: str, at: int) -> int:
    """After its `;`, or after its first braces."""
    while mark := _END_OR_BRACKET.search(code, at):
        if mark[0] in ")]}":
            return mark.start()
        at = mark.end() if mark[0] == ";" else closed_at(code, mark.start())
        if mark[0] in ";{":
            return at
    return len(code)
