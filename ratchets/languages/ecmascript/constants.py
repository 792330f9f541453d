"""The strings that a key stands for: a property, a literal, or a constant of the same file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.abridging import names_looked_up
from ratchets.languages.ecmascript.scopes import Scopes
from ratchets.languages.ecmascript.values import innermost, spelled
from ratchets.languages.trees import field_text, parent_of
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source


class Constants:
    def __init__(self, source: Source) -> None:
        self._scopes = source.once(Scopes)
        self._looked_up = source.once(names_looked_up)
        self._held: dict[tuple[str, Span], list[str]] = {}
        """By a key's text, and the scope of its variable."""

    def strings(self, key: SgNode) -> list[str]:
        """Of a property or a literal, of `NAME`, or of `Names.NAME` in an object or an enum."""
        key = innermost(key)
        if name := spelled(key):
            return [name]
        variable = key.field("object") or key
        if variable.kind() != "identifier":
            return []
        identity = (key.text(), self._scopes.scope_of(variable))
        if identity not in self._held:
            self._held[identity] = self._strings_in(variable, field_text(key, "property"))
        return self._held[identity]

    def _strings_in(self, variable: SgNode, member: str) -> list[str]:
        self._looked_up.add(member)
        held = []
        for declaration in map(parent_of, self._scopes.declarations(variable)):
            if value := declaration.field("value") or declaration.field("body"):
                held += _values_under(innermost(value), member) if member else [value]
        return sorted(set(filter(None, (spelled(innermost(value)) for value in held))))


def _values_under(table: SgNode, member: str) -> list[SgNode]:
    """What an object or the body of an enum has under a name."""
    found = []
    for pair in table.named_children():
        key, value = pair.field("key") or pair.field("name"), pair.field("value")
        if key and value and spelled(key) == member:
            found.append(value)
    return found
