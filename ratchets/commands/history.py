"""`ratchet history`."""

import csv
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence

from ratchets.commands import selection_of
from ratchets.errors import RatchetError
from ratchets.findings import plural
from ratchets.git.repository import Repository
from ratchets.history import dates, page, timeline
from ratchets.history.timeline import Logged, Point
from ratchets.renderers import terminal
from ratchets.renderers.documents import dump
from ratchets.renderers.terminal import Line
from ratchets.rules import Rule
from ratchets.sites import number
from ratchets.status.debts import debts_of
from ratchets.status.grouping import OWNER, grouping
from ratchets.storage import write_document
from ratchets.workspace import Chosen, Workspace, chosen_rules

_BARS, _COLUMNS = "▁▂▃▄▅▆▇█", 40
_DEFAULT_LIMIT = 1000


def run(workspace: Workspace, args: Namespace) -> int:
    rules = _with_totals(chosen_rules(workspace, selection_of(args)))
    logged, notes = _commits(workspace.repo, args)
    points, latest = timeline.measure(workspace, rules, logged)
    notes += _notes(rules, points)
    if args.html:
        owners = grouping(OWNER, workspace.head)
        by_owner = {}
        if owners.file:
            notes += owners.notes
            for label, rule in rules.items():
                by_owner[label] = debts_of(rule, latest[label].cells()).groups(owners.groups_of)
        write_document(workspace.repo, args.html, page.render(points, rules, by_owner))
    if args.format == "json":
        _write_json(points, rules, notes)
    elif args.format == "csv":
        _write_table(points, rules)
    else:
        _write_text(points, rules, notes, args.html)
    return 0


def _commits(repo: Repository, args: Namespace) -> tuple[list[Logged], list[str]]:
    """Those that were asked for, and notes on what is missing of them."""
    tip = repo.commit(args.ref or "HEAD")
    if not tip:
        raise RatchetError(f"{args.ref or 'HEAD'} is not a commit of this repository; check its name, or commit first")
    if args.limit is not None and args.limit < 1:
        raise RatchetError("--limit must be 1 or more")
    if args.since is None:
        limit = args.limit or _DEFAULT_LIMIT
        wanted = logged = timeline.commits(repo, tip, limit)
    else:
        start, limit = dates.moment(repo, args.since), args.limit
        logged = timeline.commits(repo, tip, limit)
        wanted = timeline.since(logged, start)
    if not wanted:
        return logged[-1:], [f"There is no commit since {args.since}, so these are the figures of the newest."]
    needs_older_ones = len(wanted) == len(logged) and len(logged) != limit
    if repo.shallow and needs_older_ones:
        return wanted, ["This clone is shallow; `git fetch --unshallow` brings the older commits."]
    return wanted, []


def _with_totals(every: Sequence[Chosen]) -> dict[str, Rule]:
    """A kind that only compares two snapshots has no total in one."""
    return {chosen.label: chosen.rule for chosen in every if not chosen.rule.kind.compares}


def _write_json(points: Sequence[Point], rules: Mapping[str, Rule], notes: list[str]) -> None:
    units = {label: rule.counting.debt_word(0) for label, rule in rules.items()}
    commits = [point._asdict() for point in points]
    sys.stdout.write(dump({"version": 1, "rules": units, "notes": notes, "commits": commits}))


def _write_text(points: Sequence[Point], rules: Mapping[str, Rule], notes: list[str], html: str | None) -> None:
    terminal.show(_lines(points, rules))
    terminal.say(*notes)
    if html:
        terminal.say(f"Wrote {html}")


def _notes(rules: Mapping[str, Rule], points: Sequence[Point]) -> Iterator[str]:
    if of_artifacts := [label for label, rule in rules.items() if rule.artifacts]:
        yield f"From the committed baselines, since commits hold no artifacts: {', '.join(of_artifacts)}."
    if gaps := sum(point.unmeasured > 0 for point in points):
        yield f"In {plural(gaps, 'commit')} a file could not be measured, and counts as it last did."


def _write_table(points: Sequence[Point], rules: Mapping[str, Rule]) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["commit", "date", "subject", *map(_cell, rules), "unmeasured"])
    for point in points:
        table.writerow([point.commit, point.date, _cell(point.subject), *point.totals.values(), point.unmeasured])


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = terminal.log_safe(terminal.inert(text))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _lines(points: Sequence[Point], rules: Mapping[str, Rule]) -> Iterator[Line]:
    width = max(map(len, rules), default=0)
    for label, rule in rules.items():
        totals = [point.totals[label] for point in points]
        change = number(totals[-1] - totals[0])
        yield [
            (f"{label:<{width}}  ", "bold"),
            (_sparkline(totals), "cyan"),
            (f"  {totals[0]:,} -> {totals[-1]:,} {rule.counting.debt_word(totals[-1])} ", ""),
            (f"({change:+,})", _style(change * rule.counting.sign)),
        ]
    yield [(f"{plural(len(points), 'commit')}, {points[0].date[:10]} to {points[-1].date[:10]}", "")]


def _style(worsening: float) -> str:
    if worsening > 0:
        return "red"
    return "green" if worsening else "dim"


def _sparkline(totals: list[float]) -> str:
    columns = min(len(totals), _COLUMNS)
    samples = [totals[index * (len(totals) - 1) // max(columns - 1, 1)] for index in range(columns)]
    low, spread = min(totals), max(totals) - min(totals) or 1
    return "".join(_BARS[round((len(_BARS) - 1) * (total - low) / spread)] for total in samples)
