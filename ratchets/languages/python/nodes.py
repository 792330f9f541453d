"""What one node of Python's tree is, read from the node and from those around it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from unicodedata import normalize

from ratchets.languages.trees import field_text, is_field, items_of, parent_of, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

SCOPES = ("function_definition", "lambda", "module")

BINDING_FIELDS = {
    **dict.fromkeys(("assignment", "augmented_assignment", "for_statement", "for_in_clause"), "left"),
    **dict.fromkeys(("function_definition", "class_definition", "named_expression"), "name"),
    **dict.fromkeys(("default_parameter", "typed_default_parameter"), "name"),
    "type_alias_statement": "left",
}
"""By a node's kind, its field that gets a value."""

_BINDING_PARENTS = {
    *("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"),
    *("parameters", "lambda_parameters", "as_pattern_target", "splat_pattern"),
}
"""The kinds in which every name gets a value."""

_LITERAL = r"""[rRbBuU]{0,2}(?:"([^"\\\n]*)"|'([^'\\\n]*)')|[fF](?:"([^"\\\n{]*)"|'([^'\\\n{]*)')"""
_TRIPLE_QUOTE = r"(['\"])\1\1"


def name_of(node: SgNode) -> str:
    """Python compares identifiers in NFKC form, and lets a dotted name hold spaces."""
    text = node.text()
    if text.isascii() and " " not in text:
        return text
    return re.sub(r"[\s\\]", "", normalize("NFKC", text))


def scope_of(node: SgNode) -> SgNode:
    """The innermost function around the node, or the module."""
    return next((up for up in node.ancestors() if up.kind() in SCOPES), node)


def scopes_around(node: SgNode) -> list[Span]:
    """From the innermost function to the module."""
    return [span(up) for up in node.ancestors() if up.kind() in SCOPES]


def outermost(node: SgNode) -> tuple[SgNode, SgNode]:
    """The node with any brackets around it, and the parent of that."""
    parent = parent_of(node)
    while parent.kind() == "parenthesized_expression" or _is_stray_star(parent):
        node, parent = parent, parent_of(parent)
    return node, parent


def _is_stray_star(node: SgNode) -> bool:
    """The grammar reads `[*a.b(c)]` as `[(*a).b(c)]`."""
    if node.kind() != "list_splat":
        return False
    return parent_of(node).kind() in ("attribute", "call", "subscript") and node.prev() is None


def extent(node: SgNode) -> Span:
    """An expression's span, without a star that the grammar has put into it."""
    start, end = span(node)
    if node.text().startswith("*"):
        start = end - len(node.text().lstrip("* "))
    return start, end


def is_bound(node: SgNode) -> bool:
    """Whether the identifier gets a value here."""
    parent = parent_of(node)
    while parent.kind() in ("tuple", "list", "parenthesized_expression", "list_splat", "type"):
        node, parent = parent, parent_of(parent)
    kind = parent.kind()
    if kind == "dotted_name":  # A lone name in a `case` captures, unless it is the class in `case Name():`.
        return len(parent.children()) == 1 and parent_of(parent).kind() != "class_pattern"
    if kind == "typed_parameter":
        return node.kind() == "identifier"
    if kind == "as_pattern":
        return node.next() is None
    if kind in BINDING_FIELDS:
        return is_field(parent, BINDING_FIELDS[kind], node)
    return kind in _BINDING_PARENTS


def is_declared(node: SgNode) -> bool:
    """Whether the identifier stands in `global` or `nonlocal`."""
    return parent_of(node).kind() in ("global_statement", "nonlocal_statement")


def is_read(node: SgNode) -> bool:
    return not is_bound(node) and not is_declared(node)


def call_of(function: SgNode) -> SgNode | None:
    """The call in which this expression is what is called."""
    _, parent = outermost(function)
    return parent if parent.kind() == "call" else None


def argument(call: SgNode, keyword: str) -> SgNode | None:
    """The first argument, given by position or by its keyword."""
    for position, node in enumerate(items_of(call.field("arguments"))):
        if node.kind() != "keyword_argument":
            return node if position == 0 else None
        if field_text(node, "name") == keyword:
            return node.field("value")
    return None


def unbracketed(node: SgNode) -> SgNode:
    """The expression inside any round brackets."""
    while node.kind() == "parenthesized_expression" and (inner := items_of(node)):
        node = inner[0]
    return node


def literal(node: SgNode) -> str | None:
    """The value of a plain string literal."""
    node = unbracketed(node)
    if node.kind() == "concatenated_string":
        parts = [literal(part) for part in items_of(node)]
        return None if None in parts else "".join(filter(None, parts))
    if node.kind() != "string":
        return None
    match = re.fullmatch(_LITERAL, re.sub(_TRIPLE_QUOTE, r"\1", node.text()))
    return "".join(filter(None, match.groups())) if match else None
