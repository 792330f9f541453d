"""Judges the head against one base, or against its baselines alone."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ratchets.baselines import Stored
from ratchets.config import Config
from ratchets.findings import ERROR, NOTICE, WARNING, Balance, Finding
from ratchets.git.snapshots import Commit
from ratchets.judge import charges, policy
from ratchets.judge.comparison import Comparison
from ratchets.judge.evidence import Charge, Evidence, gather
from ratchets.judge.wording import Tone, Wording
from ratchets.law.ledger import Baseline
from ratchets.law.rulings import GROWTH, LOOSENED, UNMEASURED
from ratchets.measure.artifacts import MissingArtifact
from ratchets.rules import SHRINK, Rule, Shared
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
        found += [finding for evidence in self.evidence for finding in self._empty_scope(evidence.rule)]
        return [*found, *self._policy(found, tone)]

    def _empty_scope(self, rule: Rule) -> Iterator[Finding]:
        """A rule that looks at nothing always passes."""
        if not rule.includes or not rule.kind.reads_content or rule.artifacts:
            return

        def matches(paths: Iterable[str]) -> bool:
            return any(rule.includes and rule.includes(path) and rule.reads(path) for path in paths)

        if not matches(self.comparison.in_head) and not matches(rule.readable(self.comparison.head)):
            emptied = matches(self.comparison.in_base)
            message = f"`include` of {rule.name} matches no file" + ", and it did at the base" * emptied
            advice = "point `include` at the files' present place, or remove the rule"
            yield Finding(rule.name, UNMEASURED, ERROR if emptied else WARNING, rule.shared.path or "", message, advice)

    def _policy(self, found: list[Finding], tone: Tone) -> Iterator[Finding]:
        if not self._former:
            return
        config = self._workspace.config
        path = config.path or self._former.path or ""
        if config.stale_is_notice and not self._former.stale_is_notice:
            yield Finding("configuration", LOOSENED, NOTICE, path, "`stale` went from error to notice")
        kinds = {rule.name: rule.kind_name for rule in self._stored}
        known = {(kinds[f.rule], *_place(f)) for f in found if f.code == GROWTH or f.code == UNMEASURED}
        for change in policy.amendments(self._former_here(self._former), config):
            rule = change.former
            if self._selection.rules and rule.name not in self._selection.rules:
                continue
            remedy = f"undo the change, or give a new `reason` {change.reason_goes}"
            hidden = [f for f in self._hidden(rule, tone) if (rule.kind_name, *_place(f)) not in known]
            still = hidden if change.unexcused is rule else self._hidden(change.unexcused, tone) if hidden else []
            blocked = set(map(_place, still))
            for finding in hidden:
                message = f"the base's configuration finds what the changed one does not: {finding.message}"
                finding = finding._replace(code=LOOSENED, severity=NOTICE, message=message, help="")
                if _place(finding) not in blocked:
                    yield finding._replace(reason=change.reason or config.table.get("reason", ""))
                else:
                    advice = remedy if rule.mode == SHRINK else f"undo the change: the rule's mode is {rule.mode}"
                    yield finding._replace(severity=tone.blocking(rule), help=advice)
            if change.drops_guard and not change.reason:
                yield Finding(
                    rule.name, LOOSENED, ERROR, path, f"a guard was dropped: {'; '.join(change.loosened)}", remedy
                )
            elif change.loosened and (change.drops_guard or not hidden):
                yield Finding(rule.name, LOOSENED, NOTICE, path, "; ".join(change.loosened), reason=change.reason)

    def _former_here(self, former: Config) -> Config:
        """Where the branch moved the whole package, the base's rules move with it."""
        config, changes = self._workspace.config, self.comparison.changes
        is_moved = (
            former.path in changes and not changes[former.path][1] and config.path in self.comparison.added_or_deleted
        )
        if not is_moved or former.shared.folder.startswith(config.shared.folder):
            return former
        shared = Shared(config.path, former.table)
        return Config(
            shared, former.table, {name: Rule(name, rule.table, shared) for name, rule in former.rules.items()}
        )

    def _hidden(self, rule: Rule | None, tone: Tone) -> list[Finding]:
        """The growth that a rule of the base finds, and the touched files that it cannot vouch for."""
        base = self.comparison.base
        if not rule or not base or not self._selection.runs(rule):
            return []
        peer, stored = next(((r, s) for r, s in self._stored.items() if r.name == rule.name), (None, None))
        original = self._former.rules[rule.name] if self._former else rule
        peer = peer if original.shared.folder == rule.shared.folder else original
        recorded = charges.recorded_at(base, original, Stored(Baseline())) or Baseline()
        written = Baseline(recorded.entries, stored.baseline.records if stored else recorded.records)
        try:
            (evidence,) = gather(
                self._workspace.scanner, self.comparison, [Charge(rule, recorded, written, peer)], False
            )
        except MissingArtifact as error:
            return [Finding(rule.name, GROWTH, ERROR, rule.shared.path or "", str(error))]
        found = Wording(evidence, tone).findings()
        return [f for f in found if f.code == GROWTH or (f.code == UNMEASURED and f.severity == ERROR)]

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


def _place(finding: Finding) -> tuple[str, str, int, int]:
    return finding.path, finding.key, finding.line, finding.column
