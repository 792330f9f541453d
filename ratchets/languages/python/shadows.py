"""The two common ways in which a file reuses an imported name, settled without LibCST: a parameter and a method."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.base import is_field, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_FUNCTIONS = ("function_definition", "lambda")
_PARAMETER_LISTS = ("parameters", "lambda_parameters")
_AROUND_A_PARAMETER = ("typed_parameter", "default_parameter", "typed_default_parameter")
_AROUND_A_METHOD = ("decorated_definition", "block", "if_statement", "elif_clause", "else_clause")


def holders(binders: list[SgNode]) -> set[Span] | None:
    """The functions and classes in which these identifiers bind the name. `None` if one binds it any other way."""
    found = set()
    for node in binders:
        above = node.ancestors()
        is_method = above[0].kind() == "function_definition"
        holder = next(
            up for up in above[is_method:] if up.kind() not in _AROUND_A_METHOD * is_method + _AROUND_A_PARAMETER
        )
        if holder.kind() not in (("class_definition",) if is_method else _PARAMETER_LISTS):
            return None
        found.add(span(holder if is_method else holder.parent() or holder))
    return found


def is_hidden(read: SgNode, holding: set[Span]) -> bool | None:
    """Whether a parameter hides the import from this read. `None` beside a method, where the order decides."""
    inner, in_function = read, False
    for outer in read.ancestors():
        if outer.kind() in _FUNCTIONS and is_field(outer, "body", inner):
            if span(outer) in holding:
                return True
            in_function = True
        elif outer.kind() == "class_definition" and not in_function and span(outer) in holding:
            return None
        inner = outer
    return False
