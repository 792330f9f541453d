"""What a function is called in findings and baselines. A formatter changes no name."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.languages.trees import field_text, items_of, parent_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

ANONYMOUS = "(anonymous)"
CLASS_FIELDS = ("field_definition", "public_field_definition")

_LONGEST = 50
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression", "jsx_expression")
_NAME_FIELDS = {"variable_declarator": "name", "assignment_expression": "left", "pair": "key"}
"""By the kind of node that holds a value, the field with the value's name."""


def of_function(node: SgNode) -> str:
    """Its own name, or the one that it is assigned to, or the call that it is handed to. A class is named alike."""
    if name := field_text(node, "name"):
        return _plain(name)
    holder = _holder(node)
    kind = holder.kind()
    if kind in _NAME_FIELDS:
        return _plain(field_text(holder, _NAME_FIELDS[kind]))
    if kind in CLASS_FIELDS:
        return ""  # The field's initializer stands around it, and has the name.
    if kind == "jsx_attribute":
        return _plain(items_of(holder)[0].text())
    if kind == "arguments":
        return _of_callback(holder)
    return "default" if kind == "export_statement" else ANONYMOUS


def of_field(node: SgNode) -> str:
    return _plain(field_text(node, "name") or field_text(node, "property"))


def _holder(node: SgNode) -> SgNode:
    holder = parent_of(node)
    while holder.kind() in _TRANSPARENT:
        holder = parent_of(holder)
    return holder


def _of_callback(arguments: SgNode) -> str:
    """`it(adds a row)` where the call has a title, `Row` for `const Row = memo(() => ...)`, and otherwise `map()`."""
    call = parent_of(arguments)
    callee = _last_name(call.field("function") or call.field("constructor"))
    first = next(iter(items_of(arguments)), None)
    if first and first.kind() in ("string", "template_string"):
        return f"{callee}({_plain(first.text())})"
    holder = _holder(call)
    if holder.kind() == "variable_declarator" and re.fullmatch(r"[\w$]+", name := field_text(holder, "name")):
        return _plain(name)
    return f"{callee}()"


def _last_name(callee: SgNode | None) -> str:
    """`then` for `load().then`, and `each` for `it.each(rows)`."""
    while callee and callee.kind() == "call_expression":
        callee = callee.field("function")
    if callee and callee.kind() == "member_expression":
        callee = callee.field("property")
    return _plain(callee.text()) if callee and callee.is_leaf() else "call"


def _plain(text: str) -> str:
    """On one line, without quotes, and short."""
    words = re.sub(r"""["'`\\]""", "", text[: 4 * _LONGEST]).split()
    name = "".join(filter(str.isprintable, " ".join(words)))
    return name[:_LONGEST].strip() or ANONYMOUS
