"""Large files."""

import zlib
from collections.abc import Iterable

from ratchets import strictness
from ratchets.compare.counting.amounts import Size, TotalSize
from ratchets.errors import BadSetting
from ratchets.fingerprints import squeeze
from ratchets.kinds.base import CLOSE_TO_CAP, Example, Kind, Settings
from ratchets.kinds.tolerances import TOLERANCE, tolerance
from ratchets.languages.source import Source
from ratchets.sites import Site

_UNIT = "bytes"
_GZIP, _GZIP_OVERHEAD = 31, 64


class FileSize(Kind):
    summary = "Bytes, in files above a cap."
    explanation = """
        A file that is above its cap may shrink, and may not grow. It is measured as git stores it, so line ends in
        the checkout do not matter.

        With `artifacts` it is a bundle budget, and `max` may be left out to hold each file to the base's figure.
        Where file names hold a hash, use `total`.
    """
    noun = "large file"
    fix = "make it smaller, or split it"
    options = {
        "max": {"type": "integer", "minimum": 0, "description": "The bytes that a file may have."},
        "compress": {"enum": ["gzip"], "description": "Measure it compressed, at level 9."},
        "total": {"type": "boolean", "default": False, "description": "Compare the sum of all files, not each one."},
        "tolerance": TOLERANCE,
    }
    stricter = {"tolerance": strictness.lower, "compress": strictness.looser_if_added}
    defaults = {"ci": "warn", "baseline": False}
    endings = ("",)
    exemptible = False
    examples = (
        Example('include = ["*.svg"]\nmax = 10', passes={"a.svg": "<svg/>\n"}, fails={"a.svg": "<svg><g/></svg>\n"}),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        if not settings.keys() & {"max", "min", "artifacts"}:
            raise BadSetting("max", "give the bytes that a file may have")
        self.skips_policy = "include" not in settings

    def counting(self) -> Size:
        way = TotalSize if self.settings["total"] else Size
        cap = self.settings.get("max", 0)
        return way(_UNIT, lambda cell: cap, tolerance(self.settings["tolerance"]))

    def scan(self, source: Source) -> Iterable[Site]:
        is_small = source.size + _GZIP_OVERHEAD < CLOSE_TO_CAP * self.settings.get("max", 0)
        return () if is_small and not self.settings["total"] else self.inventory(source)

    def inventory(self, source: Source) -> Iterable[Site]:
        size = len(zlib.compress(source.data, 9, _GZIP)) if "compress" in self.settings else source.size
        return [Site(source.path, _UNIT, weight=size)]

    def pieces(self, source: Source) -> list[tuple[str, int]]:
        lines = source.data.splitlines(keepends=True)
        return [(squeeze(line.decode(errors="replace")).strip(), len(line)) for line in lines]
