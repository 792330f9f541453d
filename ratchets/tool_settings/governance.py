"""Which configuration of one tool governs each folder of one snapshot."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from ratchets.folders import folder_of, upwards
from ratchets.tool_settings.files import Files, Unreadable
from ratchets.tool_settings.model import Configuration, Settings, Tool


class Governor(NamedTuple):
    """The outcome of a tool's search for settings, from one folder upwards."""

    configuration: Configuration | None
    error: Unreadable | None
    touched: frozenset[str]
    """The files that the search consulted and the branch changed."""
    folder: str
    """Where the search ended."""


class Governance:
    def __init__(self, tool: Tool, files: Files, changed: Collection[str]) -> None:
        self._tool, self.files, self._changed = tool, files, changed
        self._governors: dict[str, Governor] = {}
        self._settings: dict[tuple[Configuration, Hashable], Settings] = {}

    def of(self, path: str) -> Governor:
        folder = folder_of(path)
        if folder not in self._governors:
            above = Governor(None, None, frozenset(), "")
            for step in reversed(list(upwards(folder))):
                if step not in self._governors:
                    self._governors[step] = self._search(step, above)
                above = self._governors[step]
        return self._governors[folder]

    def _search(self, folder: str, above: Governor) -> Governor:
        self.files.consulted.clear()
        configuration, error = None, None
        try:
            configuration = self._tool.load(self.files, folder)
        except Unreadable as raised:
            error = raised
        touched = frozenset(path for path in self.files.consulted if path in self._changed)
        if configuration or error:
            return Governor(configuration, error, touched, folder)
        return above._replace(touched=above.touched | touched) if touched else above

    def settings(self, configuration: Configuration, path: str) -> Settings:
        """The same object for all files of one variant."""
        key = (configuration, configuration.variant(path))
        if key not in self._settings:
            self._settings[key] = {(setting.role, setting.name): setting for setting in configuration.settings(path)}
        return self._settings[key]
