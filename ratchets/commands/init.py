"""`ratchet init`."""

from argparse import Namespace
from collections.abc import Iterator

from ratchets import baselines, config, inventory, storage
from ratchets.adoption import draft, survey
from ratchets.commands import selection_of
from ratchets.findings import plural
from ratchets.inventory import Scope, Stock
from ratchets.law.ledger import Baseline
from ratchets.measure.artifacts import MissingArtifact
from ratchets.renderers import terminal
from ratchets.rules import Rule
from ratchets.storage import Edit
from ratchets.workspace import Workspace

_LISTED = 10


def run(workspace: Workspace, args: Namespace) -> int:
    edits: list[Edit] = []
    lines: list[str] = []
    if is_new := workspace.config.path is None:
        choices = survey.look(workspace)
        edits.append(draft.configuration(workspace, choices, args.pyproject))
        table = config.locate({edits[0].path: edits[0].new}.get, choices.folder)
        assert table
        workspace.config = config.build(*table, workspace.head.read)
        lines += [f"Wrote {edits[0].path}", *(f"  {line}" for line in draft.explanation(choices))]
    scopes = []
    for rule in workspace.config.choose(selection_of(args).rules):
        if rule.keeps_baseline and workspace.head.read(rule.baseline_path) is not None:
            workspace.stored(rule)
        elif rule.keeps_baseline or is_new:
            scopes += _scope(workspace, rule, required=args.artifacts or bool(args.rule), notes=lines)
    stocks = inventory.take(workspace.scanner, scopes)
    for stock in stocks:
        rule = stock.rule
        frozen = f"{stock.debt:,} {inventory.measure_word(rule, stock.debt)}"
        if rule.artifacts and stock.measured.failed:
            path, (cause, _) = min(stock.measured.failed.items())
            raise MissingArtifact(f"{path}: {cause}")
        if rule.keeps_baseline:
            edits.append(Edit(rule.baseline_path, None, baselines.render(rule, Baseline(stock.entries))))
            lines.append(f"Wrote {rule.baseline_path}: {frozen}")
        else:
            lines.append(f"{rule.name} needs no baseline: {frozen}, in {plural(len(stock.entries), 'file')}")
    storage.write(workspace.repo, edits)
    lines += _left_out(stocks)
    if edits:
        lines += ["", "Next: commit these files, and run `ratchet check --base origin/main` on every branch."]
    terminal.say(*(lines or [f"{workspace.config.path} and its baselines are there already. Nothing was written."]))
    return 0


def _scope(workspace: Workspace, rule: Rule, required: bool, notes: list[str]) -> list[Scope]:
    try:
        return [inventory.scope_of(workspace.head, rule)]
    except MissingArtifact as error:
        if required:
            raise
        notes.append(f"Skipped {error}, then `ratchet init` again")
        return []


def _left_out(stocks: list[Stock]) -> Iterator[str]:
    failed = sorted({path: cause for stock in stocks for path, (cause, _) in stock.measured.failed.items()}.items())
    if failed:
        yield f"Left out {plural(len(failed), 'file')} that cannot be measured. `check --all` stops at such a file:"
        yield from (f"  {path}: {cause}" for path, cause in failed[:_LISTED])
    if len(failed) > _LISTED:
        yield f"  and {len(failed) - _LISTED:,} more; `ratchet report` lists them"
