"""The expressions at which a dotted name can start: globals, imports and loaded modules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.ecmascript.scopes import Scopes
from ratchets.languages.ecmascript.values import LOADS
from ratchets.languages.trees import field_text, of_kinds, parent_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

NAMELESS = ""
"""The name of a module or of the global object, whose members go by their bare names."""

_GLOBAL_OBJECTS = {"globalThis", "window", "global", "self"}


class Use(NamedTuple):
    name: str
    node: SgNode
    """An expression, or the part of a destructuring pattern that takes the value."""
    imported: bool = False
    """It is a module, or is taken from one by `const { a } = require("m")`, which is an import and no use."""


def joined(owner: str, member: str) -> str:
    return member if owner == NAMELESS else f"{owner}.{member}"


def find(source: Source, wanted: set[str]) -> list[Use]:
    """Globals and top-level variables by their own names, and what is imported by its name in its module."""
    scopes = source.once(Scopes)
    nodes = source.tree.find_all(any=[*of_kinds("import_statement", "meta_property"), LOADS])
    found = [use for node in nodes for use in _expression_uses(node) if use.name in wanted]
    for local, names in _meanings(nodes, wanted).items():
        for name in names & wanted:
            found += [Use(name, read) for read in scopes.reads(local)]
    return found


def _expression_uses(node: SgNode) -> list[Use]:
    """Of `import.meta`, `require("m")` and `import("m")`."""
    if node.kind() == "meta_property":
        return [Use("".join(node.text().split()), node)]
    if node.kind() == "call_expression":
        return [Use(name, node, imported=True) for name in _module_names(node.find(kind="string"))]
    return []


def _meanings(nodes: list[SgNode], wanted: set[str]) -> dict[str, set[str]]:
    """What each top-level name stands for: what its import says, or else itself."""
    meanings: dict[str, set[str]] = {}
    for node in nodes:
        if node.kind() == "import_statement":
            for local, names in _imported(node):
                meanings.setdefault(local, set()).update(names)
    for name in wanted | _GLOBAL_OBJECTS:
        meanings.setdefault(name, {name})
    for name in _GLOBAL_OBJECTS:
        if name in meanings[name]:
            meanings[name].add(NAMELESS)
    return meanings


def _imported(statement: SgNode) -> Iterator[tuple[str, list[str]]]:
    """Each local name, with the names that it stands for."""
    modules = _module_names(statement.field("source") or statement.find(kind="string"))
    for node in statement.find_all(kind="identifier"):
        parent = parent_of(node)
        original = "default"
        if parent.kind() == "import_specifier":
            if node.next():  # It is the name before `as`.
                continue
            original = field_text(parent, "name").strip("\"'")
        if original == "default":
            yield node.text(), [node.text(), *modules]
        else:
            yield node.text(), [joined(module, original) for module in modules]


def _module_names(specifier: SgNode | None) -> list[str]:
    """`node:fs/promises` is `fs.promises`."""
    if not specifier:
        return []
    return [NAMELESS, specifier.text()[1:-1].removeprefix("node:").replace("/", ".")]
