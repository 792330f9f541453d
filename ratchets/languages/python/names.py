"""The places that spell a dotted name, through imports, attributes and local aliases."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.base import leading_parts
from ratchets.languages.python import bindings, meanings, spellings, variables
from ratchets.languages.python.nodes import BINDING_FIELDS, is_bound, name_of, outermost, scope_of, scopes_around
from ratchets.languages.trees import is_field, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_VALUE_FIELDS = {"assignment": "right", "default_parameter": "value", "typed_default_parameter": "value"}
"""By the kind of a node that can make an alias, its field that holds the value."""


class Use(NamedTuple):
    name: str
    node: SgNode
    """The identifier, or the chain of attributes, that spells the name."""


def last_word(name: str) -> str:
    return name.rpartition(".")[2]


def mentioned(source: Source, names: Iterable[str]) -> list[str]:
    """The names that the file may use. One with a `$` is JavaScript's."""
    return [name for name in names if "$" not in name and spellings.mentions(source, last_word(name))]


def find(source: Source, names: Collection[str], aliases: bool = False) -> list[Use]:
    """The uses of dotted names, in order. With `aliases`, also those through `short = the.name`."""
    as_given = {name if "." in name else f"builtins.{name}": name for name in mentioned(source, names)}
    if not as_given:
        return []
    return [Use(as_given[use.name], use.node) for use in resolve(source, as_given, aliases)]


def resolve(source: Source, full: Collection[str], aliases: bool = False, known: Iterable[Use] = ()) -> list[Use]:
    """As `find`, where a built-in is `builtins.name`. `known` are reads whose meaning no import gives."""
    leading = leading_parts(full)
    aliased = leading if aliases else leading.difference(full)
    by_place = {}
    for root in [*known, *_roots(source, leading)]:
        for use in _follow(source, root, leading, aliased):
            if use.name in full:
                by_place[span(use.node), use.name] = use
    return [by_place[place] for place in sorted(by_place)]


def _roots(source: Source, leading: set[str]) -> Iterator[Use]:
    """The identifiers that stand for one of the `leading` names by themselves."""
    imports = bindings.holding(source, {"*", *map(last_word, leading)})
    implied = _implied(imports, leading)
    imported = {binding.local for binding in imports if not leading.isdisjoint(binding.targets)}
    watched = (imported | implied.keys()) - {"*"}
    imports = bindings.holding(source, watched)  # Now with those that give a watched name another meaning.
    for local in watched:
        own = [binding for binding in imports if binding.local == local]
        variable = meanings.Variable(variables.identifiers(source, local, watched), own, implied.get(local, set()))
        for read, targets in meanings.of_reads(source, variable):
            yield from (Use(target, read) for target in sorted(targets & leading))


def _implied(imports: list[bindings.Binding], leading: set[str]) -> dict[str, set[str]]:
    """The names that need no import of their own, by their last words: built-ins, and those that `import *` brings."""
    opened = {"builtins", *(target for binding in imports if binding.local == "*" for target in binding.targets)}
    return {last_word(name): {name} for name in sorted(leading) if name.rpartition(".")[0] in opened}


def _follow(source: Source, root: Use, leading: set[str], aliased: set[str]) -> Iterator[Use]:
    """The use, and each longer name that attributes make of it, also through aliases of the `aliased` names."""
    pending = [root]
    followed = set()
    while pending:
        use = pending.pop()
        yield use
        node, parent = outermost(use.node)
        if parent.kind() == "attribute":
            longer = f"{use.name}.{name_of(parent.field('attribute') or parent)}"
            if longer in leading:
                pending.append(Use(longer, parent))
        elif use.name in aliased:
            alias = _alias(node, parent)
            if alias and name_of(alias) not in followed:
                followed.add(name_of(alias))
                pending += [Use(use.name, read) for read in _reads_of_alias(source, alias)]


def _alias(node: SgNode, parent: SgNode) -> SgNode | None:
    """The variable or parameter whose value the node is."""
    kind = parent.kind()
    if kind not in _VALUE_FIELDS or not is_field(parent, _VALUE_FIELDS[kind], node):
        return None
    target = parent.field(BINDING_FIELDS[kind])
    return target if target and target.kind() == "identifier" else None


def _reads_of_alias(source: Source, alias: SgNode) -> list[SgNode]:
    """The later reads in the alias's scope, less those in functions that bind the name anew."""
    everywhere = variables.identifiers(source, name_of(alias))
    home = span(scope_of(alias))
    first, last = (bisect_left(everywhere, edge, key=lambda node: span(node)[0]) for edge in home)
    nodes = everywhere[first:last]
    shadowed = {span(scope_of(node)) for node in nodes if is_bound(node)} - {home}

    def runs_later(node: SgNode) -> bool:
        return span(node) > span(alias) or span(scope_of(node)) != home

    reads = [node for node in nodes if not is_bound(node)]
    return [read for read in reads if runs_later(read) and shadowed.isdisjoint(scopes_around(read))]
