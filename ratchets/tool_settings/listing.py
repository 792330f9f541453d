"""What is known of a tool without importing it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ratchets.kinds.base import Change


class Listing(NamedTuple):
    tool: str
    """Its `Tool`, as `module:Class` below `ratchets.tool_settings`."""
    names: tuple[str, ...]
    """The names of its settings files. One `*` in a name stands for any text."""
    sections: dict[str, str] = {}
    """JSON or TOML files that it shares with others, and its dotted keys there, with spaces between them."""
    extends: tuple[str, ...] = ()
    """Endings of other files that it obeys, such as `.gitignore`."""
    baselines: tuple[str, ...] = ()
    """The names of files in which it lists the findings that it lets pass."""
    brings_in: Callable[[Change], bool] | None = None
    """A cheap test of whether a changed file of another name may be part of its settings."""

    def is_named(self, name: str) -> bool:
        return any(_fits(name, pattern) for pattern in self.names)

    def may_read(self, name: str) -> bool:
        return name.endswith(self.extends) or name in self.sections or name in self.baselines or self.is_named(name)


def _fits(name: str, pattern: str) -> bool:
    start, star, end = pattern.partition("*")
    if not star:
        return name == pattern
    return name.startswith(start) and name[len(start) :].endswith(end)
