"""Which files are measured for one rule. A plan is made before the comparison, and does not change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from ratchets.checking.changes import ChangedFiles
from ratchets.checking.setup import Setup
from ratchets.errors import Unmeasurable
from ratchets.git.snapshots import Snapshot
from ratchets.measure.scanner import Request, Scanner
from ratchets.rules import FORBID, Rule
from ratchets.sites import SCOPE

_MOST_QUICK_PROOFS = 100
"""More files than this are scanned sooner on every core."""
_WORTH_A_SEARCH = 300
"""Fewer files than this are scanned sooner than git is asked which of them matter."""


class Plan(NamedTuple):
    rule: Rule
    head: Snapshot
    head_paths: list[str]
    base: Snapshot | None
    """`None` where the base is not measured."""
    base_paths: list[str]
    is_whole: bool
    """Whether every file in scope is measured."""
    shares_untouched: bool = False
    """Whether the head's sites in an untouched file serve for the base too."""
    reopened: frozenset[str] = frozenset()
    """Places whose entries or records need a second look, whether or not their files changed."""
    counted_paths: list[str] = []
    """In a draft: further files of the head, which are only counted at first."""
    settled: Mapping[str, float] = {}
    """The debt of each file that holds just what its entries say. There is nothing to compare in those."""

    def requests(self) -> list[Request]:
        requests: list[Request] = [(self.head, self.rule, self.head_paths)]
        if self.counted_paths:
            requests.append((self.head, self.rule.for_counts, self.counted_paths))
        if self.base:
            requests.append((self.base, self.rule, self.base_paths))
        return requests


def make_plans(
    scanner: Scanner, changes: ChangedFiles, setups: Sequence[Setup], base_artifacts: str | None, for_writing: bool
) -> list[Plan]:
    """The files are scanned for all rules at once. What a rule finds in the touched ones may call for the rest."""
    drafts = [_draft(changes, setup, base_artifacts, for_writing) for setup in setups]
    scanner.expect(plan.rule for plan in drafts if plan.rule.kind.follows and plan.head_paths)
    shortened = [plan if for_writing else _without_kept_files(plan) for plan in drafts]
    scanner.prefetch(request for plan in shortened for request in plan.requests())
    plans = [_final(scanner, *versions) for versions in zip(drafts, shortened, setups, strict=True)]
    if any(plan.counted_paths for plan in drafts):
        scanner.expect(plan.rule for plan in plans if plan.head_paths and scanner.has_cache(plan.rule.for_counts))
        scanner.prefetch((plan.head, plan.rule, plan.head_paths) for plan in plans)
    return plans


def _final(scanner: Scanner, draft: Plan, shortened: Plan, setup: Setup) -> Plan:
    if shortened is not draft and _loses_nothing(scanner, shortened):
        return shortened
    if draft.counted_paths:
        return _without_settled_files(scanner, draft, setup)
    if _needs_whole_scope(scanner, draft, setup):
        return draft._replace(head_paths=_rest_of_scope(draft), is_whole=True)
    return draft


def _rest_of_scope(plan: Plan) -> list[str]:
    """The plan's files, and every other one in scope that may have a site."""
    rule = plan.rule
    readable = rule.readable(plan.head)
    clues = rule.kind.clues(readable) if len(readable) > _WORTH_A_SEARCH else None
    if clues is not None:
        readable = plan.head.may_hold(clues, readable, rule.kind.endings)
    return list(dict.fromkeys([*rule.select(readable), *plan.head_paths]))


def _draft(changes: ChangedFiles, setup: Setup, base_artifacts: str | None, for_writing: bool) -> Plan:
    rule, head = setup.rule, changes.head
    if rule.artifacts:
        return _of_artifacts(changes, setup, base_artifacts)
    if rule.kind.compares:
        return Plan(rule, head, [], None, [], is_whole=True)
    spreads = rule.kind.spreads(changes.edited, changes.added_or_deleted)
    reopened = _reopened(setup, for_writing)
    is_whole = spreads or _is_whole(changes, setup, for_writing)
    if is_whole:
        head_paths = rule.scope(head)
    else:
        untouched = rule.select(reopened - {SCOPE, *changes.paths})
        head_paths = [*rule.select(changes.in_head), *head.ids(untouched)]
    base_paths = _changed_at_base(changes, setup)
    if spreads and changes.base:
        base_paths += [path for path in head_paths if path not in changes.paths]
    plan = Plan(rule, head, head_paths, changes.base, base_paths, is_whole, not spreads, reopened)
    return _counting_untouched_files(plan, changes, setup) if is_whole else plan


