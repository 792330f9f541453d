"""TypeScript's `any` and non-null `!`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages import abridging
from ratchets.languages.base import Named
from ratchets.languages.ecmascript import cuts, lexer
from ratchets.languages.ecmascript.excerpts import Excerpts
from ratchets.languages.masks import end_before
from ratchets.languages.trees import parent_of, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_ANY = re.compile(r"any(?<![\w$#]any)(?![\w$])(?!(?<=\(any)\)\s*+=>)")
"""Not the parameter in `(any) => void`, which the grammar takes for a type."""
_BANGS = re.compile(r"!+(?!=)")
_STARTS_NO_OPERAND = re.compile(r"\s*+(?:[,;:)\]}?=*%&|^>]|\.(?!\d)|(?:in|instanceof)(?![\w$]))")
_BEFORE_TYPE, _AFTER_TYPE = ("<", "|", "&", ":", "as"), re.compile(r"\s*+(?:>|\[\s*+\])")


def explicit_any(source: Source) -> Iterator[Span]:
    """The word may also be a variable or a property, so the grammar is asked what each one is."""
    if not _ANY.search(source.text):
        return
    code = lexer.tokens(source).code
    places = [word.span() for word in _ANY.finditer(code) if not _is_member(code, word.start())]
    if not places:
        return
    names = {(start, end) for _, start, end in abridging.find(source, {"any"}, _names, cuts.find)}
    yield from (place for place in places if place not in names)


def _names(source: Source) -> list[Named]:
    """Each `any` that names a value or a property."""
    code = lexer.tokens(source).code
    return [Named("any", *span(node)) for node in source.tree.find_all(regex="^any$") if _is_name(node, code)]


def _is_member(code: str, start: int) -> bool:
    return code.endswith(".", 0, start) and not code.endswith("...", 0, start)


def _is_name(node: SgNode, code: str) -> bool:
    """Whether an `any` names a value or a property. Where the grammar is lost, its neighbours decide."""
    if "identifier" not in node.kind() or node.kind() == "type_identifier":
        return False
    start, end = span(node)
    before = end_before(code, start)
    if node.kind() == "property_identifier" and code.endswith(":", 0, before):
        return False  # The grammar takes the property in `abstract: any` for a modifier, and its type for the name.
    follows_type_mark = code.endswith(_BEFORE_TYPE, 0, before)
    if follows_type_mark and _AFTER_TYPE.match(code, end):  # The grammar may read `f<any>(x)` as two comparisons.
        return False
    return not (follows_type_mark and parent_of(node).kind() == "ERROR")


def non_null(source: Source) -> Iterator[Span]:
    """Each `!` that follows an operand on its line. The mask tells it from a negation, with no parse."""
    if "!" not in source.text:
        return
    excerpts = Excerpts(lexer.tokens(source).code)
    for bangs in _BANGS.finditer(excerpts.code):
        if _is_postfix(excerpts, *bangs.span()):
            yield from ((at, at + 1) for at in range(*bangs.span()))


def _is_postfix(excerpts: Excerpts, start: int, end: int) -> bool:
    code = excerpts.code
    if _STARTS_NO_OPERAND.match(code, end):
        return True
    return "\n" not in code[end_before(code, start) : start] and excerpts.follows_operand(start)
