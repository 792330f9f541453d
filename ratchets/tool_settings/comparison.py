"""The one comparison: for each source file, what a tool demanded of it at the base and demands at the head."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ratchets.folders import folder_of, upwards
from ratchets.tool_settings.files import Files, Unreadable
from ratchets.tool_settings.governance import Governance, Governor
from ratchets.tool_settings.model import OFF, STAND_IN, Configuration, Place, Role, Setting, Settings, Tool


class Loss(NamedTuple):
    """One way in which a file is checked less. With neither setting, it is not checked at all."""

    before: Setting | None
    after: Setting | None
    skipped_by: Place | None = None
    """With neither setting and no place, the tool's configuration is gone."""
    certain: bool = True

    @property
    def subject(self) -> tuple[Role, str] | None:
        setting = self.before or self.after
        return (setting.role, setting.name) if setting else None


class Affected(NamedTuple):
    """A source file with its losses."""

    path: str
    exists: bool
    losses: list[Loss]
    base: Governor
    head: Governor


class Branch:
    """The two snapshots, for all tools."""

    def __init__(
        self, base: Files, head: Files, changed: Collection[str], renames: Callable[[], Mapping[str, str]]
    ) -> None:
        self.base, self.head, self.changed, self._renames = base, head, changed, renames

    @cached_property
    def _origins(self) -> dict[str, str]:
        """New path to old path, of renamed files and of the folders that are gone with them."""
        origins = {}
        for old, new in sorted(self._renames().items()):
            origins[new] = old
            for old_folder, new_folder in zip(upwards(folder_of(old)), upwards(folder_of(new)), strict=False):
                if old_folder not in self._head_folders and new_folder not in self.base_folders:
                    origins.setdefault(new_folder, old_folder)
        return origins

    @cached_property
    def base_folders(self) -> set[str]:
        return _folders(self.base.paths)

    @cached_property
    def _head_folders(self) -> set[str]:
        return _folders(self.head.paths)

    def origin(self, path: str) -> str:
        """Where a file of the head was at the base. A new file in a renamed folder would have been in the old one."""
        if path in self.base.paths:
            return path
        for start in (path, *upwards(folder_of(path))):
            if start in self._origins:
                return self._origins[start] + path[len(start) :]
        return path


def _folders(paths: Collection[str]) -> set[str]:
    return {above for folder in set(map(folder_of, paths)) for above in upwards(folder)}


