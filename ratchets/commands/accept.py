"""`ratchet accept`."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator

from ratchets.baselines.records import reason_for
from ratchets.checking.rewriting import pruned_baseline, rewrite
from ratchets.checking.rule_check import RuleCheck
from ratchets.checking.verdict import Run
from ratchets.commands import selection_of
from ratchets.compare import accepting
from ratchets.compare.baseline import Baseline, Reason
from ratchets.compare.cells import CellCounts
from ratchets.errors import RatchetError
from ratchets.findings import UNMEASURED, has_a_word
from ratchets.packages import Package
from ratchets.renderers import terminal, text
from ratchets.rules import Rule
from ratchets.sites import Cell, number
from ratchets.workspace import Selection, Workspace

_Claims = dict[RuleCheck, list[Cell]]
"""The cells that the reason is for."""


def run(workspace: Workspace, args: Namespace) -> int:
    reason = _reason(args.reason)
    selection = selection_of(args)
    whole = Run(workspace, selection, workspace.find_base(selection), for_writing=True)
    if not whole.has_configuration:
        raise RatchetError("there is no configuration, and so no place for the reason; run `ratchet init` first")
    verdict = whole.verdict(strict=True)
    if verdict.exit_code == 2:
        terminal.show(text.full(verdict._replace(findings=[f for f in verdict.findings if f.code == UNMEASURED])))
        return 2
    return _record(workspace, whole, _claims(whole, selection), reason)


def _record(workspace: Workspace, whole: Run, claims: _Claims, reason: Reason) -> int:
    wanted: dict[Package, dict[Rule, Baseline]] = {}
    lines: list[str] = []
    refusals: list[str] = []
    for check, cells in claims.items():
        rule, package = check.rule, whole.package_of[check.rule]
        if refusal := _refusal(rule):
            refusals.append(refusal)
            continue
        head = _with_records(check, cells, reason)
        wanted.setdefault(package, {})[rule] = pruned_baseline(whole.checks_of(rule), head)
        lines += _accepted(package.label(rule), check, cells)
    lines += rewrite(workspace, whole, wanted, is_dry_run=False).lines
    if wanted and workspace.staged:
        lines.append("Stage the baselines with `git add`.")
    terminal.say(*(lines + refusals or ["There is nothing to accept."]))
    return 1 if refusals else 0


def _reason(typed: str) -> Reason:
    words = " ".join(typed.split())
    if not has_a_word(words):
        raise RatchetError("--reason holds no word; say why this debt is needed, for whoever reviews the branch")
    return reason_for(words, os.urandom(4).hex())


def _refusal(rule: Rule) -> str | None:
    if rule.shared.path is None:
        return f"Not accepted: {rule.name} runs by default here, and keeps no records; run `ratchet init` first."
    if not rule.admits_reasons:
        return f"Not accepted: the mode of {rule.name} is {rule.mode}, so no reason admits its debt."
    return None


def _claims(whole: Run, selection: Selection) -> _Claims:
    """One reason should not sweep up other people's debt: inherited excess is taken by name, or for want of growth."""
    checks = whole.branches[0].checks
    is_named = _cell_filter(whole, selection)
    growth = {check: accepting.growing_cells(check.comparison, is_named) for check in checks}
    unrecorded = {check: accepting.unrecorded_cells(check.comparison, is_named) for check in checks}
    if selection.paths:
        return _without_empty({check: growth[check] + unrecorded[check] for check in checks})
    missing_entries = {check: cells for check, cells in unrecorded.items() if check.rule.keeps_baseline}
    return _without_empty(growth) or _without_empty(missing_entries) or _without_empty(unrecorded)


def _without_empty(claims: _Claims) -> _Claims:
    return {check: cells for check, cells in claims.items() if cells}


def _cell_filter(whole: Run, selection: Selection) -> Callable[[CellCounts], bool]:
    if not selection.paths:
        return lambda counts: True
    is_named = whole.path_filter(selection.paths)
    return lambda counts: is_named(counts.cell[0]) or any(is_named(site.path) for site in counts.new)


def _with_records(check: RuleCheck, cells: list[Cell], reason: Reason) -> Baseline:
    head = accepting.without_replaced_records(check.comparison, cells)
    return accepting.with_records(check.compare, head, cells, reason)


def _accepted(label: str, check: RuleCheck, cells: list[Cell]) -> Iterator[str]:
    for cell in cells:
        count = number(check.rule.counting.sign * check.comparison.cells[cell].current)
        yield f"Accepted {label} {' '.join(filter(None, cell))}: {count}"
