"""Which files differ between the base and the head."""

from collections.abc import Sequence
from functools import cached_property

from ratchets.errors import Unmeasurable
from ratchets.git.snapshots import Changes, Commit, Snapshot
from ratchets.law import renames
from ratchets.rules import Rule


class Comparison:
    """With no base, nothing differs."""

    def __init__(self, base: Commit | None, head: Snapshot, rules: Sequence[Rule]) -> None:
        self.base, self.head = base, head
        candidates = head.changes(base) if base else {}
        self._watched = sorted({path for rule in rules for path in rule.select(candidates)})
        ids = head.ids(self._watched)
        exact = {path: (old, ids.get(path, new)) for path, (old, new) in candidates.items()}
        self.changes: Changes = {path: (old, new) for path, (old, new) in exact.items() if old != new}
        self.in_base = [path for path, (old, _) in self.changes.items() if old]
        self.in_head = [path for path, (_, new) in self.changes.items() if new]
        self.edited = [path for path, blobs in self.changes.items() if all(blobs)]
        self.added_or_deleted = [path for path, blobs in self.changes.items() if not all(blobs)]

    @cached_property
    def renames(self) -> dict[str, str]:
        """Old path to new path, among the files that some rule covers."""
        changes = {path: self.changes[path] for path in self._watched if path in self.changes}
        deleted = {path: old for path, (old, new) in changes.items() if old and not new}
        added = {path: new for path, (old, new) in changes.items() if new and not old}
        if not (base := self.base) or not deleted or not added:
            return {}
        base.objects.fetch(deleted.values())
        return renames.detect(deleted, added, lambda path: _text(base, path), lambda path: _text(self.head, path))

    @cached_property
    def origins(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}

    def is_rewritten(self, path: str) -> bool:
        """Whether the head's bytes at this path are the branch's work. A plain rename is not."""
        if self.base is None:
            return True
        return path in self.changes and self.changes[path][1] != self.changes[self.origins.get(path, path)][0]


def _text(snapshot: Snapshot, path: str) -> str:
    try:
        source = snapshot.source(path)
        return source.data.decode(errors="replace") if source else ""
    except Unmeasurable:
        return ""
