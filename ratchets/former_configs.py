"""The base's configurations, and which of the head's each one became."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ratchets import config
from ratchets.config import Config, Located
from ratchets.errors import GitFailed, RatchetError
from ratchets.folders import folder_of, upwards
from ratchets.git.snapshots import Commit, Snapshot
from ratchets.packages import CONFIGURATION_NAMES


class Succession(NamedTuple):
    """A configuration of the base, and the head's that stands in its place."""

    former: Config
    current: Config
    has_moved: bool = False
    """Whether the branch moved the whole package, so that the base's rules move with it."""


class FormerConfigs:
    """One that does not load judges nothing, so that a branch can mend it."""

    def __init__(self, base: Commit, head: Snapshot, top: Config) -> None:
        """`top` is the head's configuration for the current folder."""
        self._base, self._head, self._top = base, head, top
        self._by_path: dict[str | None, Config | None] = {}
        self._broken: set[str | None] = set()
        self._moved: set[str | None] = set()

    def of(self, current: Config) -> Config | None:
        """What stood in the place of `current`. That is `current` itself if it is unchanged."""
        if current.path not in self._by_path:
            self._by_path[current.path] = None
            try:
                self._by_path[current.path] = self._build(self._locate(current), current)
            except GitFailed:
                raise
            except RatchetError:
                self._broken.add(current.path)
        return self._by_path[current.path]

    def is_first(self, current: Config) -> bool:
        """Whether the base had no configuration in its place, not even a broken one."""
        return current.path is not None and self.of(current) is None and current.path not in self._broken

    def has_moved(self, current: Config) -> bool:
        """Whether the branch moved the whole package."""
        return self.of(current) is not None and current.path in self._moved

    def _locate(self, current: Config) -> Located | None:
        if current is self._top:
            start = self._base.repo.prefix
            self._base.list_policy(config.places(start))
            located = config.locate(self._base.read, start)
        else:
            self._base.list_policy(config.places_in(current.folder))
            located = config.in_folder(self._base.read, current.folder)
        if located and len(folder_of(located.path)) >= len(current.folder):
            return located
        if before_move := self._before_its_move(current):
            self._moved.add(current.path)
            return before_move
        return located

    def _build(self, located: Located | None, current: Config) -> Config | None:
        if located is None:
            return None
        if located == (current.path, current.table) and not current.has_attachments:
            return current
        return config.build(located, self._base.read)

    def _before_its_move(self, current: Config) -> Located | None:
        """The configuration of the folder that had most of the files which are here now."""
        if current.path is None:
            return None
        shares = self._shares_of_origins(current.folder, current.path.removeprefix(current.folder))
        for origin, share in shares.most_common(1):
            if 2 * share > sum(path.startswith(current.folder) for path in self._head.files):
                return config.in_folder(self._base.read, origin)
        return None

    def _shares_of_origins(self, folder: str, name: str) -> Counter[str]:
        """For each folder that lost a configuration of this name, how many of its files are new in `folder`."""
        changes = self._head.changes(self._base)
        deleted = {path for path, (_, new) in changes.items() if not new}
        added = [path.removeprefix(folder) for path, (old, _) in changes.items() if path.startswith(folder) and not old]
        shares: Counter[str] = Counter()
        for path in sorted(deleted):
            origin = folder_of(path)
            if path == origin + name:
                shares[origin] = len(deleted.intersection(origin + rest for rest in added))
        return shares

    def without_successor(self, currents: Sequence[Config]) -> Iterator[Config]:
        """The base's configurations below the current folder that the branch deleted or hid, while their files stay."""
        succeeded = {former.folder for former in map(self.of, currents) if former}
        for former in self._visible(self._deleted_or_hidden(currents) - succeeded):
            if any(_is_left_behind(path, former) for path in self._head.files):
                yield former

    def _deleted_or_hidden(self, currents: Sequence[Config]) -> set[str]:
        """At least those folders."""
        changed = [path for path in self._head.changes(self._base) if path.rpartition("/")[2] in CONFIGURATION_NAMES]
        folders = set(map(folder_of, changed))
        for current in currents:
            folders.update(map(folder_of, self._maybe_newly_hidden(current)))
        start = self._base.repo.prefix
        running = {current.folder for current in currents if current.path}
        return {folder for folder in folders - running - {start} if folder.startswith(start)}

    def _maybe_newly_hidden(self, current: Config) -> list[str]:
        if not current.shared.settings["exclude"] or self.of(current) is current:
            return []
        return list(filter(current.shared.is_excluded, self._head.named(CONFIGURATION_NAMES)))

    def _visible(self, folders: set[str]) -> Iterator[Config]:
        """The configurations that the base had in these folders, but for those that it hid itself."""
        for folder in sorted(folders):
            found = self._in_folder(folder)
            if found is None or found.path is None:
                continue
            above = [self._in_folder(upper) for upper in upwards(folder) if upper != folder]
            if not any(outer.shared.is_excluded(found.path) for outer in above if outer):
                yield found

    def _in_folder(self, folder: str) -> Config | None:
        with suppress(RatchetError):
            located = config.in_folder(self._base.read, folder)
            return config.build(located, self._base.read) if located else None
        return None


def _is_left_behind(path: str, former: Config) -> bool:
    return path.startswith(former.folder) and any(rule.covers(path) for rule in former.rules.values())
