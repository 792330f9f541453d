"""The uses of a name that a rule retires: of a built-in, a module, or anything in one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ratchets.languages.base import Named, is_field, span
from ratchets.languages.python import abridged, bindings, names

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_WITH_BODY = ("function_definition", "lambda", "class_definition")
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")


def find(source: Source, wanted: Sequence[str]) -> list[Named]:
    wanted = [name for name in wanted if "$" not in name and names.mentions(source, name.rpartition(".")[2])]
    words = {name.rpartition(".")[2] for name in wanted}
    # What is imported from a wanted module goes by a word of its own.
    if any(re.search(rf"{word}(?:\.\w++)*+[\s\\]++(?:import|as)\b", source.text) for word in words):
        return list(_uses(wanted, source))
    return abridged.find(source, words, partial(_uses, wanted))


def _uses(wanted: Sequence[str], source: Source) -> Iterator[Named]:
    imports = bindings.holding(source, {name.rpartition(".")[2] for name in wanted})
    keys: dict[str, list[str]] = {}
    for name in wanted:
        for full in {name, *[f"builtins.{name}"] * ("." not in name), *_imported_as(name, imports)}:
            keys.setdefault(full, []).append(name)
    uses = names.resolve(source, keys, known=_own(source, wanted))
    return iter(dict.fromkeys(Named(key, *names.extent(use.node)) for use in uses for key in keys[use.name]))


def _imported_as(name: str, imports: list[bindings.Binding]) -> Iterator[str]:
    """The imported names that lie below this one or, where it is bare, end with it."""
    word = name.rpartition(".")[2]
    for binding in imports:
        if binding.local != "*" and word in binding.written.split("."):
            yield from (
                target
                for target in binding.targets
                if target.startswith(f"{name}.") or (word == name and target.endswith(f".{name}"))
            )


def _own(source: Source, wanted: Sequence[str]) -> Iterator[names.Use]:
    """The reads of wanted names in the module that has them."""
    folder, _, file = source.path.rpartition("/")
    stem = file.partition(".")[0]
    modules = bindings.absolute("." + stem * (stem != "__init__"), source.path) + [stem] * (folder in ("", "src"))
    for module in modules:
        for local in {name[len(module) + 1 :].partition(".")[0] for name in wanted if name.startswith(f"{module}.")}:
            yield from (names.Use(f"{module}.{local}", read) for read in _global_reads(source, local))


def _global_reads(source: Source, name: str) -> list[SgNode]:
    nodes = names.identifiers(source, [name]).get(name, [])
    binding = {span(scope) for node in nodes if names.is_bound(node) for scope in _scopes(node, binds=True)[:1]}
    binding -= {
        span(scope)
        for node in nodes
        if (node.parent() or node).kind() == "global_statement"
        for scope in _scopes(node)[:1]
    }
    reads = (node for node in nodes if not names.is_bound(node) and not names.is_declared(node))
    return [read for read in reads if binding.isdisjoint(map(span, _scopes(read)))]


def _scopes(node: SgNode, binds: bool = False) -> list[SgNode]:
    """Those below the module in which an identifier is looked up, innermost first. A method does not see its class."""
    found: list[SgNode] = []
    for outer in node.ancestors():
        is_inside = outer.kind() in _COMPREHENSIONS or (
            outer.kind() in _WITH_BODY
            and (is_field(outer, "body", node) or (binds and is_field(outer, "parameters", node)))
        )
        if is_inside and not (found and outer.kind() == "class_definition"):
            found.append(outer)
        node = outer
    return found
