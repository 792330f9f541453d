"""`ratchet init`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from ratchets import config, inventory, storage
from ratchets.adoption import draft, survey, unread
from ratchets.baselines import entries
from ratchets.commands import selection_of
from ratchets.compare.baseline import Baseline
from ratchets.findings import plural
from ratchets.inventory import Inventory, Scope
from ratchets.measure.artifacts import MissingArtifact
from ratchets.renderers import terminal
from ratchets.sites import Cell, number
from ratchets.storage import Edit
from ratchets.workspace import Chosen, Selection, Workspace, chosen_rules

_LISTED = 10
_NEXT = "Next: commit these files, and run `ratchet check --base origin/main` on every branch."


def run(workspace: Workspace, args: Namespace) -> int:
    selection = selection_of(args)
    edits: list[Edit] = []
    lines: list[str] = []
    is_new = workspace.config.path is None
    if is_new:
        choices = survey.look(workspace)
        edits.append(draft.configuration(workspace, choices, args.pyproject))
        _use_configuration(workspace, edits[0], choices.folder)
        lines += [f"Wrote {edits[0].path}", *(f"  {line}" for line in draft.explanation(choices))]
    wanted = [chosen for chosen in chosen_rules(workspace, selection) if _is_to_measure(chosen, workspace, is_new)]
    scopes, skipped = _scopes(workspace, wanted, selection)
    inventories = inventory.take(workspace.scanner, list(scopes.values()))
    for chosen, found in zip(scopes, inventories, strict=True):
        _refuse_bad_artifact(found)
        if found.rule.keeps_baseline:
            edits.append(Edit(found.rule.baseline_path, None, entries.render(found.rule, _entries(chosen, found))))
        lines.append(_frozen(found))
    storage.write(workspace.repo, edits)
    lines += [*skipped, *_left_out(inventories)]
    if not edits and not lines:
        lines.append(f"{workspace.config.path} and its baselines are there already. Nothing was written.")
    lines += _lacking_defaults(workspace)
    lines += unread.notes(unread.counts(workspace.head, workspace.all_rules()))
    if edits:
        lines += ["", _NEXT]
    terminal.say(*lines)
    return 0


def _use_configuration(workspace: Workspace, edit: Edit, folder: str) -> None:
    located = config.in_folder({edit.path: edit.new}.get, folder)
    assert located
    workspace.config = config.build(located, workspace.head.read)


def _is_to_measure(chosen: Chosen, workspace: Workspace, is_new: bool) -> bool:
    """A rule whose baseline is missing. Of a new configuration, also those that have debt and keep none."""
    package, rule = chosen
    if rule.keeps_baseline:
        return package.stored(rule).file is None
    return is_new and package.config is workspace.config and rule.counting.has_excess


def _scopes(
    workspace: Workspace, wanted: Sequence[Chosen], selection: Selection
) -> tuple[dict[Chosen, Scope], list[str]]:
    """Also a line for each rule that is skipped, since its artifacts are missing and were not asked for."""
    scopes, skipped = {}, []
    for chosen in wanted:
        try:
            scopes[chosen] = inventory.scope_of(workspace.head, chosen.rule)
        except MissingArtifact as error:
            if selection.runs(chosen.rule):
                raise
            skipped.append(f"Skipped {error}, then `ratchet init` again")
    return scopes, skipped


def _refuse_bad_artifact(found: Inventory) -> None:
    if found.rule.artifacts and found.measured.failed:
        path, problem = min(found.measured.failed.items())
        raise MissingArtifact(f"{path}: {problem.cause}")


def _entries(chosen: Chosen, found: Inventory) -> dict[Cell, float]:
    """What accepted records have already is not entered again."""
    in_records = Baseline({}, chosen.package.stored(found.rule).records).recorded()
    rest = dict(found.entries)
    for counts in found.cells:
        if counts.debt and counts.cell in in_records:
            left = number(counts.debt - in_records[counts.cell])
            rest[counts.cell] = left if counts.cap is None else max(left, 0)
    return {cell: entry for cell, entry in rest.items() if entry}


def _frozen(found: Inventory) -> str:
    rule = found.rule
    debt = f"{found.debt:,} {rule.counting.debt_word(found.debt)}"
    if rule.keeps_baseline:
        return f"Wrote {rule.baseline_path}: {debt}"
    return f"{rule.name} needs no baseline: {debt}, in {plural(len(found.entries), 'file')}"


def _left_out(inventories: list[Inventory]) -> Iterator[str]:
    failed = sorted(inventory.failures(inventories).items())
    if failed:
        yield f"Left out {plural(len(failed), 'file')} that cannot be measured. `check --all` stops at such a file:"
        yield from (f"  {path}: {cause}" for path, cause in failed[:_LISTED])
    if len(failed) > _LISTED:
        yield f"  and {len(failed) - _LISTED:,} more; `ratchet report` lists them"


def _lacking_defaults(workspace: Workspace) -> Iterator[str]:
    for package in workspace.packages():
        if lacking := package.config.lacking_defaults():
            yield f"{package.config.path} lacks these default rules: {', '.join(lacking)}."
            yield f"  To use one, add its table, such as [rules.{lacking[0]}], and run `ratchet init` again."
