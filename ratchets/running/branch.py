"""What the branch changed, as far as a run of the base needs to know."""

import os
import posixpath
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from ratchets.checking.changes import ChangedFiles
from ratchets.errors import Unmeasurable
from ratchets.folders import folders_holding, upwards
from ratchets.git.objects import hash_files
from ratchets.git.snapshots import Commit, Snapshot

_NANOSECONDS_SINCE_START = 5 * 10**9
"""Ample time for ratchet to have started and asked git for the state of the work tree."""


class Branch:
    """Paths are from the repository's root. A folder has no slash at its end, and the root is `""`."""

    def __init__(self, base: Commit, head: Snapshot) -> None:
        self.base, self.head, self.repo = base, head, head.repo
        self._started = time.time_ns() - _NANOSECONDS_SINCE_START
        self.changes = head.changes(base)
        self.added = {path for path, (old, new) in self.changes.items() if new and not old}
        self.deleted = {path for path, (old, new) in self.changes.items() if old and not new}

    @cached_property
    def _base_folders(self) -> set[str]:
        return _folders_of(self.base.files)

    @cached_property
    def _head_folders(self) -> set[str]:
        return _folders_of(self.head.files)

    def is_folder(self, path: str) -> bool:
        return path in self._head_folders

    def is_new_folder(self, path: str) -> bool:
        return bool(self.added) and path in self._head_folders and path not in self._base_folders

    def is_deleted_folder(self, path: str) -> bool:
        return bool(self.deleted) and path in self._base_folders and path not in self._head_folders

    @cached_property
    def old_files(self) -> dict[str, str]:
        """The base's path of each file that the branch renamed, by its new one."""
        if not self.added or not self.deleted:
            return {}
        return {new: old for old, new in ChangedFiles(self.base, self.head, []).every_rename.items()}

    @cached_property
    def new_files(self) -> dict[str, str]:
        return {old: new for new, old in self.old_files.items()}

    @cached_property
    def old_folders(self) -> dict[str, str]:
        """For each folder that the base lacks, the one from which most of its files came."""
        if not self.deleted or not any(self.is_new_folder(posixpath.dirname(path)) for path in self.added):
            return {}
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for new, old in sorted(self.old_files.items()):
            while old and new and posixpath.basename(old) == posixpath.basename(new):
                old, new = posixpath.dirname(old), posixpath.dirname(new)
                votes[new][old] += 1
        return {new: olds.most_common(1)[0][0] for new, olds in votes.items() if self.is_new_folder(new)}

    def renamed_from(self, folder: str) -> str | None:
        """A new folder's old name, if no folder has that name any more."""
        old = self.old_folders.get(folder)
        return old if old and self.is_deleted_folder(old) else None

    def place_at_base(self, path: str) -> str:
        """Where a file or a folder belongs in the base, given that a folder above it may have been renamed."""
        for above in upwards(f"{path}/"):
            folder = above.removesuffix("/")
            if old := self.renamed_from(folder):
                return old + path.removeprefix(folder)
        return path

    def edited_meanwhile(self, paths: Iterable[str]) -> list[str]:
        """Those of these files of the head that no longer hold what they held when this run began."""
        recent = self.head.ids([path for path in paths if self._is_recent(path)])
        now = hash_files(self.repo, recent)
        return [path for path, blob in zip(recent, now, strict=True) if blob != recent[path]]

    def _is_recent(self, path: str) -> bool:
        with suppress(OSError):
            return os.lstat(self.repo.on_disk(path)).st_ctime_ns > self._started
        return False


def _folders_of(paths: Iterable[str]) -> set[str]:
    return {"", *(folder.removesuffix("/") for folder in folders_holding(paths))}


def text_of(snapshot: Snapshot, path: str) -> str:
    """Empty for a file that is absent or cannot be read as text."""
    with suppress(Unmeasurable):
        if source := snapshot.source(path):
            return source.text
    return ""
