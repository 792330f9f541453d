"""The configurations of a repository, each with its folder and its baselines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from ratchets import config
from ratchets.baselines.folder import NOTHING_STORED, BaselineFolder, HeadFolder, Stored
from ratchets.config import Config
from ratchets.errors import GitFailed, RatchetError
from ratchets.folders import folder_of, folders_holding, upwards
from ratchets.git.snapshots import Snapshot
from ratchets.kinds import LOOKS_BEYOND_ITS_FOLDER
from ratchets.rules import OWN_FILE, PYPROJECT, Rule

if TYPE_CHECKING:
    from ratchets.baselines.writing import WritableFolder

CONFIGURATION_NAMES = (OWN_FILE, PYPROJECT)
_FOLDERS_AT_ONCE = 50
_OWN_TABLE = re.compile(rb"^\[tool\.ratchet[].]", re.MULTILINE)


class Package:
    """One configuration of the head, with its folder and its baselines."""

    def __init__(self, configuration: Config, head: Snapshot, prefix: str) -> None:
        """`prefix` stands before the names of its rules wherever those of several packages are listed together."""
        self.config, self._head, self._prefix = configuration, head, prefix

    def label(self, rule: Rule) -> str:
        return self._prefix + rule.name

    @cached_property
    def baselines(self) -> BaselineFolder:
        return HeadFolder(self._head, self.config.folder)

    @cached_property
    def writable_baselines(self) -> WritableFolder:
        from ratchets.baselines.writing import WritableFolder

        return WritableFolder(self._head, self.config.folder)

    def stored(self, rule: Rule, for_writing: bool = False) -> Stored:
        """What will be rewritten is read from the disk, and may hold conflict markers."""
        if self.config.path is None:
            return NOTHING_STORED
        stored = self.writable_baselines.stored(rule) if for_writing else self.baselines.stored(rule)
        if stored.file and stored.file.counter > rule.kind.revision:
            raise RatchetError(f"{rule.baseline_path} was written by a ratchet that counts more; upgrade ratchet")
        return stored


class Configurations:
    """Those of one snapshot. Each is read when it is asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._loaded: dict[str, Config | None] = {}

    def in_folder(self, folder: str) -> Config | None:
        if folder not in self._loaded:
            located = config.in_folder(self._snapshot.read, folder)
            self._loaded[folder] = config.build(located, self._snapshot.read) if located else None
        return self._loaded[folder]

    def nearest(self, start: str) -> Config | None:
        """At or above the folder `start`."""
        self._snapshot.list_policy(config.places(start))
        return next(filter(None, map(self.in_folder, upwards(start))), None)

    @cached_property
    def folders(self) -> list[str]:
        """Those that have a file which may be a configuration, each after the ones above it."""
        return sorted({folder_of(path) for path in self._snapshot.named(CONFIGURATION_NAMES)})

    def below(self, start: str, top: Config | None, is_wanted: Callable[[str], bool]) -> Iterator[Config]:
        """Those in the wanted folders below `start`, but for what `top` or another above them excludes."""
        folders = [folder for folder in self.folders if folder.startswith(start) and folder != start]
        wanted = set(filter(is_wanted, folders))
        needed = folders_holding(wanted)  # One above them may hide them.
        for found in self._visible([folder for folder in folders if folder in needed], top):
            if found.folder in wanted:
                yield found

    def _visible(self, folders: list[str], top: Config | None) -> Iterator[Config]:
        self._prepare(folders)
        visible: dict[str, Config] = {top.folder: top} if top else {}
        for folder in folders:
            found = None if _is_hidden(folder, visible) else self.in_folder(folder)
            if found:
                visible[folder] = found
                yield found

    def _prepare(self, folders: list[str]) -> None:
        """Git lists the files of many packages at once, as far as a command line can be long."""
        for start in range(0, len(folders), _FOLDERS_AT_ONCE):
            some = folders[start : start + _FOLDERS_AT_ONCE]
            self._snapshot.list_policy([place for folder in some for place in config.places_in(folder)])

    def governed_folders(self) -> frozenset[str]:
        """The folders that have a configuration, found with as little parsing as possible."""
        return frozenset(filter(self._has_configuration, self.folders))

    def _has_configuration(self, folder: str) -> bool:
        if self._bytes(folder + OWN_FILE) is not None or _OWN_TABLE.search(self._bytes(folder + PYPROJECT) or b""):
            return True
        try:
            return config.in_folder(self._bytes, folder) is not None
        except RatchetError:
            return False

    def looks_beyond(self, folder: str) -> bool:
        """Whether a change outside a folder may matter to its rules, and they can be loaded."""
        data = self._bytes(folder + OWN_FILE)
        if data is None:
            data = (self._bytes(folder + PYPROJECT) or b"").partition(b"ratchet")[2]
        if not LOOKS_BEYOND_ITS_FOLDER.search(data):
            return False
        with suppress(RatchetError):  # Law 1: what is broken in an untouched package fails no branch.
            return self.in_folder(folder) is not None
        return False

    def _bytes(self, path: str) -> bytes | None:
        if path not in self._snapshot.named(CONFIGURATION_NAMES):
            return None
        try:
            return self._snapshot.read(path)
        except GitFailed:
            raise
        except RatchetError:
            return b""


def _is_hidden(folder: str, visible: dict[str, Config]) -> bool:
    above = [visible[upper] for upper in upwards(folder) if upper in visible]
    return any(all(outer.shared.is_excluded(folder + name) for name in CONFIGURATION_NAMES) for outer in above)
