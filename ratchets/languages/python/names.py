"""Which dotted name an identifier stands for. Imports settle it, unless the file binds it some other way too."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from ratchets.languages.base import is_field, shallow, span
from ratchets.languages.python import bindings, shadows, syntax
from ratchets.languages.python.bindings import Binding, name_of, scope_of
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_TARGET_LISTS = {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"}
_BINDING_PARENTS = {"parameters", "lambda_parameters", "typed_parameter", "as_pattern_target", "splat_pattern"}
_BINDING_FIELDS = {
    **dict.fromkeys(("assignment", "augmented_assignment", "for_statement", "for_in_clause"), "left"),
    **dict.fromkeys(("function_definition", "class_definition", "named_expression"), "name"),
    **dict.fromkeys(("default_parameter", "typed_default_parameter"), "name"),
}
_ALIASING = {"assignment": "right", "default_parameter": "value", "typed_default_parameter": "value"}
_NO_VARIABLE_FIELDS = {"attribute": "attribute", "keyword_argument": "name"}
_SEPARATE_WALKS, _NAMES_IN_A_WALK = 3, 100


class Use(NamedTuple):
    name: str
    node: SgNode
    """The identifier, or the chain of attributes, that spells the name."""


def outermost(node: SgNode) -> tuple[SgNode, SgNode]:
    """The node with any brackets around it, and the parent of that."""
    while (parent := node.parent() or node).kind() == "parenthesized_expression" or _is_stray_star(parent):
        node = parent
    return node, parent


def _is_stray_star(node: SgNode) -> bool:
    """The grammar reads `[*a.b(c)]` as `[(*a).b(c)]`."""
    parent = node.parent() if node.kind() == "list_splat" else None
    return parent is not None and parent.kind() in ("attribute", "call", "subscript") and node.prev() is None


def extent(node: SgNode) -> Span:
    """An expression's span, without a star that the grammar has put into it."""
    start, end = span(node)
    return end - len(node.text().lstrip("* ")) if node.text().startswith("*") else start, end


def mentions(source: Source, word: str) -> bool:
    """Whether the word stands in the text. A file without it need not be parsed."""
    text = source.once(normal_text)
    return word in text and re.search(rf"{word}\b(?<!\w{word})", text) is not None


def find(source: Source, names: Collection[str], aliases: bool = False) -> list[Use]:
    """The uses of dotted names, in order. With `aliases`, also those through `short = the.name`."""
    names = [name for name in names if "$" not in name and mentions(source, name.rpartition(".")[2])]
    full = {name if "." in name else f"builtins.{name}": name for name in names}
    return [Use(full[use.name], use.node) for use in resolve(source, full, aliases)] if full else []


def resolve(source: Source, full: Collection[str], aliases: bool = False, known: Iterable[Use] = ()) -> list[Use]:
    """As `find`, where a built-in is `builtins.name`. `known` are reads whose meaning no import gives."""
    leading = {name[: dot.start()] for name in full for dot in re.finditer(r"\.|$", name)}
    imports = bindings.holding(source, {name.rpartition(".")[2] for name in leading} | {"*"})
    opened = {"builtins", *(target for binding in imports if binding.local == "*" for target in binding.targets)}
    implied = {name.rpartition(".")[2]: name for name in sorted(leading) if name.rpartition(".")[0] in opened}
    watched = {binding.local for binding in imports if not leading.isdisjoint(binding.targets)} - {"*"} | implied.keys()
    imports = bindings.holding(source, watched)
    roots = list(known)
    for local, nodes in identifiers(source, watched).items():
        own = [binding for binding in imports if binding.local == local]
        for node, targets in _meanings(source, nodes, own, implied.get(local)):
            roots += [Use(target, node) for target in sorted(targets & leading)]
    aliased = leading if aliases else leading.difference(full)
    uses = (use for root in roots for use in _follow(source, root, leading, aliased))
    unique = {(span(use.node), use.name): use for use in uses if use.name in full}
    return [unique[place] for place in sorted(unique)]


def identifiers(source: Source, names: Collection[str]) -> dict[str, list[SgNode]]:
    """Where these names stand as variables, read or bound, outside imports."""
    return {name: nodes for name in names if (nodes := source.once(_Variables).named(name, names))}


class _Variables:
    """A walk of the tree takes a sixth of a parse, so each one serves as many names as it can."""

    def __init__(self, source: Source) -> None:
        self._syntax = source.once(syntax.analyse)
        self._unusual = source.once(normal_text) is not source.text
        self._candidates: dict[str, list[SgNode]] = {}
        self._variables: dict[str, list[SgNode]] = {}
        self._walks, self._complete = 0, False
        if not self._unusual:
            self._keep(syntax.USUAL_NAMES, self._syntax.usual)

    def named(self, name: str, company: Collection[str]) -> list[SgNode]:
        if name not in self._candidates and not self._complete:
            self._walks += 1
            self._complete = self._unusual or self._walks > _SEPARATE_WALKS or len(company) > _NAMES_IN_A_WALK
            regex = "." if self._complete else f"^(?:{'|'.join(company)})$"
            self._keep(company, self._syntax.expressions.find_all(kind="identifier", regex=regex))
        if name not in self._variables:
            self._variables[name] = list(filter(_is_variable, shallow(self._candidates.get(name, []))))
        return self._variables[name]

    def _keep(self, names: Collection[str], nodes: list[SgNode]) -> None:
        found: dict[str, list[SgNode]] = {name: [] for name in names}
        for node in nodes:
            found.setdefault(name_of(node), []).append(node)
        self._candidates |= found


