"""The two snapshots, and where each file of the head was at the base."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from ratchets.folders import folder_of, folders_holding, upwards
from ratchets.tool_settings.files import Files


class Branch:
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
                if old_folder not in self.head_folders and new_folder not in self.base_folders:
                    origins.setdefault(new_folder, old_folder)
        return origins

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
        for start in (path, *upwards(folder_of(path))):
            if start in self._origins:
                return self._origins[start] + path[len(start) :]
        return path
