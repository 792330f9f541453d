"""Makes the plan of each rule."""

from collections.abc import Sequence

from ratchets.checking import sparing
from ratchets.checking.changes import ChangedFiles
from ratchets.checking.plan import Plan
from ratchets.checking.setup import Setup
from ratchets.measure.scanner import Scanner
from ratchets.rules import FORBID
from ratchets.sites import SCOPE


def make_plans(
    scanner: Scanner, changes: ChangedFiles, setups: Sequence[Setup], base_artifacts: str | None, for_writing: bool
) -> list[Plan]:
    """The files are scanned for all rules at once. What a rule finds in the touched ones may call for the rest."""
    drafts = [_draft(changes, setup, base_artifacts, for_writing) for setup in setups]
    shortened = drafts if for_writing else list(map(sparing.without_kept_files, drafts))
    _scan(scanner, shortened)
    plans = [_final(scanner, *versions) for versions in zip(drafts, shortened, setups, strict=True)]
    _scan_unsettled(scanner, [plan for plan, draft in zip(plans, drafts, strict=True) if draft.counted_paths])
    return plans


def _scan(scanner: Scanner, drafts: Sequence[Plan]) -> None:
    scanner.expect(plan.rule for plan in drafts if plan.rule.kind.follows and plan.head_paths)
    scanner.prefetch(request for plan in drafts for request in plan.requests())


def _scan_unsettled(scanner: Scanner, plans: Sequence[Plan]) -> None:
    """Where the counts were worth a cache, so are the full results."""
    scanner.expect(plan.rule for plan in plans if plan.head_paths and scanner.has_cache(plan.rule.for_counts))
    scanner.prefetch((plan.head, plan.rule, plan.head_paths) for plan in plans)


def _final(scanner: Scanner, draft: Plan, shortened: Plan, setup: Setup) -> Plan:
    if shortened is not draft and sparing.loses_nothing(scanner, shortened):
        return shortened
    if draft.counted_paths:
        return sparing.without_settled_files(scanner, draft, setup)
    if _needs_whole_scope(scanner, draft, setup):
        return draft._replace(head_paths=sparing.rest_of_scope(draft), is_whole=True)
    return draft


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
    return sparing.counting_untouched_files(plan, changes, setup) if is_whole else plan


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
