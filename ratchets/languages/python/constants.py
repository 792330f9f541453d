"""The strings that an expression stands for: a literal, or a constant of the same file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.python import nodes, variables
from ratchets.languages.trees import field_text
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source


class Constants:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._held: dict[str, dict[Span, list[str]]] = {}
        """By a variable's name and scope."""

    def strings(self, expression: SgNode) -> list[str]:
        """Of a literal, of `NAME`, of a class's `self.NAME`, or of an enum's `Names.NAME.value`."""
        if value := nodes.literal(expression):
            return [value]
        if field_text(expression, "attribute") == "value":
            expression = expression.field("object") or expression
        scopes = nodes.scopes_around(expression)
        if expression.kind() == "attribute":  # What a class binds counts for the scope around it: the module.
            return self._held_by(field_text(expression, "attribute"), scopes[-1:])
        return self._held_by(expression.text(), scopes) if expression.kind() == "identifier" else []

    def _held_by(self, name: str, scopes: list[Span]) -> list[str]:
        """In the first of the scopes that binds the name."""
        if name not in self._held:
            binders = variables.binders(self._source, name)
            self._held[name] = {scope: _strings_given(binders[scope]) for scope in binders}
        return next((self._held[name][scope] for scope in scopes if scope in self._held[name]), [])


def _strings_given(binders: list[SgNode]) -> list[str]:
    """The strings that a variable gets, unless it gets anything else."""
    values = []
    for binder in binders:
        value = binder.parent()
        while value and value.kind() == "assignment":
            value = value.field("right")
        if value:  # A bare annotation gives none.
            values.append(nodes.literal(value))
    return sorted(set(filter(None, values))) if all(values) else []
