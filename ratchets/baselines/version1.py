"""The records of format version 1, which stand in a rule's baseline and name a count, not an amount."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from ratchets.baselines.records import reason_for
from ratchets.baselines.text import path_of
from ratchets.compare.baseline import Baseline, Reason, Record
from ratchets.compare.pairing import beyond
from ratchets.rules import Rule
from ratchets.sites import SCOPE, Cell


class CountRecord(NamedTuple):
    cell: Cell
    up_to: float
    reason: str


def parse(tables: Sequence[Mapping[str, Any]], folder: str, sign: int) -> list[CountRecord]:
    """`folder` holds the configuration, and `sign` is that of the rule's counts."""
    records = []
    for table in tables:
        file = path_of(table["path"], folder) if "path" in table else SCOPE
        records.append(CountRecord((file, table["key"]), sign * table["count"], table["reason"]))
    return records


def _reason(text: str, *more: object) -> Reason:
    """Every checkout gives it the same id, so that it is old on both sides of a migration."""
    identity = repr((text, *more)).encode(errors="replace")
    return reason_for(text, blake2b(identity, digest_size=4).hexdigest())


def as_records(rule: Rule, written: Sequence[CountRecord]) -> list[Record]:
    """Records that admit nothing. An entry includes what they accepted, so they need an amount only without one."""
    highest = {record.cell: record for record in sorted(written, key=lambda record: record.up_to)}
    records: dict[tuple[Cell, str], Record] = {}
    for record in sorted(written, key=lambda record: record.up_to):
        cap = rule.counting.cap(record.cell)
        has_amount = not rule.keeps_baseline and cap is not None and record == highest[record.cell]
        excess = max(record.up_to - (cap or 0), 0) if has_amount else 0
        records[record.cell, record.reason] = Record(_reason(record.reason), record.cell, inherited=excess)
    return list(records.values())


def new_ones(
    head: Sequence[CountRecord], base: Sequence[CountRecord], base_records: Sequence[Record], renames: Mapping[str, str]
) -> list[CountRecord]:
    """Those that the base lacks. An old one stays old when its count or its path is edited."""

    def identity(record: CountRecord) -> CountRecord:
        path, key = record.cell
        return record._replace(cell=(renames.get(path, path), key))

    migrated = Counter((record.cell, record.reason.text) for record in base_records if not base)
    edited = Counter((record.cell[1], record.reason) for record in beyond(base, head, identity))
    new = []
    for record in sorted(beyond(head, base, identity), key=lambda record: record.up_to):
        if migrated[record.cell, record.reason]:
            migrated[record.cell, record.reason] -= 1
        elif edited[record.cell[1], record.reason]:
            edited[record.cell[1], record.reason] -= 1
        else:
            new.append(record)
    return new


def with_amounts(
    rule: Rule, head: Baseline, new: Sequence[CountRecord], base: Baseline, allowed: Callable[[Cell], float]
) -> Baseline:
    """`head` with the records that the branch wrote. `allowed` is what a cell may hold without them."""
    entries, records = dict(head.entries), list(head.records)
    at_base = base.recorded()
    reasons = {text: _reason(text, rule.name, new) for text in {record.reason for record in new}}
    admitted: dict[Cell, float] = {}
    for record in new:
        cell = record.cell
        so_far = allowed(cell) + admitted.get(cell, 0)
        added = max(record.up_to - so_far, 0)
        admitted[cell] = admitted.get(cell, 0) + added
        inherited = 0.0
        if rule.keeps_baseline:
            entry = entries.get(cell, 0)
            inherited = max(min(entry, record.up_to) - added - at_base.get(cell, 0), 0)
            entries[cell] = entry - added - inherited
        elif rule.counting.has_excess:
            inherited = max(record.up_to - added - (rule.counting.cap(cell) or 0), 0)
        records.append(Record(reasons[record.reason], cell, added, inherited))
    return Baseline({cell: entry for cell, entry in entries.items() if entry}, records)
