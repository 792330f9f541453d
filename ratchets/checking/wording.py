"""Turns the results of one rule's check into findings: their words, their place and their severity."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ratchets.checking.advice import ACCEPT, PRUNE, Advice
from ratchets.checking.rule_check import RuleCheck
from ratchets.checking.severity import Severities
from ratchets.compare.results import Result
from ratchets.findings import ACCEPTED, GROWTH, INHERITED, NOTICE, RAISED, STALE, UNMEASURED, Finding
from ratchets.rules import FORBID, FROZEN
from ratchets.sites import SCOPE, Cell, Site

_FEW = 10
_MOST_ADVISED = 50
"""A kind's advice reads the file again. Among more than a few findings only growth gets it, and only this often."""
_LONGEST_EXCERPT = 2000
_MAYBE_MAIN = "main may be the cause, since its baseline stands in for its artifacts; --base-artifacts DIR tells"


class _Words(NamedTuple):
    message: str
    help: str | None
    """`None` stands for the rule's own advice."""


class Wording:
    def __init__(self, check: RuleCheck, severities: Severities, advice: Advice) -> None:
        self._check, self._severities, self._advice = check, severities, advice
        self._rule, self._counting = check.rule, check.rule.counting
        self._has_base = check.changes.base is not None

    def findings(self) -> Iterator[Finding]:
        yield from self._unmeasured()
        yield from self._of_counter()
        yield from self.of_results([result for result in self._check.comparison.results if self._is_relevant(result)])

    def of_results(self, results: list[Result]) -> Iterator[Finding]:
        for index, result in enumerate(results):
            is_advised = len(results) <= _FEW or (result.code == GROWTH and index < _MOST_ADVISED)
            yield self._finding(result, is_advised)

    def _unmeasured(self) -> Iterator[Finding]:
        rule, measurement = self._rule, self._check.measurement
        for path, (cause, line) in measurement.head.failed.items():
            severity = self._severities.error(rule) if path in self._check.blocking else NOTICE
            yield Finding(rule.name, UNMEASURED, severity, path, cause, line=line, end_line=line)
        if rule.artifacts:
            for path, (cause, _) in measurement.base.failed.items():
                yield Finding(rule.name, UNMEASURED, self._severities.error(rule), path, f"at the base, {cause}")
        for doubt in measurement.doubts:
            notice = Finding(rule.name, UNMEASURED, NOTICE, doubt.path, doubt.detail, key=doubt.key)
            yield notice._replace(line=doubt.line, end_line=doubt.line)

    def _of_counter(self) -> Iterator[Finding]:
        """With a lower revision in its baseline, the next `prune` would enter debt without a reason."""
        rule, at_base, at_head = self._rule, self._check.setup.base_stored.file, self._check.setup.head_stored.file
        if rule.keeps_baseline and at_base and at_head and at_head.counter < min(at_base.counter, rule.kind.revision):
            message = f"its `counter` went from {at_base.counter} back to {at_head.counter}"
            advice = self._advice.completed(f"run {PRUNE}")
            yield Finding(rule.name, RAISED, self._severities.blocking(rule), rule.baseline_path, message, advice)

    def _is_relevant(self, result: Result) -> bool:
        """What the base already had is mentioned only where the branch touched it."""
        if result.code != INHERITED or not self._has_base or self._rule.artifacts or self._counting.needs_every_site:
            return True
        touched = self._check.changes.paths
        return result.counts.cell[0] in touched or any(site.path in touched for site in result.counts.new)

    def _finding(self, result: Result, is_advised: bool) -> Finding:
        cell = result.counts.cell
        site = self._counting.marked(result.site) if result.site else self._place(result)
        message, advice = self._words(result, site)
        if advice is None:
            advice = self._own_advice(result, site, is_advised)
        path = self._check.changes.renames.get(site.path, site.path) if result.site else site.path
        return Finding(
            rule=self._rule.name,
            code=result.code,
            severity=self._severity(result),
            path=path,
            message=message,
            help=self._advice.completed(advice, self._rule.name, self._path_to_accept(result, path)),
            key=self._counting.shown_key(result.key),
            current=self._counting.shown(cell, result.current),
            allowed=self._counting.shown(cell, result.allowed),
            line=site.line,
            column=site.column,
            end_line=site.end_line,
            end_column=site.end_column,
            excerpt=self._excerpt(site) if result.site else "",
            fingerprint=site.fingerprint,
            reason=result.reason,
        )

    def _severity(self, result: Result) -> str:
        """A prune on main cannot tell a tightened rule's debt from debt that merged over a warning."""
        severities = self._severities
        if self._check.comparison.inputs.baselines.recounted.get(result.counts.cell, 0) > 0:
            severities = severities._replace(stale_is_notice=False)
        return severities.of(self._rule, result)

    def _written_in(self, result: Result) -> str:
        """Where a cell's debt is recorded."""
        path = self._rule.baseline_path
        return f"{path} with its records" if result.counts.cell in self._cells_with_records else path

    @cached_property
    def _cells_with_records(self) -> set[Cell]:
        return {record.cell for record in self._check.comparison.inputs.baselines.head.records if record.amount}

    def _path_to_accept(self, result: Result, path: str) -> str | None:
        """Inherited debt is accepted by name, so that one reason does not sweep up other people's."""
        has_file = result.counts.cell[0] != SCOPE or bool(result.counts.new)
        return path if result.code != GROWTH and has_file else None

    def _place(self, result: Result) -> Site:
        """For a finding about a whole cell: a site that the branch added, or else one in a file that it touched."""
        counts, touched = result.counts, self._check.changes.paths
        sites = []
        if result.code == ACCEPTED and self._counting.sign > 0:
            sites = self._check.comparison.allowance.counts.added(counts.cell)
        sites = sites or sorted(counts.new, key=lambda site: site.path not in touched)
        if not sites:
            return Site(counts.cell[0] or self._rule.baseline_path, result.key)
        first = sites[0]
        return Site(first.path, first.key, first.line, end_line=first.line, detail=first.detail)

    def _excerpt(self, site: Site) -> str:
        if (site.line, site.column) == (site.end_line, site.end_column):
            return ""
        texts = self._check.base_texts if self._counting.sign < 0 else self._check.head_texts
        return texts.line(site.path, site.line)[:_LONGEST_EXCERPT]

    def _own_advice(self, result: Result, site: Site, is_advised: bool) -> str:
        kind = self._rule.kind
        advice: str | None = self._rule.settings.get("message") or self._counting.fix(result)
        if not advice and is_advised:
            advice = self._check.head_texts.ask(site.path, lambda source: kind.advice(source, site), kind.fix)
        advice = advice or kind.fix
        if result.code == GROWTH and self._may_be_mains(site):
            return f"{advice}; {_MAYBE_MAIN}"
        if result.code == GROWTH and self._is_counted_anew():
            return f"this release counts more than the baseline's did: run {PRUNE}; if it stays, {advice}"
        return advice

    def _may_be_mains(self, site: Site) -> bool:
        if not self._has_base or self._check.base_counts.is_measured or not self._rule.artifacts:
            return False
        return self._check.comparison.inputs.edits.old_line(site.path, site.line) is not None

    def _is_counted_anew(self) -> bool:
        file = self._check.setup.head_stored.file
        return not self._has_base and file is not None and file.counter < self._rule.kind.revision

    def _words(self, result: Result, site: Site) -> _Words:
        rule, counting = self._rule, self._counting
        what = site.detail or rule.kind.noun
        if result.code == GROWTH:
            mode = f", mode {rule.mode}" if rule.mode in (FROZEN, FORBID) else ""
            return _Words(counting.growth(result, what, mode), None)
        if result.code == ACCEPTED:
            return _Words(f"accepted {what if result.site else counting.accepted(result)}: {result.reason}", "")
        if result.code == RAISED:
            return _Words(counting.raised(result, rule.baseline_path), f"run {PRUNE}, or record the debt with {ACCEPT}")
        if result.code == STALE:
            return _Words(counting.untrue(result, self._written_in(result)), f"run {PRUNE}, and commit the baselines")
        if result.site:
            return _Words(f"this {what} is new, and passes because it replaces another of this file", None)
        return self._inherited(result)

    def _inherited(self, result: Result) -> _Words:
        rule, counting = self._rule, self._counting
        is_mentioned_anyway = counting.needs_every_site and not result.is_slack and not result.allowed
        if not rule.keeps_baseline or (is_mentioned_anyway and not self._is_unrecorded(result)):
            return _Words(counting.excess(result, self._has_base), None)
        untrue = counting.untrue(result, self._written_in(result))
        if result.is_slack:
            return _Words(f"{untrue}, as at the base", f"{PRUNE} lowers it")
        if not self._is_unrecorded(result):
            return _Words(f"{untrue}, as at the base", f"{PRUNE} enters it")
        advice = f"fix it, or use {ACCEPT}" if rule.admits_reasons else None
        return _Words(f"{untrue}, {counting.origin(result)}", advice)

    def _is_unrecorded(self, result: Result) -> bool:
        return self._check.comparison.unrecorded(result.counts) > 0