def _is_variable(identifier: SgNode) -> bool:
    parent = identifier.parent() or identifier
    label = _NO_VARIABLE_FIELDS.get(parent.kind())
    return not (label and is_field(parent, label, identifier)) and not _in_import(parent)


def binders(source: Source, name: str) -> dict[Span, list[SgNode]]:
    """The identifiers that give a name a value, by the function or module in which they stand."""
    found: dict[Span, list[SgNode]] = {}
    for node in filter(is_bound, identifiers(source, [name]).get(name, [])):
        found.setdefault(span(scope_of(node)), []).append(node)
    return found


def scopes_around(node: SgNode) -> list[Span]:
    """From the innermost function to the module."""
    return [span(up) for up in node.ancestors() if up.kind() in bindings.SCOPES]


def is_bound(node: SgNode) -> bool:
    """Whether the identifier gets a value here."""
    parent = node.parent() or node
    while parent.kind() in ("tuple", "list", "parenthesized_expression", "list_splat", "type"):
        node, parent = parent, parent.parent() or parent
    kind = parent.kind()
    if kind == "dotted_name":
        return len(parent.children()) == 1 and (parent.parent() or parent).kind() != "class_pattern"
    if kind == "typed_parameter":
        return node.kind() == "identifier"
    if kind == "as_pattern":
        return node.next() is None
    if kind == "type_alias_statement":
        return is_field(parent, "left", node)
    field = _BINDING_FIELDS.get(kind)
    return is_field(parent, field, node) if field else kind in _TARGET_LISTS or kind in _BINDING_PARENTS


def _meanings(
    source: Source, nodes: list[SgNode], imports: list[Binding], implied: str | None
) -> Iterator[tuple[SgNode, set[str]]]:
    """Each read of one identifier, with the dotted names that it may stand for."""
    reads = [node for node in nodes if not is_bound(node) and not is_declared(node)]
    targets = {target for binding in imports for target in binding.targets}
    everywhere = not imports or any(binding.at_top for binding in imports) or bindings.all_imported(reads)
    is_one = len({binding.written for binding in imports}) < 2
    is_plain = is_one and everywhere and not source.once(syntax.analyse).recovered
    if is_plain and len(reads) == len(nodes):
        yield from ((node, targets or {implied or ""}) for node in reads)
        return
    at_top = is_plain and all(binding.at_top for binding in imports)
    holders = shadows.holders([node for node in nodes if is_bound(node) or is_declared(node)]) if at_top else None
    for node in reads:
        hidden = shadows.is_hidden(node, holders) if holders else None
        if hidden is not None:
            yield node, set() if hidden else targets or {implied or ""}
            continue
        from ratchets.languages.python.authority import consult

        meaning = source.once(consult).meaning(span(node)[0])
        found = {target for name in meaning.imported for target in bindings.absolute(name, source.path)}
        # `import a.b` binds `a`, which LibCST names only where `a.b` follows.
        found = found or (set() if meaning.local else targets & {name_of(node)})
        yield node, found if found or meaning.local or not implied else {implied}


def _follow(source: Source, use: Use, leading: set[str], aliased: set[str]) -> Iterator[Use]:
    """The use, and each longer name that attributes make of it, also through aliases of the `aliased` names."""
    pending, followed = [use], set()
    while pending:
        yield (use := pending.pop())
        node, parent = outermost(use.node)
        member = _member(node, parent)
        if member and f"{use.name}.{member[0]}" in leading:
            pending.append(Use(f"{use.name}.{member[0]}", member[1]))
        elif use.name in aliased and parent.kind() in _ALIASING and is_field(parent, _ALIASING[parent.kind()], node):
            alias = parent.field(_BINDING_FIELDS[parent.kind()])
            if alias and alias.kind() == "identifier" and name_of(alias) not in followed:
                followed.add(name_of(alias))
                pending += [Use(use.name, read) for read in _reads_of_alias(source, alias)]


def _member(node: SgNode, parent: SgNode) -> tuple[str, SgNode] | None:
    """The attribute that is taken from `node`, and the expression that takes it."""
    if parent.kind() == "attribute" and (attribute := parent.field("attribute")):
        return name_of(attribute), parent
    return None


def _reads_of_alias(source: Source, alias: SgNode) -> list[SgNode]:
    """The later reads in the alias's scope, less those in functions that bind the name anew."""
    everywhere, home = identifiers(source, [name_of(alias)]).get(name_of(alias), []), span(scope_of(alias))
    first, last = (bisect_left(everywhere, edge, key=lambda node: span(node)[0]) for edge in home)
    nodes = everywhere[first:last]
    shadowed = {span(scope_of(node)) for node in nodes if is_bound(node)} - {home}
    return [
        node
        for node in nodes
        if not is_bound(node)
        and (span(node) > span(alias) or span(scope_of(node)) != home)
        and shadowed.isdisjoint(scopes_around(node))
    ]


def _in_import(parent: SgNode) -> bool:
    while parent.kind() in ("dotted_name", "aliased_import", "relative_import"):
        parent = parent.parent() or parent
    return parent.kind() in (*syntax.IMPORTS, "future_import_statement")


def is_declared(node: SgNode) -> bool:
    return (node.parent() or node).kind() in ("global_statement", "nonlocal_statement")


def normal_text(source: Source) -> str:
    return source.text if source.text.isascii() else normalize("NFKC", source.text)
