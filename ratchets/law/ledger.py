"""Laws 4 and 5: how high a baseline's entries may stand, and which accepted records are new."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ratchets.law.accounts import Accounts
from ratchets.sites import Cell, number


class Record(NamedTuple):
    cell: Cell
    up_to: float
    reason: str

    @property
    def words(self) -> tuple[str, str]:
        """What stays of a record when its count or its path is edited."""
        return self.cell[1], self.reason

    def as_json(self, sign: int) -> dict[str, object]:
        place, key = self.cell
        return {"path": place or None, "key": key, "count": number(sign * self.up_to), "reason": self.reason}


class Baseline(NamedTuple):
    entries: Mapping[Cell, float] = {}
    records: Sequence[Record] = []


def carried(records: Sequence[Record], renames: Mapping[str, str]) -> list[Record]:
    """The records, under the new paths of their files."""
    return [record._replace(cell=(renames.get(record.cell[0], record.cell[0]), record.cell[1])) for record in records]


def new_records(recorded: Baseline, written: Baseline, renames: Mapping[str, str]) -> dict[Cell, Record]:
    """The highest new record of each cell. An old record stays old when its count or its path is edited."""
    old, now = Counter(carried(recorded.records, renames)), Counter(carried(written.records, renames))
    edited = Counter(record.words for record in (old - now).elements())
    found: dict[Cell, Record] = {}
    for record in sorted((now - old).elements(), key=lambda record: record.up_to):
        edited[record.words] -= 1
        if edited[record.words] < 0:
            found[record.cell] = record
    return found


def permitted(
    accounts: Accounts,
    wanted: Mapping[Cell, float],
    recorded: Baseline,
    written: Baseline,
    records: Mapping[Cell, Record],
    unaided: Mapping[Cell, float],
) -> dict[Cell, float]:
    """The highest entries, up to `wanted`, to which the base's baseline may be brought.

    `unaided` has the limits without the new `records`: what left a cell fell, even if a record fills it again.
    """
    entries = dict(wanted)
    spare: dict[str, float] = defaultdict(float)
    rising = []
    for cell, count in wanted.items():
        old = recorded.entries.get(cell, 0)
        if count == old and cell not in records:
            continue
        account = accounts[cell]
        kept = min(count, unaided.get(cell, count))
        spare[accounts.group(cell)] += max(account.excess(old) - account.excess(kept), 0)
        room = account.excess(old) + account.granted
        if cell in records:
            room = max(room, account.excess(records[cell].up_to))
        if account.excess(count) > room:
            rising.append((not account.moved, written.entries.get(cell, 0) <= old, cell, room))
    if accounts.terms.bucket:
        listed = Counter(map(accounts.group, recorded.entries))
        for group in spare:
            spare[group] += max((accounts.terms.cap(("", group)) or 0) - listed[group], 0)
    for _, _, cell, room in sorted(rising):
        account, group = accounts[cell], accounts.group(cell)
        needed = account.excess(wanted[cell]) - room
        if needed > spare[group]:
            entries[cell] = account.debt((account.cap or 0) + room + spare[group])
        spare[group] -= min(needed, spare[group])
    return entries
