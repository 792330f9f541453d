"""Why a cell is allowed what it is."""

from enum import Enum, auto


class Cause(Enum):
    BASE = auto()
    """The base holds it."""
    BASELINE = auto()
    """A baseline's entry stands in for the base."""
    EXEMPTED = auto()
    """An old site got an exemption, which frees no room."""
    NARROWED = auto()
    MOVED = auto()
    REFORMATTED = auto()
    SPLIT = auto()
    PACKED = auto()
    """New statements share their lines with others."""
    STRETCHED = auto()
    """A suppression now silences old code too."""
    SWAPPED = auto()
    """A site replaces another, where one does not pay for the other."""
    TOLERATED = auto()
    """What is left of the tolerance above a baseline's entry."""
    ACCEPTED = auto()
    BUDGET = auto()
    """The total of its group is not above what the group is allowed."""
