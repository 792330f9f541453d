"""Sets of files, path to blob, and a commit as one. Symlinks and submodules are no files."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.folders import below, folder_of, name_of
from ratchets.git.links import follow
from ratchets.git.objects import STORED, Blob, Objects
from ratchets.git.repository import Repository
from ratchets.languages.source import Source

FILE, _LINK = "100", "120"
"""How a mode starts."""
_LIST_TREE = ("ls-tree", "-r", "-z")
_FEW_PATHS = 50
MAX_LINKS = 8
LINK_MODE = "120000 "
_LONGEST_TARGET = 4096
UNHASHED = "-"
"""The id of an edited file until it is needed, and of one that cannot be read."""

Changes = dict[str, tuple[str | None, str | None]]
"""The base's and the head's blob of each path that may differ."""


def blob_if_file(mode: str, blob_id: str) -> str | None:
    return blob_id if mode.startswith(FILE) else None


def raw_diff(fields: Iterable[str]) -> Iterator[tuple[str, str | None, str | None]]:
    """Path, old blob and new blob of each record in git's `--raw -z --no-renames` format."""
    pairs = iter(fields)
    for header, path in zip(pairs, pairs, strict=False):
        old_mode, new_mode, old, new, _ = header.lstrip("\n:").split()
        yield path, blob_if_file(old_mode, old), blob_if_file(new_mode, new)


def _records_ending(listing: str, ending: str) -> Iterator[str]:
    end = listing.find(f"{ending}\0")
    while end >= 0:
        yield listing[listing.rfind("\0", 0, end) + 1 : end + len(ending)]
        end = listing.find(f"{ending}\0", end + 1)


