"""Casts, environment reads and references: particular uses of resolved names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ratchets.languages.base import Named, span
from ratchets.languages.python import lexer, names
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_CASTS = ("typing.cast", "typing_extensions.cast")
_OBJECT = re.compile(r"""["'(]*(?:builtins\.)?object[)"']*""")
_GETTERS, _MAPPINGS = ("os.getenv", "os.getenvb"), ("os.environ", "os.environb")
_READING_METHODS = ("get", "pop", "setdefault", "__getitem__", "__contains__")
_LITERAL = re.compile(r"""[rRbBuU]{0,2}(?:"([^"\\\n]*)"|'([^'\\\n]*)')|[fF](?:"([^"\\\n{]*)"|'([^'\\\n{]*)')""")


def casts(source: Source) -> Iterator[Span]:
    calls = {}
    for use in names.find(source, _CASTS, aliases=True):
        if call := _call_of(use.node):
            target = argument(call, "typ")
            if not (target and _OBJECT.fullmatch(target.text())):
                calls[span(call)] = call
    return iter(calls)


def references(source: Source, wanted: Sequence[str]) -> Iterator[Named]:
    return (Named(use.name, *span(use.node)) for use in names.find(source, wanted))


def environment(source: Source, prefixes: tuple[str, ...]) -> Iterator[Named]:
    constants: dict[str, list[str]] = {}
    for use in names.find(source, _GETTERS + _MAPPINGS, aliases=True):
        read = _getter_read(use.node) if use.name in _GETTERS else _mapping_read(use.node)
        if read:
            whole, key = read
            if key.text() not in constants:
                constants[key.text()] = _values(source, key)
            yield from (Named(name, *span(whole)) for name in constants[key.text()])
    if any(prefix in source.text for prefix in prefixes):
        yield from _literals(source)


def argument(call: SgNode, keyword: str) -> SgNode | None:
    """The first argument, given by position or by its keyword."""
    listed = call.field("arguments")
    for index, node in enumerate(n for n in (listed.named_children() if listed else ()) if n.kind() != "comment"):
        if node.kind() != "keyword_argument":
            return None if index else node
        if (name := node.field("name")) and name.text() == keyword:
            return node.field("value")
    return None


def literal(node: SgNode) -> str | None:
    """The value of a plain string literal."""
    if node.kind() in ("concatenated_string", "parenthesized_expression"):
        parts = [literal(part) for part in node.named_children() if part.kind() != "comment"]
        return None if None in parts else "".join(filter(None, parts))
    match = _LITERAL.fullmatch(re.sub(r"(['\"])\1\1", r"\1", node.text())) if node.kind() == "string" else None
    return "".join(filter(None, match.groups())) if match else None


def _call_of(function: SgNode) -> SgNode | None:
    parent = names.outermost(function)[1]
    if parent.kind() == "list_splat" and (parent.parent() or parent).kind() == "call":
        return parent.parent()  # The grammar reads `[*f(x)]` as a call of `*f`.
    return parent if parent.kind() == "call" else None


def _getter_read(getter: SgNode) -> tuple[SgNode, SgNode] | None:
    """The expression that reads a variable, and the one that names it."""
    call = _call_of(getter)
    key = argument(call, "key") if call else None
    return (call, key) if call and key else None


def _mapping_read(mapping: SgNode) -> tuple[SgNode, SgNode] | None:
    node, parent = names.outermost(mapping)
    if parent.kind() == "attribute":
        method = parent.field("attribute")
        return _getter_read(parent) if method and method.text() in _READING_METHODS else None
    if parent.kind() == "subscript" and names.is_field(parent, "value", node) and not _is_written(parent):
        key = parent.field("subscript")
        return (parent, key) if key else None
    if parent.kind() == "comparison_operator" and (operator := node.prev()) and operator.kind() in ("in", "not in"):
        key = operator.prev()
        return (parent, key) if key else None
    return None


def _is_written(item: SgNode) -> bool:
    parent = item.parent() or item
    if parent.kind() == "expression_list":
        parent = parent.parent() or parent
    return parent.kind() == "delete_statement" or (parent.kind() != "augmented_assignment" and names.is_bound(item))


def _values(source: Source, key: SgNode) -> list[str]:
    """The name that a key spells, or that a constant of this file holds: `NAME`, or `self.NAME` of a class."""
    if value := literal(key):
        return [value]
    name = key.field("attribute") if key.kind() == "attribute" else key
    if not name or name.kind() != "identifier":
        return []
    bound = [node for node in names.identifiers(source, [name.text()]).get(name.text(), []) if names.is_bound(node)]
    assigned = [(node.parent() or node).field("right") for node in bound]
    values = [literal(right) if right else None for right in assigned]
    return sorted(set(filter(None, values))) if all(values) else []


def _literals(source: Source) -> Iterator[Named]:
    """Every string that is one word, less those under which a variable is set."""
    text = source.text
    for start, end in source.language.strings(source):
        word = text[start:end].strip(text[start])
        before = text[max(start - 12, 0) : start]
        assigned = before.endswith("putenv(") or (
            before.endswith("environ[") and re.match(r"\] *=[^=]", text[end : end + 9])
        )
        if re.fullmatch(r"\w+", word) and not assigned:
            yield Named(word, start - len(lexer.prefix(text, start)), end)
