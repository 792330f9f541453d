"""One self-contained HTML page: no script, and nothing that is loaded from elsewhere."""

from collections.abc import Sequence
from html import escape

from ratchets.findings import plural
from ratchets.history.timeline import Point, deltas
from ratchets.inventory import measure_word
from ratchets.renderers.terminal import inert
from ratchets.rules import Rule
from ratchets.sites import number

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 880, 200, 64, 12, 12, 28
_LISTED, _MARKED = 5, 200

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
.worse { color: var(--worse); } .better { color: var(--better); }
"""


def render(points: Sequence[Point], rules: Sequence[Rule]) -> str:
    first, last = points[0], points[-1]
    span = f"{plural(len(points), 'commit')} of first-parent history, {first.date[:10]} to {last.date[:10]}"
    gaps = sum(point.unmeasured > 0 for point in points)
    caveat = f" In {gaps:,} of them a file could not be measured, and counts as it last did." if gaps else ""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Debt over time</title><style>{_STYLE}</style></head><body>
<h1>Debt over time</h1><p>{span}, each measured with today's settings.{caveat}</p>
{"".join(_section(points, rule) for rule in rules)}</body></html>
"""


def _text(words: str) -> str:
    return escape(inert(words))


def _section(points: Sequence[Point], rule: Rule) -> str:
    start, now = points[0].totals[rule.name], points[-1].totals[rule.name]
    changes = sorted(deltas(points, rule.name), key=lambda change: -abs(change[0]))
    trend = _signed(number(now - start), rule) if now != start else "no change"
    lists = ""
    for title, sign in (("Added most", rule.sign), ("Paid most", -rule.sign)):
        rows = [_row(change, point, rule) for change, point in changes if change * sign > 0][:_LISTED]
        lists += f"<div><h3>{title}</h3><table>{''.join(rows)}</table></div>" if rows else ""
    chart = _chart(points, rule.name, {point.commit: change for change, point in changes[:_MARKED]})
    heading = f"<h2>{_text(rule.name)}</h2><p>{now:,} {_text(measure_word(rule, now))}, from {start:,} ({trend})</p>"
    return f'<section>{heading}{chart}<div class="lists">{lists}</div></section>\n'


def _signed(change: float, rule: Rule) -> str:
    return f'<span class="{"worse" if change * rule.sign > 0 else "better"}">{change:+,}</span>'


def _row(change: float, point: Point, rule: Rule) -> str:
    commit = f'<code title="{point.date[:10]}">{point.commit[:7]}</code>'
    return f"<tr><td>{_signed(change, rule)}</td><td>{commit}</td><td>{_text(point.subject)}</td></tr>"


def _chart(points: Sequence[Point], name: str, marked: dict[str, float]) -> str:
    """A step line over the commits, evenly spaced, on a scale from the lowest total to the highest."""
    totals = [point.totals[name] for point in points]
    low, high = min(totals), max(max(totals), min(totals) + 1)
    right, bottom = _WIDTH - _RIGHT, _HEIGHT - _BOTTOM

    def x(index: int) -> float:
        return round(_LEFT + (right - _LEFT) * index / max(len(points) - 1, 1), 1)

    def y(total: float) -> float:
        return round(bottom - (bottom - _TOP) * (total - low) / (high - low), 1)

    parts = [
        f'<line x1="{_LEFT}" x2="{right}" y1="{y(tick)}" y2="{y(tick)}"/>'
        f'<text x="{_LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{number(tick):,}</text>'
        for tick in sorted({low, max((low + high) // 2, low), high})
    ]
    anchors = {len(points) // 2: "middle", len(points) - 1: "end", 0: "start"}
    parts += [
        f'<text x="{x(i)}" y="{_HEIGHT - 6}" text-anchor="{a}">{points[i].date[:10]}</text>' for i, a in anchors.items()
    ]
    turns = "".join(f"H{x(i)}V{y(total)}" for i, total in enumerate(totals) if i and total != totals[i - 1])
    parts.append(f'<path class="line" d="M{_LEFT} {y(totals[0])}{turns}H{right}"/>')
    parts += [
        f'<circle cx="{x(i)}" cy="{y(totals[i])}" r="5"><title>{marked[point.commit]:+,} to {totals[i]:,}: '
        f"{point.commit[:7]} {_text(point.subject)}</title></circle>"
        for i, point in enumerate(points)
        if point.commit in marked
    ]
    label = f"{_text(name)}, from {totals[0]:,} to {totals[-1]:,}"
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label}">{"".join(parts)}</svg>'
