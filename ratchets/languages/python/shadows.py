"""The two common ways in which a file reuses an imported name, settled without LibCST: a parameter and a method."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.trees import is_field, parent_of, span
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
    for binder in binders:
        holder = _holder(binder)
        if holder is None:
            return None
        found.add(span(holder))
    return found


def _holder(binder: SgNode) -> SgNode | None:
    """The class of a method, or the function of a parameter."""
    parent = parent_of(binder)
    if parent.kind() == "function_definition":
        around = next(up for up in parent.ancestors() if up.kind() not in _AROUND_A_METHOD)
        return around if around.kind() == "class_definition" else None
    around = next(up for up in binder.ancestors() if up.kind() not in _AROUND_A_PARAMETER)
    return parent_of(around) if around.kind() in _PARAMETER_LISTS else None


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
