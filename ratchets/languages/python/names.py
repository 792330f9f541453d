"""Which dotted name an identifier stands for. Imports settle it, unless the file binds it some other way too."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from ratchets.languages.base import is_field, shallow, span
from ratchets.languages.python import shadows, syntax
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
_SCOPES = ("function_definition", "lambda", "module")


class Use(NamedTuple):
    name: str
    node: SgNode
    """The identifier, or the chain of attributes, that spells the name."""


class _Binding(NamedTuple):
    local: str
    target: str
    at_top: bool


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
    if not names:
        return []
    full = {name if "." in name else f"builtins.{name}": name for name in names}
    leading = {name[: dot.start()] for name in full for dot in re.finditer(r"\.|$", name)}
    bindings = _bindings(source, {name.rpartition(".")[2] for name in leading} | {"*"})
    implied = {
        name.rpartition(".")[2]: name
        for name in leading
        if name.rpartition(".")[0] in ("builtins", *(b.target for b in bindings if b.local == "*"))
    }
    watched = {binding.local for binding in bindings if binding.target in leading} - {"*"} | implied.keys()
    bindings = _bindings(source, watched)
    uses: list[Use] = []
    for local, nodes in identifiers(source, watched).items():
        own = [binding for binding in bindings if binding.local == local]
        for node, targets in _meanings(source, nodes, own, implied.get(local)):
            for target in sorted(targets & leading):
                uses += _follow(source, Use(target, node), leading, aliases)
    unique = {(span(use.node), use.name): Use(full[use.name], use.node) for use in uses if use.name in full}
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
            found.setdefault(_name(node), []).append(node)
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
    return [span(up) for up in node.ancestors() if up.kind() in _SCOPES]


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
    source: Source, nodes: list[SgNode], imports: list[_Binding], implied: str | None
) -> Iterator[tuple[SgNode, set[str]]]:
    """Each read of one identifier, with the dotted names that it may stand for."""
    reads = [node for node in nodes if not is_bound(node) and not _is_declared(node)]
    targets = {binding.target for binding in imports}
    everywhere = not imports or any(binding.at_top for binding in imports) or _all_imported(reads)
    is_plain = len(targets) < 2 and everywhere and not source.once(syntax.analyse).recovered
    if is_plain and len(reads) == len(nodes):
        yield from ((node, targets or {implied or ""}) for node in reads)
        return
    at_top = is_plain and all(binding.at_top for binding in imports)
    holders = shadows.holders([node for node in nodes if is_bound(node) or _is_declared(node)]) if at_top else None
    for node in reads:
        hidden = shadows.is_hidden(node, holders) if holders else None
        if hidden is not None:
            yield node, set() if hidden else targets or {implied or ""}
            continue
        from ratchets.languages.python.authority import consult

        meaning = source.once(consult).meaning(span(node)[0])
        # `import a.b` binds `a`, which LibCST names only where `a.b` follows.
        found = set(meaning.imported) or (set() if meaning.local else targets & {_name(node)})
        yield node, found if found or meaning.local or not implied else {implied}


def _all_imported(reads: list[SgNode]) -> bool:
    """Whether a function around each read imports the name itself."""
    imported: dict[tuple[int, int], bool] = {}

    def imports(function: SgNode, name: str) -> bool:
        if span(function) not in imported:
            statements = function.find_all(any=[{"kind": kind} for kind in syntax.IMPORTS])
            own = [s for s in statements if span(scope_of(s)) == span(function)]
            imported[span(function)] = any(b.local == name for s in own for b in _bound_by(s, "", False))
        return imported[span(function)]

    return all(
        any(up.kind() == "function_definition" and imports(up, _name(read)) for up in read.ancestors())
        for read in reads
    )


def _follow(source: Source, use: Use, leading: set[str], aliases: bool) -> Iterator[Use]:
    """The use, and each longer name that attributes or an alias make of it."""
    pending, followed = [use], set()
    while pending:
        yield (use := pending.pop())
        node, parent = outermost(use.node)
        member = _member(node, parent)
        if member and f"{use.name}.{member[0]}" in leading:
            pending.append(Use(f"{use.name}.{member[0]}", member[1]))
        elif aliases and parent.kind() in _ALIASING and is_field(parent, _ALIASING[parent.kind()], node):
            alias = parent.field(_BINDING_FIELDS[parent.kind()])
            if alias and alias.kind() == "identifier" and _name(alias) not in followed:
                followed.add(_name(alias))
                pending += [Use(use.name, read) for read in _reads_of_alias(source, alias)]


def _member(node: SgNode, parent: SgNode) -> tuple[str, SgNode] | None:
    """The attribute that is taken from `node`, and the expression that takes it."""
    if parent.kind() == "attribute" and (attribute := parent.field("attribute")):
        return _name(attribute), parent
    return None


def _reads_of_alias(source: Source, alias: SgNode) -> list[SgNode]:
    """The later reads in the alias's scope, less those in functions that bind the name anew."""
    everywhere, home = identifiers(source, [_name(alias)]).get(_name(alias), []), span(scope_of(alias))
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


def scope_of(node: SgNode) -> SgNode:
    return next((up for up in node.ancestors() if up.kind() in _SCOPES), node)


def _bindings(source: Source, words: Collection[str]) -> list[_Binding]:
    """What the imports that hold one of the words bind. A relative one is read against the file's folders."""
    wanted = re.compile("|".join([*map(re.escape, words), r"[^\x00-\x7f]"]))
    return [
        binding
        for statement in source.once(syntax.analyse).imports
        if wanted.search(statement.text())
        for binding in _bound_by(statement, source.path, scope_of(statement).kind() == "module")
    ]


def _bound_by(statement: SgNode, path: str, at_top: bool) -> Iterator[_Binding]:
    origin = statement.field("module_name")
    modules = _absolute(_name(origin), path) if origin else []
    items = statement.field_children("name")
    for item in items:
        name, alias = _name(item.field("name") or item), item.field("alias")
        first = name.partition(".")[0]
        for target in [f"{module}.{name}" for module in modules] if origin else [name if alias else first]:
            yield _Binding(_name(alias) if alias else first, target, at_top)
    if not items:
        yield from (_Binding("*", module, at_top) for module in modules)


def _absolute(module: str, path: str) -> list[str]:
    """Any folder above the file may be the root of its package."""
    rest = module.lstrip(".")
    if rest == module:
        return [module]
    folders = path.split("/")[: len(rest) - len(module)]
    return [".".join(filter(None, (*folders[root:], rest))) for root in range(len(folders))]


def _in_import(parent: SgNode) -> bool:
    while parent.kind() in ("dotted_name", "aliased_import", "relative_import"):
        parent = parent.parent() or parent
    return parent.kind() in (*syntax.IMPORTS, "future_import_statement")


def _is_declared(node: SgNode) -> bool:
    return (node.parent() or node).kind() in ("global_statement", "nonlocal_statement")


def _name(node: SgNode) -> str:
    """Python compares identifiers in NFKC form, and lets a dotted name hold spaces."""
    text = node.text()
    return text if text.isascii() and " " not in text else re.sub(r"[\s\\]", "", normalize("NFKC", text))


def normal_text(source: Source) -> str:
    return source.text if source.text.isascii() else normalize("NFKC", source.text)
