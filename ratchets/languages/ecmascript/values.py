"""Where the value of an expression goes: into a member, a variable, a pattern or a call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.languages.trees import field_text, is_field, items_of, parent_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MEMBERS = ("member_expression", "nested_identifier", "nested_type_identifier", "subscript_expression")
LOADS: Any = {"kind": "call_expression", "has": {"field": "function", "regex": "^(require|import)$"}}
"""The rule for a call that loads a module."""

_WRAPPERS = ("parenthesized_expression", "non_null_expression", "await_expression", "type_assertion")
_TYPED = ("as_expression", "satisfies_expression")
_BINDERS = {
    "variable_declarator": ("name", "value"),
    "assignment_expression": ("left", "right"),
    "assignment_pattern": ("left", "right"),
    "object_assignment_pattern": ("left", "right"),
    "required_parameter": ("pattern", "value"),
}
"""By a node's kind, its field that gets a value and its field that gives it."""


class Member(NamedTuple):
    key: SgNode
    taker: SgNode
    """The expression, or the part of a pattern, that takes the member."""


def outermost(node: SgNode) -> tuple[SgNode, SgNode]:
    """The node with the brackets, casts and `!` around it, and the parent of that."""
    while parent := node.parent():
        is_wrapper = parent.kind() in _WRAPPERS or (parent.kind() in _TYPED and node.prev() is None)
        if not is_wrapper:
            return node, parent
        node = parent
    return node, node


def innermost(node: SgNode) -> SgNode:
    """The expression inside brackets, casts and `!`."""
    while node.kind() in ("parenthesized_expression", "non_null_expression", *_TYPED):
        node = node.named_children()[0]
    return node


def members(value: SgNode) -> Iterator[Member]:
    """What is taken from a value: by a dot, by an index or by destructuring."""
    node, parent = outermost(value)
    target = target_of(node, parent)
    if target and target.kind() == "object_pattern":
        yield from (Member(_key(part), part) for part in items_of(target) if part.kind() != "rest_pattern")
    elif parent.kind() in MEMBERS and node.prev() is None:
        yield Member(parent.field("index") or parent.named_children()[-1], parent)


def _key(part: SgNode) -> SgNode:
    """Of one part of an object pattern."""
    key = part.field("key") or part.field("left") or part
    return key.named_children()[0] if key.kind() == "computed_property_name" else key


def spelled(key: SgNode) -> str | None:
    """The name that a property or a plain string spells."""
    kind, text = key.kind(), key.text()
    if kind in ("string", "template_string"):
        return None if "${" in text or "\\" in text else text[1:-1]
    return text if "property_identifier" in kind or kind == "type_identifier" else None


def call_of(function: SgNode) -> SgNode | None:
    """The call in which this expression is what is called."""
    node, parent = outermost(function)
    return parent if parent.kind() == "call_expression" and is_field(parent, "function", node) else None


def argument(call: SgNode, position: int) -> SgNode | None:
    """From 0."""
    arguments = items_of(call.field("arguments"))
    return arguments[position] if position < len(arguments) else None


def target_of(node: SgNode, parent: SgNode) -> SgNode | None:
    """The variable or pattern that gets the node's value."""
    kind = parent.kind()
    if kind == "object_pattern":
        inner = node.field("value") or node
        return inner.field("left") or inner
    if kind == "member_expression":
        return _receiver(parent) if node.kind() == "call_expression" and node.matches(**LOADS) else None
    if kind in _BINDERS:
        target, value = _BINDERS[kind]
        return parent.field(target) if is_field(parent, value, node) else None
    return None


def _receiver(method: SgNode) -> SgNode | None:
    """The parameter that gets the module in `import("m").then((m) => ...)`."""
    callback = argument(parent_of(method), 0)
    if not callback or field_text(method, "property") != "then":
        return None
    parameter = callback.field("parameter") or next(iter(items_of(callback.field("parameters"))), None)
    if not parameter:
        return None
    return parameter.field("pattern") or parameter
