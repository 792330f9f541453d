"""`ratchet history`."""

import csv
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

from ratchets.errors import RatchetError
from ratchets.findings import plural
from ratchets.history import page, timeline
from ratchets.history.timeline import Point
from ratchets.inventory import measure_word
from ratchets.renderers import terminal
from ratchets.renderers.documents import dump
from ratchets.renderers.terminal import Line
from ratchets.rules import Rule
from ratchets.sites import number
from ratchets.storage import write_document
from ratchets.workspace import Workspace

_BARS, _COLUMNS = "▁▂▃▄▅▆▇█", 40


def run(workspace: Workspace, args: Namespace) -> int:
    tip = workspace.repo.commit(args.ref or "HEAD")
    if not tip:
        raise RatchetError(f"{args.ref or 'HEAD'} is not a commit of this repository; check its name, or commit first")
    if args.limit < 1:
        raise RatchetError("--limit must be 1 or more")
    chosen = workspace.config.choose(args.rule)
    rules = [rule for rule in chosen if not rule.artifacts]
    points = timeline.measure(workspace, rules, tip, min(args.limit, 2**31 - 1))
    notes = [f"Skipped, since commits hold no artifacts: {rule.name}." for rule in chosen if rule.artifacts]
    if workspace.repo.shallow and len(points) < args.limit:
        notes.append("This clone is shallow; `git fetch --unshallow` brings the older commits.")
    if gaps := sum(point.unmeasured > 0 for point in points):
        notes.append(f"In {plural(gaps, 'commit')} a file could not be measured, and counts as it last did.")
    if args.html:
        write_document(workspace.repo, args.html, page.render(points, rules))
    if args.format == "json":
        units = {rule.name: measure_word(rule) for rule in rules}
        sys.stdout.write(dump({"version": 1, "rules": units, "notes": notes, "commits": [p._asdict() for p in points]}))
    elif args.format == "csv":
        table = csv.writer(sys.stdout, lineterminator="\n")
        table.writerow(["commit", "date", "subject", *(rule.name for rule in rules), "unmeasured"])
        table.writerows([p.commit, p.date, _cell(p.subject), *p.totals.values(), p.unmeasured] for p in points)
    else:
        terminal.show(_lines(points, rules))
        terminal.say(*notes, *[f"Wrote {args.html}"] * bool(args.html))
    return 0


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = terminal.log_safe(terminal.inert(text))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _lines(points: Sequence[Point], rules: Sequence[Rule]) -> Iterator[Line]:
    width = max((len(rule.name) for rule in rules), default=0)
    for rule in rules:
        totals = [point.totals[rule.name] for point in points]
        change = number(totals[-1] - totals[0])
        style = "red" if change * rule.sign > 0 else "green" if change else "dim"
        figures = f"  {totals[0]:,} -> {totals[-1]:,} {measure_word(rule, totals[-1])} "
        yield [
            (f"{rule.name:<{width}}  ", "bold"),
            (_sparkline(totals), "cyan"),
            (figures, ""),
            (f"({change:+,})", style),
        ]
    yield [(f"{plural(len(points), 'commit')}, {points[0].date[:10]} to {points[-1].date[:10]}", "")]


def _sparkline(totals: list[float]) -> str:
    columns = min(len(totals), _COLUMNS)
    samples = [totals[index * (len(totals) - 1) // max(columns - 1, 1)] for index in range(columns)]
    low, spread = min(totals), max(totals) - min(totals) or 1
    return "".join(_BARS[round((len(_BARS) - 1) * (total - low) / spread)] for total in samples)
