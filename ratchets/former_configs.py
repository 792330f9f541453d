"""The base's configurations, and which of the head's each one became."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ratchets import config
from ratchets.config import Config, Located
from ratchets.errors import GitFailed, RatchetError
from ratchets.folders import folder_of, name_of, upwards
from ratchets.git.snapshots import Commit, Snapshot
from ratchets.packages import CONFIGURATION_NAMES

if TYPE_CHECKING:
    from ratchets.package_moves import Move


class Succession(NamedTuple):
    """A configuration of the base, and the head's that stands in its place."""

    former: Config
    current: Config
    current_at_base: Config | None
    """What `current` itself was. It differs from `former` where an outer configuration takes over a package."""
    moved_to: str | None
    """The folder to which the branch moved the whole package."""


class FormerConfigs:
    """One that does not load judges nothing, so that a branch can mend it."""

    def __init__(self, base: Commit, head: Snapshot, top: Config) -> None:
        """`top` is the head's configuration for the current folder."""
        self._base, self._head, self._top = base, head, top
        self._by_path: dict[str | None, Config | None] = {}
        self._broken: set[str | None] = set()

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

    def _locate(self, current: Config) -> Located | None:
        if current is self._top:
            start = self._base.repo.prefix
            self._base.list_policy(config.places(start))
            located = config.locate(self._base.read, start)
        else:
            self._base.list_policy(config.places_in(current.folder))
            located = config.in_folder(self._base.read, current.folder)
        if current.path is None or (located and len(folder_of(located.path)) >= len(current.folder)):
            return located
        origins = [origin for origin, folder in self._moved_packages.items() if folder == current.folder]
        return config.in_folder(self._base.read, origins[0]) if origins else located

    def _build(self, located: Located | None, current: Config) -> Config | None:
        if located is None:
            return None
        if located == (current.path, current.table) and not current.has_attachments:
            return current
        return config.build(located, self._base.read)

    @cached_property
    def _moved_packages(self) -> dict[str, str]:
        """For each folder that lost its configuration, the one to which most of its files went, if there is one."""
        changes = self._head.changes(self._base)
        deleted = {path: old for path, (old, new) in changes.items() if old and not new}
        origins = {folder_of(path) for path in deleted if _may_be_configuration(path)}
        if not origins:
            return {}
        from ratchets import package_moves

        added = self._head.ids([path for path, (old, _) in changes.items() if not old])
        return package_moves.likeliest(package_moves.candidates(origins, deleted, added), self._is_whole_package)

    def _is_whole_package(self, move: "Move") -> bool:
        had = sum(path.startswith(move.origin) for path in self._base.files)
        return 2 * move.files >= had and self._in_folder(move.origin) is not None

    def successions(self, currents: Sequence[Config]) -> list[Succession]:
        """For each configuration of the base that the branch changed, moved, deleted or hid."""
        found = []
        for current in currents:
            former = self.of(current)
            if former and former is not current and not self._has_left(former, current):
                is_moved = self._moved_packages.get(former.folder) == current.folder
                found.append(Succession(former, current, former, current.folder if is_moved else None))
        succeeded = {succession.former.folder for succession in found}
        for former in self._visible(self._deleted_or_hidden(currents) - succeeded):
            found += self._taken_over(former, currents)
        return found

    def _has_left(self, former: Config, current: Config) -> bool:
        """Whether a package moved away with its configuration, and left nothing here that its rules covered."""
        folder = self._moved_packages.get(former.folder, current.folder)
        has_configuration = any(folder + name in self._head.named(CONFIGURATION_NAMES) for name in CONFIGURATION_NAMES)
        if folder == current.folder or not has_configuration:
            return False
        return not any(_is_covered(path, former) for path in self._head.files if not path.startswith(folder))

    def _taken_over(self, former: Config, currents: Sequence[Config]) -> list[Succession]:
        """The nearest configuration governs the files of a package that has lost its own, wherever they are now."""
        moved_to = self._moved_packages.get(former.folder)
        if moved_to is None and not any(_is_covered(path, former) for path in self._head.files):
            return []
        by_folder = {current.folder: current for current in currents}
        above = [by_folder[folder] for folder in upwards(moved_to or former.folder) if folder in by_folder]
        return [Succession(former, current, self.of(current), moved_to) for current in above[:1]]

    def _deleted_or_hidden(self, currents: Sequence[Config]) -> set[str]:
        """At least the folders below the current one whose configuration no longer runs."""
        folders = set(map(folder_of, filter(_may_be_configuration, self._head.changes(self._base))))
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


def _may_be_configuration(path: str) -> bool:
    return name_of(path) in CONFIGURATION_NAMES


def _is_covered(path: str, former: Config) -> bool:
    """By a rule that counts something in the file."""
    return any(rule.covers(path) and not rule.artifacts for rule in former.rules.values())
