"""The `tolerance` key of kinds whose figures wobble from build to build."""

from ratchets.compare.counting.amounts import Tolerance
from ratchets.options import Schema

TOLERANCE: Schema = {
    "type": ["number", "string"],
    "minimum": 0,
    "maximum": 1e15,
    "pattern": r"^[0-9]+(\.[0-9]+)? ?%$",
    "default": 0,
    "description": 'How far a figure may stray from the one that it is held to: an amount, or a share such as "2%".',
}


def tolerance(setting: float | str) -> Tolerance:
    if isinstance(setting, str):
        share = float(setting.rstrip("% \n")) / 100
        return lambda allowed: allowed * share
    return lambda allowed: setting
