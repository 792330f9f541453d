"""How severe a finding is."""

from typing import NamedTuple

from ratchets.compare.results import Result
from ratchets.findings import ERROR, GROWTH, INHERITED, NOTICE, RAISED, STALE, WARNING
from ratchets.rules import ADVISE, Rule


class Severities(NamedTuple):
    is_softened: bool
    """On GitHub Actions, without `--strict`."""
    has_base: bool
    stale_is_notice: bool = False

    def error(self, rule: Rule) -> str:
        """For what is an error everywhere, unless the rule is only on trial."""
        return WARNING if rule.mode == ADVISE else ERROR

    def blocking(self, rule: Rule) -> str:
        """For what fails a guard everywhere, and a limit only outside CI."""
        if self.is_softened and not rule.is_guard:
            return WARNING
        return self.error(rule)

    def of(self, rule: Rule, result: Result) -> str:
        if result.code == STALE and self.stale_is_notice:
            return NOTICE
        if result.code == STALE and result.is_slack and self.is_softened:
            return WARNING
        if result.code in (GROWTH, STALE, RAISED):
            return self.blocking(rule)
        if result.code == INHERITED and not self.has_base:
            return WARNING
        return NOTICE
