"""What the comparison says about a cell, before it is put into words."""

from collections.abc import Mapping
from typing import NamedTuple

from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts
from ratchets.sites import Site


class Result(NamedTuple):
    code: str
    """As in a finding."""
    counts: CellCounts
    current: float
    allowed: float
    site: Site | None = None
    """Set where it is about one site, and not about the whole cell."""
    causes: Mapping[Cause, float] = {}
    """What the cell's allowance is made of."""
    reason: str = ""

    @property
    def key(self) -> str:
        return self.counts.cell[1]

    @property
    def is_slack(self) -> bool:
        return self.current < self.allowed
