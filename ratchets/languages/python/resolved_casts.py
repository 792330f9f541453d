"""Calls of `typing.cast` under any name, found in the syntax tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages import abridging
from ratchets.languages.base import Named
from ratchets.languages.python import cuts, names, nodes
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_CASTS = ("typing.cast", "typing_extensions.cast")
_OBJECT = r"""["'(]*(?:builtins\.)?object[)"']*"""


def find(source: Source) -> list[Span]:
    found = abridging.find(source, {"cast", "typing"}, _unchecked, cuts.find)
    return [(start, end) for _, start, end in dict.fromkeys(found)]


def _unchecked(source: Source) -> Iterator[Named]:
    for use in names.find(source, _CASTS, aliases=True):
        if call := nodes.call_of(use.node):
            target = nodes.argument(call, "typ")
            if not (target and re.fullmatch(_OBJECT, target.text())):
                yield Named("cast", *nodes.extent(call))
