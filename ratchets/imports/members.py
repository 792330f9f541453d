"""Which of a snapshot's own files belong to an entry of `forbid` or `layers`."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import chain
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.folders import folder_of, upwards

if TYPE_CHECKING:
    from ratchets.imports.resolver import Resolver
    from ratchets.imports.selectors import Selector
    from ratchets.patterns import Patterns


def is_vacant(entry: Selector, resolver: Resolver) -> bool:
    """Whether no file matches. One whose path holds the entry's last word nearly always does, so those come first."""
    paths, word = resolver.layout.paths, _last_word(entry)
    try:
        return not any(_holds(entry, path, resolver) for path in chain((p for p in paths if word in p), paths))
    except Unmeasurable:  # A broken manifest is reported for the files that depend on it.
        return False


def may_vacate(entry: Selector, added_or_deleted: Collection[str]) -> bool:
    """Whether its own module or index file is among these, or a file seems to move in or out of its folder."""
    word = re.escape(_last_word(entry))
    inside = {path for path in added_or_deleted if re.search(rf"/{word}[/.]", f"/{path}")}
    names = {path.rpartition("/")[2] for path in added_or_deleted if path not in inside}
    own = rf"/{word}(?:/__init__|/index)?\.\w+$"
    return any(re.search(own, f"/{path}") or path.rpartition("/")[2] in names for path in inside)


def is_insider(path: str, entry: Selector, resolver: Resolver, included: Patterns | None) -> bool:
    """Whether a file is part of what is forbidden, and so may import the rest of it.

    Not if `include` picks its files from within the entry: such a rule is about just those imports.
    """
    if not (entry.is_one_unit and _holds(entry, path, resolver)):
        return False
    neighbours = (f"{folder}_.{path.rpartition('.')[2]}" for folder in upwards(folder_of(path)))
    return included is None or any(included(other) and not _holds(entry, other, resolver) for other in neighbours)


def _last_word(entry: Selector) -> str:
    return "".join(re.findall(r"[\w-]+", re.sub(r"\.(?:pyi?|[cm]?[jt]sx?)$", "", entry.text))[-1:])


def _holds(entry: Selector, path: str, resolver: Resolver) -> bool:
    return entry.key(resolver.language(path).describe(path)) is not None
