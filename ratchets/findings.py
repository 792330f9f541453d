"""What a check reports."""

from collections.abc import Sequence
from typing import NamedTuple

ERROR, WARNING, NOTICE = "error", "warning", "notice"
SEVERITIES = (ERROR, WARNING, NOTICE)
GROWTH, STALE, RAISED, INHERITED, ACCEPTED = "growth", "stale", "baseline-raised", "inherited", "accepted"
LOOSENED, UNMEASURED = "policy-loosened", "unmeasured"
_NAMED_CODES = (STALE, RAISED, LOOSENED, INHERITED, UNMEASURED)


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
        return 2 if UNMEASURED in codes else int(bool(codes))


def plural(count: float, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
