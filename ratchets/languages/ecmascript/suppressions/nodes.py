"""How far the comments reach that cover a node of the syntax tree."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.directives import Lines
from ratchets.languages.ecmascript import lexer
from ratchets.languages.items import Items
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source


def _items(source: Source) -> Items:
    return Items(source, lexer.tokens(source).code)


def following(source: Source, place: Span) -> Lines:
    """From the comment's own line, which c8 ignores as well, to the end of the next node."""
    return source.line_of(place[1]), source.once(_items).following(place)[1]


def formatted(source: Source, place: Span) -> Lines:
    """A formatter gives a comment at the end of a line to the node before it."""
    items = source.once(_items)
    return items.trailed(place) if items.ends_item(place) else following(source, place)


def if_branch(source: Source, place: Span) -> Lines:
    return source.once(_items).branch(place, is_else=False)


def else_branch(source: Source, place: Span) -> Lines:
    return source.once(_items).branch(place, is_else=True)


def next_lines(count: int, source: Source, place: Span) -> Lines:
    line = source.line_of(place[1])
    return line, min(line + count, source.line_count)
