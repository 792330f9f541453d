"""What the branch did to the text of its files, as far as the comparison asks."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from ratchets.compare.diff import Diff


class Piece(NamedTuple):
    """One line of a file whose size is counted."""

    text: str
    """Without its layout."""
    weight: int
    """What it adds to the size: one line, or its bytes."""


class Texts(Protocol):
    """The files of the base or of the head. One that is absent or cannot be read is empty."""

    def exists(self, path: str) -> bool: ...

    def lines(self, path: str) -> Sequence[str]: ...

    def pieces(self, path: str) -> list[Piece]: ...

    def packed(self, path: str) -> int:
        """How much larger the file would be with one statement to a line."""


class Edits:
    def __init__(self, base: Texts, head: Texts, touched: Collection[str], renames: Mapping[str, str]) -> None:
        """`touched` has the paths that were added, edited or deleted. `renames` maps old paths to new ones."""
        self.base, self.head = base, head
        self.touched, self.renames = touched, renames
        self._old_paths = {new: old for old, new in renames.items()}
        self._diffs: dict[str, Diff] = {}

    def new_path(self, old_path: str) -> str:
        return self.renames.get(old_path, old_path)

    def old_path(self, new_path: str) -> str:
        return self._old_paths.get(new_path, new_path)

    def diff(self, new_path: str) -> Diff:
        if new_path not in self._diffs:
            self._diffs[new_path] = Diff(self.base.lines(self.old_path(new_path)), self.head.lines(new_path))
        return self._diffs[new_path]

    def old_line(self, new_path: str, line: int) -> int | None:
        """Where a line of the head stood at the base. `None` if the branch wrote it."""
        if new_path not in self.touched:
            return line
        return self.diff(new_path).old_line(line)