class ToolComparison:
    def __init__(self, tool: Tool, branch: Branch, settings_files: Collection[str]) -> None:
        """`settings_files` are those of the head, by their names."""
        self._tool, self._branch, self._settings_files = tool, branch, settings_files
        self._base = Governance(tool, branch.base, branch.changed)
        self._head = Governance(tool, branch.head, branch.changed)
        self._known_losses: dict[tuple[int, int], list[Loss]] = {}
        self.errors: dict[str, Unreadable] = {}
        """By path, what kept `affected` from comparing some files."""

    def affected(self) -> Iterator[Affected]:
        if not any(map(self._is_reached, (*self._branch.changed, *self._settings_files))):
            return
        sources = [path for path in self._branch.head.paths if path.endswith(self._tool.endings)]
        reached = sorted(filter(self._is_reached, sources))
        for path in (*reached, *self._stand_ins(reached)):
            if found := self._compare(path):
                yield found

    def _is_reached(self, path: str) -> bool:
        return bool(self._head.of(path).touched or self._base.of(path).touched)

    def _stand_ins(self, reached: list[str]) -> list[str]:
        """Imagined files, for the configurations and the patterns that check no real one."""
        governed: dict[Configuration | None, list[str]] = {}
        for path in reached:
            governed.setdefault(self._head.of(path).configuration, []).append(path)
        imagined = set()
        for path in filter(self._is_reached, self._settings_files):
            governor = self._head.of(path)
            configuration = governor.configuration
            if governor.error or (configuration and _skips_all(configuration, governed.setdefault(configuration, []))):
                imagined.add(governor.folder + STAND_IN + self._tool.endings[0])
        for configuration, paths in governed.items():
            if configuration:
                imagined.update(self._samples(configuration, paths))
        return sorted(imagined)

    def _samples(self, configuration: Configuration, paths: list[str]) -> Iterator[str]:
        for scope in configuration.scopes:
            if scope.sample and scope.sample not in self._branch.head.paths and not any(map(scope.matches, paths)):
                yield scope.sample

    def _compare(self, path: str) -> Affected | None:
        """A renamed file loses only what it had at its old path and would have had at its new one."""
        head, here = self._head.of(path), self._base.of(path)
        losses = self._losses(path, path)
        if here.configuration and not losses:
            return None
        origin = self._branch.origin(path)
        base = self._base.of(origin)
        if origin != path and (here.configuration or head.configuration):
            subjects = {loss.subject for loss in losses}
            losses = self._losses(origin, path)
            if here.configuration and None not in subjects:
                losses = [loss for loss in losses if loss.subject is None or loss.subject in subjects]
        if not losses or self._is_new_project(head, origin):
            return None
        return Affected(path, path in self._branch.head.paths, losses, base, head)

    def _is_new_project(self, head: Governor, origin: str) -> bool:
        """Whether the file and its settings came with a new folder, which a run from above still checks as before."""
        if self._tool.nests or head.folder in self._branch.base_folders:
            return False
        return self._branch.origin(head.folder) == head.folder or origin.startswith(head.folder)

    def _losses(self, old_path: str, new_path: str) -> list[Loss]:
        base, head = self._base.of(old_path), self._head.of(new_path)
        error = head.error or base.error
        try:
            if base.configuration and not error:
                return self._losses_under(base.configuration, head.configuration, old_path, new_path)
        except Unreadable as raised:
            error = raised
        if error:
            self.errors.setdefault(error.path, error)
        return []

    def _losses_under(self, old: Configuration, new: Configuration | None, old_path: str, new_path: str) -> list[Loss]:
        was_skipped = old.skips(old_path) is not None
        if new is None:
            return [] if was_skipped else _removal(self._base.settings(old, old_path))
        skipped_by = new.skips(new_path)
        if skipped_by and not was_skipped:
            return [Loss(None, None, skipped_by, old.is_sure_of(skipped_by))]
        # An imagined file that both sides skip still shows what holds for those that they would check.
        is_imagined = new_path not in self._branch.head.paths
        if was_skipped and not (skipped_by and is_imagined):
            return []
        before, after = self._base.settings(old, old_path), self._head.settings(new, new_path)
        pair = (id(before), id(after))
        if pair not in self._known_losses:
            losses = [Loss(was, after.get(key) or new.at_head(new_path, was, before)) for key, was in before.items()]
            losses += [Loss(old.at_base(old_path, now, after), now) for key, now in after.items() if key not in before]
            self._known_losses[pair] = [
                loss for loss in losses if _is_laxer(loss) and _is_in_force(loss, before, after)
            ]
        return self._known_losses[pair]


def _skips_all(configuration: Configuration, paths: list[str]) -> bool:
    return all(map(configuration.skips, paths))


def _removal(before: Settings) -> list[Loss]:
    """What is lost when no settings are left. If they asked for nothing beyond the defaults, that may be nothing."""
    demands = [setting for setting in before.values() if _is_demand(setting)]
    if not demands:
        return []
    return [Loss(None, None, None, any(setting.place for setting in demands))]


def _is_demand(setting: Setting) -> bool:
    if setting.role is Role.LIMIT:
        return setting.place is not None
    return setting.role is Role.CHECK and setting.strictness > OFF


def _is_in_force(loss: Loss, before: Settings, after: Settings) -> bool:
    required = {(Role.CONDITION, side.requires) for side in (loss.before, loss.after) if side and side.requires}
    return all(key in before and key in after for key in required)


def _is_laxer(loss: Loss) -> bool:
    before, after = loss.before, loss.after
    role = loss.subject[0] if loss.subject else None
    if role is Role.UNKNOWN:
        return not (before and after and before.shown == after.shown)
    if role is Role.LIMIT and not (before and after):
        return False
    return (after.strictness if after else OFF) < (before.strictness if before else OFF)
