"""`ratchet status` for people."""

from collections.abc import Iterator

from ratchets.findings import plural
from ratchets.renderers.terminal import Line
from ratchets.status.document import Json
from ratchets.workspace import Chosen

_Row = tuple[str, str]
"""A figure and some words."""
_ROWS_SHOWN = 5


def overview(chosen: Chosen, summary: Json) -> Iterator[Line]:
    yield _headline(chosen, summary)
    tables = _tables(summary)
    width = max((len(figure) for rows in tables.values() for figure, _ in rows[:_ROWS_SHOWN]), default=0)
    for title, rows in tables.items():
        if len(rows) > _ROWS_SHOWN and not title.startswith("largest"):
            yield [(f"  {title} ({_ROWS_SHOWN} of {len(rows):,})", "dim")]
        elif rows:
            yield [(f"  {title}", "dim")]
        for figure, words in rows[:_ROWS_SHOWN]:
            yield [(f"    {figure:>{width}}  ", "cyan"), (words, "")]
    yield ()


def groups(chosen: Chosen, summary: Json) -> Iterator[Line]:
    yield _headline(chosen, summary)
    yield from _group_rows(summary["groups"])
    yield from unmeasured(summary)
    yield ()


def sum_of_packages(figures: Json) -> Iterator[Line]:
    title = f"{figures['rule']}, in {figures['packages']:,} packages"
    yield [(title, "bold"), (": ", ""), _total(figures["total"]), (f" {figures['unit']}", "")]
    yield from _group_rows(figures["groups"])
    yield ()


def sites(chosen: Chosen, summary: Json) -> Iterator[Line]:
    for site in summary["sites"]:
        place = f"{site['path']}:{site['line']}:{site['column']}"
        line = [(place, "cyan"), (f": {chosen.label}: ", "bold"), (site["message"], "")]
        if "groups" in site:
            line.append((f" [{' '.join(site['groups'])}]", "dim"))
        yield line


def unmeasured(summary: Json) -> Iterator[Line]:
    for path, cause in summary["unmeasured"].items():
        yield [(f"  not measured: {path}: {cause}", "dim")]


def _group_rows(rows: list[Json]) -> Iterator[Line]:
    figure_width = max((len(f"{row['count']:,}") for row in rows), default=0)
    name_width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        yield [
            (f"  {row['count']:>{figure_width},}  ", "cyan"),
            (f"{row['name']:<{name_width}}", ""),
            (f"  in {plural(row['files'], 'file')}", "dim"),
        ]


def _total(total: float | None) -> tuple[str, str]:
    return "unknown" if total is None else f"{total:,}", "bold cyan"


def _headline(chosen: Chosen, summary: Json) -> Line:
    counting, total = chosen.rule.counting, summary["total"]
    rest = f" {counting.debt_word(total or 0)}"
    if isinstance(summary["budget"], int):
        rest += f" of a budget of {summary['budget']}"
    if summary["source"] == "baseline":
        rest += f", in {plural(summary['files_with_debt'], 'file')}, as its baseline has it"
    elif not chosen.rule.kind.compares:
        rest += f", {counting.in_files(summary['files_with_debt'], summary['files_in_scope'])}"
    if summary["exempt"]:
        rest += f"; {summary['exempt']:,} more exempt, with a reason"
    return [(chosen.label, "bold"), (": ", ""), _total(total), (rest, "")]


def _tables(summary: Json) -> dict[str, list[_Row]]:
    """By title."""
    folders = summary["folders"] if len(summary["folders"]) > 1 else []
    return {
        "largest files": [(f"{row['count']:,}", row["path"]) for row in summary["files"]],
        "largest folders": [(f"{row['count']:,}", row["path"]) for row in folders],
        "close to the cap": list(map(_close_row, summary["close_to_cap"])),
        "accepted": list(map(_record_row, summary["accepted"])),
        "exempt": [("", f"{row['path']}:{row['line']}: {row['reason']}") for row in summary["exemptions"]],
        "not measured": [("", f"{path}: {cause}") for path, cause in summary["unmeasured"].items()],
    }


def _close_row(close: Json) -> _Row:
    place = f"{close['path']}:{close['line']}: {close['key']}" if "key" in close else close["path"]
    return f"{close['count']:,}/{close['cap']:,}", place


def _record_row(record: Json) -> _Row:
    amount = f"+{record['count']:,}" if record["count"] else ""
    return amount, f"{record['path'] or ''} {record['key']}: {record['reason']}".strip()
