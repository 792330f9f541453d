"""The two snapshots, and where each file of the head was at the base."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from ratchets.folders import FolderMoves, folders_holding
from ratchets.tool_settings.files import Files


class Branch:
    def __init__(
        self, base: Files, head: Files, changed: Collection[str], renames: Callable[[], Mapping[str, str]]
    ) -> None:
        self.base, self.head, self.changed, self._renames = base, head, changed, renames

    @cached_property
    def _old_files(self) -> dict[str, str]:
        return {new: old for old, new in self._renames().items()}

    @cached_property
    def _moves(self) -> FolderMoves:
        return FolderMoves(self._renames(), self.base_folders, self.head_folders)

    @cached_property
    def base_folders(self) -> set[str]:
        return folders_holding(self.base.paths)

    @cached_property
    def head_folders(self) -> set[str]:
        return folders_holding(self.head.paths)

    def origin(self, path: str) -> str:
        """Where a file of the head was at the base. A new file in a renamed folder would have been in the old one."""
        if path in self.base.paths:
            return path
        return self._old_files.get(path) or self._moves.place_at_base(path)
