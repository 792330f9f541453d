"""A checkout of the base: the work tree, with the branch's changes undone.

A file that the branch left alone is copied, so it has the same line ends and filtered content in both runs, a sparse
checkout stays sparse, and a partial clone fetches little. The others are written from git's objects, with no filter.
"""

import json
import os
import posixpath
import time
from contextlib import suppress
from typing import NamedTuple

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.folders import folder_of
from ratchets.git.checkout import read_from_disk
from ratchets.git.repository import Repository
from ratchets.running import installed
from ratchets.running.branch import Branch
from ratchets.running.ignored import MOST_BYTES, MOST_FILES, MYPY_CACHE, NODE_MODULES, Ignored, walk
from ratchets.running.mirror import Mirror
from ratchets.running.plan import Plan
from ratchets.running.settings import is_settings

_EXECUTABLE, _LINK, _SUBMODULE = "100755", "120000", "160000"
_SNIFFED_BYTES = 8000
_MANIFEST_SETTINGS = ("scripts", "eslintConfig", "eslintIgnore", "prettier", "stylelint", "xo", "knip")
"""The rest of a `package.json`, such as `exports`, is the package's code."""


class Entry(NamedTuple):
    """One of the base's files, links or submodules."""

    mode: str
    id: str
    path: str


def write(mirror: Mirror, plan: Plan, ignored: Ignored) -> None:
    entries = _entries(mirror)
    tracked = {entry.path for entry in entries}
    _copy_ignored(mirror, [path for path in ignored.others if path not in tracked and _has_a_place(mirror, path)])
    _link_installed(mirror, ignored)
    _write_from_git(mirror, _copy_unchanged(mirror, entries))
    _lay_over(mirror, plan)
    if plan.has_heads_layout:
        _move_as_the_branch_did(mirror)
    for path in filter(is_settings, {*tracked, *ignored.others, *plan.settings}):
        mirror.translate_file(mirror.on_disk(path))  # A setting may name the work tree by its absolute path.
    mirror.make_folder(mirror.on_disk(plan.folder))


def _entries(mirror: Mirror) -> list[Entry]:
    repo, entries = mirror.branch.repo, []
    for record in repo.run("ls-tree", "-r", "-z", mirror.branch.base.tree).split("\0")[:-1]:
        header, _, path = record.partition("\t")
        mode, _, blob_id = header.split()
        if {"", ".", ".."} & set(path.replace(os.sep, "/").split("/")) or repo.boundary.is_in_git_folder(path):
            raise RatchetError(f"the base holds the path {path}, which git would not check out; name another base")
        entries.append(Entry(mode, blob_id, path))
    return entries


def _copy_ignored(mirror: Mirror, paths: list[str]) -> None:
    """All are measured first, since a link into one that is left out must lead to the work tree."""
    wanted = []
    for path in paths:
        files = _unless_too_large(mirror.branch.repo.on_disk(path))
        if files is not None:
            wanted += files
        elif posixpath.basename(path) != MYPY_CACHE:
            mirror.left_out.append(path)
    _copy_all(mirror, wanted)


def _link_installed(mirror: Mirror, ignored: Ignored) -> None:
    branch = mirror.branch
    for path in ignored.node_modules:
        if _has_a_place(mirror, path):
            installed.link_node_modules(mirror, branch.repo.on_disk(path), mirror.on_disk(branch.place_at_base(path)))
    for path in ignored.venvs:
        installed.link_venv(mirror, branch.repo.on_disk(path), mirror.on_disk(branch.place_at_base(path)))


def _has_a_place(mirror: Mirror, path: str) -> bool:
    """What was built or installed in a folder that the branch added is no part of the base."""
    return not mirror.branch.is_new_folder(folder_of(mirror.branch.place_at_base(path)))


def _unless_too_large(location: str) -> list[str] | None:
    files, size = [], 0
    for file in walk(location):
        files.append(file)
        with suppress(OSError):
            size += os.lstat(file).st_size
        if len(files) > MOST_FILES or size > MOST_BYTES:
            return None
    return files


def _copy_all(mirror: Mirror, sources: list[str]) -> None:
    for source in sources:
        path = os.path.relpath(source, mirror.branch.repo.root).replace(os.sep, "/")
        location = mirror.on_disk(mirror.branch.place_at_base(path))
        if os.path.basename(source) == NODE_MODULES and os.path.isdir(source):
            installed.link_node_modules(mirror, source, location)
        else:
            mirror.copy(source, location)


def _copy_unchanged(mirror: Mirror, entries: list[Entry]) -> list[Entry]:
    """Gives the entries that the work tree cannot supply."""
    branch, repo = mirror.branch, mirror.branch.repo
    copied: dict[str, Entry] = {}
    rest = []
    for entry in entries:
        is_unchanged_file = entry.mode != _LINK and entry.path not in branch.changes
        if entry.mode == _SUBMODULE:
            _copy_all(mirror, list(walk(repo.on_disk(entry.path))))
        elif is_unchanged_file and mirror.copy(repo.on_disk(entry.path), mirror.on_disk(entry.path)):
            copied[entry.path] = entry
        elif not _is_outside_sparse_checkout(mirror, entry.path):
            rest.append(entry)
    return rest + [copied[path] for path in branch.edited_meanwhile(copied)]


