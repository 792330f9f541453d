"""What the branch did to the text of its files, as far as the comparison asks."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from ratchets.compare.diff import Diff
from ratchets.sites import Cell, Site

Piece = tuple[str, int]
"""One line of a file whose size is counted: its text without layout, and its weight, which is 1 or its bytes."""


class Texts(Protocol):
    """The files of the base or of the head. One that is absent or cannot be read is empty."""

    def exists(self, path: str) -> bool: ...

    def lines(self, path: str) -> Sequence[str]: ...

    def pieces(self, path: str) -> list[Piece]: ...

    def packed(self, path: str) -> int:
        """How much larger the file would be with one statement to a line."""

    def every_site(self, path: str) -> list[Site]:
        """Also those that a scan leaves out. None of a very large file."""

    def code_in(self, site: Site) -> str: ...

    def pieces_in(self, site: Site) -> list[Piece]: ...

    def packed_in(self, site: Site) -> int: ...


class Edits:
    def __init__(
        self,
        base: Texts,
        head: Texts,
        touched: Collection[str],
        renames: Mapping[str, str],
        successors: Mapping[Cell, Cell] | None = None,
    ) -> None:
        """`touched` has the paths that were added, edited or deleted. `renames` maps old paths to new ones.

        `successors` maps old cells to new ones, where the rename of a file does not say it all.
        """
        self.base, self.head = base, head
        self.touched, self.renames = touched, renames
        self.successors = successors or {}
        self._old_paths = {new: old for old, new in renames.items()}
        self._old_cells = {new: old for old, new in self.successors.items()}
        self._diffs: dict[str, Diff] = {}

    def with_successors(self, successors: Mapping[Cell, Cell]) -> "Edits":
        return Edits(self.base, self.head, self.touched, self.renames, successors) if successors else self

    def new_cell(self, old_cell: Cell) -> Cell:
        """The head's cell that takes over a cell of the base."""
        return self.successors.get(old_cell) or (self.new_path(old_cell[0]), old_cell[1])

    def old_cell(self, new_cell: Cell) -> Cell:
        return self._old_cells.get(new_cell) or (self.old_path(new_cell[0]), new_cell[1])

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
