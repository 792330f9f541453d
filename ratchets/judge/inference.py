"""The base of a report cannot be measured. Its baseline says how many sites it had; its source suggests which."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ratchets.errors import Unmeasurable
from ratchets.fingerprints import fingerprint
from ratchets.git.snapshots import Snapshot
from ratchets.judge.comparison import Comparison
from ratchets.sites import Cell, Site


def infer_base(comparison: Comparison, sites: list[Site], entries: Mapping[Cell, float]) -> list[Site]:
    """The sites, fingerprinted by their line, that stand on a line of the base. No cell gets more than its entry."""
    listed = {place for place, _ in entries}
    before = {path: _lines(comparison.base, path) for path in comparison.in_base if path in listed}
    sources: dict[str, list[str]] = defaultdict(list)
    for path, lines in before.items():
        for line in lines - _lines(comparison.head, comparison.renames.get(path, path)):
            sources[line].append(path)
    room, old = dict(entries), []

    def take(site: Site, path: str) -> bool:
        if room.get((path, site.key), 0) < site.weight or site.fingerprint not in before.get(path, ()):
            return False
        room[path, site.key] -= site.weight
        old.append(site._replace(path=path))
        return True

    touched = [site for site in sites if site.fingerprint and site.path in comparison.changes]
    for site in [site for site in touched if not take(site, comparison.origins.get(site.path, site.path))]:
        any(take(site, path) for path in sources.get(site.fingerprint, ()))
    return old


def _lines(snapshot: Snapshot | None, path: str) -> Counter[str]:
    try:
        source = snapshot.source(path) if snapshot else None
        return Counter(map(fingerprint, source.lines if source else ()))
    except Unmeasurable:
        return Counter()
