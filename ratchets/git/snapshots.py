"""Sets of files, path to blob: a commit, the index and the work tree. Symlinks and submodules are no files."""

import os
import posixpath
import re
import stat
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.git.objects import CHECKED_OUT, EDITED, STORED, Blob, Objects, hash_files
from ratchets.git.repository import Call, Repository
from ratchets.languages.source import MAX_BYTES, Source

_FILE, _LINK = "100", "120"
"""How a mode starts."""
_FEW_PATHS = 50
_MAX_LINKS = 8
UNHASHED = "-"
"""The id of an edited file until it is needed, and of one that cannot be read."""

Changes = dict[str, tuple[str | None, str | None]]
"""The base's and the head's blob of each path that may differ."""


def raw_diff(fields: Iterable[str]) -> Iterator[tuple[str, str | None, str | None]]:
    """Path, old blob and new blob of each record in git's `--raw -z --no-renames` format."""
    pairs = iter(fields)
    for header, path in zip(pairs, pairs, strict=False):
        old_mode, new_mode, old, new, _ = header.lstrip("\n:").split()
        yield path, old if old_mode.startswith(_FILE) else None, new if new_mode.startswith(_FILE) else None


class Snapshot:
    where = STORED

    def __init__(self, repo: Repository, objects: Objects) -> None:
        self.repo, self.objects = repo, objects
        self.known: dict[str, str | None] = {}
        """What has been learnt without listing every file."""

    def _entries(self, paths: Collection[str]) -> Iterable[tuple[str, str, str]]:
        """Path, mode and id; of every entry where no path is given."""
        raise NotImplementedError

    def changes(self, base: "Commit") -> Changes:
        raise NotImplementedError

    @cached_property
    def files(self) -> dict[str, str]:
        return {path: blob for path, mode, blob in self._entries(()) if mode.startswith(_FILE)}

    @cached_property
    def by_ending(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in self.files:
            groups.setdefault(path[path.rfind(".") :], []).append(path)
        return groups

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        """The blob ids of those paths that are files."""
        unknown = [path for path in paths if path not in self.known]
        if len(unknown) > _FEW_PATHS or (unknown and "files" in vars(self)):
            self.known.update(zip(unknown, map(self.files.get, unknown), strict=True))
        elif unknown:
            listed = {path: blob for path, mode, blob in self._entries(unknown) if mode.startswith(_FILE)}
            self.known.update(zip(unknown, map(listed.get, unknown), strict=True))
        return {path: blob for path in paths if (blob := self.known[path])}

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, self.where)

    def source(self, path: str) -> Source | None:
        blob_id = self.ids([path]).get(path)
        return self.objects.source(self.blob(path, blob_id)) if blob_id else None

    def read(self, path: str, links: int = _MAX_LINKS) -> bytes | None:
        """A file of the policy, such as the configuration, which may be a symlink to another in the repository."""
        entries = [(path, _FILE, known)] if (known := self.known.get(path)) else self._entries([path])
        for name, mode, blob_id in entries:
            if name == path and mode.startswith((_FILE, _LINK)):
                data = _whole(self.objects.source(Blob(path, blob_id, STORED)))
                if mode.startswith(_FILE):
                    return data
                target = posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(data)))
                return self.read(target, links - 1) if links and not target.startswith(("/", "..")) else None
        return None


class Commit(Snapshot):
    def __init__(self, repo: Repository, objects: Objects, commit: str | None) -> None:
        """`None` is the empty tree before the first commit."""
        super().__init__(repo, objects)
        self.id = commit
        self.differences: dict[Snapshot, Changes] = {}
        self.tree = commit or repo.run("hash-object", "-t", "tree", "--stdin").strip()

    def _entries(self, paths: Collection[str]) -> Iterable[tuple[str, str, str]]:
        for record in self.repo.run("ls-tree", "-r", "-z", self.tree, "--", *paths).split("\0")[:-1]:
            header, _, path = record.partition("\t")
            yield path, header[:6], header[header.rfind(" ") + 1 :]


