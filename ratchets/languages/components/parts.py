"""What a component is made of."""

from ratchets.languages.base import Import, Named
from ratchets.languages.components.program import Program
from ratchets.sites import Span


class Element:
    """An element, or one of Svelte's blocks. Text is taken for an element with no extent."""

    __slots__ = ("end", "start", "tag_end")

    def __init__(self, start: int) -> None:
        self.start = self.tag_end = self.end = start


class Parts:
    """Every list is in the order of the file."""

    def __init__(self, text: str, grammar: str) -> None:
        self.grammar = grammar
        """That of its scripts and expressions."""
        self.program = Program(text)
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
