"""Which files differ between the base and the head."""

from collections.abc import Collection, Sequence
from functools import cached_property

from ratchets.errors import Unmeasurable
from ratchets.git.snapshots import Changes, Commit, Snapshot
from ratchets.rules import Rule


class ChangedFiles:
    """With no base, nothing differs."""

    def __init__(self, base: Commit | None, head: Snapshot, rules: Sequence[Rule]) -> None:
        self.base, self.head = base, head
        candidates = head.changes(base) if base else {}
        self._watched = sorted({path for rule in rules for path in rule.select(candidates)})
        self.blobs = _really_changed(candidates, head.ids(self._watched))
        self.paths: Collection[str] = self.blobs.keys()

    @property
    def is_empty(self) -> bool:
        """Whether there is a base, and the head has the same files and symlinks."""
        return self.base is not None and not self.paths and self.base.links == self.head.links

    @cached_property
    def in_base(self) -> list[str]:
        return [path for path, (old, _) in self.blobs.items() if old]

    @cached_property
    def in_head(self) -> list[str]:
        return [path for path, (_, new) in self.blobs.items() if new]

    @cached_property
    def edited(self) -> list[str]:
        return [path for path, blobs in self.blobs.items() if all(blobs)]

    @cached_property
    def added_or_deleted(self) -> list[str]:
        return [path for path, blobs in self.blobs.items() if not all(blobs)]

    def is_deleted(self, path: str) -> bool:
        return path in self.blobs and self.blobs[path][1] is None

    @cached_property
    def renames(self) -> dict[str, str]:
        """Old path to new path, among the files that some rule covers."""
        return self._renames_among(self._watched)

    @cached_property
    def _old_paths(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}

    def old_path(self, path: str) -> str:
        return self._old_paths.get(path, path)

    @cached_property
    def every_rename(self) -> dict[str, str]:
        """As `renames`, among all files."""
        return self._renames_among(self.added_or_deleted)

    def _renames_among(self, paths: Sequence[str]) -> dict[str, str]:
        deleted: dict[str, str] = {}
        added = []
        for path in filter(self.blobs.__contains__, paths):
            old, new = self.blobs[path]
            if old is None:
                added.append(path)
            elif new is None:
                deleted[path] = old
        base = self.base
        if not base or not deleted or not added:
            return {}
        from ratchets.compare import renames

        base.objects.fetch(deleted.values())
        return renames.detect(
            deleted, self.head.ids(added), lambda path: _text(base, path), lambda path: _text(self.head, path)
        )

    def is_rewritten(self, path: str) -> bool:
        """Whether the head's bytes at this path are the branch's work. A plain rename is not."""
        if self.base is None:
            return True
        if path not in self.blobs:
            return False
        old_blob, _ = self.blobs[self.old_path(path)]
        _, new_blob = self.blobs[path]
        return old_blob != new_blob


def _really_changed(candidates: Changes, head_ids: dict[str, str]) -> Changes:
    """A file that git takes for edited may have the base's bytes, which shows once it is hashed."""
    exact = {path: (old, head_ids.get(path, new)) for path, (old, new) in candidates.items()}
    return {path: (old, new) for path, (old, new) in exact.items() if old != new}


def _text(snapshot: Snapshot, path: str) -> str:
    try:
        source = snapshot.source(path)
        return source.data.decode(errors="replace") if source else ""
    except Unmeasurable:
        return ""
