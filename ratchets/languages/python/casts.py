"""Calls of `typing.cast`. Where a file only imports the name and calls it, the mask shows them without a parse."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.languages import abridging
from ratchets.languages.abridging import places_of
from ratchets.languages.masks import LITERAL, closed_at, end_before, outside
from ratchets.languages.python import lexer, spellings
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_CALLED_OR_RENAMED = r"cast(?<!\wcast)[\s)\\]*+(?:[(#]|as\b)"
_ASSIGNED = r"=[\s(\\]*+(?:\w++\s*+\.\s*+)*+cast\b"
_IMPORT = r"from typing(?<![^\n]from typing)(?:_extensions)? import (?:\([^()]*+\)|[\w, ]*+(?=\n))"
"""At the margin."""
_BETWEEN_NAMES = r" import |[,()]"
_BEFORE_OTHER_NAME = ("def", "class", "case", ".", "\\")
"""After these, `cast(` may be a definition, a pattern or a method."""
_MAY_BE_OBJECT = r"object(?![\w\]])"
_MOST_NESTED = 10
"""Each cast around another reads that one again."""
_CALLEE = r"\A[\w\s.(]*?\w[\s)]*(?=\()|(?<![\w.])(?:\w++\.)?cast(?=\()"


def find(source: Source) -> list[Span]:
    text = spellings.normal_text(source)
    if not re.search(_CALLED_OR_RENAMED, text) and not re.search(_ASSIGNED, text):
        return []
    calls = _plain_calls(source) if len(text) >= abridging.WORTHWHILE else None
    if calls is not None:
        return calls
    from ratchets.languages.python import resolved_casts

    return resolved_casts.find(source)


def without_callee(code: str) -> str:
    """A cast's code without the function's name, which depends on how each file imports it."""
    return re.sub(_CALLEE, "", code)


def _plain_calls(source: Source) -> list[Span] | None:
    """`None` where it takes a parse to tell what one of the mentions of `cast` is."""
    tokens = source.once(lexer.tokens)
    if tokens.suspect or spellings.unusual_places(source) or "typing" in source.path:
        return None
    starts = _plain_callees(source.text, tokens)
    if starts is None:
        return None
    calls = []
    read = 0
    for start in starts:
        end = closed_at(tokens.code, start + len("cast"))
        read += end - start
        if read > _MOST_NESTED * len(source.text) or re.compile(_MAY_BE_OBJECT).search(source.text, start, end):
            return None
        calls.append((start, end))
    return calls


def _imports_cast_plainly(statements: list[str]) -> bool:
    """Whether these imports from `typing` name `cast`, and give it no alias."""
    imported = [name.strip() for statement in statements for name in re.split(_BETWEEN_NAMES, statement)]
    return "cast" in imported and not any(name.startswith("cast") and name != "cast" for name in imported)


def _plain_callees(text: str, tokens: lexer.Tokens) -> list[int] | None:
    """Where `cast(` stands, if every other mention is its import from `typing`, prose, or a member of an object."""
    code = tokens.code
    imports = [match.span() for match in re.finditer(_IMPORT, code)]
    if not _imports_cast_plainly([code[start:end] for start, end in imports]):
        return None
    callees, has_members = [], False
    for start, end in outside([(at, at + len("cast")) for at in places_of("cast", text)], imports):
        if code[start] in (" ", LITERAL) and not tokens.is_in_formatted_string(start):
            continue
        if code.endswith(".", 0, start):
            has_members = True
        elif code.startswith("(", end) and not code.endswith(_BEFORE_OTHER_NAME, 0, end_before(code, start)):
            callees.append(start)
        else:
            return None
    is_module_named = has_members and code.count("typing") > len(imports)
    return None if is_module_named else callees
