"""Sets of files, path to blob: a commit, the index and the work tree. Symlinks and submodules are no files."""

import os
import posixpath
import re
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.git.objects import CHECKED_OUT, EDITED, STORED, Blob, Objects, hash_files
from ratchets.git.repository import Repository, Watch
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
    _mode_at = _id_at = 0
    """Where a record has its mode and its blob id."""

    def __init__(self, repo: Repository, objects: Objects) -> None:
        self.repo, self.objects = repo, objects
        self.known: dict[str, str | None] = {}
        """The ids that have been learnt, with `None` where there is no file."""
        self._by_endings: dict[tuple[str, ...], list[str]] = {}
        self._policy: dict[str, str | None] = {}
        self._policy_links: dict[str, str] = {}
        self._policy_folders: tuple[str, ...] = ()

    def _listing(self, paths: Collection[str]) -> str:
        """Git's records of these paths, or of all. Each ends with a tab, a path and a NUL."""
        raise NotImplementedError

    def _records(self, paths: Collection[str]) -> list[str]:
        return self._listing(paths).split("\0")

    def _parsed(self, records: Iterable[str], mode: str = _FILE) -> dict[str, str]:
        at, start, end = self._mode_at, self._id_at, self._id_at + self.repo.id_length
        return {record[record.find("\t") + 1 :]: record[start:end] for record in records if record.startswith(mode, at)}

    def _present(self, listed: dict[str, str], is_wanted: Callable[[str], bool]) -> dict[str, str]:
        """The files of the snapshot, given those that git listed for a question."""
        return listed

    def changes(self, base: "Commit") -> Changes:
        raise NotImplementedError

    @cached_property
    def _whole_listing(self) -> str:
        return self._listing(())

    @cached_property
    def _all_records(self) -> list[str]:
        return self._whole_listing.split("\0")

    @cached_property
    def files(self) -> dict[str, str]:
        return self._present(self._parsed(self._all_records), bool)

    def ending_with(self, endings: tuple[str, ...]) -> list[str]:
        """Quicker than `files`, where most files are not source."""
        if endings in self._by_endings:
            return self._by_endings[endings]
        if wider := next((known for known in self._by_endings if {*endings} <= {*known}), None):
            paths = [path for path in self._by_endings[wider] if path.endswith(endings)]
        else:
            listed = self._parsed([record for record in self._all_records if record.endswith(endings)])
            found = self._present(listed, lambda path: path.endswith(endings))
            self.known, paths = {**found, **self.known}, list(found)
        return self._by_endings.setdefault(endings, paths)

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        """The blob ids of those paths that are files."""
        if unknown := list(filterfalse(self.known.__contains__, paths)):
            is_few = len(unknown) <= _FEW_PATHS and not vars(self).keys() & {"_all_records", "files"}
            listed = self._present(self._parsed(self._records(unknown)), unknown.__contains__) if is_few else self.files
            self.known.update(zip(unknown, map(listed.get, unknown), strict=True))
        known = self.known
        return {path: blob for path in paths if (blob := known[path])}

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, self.where)

    def source(self, path: str) -> Source | None:
        blob_id = self.ids([path]).get(path)
        return self.objects.source(self.blob(path, blob_id)) if blob_id else None

    def read(self, path: str, links: int = _MAX_LINKS) -> bytes | None:
        """A file of the policy, such as the configuration, which may be a symlink to another in the repository."""
        if not path.startswith(self._policy_folders) and path not in self._policy:
            self.list_policy([path])
        blob_id = self._policy.get(path) or self._policy_links.get(path)
        data = _whole(self.objects.source(Blob(path, blob_id, STORED))) if blob_id else None
        if data is None or path not in self._policy_links:
            return data
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(data)))
        return self.read(target, links - 1) if links and not target.startswith(("/", "..")) else None

    def list_policy(self, paths: list[str]) -> None:
        """Prepare to `read` these files, and those in these folders, with one call of git."""
        records = self._records(paths)
        self._policy |= dict.fromkeys(paths) | self._parsed(records)
        self._policy_links |= self._parsed(records, _LINK)
        self._policy_folders += tuple(path for path in paths if path.endswith("/"))


class Commit(Snapshot):
    _id_at = len("100644 blob ")

    def __init__(self, repo: Repository, objects: Objects, commit: str | None) -> None:
        """`None` is the empty tree before the first commit."""
        super().__init__(repo, objects)
        self.id = commit
        self.differences: dict[Snapshot, Changes] = {}
        self.tree = commit or repo.run("hash-object", "-t", "tree", "--stdin").strip()

    @cached_property
    def files(self) -> dict[str, str]:
        """Where a head has been listed and compared with it, git need not list it again."""
        for head, changes in self.differences.items():
            if "files" in vars(head):
                files = head.files | {path: old for path, (old, _) in changes.items() if old}
                for path in (path for path, (old, _) in changes.items() if not old):
                    files.pop(path, None)
                return files
        return self._parsed(self._all_records)

    def _listing(self, paths: Collection[str]) -> str:
        return self.repo.start("ls-tree", "-r", "-z", self.tree, "--", *paths, verbose=True).output()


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
