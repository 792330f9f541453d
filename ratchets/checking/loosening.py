"""Law 6: a branch cannot loosen its own judge. Where it may have, the base's rules check the head too."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ratchets.baselines.folder import BaseFolder, Stored
from ratchets.checking.advice import Advice
from ratchets.checking.changes import ChangedFiles
from ratchets.checking.policy import AT_THE_TOP, Loosening, PolicyChange, RuleChange
from ratchets.checking.rule_check import RuleCheck, check_rules
from ratchets.checking.setup import Setup
from ratchets.checking.severity import Severities
from ratchets.checking.wording import Wording
from ratchets.config import Config
from ratchets.findings import ERROR, GROWTH, LOOSENED, NOTICE, SEVERITIES, UNMEASURED, WHOLE_CONFIGURATION, Finding
from ratchets.former_configs import Succession
from ratchets.measure.artifacts import MissingArtifact
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule, Shared
from ratchets.workspace import Selection


class Context(NamedTuple):
    """What a rule of the base is checked with."""

    scanner: Scanner
    changes: ChangedFiles
    selection: Selection
    severities: Severities
    advice: Advice


class Loosenings:
    def __init__(
        self, context: Context, succession: Succession, found: Sequence[tuple[RuleCheck, list[Finding]]]
    ) -> None:
        """`found` is what the head's own rules found, which is not said twice."""
        self._context, self._found = context, found
        self._as_committed, self._current = succession.former, succession.current
        self._former = _in_its_new_folder(succession)
        self._path = self._current.path or succession.former.path or ""
        stays = succession.former.path not in context.changes.paths
        # A configuration that stays, above a new one, still governs the files beside that one's folder.
        self._within = self._current.folder if stays and self._current.folder.startswith(self._former.folder) else ""
        self._policy = PolicyChange(succession._replace(former=self._former), context.changes, self._within)

    def findings(self) -> list[Finding]:
        found = list(self._of_stale())
        for change in self._policy.rule_changes():
            if self._context.selection.names(change.former):
                found += [self._of_loosening(change.former, loosening) for loosening in change.loosenings]
                found += self._of_hidden_growth(change)
        return _said_once(found)

    def _of_stale(self) -> Iterator[Finding]:
        if self._current.stale_is_notice and not self._former.stale_is_notice:
            loosening = Loosening("`stale` went from error to notice", self._policy.top_reason, AT_THE_TOP)
            for rule in self._former.rules.values():
                if rule.keeps_baseline:
                    yield self._of_loosening(rule, loosening)._replace(rule=WHOLE_CONFIGURATION)

    def _of_loosening(self, rule: Rule, loosening: Loosening) -> Finding:
        if loosening.reason:
            return Finding(rule.name, LOOSENED, NOTICE, self._path, loosening.what, reason=loosening.reason)
        severity = self._context.severities.blocking(rule)
        return Finding(rule.name, LOOSENED, severity, self._path, loosening.what, _remedy(loosening.place))

    def _of_hidden_growth(self, change: RuleChange) -> Iterator[Finding]:
        rule = change.former
        if not self._context.selection.runs(rule):
            return
        hidden = self._unsaid(rule, self._growth(rule, change))
        blocking = hidden
        if hidden and change.unexcused is not rule:
            blocking = self._growth(change.unexcused, change) if change.unexcused else []
        blocked = set(map(_place, blocking))
        advice = _remedy(change.place) if rule.admits_reasons else f"undo the change: the rule's mode is {rule.mode}"
        for growth in hidden:
            message = f"the base's configuration finds what the changed one does not: {growth.message}"
            finding = growth._replace(code=LOOSENED, message=message)
            if _place(finding) in blocked:
                yield finding._replace(severity=self._context.severities.blocking(rule), help=advice)
            else:
                yield finding._replace(severity=NOTICE, help="", reason=change.reason)

    def _unsaid(self, rule: Rule, growth: list[Finding]) -> list[Finding]:
        """A limit's warning does not stand in for a guard's error."""
        enough = (ERROR, self._context.severities.blocking(rule))
        said = {
            _place(finding)
            for check, findings in self._found
            if check.rule.kind_name == rule.kind_name
            for finding in findings
            if finding.code in (GROWTH, UNMEASURED) and finding.severity in enough
        }
        return [finding for finding in growth if _place(finding) not in said and finding.path.startswith(self._within)]

    def _growth(self, rule: Rule, change: RuleChange) -> list[Finding]:
        """What a rule of the base finds, and the touched files that it cannot measure."""
        context = self._context
        try:
            setups = [self._setup(rule, change)]
            (check,) = check_rules(context.scanner, context.changes, setups, context.selection.base_artifacts, False)
        except MissingArtifact as error:
            return [Finding(rule.name, GROWTH, ERROR, self._path, str(error))]
        found = Wording(check, context.severities, context.advice).findings()
        return [f for f in found if f.code == GROWTH or (f.code == UNMEASURED and f.severity == ERROR)]

    def _setup(self, rule: Rule, change: RuleChange) -> Setup:
        """It is held to the base's baseline, and the head's records count for it."""
        changes = self._context.changes
        assert changes.base
        folder = BaseFolder(changes.base, self._as_committed.folder, None, changes.blobs)
        at_base = Stored(folder.entries_of(rule, rule.name), folder.records_of(rule.name))
        at_head = at_base
        for check, _ in self._found:
            if check.rule is change.successor:
                at_head = Stored(at_base.file, check.comparison.inputs.baselines.head.records)
        has_moved = self._former is not self._as_committed
        counterpart = self._as_committed.rules[rule.name] if has_moved else change.successor
        return Setup(rule, counterpart, at_base, at_head, may_recount=False)


def _in_its_new_folder(succession: Succession) -> Config:
    """Where the branch moved a whole package, the base's rules move with it."""
    former = succession.former
    if succession.moved_to is None:
        return former
    shared = Shared(succession.moved_to + (former.path or "").removeprefix(former.folder), former.table)
    return Config(shared, former.table, {name: Rule(name, rule.table, shared) for name, rule in former.rules.items()})


def _remedy(place: str) -> str:
    return f"undo the change, or give a new `reason` {place}"


def _place(finding: Finding) -> tuple[str, str, int, int]:
    return finding.path, finding.key, finding.line, finding.column


def _said_once(findings: list[Finding]) -> list[Finding]:
    """A top-level key loosens many rules. It is reported for the one to which that matters most."""
    kept: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        is_top_level = finding.message.startswith(("top-level", "`stale`"))
        kept.setdefault(finding.message if is_top_level else finding, finding)
    return list(kept.values())
