"""The two heads: the index, and the work tree."""

import os
import re
import stat
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse

from ratchets.errors import RatchetError
from ratchets.git.objects import CHECKED_OUT, EDITED, STORED, Blob, Objects, hash_files
from ratchets.git.repository import Repository, Watch
from ratchets.git.snapshots import (
    LINK_MODE,
    MAX_LINKS,
    UNHASHED,
    Changes,
    Commit,
    Snapshot,
    blob_if_file,
    raw_diff,
    whole,
)
from ratchets.languages.source import MAX_BYTES, Source

_DIFF = ("diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ita-invisible-in-index")
_CONFLICTED = re.compile("\0[Mm] [^\t]*\t([^\0]*)")
_HIDDEN_FROM_STATUS = ("h", "s", "m", "S")
"""How a record starts that is marked assume-unchanged or skip-worktree."""
_READ_BY_STATUS = (".gitignore", ".gitattributes")
_IN_A_SUBFOLDER = re.compile("/\\.git(?:ignore|attributes)\0")


class Index(Snapshot):
    """What `git commit` would commit."""

    _plain_record = "H 100"
    _mode_at = len("H ")
    _id_at = len("H 100644 ")

    def __init__(self, repo: Repository, objects: Objects) -> None:
        super().__init__(repo, objects)
        self._versions: dict[str, str | None] = {}

    def versions(self, paths: Collection[str]) -> list[str | None]:
        """Every rule asks about much the same files, so each name is made once."""
        found = list(map(self._versions.get, paths))
        if all(found):
            return found
        unknown = list(filterfalse(self._versions.__contains__, paths))
        self._versions.update(zip(unknown, super().versions(unknown), strict=True))
        return list(map(self._versions.get, paths))

    def may_hold(self, words: Collection[str], paths: Collection[str], endings: Collection[str]) -> Collection[str]:
        from ratchets.git import search

        found = search.files_that_may_hold(self.repo, words, endings, in_index=self.where == STORED)
        if found is None:
            return paths
        # Git does not look at an untracked file, nor at one that it is told to trust.
        found.update(self._with_edits({}))
        return list(filter(found.__contains__, paths))

    def _listing(self, paths: Collection[str]) -> str:
        listing = self.repo.start_listing(*paths).output()
        if conflict := _CONFLICTED.search(f"\0{listing}"):
            self._on_conflict(conflict[1])
        return listing

    def _on_conflict(self, path: str) -> None:
        raise RatchetError(f"{path} has a merge conflict, so nothing can be committed; resolve it and `git add` it")

    def changes(self, base: Commit) -> Changes:
        if self not in base.differences:
            base.differences[self] = self._compare(base)
        return base.differences[self]

    def expect_changes(self, base: Commit) -> None:
        """Set git to work on `changes`."""
        if self not in base.differences:
            self.repo.start_early(*_DIFF, base.tree, "--")

    def _compare(self, base: Commit) -> Changes:
        fields = self.repo.run(*_DIFF, base.tree, "--").split("\0")
        for header, path in zip(fields[::2], fields[1::2], strict=False):
            if header.endswith("U"):
                self._on_conflict(path)
        if not any(LINK_MODE in header or header.endswith("U") for header in fields[::2]):
            base.same_links_as = self
        changes = self._with_edits({path: (old, new) for path, old, new in raw_diff(fields)})
        for path, (old, new) in changes.items():
            base.known[path] = old
            self.known.setdefault(path, new)
        return {path: (old, new) for path, (old, new) in changes.items() if old != new}

    def _with_edits(self, staged: Changes) -> Changes:
        return staged


