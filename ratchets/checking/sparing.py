"""Takes the files out of a plan that cannot matter, or need only be counted."""

from collections import defaultdict
from itertools import filterfalse

from ratchets.checking.changes import ChangedFiles
from ratchets.checking.plan import Plan
from ratchets.checking.setup import Setup
from ratchets.errors import Unmeasurable
from ratchets.git.snapshots import Snapshot
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule
from ratchets.sites import SCOPE

_MOST_QUICK_PROOFS = 100
"""More files than this are scanned sooner on every core."""
_WORTH_A_SEARCH = 300
"""Fewer files than this are scanned sooner than git is asked which of them matter."""


def rest_of_scope(plan: Plan) -> list[str]:
    """The plan's files, and every other one in scope that may have a site."""
    rule = plan.rule
    readable = rule.readable(plan.head)
    clues = rule.kind.clues(readable) if len(readable) > _WORTH_A_SEARCH else None
    if clues is not None:
        readable = plan.head.may_hold(clues, readable, rule.kind.endings)
    return list(dict.fromkeys([*rule.select(readable), *plan.head_paths]))


def counting_untouched_files(plan: Plan, changes: ChangedFiles, setup: Setup) -> Plan:
    """A file is only counted at first, unless the branch touched it or a record has to find its sites in it."""
    rule = plan.rule
    if rule.for_counts is rule or not rule.keeps_baseline or setup.has_changed or not plan.shares_untouched:
        return plan
    if rule.counting.cap((SCOPE, "")) != 0:  # Under a cap or a floor, a count is not the debt.
        return plan
    records = [*setup.base_stored.baseline(rule).records, *setup.head_stored.baseline(rule).records]
    in_full = {*changes.paths, *plan.reopened, *(record.cell[0] for record in records)}
    return plan._replace(
        head_paths=list(filter(in_full.__contains__, plan.head_paths)),
        counted_paths=list(filterfalse(in_full.__contains__, plan.head_paths)),
    )


def without_settled_files(scanner: Scanner, plan: Plan, setup: Setup) -> Plan:
    """A file whose counts are not its entries gets a finding, which names a site. So it is scanned in full."""
    found = scanner.measure(plan.head, plan.rule.for_counts, plan.counted_paths)
    counting, entries = plan.rule.counting, setup.head_stored.baseline(plan.rule).entries
    counts = {cell: counting.count(sites) for cell, sites in counting.tally(found.all_sites()).items()}
    unsettled = {path for (path, _), _ in counts.items() ^ entries.items()} | found.failed.keys()
    settled: dict[str, float] = defaultdict(float)
    for (path, _), count in counts.items():
        if path not in unsettled:
            settled[path] += count
    in_full = sorted(unsettled & {*found.sites, *found.failed})
    return plan._replace(head_paths=[*plan.head_paths, *in_full], counted_paths=[], settled=settled)


def without_kept_files(plan: Plan) -> Plan:
    """A file that plainly lost nothing matters to a floor only if another did, whose sites may have moved to it."""
    rule, base = plan.rule, plan.base
    if base is None or not _only_losses_matter(plan):
        return plan
    edited = set(plan.head_paths).intersection(plan.base_paths)
    if len(edited) > _MOST_QUICK_PROOFS:
        return plan
    base.objects.fetch(list(base.ids(edited).values()))
    kept = {path for path in edited if _is_plainly_kept(rule, base, plan.head, path)}
    if not kept:
        return plan
    return plan._replace(head_paths=sorted(set(plan.head_paths) - kept), base_paths=sorted(set(plan.base_paths) - kept))


def _only_losses_matter(plan: Plan) -> bool:
    """A total, a baseline and a changed record need the counts themselves."""
    counting = plan.rule.counting
    needs_counts = counting.spans_scope or plan.rule.keeps_baseline or plan.is_whole or plan.reopened
    return counting.sign < 0 and not needs_counts


def _is_plainly_kept(rule: Rule, base: Snapshot, head: Snapshot, path: str) -> bool:
    try:
        before, after = base.source(path), head.source(path)
        return before is not None and after is not None and rule.kind.is_plainly_kept(before, after)
    except Unmeasurable:
        return False


def loses_nothing(scanner: Scanner, plan: Plan) -> bool:
    if plan.base is None:
        return True
    before = scanner.measure(plan.base, plan.rule, plan.base_paths).sites
    after = scanner.measure(plan.head, plan.rule, plan.head_paths).sites
    return all(len(after.get(path, ())) >= len(sites) for path, sites in before.items())
