"""The uses of a name that a rule retires: of a built-in, a module, or anything in one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ratchets.languages import abridging
from ratchets.languages.base import Named
from ratchets.languages.python import bindings, cuts, names, nodes, variables
from ratchets.languages.trees import is_field, parent_of, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_WITH_BODY = ("function_definition", "lambda", "class_definition")
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")


def find(source: Source, wanted: Sequence[str]) -> list[Named]:
    wanted = names.mentioned(source, wanted)
    words = {word for name in wanted for word in name.split(".")}
    return abridging.find(source, words, partial(_uses, wanted), cuts.find) if wanted else []


def _uses(wanted: Sequence[str], source: Source) -> list[Named]:
    imports = bindings.holding(source, set(map(names.last_word, wanted)))
    wanted_as: dict[str, list[str]] = {}
    for name in wanted:
        for full in _full_names(name, imports):
            wanted_as.setdefault(full, []).append(name)
    uses = names.resolve(source, wanted_as, known=_own(source, wanted))
    return list(dict.fromkeys(Named(name, *nodes.extent(use.node)) for use in uses for name in wanted_as[use.name]))


def _full_names(name: str, imports: list[bindings.Binding]) -> set[str]:
    """The name, and the imported ones that lie below it. A bare one is also a built-in, or ends an imported one."""
    word = names.last_word(name)
    imported = []
    for binding in imports:
        if binding.local != "*" and word in binding.written.split("."):
            imported += binding.targets
    found = {name, *(target for target in imported if target.startswith(f"{name}."))}
    if word == name:
        found |= {f"builtins.{name}", *(target for target in imported if target.endswith(f".{name}"))}
    return found


def _own(source: Source, wanted: Sequence[str]) -> Iterator[names.Use]:
    """The reads of wanted names in the module that has them."""
    for module in _module_names(source.path):
        members = (name.removeprefix(f"{module}.") for name in wanted if name.startswith(f"{module}."))
        for local in {member.partition(".")[0] for member in members}:
            yield from (names.Use(f"{module}.{local}", read) for read in _global_reads(source, local))


def _module_names(path: str) -> list[str]:
    """The names under which the file may be imported."""
    folder, _, file = path.rpartition("/")
    stem = file.partition(".")[0]
    modules = bindings.absolute("." if stem == "__init__" else f".{stem}", path)
    return [*modules, stem] if folder in ("", "src") else modules


def _global_reads(source: Source, name: str) -> list[SgNode]:
    """The reads that no function, class or comprehension gives a meaning of its own."""
    identifiers = variables.identifiers(source, name)
    binding, declaring = set(), set()
    for node in identifiers:
        if nodes.is_bound(node):
            binding.update(_scopes(node, binds=True)[:1])
        elif parent_of(node).kind() == "global_statement":
            declaring.update(_scopes(node)[:1])
    hiding = binding - declaring
    return [node for node in identifiers if nodes.is_read(node) and hiding.isdisjoint(_scopes(node))]


def _scopes(node: SgNode, binds: bool = False) -> list[Span]:
    """Those below the module in which an identifier is looked up, innermost first. A method does not see its class."""
    found: list[Span] = []
    for outer in node.ancestors():
        is_seen = not found or outer.kind() != "class_definition"
        if is_seen and _is_scope_of(outer, node, binds):
            found.append(span(outer))
        node = outer
    return found


def _is_scope_of(outer: SgNode, child: SgNode, binds: bool) -> bool:
    """A parameter is bound inside its function, but its default is read outside."""
    if outer.kind() in _WITH_BODY:
        return is_field(outer, "body", child) or (binds and is_field(outer, "parameters", child))
    return outer.kind() in _COMPREHENSIONS
