"""`baselines/<rule>.toml`: a rule's entries."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.baselines import text
from ratchets.rules import Rule
from ratchets.sites import SCOPE, Cell, number

if TYPE_CHECKING:
    from ratchets.baselines.version1 import CountRecord

_HEADER = "# Written by ratchet. `ratchet prune` lowers entries, and only `ratchet accept --reason` adds debt."
_FOOTER = "# The empty lines let git merge changes to neighbouring entries."
REMEDY = "restore it from git, or delete it and run `ratchet init`"


class EntryFile(NamedTuple):
    entries: Mapping[Cell, float]
    version: int
    counter: int
    """The revision of the kind's counter that wrote it."""
    count_records: Sequence[CountRecord] = ()
    """Only in format version 1."""


def parse(rule: Rule, path: str, data: bytes, folder: str) -> EntryFile:
    """`folder` holds the configuration."""
    table = text.read_table(path, data, "baseline", REMEDY)
    text.refuse(path, list(_impossible(rule, table)), REMEDY)
    sign = rule.counting.sign
    over_scope = table.get("names", {}) | table.get("scope", {})
    entries = {(SCOPE, key): sign * count for key, count in over_scope.items()}
    for name, counts in table.get("files", {}).items():
        file = text.path_of(name, folder)
        for key, count in counts.items():
            entries[file, key] = sign * count
    records = []
    if "accepted" in table:
        from ratchets.baselines import version1

        records = version1.parse(table["accepted"], folder, sign)
    return EntryFile(entries, table["version"], table.get("counter", 1), records)


def _impossible(rule: Rule, table: dict[str, Any]) -> Iterator[str]:
    """What the schema cannot rule out."""
    files, records = table.get("files", {}), table.get("accepted", ())
    is_figure = rule.counting.has_fractions or bool(rule.artifacts)
    for counts in [*files.values(), table.get("scope", {}), *({"count": record["count"]} for record in records)]:
        yield from _impossible_counts(counts, is_figure)
    names = [*files, *(record["path"] for record in records if "path" in record)]
    yield from (f"{name!r} is not a path" for name in names if not text.is_path(name))


def _impossible_counts(counts: dict[str, Any], is_figure: bool) -> list[str]:
    """TOML's `inf` and `nan` would allow anything, and only a figure has fractions or is negative."""
    if is_figure:
        return [f"{key}: {count} is not a count" for key, count in counts.items() if not math.isfinite(count)]
    return [f"{key}: {count} is not a count" for key, count in counts.items() if type(count) is not int or count < 0]


def joined(ours: EntryFile, theirs: EntryFile, ancestor: EntryFile | None) -> EntryFile:
    """Of both sides of a conflict: the higher entries, and each record that neither side removed."""
    entries = dict(theirs.entries)
    for cell, entry in ours.entries.items():
        entries[cell] = max(entry, entries.get(cell, entry))
    on_both_sides = set(ours.count_records) & set(theirs.count_records)
    removed = set(ancestor.count_records) - on_both_sides if ancestor else set()
    on_either_side = Counter(theirs.count_records) | Counter(ours.count_records)
    records = [record for record in on_either_side.elements() if record not in removed]
    return EntryFile(entries, min(ours.version, theirs.version), max(ours.counter, theirs.counter), records)


def render(rule: Rule, entries: Mapping[Cell, float], old: bytes | None = None) -> bytes:
    sections: dict[str, list[tuple[str, str]]] = {rule.counting.section: []}
    for (path, key), count in sorted(entries.items()):
        if path == SCOPE:
            section = rule.counting.section if rule.counting.spans_scope else "scope"
            label = text.dotted(key)
        else:
            section = "files"
            label = text.dotted(text.name_of(path, rule.shared.folder), key)
        sections.setdefault(section, []).append((label, f" = {number(rule.counting.sign * count)}"))
    rows = [row for section, listed in sections.items() for row in [(f"[{section}]", ""), *listed]]
    header = [_HEADER, f"version = {text.VERSION}", f"counter = {rule.kind.revision}"]
    return text.laid_out(header, rows, [_FOOTER], old)
