"""Findings for people, and one line each for editors."""

from collections import Counter
from collections.abc import Iterator

from ratchets.findings import ERROR, NOTICE, SEVERITIES, UNMEASURED, WARNING, Finding, Verdict, plural
from ratchets.renderers.terminal import Line, inert

_STYLES = {ERROR: "bold red", WARNING: "bold yellow", NOTICE: "bold cyan"}
_GUTTER = "bold blue"
_WIDEST, _LEAD = 140, 40


def full(verdict: Verdict) -> Iterator[Line]:
    for finding in once_per_file(verdict.findings):
        yield from _block(finding)
        yield ()
    yield from closing(verdict)


def concise(verdict: Verdict) -> Iterator[Line]:
    for finding in once_per_file(verdict.findings):
        yield [(str(finding) + (f"; {finding.help}" if finding.help else ""), "")]
    yield from closing(verdict)


def once_per_file(findings: list[Finding]) -> list[Finding]:
    """A file that cannot be measured is one problem, however many rules wanted it."""
    kept: dict[object, Finding] = {}
    for index, finding in enumerate(findings):
        kept.setdefault((finding.path, finding.message) if finding.code == UNMEASURED else index, finding)
    return list(kept.values())


def outcome(verdict: Verdict) -> str:
    counts = Counter(finding.severity for finding in once_per_file(verdict.findings))
    return ", ".join(plural(counts[severity], severity) for severity in SEVERITIES if counts[severity]) or "No new debt"


def closing(verdict: Verdict) -> Iterator[Line]:
    yield from ([(note, "dim")] for note in verdict.notes)
    style = _STYLES[verdict.findings[0].severity] if verdict.findings else "bold green"
    yield [(outcome(verdict), style), (f": {verdict.compared}", "")]


def _block(finding: Finding) -> Iterator[Line]:
    style, margin = _STYLES[finding.severity], " " * len(str(finding.line))
    yield [(f"{finding.severity}[{finding.rule}]", style), (f": {finding.headline}", "bold")]
    place = f":{finding.line}:{finding.column}" if finding.excerpt else f":{finding.line}" * (finding.line > 1)
    yield [(f"{margin}--> ", _GUTTER), (finding.path + place, "")]
    if finding.excerpt:
        before, marked, after = _split(finding)
        yield [(f"{margin} |", _GUTTER)]
        yield [(f"{finding.line} | ", _GUTTER), (before + marked + after, "")]
        yield [(f"{margin} | ", _GUTTER), (" " * _width(before) + "^" * max(_width(marked), 1), style)]
    if finding.help:
        yield [(f"{margin} = ", _GUTTER), ("help", "bold"), (f": {' '.join(finding.help.split())}", "")]


def _split(finding: Finding) -> tuple[str, str, str]:
    """The source line before, in and after the site, cut to a readable width."""
    line, start = finding.excerpt, finding.column - 1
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
