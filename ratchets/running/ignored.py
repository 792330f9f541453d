"""What the work tree holds beside the files that git knows: installed packages, generated files and caches."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ratchets.folders import folder_of
from ratchets.running.branch import Branch

NODE_MODULES, VENV_MARK = "node_modules", "pyvenv.cfg"
TYPESCRIPT_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
MOST_FILES, MOST_BYTES = 20_000, 500_000_000
"""An ignored folder that holds more is not copied."""

MYPY_CACHE = ".mypy_cache"
"""Worth copying: mypy checks each entry against its source, wherever that lies."""
_STATE = re.compile(
    r"\.git|__pycache__|\.(?:ruff|pytest|import_linter|ty)_cache|\.(?:eslint|stylelint)cache|.*\.tsbuildinfo"
    r"|\.dmypy\.json|\.hypothesis|\.tox|\.nox|\.turbo|\.nx|\.coverage|\.DS_Store|\.idea|.*\.sw[op]"
)
"""Names of what tools write as they run. It is about the head, so the base does without it."""
_IN_NODE_MODULES = re.compile(r"(?:.*?/)??node_modules(?=/)")


class Ignored(NamedTuple):
    """Paths from the root. Any of them may be a link, so none ends with a slash."""

    node_modules: list[str]
    venvs: list[str]
    others: list[str]
    """Files, and folders that are ignored as a whole."""

    def is_installed(self, path: str) -> bool:
        return path.startswith(tuple(f"{folder}/" for folder in (*self.node_modules, *self.venvs)))


def find(branch: Branch) -> Ignored:
    listing = branch.repo.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return _sorted_out(branch, {path.removesuffix("/") for path in listing.split("\0") if path})


def at_start(branch: Branch) -> Ignored:
    """As `find`, mostly without a second walk of the work tree. Only that walk names a folder of ignored files."""
    listed = branch.head.ignored_at_start()
    if listed is None:
        return find(branch)
    paths = {path.removesuffix("/") for path in listed if not _is_in_state(path)}
    if all(branch.has_folder(folder_of(path)) for path in paths):
        return _sorted_out(branch, paths)
    return find(branch)


def _is_in_state(path: str) -> bool:
    return any(map(is_state, path.split("/")))


def _sorted_out(branch: Branch, listed: set[str]) -> Ignored:
    repo = branch.repo
    paths = listed | _installed_unignored(branch)
    ignored = Ignored([], [], [])
    for path in _outermost(paths):
        if posixpath.basename(path) == NODE_MODULES and os.path.isdir(repo.on_disk(path)):
            ignored.node_modules.append(path)
        elif os.path.isfile(repo.on_disk(f"{path}/{VENV_MARK}")):
            ignored.venvs.append(path)
        elif not _is_in_state(path):
            ignored.others.append(path)
    return ignored


def _installed_unignored(branch: Branch) -> set[str]:
    """Untracked packages that git does not ignore, and that so look like files that the branch added."""
    venvs = {posixpath.dirname(path) for path in branch.added if path.endswith(f"/{VENV_MARK}")}
    node_modules = {match[0] for match in map(_IN_NODE_MODULES.match, branch.added) if match}
    return {folder for folder in venvs | node_modules if not branch.repo.run("ls-files", "--", folder)}


def _outermost(paths: set[str]) -> Iterator[str]:
    """Git lists a folder that holds only ignored files, and what is ignored in it too."""
    last_folder = None
    for path in sorted(paths, key=lambda path: path.split("/")):
        if last_folder is None or not path.startswith(last_folder):
            last_folder = f"{path}/"
            yield path


def is_state(name: str) -> bool:
    return _STATE.fullmatch(name) is not None


def walk(location: str) -> Iterator[str]:
    """The files, links and `node_modules` folders in a folder, without the state of tools; or the one file."""
    pending = [location]
    while pending:
        current = pending.pop()
        if os.path.islink(current) or not os.path.isdir(current) or os.path.basename(current) == NODE_MODULES:
            yield current
            continue
        with suppress(OSError):
            pending += [os.path.join(current, name) for name in sorted(os.listdir(current)) if not is_state(name)]
