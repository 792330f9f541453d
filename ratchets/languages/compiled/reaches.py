"""How far the attributes, annotations and comments reach that cover an item."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.compiled import lexer
from ratchets.languages.directives import Lines
from ratchets.languages.items import Items
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source


def _items(source: Source) -> Items:
    return Items(source, lexer.tokens(source).code)


def following(source: Source, place: Span) -> Lines:
    return source.once(_items).following(place)


def rest_of_block(source: Source, place: Span) -> Lines:
    return source.once(_items).rest_of_brackets(place)


def trailed(source: Source, place: Span) -> Lines:
    return source.once(_items).trailed(place)
