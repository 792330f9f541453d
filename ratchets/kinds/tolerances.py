"""The `tolerance` key of kinds whose figures wobble from build to build."""

from ratchets.kinds.base import Kind, Schema

TOLERANCE: Schema = {
    "type": ["number", "string"],
    "minimum": 0,
    "maximum": 1e15,
    "pattern": r"^[0-9]+(\.[0-9]+)? ?%$",
    "default": 0,
    "description": 'How far a figure may stray from the one that it is held to: an amount, or a share such as "2%".',
}


class Tolerant(Kind):
    def tolerance(self, allowed: float) -> float:
        given = self.settings["tolerance"]
        return allowed * float(given.rstrip("% \n")) / 100 if isinstance(given, str) else float(given)
