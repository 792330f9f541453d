"""The check of the head against one base commit, or against its baselines alone, in every package."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from ratchets.baselines.folder import Stored
from ratchets.checking.advice import Advice
from ratchets.checking.changes import ChangedFiles
from ratchets.checking.setup import Setup, setups
from ratchets.findings import LOOSENED, NOTICE, WHOLE_CONFIGURATION, Balance, Finding
from ratchets.folders import upwards
from ratchets.git.snapshots import Commit
from ratchets.packages import Package
from ratchets.rules import FORBID, Rule
from ratchets.workspace import Selection, Workspace

if TYPE_CHECKING:
    from ratchets.checking.rule_check import RuleCheck
    from ratchets.checking.severity import Severities

StoredByPackage = Mapping[Package, Mapping[Rule, Stored]]
"""The rules to run, with what the head has written down for each."""


class BranchCheck:
    def __init__(
        self,
        workspace: Workspace,
        base: Commit | None,
        selection: Selection,
        stored: StoredByPackage,
        for_writing: bool,
    ) -> None:
        """With `for_writing`, all is measured that `prune` and `accept` need, in untouched files too."""
        self._workspace, self._base, self._selection = workspace, base, selection
        self._configs = [package.config for package in stored]
        self.successions = workspace.formers(base).successions(self._configs) if base else []
        self.package_of = {rule: package for package, by_rule in stored.items() for rule in by_rule}
        former_rules = [rule for succession in self.successions for rule in succession.former.rules.values()]
        self.changes = ChangedFiles(base, workspace.head, [*self.package_of, *former_rules])
        every_setup = self._setups(stored, for_writing)
        self.checks: list[RuleCheck] = []
        has_work = for_writing or self.successions or any(map(_finds_without_change, every_setup))
        self._is_idle = not has_work and self.changes.is_empty
        """Whether no rule can find anything. The comparison is then not even loaded."""
        if not self._is_idle:
            from ratchets.checking.rule_check import check_rules

            scanner = workspace.scanner
            self.checks = check_rules(scanner, self.changes, every_setup, selection.base_artifacts, for_writing)

    def _setups(self, stored: StoredByPackage, for_writing: bool) -> list[Setup]:
        found = []
        for package, by_rule in stored.items():
            found += setups(self._workspace, package, self._base, by_rule, for_writing)
        if len(stored) == 1 or not self.changes.renames:
            return found
        return [setup._replace(siblings=_siblings(setup.rule, self.package_of)) for setup in found]

    def findings(self, is_softened: bool) -> list[Finding]:
        if self._is_idle:
            return []
        from ratchets.checking.severity import Severities

        severities = Severities(is_softened, has_base=self._base is not None)
        advice = Advice(self._workspace, self._selection, has_base=self._base is not None)
        by_check = [(check, self._of_rule(check, severities, advice)) for check in self.checks]
        found = [finding for _, findings in by_check for finding in findings]
        found += self._of_first_configurations()
        if self.successions:
            from ratchets.checking.loosening import Context, Loosenings

            context = Context(self._workspace.scanner, self.changes, self._selection, severities, advice)
            for succession in self.successions:
                found += Loosenings(context, succession, by_check).findings()
        return found if len(self._configs) == 1 else list(dict.fromkeys(found))

    def _of_rule(self, check: RuleCheck, severities: Severities, advice: Advice) -> list[Finding]:
        from ratchets.checking.scope import doubtful_settings, empty_include
        from ratchets.checking.wording import Wording

        severities = severities._replace(stale_is_notice=self.package_of[check.rule].config.stale_is_notice)
        return [
            *Wording(check, severities, advice).findings(),
            *empty_include(check, severities),
            *doubtful_settings(self._workspace.scanner, check),
        ]

    def _of_first_configurations(self) -> Iterator[Finding]:
        """Where no other governs its folder, a first configuration takes the place of the default rules."""
        if self._base is None:
            return
        formers = self._workspace.formers(self._base)
        governed = {current.folder for current in self._configs if current.path}
        for current in filter(formers.is_first, self._configs):
            is_outermost = len(governed.intersection(upwards(current.folder))) == 1
            if is_outermost and (lacking := current.lacking_defaults()):
                message = f"this first configuration turns off the default rules {', '.join(lacking)}"
                yield Finding(WHOLE_CONFIGURATION, LOOSENED, NOTICE, current.path or "", message)

    def balances(self) -> list[Balance]:
        if self._is_idle:
            labels = {rule: package.label(rule) for rule, package in self.package_of.items()}
            return [Balance(label, rule.kind.summary, 0, 0, 0, 0) for rule, label in labels.items()]
        from ratchets.checking.balances import balance

        return [balance(self.package_of[check.rule].label(check.rule), check) for check in self.checks]


def _finds_without_change(setup: Setup) -> bool:
    """Whether a rule may have something to say although git sees no changed file."""
    rule = setup.rule
    is_as_at_base = rule.shared.path is None or (setup.counterpart is rule and setup.base_stored == setup.head_stored)
    return not is_as_at_base or rule.mode == FORBID or bool(rule.artifacts or rule.includes)


def _siblings(rule: Rule, rules: Iterable[Rule]) -> list[Rule]:
    """Only those that are about files: a rule on artifacts counts a whole build."""
    alike = [other for other in rules if other.kind_name == rule.kind_name and not other.artifacts]
    return [other for other in alike if other.shared is not rule.shared]