class Snapshot:
    """Git is asked as little as possible: for a few paths by name, and for the whole listing at most once."""

    where = STORED
    _plain_record = FILE
    """How the record of a plain file starts."""
    _mode_at = 0
    _id_at = 0
    """Where a record of the listing has its mode and its blob id."""

    def __init__(self, repo: Repository, objects: Objects) -> None:
        self.repo = repo
        self.objects = objects
        self.known: dict[str, str | None] = {}
        """The ids that have been learnt, with `None` where there is no file."""
        self._all_text: str | None = None
        self._by_names: dict[tuple[str, ...], set[str]] = {}
        self._all_records: list[str] | None = None
        self._files: dict[str, str] | None = None
        self._by_endings: dict[tuple[str, ...], list[str]] = {}
        self._sorted_by_endings: dict[tuple[str, ...], list[str]] = {}
        self._policy: dict[str, str | None] = {}
        self._policy_links: dict[str, str] = {}
        self._policy_folders: tuple[str, ...] = ()
        self._targets: dict[str, str] = {}

    def changes(self, base: "Commit") -> Changes:
        raise NotImplementedError

    def ignored_at_start(self) -> list[str] | None:
        """The files and folders that matched an ignore pattern when the command began, if git was asked."""
        return None

    @property
    def files(self) -> dict[str, str]:
        """The blob id of every file."""
        if self._files is None:
            self._files = self._list_files()
        return self._files

    @files.setter
    def files(self, files: dict[str, str]) -> None:
        self._files = files

    @property
    def has_listed_files(self) -> bool:
        """Whether `files` costs nothing any more."""
        return self._files is not None

    def tracked_count(self) -> int:
        """How many paths git lists."""
        return len(self._every_record()) - 1

    def ending_with(self, endings: tuple[str, ...]) -> list[str]:
        """Quicker than `files`, where most files are not source."""
        if endings not in self._by_endings:
            self._by_endings[endings] = self._find_endings(endings)
        return self._by_endings[endings]

    def in_folder(self, folder: str, endings: tuple[str, ...]) -> Collection[str]:
        """The files with these endings, at any depth. Each of many packages pays only for its own."""
        paths = self.files if "" in endings else self.ending_with(endings)
        if not folder:
            return paths
        if endings not in self._sorted_by_endings:
            self._sorted_by_endings[endings] = sorted(paths)
        return below(folder, self._sorted_by_endings[endings])

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        """The blob ids of those paths that are files."""
        unknown = list(filterfalse(self.known.__contains__, paths))
        if unknown:
            listed = self._files_among(unknown)
            self.known.update(zip(unknown, map(listed.get, unknown), strict=True))
        known = self.known
        return {path: blob for path in paths if (blob := known[path])}

    def versions(self, paths: Collection[str]) -> list[str | None]:
        """For each path, a name for the file as it is here: its blob id and then its path. `None` if it is no file."""
        ids = self.ids(paths)
        return [ids[path] + path if path in ids else None for path in paths]

    def may_hold(self, words: Collection[str], paths: Collection[str], endings: Collection[str]) -> Collection[str]:
        """At least those of these files that hold a word or are not plain ASCII. Each has one of the `endings`."""
        return paths

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, self.where)

    def source(self, path: str) -> Source | None:
        blob_id = self.ids([path]).get(path)
        return self.objects.source(self.blob(path, blob_id)) if blob_id else None

    @cached_property
    def listed_links(self) -> dict[str, str]:
        """The blob id of each symlink that git lists."""
        return self._parsed(self._unusual_records, _LINK)

    @cached_property
    def _unusual_records(self) -> list[str]:
        """All but those of plain files, found without splitting the listing."""
        listing = self._whole_listing()
        first = listing[: max(listing.find("\0"), 0)]
        others = re.findall(f"\0(?!{self._plain_record})([^\0]+)", listing)
        return others if first.startswith(self._plain_record) else [first, *others]

    @cached_property
    def links(self) -> dict[str, str]:
        """The blob id of every symlink."""
        return self.listed_links

    def resolved(self, path: str) -> str | None:
        """Where a path ends up, links followed. `None` if that is outside the repository."""
        return follow(path, self.links, self._known_target) if self.links else path

    def _known_target(self, link: str) -> str:
        if link not in self._targets:
            self._targets[link] = self._target(link)
        return self._targets[link]

    def _target(self, link: str) -> str:
        """Empty for a link that no system could follow."""
        source = self.objects.source(Blob(link, self.links[link], STORED))
        if source.size > _LONGEST_TARGET or b"\0" in source.data:
            return ""
        return os.fsdecode(source.data)

    def read(self, path: str, links: int = MAX_LINKS) -> bytes | None:
        """A file of the policy, such as the configuration, which may be a symlink to another in the repository."""
        if "\0" in path:
            return None
        if not path.startswith(self._policy_folders) and path not in self._policy:
            self.list_policy([path])
        blob_id = self._policy.get(path) or self._policy_links.get(path)
        if not blob_id:
            return None
        data = whole(self.objects.source(Blob(path, blob_id, STORED)))
        if path not in self._policy_links:
            return data
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(data)))
        if links == 0 or target.startswith(("/", "..")):
            return None
        return self.read(target, links - 1)

    def list_policy(self, paths: list[str]) -> None:
        """Prepare to `read` these files, and those in these folders, with one call of git."""
        records = self._records(paths)
        self._policy |= dict.fromkeys(paths) | self._parsed(records)
        self._policy_links |= self._parsed(records, _LINK)
        self._policy_folders += tuple(path for path in paths if path.endswith("/"))

    def policy_files(self, folder: str) -> list[str]:
        """The paths in a folder of the policy, for `read`."""
        if not folder.startswith(self._policy_folders):
            self.list_policy([folder])
        return sorted(path for path, blob in self._policy.items() if blob and folder_of(path) == folder)

    def named(self, names: tuple[str, ...]) -> Collection[str]:
        """The files, links too, that have one of these names. It searches git's listing, and does not parse it."""
        if names not in self._by_names:
            listing = self._whole_listing()
            records = [record for name in names for record in _records_ending(listing, name)]
            listed = self._parsed(records) | self._parsed(records, _LINK)
            self._policy |= self._parsed(records)
            present = self._present(listed, lambda path: path.endswith(names))
            self._by_names[names] = {path for path in present if name_of(path) in names}
        return self._by_names[names]

    def _whole_listing(self) -> str:
        if self._all_text is None:
            self._all_text = self._listing(())
        return self._all_text

    def _listing(self, paths: Collection[str]) -> str:
        """Git's records of these paths, or of all. Each ends with a tab, a path and a NUL."""
        raise NotImplementedError

    def _present(self, listed: dict[str, str], is_wanted: Callable[[str], bool]) -> dict[str, str]:
        """The files of the snapshot that `is_wanted` asks for, given those of them that git listed."""
        return listed

    def _records(self, paths: Collection[str]) -> list[str]:
        return self._listing(paths).split("\0")

    def _every_record(self) -> list[str]:
        if self._all_records is None:
            self._all_records = self._whole_listing().split("\0")
        return self._all_records

    def _parsed(self, records: Iterable[str], mode: str = FILE) -> dict[str, str]:
        """The blob id by path, of the records with that mode."""
        mode_at = self._mode_at
        start = self._id_at
        end = start + self.repo.id_length
        return {
            record[record.find("\t") + 1 :]: record[start:end] for record in records if record.startswith(mode, mode_at)
        }

    def _list_files(self) -> dict[str, str]:
        return self._present(self._parsed(self._every_record()), lambda path: True)

    def _files_among(self, paths: list[str]) -> dict[str, str]:
        """The blob ids of at least those of these paths that are files."""
        if len(paths) > _FEW_PATHS or self.has_listed_files or self._all_records is not None:
            return self.files
        return self._present(self._parsed(self._records(paths)), paths.__contains__)

    def _find_endings(self, endings: tuple[str, ...]) -> list[str]:
        for earlier_endings, paths in self._by_endings.items():
            if set(endings) <= set(earlier_endings):
                return [path for path in paths if path.endswith(endings)]
        last_letters = {ending[-1] for ending in endings}  # Looking one up is quicker than trying many endings.
        alike = [record for record in self._every_record() if record[-1:] in last_letters]
        listed = self._parsed([record for record in alike if record.endswith(endings)])
        found = self._present(listed, lambda path: path.endswith(endings))
        self.known = found | self.known
        return list(found)


