"""What the branch changed, as far as a run of the base needs to know."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from ratchets.checking.changes import ChangedFiles
from ratchets.errors import Unmeasurable
from ratchets.folders import FolderMoves, folder_of, folders_holding
from ratchets.git.objects import hash_files
from ratchets.git.snapshots import Commit, Snapshot

_NANOSECONDS_SINCE_START = 5 * 10**9
"""Ample time for ratchet to have started and asked git for the state of the work tree."""


class Branch:
    """Paths are from the repository's root. A folder is `""` or ends with a slash."""

    def __init__(self, base: Commit, head: Snapshot) -> None:
        self.base, self.head, self.repo = base, head, head.repo
        self._started = time.time_ns() - _NANOSECONDS_SINCE_START
        self.changes = head.changes(base)
        self.added = {path for path, (old, new) in self.changes.items() if new and not old}
        self.deleted = {path for path, (old, new) in self.changes.items() if old and not new}

    @cached_property
    def _base_folders(self) -> set[str]:
        return {"", *folders_holding(self.base.files)}

    @cached_property
    def _head_folders(self) -> set[str]:
        return {"", *folders_holding(self.head.files)}

    def has_folder(self, folder: str) -> bool:
        return folder in self._head_folders

    def is_new_folder(self, folder: str) -> bool:
        return bool(self.added) and folder in self._head_folders and folder not in self._base_folders

    def is_deleted_folder(self, folder: str) -> bool:
        return bool(self.deleted) and folder in self._base_folders and folder not in self._head_folders

    def as_file_or_folder(self, path: str) -> str:
        """A path from a command or a link, with a slash at its end if the head has a folder there."""
        return f"{path}/" if self.has_folder(f"{path}/") else path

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
    def moves(self) -> FolderMoves:
        """Renames are looked for only if the branch both deleted a file and added a folder."""
        if not self.deleted or not any(self.is_new_folder(folder_of(path)) for path in self.added):
            return FolderMoves({}, (), ())
        return FolderMoves(self.new_files, self._base_folders, self._head_folders)

    def place_at_base(self, path: str) -> str:
        return self.moves.place_at_base(path)

    def edited_meanwhile(self, paths: Iterable[str]) -> list[str]:
        """Those of these files of the head that no longer hold what they held when this run began."""
        recent = self.head.ids([path for path in paths if self._is_recent(path)])
        now = hash_files(self.repo, recent)
        return [path for path, blob in zip(recent, now, strict=True) if blob != recent[path]]

    def _is_recent(self, path: str) -> bool:
        with suppress(OSError):
            return os.lstat(self.repo.on_disk(path)).st_ctime_ns > self._started
        return False


def text_of(snapshot: Snapshot, path: str) -> str:
    """Empty for a file that is absent or cannot be read as text."""
    with suppress(Unmeasurable):
        if source := snapshot.source(path):
            return source.text
    return ""
