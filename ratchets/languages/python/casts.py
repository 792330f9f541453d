"""Calls of `typing.cast`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import Named
from ratchets.languages.python import abridged, names, nodes, variables
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_CASTS = ("typing.cast", "typing_extensions.cast")
_OBJECT = r"""["'(]*(?:builtins\.)?object[)"']*"""
_MAY_CALL = r"cast(?<!\wcast)[\s)\\]*+[(#]"
_CALLEE = r"\A[\w\s.(]*?\w[\s)]*(?=\()|(?<![\w.])(?:\w++\.)?cast(?=\()"


def find(source: Source) -> list[Span]:
    if not variables.mentions(source, "cast"):
        return []
    if not re.search(_MAY_CALL, source.text) and not abridged.is_renamed(source, "cast"):
        return []
    return [(start, end) for _, start, end in dict.fromkeys(abridged.find(source, ["cast"], _unchecked))]


def without_callee(code: str) -> str:
    """A cast's code without the function's name, which depends on how each file imports it."""
    return re.sub(_CALLEE, "", code)


def _unchecked(source: Source) -> Iterator[Named]:
    for use in names.find(source, _CASTS, aliases=True):
        if call := nodes.call_of(use.node):
            target = nodes.argument(call, "typ")
            if not (target and re.fullmatch(_OBJECT, target.text())):
                yield Named("cast", *nodes.extent(call))