class Commit(Snapshot):
    _id_at = len("100644 blob ")

    def __init__(self, repo: Repository, objects: Objects, commit: str | None) -> None:
        """`None` is the empty tree before the first commit."""
        super().__init__(repo, objects)
        self.id = commit
        self.differences: dict[Snapshot, Changes] = {}
        """The changes of each head that was compared with this commit."""
        self.tree = commit or repo.run("hash-object", "-t", "tree", "--stdin").strip()
        self.same_links_as: Snapshot | None = None
        """A head for which git lists the same symlinks, so that it need not list this commit."""

    @cached_property
    def links(self) -> dict[str, str]:
        return (self.same_links_as or self).listed_links

    def _list_files(self) -> dict[str, str]:
        """Where a head has been listed and compared with this commit, git need not list it again."""
        for head, changes in self.differences.items():
            if head.has_listed_files:
                return _undone(head.files, changes)
        return super()._list_files()

    def _listing(self, paths: Collection[str]) -> str:
        return self.repo.start(*_LIST_TREE, self.tree, "--", *paths, verbose=True).output()

    def expect_policy(self, paths: list[str]) -> None:
        """Set git to work on `list_policy`, and on reading the files."""
        self.repo.start_early(*_LIST_TREE, self.tree, "--", *paths, verbose=True)
        self.objects.expect()


def _undone(head_files: dict[str, str], changes: Changes) -> dict[str, str]:
    """The base's files, from the head's."""
    files = dict(head_files)
    for path, (old, _) in changes.items():
        if old:
            files[path] = old
        else:
            files.pop(path, None)
    return files


def whole(source: Source) -> bytes:
    try:
        return source.data
    except Unmeasurable as error:
        raise RatchetError(f"{source.path}: {error}") from error