def _counting_untouched_files(plan: Plan, changes: ChangedFiles, setup: Setup) -> Plan:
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


def _without_settled_files(scanner: Scanner, plan: Plan, setup: Setup) -> Plan:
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


def _without_kept_files(plan: Plan) -> Plan:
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


def _loses_nothing(scanner: Scanner, plan: Plan) -> bool:
    if plan.base is None:
        return True
    before = scanner.measure(plan.base, plan.rule, plan.base_paths).sites
    after = scanner.measure(plan.head, plan.rule, plan.head_paths).sites
    return all(len(after.get(path, ())) >= len(sites) for path, sites in before.items())


def _is_whole(changes: ChangedFiles, setup: Setup, for_writing: bool) -> bool:
    """Untouched files matter to a baseline that is rewritten or recounted, and where nothing is inherited."""
    rule = setup.rule
    if rule.keeps_baseline:
        return changes.base is None or for_writing or setup.has_changed
    if not rule.counting.has_excess:
        return False
    return changes.base is None or for_writing or rule.mode == FORBID


def _of_artifacts(changes: ChangedFiles, setup: Setup, base_artifacts: str | None) -> Plan:
    from ratchets.measure.artifacts import Artifacts, MissingArtifact

    rule = setup.rule
    head = Artifacts(changes.head, rule)
    without_base = Plan(rule, head, head.found, None, [], is_whole=True)
    if base_artifacts is None or changes.base is None:
        return without_base
    try:
        base = Artifacts(changes.base, rule, base_artifacts)
    except MissingArtifact:
        former = setup.counterpart
        if former and (former.shared.folder, former.artifacts) == (rule.shared.folder, rule.artifacts):
            raise
        return without_base  # The base had no reason to write this artifact.
    return without_base._replace(base=base, base_paths=base.found)


def _reopened(setup: Setup, for_writing: bool) -> frozenset[str]:
    if setup.base_stored == setup.head_stored and not for_writing:
        return frozenset()
    base, head = setup.base_stored.baseline(setup.rule), setup.head_stored.baseline(setup.rule)
    records = set(head.records) if for_writing else set(head.records) ^ set(base.records)
    cells = {record.cell for record in records}
    cells.update(cell for cell, _ in base.entries.items() ^ head.entries.items())
    if setup.head_stored.file:
        cells.update(record.cell for record in setup.head_stored.file.count_records)
    return frozenset(place for place, _ in cells)


def _changed_at_base(changes: ChangedFiles, setup: Setup) -> list[str]:
    """A file that only the counterpart covers matters if it leaves: it may bring its allowance into the scope."""
    rule = setup.rule
    paths = set(rule.select(changes.in_base))
    if setup.counterpart and setup.counterpart is not rule:
        deleted = filter(changes.is_deleted, setup.counterpart.select(changes.in_base))
        paths.update(filter(rule.reads, deleted))
    paths.update(from_other_packages(changes, setup))
    if rule.counting.sign < 0:
        paths -= _to_other_packages(changes, setup)  # What a floor holds is not lost by that.
    return sorted(paths)


def from_other_packages(changes: ChangedFiles, setup: Setup) -> set[str]:
    """The old paths of the files that came into the rule's scope from a sibling's."""
    return {old for old, new in changes.renames.items() if _crosses(setup, inside=new, outside=old)}


def _to_other_packages(changes: ChangedFiles, setup: Setup) -> set[str]:
    return {old for old, new in changes.renames.items() if _crosses(setup, inside=old, outside=new)}


def _crosses(setup: Setup, inside: str, outside: str) -> bool:
    if not setup.siblings or not setup.rule.covers(inside) or setup.rule.covers(outside):
        return False
    return setup.rule.reads(outside) and any(sibling.covers(outside) for sibling in setup.siblings)


def _needs_whole_scope(scanner: Scanner, plan: Plan, setup: Setup) -> bool:
    rule, counting = plan.rule, plan.rule.counting
    if plan.is_whole or not counting.spans_scope or plan.base is None:
        return False
    if SCOPE in plan.reopened:
        return True
    before = counting.tally(scanner.measure(plan.base, rule, plan.base_paths).all_sites())
    after = counting.tally(scanner.measure(plan.head, rule, plan.head_paths).all_sites())
    listed = setup.head_stored.baseline(rule).recorded() if rule.keeps_baseline else None
    return counting.needs_whole_scope(before, after, listed)
