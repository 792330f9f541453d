"""Law 4: tightening is free. What the base's baseline would hold, had it been written with the head's settings."""

from collections.abc import Iterable, Mapping

from ratchets import inventory
from ratchets.checking.changes import ChangedFiles
from ratchets.checking.measurement import Measurement
from ratchets.compare.edits import Edits
from ratchets.compare.tallying import head_counts
from ratchets.measure.artifacts import MissingArtifact
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule
from ratchets.sites import Cell, Site


def recounted(
    scanner: Scanner, changes: ChangedFiles, edits: Edits, measurement: Measurement, former: Rule
) -> dict[Cell, float]:
    """How much more each cell holds under the head's rule than under `former`, in the same code."""
    rule = measurement.plan.rule
    if changes.base is None or former.counting.sign != rule.counting.sign:
        return {}
    # The base's artifacts are not at hand, so the head's show what the two rules count.
    snapshot = changes.head if rule.artifacts else changes.base
    try:
        (then,) = inventory.take(scanner, [inventory.scope_of(snapshot, former)], with_sites=True)
    except MissingArtifact:
        return {}
    now = measurement.head if rule.artifacts else measurement.base
    unread = then.measured.failed.keys() | now.failed.keys()
    if unread and rule.artifacts:
        return {}

    def comparable(sites: Iterable[Site]) -> list[Site]:
        readable = [site for site in sites if site.path not in unread]
        if not rule.kind.reports:
            return readable
        on_old_lines = [site for site in readable if edits.old_line(site.path, site.line) is not None]
        return [site._replace(path=edits.old_path(site.path)) for site in on_old_lines]

    before = _debts(former, comparable(then.measured.all_sites()))
    after = _debts(rule, comparable(now.all_sites()))
    return {cell: after.get(cell, 0) - before.get(cell, 0) for cell, _ in before.items() ^ after.items()}


def _debts(rule: Rule, sites: list[Site]) -> Mapping[Cell, float]:
    return {counts.cell: counts.debt for counts in head_counts(rule.counting, sites)}