class WorkTree(Index):
    """The files on disk, untracked ones too. What a sparse checkout leaves out is as the index has it."""

    where = CHECKED_OUT

    def __init__(self, repo: Repository, objects: Objects, watch: Watch) -> None:
        super().__init__(repo, objects)
        self._watch = watch

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        found = super().ids(paths)
        if UNHASHED not in found.values():
            return found
        unhashed = [path for path, blob in found.items() if blob == UNHASHED and self._can_hash(path)]
        hashed = dict(zip(unhashed, hash_files(self.repo, unhashed), strict=True))
        self.known.update(hashed)
        return found | hashed

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, EDITED if path in self._edits else CHECKED_OUT)

    def read(self, path: str, links: int = MAX_LINKS) -> bytes | None:
        """From the disk, ignored by git or not, and without waiting for git where that is possible."""
        data = read_from_disk(self.repo, path)
        is_left_out = data is None and self.repo.is_sparse and path not in self._edits
        return super().read(path, links) if is_left_out else data

    @cached_property
    def links(self) -> dict[str, str]:
        unedited = {path: blob for path, blob in self.listed_links.items() if path not in self._edits}
        no_files = [path for path, (_, on_disk) in self._edits.items() if on_disk is None]
        return unedited | dict.fromkeys(filter(self._target_on_disk, no_files), UNHASHED)

    def _target(self, link: str) -> str:
        """The disk has no link where a sparse checkout leaves it out, or where git writes links as plain files."""
        target = self._target_on_disk(link)
        return target if target or self.links[link] == UNHASHED else super()._target(link)

    def _target_on_disk(self, path: str) -> str:
        """Empty for anything but a link that itself lies in the work tree."""
        location = self.repo.on_disk(path)
        if os.path.islink(location) and self.repo.resolved(os.path.dirname(location)) == os.path.dirname(path):
            return os.readlink(location).replace(os.sep, "/")
        return ""

    def list_policy(self, paths: list[str]) -> None:
        """Git is asked only for what a sparse checkout may have left out."""
        if self.repo.is_sparse:
            super().list_policy(paths)

    def policy_files(self, folder: str) -> list[str]:
        return sorted({*files_on_disk(self.repo, folder), *super().policy_files(folder)})

    def _can_hash(self, path: str) -> bool:
        """Git would fail on a file that it may not read, and wait for ever on a pipe."""
        location = self.repo.on_disk(path)
        return os.path.isfile(location) and os.access(location, os.R_OK)

    def _listing(self, paths: Collection[str]) -> str:
        started = None if paths else self._watch.listing
        return (started or self.repo.start_listing(*paths)).output()

    def _on_conflict(self, path: str) -> None:
        """The file on disk is what counts."""

    def _present(self, listed: dict[str, str], is_wanted: Callable[[str], bool]) -> dict[str, str]:
        for path, (_, edited) in self._edits.items():
            if edited and is_wanted(path):
                listed[path] = edited
            else:
                listed.pop(path, None)
        return listed

    def _with_edits(self, staged: Changes) -> Changes:
        changes = dict(staged)
        for path, (in_index, on_disk) in self._edits.items():
            in_base = staged[path][0] if path in staged else in_index
            changes[path] = (in_base, on_disk)
        return changes

    @cached_property
    def _edits(self) -> Changes:
        """The index's blob, and `UNHASHED` or `None`, of each path at which the disk differs from the index."""
        listing = "" if self.repo.is_sparse else self._whole_listing()
        self._refuse_pipes(listing)
        unusual = [] if self.repo.is_sparse else self._unusual_records
        marked = [record.partition("\t")[2] for record in unusual if record.startswith(_HIDDEN_FROM_STATUS)]
        hidden = list(filter(self._is_file, marked))
        edits = self._status_edits()
        doubtful = {*hidden, *self._denied_paths()}
        if not doubtful:
            return edits
        in_index = self._parsed(self._every_record())
        return {path: (in_index[path], UNHASHED) for path in doubtful & in_index.keys()} | edits

    @cached_property
    def _status(self) -> list[str]:
        return self._watch.status.output().split("\0")

    def ignored_at_start(self) -> list[str] | None:
        if not self._watch.with_ignored:
            return None
        return [record.removeprefix("! ") for record in self._status if record.startswith("!")]

    def _status_edits(self) -> Changes:
        """Reads `git status --porcelain=v2`, where `1` is a changed file, `u` a conflict and `?` an untracked file."""
        edits: Changes = {}
        for record in self._status:
            if record.startswith("1") and record[3] != ".":
                _, _, _, _, index_mode, disk_mode, _, index_blob, path = record.split(" ", 8)
                edits[path] = (blob_if_file(index_mode, index_blob), blob_if_file(disk_mode, UNHASHED))
            elif record.startswith(("u", "?")):
                fields_before_path = 10 if record[0] == "u" else 1
                path = record.split(" ", fields_before_path)[-1]
                edits[path] = (None, UNHASHED if self._is_file(path) else None)
        return edits

    def _denied_paths(self) -> list[str]:
        """Git takes a tracked file in a folder that it may not enter for unchanged, and only complains."""
        complaints = self._watch.status.complaints.splitlines()
        return [line.rpartition(": ")[0] for line in complaints if line.endswith(": Permission denied")]

    def _refuse_pipes(self, listing: str) -> None:
        """`git status` would wait for ever on a pipe in the place of a file that it reads itself."""
        paths = list(_READ_BY_STATUS)
        for match in _IN_A_SUBFOLDER.finditer(listing):
            start = listing.rfind("\t", 0, match.start()) + 1
            paths.append(listing[start : match.end() - 1])
        for path in paths:
            with suppress(OSError):
                if stat.S_ISFIFO(os.lstat(self.repo.on_disk(path)).st_mode):
                    raise RatchetError(f"{path} is a pipe, on which git would wait for ever; make it a file")

    def _is_file(self, path: str) -> bool:
        if self.repo.boundary.is_in_git_folder(path):
            return False
        try:
            return stat.S_ISREG(os.lstat(self.repo.on_disk(path)).st_mode)
        except PermissionError:
            return True
        except OSError:
            return False


def files_on_disk(repo: Repository, folder: str) -> list[str]:
    """The paths of what a folder holds. None where it is absent or may not be read."""
    location = repo.on_disk(folder)
    if not os.path.isdir(location) or repo.resolved(location) is None:
        return []
    return [folder + name for name in os.listdir(location)]


def read_from_disk(repo: Repository, path: str) -> bytes | None:
    """Raises for a path that may not be read."""
    found = repo.boundary.read(path, MAX_BYTES)
    if found is None:
        return None
    data, size = found
    return whole(Source(path, data, size))
