"""Workflow commands, which GitHub shows as annotations."""

from collections import Counter

from ratchets.findings import SEVERITIES, Verdict, plural
from ratchets.renderers.terminal import inert, log_safe
from ratchets.renderers.text import once_per_file

SHOWN_PER_LEVEL = 10
_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def command(level: str, properties: dict[str, object], message: str) -> str:
    listed = ",".join(f"{name}={inert(str(value).translate(_PROPERTY))}" for name, value in properties.items())
    return f"::{level} {listed}::{log_safe(inert(message.translate(_MESSAGE)))}\n"


def annotations(verdict: Verdict) -> str:
    """The runner keeps the first ten of each level, and the worst findings come first."""
    findings = once_per_file(verdict.findings)
    lines = [
        command(
            finding.severity,
            {"file": finding.path, "line": finding.line, "col": 0, "title": f"ratchet {finding.rule} ({finding.code})"},
            "\n".join(filter(None, (finding.message, finding.help))),
        )
        for finding in findings
    ]
    counts = Counter(finding.severity for finding in findings)
    unseen = [plural(counts[s] - SHOWN_PER_LEVEL, f"more {s}") for s in SEVERITIES if counts[s] > SHOWN_PER_LEVEL]
    if unseen:
        lines.append(f"GitHub shows {SHOWN_PER_LEVEL} annotations per level. This log has {' and '.join(unseen)}.\n")
    return "".join(lines)
