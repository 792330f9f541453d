"""What a check reports."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

ERROR, WARNING, NOTICE = "error", "warning", "notice"
SEVERITIES = (ERROR, WARNING, NOTICE)
GROWTH, STALE, RAISED, INHERITED, ACCEPTED = "growth", "stale", "baseline-raised", "inherited", "accepted"
LOOSENED, UNMEASURED = "policy-loosened", "unmeasured"
_NAMED_CODES = (STALE, RAISED, LOOSENED, INHERITED, UNMEASURED)
_WORST_FIRST = (UNMEASURED, LOOSENED, GROWTH, RAISED, STALE, ACCEPTED, INHERITED)
WHOLE_CONFIGURATION = "configuration"
"""Stands for the rule in a finding that is about none of them."""


class Finding(NamedTuple):
    """Lines and columns start at 1, and the end is exclusive. A finding about a whole file has an empty span."""

    rule: str
    code: str
    """`growth`, `stale`, `baseline-raised`, `policy-loosened`, `inherited`, `accepted` or `unmeasured`."""
    severity: str
    """`error`, `warning` or `notice`."""
    path: str
    """From the repository's root."""
    message: str
    help: str = ""
    key: str = ""
    current: float | None = None
    allowed: float | None = None
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    excerpt: str = ""
    """The source line."""
    fingerprint: str = ""
    reason: str = ""
    """Why growth was accepted, or a policy loosened."""

    @property
    def headline(self) -> str:
        """The message, with the code where the message alone does not imply it."""
        return f"{self.code}: {self.message}" if self.code in _NAMED_CODES else self.message

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity}[{self.rule}]: {self.headline}"


class Balance(NamedTuple):
    """One rule's debt in the files that were compared."""

    rule: str
    summary: str
    base: float
    head: float
    added: float
    paid: float


class Verdict(NamedTuple):
    findings: list[Finding]
    """The worst first."""
    base: str | None
    compared: str
    """What was compared with what, in words."""
    balances: Sequence[Balance]
    """One for each rule that ran."""
    notes: Sequence[str]

    @property
    def exit_code(self) -> int:
        codes = {finding.code for finding in self.findings if finding.severity == ERROR}
        if UNMEASURED in codes:
            return 2
        return 1 if codes else 0


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    def rank(finding: Finding) -> tuple[int, int, str, int, int]:
        severity, code = SEVERITIES.index(finding.severity), _WORST_FIRST.index(finding.code)
        return severity, code, finding.path, finding.line, finding.column

    return sorted(findings, key=rank)


def has_a_word(reason: str) -> bool:
    """Whether a text can be a reason."""
    return any(character.isalpha() for character in reason)


def plural(count: float, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
