"""Which declaration an identifier refers to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.base import is_field, of_kinds, shallow, span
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
_FUNCTIONS = ("function", "method_definition", "program")


class Scopes:
    def __init__(self, source: Source) -> None:
        types = () if source.language.grammar == "javascript" else ("type_identifier",)
        self._nodes: dict[str, list[SgNode]] = {}
        for node in source.tree.find_all(any=of_kinds(*_VARIABLES, *types)):
            self._nodes.setdefault(node.text(), []).append(node)
        self._reads: dict[str, dict[Span, list[SgNode]]] = {}
        self._declarations: dict[tuple[str, Span], list[SgNode]] = {}
        self._homes: dict[Span, Span] = {}

    def reads(self, name: str, scope: Span = TOP) -> list[SgNode]:
        """Where the variable of that scope is read."""
        if name not in self._reads:
            self._reads[name] = self._resolve(shallow(self._nodes.get(name, [])))
        return self._reads[name].get(scope, [])

    def local_reads(self, name: str) -> list[SgNode]:
        """Where any parameter or local variable of that name is read."""
        self.reads(name)
        return [read for scope, reads in self._reads[name].items() if scope != TOP for read in reads]

    def scope_of(self, variable: SgNode) -> Span:
        """The scope that holds the declaration of an identifier."""
        self.reads(variable.text())
        return self._homes.get(span(variable), TOP)

    def declarations(self, variable: SgNode) -> list[SgNode]:
        """The identifiers that declare it."""
        scope = self.scope_of(variable)
        return self._declarations.get((variable.text(), scope), [])

    def _resolve(self, nodes: list[SgNode]) -> dict[Span, list[SgNode]]:
        declared = [_declared_in(node) for node in nodes]
        ahead = sorted({scope for scope in declared if scope and scope != TOP}, key=lambda scope: (-scope[0], scope[1]))
        around: list[Span] = []
        reads: dict[Span, list[SgNode]] = {}
        for node, own in zip(nodes, declared, strict=True):
            place = span(node)
            while ahead and ahead[-1][0] <= place[0]:
                around.append(ahead.pop())
            while around and around[-1][1] <= place[0]:
                around.pop()
            self._homes[place] = own or (around[-1] if around else TOP)
            if own:
                self._declarations.setdefault((node.text(), own), []).append(node)
            elif not _is_label(node):
                reads.setdefault(self._homes[place], []).append(node)
        return reads


def _declared_in(node: SgNode) -> Span | None:
    """The scope in which this identifier declares a name. `None` if it declares none."""
    parent = node.parent() or node
    while parent.kind() in _PATTERNS or _fills(parent, _PATTERN_FIELDS, node):
        node, parent = parent, parent.parent() or parent
    kind = parent.kind()
    if kind in _IMPORTS:
        return TOP
    if kind == "formal_parameters":
        return span(parent.parent() or parent)
    if _fills(parent, _OWN_SCOPE_FIELDS, node):
        return span(parent.ancestors()[1] if kind == "type_parameter" else parent)
    if kind == "for_in_statement" and parent.field("kind") and is_field(parent, "left", node):
        return span(parent)
    if not (kind.endswith(_DECLARATIONS) and is_field(parent, "name", node)):
        return None
    hoisted = (parent.parent() or parent).kind() == "variable_declaration"
    for up in parent.ancestors():
        is_function = any(word in up.kind() for word in _FUNCTIONS)
        if is_function or (not hoisted and up.kind() in ("statement_block", "for_statement", "switch_body")):
            return TOP if up.kind() == "program" else span(up)
    return TOP


def _fills(parent: SgNode, fields: dict[str, str], node: SgNode) -> bool:
    return parent.kind() in fields and is_field(parent, fields[parent.kind()], node)


def _is_label(node: SgNode) -> bool:
    """An identifier that reads no variable."""
    parent = node.parent() or node
    if parent.kind() == "export_specifier":
        return not is_field(parent, "name", node) or parent.ancestors()[1].field("source") is not None
    return _fills(parent, {"nested_type_identifier": "name", "index_signature": "name"}, node)
