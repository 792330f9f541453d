"""The statements of a script that mention none of some words, found by the brackets and semicolons of its mask."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.abridging import places_of
from ratchets.languages.ecmascript import lexer
from ratchets.languages.masks import Edit
from ratchets.languages.runs import Runs

if TYPE_CHECKING:
    from ratchets.languages.source import Source

WORTHWHILE = 100_000
"""Characters. In a shorter script, finding the cuts takes as long as they save, and the tree is small."""
_LOADERS = ("import", "require")


def find(source: Source, words: set[str]) -> list[Edit]:
    """Imports always stay."""
    if len(source.text) < WORTHWHILE:
        return []
    code = lexer.tokens(source).code
    places = [at for word in {*words, *_LOADERS} for at in places_of(word, source.text) if code[at] != " "]
    return Runs(code, sorted(places)).cuts(0, len(code))
