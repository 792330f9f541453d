"""The key under which the base's report is kept for later runs.

A kept report can only pass a branch, so the danger is a finding that the base no longer has: it would excuse a new one.
The key therefore covers what a tool may read beside the base's files. A needless miss costs one run of the tool.
"""

import glob
import os
import re
import shutil
import stat
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b

from ratchets.git.repository import Repository
from ratchets.running.branch import Branch
from ratchets.running.ignored import MOST_FILES, MYPY_CACHE, Ignored, is_state
from ratchets.running.installed import site_packages
from ratchets.running.plan import Plan

_ENTRIES_OF_PACKAGES = 300
"""How much of a folder of packages is watched. Installers record each version at its top, which always is."""
_PASSING_VARIABLES = re.compile(
    r"_|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|PYTEST_CURRENT_TEST|(?:TERM|ITERM|TMUX|SSH|VSCODE|GIT|GITHUB|RUNNER)(?:_.*)?"
)
"""They differ from one shell or commit to the next, and change no findings."""
_SEARCH_PATHS = ("PYTHONPATH", "MYPYPATH", "NODE_PATH")
_USER_SETTINGS = (".mypy.ini", ".pylintrc", ".config/mypy", ".config/ruff", ".config/pylintrc", ".config/ty")
_CACHES = (MYPY_CACHE, ".cache", ".tmp", ".vite", ".vite-temp")
_FOLDER = "folder"
_WORD = re.compile(r"[^\s=;&|'\"]{1,1000}")


def key(branch: Branch, plan: Plan, ignored: Ignored) -> str:
    """It includes the day, which bounds the harm of any input that it misses."""
    taken = [path for path in (*plan.from_head.values(), *plan.settings.values()) if path]
    variables = sorted(item for item in os.environ.items() if not _PASSING_VARIABLES.fullmatch(item[0]))
    facts = [time.strftime("%F"), branch.base.tree, branch.repo.cwd, plan, branch.head.ids(taken), variables]
    digest = blake2b(ascii([*facts, branch.old_folders]).encode(), digest_size=16)
    for path in ignored.others:
        if not path.endswith(MYPY_CACHE):
            digest.update(ascii(_stamps(branch.repo.on_disk(path), MOST_FILES)).encode())
    words = {*plan.command, *(word for argument in plan.command for word in _WORD.findall(argument))}
    programs = _programs(branch, words)
    watched = {*programs, *_packages(branch, ignored, programs)}
    watched.update(_settings_of_the_machine(branch.repo), _named_outside(branch.repo, words))
    for location in sorted(watched):
        digest.update(ascii(_stamps(location, _ENTRIES_OF_PACKAGES)).encode())
    return digest.hexdigest()


def _programs(branch: Branch, words: set[str]) -> set[str]:
    """The programs that the command may start, but for scripts of the repository, which the plan covers."""
    names = {*words, "python", "python3", "node"}
    found = {os.path.abspath(program) for program in map(shutil.which, names) if program}
    found |= set(map(os.path.realpath, found))
    return {program for program in found if branch.repo.resolved(program) is None}


def _packages(branch: Branch, ignored: Ignored, programs: set[str]) -> Iterator[str]:
    """The folders into which packages are installed."""
    yield from map(branch.repo.on_disk, ignored.node_modules)
    prefixes = {os.path.dirname(os.path.dirname(program)) for program in programs}
    prefixes.update(map(branch.repo.on_disk, ignored.venvs))
    prefixes.update(os.environ[name] for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if name in os.environ)
    prefixes.add(os.path.expanduser(os.path.join("~", ".local")))
    for prefix in prefixes:
        yield from site_packages(prefix)


def _settings_of_the_machine(repo: Repository) -> Iterator[str]:
    """The user's own tool settings, the shape of the checkout, and each submodule's commit."""
    yield from (os.path.expanduser(os.path.join("~", name)) for name in _USER_SETTINGS)
    yield from (os.path.join(repo.git_dir, "info", name) for name in ("sparse-checkout", "exclude"))
    for name in ("*", "*/*", "*/*/*"):
        yield from glob.glob(os.path.join(glob.escape(repo.git_dir), "modules", name, "HEAD"))


def _named_outside(repo: Repository, words: set[str]) -> Iterator[str]:
    """What the command and the search paths name outside the repository."""
    searched = [entry for name in _SEARCH_PATHS for entry in os.environ.get(name, "").split(os.pathsep)]
    for word in {*words, *searched}:
        is_location = os.path.isabs(word) and os.path.dirname(word) != word and os.path.exists(word)
        if is_location and repo.resolved(word) is None:
            yield word


def _stamps(location: str, most: int) -> list[object]:
    """When a file last changed, or what a folder holds: all of its own entries, and then the nearest below them."""
    if not os.path.isdir(location):
        return [location, _stamp(location)]
    stamps: list[object] = [location]
    pending = deque([location])
    while pending and len(stamps) <= most:
        folder = pending.popleft()
        with suppress(OSError):
            for name in sorted(os.listdir(folder)):
                if is_state(name) or name in _CACHES:
                    continue
                entry = os.path.join(folder, name)
                stamp = _stamp(entry)
                stamps.append((name, stamp))
                if stamp == _FOLDER:
                    pending.append(entry)
    return stamps


def _stamp(location: str) -> object:
    """No program can set the time of a file's last change back. A folder's own time changes with its caches."""
    try:
        details = os.stat(location)
    except OSError:
        return None
    return _FOLDER if stat.S_ISDIR(details.st_mode) else (details.st_ctime_ns, details.st_mtime_ns, details.st_size)
