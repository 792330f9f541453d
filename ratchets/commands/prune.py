"""`ratchet prune`."""

from argparse import Namespace
from collections.abc import Sequence

from ratchets.checking.rewriting import Rewrite, pruned_baseline, rewrite
from ratchets.checking.verdict import Run
from ratchets.commands import selection_of
from ratchets.compare.baseline import Baseline
from ratchets.findings import ERROR, GROWTH, LOOSENED, UNMEASURED, Finding
from ratchets.packages import Package
from ratchets.renderers import terminal, text
from ratchets.rules import Rule
from ratchets.workspace import Workspace


def run(workspace: Workspace, args: Namespace) -> int:
    selection = selection_of(args)
    whole = Run(workspace, selection, workspace.find_base(selection), for_writing=True)
    verdict = whole.verdict(strict=True)
    left = list(filter(_is_beyond_pruning, verdict.findings))
    wanted: dict[Package, dict[Rule, Baseline]] = {}
    for rule, package in whole.package_of.items():
        if not _has_lost_its_files(rule, left):
            checks = whole.checks_of(rule)
            wanted.setdefault(package, {})[rule] = pruned_baseline(checks, checks[0].comparison.inputs.baselines.head)
    done = rewrite(workspace, whole, wanted, args.dry_run)
    terminal.say(*done.lines, *_closing(workspace, whole, done, args.dry_run))
    if left:
        terminal.say("")
    verdict = verdict._replace(findings=left)
    terminal.show(text.full(verdict))
    return verdict.exit_code


def _is_beyond_pruning(finding: Finding) -> bool:
    return finding.code == UNMEASURED or (finding.code in (GROWTH, LOOSENED) and finding.severity == ERROR)


def _has_lost_its_files(rule: Rule, findings: Sequence[Finding]) -> bool:
    """Such a rule finds nothing, and that is no progress."""
    about_rule = (finding for finding in findings if (finding.rule, finding.path) == (rule.name, rule.shared.path))
    return any(finding.code == UNMEASURED and finding.severity == ERROR for finding in about_rule)


def _closing(workspace: Workspace, whole: Run, done: Rewrite, is_dry_run: bool) -> list[str]:
    if not whole.has_configuration:
        return ["There is no configuration, and so no baseline. `ratchet init` writes both."]
    if not done.edits:
        return ["The baselines need no change."]
    if workspace.staged and not is_dry_run:
        return ["Stage the baselines with `git add`."]
    return []
