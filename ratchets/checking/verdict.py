"""The main job: find the base, check the head against it, and give one verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ratchets.baselines.folder import Stored
from ratchets.checking.advice import Advice
from ratchets.checking.branch import BranchCheck
from ratchets.checking.setup import stored_at_head
from ratchets.errors import RatchetError
from ratchets.findings import RAISED, STALE, Finding, Verdict, plural, worst_first
from ratchets.folders import name_of
from ratchets.git.base import Base
from ratchets.git.events import on_github
from ratchets.git.snapshots import Commit
from ratchets.packages import CONFIGURATION_NAMES, Package
from ratchets.rules import Rule
from ratchets.workspace import Selection, Workspace, refuse_unknown_rules

if TYPE_CHECKING:
    from ratchets.checking.rule_check import RuleCheck


def check(workspace: Workspace, selection: Selection, everything: bool = False, strict: bool = False) -> Verdict:
    base = None if everything else workspace.find_base(selection)
    if base is None or not base.pushed:
        return Run(workspace, selection, base).verdict(strict)
    verdict = Run(workspace, selection, None).verdict(strict)
    return verdict._replace(
        notes=["On this event the base is HEAD itself, so the check ran as `--all`.", *verdict.notes]
    )


class Run:
    """One check of the head. It has one `BranchCheck` for each commit of the base, of which a merge has several."""

    def __init__(
        self, workspace: Workspace, selection: Selection, base: Base | None, for_writing: bool = False
    ) -> None:
        self._workspace, self._selection, self._base, self._for_writing = workspace, selection, base, for_writing
        commits = self._base_commits()
        self._stored = self._read_baselines([workspace.top_package])  # Git is still busy finding what changed.
        if base is None or for_writing:
            workspace.expect_whole_tree(self._stored[workspace.top_package])
        self._stored |= self._read_baselines([each for each in self._packages() if each not in self._stored])
        self.branches = [BranchCheck(workspace, commit, selection, self._stored, for_writing) for commit in commits]
        self.package_of = self.branches[0].package_of
        formers = [succession.former for succession in self.branches[0].successions]
        refuse_unknown_rules(selection.rules, [*(package.config for package in self._stored), *formers])

    @property
    def has_configuration(self) -> bool:
        return any(package.config.path for package in self._stored)

    def checks_of(self, rule: Rule) -> list[RuleCheck]:
        """One for each commit of the base."""
        return [check for branch in self.branches for check in branch.checks if check.rule is rule]

    def _base_commits(self) -> Sequence[Commit | None]:
        """Git is set to work on each. Without a base, there is one check against nothing."""
        if self._base is None:
            return [None]
        commits = list(map(self._workspace.commit, self._base.commits))
        for commit in commits:
            self._workspace.expect_base(commit)
        return commits

    def _packages(self) -> list[Package]:
        """A branch is checked in the packages that it can have changed, unless more was asked for."""
        workspace, selection = self._workspace, self._selection
        if self._base is None or selection.rules or selection.artifacts:
            return workspace.packages()
        if self._for_writing:
            with suppress(RatchetError):  # Law 1: a broken package that the branch did not touch is left alone.
                return workspace.packages()
        changed = {path for commit in self._base.commits for path in workspace.head.changes(workspace.commit(commit))}
        return workspace.packages_affected_by(changed)

    def _read_baselines(self, packages: list[Package]) -> dict[Package, dict[Rule, Stored]]:
        workspace, selection = self._workspace, self._selection
        try:
            return {package: stored_at_head(workspace, package, selection, self._for_writing) for package in packages}
        except RatchetError as error:
            advice = Advice(workspace, selection, has_base=self._base is not None)
            raise RatchetError(advice.completed(str(error))) from error

    def verdict(self, strict: bool) -> Verdict:
        findings = self._findings(is_softened=on_github() and not strict)
        if self._selection.paths:
            findings = self._in_named_paths(findings)
        first = self.branches[0]
        commit = self._base.commits[0] if self._base else None
        files = what_was_compared(self._workspace, self._base, len(first.changes.paths))
        compared = f"{files}, {plural(len(first.package_of), 'rule')}"
        return Verdict(
            worst_first(findings), commit, compared, first.balances(), notes(list(self._stored), self._selection)
        )

    def _findings(self, is_softened: bool) -> list[Finding]:
        by_parent = [branch.findings(is_softened) for branch in self.branches]
        if len(by_parent) == 1:
            return by_parent[0]
        from ratchets.checking.merges import against_every_parent

        return against_every_parent(by_parent, lambda: self._against_fork(is_softened))

    def _against_fork(self, is_softened: bool) -> list[Finding]:
        assert self._base
        workspace = self._workspace
        forks = workspace.repo.ask("merge-base", "--octopus", *filter(None, self._base.commits))
        if not forks:
            return []
        fork = workspace.commit(forks[0])
        return BranchCheck(workspace, fork, self._selection, self._stored, self._for_writing).findings(is_softened)

    def _in_named_paths(self, findings: list[Finding]) -> list[Finding]:
        """Naming paths never hides what is wrong with a configuration. Naming a baseline shows its entries."""
        is_named = self.path_filter(self._selection.paths)
        with_named_baseline = {rule.name for rule in self.package_of if is_named(rule.baseline_path)}
        return [
            finding
            for finding in findings
            if is_named(finding.path)
            or (name_of(finding.path) in CONFIGURATION_NAMES and not finding.key)
            or (finding.code in (STALE, RAISED) and finding.rule in with_named_baseline)
        ]

    def path_filter(self, arguments: Sequence[str]) -> Callable[[str], bool]:
        from ratchets import named_paths

        return named_paths.path_filter(self._workspace.head, arguments, self.branches[0].changes.paths)


def what_was_compared(workspace: Workspace, base: Base | None, changed: int) -> str:
    if base is None:
        return "every staged file against the baselines" if workspace.staged else "every file against the baselines"
    files = plural(changed, "staged file" if workspace.staged else "changed file")
    commits = ", ".join(commit[:7] for commit in base.commits if commit)
    return f"{files} against {base.label} ({commits})" if commits else f"{files} against {base.label}"


def notes(packages: Sequence[Package], selection: Selection) -> list[str]:
    found = [f"{p.config.path} enables no rule, so nothing was measured." for p in packages if not p.config.rules]
    skipped = []
    for package in packages:
        rules = package.config.rules.values()
        skipped += [package.label(rule) for rule in rules if selection.names(rule) and not selection.runs(rule)]
    if skipped:
        found.append(f"Skipped without --artifacts: {', '.join(skipped)}.")
    return found
