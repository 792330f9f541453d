"""Where a name stands in a file as a variable."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from ratchets.languages.abridging import names_looked_up
from ratchets.languages.python import spellings, syntax
from ratchets.languages.python.nodes import is_bound, name_of, scope_of
from ratchets.languages.trees import is_field, parent_of, shallow, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_LABEL_FIELDS = {"attribute": "attribute", "keyword_argument": "name"}
"""By a node's kind, its field in which an identifier is no variable."""
_SEPARATE_WALKS, _NAMES_IN_A_WALK = 3, 100
"""Beyond either, one last walk collects every identifier."""


def identifiers(source: Source, name: str, along_with: Collection[str] = ()) -> list[SgNode]:
    """Where the name is read or bound, outside imports. The same walk serves the names `along_with` it."""
    source.once(names_looked_up).add(name)
    return source.once(_Variables).named(name, along_with)


def binders(source: Source, name: str) -> dict[Span, list[SgNode]]:
    """The identifiers that give a name a value, by the function or module in which they stand."""
    found: dict[Span, list[SgNode]] = {}
    for node in filter(is_bound, identifiers(source, name)):
        found.setdefault(span(scope_of(node)), []).append(node)
    return found


class _Variables:
    """A walk of the tree takes a sixth of a parse, so each one serves as many names as it can."""

    def __init__(self, source: Source) -> None:
        self._syntax = source.once(syntax.analyse)
        self._is_normal = spellings.normal_text(source) is source.text
        """If not, no search by name finds every spelling of it."""
        self._candidates: dict[str, list[SgNode]] = {}
        self._variables: dict[str, list[SgNode]] = {}
        self._walks = 0
        self._has_all = False

    def named(self, name: str, along_with: Collection[str]) -> list[SgNode]:
        if name not in self._candidates and not self._has_all:
            self._walk({name, *along_with})
        if name not in self._variables:
            self._variables[name] = list(filter(_is_variable, shallow(self._candidates.get(name, []))))
        return self._variables[name]

    def _walk(self, names: set[str]) -> None:
        self._walks += 1
        self._has_all = not self._is_normal or self._walks > _SEPARATE_WALKS or len(names) > _NAMES_IN_A_WALK
        regex = "." if self._has_all else f"^(?:{'|'.join(names)})$"
        self._keep(names, self._syntax.expressions.find_all(kind="identifier", regex=regex))

    def _keep(self, names: Collection[str], nodes: list[SgNode]) -> None:
        found: dict[str, list[SgNode]] = {name: [] for name in names}
        for node in nodes:
            found.setdefault(name_of(node), []).append(node)
        self._candidates |= found


def _is_variable(identifier: SgNode) -> bool:
    parent = parent_of(identifier)
    label = _LABEL_FIELDS.get(parent.kind())
    if label and is_field(parent, label, identifier):
        return False
    while parent.kind() in ("dotted_name", "aliased_import", "relative_import"):
        parent = parent_of(parent)
    return parent.kind() not in (*syntax.IMPORTS, "future_import_statement")
