"""The base's report, kept in the git directory for later runs.

A kept report can only pass a branch, so the danger is a finding that the base no longer has: it would excuse a new one.
It is therefore used only while all that a tool may read beside the base's files is the same. A needless miss costs one
run of the tool.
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
from hashlib import sha256

from ratchets.git.repository import Repository
from ratchets.measure.cache import CacheFile
from ratchets.running.branch import Branch
from ratchets.running.ignored import MOST_FILES, MYPY_CACHE, Ignored, is_state
from ratchets.running.installed import site_packages
from ratchets.running.plan import Plan
from ratchets.running.reading import Findings
from ratchets.sites import Site

Stamps = dict[str, tuple[int, int, int]]
"""By location: the time of the last change, which no program can set back; the time of writing; and the size."""

_ENTRIES_OF_PACKAGES = 300
"""How much of a folder of packages is watched. Installers record each version at its top, which always is."""
_PASSING_VARIABLES = re.compile(
    r"_|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|PYTEST_CURRENT_TEST|(?:TERM|ITERM|TMUX|SSH|VSCODE|GIT|GITHUB|RUNNER)(?:_.*)?"
)
"""They differ from one shell or commit to the next, and change no findings."""
_SEARCH_PATHS = ("PYTHONPATH", "MYPYPATH", "NODE_PATH")
_USER_SETTINGS = (".mypy.ini", ".pylintrc", ".config/mypy", ".config/ruff", ".config/pylintrc", ".config/ty")
_CACHES = (MYPY_CACHE, ".cache", ".tmp", ".vite", ".vite-temp")
_WORD = re.compile(r"[^\s=;&|'\"]{1,1000}")


class KeptReport:
    def __init__(self, branch: Branch, plan: Plan, ignored: Ignored) -> None:
        """The key includes the day, which bounds the harm of any input that it misses."""
        self._branch, self._ignored = branch, ignored
        self._words = {*plan.command, *(word for argument in plan.command for word in _WORD.findall(argument))}
        taken = branch.head.ids([path for path in (*plan.from_head.values(), *plan.settings.values()) if path])
        variables = sorted(item for item in os.environ.items() if not _PASSING_VARIABLES.fullmatch(item[0]))
        command = (branch.repo.cwd, plan, taken, branch.moves.sources, variables)
        key = (time.strftime("%F"), branch.base.tree, command, self._installed())
        digest = sha256(ascii(key).encode()).hexdigest()  # The key has environment variables, which may be secret.
        self._file = CacheFile(branch.repo.common_dir, digest)
        self._other_files = self._read_or_written()

    def load(self) -> Findings | None:
        kept = self._file.load()
        if kept is None:
            return None
        outputs, inputs, findings = kept
        if inputs != _without(self._other_files, outputs):
            return None
        return {path: list(map(Site._make, sites)) for path, sites in findings.items()}

    def save(self, findings: Findings, started: int) -> None:
        """A file that has changed since the head's run `started` is taken for the tool's output, such as a log."""
        outputs = {location for location, stamp in self._read_or_written().items() if stamp[0] >= started}
        plain = {path: list(map(tuple, sites)) for path, sites in findings.items()}
        self._file.save((outputs, _without(self._other_files, outputs), plain))

    def forget(self) -> None:
        self._file.save(None)

    def _installed(self) -> list[Stamps]:
        programs = _programs(self._branch, self._words)
        packages = _packages(self._branch, self._ignored, programs)
        watched = {*programs, *packages, *_settings_of_the_machine(self._branch.repo)}
        return [_stamps(location, _ENTRIES_OF_PACKAGES) for location in sorted(watched)]

    def _read_or_written(self) -> Stamps:
        """The ignored files, and what the command names outside the repository."""
        repo, stamps = self._branch.repo, Stamps()
        for path in self._ignored.others:
            if not path.endswith(MYPY_CACHE):
                stamps |= _stamps(repo.on_disk(path), MOST_FILES)
        for location in _named_outside(repo, self._words):
            stamps |= _stamps(location, _ENTRIES_OF_PACKAGES)
        return stamps


def _without(stamps: Stamps, locations: set[str]) -> Stamps:
    return {location: stamp for location, stamp in stamps.items() if location not in locations}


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


def _stamps(location: str, most: int) -> Stamps:
    """Of a file, or of those in a folder, the nearest first. After `most` entries, a folder stands for its files."""
    stamps: Stamps = {}
    pending, seen = deque([location]), 0
    while pending:
        entry = pending.popleft()
        with suppress(OSError):
            details = os.stat(entry)
            if not stat.S_ISDIR(details.st_mode):
                stamps[entry] = (details.st_ctime_ns, details.st_mtime_ns, details.st_size)
            elif seen < most:
                names = [name for name in sorted(os.listdir(entry)) if not is_state(name) and name not in _CACHES]
                pending.extend(os.path.join(entry, name) for name in names)
                seen += len(names)
            else:
                stamps[entry] = (details.st_ctime_ns, details.st_mtime_ns, 0)
    return stamps
