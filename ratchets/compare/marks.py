"""How a record finds its debt again where no rename leads there, such as in a file that main renamed."""

from collections.abc import Sequence
from zlib import crc32

from ratchets.compare.baseline import Record
from ratchets.compare.pairing import beyond, beyond_marks
from ratchets.fingerprints import squeeze
from ratchets.sites import Site

_MARK_LENGTH = 6
_SAMPLE_SIZE = 8


def site_mark(site: Site) -> str:
    return site.fingerprint[:_MARK_LENGTH]


def line_marks(lines: Sequence[str]) -> set[str]:
    squeezed = squeeze("\n".join(lines)).split("\n")
    return {f"{crc32(line.encode()):08x}"[:_MARK_LENGTH] for line in squeezed if line}


def sample_of(marks: set[str]) -> tuple[str, ...]:
    """The lowest marks are a fair sample, wherever in the file their lines stand."""
    return tuple(sorted(marks)[:_SAMPLE_SIZE])


def marks_among(record: Record, sites: Sequence[Site]) -> list[str]:
    """Those of the record's site marks that one of the sites has."""
    return beyond(record.sites, marks_missing(record, sites))


def marks_missing(record: Record, sites: Sequence[Site]) -> list[str]:
    return beyond(record.sites, [site_mark(site) for site in sites])


def sites_beyond(record: Record, sites: Sequence[Site]) -> list[Site]:
    """The sites that the record has no mark for."""
    return beyond_marks(sites, [site_mark(site) for site in sites], record.sites)
