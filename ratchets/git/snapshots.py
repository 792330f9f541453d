"""Sets of files, path to blob, and a commit as one. Symlinks and submodules are no files."""

import os
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.git.objects import STORED, Blob, Objects
from ratchets.git.repository import Repository
from ratchets.languages.source import Source

FILE, _LINK = "100", "120"
"""How a mode starts."""
_FEW_PATHS = 50
MAX_LINKS = 8
UNHASHED = "-"
"""The id of an edited file until it is needed, and of one that cannot be read."""

Changes = dict[str, tuple[str | None, str | None]]
"""The base's and the head's blob of each path that may differ."""


def raw_diff(fields: Iterable[str]) -> Iterator[tuple[str, str | None, str | None]]:
    """Path, old blob and new blob of each record in git's `--raw -z --no-renames` format."""
    pairs = iter(fields)
    for header, path in zip(pairs, pairs, strict=False):
        old_mode, new_mode, old, new, _ = header.lstrip("\n:").split()
        yield path, old if old_mode.startswith(FILE) else None, new if new_mode.startswith(FILE) else None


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

    def _parsed(self, records: Iterable[str], mode: str = FILE) -> dict[str, str]:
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

    def read(self, path: str, links: int = MAX_LINKS) -> bytes | None:
        """A file of the policy, such as the configuration, which may be a symlink to another in the repository."""
        if not path.startswith(self._policy_folders) and path not in self._policy:
            self.list_policy([path])
        blob_id = self._policy.get(path) or self._policy_links.get(path)
        data = whole(self.objects.source(Blob(path, blob_id, STORED))) if blob_id else None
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


def whole(source: Source) -> bytes:
    try:
        return source.data
    except Unmeasurable as error:
        raise RatchetError(f"{source.path}: {error}") from error
