"""Turns the law's rulings into findings: their words, place and severity."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.findings import ACCEPTED, ERROR, GROWTH, INHERITED, NOTICE, RAISED, STALE, UNMEASURED, WARNING, Finding
from ratchets.judge.evidence import TOO_FEW, Evidence
from ratchets.languages.source import Source
from ratchets.law.rulings import Ruling
from ratchets.rules import SHRINK, Rule
from ratchets.sites import SCOPE, Site, number

_ADVISED = 10
"""Advice on an amount reads its file again. Past this many findings only growth gets it, up to five times as many."""
_LONGEST_EXCERPT = 2000
_ACCEPT = "`ratchet accept --reason TEXT`"


class Tone(NamedTuple):
    softened: bool
    stale_is_notice: bool

    def blocking(self, rule: Rule) -> str:
        return WARNING if self.softened and not rule.is_guard else ERROR


class Wording:
    def __init__(self, evidence: Evidence, tone: Tone) -> None:
        self._evidence, self._tone, self._rule = evidence, tone, evidence.rule
        self._has_base = evidence.comparison.base is not None
        self._last_read: Source | None = None

    def findings(self) -> Iterator[Finding]:
        rule, evidence = self._rule, self._evidence
        for path, (cause, line) in evidence.failed.items():
            severity = ERROR if path in evidence.blocking else NOTICE
            yield Finding(rule.name, UNMEASURED, severity, path, cause, line=line, end_line=line)
        for doubt in evidence.differences.doubts:
            yield Finding(rule.name, UNMEASURED, NOTICE, doubt.path, doubt.detail, key=doubt.key, line=doubt.line)
        rulings = [ruling for ruling in evidence.hearing.rulings() if self._is_relevant(ruling)]
        shortfall = evidence.hearing.accounts.get((SCOPE, TOO_FEW)) if rule.is_bounded else None
        if shortfall and shortfall.current and all(ruling.account is not shortfall for ruling in rulings):
            rulings.append(Ruling(INHERITED, shortfall, shortfall.current, 0))  # Recorded or not, it is worth saying.
        for index, ruling in enumerate(rulings):
            advised = len(rulings) <= _ADVISED or (ruling.code == GROWTH and index < 5 * _ADVISED)
            yield self.finding(ruling, advised)

    def _is_relevant(self, ruling: Ruling) -> bool:
        """What the base already had is mentioned only where the branch touched it."""
        if ruling.code != INHERITED or not self._has_base or self._rule.artifacts or self._rule.is_bounded:
            return True
        account, changes = ruling.account, self._evidence.comparison.changes
        return account.cell[0] in changes or any(site.path in changes for site in account.new)

    def finding(self, ruling: Ruling, advised: bool = False) -> Finding:
        rule, (place, key) = self._rule, ruling.account.cell
        current, allowed = number(rule.sign * ruling.current), number(rule.sign * ruling.allowed)
        if rule.is_bounded and key == TOO_FEW:
            least = rule.settings["min"]
            current, allowed = number(least - current), number(least - allowed)
        site = ruling.site or self._representative(ruling)
        message, advice = self._words(ruling, site, current, allowed)
        path = self._evidence.comparison.renames.get(site.path, site.path) if ruling.site else site.path
        source = (
            self._source(site) if ruling.site and site.column < site.end_column + site.end_line - site.line else None
        )
        if advice is None:
            advice = rule.settings.get("message") or (self._advice(site) if advised and place else rule.kind.fix)
        excerpt = source.lines[site.line - 1][:_LONGEST_EXCERPT] if source and site.line <= len(source.lines) else ""
        severity = self._severity(ruling)
        facts = (key, current, allowed, site.line, site.column, site.end_line, site.end_column)
        return Finding(
            rule.name, ruling.code, severity, path, message, advice, *facts, excerpt, site.fingerprint, ruling.reason
        )

    def _representative(self, ruling: Ruling) -> Site:
        """A place for a finding about a whole cell."""
        account, changes = ruling.account, self._evidence.comparison.changes
        sites = account.fresh if ruling.code == ACCEPTED and self._rule.sign > 0 else []
        if sites := sites or sorted(account.new, key=lambda site: site.path not in changes):
            return Site(sites[0].path, sites[0].key, sites[0].line, end_line=sites[0].line, detail=sites[0].detail)
        return Site(account.cell[0] or self._rule.baseline_path, account.cell[1])

    def _source(self, site: Site) -> Source | None:
        if not self._last_read or self._last_read.path != site.path:
            snapshot = self._evidence.comparison.base if self._rule.sign < 0 else self._evidence.head
            self._last_read = None
            with suppress(Unmeasurable):
                source = snapshot.source(site.path) if snapshot else None
                self._last_read = source if source and source.lines else None
        return self._last_read

    def _advice(self, site: Site) -> str:
        with suppress(Unmeasurable):
            if self._rule.kind.reflows and (source := self._source(site)):
                return self._rule.kind.advice(source, site)
        return self._rule.kind.fix

    def _severity(self, ruling: Ruling) -> str:
        if ruling.code == STALE and self._tone.stale_is_notice:
            return NOTICE
        if ruling.code == STALE and ruling.is_slack and self._tone.softened:
            return WARNING
        if ruling.code in (GROWTH, STALE, RAISED):
            return self._tone.blocking(self._rule)
        return WARNING if ruling.code == INHERITED and not self._has_base else NOTICE

    def _words(self, ruling: Ruling, site: Site, current: float, allowed: float) -> tuple[str, str | None]:
        """The message, and the advice unless it is the kind's own."""
        rule, kind, key = self._rule, self._rule.kind, ruling.account.cell[1]
        if ruling.code == GROWTH:
            return self._growth(ruling, site, current, allowed)
        held = f"{current:,} {kind.unit}" if key == kind.unit else f"{key} at {current:,}"
        if ruling.code == ACCEPTED:
            return f"accepted {key if kind.distinct else held}: {ruling.reason}", ""
        if ruling.code == RAISED:
            rise = f"adds {key}" if kind.distinct else f"has {held}, and may have {allowed:,}"
            return f"{rule.baseline_path} {rise}", f"run `ratchet prune`, or record the debt with {_ACCEPT}"
        as_before = ", as at the base" * self._has_base
        if rule.is_bounded and ruling.code == INHERITED and not ruling.is_slack:
            message, advice = self._growth(ruling, site, current, rule.settings[key])
            return message + as_before, advice
        if not rule.keeps_baseline:
            return f"{held}, above the cap of {allowed:,}{as_before}", None
        if kind.distinct and not rule.is_bounded:
            untrue = f"{rule.baseline_path} " + (f"lists {key}, which is gone" if ruling.is_slack else f"lacks {key}")
        elif rule.is_bounded and key == TOO_FEW:
            untrue = f"{current:,} found, but {rule.baseline_path} records a shortfall that leaves {allowed:,}"
        else:
            untrue = f"{held}, but {rule.baseline_path} has {allowed:,}"
        if ruling.code == STALE:
            return untrue, "run `ratchet prune`, and commit the baseline"
        return (
            f"{untrue}, as at the base",
            "`ratchet prune` lowers it" if ruling.is_slack else f"fix it, or use {_ACCEPT}",
        )

    def _growth(self, ruling: Ruling, site: Site, current: float, allowed: float) -> tuple[str, str | None]:
        rule, kind, key = self._rule, self._rule.kind, ruling.account.cell[1]
        what = site.detail or kind.noun
        mode = "" if rule.mode == SHRINK else f", mode {rule.mode}"
        if rule.is_bounded:
            bound = "at least" if key == TOO_FEW else "at most"
            advice = rule.settings.get("message") or ("restore what is missing" if key == TOO_FEW else None)
            return f"{current:,} found in the rule's scope, and {bound} {allowed:,} wanted{mode}", advice
        limit = f"at least {allowed:,} needed{mode}" if rule.sign < 0 else f"{allowed:,} allowed{mode}"
        if kind.unit:
            cap = number(ruling.account.cap or 0)
            held = f"{current:,} {kind.unit}" if key == kind.unit else f"{key} is {current:,}"
            return f"{held}, {limit}" + (f" (the cap is {cap:,})" if 0 < cap < allowed else ""), None
        where = "in this file" if not rule.is_pooled else f"in {bucket}" if (bucket := kind.bucket(key)) else "in all"
        return f"{'lost' if rule.sign < 0 else 'new'} {what} ({current:,} {where}, {limit})", None
