"""Which declaration an identifier refers to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.abridging import names_looked_up
from ratchets.languages.trees import is_field, of_kinds, parent_of, shallow, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

TOP: Span = (-1, -1)
"""The scope of imports, top-level declarations and globals."""

_VARIABLES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_PATTERNS = ("object_pattern", "array_pattern", "rest_pattern")
_PATTERN_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}
_OWN_SCOPE_FIELDS = {
    "arrow_function": "parameter",
    "catch_clause": "parameter",
    "type_parameter": "name",
    **dict.fromkeys(("function_expression", "generator_function", "class"), "name"),
}
_IMPORTS = ("import_specifier", "import_clause", "namespace_import", "import_require_clause", "namespace_export")
_DECLARATIONS = ("_declaration", "variable_declarator", "function_signature", "internal_module")
_BLOCKS = ("statement_block", "for_statement", "switch_body")


class Scopes:
    def __init__(self, source: Source) -> None:
        types = () if source.language.grammar == "javascript" else ("type_identifier",)
        self._looked_up = source.once(names_looked_up)
        self._nodes: dict[str, list[SgNode]] = {}
        for node in source.tree.find_all(any=of_kinds(*_VARIABLES, *types)):
            self._nodes.setdefault(node.text(), []).append(node)
        self._reads: dict[str, dict[Span, list[SgNode]]] = {}
        """By a name and a scope. A name is resolved when it is first asked for."""
        self._declarations: dict[tuple[str, Span], list[SgNode]] = {}
        self._scopes: dict[Span, Span] = {}
        """From an identifier to the scope that declares it."""

    def reads(self, name: str, scope: Span = TOP) -> list[SgNode]:
        """Where the variable of that scope is read."""
        return self._reads_by_scope(name).get(scope, [])

    def local_reads(self, name: str) -> list[SgNode]:
        """Where any parameter or local variable of that name is read."""
        return [read for scope, reads in self._reads_by_scope(name).items() if scope != TOP for read in reads]

    def scope_of(self, variable: SgNode) -> Span:
        """The scope that holds the declaration of an identifier."""
        self._reads_by_scope(variable.text())
        return self._scopes.get(span(variable), TOP)

    def declarations(self, variable: SgNode) -> list[SgNode]:
        """The identifiers that declare it."""
        scope = self.scope_of(variable)
        return self._declarations.get((variable.text(), scope), [])

    def _reads_by_scope(self, name: str) -> dict[Span, list[SgNode]]:
        if name not in self._reads:
            self._looked_up.add(name)
            self._reads[name] = self._resolve(name, shallow(self._nodes.get(name, [])))
        return self._reads[name]

    def _resolve(self, name: str, nodes: list[SgNode]) -> dict[Span, list[SgNode]]:
        declared = [_declared_in(node) for node in nodes]
        declaring = _NestedScopes(set(filter(None, declared)) - {TOP})
        reads: dict[Span, list[SgNode]] = {}
        for node, own in zip(nodes, declared, strict=True):
            place = span(node)
            scope = own or declaring.around(place[0])
            self._scopes[place] = scope
            if own:
                self._declarations.setdefault((name, scope), []).append(node)
            elif not _is_label(node):
                reads.setdefault(scope, []).append(node)
        return reads


class _NestedScopes:
    """Finds the innermost of some scopes around each offset, where the offsets are asked for in order."""

    def __init__(self, scopes: set[Span]) -> None:
        self._ahead = sorted(scopes, key=lambda scope: (scope[0], -scope[1]), reverse=True)
        """The next to open is last. Of two that start together, the outer one opens first."""
        self._open: list[Span] = []

    def around(self, offset: int) -> Span:
        while self._ahead and self._ahead[-1][0] <= offset:
            self._open.append(self._ahead.pop())
        while self._open and self._open[-1][1] <= offset:
            self._open.pop()
        return self._open[-1] if self._open else TOP


def _declared_in(identifier: SgNode) -> Span | None:
    """The scope in which this identifier declares a name. `None` if it declares none."""
    node, parent = _with_patterns(identifier)
    kind = parent.kind()
    if kind in _IMPORTS:
        return TOP
    if kind == "formal_parameters":
        return span(parent_of(parent))
    if _fills(parent, _OWN_SCOPE_FIELDS, node):
        return span(parent.ancestors()[1] if kind == "type_parameter" else parent)
    if kind == "for_in_statement" and parent.field("kind") and is_field(parent, "left", node):
        return span(parent)
    if kind.endswith(_DECLARATIONS) and is_field(parent, "name", node):
        return _scope_around(parent)
    return None


def _with_patterns(node: SgNode) -> tuple[SgNode, SgNode]:
    """The node with the destructuring patterns that bind it, and the parent of that."""
    parent = parent_of(node)
    while parent.kind() in _PATTERNS or _fills(parent, _PATTERN_FIELDS, node):
        node, parent = parent, parent_of(parent)
    return node, parent


def _scope_around(declaration: SgNode) -> Span:
    """The innermost block. For a `var`, the innermost function."""
    is_var = parent_of(declaration).kind() == "variable_declaration"
    for up in declaration.ancestors():
        kind = up.kind()
        if "function" in kind or kind == "method_definition" or (kind in _BLOCKS and not is_var):
            return span(up)
    return TOP


def _fills(parent: SgNode, fields: dict[str, str], node: SgNode) -> bool:
    """Whether the node is the field that `fields` has for the parent's kind."""
    return parent.kind() in fields and is_field(parent, fields[parent.kind()], node)


def _is_label(node: SgNode) -> bool:
    """An identifier that reads no variable."""
    parent = parent_of(node)
    if parent.kind() == "export_specifier":
        return not is_field(parent, "name", node) or parent.ancestors()[1].field("source") is not None
    return _fills(parent, {"nested_type_identifier": "name", "index_signature": "name"}, node)
