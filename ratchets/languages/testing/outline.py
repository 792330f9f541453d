"""What a language says about a test file, from which `runs.py` works out how often each assertion runs."""

from collections.abc import Callable
from typing import NamedTuple

from ratchets.sites import Span

TOP_LEVEL: Span = (-1, -1)
"""Stands for the code outside all functions, where a function's span is wanted."""

FileReader = Callable[[str], str | None]
"""The text at a path of the repository, or `None` where there is no file."""


class Repeat(NamedTuple):
    """A stretch of code that runs once for each case of a table or, with `times = 0`, never."""

    start: int
    end: int
    times: int = 0


class Imported(NamedTuple):
    """A helper function, or a class with tests, from another file."""

    name: str
    paths: tuple[str, ...]
    """Where that file may be."""
    guess: int
    """How many assertions it is taken to hold if it is not found there."""


class Call(NamedTuple):
    """A call of a function, or another mention that lets it run, such as passing it as a callback."""

    start: int
    end: int
    target: Span | Imported


class Entry(NamedTuple):
    """A function that runs although nothing in the file calls it: a test, a hook, or a helper for other files."""

    at: int
    """The repeats around this offset apply. For an inherited test, it is in the class that inherits."""
    target: Span | Call
    """The function or, for tests that are inherited from another file, the mention of their class."""
    doubt: str = ""
    """The name to ask `Language.collects` about, where a runner with its default settings would not run it."""


class Outline(NamedTuple):
    functions: list[Span]
    """Those that run only when they are called. Any other code runs where it stands."""
    entries: list[Entry]
    calls: list[Call]
    assertions: list[Span]
    """Those that can fail."""
    type_assertions: list[Span]
    """A type checker reads these even in a function that nothing calls."""
    repeats: list[Repeat]
    exports: dict[str, list[Span]]
    """The functions that run when another file calls, or inherits from, each name."""
