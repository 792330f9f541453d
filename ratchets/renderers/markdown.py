"""A job summary or a pull request comment."""

import re
from collections.abc import Iterable

from ratchets.findings import Finding, Verdict, plural
from ratchets.renderers.terminal import inert, log_safe
from ratchets.renderers.text import once_per_file, outcome, without_reason

COMMENT_BYTES = 60_000
SUMMARY_BYTES = 900_000
"""GitHub refuses a comment above 65,536 characters, and drops a summary above 1 MiB."""

# Markup, and what GitHub would turn into a link, a mention, an emoji or mathematics.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~$!#]|(?<![^\W_])_|_(?![^\W_])")
_LINKING = re.compile(r"@|:(?=//|\w+:)|(?<=www)\.|&#35;(?=\d)")
_LONGEST_CELL = 500
_HEADINGS_BYTES = 500
"""Kept free for the headings of the tables, and for the lines that say what was left out."""


def escape(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]}..."
    escaped = _ACTIVE.sub(lambda mark: f"&#{ord(mark[0])};", inert(text.replace("\n", " ")))
    return _LINKING.sub("\\g<0>&#8203;", escaped)


def render(verdict: Verdict, limit: int = COMMENT_BYTES) -> str:
    """Within `limit` bytes. The worst findings come first, and those with a reason can claim half of the room."""
    lines = [f"### ratchet: {outcome(verdict)}", "", escape(f"Compared {verdict.compared}.")]
    lines += map(escape, verdict.notes)
    lines += _balances(verdict)
    findings = once_per_file(verdict.findings)
    finding_rows = [_finding_row(finding) for finding in findings if not finding.reason]
    accepted = [finding for finding in findings if finding.reason]

    room = limit - _size(lines) - _HEADINGS_BYTES
    room_for_accepted = max(room // 2, room - _size(finding_rows))
    accepted_rows = [_accepted_row([finding]) for finding in accepted]
    if _size(accepted_rows) > room_for_accepted:
        accepted_rows = [_accepted_row(group) for group in _by_reason(accepted)]
    room_for_findings = room - min(_size(accepted_rows), room_for_accepted)

    header = ("Severity", "Rule", "Where", "What")
    lines += _section("Findings", header, finding_rows, room_for_findings, "more finding")
    header = ("Rule", "Where", "What", "Reason")
    lines += _section("Accepted, with a reason", header, accepted_rows, room_for_accepted, "more reason")
    return "".join(f"{log_safe(line)}\n" for line in lines)


def _balances(verdict: Verdict) -> list[str]:
    if not verdict.balances:
        return []
    before = "Base" if verdict.base else "Baseline"
    lines = _table_head(("Rule", before, "Head", "Added", "Paid"), "---:")
    for balance in verdict.balances:
        amounts = [f"{amount:,}" for amount in (balance.base, balance.head, balance.added, balance.paid)]
        lines.append(_row([escape(balance.rule), *amounts]))
    return [*lines, "", "Debt in the files that were compared. Where a rule has a cap, its debt is what is above it."]


def _section(title: str, header: tuple[str, ...], rows: list[str], room: int, left_out_noun: str) -> list[str]:
    """A table of as many rows as fit in `room` bytes."""
    if not rows:
        return []
    lines = ["", f"#### {title}", *_table_head(header, "---")]
    for shown, row in enumerate(rows):
        room -= _size([row])
        if room < 0:
            return [*lines, "", f"{plural(len(rows) - shown, left_out_noun)} did not fit; see the log."]
        lines.append(row)
    return lines


def _by_reason(findings: list[Finding]) -> Iterable[list[Finding]]:
    """One row for each rule and reason, so that a reason that covers many sites hides no other."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.reason), []).append(finding)
    return groups.values()


def _finding_row(finding: Finding) -> str:
    what = escape(finding.headline)
    if finding.help:
        what += f"<br>{escape(finding.help)}"
    return _row([finding.severity, escape(finding.rule), _where(finding), what])


def _accepted_row(group: list[Finding]) -> str:
    first = group[0]
    where = _where(first)
    if len(group) > 1:
        where += f" and {len(group) - 1:,} more"
    return _row([escape(first.rule), where, escape(without_reason(first)), escape(first.reason)])


def _where(finding: Finding) -> str:
    return escape(f"{finding.path}:{finding.line}")


def _table_head(header: tuple[str, ...], alignment: str) -> list[str]:
    """`alignment` is that of every column but the first."""
    return ["", _row(header), _row(["---", *(alignment for _ in header[1:])])]


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
