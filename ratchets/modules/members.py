"""Which of a snapshot's own files belong to an entry of `forbid` or `layers`."""

from __future__ import annotations

import re
from itertools import chain
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.modules.layout import folder_of, upwards

if TYPE_CHECKING:
    from ratchets.modules.resolver import Resolver
    from ratchets.modules.selectors import Selector
    from ratchets.patterns import Patterns


def is_vacant(entry: Selector, resolver: Resolver) -> bool:
    """Whether no file matches. One whose path holds the entry's last word nearly always does, so those come first."""
    paths, word = resolver.layout.paths, "".join(re.findall(r"[\w-]+", entry.text)[-1:])
    try:
        return not any(_holds(entry, path, resolver) for path in chain((p for p in paths if word in p), paths))
    except Unmeasurable:  # A broken manifest is reported for the files that depend on it.
        return False


def is_insider(path: str, entry: Selector, resolver: Resolver, included: Patterns | None) -> bool:
    """Whether a file is part of what is forbidden, and so may import the rest of it.

    Not if `include` picks its files from within the entry: such a rule is about just those imports.
    """
    if not (entry.is_one_unit and _holds(entry, path, resolver)):
        return False
    neighbours = (f"{folder}_.{path.rpartition('.')[2]}" for folder in upwards(folder_of(path)))
    return included is None or any(included(other) and not _holds(entry, other, resolver) for other in neighbours)


def _holds(entry: Selector, path: str, resolver: Resolver) -> bool:
    return entry.key(resolver.language(path).describe(path)) is not None
