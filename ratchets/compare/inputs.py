"""What the comparison of one rule is given."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from ratchets.compare.baseline import Baseline
from ratchets.compare.counting.base import Counting
from ratchets.compare.edits import Edits
from ratchets.sites import Cell, Site


class BaseSide(NamedTuple):
    """What the base is known to hold, under its own paths."""

    sites: Sequence[Site] | None
    """`None` where it was not measured at all."""
    entries: Mapping[Cell, float] = {}
    """Counts from a baseline, which stand in where there is no measurement."""
    leftovers: Mapping[Cell, float] = {}
    """Further counts that it is taken to have held. They allow nothing."""


class HeadSide(NamedTuple):
    sites: Sequence[Site]
    is_known: Callable[[Cell], bool]
    """Whether a cell was measured, so that one without sites holds none."""
    is_exact: bool = True
    """False where the counts are only lower bounds, so that no entry is known to be too high."""


class Baselines(NamedTuple):
    base: Baseline
    head: Baseline
    is_kept: bool
    """Whether the rule keeps a baseline. One that does not still has records."""
    recounted: Mapping[Cell, float] = {}
    """How far each of the base's entries would change, had it been written with the head's settings."""
    is_base_complete: bool = True
    """False where the base has none, or one that counted less. All that the base holds may then be entered."""
    is_spendable: bool = False
    """Whether the next branch will be allowed what the entries say."""
    spent: Collection[str] = ()
    """The ids of all the base's records, those of other rules too."""
    pending: Collection[str] = ()
    """The ids of records that this base has and the trunk lacks. The branch still needs them against the trunk."""


class Inputs(NamedTuple):
    counting: Counting
    edits: Edits
    base: BaseSide
    head: HeadSide
    baselines: Baselines
    admits_reasons: bool = True
    """False for a rule that is frozen."""
