"""A job summary or a pull request comment."""

import re
from collections.abc import Iterable, Iterator

from ratchets.findings import Finding, Verdict, plural
from ratchets.renderers.terminal import inert, log_safe
from ratchets.renderers.text import once_per_file, outcome

COMMENT_BYTES, SUMMARY_BYTES = 60_000, 900_000
"""GitHub refuses a comment above 65,536 characters, and drops a summary above 1 MiB."""

# Markup, and what GitHub would turn into a link, a mention, an emoji or mathematics.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~$!#]|(?<![^\W_])_|_(?![^\W_])")
_LINKING = re.compile(r"@|:(?=//|\w+:)|(?<=www)\.|&#35;(?=\d)")
_LONGEST_CELL = 500


def escape(text: str) -> str:
    escaped = _ACTIVE.sub(lambda mark: f"&#{ord(mark[0])};", inert(" ".join(text[:_LONGEST_CELL].split("\n"))))
    return _LINKING.sub("\\g<0>&#8203;", escaped)


def render(verdict: Verdict, limit: int = COMMENT_BYTES) -> str:
    """Within `limit` bytes. The worst findings come first, so it is the least that are left out."""
    lines = [
        f"### ratchet: {outcome(verdict)}",
        "",
        escape(f"Compared {verdict.compared}."),
        *map(escape, verdict.notes),
    ]
    if verdict.balances:
        before = "Base" if verdict.base else "Baseline"
        rows = [(escape(b.rule), *(f"{n:,}" for n in (b.base, b.head, b.added, b.paid))) for b in verdict.balances]
        lines += _table(("Rule", before, "Head", "Added", "Paid"), rows, "---:")
        lines += ["", "Debt in the files that were compared. Where a rule has a cap, its debt is what is above it."]
    findings = once_per_file(verdict.findings)
    sections = [
        ("Findings", ("Severity", "Rule", "Where", "What"), [f for f in findings if not f.reason]),
        ("Accepted, with a reason", ("Rule", "Where", "What", "Reason"), [f for f in findings if f.reason]),
    ]
    room = limit - len("\n".join(lines).encode()) - 500
    for index, (title, header, listed) in enumerate(sections):
        reserved = room // 4 if index == 0 and sections[1][2] else 0
        shown = []
        for row in map(_row, listed):
            if (size := len(" | ".join(row).encode()) + 5) > room - reserved:
                break
            room -= size
            shown.append(row)
        if listed:
            lines += ["", f"#### {title}", *_table(header, shown, "---")]
        if len(shown) < len(listed):
            lines += ["", f"{plural(len(listed) - len(shown), 'more finding')} did not fit; see the log."]
    return "".join(f"{log_safe(line)}\n" for line in lines)


def _row(finding: Finding) -> tuple[str, ...]:
    where = escape(f"{finding.path}:{finding.line}")
    if finding.reason:
        what = finding.message.removesuffix(f": {finding.reason}")
        return escape(finding.rule), where, escape(what), escape(finding.reason)
    what = escape(finding.headline) + (f"<br>{escape(finding.help)}" if finding.help else "")
    return finding.severity, escape(finding.rule), where, what


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]], alignment: str) -> Iterator[str]:
    yield ""
    for cells in (header, ("---", *[alignment] * (len(header) - 1)), *rows):
        yield f"| {' | '.join(cells)} |"
