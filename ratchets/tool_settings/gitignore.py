"""A `.gitignore`, as a reader for `Files.read`."""

from functools import cached_property

from ratchets.folders import folder_of
from ratchets.languages.source import Source
from ratchets.patterns import Patterns
from ratchets.tool_settings.model import ByPath, Place, Scope


class Gitignore:
    def __init__(self, source: Source) -> None:
        self._path, self._folder = source.path, folder_of(source.path)
        lines = enumerate(source.lines, 1)
        self._patterns = {number: line for number, line in lines if line.strip() and not line.startswith("#")}
        self.is_ignored = Patterns(self._patterns.values(), self._folder)

    @cached_property
    def _lines(self) -> ByPath[Place]:
        return ByPath(
            (Place(self._path, pattern.strip(), line=number), Scope(Patterns([pattern], self._folder), ""))
            for number, pattern in self._patterns.items()
        )

    def hides(self, path: str) -> Place | None:
        """The first line that matches the path, if that is ignored."""
        return self._lines.first(path) if self.is_ignored(path) else None
