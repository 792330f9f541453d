"""Casts and environment reads: particular uses of resolved names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import Named, is_field
from ratchets.languages.python import abridged, lexer, names
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_CASTS = ("typing.cast", "typing_extensions.cast")
_OBJECT = re.compile(r"""["'(]*(?:builtins\.)?object[)"']*""")
_GETTERS, _MAPPINGS = ("os.getenv", "os.getenvb"), ("os.environ", "os.environb")
_READING_METHODS = ("get", "pop", "setdefault", "__getitem__", "__contains__")
_MAY_CALL = r"cast(?<!\wcast)[\s)\\]*+[(#]"
_CALLEE = r"\A[\w\s.(]*?\w[\s)]*(?=\()|(?<![\w.])(?:\w++\.)?cast(?=\()"
_LOOK_BACK = 60
_LITERAL = re.compile(r"""[rRbBuU]{0,2}(?:"([^"\\\n]*)"|'([^'\\\n]*)')|[fF](?:"([^"\\\n{]*)"|'([^'\\\n{]*)')""")


def casts(source: Source) -> list[Span]:
    if not names.mentions(source, "cast") or not (
        re.search(_MAY_CALL, source.text) or abridged.is_renamed(source, "cast")
    ):
        return []
    return [(start, end) for _, start, end in dict.fromkeys(abridged.find(source, ["cast"], _casts))]


def cast_text(code: str) -> str:
    """Without the function's name, which depends on how each file imports it."""
    return re.sub(_CALLEE, "", code)


def environment(source: Source, prefixes: tuple[str, ...], tokens: Callable[[Source], lexer.Tokens]) -> Iterator[Named]:
    if "env" in source.once(names.normal_text):
        yield from abridged.find(source, [name.removeprefix("os.") for name in _GETTERS + _MAPPINGS], _reads)
    if any(prefix in source.text for prefix in prefixes):
        yield from _literals(source.text, tokens(source).strings, prefixes)


def _casts(source: Source) -> Iterator[Named]:
    for use in names.find(source, _CASTS, aliases=True):
        if call := _call_of(use.node):
            target = argument(call, "typ")
            if not (target and _OBJECT.fullmatch(target.text())):
                yield Named("cast", *names.extent(call))


def _reads(source: Source) -> Iterator[Named]:
    mappings = [name for name in _MAPPINGS if names.mentions(source, name.removeprefix("os."))]
    methods = [f"{mapping}.{method}" for mapping in mappings for method in _READING_METHODS]
    constants: dict[str, dict[Span, list[str]]] = {}
    for use in names.find(source, (*_GETTERS, *mappings, *methods), aliases=True):
        if read := _mapping_read(use.node) if use.name in _MAPPINGS else _getter_read(use.node):
            yield from (Named(name, *names.extent(read[0])) for name in _values(source, read[1], constants))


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
    while node.kind() == "parenthesized_expression":
        node = next(part for part in node.named_children() if part.kind() != "comment")
    if node.kind() == "concatenated_string":
        parts = [literal(part) for part in node.named_children() if part.kind() != "comment"]
        return None if None in parts else "".join(filter(None, parts))
    match = _LITERAL.fullmatch(re.sub(r"(['\"])\1\1", r"\1", node.text())) if node.kind() == "string" else None
    return "".join(filter(None, match.groups())) if match else None


def _call_of(function: SgNode) -> SgNode | None:
    parent = names.outermost(function)[1]
    return parent if parent.kind() == "call" else None


def _getter_read(getter: SgNode) -> tuple[SgNode, SgNode] | None:
    """The expression that reads a variable, and the one that names it."""
    call = _call_of(getter)
    key = argument(call, "key") if call else None
    return (call, key) if call and key else None


def _mapping_read(mapping: SgNode) -> tuple[SgNode, SgNode] | None:
    node, parent = names.outermost(mapping)
    if parent.kind() == "subscript" and is_field(parent, "value", node) and not _is_written(parent):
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


def _values(source: Source, key: SgNode, constants: dict[str, dict[Span, list[str]]]) -> list[str]:
    """The name that a key spells, or that a constant in reach holds: `NAME`, or `self.NAME` of a class."""
    if value := literal(key):
        return [value]
    if key.kind() == "attribute" and (key.field("attribute") or key).text() == "value":  # Of an enum's member.
        key = key.field("object") or key
    name = key.field("attribute") if key.kind() == "attribute" else key
    if not name or name.kind() != "identifier":
        return []
    if name.text() not in constants:
        constants[name.text()] = {scope: _held(nodes) for scope, nodes in names.binders(source, name.text()).items()}
    held, scopes = constants[name.text()], names.scopes_around(key)
    return next((held[scope] for scope in (scopes if name is key else scopes[-1:]) if scope in held), [])


def _held(binders: list[SgNode]) -> list[str]:
    """The strings that a variable gets, unless it gets anything else."""
    values = []
    for node in binders:
        value: SgNode | None = node.parent()
        while value and value.kind() == "assignment":
            value = value.field("right")
        if value:  # A bare annotation gives none.
            values.append(literal(value))
    return sorted(set(filter(None, values))) if all(values) else []


def _literals(text: str, strings: list[Span], prefixes: tuple[str, ...]) -> Iterator[Named]:
    """Every string that is one word with a prefix, less those under which a variable is set or deleted."""
    for start, end in strings:
        word = text[start:end].strip(text[start])
        if word.startswith(prefixes) and re.fullmatch(r"\w+", word):
            start -= len(lexer.prefix(text, start))
            before = text[max(start - _LOOK_BACK, 0) : start]
            assigned = re.search(r"environb?\[\s*\Z", before) and re.compile(r"\s*\] *=(?!=)").match(text, end)
            if not assigned and not re.search(r"(?:(?:put|unset)env\(|\bdel [\w.]*environb?\[)\s*\Z", before):
                yield Named(word, start, end)
