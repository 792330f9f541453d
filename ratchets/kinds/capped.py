"""What the kinds share that hold code to a cap: `max`, `overrides` and `tolerance`."""

from typing import Any

from ratchets import strictness
from ratchets.errors import BadSetting
from ratchets.kinds.base import CLOSE_TO_CAP, Kind, Schema, Settings, strings
from ratchets.kinds.tolerances import TOLERANCE, tolerance
from ratchets.patterns import Patterns
from ratchets.sites import Cell
from ratchets.strictness import Effect, Samples

_TOLERANCE = (
    'How far a count may stand above its entry in the baseline: an amount, or a share such as "2%". '
    "It turns `baseline` on."
)


def cap_options(default: int, description: str) -> dict[str, Schema]:
    cap = {"type": "integer", "minimum": 1, "description": description}
    override = {
        "type": "object",
        "properties": {"include": strings("The files that get this cap."), "max": cap},
        "required": ["include", "max"],
        "additionalProperties": False,
    }
    overrides = {"type": "array", "description": "Other caps for some files. The last match wins.", "items": override}
    return {
        "max": {**cap, "default": default},
        "overrides": overrides,
        "tolerance": {**TOLERANCE, "description": _TOLERANCE},
    }


def _lower_tolerance(old: float | str, new: float | str) -> Effect:
    """An amount in place of a share, or the reverse, gives some entry more room."""
    effect = strictness.lower(old, new)
    return Effect.LOOSER if effect == Effect.UNKNOWN else effect


class Capped(Kind):
    stricter = {"tolerance": _lower_tolerance}
    defaults = {"ci": "warn", "baseline": False}

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        if settings["tolerance"] and not settings["baseline"]:
            raise BadSetting(
                "baseline", "`tolerance` is counted from the baseline's entries; remove one of the two keys"
            )
        self._overrides = [(Patterns(each["include"], folder), each["max"]) for each in settings.get("overrides", ())]
        self._lowest = min([settings["max"], *(cap for _, cap in self._overrides)])
        self._tolerance = tolerance(settings["tolerance"])

    @classmethod
    def defaults_for(cls, table: Settings) -> dict[str, Any]:
        """Counted from the base, a tolerance would be new room on every branch."""
        return cls.defaults | {"baseline": bool(table.get("tolerance"))}

    def entry_tolerance(self, entry: float) -> float:
        """In whole lines or branches."""
        return int(round(self._tolerance(entry), 6))

    def cap(self, cell: Cell) -> float:
        path, _ = cell
        for matches, cap in reversed(self._overrides):
            if matches(path):
                return float(cap)
        return float(self.settings["max"])

    def is_far_below_cap(self, path: str, count: float) -> bool:
        return count < CLOSE_TO_CAP * self._lowest or count < CLOSE_TO_CAP * self.cap((path, ""))

    def effect(self, key: str, former: Kind, samples: Samples) -> Effect:
        """Overrides are looser if some file gets a higher cap from one than it had."""
        if key != "overrides" or not isinstance(former, Capped):
            return super().effect(key, former, samples)
        old_patterns, new_patterns = former._override_patterns(), self._override_patterns()
        for old_path, new_path in samples(old_patterns, new_patterns):
            cap, old_cap = self.cap((new_path, "")), former.cap((old_path, ""))
            is_plain_rise = (cap, old_cap) == (self.settings["max"], former.settings["max"])  # That is `max`'s own.
            if cap > old_cap and not is_plain_rise and cap > former.cap((new_path, "")):
                return Effect.LOOSER
        return Effect.AS_STRICT

    def _override_patterns(self) -> list[str]:
        return [pattern for override in self.settings.get("overrides", ()) for pattern in override["include"]]
