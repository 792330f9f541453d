"""Writes the pruned baselines of a check: what `prune` and `accept` share."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ratchets import storage
from ratchets.checking.rule_check import RuleCheck
from ratchets.checking.verdict import Run
from ratchets.compare import marks
from ratchets.compare.baseline import Baseline, Record
from ratchets.compare.comparison import Comparison
from ratchets.compare.pruning import pruned
from ratchets.findings import plural
from ratchets.git.repository import Repository
from ratchets.packages import Package
from ratchets.rules import Rule
from ratchets.sites import SCOPE, number
from ratchets.storage import Edit
from ratchets.workspace import Workspace

_LISTED = 20


class Rewrite(NamedTuple):
    edits: list[Edit]
    lines: list[str]
    """What changed, for the user."""


def pruned_baseline(checks: Sequence[RuleCheck], head: Baseline) -> Baseline:
    """`checks` has one for each commit of the base. In a merge, an entry may stand as high as any parent lets it."""
    head = head._replace(records=[_with_sample(checks[0], record) for record in head.records])
    first, *others = (pruned(_compared(check, head)) for check in checks)
    return _highest(first, others) if others else first


def _highest(first: Baseline, others: Sequence[Baseline]) -> Baseline:
    recorded = [baseline.recorded() for baseline in (first, *others)]
    in_records = Baseline({}, first.records).recorded()
    entries = {
        cell: number(max(each.get(cell, 0) for each in recorded) - in_records.get(cell, 0))
        for cell in {cell for each in recorded for cell in each}
    }
    return Baseline({cell: entry for cell, entry in entries.items() if entry}, first.records)


def _compared(check: RuleCheck, head: Baseline) -> Comparison:
    is_as_stored = head == check.comparison.inputs.baselines.head
    return check.comparison if is_as_stored else check.compare(head)


def _with_sample(check: RuleCheck, record: Record) -> Record:
    """Main may have renamed an old record's file without pruning. Its last version says best what to look for."""
    path, changes = record.cell[0], check.changes
    is_of_whole_file = check.rule.counting.lines_of([]) is None
    if record.reason.id not in check.old_reasons or record.sites or not is_of_whole_file:
        return record
    if path == SCOPE or path in changes.paths or check.rule.artifacts or check.head_texts.exists(path):
        return record
    lines = _last_version(changes.head.repo, path)
    return record._replace(sample=marks.sample_of(marks.line_marks(lines))) if lines else record


def _last_version(repo: Repository, path: str) -> list[str]:
    for deleting in repo.ask("rev-list", "--max-count=1", "HEAD", "--", path):
        text = repo.start("cat-file", "blob", f"{deleting}^:{path}").output(may_fail=True)
        return os.fsencode(text).decode(errors="replace").splitlines()
    return []


def rewrite(
    workspace: Workspace, whole: Run, wanted: Mapping[Package, Mapping[Rule, Baseline]], is_dry_run: bool
) -> Rewrite:
    edits, lines = [], []
    for package, baselines in wanted.items():
        if package.config.path is None:
            continue
        old_names = {whole.checks_of(rule)[0].setup.old_name for rule in baselines}
        every_edit = package.writable_baselines.edits(baselines, set(filter(None, old_names)))
        found = [edit for edit in every_edit if not _is_unstaged(workspace, edit)]
        rules = {rule.baseline_path: rule for rule in baselines}
        for edit in found:
            lines.append(f"{_verb(edit, is_dry_run)} {edit.path}")
            if rule := rules.get(edit.path):
                before = package.stored(rule, for_writing=True).baseline(rule)
                lines += _changed_entries(rule, before, baselines[rule])
        edits += found
    if not is_dry_run:
        storage.write(workspace.repo, edits)
    return Rewrite(edits, lines)


def _is_unstaged(workspace: Workspace, edit: Edit) -> bool:
    """A record that is not in the index may be about code that is not in it either, so it is not removed."""
    return workspace.staged and edit.new is None and workspace.head.read(edit.path) is None


def _verb(edit: Edit, is_dry_run: bool) -> str:
    if edit.new is None:
        return "Would remove" if is_dry_run else "Removed"
    if edit.old is None:
        return "Would write" if is_dry_run else "Wrote"
    return "Would update" if is_dry_run else "Updated"


def _changed_entries(rule: Rule, old: Baseline, new: Baseline) -> Iterator[str]:
    cells = sorted({cell for cell, _ in old.entries.items() ^ new.entries.items()})
    sign = rule.counting.sign
    for cell in cells[:_LISTED]:
        before, after = number(sign * old.entries.get(cell, 0)), number(sign * new.entries.get(cell, 0))
        yield f"  {' '.join(filter(None, cell))}: {before} -> {after}"
    if len(cells) > _LISTED:
        yield f"  and {plural(len(cells) - _LISTED, 'more change')}"
