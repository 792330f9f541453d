"""Environment reads and references: particular uses of resolved names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ratchets.languages.base import Named, is_field, of_kinds, span
from ratchets.languages.ecmascript import names
from ratchets.languages.ecmascript.scopes import Scopes

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_ENVIRONMENTS = {"process": "process.env", "meta": "import.meta.env"}
_NO_WAY_TO_ENV = r"\s*+(?:\(|=[^=]|\??\.\s*+(?!env\b)[\w$])"
"""After `process`: a call of it, an assignment to it, or another of its members."""
_OWN_TESTS = ("Object.hasOwn", "Reflect.has", "Reflect.get", "Object.prototype.hasOwnProperty.call")
_PROPERTIES = ("property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


def references(source: Source, wanted: Sequence[str]) -> Iterator[Named]:
    return (Named(use.name, *span(use.node)) for use in names.find(source, wanted, local_heads=True))


def environment(source: Source, prefixes: tuple[str, ...]) -> Iterator[Named]:
    if "env" in source.text:
        wanted = [name for word, name in _ENVIRONMENTS.items() if names.mentions(source, word, _NO_WAY_TO_ENV)]
        values: dict[object, list[str]] = {}
        for use in names.find(source, wanted, aliases=True):
            for key, read in _reads(use.node):
                variable = (key.text(), key.kind() == "identifier" and source.once(Scopes).scope_of(key), key.kind())
                if variable not in values:
                    values[variable] = _values(source, key)
                yield from (Named(name, *span(read)) for name in values[variable])
    if any(prefix in source.text for prefix in prefixes):
        yield from _literals(source, prefixes)


def _reads(mapping: SgNode) -> Iterator[tuple[SgNode, SgNode]]:
    """The expressions that name a variable, each with the one that reads it."""
    for key, taker in names.members(mapping):
        call = names.outermost(taker)[1]
        if call.kind() == "call_expression" and is_field(call, "function", taker):
            yield from ((argument, call) for argument in _arguments(call)[:1] if key.text() == "hasOwnProperty")
        elif not _is_written(taker):
            yield key, taker
    node, parent = names.outermost(mapping)
    if parent.kind() == "binary_expression" and (parent.field("operator") or parent).kind() == "in":
        if is_field(parent, "right", node) and (key := parent.field("left") or parent):
            yield key, parent
    elif parent.kind() == "arguments":
        call = parent.parent() or parent
        if (call.field("function") or call).text() in _OWN_TESTS:
            yield from ((argument, call) for argument in _arguments(call)[1:2])


def _arguments(call: SgNode) -> list[SgNode]:
    return [node for node in (call.field("arguments") or call).named_children() if node.kind() != "comment"]


def _is_written(item: SgNode) -> bool:
    """Set or deleted. `+=` and `??=` read first."""
    node, parent = names.outermost(item)
    if parent.kind() == "unary_expression":
        return parent.children()[0].kind() == "delete"
    if parent.kind() in ("assignment_expression", "assignment_pattern"):
        return is_field(parent, "left", node)
    return parent.kind() == "array_pattern" or (parent.kind() == "pair_pattern" and is_field(parent, "value", node))


def _values(source: Source, key: SgNode) -> list[str]:
    """The name that a key spells, or that a constant of this file holds: `NAME`, or `Names.NAME` of an object."""
    key = _bare(key)
    if name := names.spelled(key):
        return [name]
    owner, member = key.field("object") or key, key.field("property")
    if owner.kind() != "identifier":
        return []
    declarations = [node.parent() or node for node in source.once(Scopes).declarations(owner)]
    held = [_bare(value) for node in declarations if (value := node.field("value") or node.field("body"))]
    if member:
        pairs = [pair for value in held for pair in value.named_children()]
        named = [
            pair for pair in pairs if names.spelled(pair.field("key") or pair.field("name") or pair) == member.text()
        ]
        held = [_bare(value) for pair in named if (value := pair.field("value"))]
    return sorted(set(filter(None, map(names.spelled, held))))


def _bare(node: SgNode) -> SgNode:
    while node.kind() in ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"):
        node = node.named_children()[0]
    return node


def _literals(source: Source, prefixes: tuple[str, ...]) -> Iterator[Named]:
    """Every string or property that is one word with a prefix, less those under which something is set."""
    starts = "|".join("".join(f"\\x{{{ord(character):x}}}" for character in prefix) for prefix in prefixes)
    kinds: list[Any] = of_kinds("string", "template_string", *_PROPERTIES)
    for node in source.tree.find_all(any=kinds, regex=rf"""^["'`]?(?:{starts})\w*["'`]?$"""):
        parent = node.parent() or node
        is_key = parent.kind() in ("member_expression", "subscript_expression")
        if not (is_key and _is_written(parent)):
            yield Named(node.text().strip("\"'`"), *span(node))
