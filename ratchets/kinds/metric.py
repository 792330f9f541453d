"""A figure that another tool reports."""

import math
from collections.abc import Iterable

from ratchets import strictness
from ratchets.compare.counting.amounts import Figure
from ratchets.errors import Unmeasurable
from ratchets.kinds.base import Example, Kind
from ratchets.kinds.tolerances import TOLERANCE, tolerance
from ratchets.languages.source import Source
from ratchets.matching import documents
from ratchets.sites import Site

_LARGEST = 1e15


class Metric(Kind):
    summary = "A number in a JSON report, held to the base's figure."
    explanation = """
        Holds coverage, start-up time or memory to the figure in the base's baseline. A change for the worse within
        `tolerance` passes and is not recorded, so small losses cannot add up. A gain beyond it is `stale` until
        `ratchet prune --artifacts` records it.
    """
    noun = "figure"
    fix = "bring the figure back"
    options = {
        "pointer": {"type": "string", "pattern": "^(/|$)", "description": "A JSON pointer, such as `/totals/percent`."},
        "direction": {"enum": ["lower", "higher"], "default": "lower", "description": "Which way is better."},
        "tolerance": TOLERANCE,
    }
    stricter = {"tolerance": strictness.lower, "max": strictness.absent_or(strictness.lower)}
    required = ("artifacts", "pointer")
    defaults = {"ci": "warn"}
    endings = ("",)
    exemptible = False
    examples = (
        Example(
            'artifacts = ["coverage.json"]\npointer = "/percent"\ndirection = "higher"\ntolerance = 0.5',
            base={"coverage.json": '{"percent": 91.2}\n'},
            passes={"coverage.json": '{"percent": 90.9}\n'},
            fails={"coverage.json": '{"percent": 90.1}\n'},
        ),
    )

    def counting(self) -> Figure:
        is_higher_better = self.settings["direction"] == "higher"
        return Figure(self.settings.get("max"), tolerance(self.settings["tolerance"]), is_higher_better)

    def scan(self, source: Source) -> Iterable[Site]:
        pointer = self.settings["pointer"]
        try:
            value = documents.follow(documents.read_json(source.text), pointer)
        except LookupError as error:
            raise Unmeasurable(f"it has nothing at {pointer}; correct the rule's `pointer`") from error
        if type(value) not in (int, float) or abs(value) > _LARGEST or math.isnan(value):
            raise Unmeasurable(f"it has {value!r:.40} at {pointer}, which is no figure; correct the rule's `pointer`")
        return [Site(source.path, pointer or "/", weight=value)]
