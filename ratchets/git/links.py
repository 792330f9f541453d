"""Follows symlinks by their text alone, so that nothing outside a snapshot is touched."""

from collections.abc import Callable, Container

MAX_HOPS = 40
"""As many as Linux follows for one path."""


def follow(path: str, links: Container[str], target_of: Callable[[str], str]) -> str | None:
    """The path without links that `path` stands for. `None` if it leaves the repository or goes round in a circle."""
    reached: list[str] = []
    pending = path.split("/")[::-1]
    hops = 0
    while pending:
        name = pending.pop()
        if name == "..":
            if not reached:
                return None
            reached.pop()
        elif name not in ("", "."):
            here = "/".join([*reached, name])
            if here not in links:
                reached.append(name)
                continue
            hops += 1
            target = target_of(here)
            if hops > MAX_HOPS or not target or target.startswith("/"):
                return None
            pending += target.split("/")[::-1]
    return "/".join(reached)
