"""`baselines/accepted/<name>.toml`: one reason, and the amounts that it was given for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import shake_128
from math import ceil, isfinite
from typing import Any, NamedTuple

from ratchets.baselines import text
from ratchets.compare.baseline import Reason, Record
from ratchets.sites import SCOPE, Cell, number

_BEFORE_FILLER = "# Filler, so that git does not take this record for a renamed one:"
_LONGEST_FILLER, _FILLER_LINE = 600, 100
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
        if not isfinite(added + inherited):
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
    sides = [side for side in sides if side.reason.id in side.reason.file] or sides  # Git may have mixed two files.
    largest: dict[str, dict[Cell, Record]] = {}
    for side in sides:
        for rule, records in side.by_rule.items():
            by_cell = largest.setdefault(rule, {})
            for record in records:
                if record.cell not in by_cell or record.amount > by_cell[record.cell].amount:
                    by_cell[record.cell] = record._replace(reason=sides[0].reason)
    return RecordFile(sides[0].reason, {rule: list(by_cell.values()) for rule, by_cell in largest.items()})


def render(file: RecordFile, folder: str, old: bytes | None) -> bytes:
    header = [f"version = {text.VERSION}"]
    header += [text.assignment("id", file.reason.id), text.assignment("reason", file.reason.text)]
    rows = sorted(_row(rule, record, folder) for rule, records in file.by_rule.items() for record in records)
    size = len(text.laid_out(header, rows, [_BEFORE_FILLER], None))
    return text.laid_out(header, rows, [_BEFORE_FILLER, *_filler(file.reason, size, old)], old)


def _filler(reason: Reason, size: int, old: bytes | None) -> list[str]:
    """As long as the rest, since git pairs a deleted and an added file that are half alike.

    Two branches that each replace one old record would otherwise both have renamed it, which is a conflict. A file
    keeps the filler that it has, so that this line is never edited.
    """
    kept = re.findall(r"(?m)^# [0-9a-f]{8,}", (old or b"").decode(errors="replace"))
    if kept and not text.is_conflicted(old):
        return kept
    length = ceil(min(size, _LONGEST_FILLER) / _FILLER_LINE) * _FILLER_LINE
    digits = shake_128(reason.id.encode(errors="replace")).hexdigest(length // 2)
    return [f"# {digits[start : start + _FILLER_LINE]}" for start in range(0, length, _FILLER_LINE)]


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
