"""Findings for people, and one line each for editors."""

from collections import Counter
from collections.abc import Iterator

from ratchets.findings import ERROR, NOTICE, SEVERITIES, UNMEASURED, WARNING, Finding, Verdict, plural
from ratchets.renderers.terminal import Line, inert

_STYLES = {ERROR: "bold red", WARNING: "bold yellow", NOTICE: "bold cyan"}
_GUTTER = "bold blue"
_WIDEST = 140
_LEAD = 40
"""How much of a long source line is shown, and how much of that stands before the site."""


def full(verdict: Verdict) -> Iterator[Line]:
    for finding in once_per_file(verdict.findings):
        yield from _block(finding)
        yield ()
    yield from closing(verdict)


def concise(verdict: Verdict) -> Iterator[Line]:
    for finding in once_per_file(verdict.findings):
        line = f"{finding}{reason_suffix(finding)}"
        if finding.help:
            line += f"; {finding.help}"
        yield [(line, "")]
    yield from closing(verdict)


def without_reason(finding: Finding) -> str:
    """The message, for a format that has a place of its own for the reason."""
    return finding.message.removesuffix(f": {finding.reason}")


def reason_suffix(finding: Finding) -> str:
    """What has to follow the message so that the reason is shown once."""
    if not finding.reason or finding.message.endswith(f": {finding.reason}"):
        return ""
    return f" (reason: {finding.reason})"


def once_per_file(findings: list[Finding]) -> list[Finding]:
    """A file that cannot be measured is one problem, however many rules wanted it."""
    kept = []
    problems: set[tuple[str, str]] = set()
    for finding in findings:
        if finding.code == UNMEASURED:
            if (finding.path, finding.message) in problems:
                continue
            problems.add((finding.path, finding.message))
        kept.append(finding)
    return kept


def outcome(verdict: Verdict) -> str:
    counts = Counter(finding.severity for finding in once_per_file(verdict.findings))
    return ", ".join(plural(counts[severity], severity) for severity in SEVERITIES if counts[severity]) or "No new debt"


def closing(verdict: Verdict) -> Iterator[Line]:
    yield from ([(note, "dim")] for note in verdict.notes)
    style = _STYLES[verdict.findings[0].severity] if verdict.findings else "bold green"
    yield [(outcome(verdict), style), (f": {verdict.compared}", "")]


def _block(finding: Finding) -> Iterator[Line]:
    style = _STYLES[finding.severity]
    margin = " " * len(str(finding.line))
    yield [(f"{finding.severity}[{finding.rule}]", style), (f": {finding.headline}{reason_suffix(finding)}", "bold")]
    yield [(f"{margin}--> ", _GUTTER), (_place(finding), "")]
    if finding.excerpt:
        before, marked, after = _split(finding)
        yield [(f"{margin} |", _GUTTER)]
        yield [(f"{finding.line} | ", _GUTTER), (before + marked + after, "")]
        yield [(f"{margin} | ", _GUTTER), (" " * _width(before) + "^" * max(_width(marked), 1), style)]
    if finding.help:
        yield [(f"{margin} = ", _GUTTER), ("help", "bold"), (f": {' '.join(finding.help.split())}", "")]


def _place(finding: Finding) -> str:
    if finding.excerpt:
        return f"{finding.path}:{finding.line}:{finding.column}"
    if finding.line > 1:
        return f"{finding.path}:{finding.line}"
    return finding.path


def _split(finding: Finding) -> tuple[str, str, str]:
    """The source line before, in and after the site, cut to a readable width."""
    line = finding.excerpt
    start = finding.column - 1
    end = finding.end_column - 1 if finding.end_line == finding.line else len(line)
    before, marked, after = (inert(part.replace("\t", "    ")) for part in (line[:start], line[start:end], line[end:]))
    if len(before + marked + after) > _WIDEST:
        before = f"...{before[-_LEAD:]}" if len(before) > _LEAD else before
        marked = marked[: _WIDEST - len(before)]
        after = f"{after[: _WIDEST - len(before) - len(marked)]}..."
    return before, marked, after


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
