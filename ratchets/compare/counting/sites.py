"""Other ways to count sites."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from ratchets.compare.counting.base import Cap, Counting
from ratchets.findings import plural
from ratchets.sites import SCOPE, Cell, Site, number

if TYPE_CHECKING:
    from ratchets.compare.allowance import Step
    from ratchets.compare.cells import Tally
    from ratchets.compare.results import Result

_BEFORE_MESSAGE = ": "


class OverScope(Counting):
    """Each key is one cell for the whole scope."""

    spans_scope = True
    section = "scope"

    def __init__(self, cap: Cap) -> None:
        super().__init__()
        self._cap_of = cap

    def cell_of(self, site: Site) -> Cell:
        return SCOPE, site.key

    def cap(self, cell: Cell) -> float | None:
        return self._cap_of(cell)

    def needs_whole_scope(self, before: Tally, after: Tally, listed: Collection[Cell] | None) -> bool:
        return bool(before or after)

    def where(self, result: Result) -> str:
        return "in all"


class Floor(Counting):
    """The sites of each file and key may not fall."""

    sign = -1
    has_excess = False
    replaces_records = True
    shows_swaps = False

    def cap(self, cell: Cell) -> None:
        return None

    def steps(self, is_frozen: bool) -> list[Step]:
        from ratchets.compare.steps.moves import moves

        return [moves]

    def growth(self, result: Result, what: str, mode: str) -> str:
        return (
            f"lost {what} ({number(-result.current):,} in this file, at least {number(-result.allowed):,} needed{mode})"
        )

    def accepted(self, result: Result) -> str:
        return f"{result.key} down to {number(-result.current):,}"


class ByMessage(Counting):
    """Another tool's findings. Each file, rule id and message is a cell, so that one error never pays for another."""

    knows_its_sites = True

    def __init__(self) -> None:
        super().__init__(swaps_grow=True)

    def cell_of(self, site: Site) -> Cell:
        return site.path, f"{site.key}{_BEFORE_MESSAGE}{site.message}"

    def group(self, cell: Cell) -> str:
        return self.shown_key(cell[1])

    def family(self, cell: Cell) -> Cell:
        return cell[0], self.shown_key(cell[1])

    def shown_key(self, key: str) -> str:
        return key.partition(_BEFORE_MESSAGE)[0]

    def message_in(self, key: str) -> str:
        return key.partition(_BEFORE_MESSAGE)[2]

    def debt_word(self, debt: float) -> str:
        return "finding" if debt == 1 else "findings"

    def held(self, result: Result) -> str:
        return f"`{result.key.removesuffix(_BEFORE_MESSAGE)}` at {number(result.current):,}"

    def growth(self, result: Result, what: str, mode: str) -> str:
        if not result.allowed and not mode:
            return f"new {what}"
        return f"new {what} ({number(result.current):,} such in this file, {self.limit(result)}{mode})"

    def in_files(self, with_debt: int, in_scope: int) -> str:
        return f"in {plural(with_debt, 'file')}"


class OnlyAsChange(Counting):
    """Sites that exist only as a difference from the base. Once merged they cannot be measured again."""

    has_excess = False
    replaces_records = True

    def steps(self, is_frozen: bool) -> list[Step]:
        return []

    def keeps_record(self, debt: float, file_exists: bool) -> bool:
        return file_exists

    def growth(self, result: Result, what: str, mode: str) -> str:
        return what + mode

    def accepted(self, result: Result) -> str:
        return result.counts.new[0].detail if result.counts.new else result.key
