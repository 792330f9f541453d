"""Compares two reports of a command that the user typed: one from the head, and one from the base."""

from collections.abc import Iterable

from ratchets.baselines.folder import NOTHING_STORED
from ratchets.checking.advice import Advice
from ratchets.checking.balances import balance
from ratchets.checking.changes import ChangedFiles
from ratchets.checking.measurement import Measurement
from ratchets.checking.plan import Plan
from ratchets.checking.rule_check import RuleCheck
from ratchets.checking.setup import Setup
from ratchets.checking.severity import Severities
from ratchets.checking.verdict import what_was_compared
from ratchets.checking.wording import Wording
from ratchets.findings import INHERITED, Verdict, worst_first
from ratchets.git.base import Base
from ratchets.git.events import on_github
from ratchets.kinds import OF_REPORTS
from ratchets.rules import Rule, Shared
from ratchets.sites import Measured, Site
from ratchets.workspace import Selection, Workspace


def judge_reports(
    workspace: Workspace, base: Base, name: str, head_sites: list[Site], base_sites: list[Site], strict: bool
) -> Verdict:
    """`name` stands for the rule in the findings. Each site has its path and its line in its own snapshot."""
    commit = workspace.commit(base.commits[0])
    rule = Rule(name, {"kind": OF_REPORTS, "baseline": False}, Shared(None, {}))
    changes = ChangedFiles(commit, workspace.head, [rule])
    plan = Plan(rule, workspace.head, [], commit, [], is_whole=True)
    measurement = Measurement(plan, _by_file(base_sites), _by_file(head_sites))
    check = RuleCheck(workspace.scanner, changes, Setup(rule, rule, NOTHING_STORED, NOTHING_STORED), measurement)
    severities = Severities(on_github() and not strict, has_base=True)
    wording = Wording(check, severities, Advice(workspace, Selection(), has_base=True))
    added = wording.of_results([result for result in check.comparison.results if result.code != INHERITED])
    compared = f"{what_was_compared(workspace, base, len(changes.paths))}, {name}"
    return Verdict(worst_first(added), commit.id, compared, [balance(name, check)], [])


def _by_file(sites: Iterable[Site]) -> Measured:
    measured = Measured({}, {}, {})
    for site in sites:
        measured.sites.setdefault(site.path, []).append(site)
    return measured
