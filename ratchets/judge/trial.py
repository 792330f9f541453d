"""Judges the head against one base, or against its baselines alone."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ratchets.baselines import Stored
from ratchets.config import Config
from ratchets.findings import ERROR, UNMEASURED, WARNING, Balance, Finding
from ratchets.git.snapshots import Commit
from ratchets.judge import charges
from ratchets.judge.comparison import Comparison
from ratchets.judge.evidence import Charge, Evidence, gather
from ratchets.judge.wording import Tone, Wording
from ratchets.rules import Rule
from ratchets.sites import number
from ratchets.workspace import Selection, Workspace


class Trial:
    def __init__(
        self, workspace: Workspace, base: Commit | None, selection: Selection, stored: dict[Rule, Stored], whole: bool
    ) -> None:
        """`stored` has the rules to run. With `whole`, the files that the branch left alone are measured too."""
        self._workspace, self._selection, self._stored = workspace, selection, stored
        former = workspace.config_at(base) if base else None
        self._former = former if isinstance(former, Config) and former is not workspace.config else None
        held = [charges.charge(workspace, base, rule, baseline) for rule, baseline in stored.items()]
        watching = [*stored, *(self._former.rules.values() if self._former else ())]
        self.comparison = Comparison(base, workspace.head, watching)
        self.evidence = gather(workspace.scanner, self.comparison, held, whole)

    def findings(self, tone: Tone) -> list[Finding]:
        found = [finding for evidence in self.evidence for finding in Wording(evidence, tone).findings()]
        found += [finding for evidence in self.evidence for finding in self._empty_scope(evidence.charge)]
        if not self._former:
            return found
        from ratchets.judge.loosening import SecondOpinion

        second = SecondOpinion(self._workspace, self._former, self.comparison, self._stored, tone)
        return [*found, *second.findings(self._selection, found)]

    def _empty_scope(self, charge: Charge) -> Iterator[Finding]:
        """A rule that looks at nothing always passes."""
        rule, peer, comparison = charge.rule, charge.peer, self.comparison
        if not rule.includes or not rule.kind.reads_content or rule.artifacts:
            return

        def has_files(owner: Rule, paths: Iterable[str]) -> bool:
            return any(owner.covers(path) and (not owner.includes or owner.includes(path)) for path in paths)

        if has_files(rule, comparison.in_head) or has_files(rule, rule.readable(comparison.head)):
            return
        emptied = has_files(rule, comparison.in_base)
        if comparison.base and peer and peer.settings.get("include") != rule.settings["include"]:
            emptied = emptied or has_files(peer, peer.readable(comparison.base))
        unread = " that the rule reads" * any(map(rule.includes, comparison.head.files))
        message = f"`include` of {rule.name} matches no file{unread}" + ", and it did at the base" * emptied
        advice = "point `include` at the files' present place, or remove the rule"
        yield Finding(rule.name, UNMEASURED, ERROR if emptied else WARNING, rule.shared.path or "", message, advice)

    @cached_property
    def balances(self) -> list[Balance]:
        return [self._balance(evidence) for evidence in self.evidence]

    def _balance(self, evidence: Evidence) -> Balance:
        """Debt that only moved is neither added nor paid."""
        rule, before, after, added = evidence.rule, 0.0, 0.0, 0.0
        for account in evidence.hearing.accounts.values():
            old, new = account.excess(account.before), account.excess(account.current)
            before, after = before + old, after + new
            added += max(new - account.excess(evidence.hearing.unaided(account)), 0)
        added = max(added, after - before)
        amounts = (rule.sign * before, rule.sign * after, added, added + before - after)
        return Balance(rule.name, rule.kind.summary, *map(number, amounts))
