"""What a component is made of."""

from typing import NamedTuple

from ratchets.languages.base import Import, Named
from ratchets.sites import Span

BEFORE_OBJECT = "{0,"
"""Opens a block whose expression is an object, which right after the brace would be read as another block."""


class Code(NamedTuple):
    """A stretch of JavaScript or TypeScript, and what must stand around it to make it part of one program."""

    start: int
    end: int
    opener: str = "{"
    closer: str = "}"
    respelled: str = ""
    """Stands in its place where the markup spells it otherwise, as `&amp;` for `&`. It is no longer than that."""


class Element:
    """An element, or one of Svelte's blocks. Text is taken for an element with no extent."""

    __slots__ = ("end", "start", "tag_end")

    def __init__(self, start: int) -> None:
        self.start = self.tag_end = self.end = start


class Parts:
    """Every list is in the order of the file."""

    def __init__(self, grammar: str) -> None:
        self.grammar = grammar
        """That of its scripts and expressions."""
        self.code: list[Code] = []
        self.scripts: list[Span] = []
        """The code that is a whole script or the front matter."""
        self.type_parameters: list[Span] = []
        """The values of Vue's `generic` and of Svelte's `generics`."""
        self.imports: list[Import] = []
        """Those of `<script src>`."""
        self.blocks: list[Named] = []
        """The scripts, the styles and Vue's template, with their tags."""
        self.comments: list[Span] = []
        """Those of the markup."""
        self.style_comments: list[Span] = []
        self.strings: list[Span] = []
        """The text in the values of attributes, and the strings of styles."""
        self.packed = 0
        """The block elements and style declarations that share a line with the one before them."""
        self.following: dict[int, Element] = {}
        """By the start of each `<!-- ... -->`, what comes next that is no comment."""