def _write_from_git(mirror: Mirror, entries: list[Entry]) -> None:
    branch = mirror.branch
    branch.head.ids([entry.path for entry in entries])  # One call of git for all of them.
    branch.base.objects.fetch([entry.id for entry in entries])
    for entry, data in zip(entries, _blobs(branch.repo, entries), strict=True):
        if entry.mode == _LINK:
            mirror.link(mirror.on_disk(entry.path), _link_target(mirror, entry.path, os.fsdecode(data)))
        else:
            _write_stored(mirror, entry, data)


def _is_outside_sparse_checkout(mirror: Mirror, path: str) -> bool:
    repo = mirror.branch.repo
    return repo.is_sparse and path not in mirror.branch.deleted and not os.path.lexists(repo.on_disk(path))


def _blobs(repo: Repository, entries: list[Entry]) -> list[bytes]:
    answer = os.fsencode(repo.run("cat-file", "--batch", feed="".join(f"{entry.id}\n" for entry in entries)))
    blobs, start = [], 0
    for entry in entries:
        end_of_header = answer.index(b"\n", start)
        size = answer[start:end_of_header].split()[-1]
        if not size.isdigit():
            raise RatchetError(f"git cannot supply the base's {entry.path}; in a partial clone, `git fetch --refetch`")
        blobs.append(answer[end_of_header + 1 : end_of_header + 1 + int(size)])
        start = end_of_header + int(size) + 2
    return blobs


def _link_target(mirror: Mirror, path: str, target: str) -> str:
    """A link that leaves the repository leads to the same place as from the work tree."""
    inside = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    if not os.path.isabs(target) and not f"{inside}/".startswith("../"):
        return target
    return mirror.translated(os.path.normpath(os.path.join(mirror.work_tree, inside)))


def _write_stored(mirror: Mirror, entry: Entry, data: bytes) -> None:
    """The file is dated after the head's, since caches that were copied along go by whole seconds and by size."""
    branch, location = mirror.branch, mirror.on_disk(entry.path)
    if b"\r" not in data and _is_checked_out_with_crlf(branch, branch.new_files.get(entry.path, entry.path)):
        data = data.replace(b"\n", b"\r\n")
    mirror.write(location, data, entry.mode == _EXECUTABLE)
    with suppress(OSError):
        later = max(time.time(), os.lstat(branch.repo.on_disk(entry.path)).st_mtime + 1)
        os.utime(location, (later, later))


def _is_checked_out_with_crlf(branch: Branch, path: str) -> bool:
    """Whether git turns the line ends of this file of the head, which has them as CRLF only on the disk."""
    if not branch.head.ids([path]):
        return False
    start, _ = branch.repo.boundary.read(path, _SNIFFED_BYTES) or (b"", 0)
    if b"\r\n" not in start:
        return False
    with suppress(Unmeasurable):
        as_committed = branch.head.source(path)
        return as_committed is not None and b"\r\n" not in as_committed.data
    return False


def _lay_over(mirror: Mirror, plan: Plan) -> None:
    repo = mirror.branch.repo
    for place, path in plan.settings.items():
        if path is None:
            mirror.remove(mirror.on_disk(place))
        elif posixpath.basename(path) == "package.json":
            _merge_manifest(mirror, path, mirror.on_disk(place))
        else:
            mirror.copy(repo.on_disk(path), mirror.on_disk(place))
    for place, path in plan.from_head.items():
        mirror.remove(mirror.on_disk(place))
        mirror.copy(repo.on_disk(path), mirror.on_disk(place))


def _move_as_the_branch_did(mirror: Mirror) -> None:
    """A new `__init__.py` belongs to the layout too. It stays empty."""
    for new, old in mirror.branch.old_files.items():
        mirror.copy(mirror.on_disk(old), mirror.on_disk(new))
        mirror.remove(mirror.on_disk(old))
    for path in mirror.branch.added.difference(mirror.branch.old_files):
        if posixpath.basename(path) == "__init__.py":
            mirror.write(mirror.on_disk(path), b"")


def _merge_manifest(mirror: Mirror, path: str, location: str) -> None:
    repo = mirror.branch.repo
    try:
        with open(location, "rb") as file:
            base = dict(json.load(file))
        head = dict(json.loads(read_from_disk(repo, path) or b""))
    except (OSError, ValueError, TypeError, RecursionError):
        mirror.copy(repo.on_disk(path), location)
        return
    merged = {key: value for key, value in base.items() if key not in _MANIFEST_SETTINGS}
    merged |= {key: value for key, value in head.items() if key in _MANIFEST_SETTINGS}
    if merged != base:
        mirror.write(location, json.dumps(merged, indent=2).encode())
