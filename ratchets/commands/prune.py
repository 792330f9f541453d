"""`ratchet prune`, and the rewriting of baselines that `accept` shares."""

from argparse import Namespace
from collections.abc import Iterator

from ratchets import baselines, storage
from ratchets.baselines import Stored
from ratchets.commands import selection_of
from ratchets.findings import ERROR, GROWTH, LOOSENED, UNMEASURED, plural
from ratchets.git.base import Base
from ratchets.judge import verdict
from ratchets.judge.trial import Trial
from ratchets.law.ledger import Baseline
from ratchets.renderers import terminal, text
from ratchets.rules import Rule
from ratchets.sites import number
from ratchets.storage import Edit
from ratchets.workspace import Selection, Workspace

_LISTED = 20


def run(workspace: Workspace, args: Namespace) -> int:
    selection = selection_of(args)
    base = workspace.find_base(selection)
    stored = verdict.chosen(workspace, selection, base, for_writing=True)
    trials = verdict.hold(workspace, selection, base, stored, whole=True)
    return settle(workspace, selection, base, trials, stored, args.dry_run)


def settle(
    workspace: Workspace, selection: Selection, base: Base, trials: list[Trial], stored: dict[Rule, Stored], dry: bool
) -> int:
    """Write the pruned baselines of the rules in `stored`, and show what they cannot mend."""
    result = verdict.judge(workspace, selection, base, trials, strict=True)
    left = [
        f for f in result.findings if f.code == UNMEASURED or (f.code in (GROWTH, LOOSENED) and f.severity == ERROR)
    ]
    blind = {f.rule for f in left if f.code == UNMEASURED and f.severity == ERROR and f.path == workspace.config.path}
    edits, lines = [], []
    for index, evidence in enumerate(trials[0].evidence):
        rule = evidence.rule
        if rule not in stored or rule.name in blind:
            continue
        old, new = stored[rule], _highest([trial.evidence[index].hearing.pruned() for trial in trials])
        if new != old.baseline or baselines.is_conflicted(old.data):
            edits.append(Edit(rule.baseline_path, old.data, baselines.render(rule, new)))
            lines += [
                f"{'Would update' if dry else 'Updated'} {rule.baseline_path}",
                *_changes(rule, old.baseline, new),
            ]
    if not dry:
        storage.write(workspace.repo, edits)
    if workspace.config.path is None:
        lines.append("There is no configuration, and so no baseline. `ratchet init` writes both.")
    elif not edits:
        lines.append("The baselines need no change.")
    elif workspace.staged and not dry:
        lines.append("Stage the baselines with `git add`.")
    terminal.say(*lines, *[""] * bool(left))
    result = result._replace(findings=left)
    terminal.show(text.full(result))
    return result.exit_code


def _highest(candidates: list[Baseline]) -> Baseline:
    """In a merge, an entry may stand as high as any parent lets it."""
    cells = {cell for candidate in candidates for cell in candidate.entries}
    entries = {cell: max(candidate.entries.get(cell, 0) for candidate in candidates) for cell in cells}
    return Baseline({cell: count for cell, count in entries.items() if count}, candidates[0].records)


def _changes(rule: Rule, old: Baseline, new: Baseline) -> Iterator[str]:
    cells = sorted({cell for cell, _ in old.entries.items() ^ new.entries.items()})
    for cell in cells[:_LISTED]:
        before, after = (number(rule.sign * baseline.entries.get(cell, 0)) for baseline in (old, new))
        yield f"  {' '.join(filter(None, cell))}: {before} -> {after}"
    if len(cells) > _LISTED:
        yield f"  and {len(cells) - _LISTED:,} more"
    if (dropped := len(old.records) - len(new.records)) > 0:
        yield f"  {plural(dropped, 'accepted record')} dropped, since the debt is paid"
