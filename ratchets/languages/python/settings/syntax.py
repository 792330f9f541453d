"""What a class statement says, and the literals in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.python import nodes, variables
from ratchets.languages.python.constants import Constants
from ratchets.languages.trees import field_text, items_of, parent_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_HOLD_STATEMENTS = {
    *("block", "expression_statement", "if_statement", "elif_clause", "else_clause"),
    *("try_statement", "except_clause", "finally_clause", "with_statement"),
}


class Assignment(NamedTuple):
    name: SgNode
    annotation: SgNode | None
    value: SgNode | None


def statements(definition: SgNode) -> Iterator[SgNode]:
    """Those of a class's body, in order, also under an `if` or a `try`."""
    pending = items_of(definition.field("body"))[::-1]
    while pending:
        node = pending.pop()
        if node.kind() in _HOLD_STATEMENTS:
            pending += items_of(node)[::-1]
        else:
            yield node


def assignments(definition: SgNode) -> dict[str, Assignment]:
    """The class's variables, by their names."""
    found = {}
    for node in statements(definition):
        name = node.field("left") if node.kind() == "assignment" else None
        if name and name.kind() == "identifier":
            found[name.text()] = Assignment(name, node.field("type"), node.field("right"))
    return found


def keywords(arguments: SgNode | None) -> dict[str, SgNode]:
    """The values of the keyword arguments of a call or a class."""
    given = [node for node in items_of(arguments) if node.kind() == "keyword_argument"]
    return {field_text(node, "name"): node.field("value") or node for node in given}


class Values:
    """Reads expressions through the constants of their file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._constants = Constants(source)
        self._only_values: dict[str, SgNode | None] = {}

    def resolved(self, node: SgNode) -> SgNode:
        """The expression that a variable gets, where the file gives it only one. Otherwise the node itself."""
        node = nodes.unbracketed(node)
        if node.kind() != "identifier":
            return node
        name = node.text()
        if name not in self._only_values:
            self._only_values[name] = self._only_value(name)
        return self._only_values[name] or node

    def _only_value(self, name: str) -> SgNode | None:
        binders = [binder for in_scope in variables.binders(self._source, name).values() for binder in in_scope]
        if len(binders) != 1 or parent_of(binders[0]).kind() != "assignment":
            return None
        value = parent_of(binders[0]).field("right")
        return nodes.unbracketed(value) if value else None

    def text(self, node: SgNode) -> str:
        """A string, where a part that the file does not spell out stands as its code in braces: `{PREFIX}DB_`."""
        parts = []
        pending = [node]
        while pending:
            part = nodes.unbracketed(pending.pop())
            if joined := _joined_parts(part):
                pending += joined[::-1]
            else:
                parts.append(self._part(part))
        return "".join(parts)

    def _part(self, node: SgNode) -> str:
        if node.kind() == "string_content":
            return node.text()
        if nodes.literal(node) == "":
            return ""
        held = self._constants.strings(node)
        return held[0] if len(held) == 1 else f"{{{''.join(node.text().split())}}}"

    def table(self, node: SgNode) -> dict[str, SgNode]:
        """The entries of `{...}`, `dict(...)` or `SettingsConfigDict(...)`, with those that `**` and `|` bring."""
        entries = {}
        seen = set()
        pending = [node]
        while pending:
            part = self.resolved(pending.pop())
            if part.kind() == "keyword_argument":
                entries[field_text(part, "name")] = part.field("value") or part
            elif part.kind() == "pair":
                entries[self.text(part.field("key") or part)] = part.field("value") or part
            elif part.text() not in seen:  # A constant may mention itself.
                seen.add(part.text())
                pending += _table_parts(part)[::-1]
        return entries


def _joined_parts(node: SgNode) -> list[SgNode]:
    """The parts of `a + b`, or of a formatted string with fields."""
    if node.kind() == "binary_operator" and field_text(node, "operator") == "+":
        return items_of(node)
    if node.kind() != "string" or not any(child.kind() == "interpolation" for child in node.children()):
        return []
    return [child.field("expression") or child for child in items_of(node)[1:-1]]


def _table_parts(node: SgNode) -> list[SgNode]:
    if node.kind() == "call":
        return items_of(node.field("arguments"))
    return items_of(node) if node.kind() in ("dictionary", "dictionary_splat", "binary_operator") else []
