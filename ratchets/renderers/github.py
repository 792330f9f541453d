"""Workflow commands, which GitHub shows as annotations."""

from collections import Counter

from ratchets.findings import SEVERITIES, Finding, Verdict, plural
from ratchets.renderers.terminal import inert, log_safe
from ratchets.renderers.text import once_per_file, reason_suffix

SHOWN_PER_LEVEL = 10
_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def failure(message: str) -> str:
    return _command("error", {"title": "ratchet could not check"}, message)


def annotations(verdict: Verdict) -> str:
    """The runner shows the first ten of each level, and keeps all of them in the log."""
    findings = sorted(once_per_file(verdict.findings), key=_level_then_reasons)
    lines = [_annotation(finding) for finding in findings]
    counts = Counter(finding.severity for finding in findings)
    unseen = [
        plural(counts[level] - SHOWN_PER_LEVEL, f"more {level}")
        for level in SEVERITIES
        if counts[level] > SHOWN_PER_LEVEL
    ]
    if unseen:
        lines.append(f"GitHub shows {SHOWN_PER_LEVEL} annotations per level. This log has {' and '.join(unseen)}.\n")
    return "".join(lines)


def _level_then_reasons(finding: Finding) -> tuple[int, bool]:
    """Within a level, what passed for a written reason comes first, since a reviewer has to weigh that."""
    return SEVERITIES.index(finding.severity), not finding.reason


def _annotation(finding: Finding) -> str:
    title = f"ratchet {finding.rule} ({finding.code})"
    message = finding.message + reason_suffix(finding)
    if finding.help:
        message += f"\n{finding.help}"
    return _command(finding.severity, {"file": finding.path, "line": finding.line, "col": 0, "title": title}, message)


def _command(level: str, properties: dict[str, object], message: str) -> str:
    listed = ",".join(f"{name}={inert(str(value).translate(_PROPERTY))}" for name, value in properties.items())
    return f"::{level} {listed}::{log_safe(inert(message.translate(_MESSAGE)))}\n"
