"""Reads of environment variables through `os`, and literals that look like a variable's name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages import abridging
from ratchets.languages.base import Named
from ratchets.languages.python import cuts, names, nodes, spellings, strings
from ratchets.languages.python.constants import Constants
from ratchets.languages.trees import is_field, parent_of
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_GETTERS, _MAPPINGS = ("os.getenv", "os.getenvb"), ("os.environ", "os.environb")
_READING_METHODS = ("get", "pop", "setdefault", "__getitem__", "__contains__")

_MENTION = r"env(?:(?<=\b(?P<get>get)env)|(?<!\wenv)iron)b?\b"
"""The last word of one of these names. One search for the part that they share is quicker than four."""

_LOOK_BACK = 60
_BEFORE_KEY, _AFTER_ASSIGNED_KEY = r"environb?\[\s*\Z", r"\s*\] *=(?!=)"
_BEFORE_PREFIX = r"""\benv_prefix(?:["']\s*:|(?:: *str)?\s*=)\s*\Z"""
_BEFORE_CHANGED_KEY = r"(?:(?:put|unset)env\(|\bdel [\w.]*environb?\[)\s*\Z"


class _Read(NamedTuple):
    expression: SgNode
    key: SgNode | None
    """The expression that names the variable."""


def reads(source: Source) -> list[Named]:
    mentions = re.finditer(_MENTION, spellings.normal_text(source))
    words = {(mention["get"] or "") + mention[0] for mention in mentions}
    return abridging.find(source, {*words, "os"}, _reads, cuts.find) if words else []


def literals(text: str, spans: Iterable[Span], prefixes: tuple[str, ...]) -> Iterator[Named]:
    """Every string that is one word with a prefix, less those that set or delete a variable, or are a prefix."""
    for quote, end in spans:
        word = text[quote:end].strip(text[quote])
        if word.startswith(prefixes) and re.fullmatch(r"\w+", word):
            start = quote - len(strings.prefix(text, quote))
            before = text[max(start - _LOOK_BACK, 0) : start]
            if not re.search(_BEFORE_PREFIX, before) and not _is_written_key(before, text, end):
                yield Named(word, start, end)


def _is_written_key(before: str, text: str, end: int) -> bool:
    if re.search(_BEFORE_CHANGED_KEY, before):
        return True
    return bool(re.search(_BEFORE_KEY, before) and re.compile(_AFTER_ASSIGNED_KEY).match(text, end))


def _reads(source: Source) -> Iterator[Named]:
    mappings = names.mentioned(source, _MAPPINGS)
    methods = [f"{mapping}.{method}" for mapping in mappings for method in _READING_METHODS]
    constants = Constants(source)
    for use in names.find(source, (*_GETTERS, *mappings, *methods), aliases=True):
        read = _mapping_read(use.node) if use.name in _MAPPINGS else _getter_read(use.node)
        if read and read.key:
            yield from (Named(name, *nodes.extent(read.expression)) for name in constants.strings(read.key))


def _getter_read(getter: SgNode) -> _Read | None:
    call = nodes.call_of(getter)
    return _Read(call, nodes.argument(call, "key")) if call else None


def _mapping_read(mapping: SgNode) -> _Read | None:
    """`environ[key]` or `key in environ`."""
    node, parent = nodes.outermost(mapping)
    if parent.kind() == "subscript" and is_field(parent, "value", node) and not _is_written(parent):
        return _Read(parent, parent.field("subscript"))
    if parent.kind() == "comparison_operator" and (operator := node.prev()) and operator.kind() in ("in", "not in"):
        return _Read(parent, operator.prev())
    return None


def _is_written(item: SgNode) -> bool:
    """Set or deleted. `+=` reads first."""
    parent = parent_of(item)
    if parent.kind() == "expression_list":
        parent = parent_of(parent)
    return parent.kind() == "delete_statement" or (parent.kind() != "augmented_assignment" and nodes.is_bound(item))
