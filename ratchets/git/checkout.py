"""The two heads: the index, and the work tree."""

import os
import re
import stat
from collections.abc import Callable, Collection
from functools import cached_property

from ratchets.errors import RatchetError
from ratchets.git.objects import CHECKED_OUT, EDITED, Blob, Objects, hash_files
from ratchets.git.repository import Repository, Watch
from ratchets.git.snapshots import FILE, MAX_LINKS, UNHASHED, Changes, Commit, Snapshot, raw_diff, whole
from ratchets.languages.source import MAX_BYTES, Source


class Index(Snapshot):
    """What `git commit` would commit."""

    _mode_at, _id_at = len("H "), len("H 100644 ")

    def _listing(self, paths: Collection[str]) -> str:
        listing = self.repo.start_listing(*paths).output()
        if conflict := re.search("\0[Mm] [^\t]*\t([^\0]*)", f"\0{listing}"):
            self._on_conflict(conflict[1])
        return listing

    def _on_conflict(self, path: str) -> None:
        raise RatchetError(f"{path} has a merge conflict, so nothing can be committed; resolve it and `git add` it")

    def changes(self, base: Commit) -> Changes:
        if self not in base.differences:
            base.differences[self] = self._compare(base)
        return base.differences[self]

    def _compare(self, base: Commit) -> Changes:
        options = ("--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ita-invisible-in-index")
        fields = self.repo.run("diff-index", *options, base.tree, "--").split("\0")
        for header, path in zip(fields[::2], fields[1::2], strict=False):
            if header.endswith("U"):
                self._on_conflict(path)
        return self._learn(base, self._overlay({path: (old, new) for path, old, new in raw_diff(fields)}))

    def _overlay(self, staged: Changes) -> Changes:
        return staged

    def _learn(self, base: Commit, changes: Changes) -> Changes:
        for path, (old, new) in changes.items():
            base.known[path] = old
            self.known.setdefault(path, new)
        return {path: (old, new) for path, (old, new) in changes.items() if old != new}


class WorkTree(Index):
    """The files on disk, untracked ones too. What a sparse checkout leaves out is as the index has it."""

    where = CHECKED_OUT

    def __init__(self, repo: Repository, objects: Objects, watch: Watch) -> None:
        super().__init__(repo, objects)
        self._status, self._listed = watch

    def _listing(self, paths: Collection[str]) -> str:
        return (self._listed if self._listed and not paths else self.repo.start_listing(*paths)).output()

    @cached_property
    def _edits(self) -> Changes:
        """The index's blob, and `UNHASHED` or `None`, of each path at which the disk differs from the index."""
        edits: Changes = {}
        overlooked = self._overlooked()
        for record in self._status.output().split("\0"):
            if record.startswith("1") and record[3] != ".":
                _, _, _, _, staged_mode, mode, _, staged, path = record.split(" ", 8)
                edits[path] = (
                    staged if staged_mode.startswith(FILE) else None,
                    UNHASHED if mode[:3] == FILE else None,
                )
            elif record.startswith(("u", "?")):
                path = record.split(" ", 10 if record[0] == "u" else 1)[-1]
                edits[path] = (None, UNHASHED if _is_file(self.repo.on_disk(path)) else None)
        # Git takes a tracked file in a folder that it may not enter for unchanged.
        complaints = self._status.complaints.splitlines()
        denied = [line.rpartition(": ")[0] for line in complaints if line.endswith(": Permission denied")]
        if doubtful := {*overlooked, *denied}:
            listed = self._parsed(self._all_records)
            edits = {path: (listed[path], UNHASHED) for path in doubtful & listed.keys()} | edits
        return edits

    def _overlooked(self) -> list[str]:
        """Files on disk that are marked assume-unchanged or skip-worktree, whose edits `git status` hides."""
        listing = "" if self.repo.is_sparse else self._whole_listing
        marked = re.findall("\0[a-zS] [^\t]*\t([^\0]*)", f"\0{listing}")
        return [path for path in marked if _is_file(self.repo.on_disk(path))]

    def _on_conflict(self, path: str) -> None:
        """The file on disk is what counts."""

    def _present(self, listed: dict[str, str], is_wanted: Callable[[str], bool]) -> dict[str, str]:
        for path, (_, edited) in self._edits.items():
            if edited and is_wanted(path):
                listed[path] = edited
            else:
                listed.pop(path, None)
        return listed

    def _overlay(self, staged: Changes) -> Changes:
        return staged | {path: (staged.get(path, edit)[0], edit[1]) for path, edit in self._edits.items()}

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        found = super().ids(paths)
        if UNHASHED not in found.values():
            return found
        unhashed = [p for p, blob in found.items() if blob == UNHASHED and os.access(self.repo.on_disk(p), os.R_OK)]
        hashed = dict(zip(unhashed, hash_files(self.repo, unhashed), strict=True))
        self.known.update(hashed)
        return found | hashed

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, EDITED if path in self._edits else CHECKED_OUT)

    def read(self, path: str, links: int = MAX_LINKS) -> bytes | None:
        """From the disk, ignored by git or not, and without waiting for git where that is possible."""
        data = read_from_disk(self.repo, path)
        left_out = data is None and self.repo.is_sparse and path not in self._edits
        return super().read(path, links) if left_out else data


def read_from_disk(repo: Repository, path: str) -> bytes | None:
    real = os.path.realpath(repo.on_disk(path))
    if not os.path.isfile(real):
        return None
    if repo.resolved(real) is None:
        raise RatchetError(f"{path} is a link that leaves the repository; put the file itself there")
    try:
        with open(real, "rb") as file:
            return whole(Source(path, file.read(MAX_BYTES), os.path.getsize(real)))
    except OSError as error:
        raise RatchetError(f"{path} cannot be read ({error.strerror}); fix its permissions") from error


def _is_file(location: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(location).st_mode)
    except PermissionError:
        return True
    except OSError:
        return False
