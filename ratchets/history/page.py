"""One self-contained HTML page: no script, and nothing that is loaded from elsewhere."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise

from ratchets.findings import plural
from ratchets.history.axes import round_ticks
from ratchets.history.timeline import Point, deltas
from ratchets.renderers.terminal import inert
from ratchets.rules import Rule
from ratchets.sites import number
from ratchets.status.debts import Group

_WIDTH, _HEIGHT = 880, 200
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, _WIDTH - 12, 12, _HEIGHT - 28
"""The edges of the plot inside a chart. The labels stand to its left and below it."""
_OWNERS_IN_VIEW = 8
_LISTED = 5
_MARKED = 200
"""How many of the largest changes are listed under a chart, and how many have a tooltip in it."""

_STYLE = """
:root { color-scheme: light dark; --page: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d1d9e0;
  --line: #0969da; --worse: #cf222e; --better: #1a7f37; }
@media (prefers-color-scheme: dark) { :root { --page: #0d1117; --ink: #e6edf3; --faint: #9198a1; --rule: #3d444d;
  --line: #4493f8; --worse: #ff7b72; --better: #3fb950; } }
body { background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; margin: 2rem auto;
  max-width: 880px; padding: 0 1rem; }
h1, h2, h3 { margin: 0; } h2 { margin-top: 2.5rem; } h3 { font-size: 1em; }
p { color: var(--faint); margin: 0 0 .5rem; }
svg { width: 100%; height: auto; } svg text { fill: var(--faint); font-size: 12px; } svg line { stroke: var(--rule); }
.line { fill: none; stroke: var(--line); stroke-width: 2; }
circle { fill: transparent; } circle:hover { fill: var(--line); }
.lists { display: grid; gap: 1rem 2rem; grid-template-columns: repeat(auto-fit, minmax(19rem, 1fr)); }
table { border-collapse: collapse; width: 100%; } td { padding: .15rem .6rem .15rem 0; vertical-align: baseline; }
td:first-child { font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; width: 3.5rem; }
td:last-child { overflow-wrap: anywhere; width: 100%; } code { color: var(--faint); }
.owners { margin-top: 1rem; } .owners table { table-layout: fixed; } .owners td:first-child { width: 4.5rem; }
.owners td:nth-child(2) { width: 35%; } .owners td:last-child { width: auto; }
.bar { background: var(--line); border-radius: 2px; height: .65rem; min-width: 2px; }
summary { color: var(--faint); cursor: pointer; }
.worse { color: var(--worse); } .better { color: var(--better); }
"""


def render(points: Sequence[Point], rules: Mapping[str, Rule], by_owner: Mapping[str, list[Group]]) -> str:
    """`by_owner` has each rule's debt at the last point. It is empty where nothing says who owns what."""
    first, last = points[0], points[-1]
    span = f"{plural(len(points), 'commit')} of first-parent history, {first.date[:10]} to {last.date[:10]}"
    gaps = sum(point.unmeasured > 0 for point in points)
    caveat = f" In {gaps:,} of them a file could not be measured, and counts as it last did." if gaps else ""
    sections = [_section(points, label, rule, by_owner.get(label, [])) for label, rule in rules.items()]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Debt over time</title><style>{_STYLE}</style></head><body>
<h1>Debt over time</h1><p>{span}, each measured with today's settings.{caveat}</p>
{"".join(sections)}</body></html>
"""


def _text(words: str) -> str:
    return escape(inert(words))


def _section(points: Sequence[Point], label: str, rule: Rule, owners: list[Group]) -> str:
    start = points[0].totals[label]
    now = points[-1].totals[label]
    trend = _signed(number(now - start), rule) if now != start else "no change"
    heading = f"<h2>{_text(label)}</h2><p>{now:,} {_text(rule.counting.debt_word(now))}, from {start:,} ({trend})</p>"
    changes = sorted(deltas(points, label), key=_size_of_change, reverse=True)
    chart = _Chart(points, label).svg({point.commit: change for change, point in changes[:_MARKED]})
    added = [_row(change, point, rule) for change, point in changes if change * rule.counting.sign > 0]
    paid = [_row(change, point, rule) for change, point in changes if change * rule.counting.sign < 0]
    lists = _list("Added most", added) + _list("Paid most", paid)
    return f'<section>{heading}{chart}<div class="lists">{lists}</div>{_by_owner(owners)}</section>\n'


def _by_owner(owners: list[Group]) -> str:
    if not owners:
        return ""
    largest = max(abs(owner.amount) for owner in owners) or 1
    rows = [_owner_row(owner, largest) for owner in owners]
    tables = f"<table>{''.join(rows[:_OWNERS_IN_VIEW])}</table>"
    if others := rows[_OWNERS_IN_VIEW:]:
        tables += f"<details><summary>{len(others):,} more</summary><table>{''.join(others)}</table></details>"
    return f'<div class="owners"><h3>Today, by owner</h3>{tables}</div>'


def _owner_row(owner: Group, largest: float) -> str:
    bar = f'<div class="bar" style="width: {abs(owner.amount) / largest:.1%}"></div>'
    return f"<tr><td>{owner.amount:,}</td><td>{bar}</td><td>{_text(owner.name)}</td></tr>"


def _size_of_change(delta: tuple[float, Point]) -> float:
    change, _ = delta
    return abs(change)


def _list(title: str, rows: list[str]) -> str:
    return f"<div><h3>{title}</h3><table>{''.join(rows[:_LISTED])}</table></div>" if rows else ""


def _signed(change: float, rule: Rule) -> str:
    return f'<span class="{"worse" if change * rule.counting.sign > 0 else "better"}">{change:+,}</span>'


def _row(change: float, point: Point, rule: Rule) -> str:
    commit = f'<code title="{point.date[:10]}">{point.commit[:7]}</code>'
    return f"<tr><td>{_signed(change, rule)}</td><td>{commit}</td><td>{_text(point.subject)}</td></tr>"


class _Chart:
    """A step line over the commits, evenly spaced, on a scale of round numbers around the totals."""

    def __init__(self, points: Sequence[Point], name: str) -> None:
        self._points = points
        self._name = name
        self._totals = [point.totals[name] for point in points]
        self._ticks = round_ticks(min(self._totals), max(self._totals))
        self._low, self._high = self._ticks[0], self._ticks[-1]

    def svg(self, marked: dict[str, float]) -> str:
        """`marked` has the change of each commit that gets a tooltip."""
        parts = [*self._scale(), *self._dates(), self._line(), *self._tooltips(marked)]
        label = f"{_text(self._name)}, from {self._totals[0]:,} to {self._totals[-1]:,}"
        return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label}">{"".join(parts)}</svg>'

    def _x(self, index: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * index / max(len(self._points) - 1, 1), 1)

    def _y(self, total: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (total - self._low) / (self._high - self._low), 1)

    def _scale(self) -> Iterator[str]:
        for tick in self._ticks:
            y = self._y(tick)
            yield f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y}" y2="{y}"/>'
            yield f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{tick:,}</text>'

    def _dates(self) -> Iterator[str]:
        count = len(self._points)
        anchors = {count // 2: "middle", count - 1: "end", 0: "start"}  # Of two at one commit, the later wins.
        for index, anchor in anchors.items():
            date = self._points[index].date[:10]
            yield f'<text x="{self._x(index)}" y="{_HEIGHT - 6}" text-anchor="{anchor}">{date}</text>'

    def _line(self) -> str:
        steps = [f"M{_LEFT} {self._y(self._totals[0])}"]
        for index, (before, total) in enumerate(pairwise(self._totals), 1):
            if total != before:
                steps.append(f"H{self._x(index)}V{self._y(total)}")
        return f'<path class="line" d="{"".join(steps)}H{_RIGHT}"/>'

    def _tooltips(self, marked: dict[str, float]) -> Iterator[str]:
        for index, (point, total) in enumerate(zip(self._points, self._totals, strict=True)):
            if point.commit in marked:
                words = f"{marked[point.commit]:+,} to {total:,}: {point.commit[:7]} {_text(point.subject)}"
                yield f'<circle cx="{self._x(index)}" cy="{self._y(total)}" r="5"><title>{words}</title></circle>'
