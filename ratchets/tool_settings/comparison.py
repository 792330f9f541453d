"""The one comparison: for each source file, what a tool demanded of it at the base and demands at the head."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ratchets.folders import folder_of
from ratchets.tool_settings.branch import Branch
from ratchets.tool_settings.catalog import is_settings_file
from ratchets.tool_settings.files import TooLarge, Unreadable
from ratchets.tool_settings.governance import Governance, Governor
from ratchets.tool_settings.losses import Loss, Side, laxer, removal
from ratchets.tool_settings.model import Configuration, Tool


class Affected(NamedTuple):
    """A source file with its losses."""

    path: str
    exists: bool
    losses: list[Loss]
    base: Governor
    head: Governor


class ToolComparison:
    def __init__(self, tool: Tool, branch: Branch, settings_files: Collection[str]) -> None:
        """`settings_files` are those of the head, by their names."""
        self._tool, self._branch, self._settings_files = tool, branch, settings_files
        self._base = Governance(tool, branch.base, branch.changed)
        self._head = Governance(tool, branch.head, branch.changed)
        self._known_losses: dict[tuple[int, int], list[Loss]] = {}
        self._governed: dict[Configuration | None, list[str]] = defaultdict(list)
        self.errors: dict[str, Unreadable] = {}
        """By path, what kept `affected` from comparing some files."""
        self.outgrown: set[str] = set()
        """The paths of those that the branch took past a limit. Padding would hide any loosening otherwise."""

    def affected(self) -> Iterator[Affected]:
        if not any(map(self._is_reached, (*self._branch.changed, *self._settings_files))):
            return
        sources = [path for path in self._branch.head.paths if path.endswith(self._tool.endings)]
        reached = sorted(filter(self._is_reached, sources))
        for path in (*reached, *self._stand_ins(reached)):
            yield from self._compare(path)
        yield from self._by_samples()

    def _is_reached(self, path: str) -> bool:
        return bool(self._head.of(path).touched or self._base.of(path).touched)

    def _stand_ins(self, reached: list[str]) -> list[str]:
        """An imagined file for each configuration that checks no real one."""
        for path in reached:
            self._governed[self._head.of(path).configuration].append(path)
        imagined = set()
        for path in filter(self._is_reached, self._settings_files):
            governor = self._head.of(path)
            configuration = governor.configuration
            if governor.error or (configuration and all(map(configuration.skips, self._governed[configuration]))):
                imagined.add(self._stand_in(governor.folder))
        imagined.update(map(self._stand_in, self._abandoned_folders()))
        return sorted(imagined)

    def _stand_in(self, folder: str) -> str:
        return folder + self._tool.stand_in + self._tool.endings[0]

    def _abandoned_folders(self) -> Iterator[str]:
        """Those that stay and have lost their settings, which checked no file of a type that is known here."""
        for folder in set(map(folder_of, self._branch.changed)) & self._branch.head_folders:
            base, head = self._base.of(folder), self._head.of(folder)
            is_left_without = base.folder == folder and not head.configuration and not head.error
            if base.configuration and is_left_without and not self._checked_a_file(base.configuration, folder):
                yield folder

    def _checked_a_file(self, configuration: Configuration, folder: str) -> bool:
        paths = self._branch.base.paths
        sources = [path for path in paths if path.startswith(folder) and path.endswith(self._tool.endings)]
        return any(not configuration.skips(path) for path in sources if not is_settings_file(path))

    def _by_samples(self) -> Iterator[Affected]:
        """What an imagined file loses under each pattern that matches no real one."""
        for configuration, paths in self._governed.items():
            if configuration is None:
                continue
            for scope in configuration.scopes:
                is_imagined = scope.sample and scope.sample not in self._branch.head.paths
                found = self._compare(scope.sample) if is_imagined else []
                if found and not any(map(scope.matches, paths)):
                    yield from found

    def _compare(self, path: str) -> list[Affected]:
        return list(filter(None, (self._under_nearest(path), self._under_outer(path))))

    def _under_nearest(self, path: str) -> Affected | None:
        """A renamed file loses only what it had at its old path and would have had at its new one."""
        head, here = self._head.of(path), self._base.of(path)
        losses = self._losses(here, head, path, path)
        if not losses and (here.configuration or not head.configuration):
            return None
        origin = self._branch.origin(path)
        base = self._base.of(origin)
        if origin != path:
            since_origin = self._losses(base, head, origin, path)
            losses = _in_both(since_origin, losses) if here.configuration else since_origin
        if not losses or self._is_new_project(head, origin):
            return None
        return Affected(path, path in self._branch.head.paths, losses, base, head)

    def _under_outer(self, path: str) -> Affected | None:
        """New settings in a subfolder do not excuse those above, which a run from there still obeys."""
        base = self._base.of(path)
        if self._tool.nests or len(self._head.of(path).folder) <= len(base.folder):
            return None
        outer = self._head.of(base.folder)
        if not outer.configuration or self._branch.origin(path) != path:
            return None
        losses = self._losses(base, outer, path, path)
        if not self._losses(base, self._head.of(path), path, path):
            # The new settings are as strict, so it depends on whether anything runs the tool in their folder.
            losses = [loss._replace(certain=False) for loss in losses]
        return Affected(path, path in self._branch.head.paths, losses, base, outer) if losses else None

    def _is_new_project(self, head: Governor, origin: str) -> bool:
        """Whether the file and its settings came with a new folder, which a run from above still checks as before."""
        if self._tool.nests or head.folder in self._branch.base_folders:
            return False
        return self._branch.origin(head.folder) == head.folder or origin.startswith(head.folder)

    def _losses(self, base: Governor, head: Governor, old_path: str, new_path: str) -> list[Loss]:
        error = head.error or base.error
        if isinstance(head.error, TooLarge) and base.configuration:
            self.outgrown.add(head.error.path)
        try:
            if base.configuration and not error:
                return self._losses_under(base.configuration, head.configuration, old_path, new_path)
        except Unreadable as raised:
            error = raised
        if error:
            self.errors.setdefault(error.path, error)
        return []

    def _losses_under(self, old: Configuration, new: Configuration | None, old_path: str, new_path: str) -> list[Loss]:
        skipped_by = new.skips(new_path) if new else None
        if old.skips(old_path):
            # An imagined file that both sides skip still shows what holds for those that they would check.
            if not skipped_by or new_path in self._branch.head.paths:
                return []
        elif new and skipped_by:
            return [Loss(None, None, skipped_by, old.is_sure_of(skipped_by))] if new.finds_work_in(new_path) else []
        before = self._base.settings(old, old_path)
        if new is None:
            return removal(before)
        after = self._head.settings(new, new_path)
        pair = (id(before), id(after))
        if pair not in self._known_losses:
            self._known_losses[pair] = laxer(Side(old, old_path, before), Side(new, new_path, after))
        return self._known_losses[pair]


def _in_both(losses: list[Loss], others: list[Loss]) -> list[Loss]:
    """To be left unchecked is to lose everything."""
    subjects = {loss.subject for loss in others}
    if None in subjects:
        return losses
    return [loss for loss in losses if loss.subject is None or loss.subject in subjects]
