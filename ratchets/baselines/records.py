"""`baselines/accepted/<name>.toml`: one reason, and the amounts that it was given for."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ratchets.baselines import text
from ratchets.compare.baseline import Reason, Record
from ratchets.sites import SCOPE, Cell, number

_HEADER = "# Written by `ratchet accept`. `ratchet prune` lets it follow its debt, and removes it once that is paid."
_REMEDY = "restore it from git, or delete it and run `ratchet accept --reason TEXT`"
_LONGEST_NAME = 40


class RecordFile(NamedTuple):
    reason: Reason
    by_rule: Mapping[str, Sequence[Record]]


def reason_for(words: str, reason_id: str) -> Reason:
    """Its file is named after its first words."""
    start = "-".join(re.findall("[a-z0-9]+", words.lower()))[:_LONGEST_NAME].rstrip("-")
    return Reason(reason_id, words, f"{start or 'reason'}-{reason_id}.toml")


def parse(path: str, data: bytes, folder: str) -> RecordFile:
    """`folder` holds the configuration."""
    table = text.read_table(path, data, "accepted", _REMEDY)
    reason = Reason(table["id"], table["reason"], path.rpartition("/")[2])
    by_rule: dict[str, list[Record]] = {}
    for rule, name, key, fields in _rows(table):
        added, inherited = fields.get("added", 0), fields.get("inherited", 0)
        if not math.isfinite(added + inherited):
            text.refuse(path, [f"{key}: {added + inherited} is not an amount"], _REMEDY)
        if name is not None and not text.is_path(name):
            text.refuse(path, [f"{name!r} is not a path"], _REMEDY)
        cell = (SCOPE if name is None else text.path_of(name, folder), key)
        sites, sample = tuple(fields.get("sites", "").split()), tuple(fields.get("sample", "").split())
        by_rule.setdefault(rule, []).append(Record(reason, cell, added, inherited, sites, sample))
    return RecordFile(reason, by_rule)


def _rows(table: dict[str, Any]) -> Iterator[tuple[str, str | None, str, dict[str, Any]]]:
    """The rule, the file's name if there is one, the key, and the fields."""
    for rule, files in table.get("files", {}).items():
        for name, keys in files.items():
            for key, fields in keys.items():
                yield rule, name, key, fields
    for rule, keys in table.get("scope", {}).items():
        for key, fields in keys.items():
            yield rule, None, key, fields


def joined(sides: Sequence[RecordFile]) -> RecordFile:
    """Of both sides of a conflict, the larger record of each cell."""
    largest: dict[str, dict[Cell, Record]] = {}
    for side in sides:
        for rule, records in side.by_rule.items():
            by_cell = largest.setdefault(rule, {})
            for record in records:
                if record.cell not in by_cell or record.amount > by_cell[record.cell].amount:
                    by_cell[record.cell] = record._replace(reason=sides[0].reason)
    return RecordFile(sides[0].reason, {rule: list(by_cell.values()) for rule, by_cell in largest.items()})


def render(file: RecordFile, folder: str, old: bytes | None) -> bytes:
    header = [_HEADER, f"version = {text.VERSION}"]
    header += [text.assignment("id", file.reason.id), text.assignment("reason", file.reason.text)]
    rows = [_row(rule, record, folder) for rule, records in file.by_rule.items() for record in records]
    return text.laid_out(header, sorted(rows), old)


def _row(rule: str, record: Record, folder: str) -> tuple[str, str]:
    path, key = record.cell
    if path == SCOPE:
        label = text.dotted("scope", rule, key)
    else:
        label = text.dotted("files", rule, text.name_of(path, folder), key)
    fields = []
    if record.added:
        fields.append(text.assignment("added", number(record.added)))
    if record.inherited or not record.added:
        fields.append(text.assignment("inherited", number(record.inherited)))
    if record.sites:
        fields.append(text.assignment("sites", " ".join(record.sites)))
    if record.sample:
        fields.append(text.assignment("sample", " ".join(record.sample)))
    return label, f" = {{ {', '.join(fields)} }}"
