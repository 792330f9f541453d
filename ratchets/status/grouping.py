"""The choices of `--by`."""

from collections.abc import Sequence
from typing import NamedTuple

from ratchets.git.snapshots import Snapshot
from ratchets.status.debts import GroupsOf, by_folder, by_key

OWNER = "owner"
NO_OWNER = "(no owner)"


class Grouping(NamedTuple):
    name: str
    groups_of: GroupsOf
    notes: Sequence[str] = ()
    file: str | None = None
    """The one that says what the groups are."""


def grouping(name: str, head: Snapshot) -> Grouping:
    if name == OWNER:
        return _by_owner(head)
    return Grouping(name, {"folder": by_folder, "key": by_key}[name])


def _by_owner(head: Snapshot) -> Grouping:
    from ratchets.status.owners import Owners

    owners = Owners(head)
    return Grouping(OWNER, lambda path, key: owners.of(path) or [NO_OWNER], owners.notes, owners.path)
