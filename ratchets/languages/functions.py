"""A function, as every language describes it."""

import re
from typing import NamedTuple

from ratchets.errors import Unmeasurable

_MAX_NESTING = 100
"""Python allows no more. A function's code holds that of its inner ones, so the work grows with the depth."""


class Function(NamedTuple):
    names: tuple[str, ...]
    """Those of the classes and functions around it, and then its own."""
    start: int
    end: int
    complexity: int
    is_initializer: bool = False
    """A class field's value or a static block. It has a complexity of its own, and no length."""

    @property
    def name(self) -> str:
        """Such as `Parser.parse`. Of a long chain, only the outermost name and the last two."""
        outermost, *others = self.names
        return ".".join([outermost, *others[-2:]])


def nested_name(around: tuple[str, ...], name: str) -> tuple[str, ...]:
    """Raises `Unmeasurable` for a definition that stands too deep."""
    if len(around) >= _MAX_NESTING:
        raise Unmeasurable(f"its functions and classes nest more than {_MAX_NESTING} deep; simplify or exclude it")
    return (*around, name)


def filled_lines(code: str) -> int:
    """How many lines are not blank."""
    return sum(1 for _ in re.finditer(r"\S.*", code))