class Index(Snapshot):
    """What `git commit` would commit."""

    def _entries(self, paths: Collection[str]) -> Iterable[tuple[str, str, str]]:
        for record in self.repo.run("ls-files", "--stage", "-z", "--", *paths).split("\0")[:-1]:
            header, _, path = record.partition("\t")
            if header[-1] != "0":
                self._on_conflict(path)
            yield path, header[:6], header[7:-2]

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

    def __init__(self, repo: Repository, objects: Objects, status: Call) -> None:
        """`status` comes from `Repository.watching`."""
        super().__init__(repo, objects)
        self._status = status

    @cached_property
    def _edits(self) -> Changes:
        """The index's blob, and `UNHASHED` or `None`, of each path at which the disk differs from the index."""
        edits: Changes = {}
        overlooked = self._overlooked()
        for record in self._status.output().split("\0"):
            if record.startswith("1") and record[3] != ".":
                _, _, _, _, staged_mode, mode, _, staged, path = record.split(" ", 8)
                edits[path] = (
                    staged if staged_mode.startswith(_FILE) else None,
                    UNHASHED if mode[:3] == _FILE else None,
                )
            elif record.startswith(("u", "?")):
                path = record.split(" ", 10 if record[0] == "u" else 1)[-1]
                edits[path] = (None, UNHASHED if _is_file(self.repo.on_disk(path)) else None)
        # Git takes a tracked file in a folder that it may not enter for unchanged.
        complaints = self._status.complaints.splitlines()
        denied = [line.rpartition(": ")[0] for line in complaints if line.endswith(": Permission denied")]
        if doubtful := {*overlooked, *denied}:
            for path, mode, staged in super()._entries(doubtful if len(doubtful) <= _FEW_PATHS else ()):
                if path in doubtful and mode.startswith(_FILE):
                    edits.setdefault(path, (staged, UNHASHED))
        return edits

    def _overlooked(self) -> list[str]:
        """Files on disk that are marked assume-unchanged or skip-worktree, whose edits `git status` hides."""
        listing = "" if self.repo.is_sparse else self.repo.run("ls-files", "-v", "-z")
        return [path for path in re.findall("\0[a-zS] ([^\0]*)", f"\0{listing}") if _is_file(self.repo.on_disk(path))]

    def _on_conflict(self, path: str) -> None:
        """The file on disk is what counts."""

    def _entries(self, paths: Collection[str]) -> Iterable[tuple[str, str, str]]:
        staged = list(super()._entries(paths))
        edits = self._edits
        yield from (entry for entry in staged if entry[0] not in edits)
        yield from ((path, _FILE, UNHASHED) for path in paths or edits if path in edits and edits[path][1])

    def _overlay(self, staged: Changes) -> Changes:
        return staged | {path: (staged.get(path, edit)[0], edit[1]) for path, edit in self._edits.items()}

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        found = super().ids(paths)
        unhashed = [p for p, blob in found.items() if blob == UNHASHED and os.access(self.repo.on_disk(p), os.R_OK)]
        hashed = dict(zip(unhashed, hash_files(self.repo, unhashed), strict=True))
        self.known.update(hashed)
        return found | hashed

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, EDITED if path in self._edits else CHECKED_OUT)

    def read(self, path: str, links: int = _MAX_LINKS) -> bytes | None:
        """From the disk, ignored by git or not, and without waiting for git where that is possible."""
        data = read_from_disk(self.repo, path)
        left_out = data is None and self.repo.is_sparse and path not in self._edits
        return super().read(path, links) if left_out else data


def read_from_disk(repo: Repository, path: str) -> bytes | None:
    real = os.path.realpath(repo.on_disk(path))
    if not os.path.isfile(real):
        return None
    if not real.startswith(os.path.join(os.path.realpath(repo.root), "")):
        raise RatchetError(f"{path} is a link that leaves the repository; put the file itself there")
    try:
        with open(real, "rb") as file:
            return _whole(Source(path, file.read(MAX_BYTES), os.path.getsize(real)))
    except OSError as error:
        raise RatchetError(f"{path} cannot be read ({error.strerror}); fix its permissions") from error


def _is_file(location: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(location).st_mode)
    except PermissionError:
        return True
    except OSError:
        return False


def _whole(source: Source) -> bytes:
    try:
        return source.data
    except Unmeasurable as error:
        raise RatchetError(f"{source.path}: {error}") from error
