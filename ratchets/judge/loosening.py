"""Law 6: where the configuration differs from the base's, the base's rules judge the head too."""

from collections.abc import Iterator

from ratchets.baselines import Stored
from ratchets.config import Config
from ratchets.findings import ERROR, GROWTH, LOOSENED, NOTICE, UNMEASURED, Finding
from ratchets.judge import charges, policy
from ratchets.judge.comparison import Comparison
from ratchets.judge.evidence import Charge, gather
from ratchets.judge.policy import Amendment
from ratchets.judge.wording import Tone, Wording
from ratchets.law.ledger import Baseline
from ratchets.measure.artifacts import MissingArtifact
from ratchets.rules import SHRINK, Rule, Shared
from ratchets.workspace import Selection, Workspace

_Place = tuple[str, str, int, int]


class SecondOpinion:
    def __init__(
        self, workspace: Workspace, former: Config, comparison: Comparison, stored: dict[Rule, Stored], tone: Tone
    ) -> None:
        self._workspace, self._former, self._comparison, self._tone = workspace, former, comparison, tone
        self._stored = {rule.name: (rule, baseline) for rule, baseline in stored.items()}
        self._path = workspace.config.path or former.path or ""

    def findings(self, selection: Selection, found: list[Finding]) -> Iterator[Finding]:
        """`found` is what the head's own rules found, which is not said twice."""
        config = self._workspace.config
        if config.stale_is_notice and not self._former.stale_is_notice:
            yield Finding("configuration", LOOSENED, NOTICE, self._path, "`stale` went from error to notice")
        known = [f for f in found if f.code in (GROWTH, UNMEASURED)]
        for change in policy.amendments(self._former_here(), config):
            rule = change.former
            if not selection.rules or rule.name in selection.rules:
                growth = self._growth(rule) if selection.runs(rule) else []
                yield from self._weigh(change, self._beyond(known, rule, growth))

    def _beyond(self, known: list[Finding], rule: Rule, growth: list[Finding]) -> list[Finding]:
        """A limit's warning does not stand in for a guard's error. Other folders keep the base's configuration."""
        enough = (ERROR, self._tone.blocking(rule))
        said = {
            _place(f) for f in known if f.severity in enough and self._stored[f.rule][0].kind_name == rule.kind_name
        }
        folder = "" if self._former.path in self._comparison.changes else self._workspace.config.shared.folder
        return [finding for finding in growth if _place(finding) not in said and finding.path.startswith(folder)]

    def _weigh(self, change: Amendment, hidden: list[Finding]) -> Iterator[Finding]:
        rule, unexcused = change.former, change.unexcused
        remedy = f"undo the change, or give a new `reason` {change.reason_goes}"
        advice = remedy if rule.mode == SHRINK else f"undo the change: the rule's mode is {rule.mode}"
        still = hidden if unexcused is rule else self._growth(unexcused) if hidden and unexcused else []
        blocked = set(map(_place, still))
        for finding in hidden:
            message = f"the base's configuration finds what the changed one does not: {finding.message}"
            finding = finding._replace(code=LOOSENED, message=message)
            if _place(finding) in blocked:
                yield finding._replace(severity=self._tone.blocking(rule), help=advice)
            else:
                reason = change.reason or self._workspace.config.table.get("reason", "")
                yield finding._replace(severity=NOTICE, help="", reason=reason)
        changed = "; ".join(change.loosened)
        if change.drops_guard and not change.reason:
            yield Finding(rule.name, LOOSENED, ERROR, self._path, f"a guard was dropped: {changed}", remedy)
        elif changed and (change.drops_guard or not hidden):
            yield Finding(rule.name, LOOSENED, NOTICE, self._path, changed, reason=change.reason)

    def _former_here(self) -> Config:
        """Where the branch moved the whole package, the base's rules move with it."""
        former = self._former
        if self._workspace.repo.prefix.startswith(former.shared.folder):
            return former
        shared = Shared(self._path, former.table)
        return Config(shared, former.table, {name: Rule(name, r.table, shared) for name, r in former.rules.items()})

    def _growth(self, rule: Rule) -> list[Finding]:
        """What a rule of the base finds, and the touched files that it cannot vouch for."""
        base, original = self._comparison.base, self._former.rules[rule.name]
        assert base
        recorded = charges.recorded_at(base, original, Stored(Baseline())) or Baseline()
        peer, stored = self._stored.get(rule.name, (None, Stored(recorded)))
        peer = peer if original.shared.folder == rule.shared.folder else original
        charge = Charge(rule, recorded, Baseline(recorded.entries, stored.baseline.records), peer)
        try:
            (evidence,) = gather(self._workspace.scanner, self._comparison, [charge], whole=False)
        except MissingArtifact as error:
            return [Finding(rule.name, GROWTH, ERROR, self._path, str(error))]
        found = Wording(evidence, self._tone).findings()
        return [f for f in found if f.code == GROWTH or (f.code == UNMEASURED and f.severity == ERROR)]


def _place(finding: Finding) -> _Place:
    return finding.path, finding.key, finding.line, finding.column
