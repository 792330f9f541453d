"""Which of a snapshot's own files belong to an entry of `forbid` or `layers`."""

import re
from collections.abc import Collection
from itertools import chain

from ratchets.errors import Unmeasurable
from ratchets.folders import folder_of, name_of, upwards
from ratchets.imports.resolver import ECOSYSTEMS, Resolver
from ratchets.imports.selectors import Selector
from ratchets.patterns import Patterns

_SOURCE_ENDING = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?)$")
_LIKE_A_PATH = re.compile(r"[\w.-]+/.+/\*\*|(?![@~#*])[^/].*\.(?:pyi?|[cm]?tsx?)")
"""`src/server/**`, or a source file that no package would be imported by."""


def is_vacant(entry: Selector, resolver: Resolver) -> bool:
    """Whether no file matches. One whose path holds the entry's last word nearly always does, so those come first."""
    paths, word = resolver.layout.paths, _last_word(entry)
    likely = (path for path in paths if word in path)
    try:
        return not any(_holds(entry, path, resolver) for path in chain(likely, paths))
    except Unmeasurable:  # A broken manifest is reported for the files that depend on it.
        return False


def is_misspelt(entry: Selector, resolver: Resolver) -> bool:
    """Whether it is meant for first-party files and matches none. A package need not be there to be forbidden."""
    if entry.negated or entry.may_be_empty:
        return False
    try:
        return _is_first_party(entry, resolver) and is_vacant(entry, resolver)
    except Unmeasurable:
        return False


def _is_first_party(entry: Selector, resolver: Resolver) -> bool:
    if entry.is_only_path or _LIKE_A_PATH.fullmatch(entry.text):
        return True
    return any(resolver.modules[ecosystem].claims(entry.text) for ecosystem in ECOSYSTEMS)


def may_vacate(entry: Selector, added_or_deleted: Collection[str]) -> bool:
    """Whether its own module or index file is among these, or a file seems to move in or out of its folder."""
    word = re.escape(_last_word(entry))
    inside = {path for path in added_or_deleted if re.search(rf"/{word}[/.]", f"/{path}")}
    names_outside = {name_of(path) for path in added_or_deleted if path not in inside}
    own_file = rf"/{word}(?:/__init__|/index)?\.\w+$"
    return any(re.search(own_file, f"/{path}") or name_of(path) in names_outside for path in inside)


def may_be_a_part(entry: Selector, path: str) -> bool:
    """Whether a file may be the own module of something that the entry matches, as `cart/__init__.py` is."""
    module = re.sub(r"(?:/__init__|/index)?\.[^/]*$", "", path)
    word = _last_word(entry)
    return any(word in step for step in module.split("/")[-2:])


def is_insider(path: str, entry: Selector, resolver: Resolver, included: Patterns | None) -> bool:
    """Whether a file is part of what is forbidden, and so may import the rest of it.

    Not if `include` picks its files from within the entry: such a rule is about just those imports.
    """
    if not (entry.is_one_unit and _holds(entry, path, resolver)):
        return False
    if included is None:
        return True
    ending = path.rpartition(".")[2]
    imagined_files = (f"{folder}_.{ending}" for folder in upwards(folder_of(path)))
    return any(included(other) and not _holds(entry, other, resolver) for other in imagined_files)


def _last_word(entry: Selector) -> str:
    words = re.findall(r"[\w-]+", _SOURCE_ENDING.sub("", entry.text))
    return words[-1] if words else ""


def _holds(entry: Selector, path: str, resolver: Resolver) -> bool:
    return entry.holds[resolver.describe(path)]
