"""`ratchet status`."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ratchets import inventory
from ratchets.checking.verdict import notes
from ratchets.commands import selection_of
from ratchets.compare.baseline import Baseline
from ratchets.compare.cells import CellCounts
from ratchets.findings import plural
from ratchets.inventory import Inventory, record_as_json
from ratchets.kinds.base import CLOSE_TO_CAP
from ratchets.renderers import terminal
from ratchets.renderers.terminal import Line
from ratchets.rules import Rule
from ratchets.sites import SCOPE, number
from ratchets.workspace import Chosen, Workspace, chosen_rules

_WORST, _WORST_IN_JSON = 5, 50


def run(workspace: Workspace, args: Namespace) -> int:
    selection = selection_of(args)
    every = list(filter(_has_something_to_show, chosen_rules(workspace, selection)))
    running = [chosen for chosen in every if selection.runs(chosen.rule)]
    taken = inventory.take(workspace.scanner, [inventory.scope_of(workspace.head, chosen.rule) for chosen in running])
    inventories = dict(zip(running, taken, strict=True))
    rules = {chosen.label: _summary(chosen, inventories.get(chosen)) for chosen in every}
    complete = not inventory.failures(taken)
    remarks = notes(workspace.packages(), selection)
    if args.format == "json":
        from ratchets.renderers.documents import dump

        sys.stdout.write(dump({"version": 1, "complete": complete, "notes": remarks, "rules": rules}))
    else:
        for chosen in every:
            terminal.show(_lines(chosen, rules[chosen.label]))
        terminal.show([[(remark, "dim")] for remark in remarks])
    return 0 if complete else 2


def _has_something_to_show(chosen: Chosen) -> bool:
    """A kind that only compares has no debt of its own, but may have records."""
    package, rule = chosen
    return not rule.kind.compares or bool(package.stored(rule).records)


def _summary(chosen: Chosen, found: Inventory | None) -> dict[str, Any]:
    """Without an inventory, the figures are those of the rule's committed baseline."""
    package, rule = chosen
    stored = package.stored(rule)
    baseline = stored.baseline(rule)
    cells = found.cells if found else inventory.recorded_cells(rule, baseline.recorded())
    failed = inventory.failures([found]) if found else {}
    is_known = not failed if found else stored.file is not None
    files = _debt_by_file(rule, cells)
    exemptions = _exemptions(found) if found else []
    return {
        "kind": rule.kind_name,
        "source": "measured" if found else "baseline",
        "total": inventory.debt_of(rule, cells) if is_known else None,
        "unit": rule.counting.debt_word(0),
        "budget": rule.counting.budget(),
        "files_in_scope": len(found.paths) if found else None,
        "files_with_debt": len(files),
        "files": _worst(files),
        "folders": _worst(_debt_by_folder(files)),
        "close_to_cap": _close_to_cap(rule, cells),
        "accepted": _accepted(baseline),
        "exempt": len(exemptions),
        "exemptions": exemptions,
        "unmeasured": dict(sorted(failed.items())),
    }


def _debt_by_file(rule: Rule, cells: Sequence[CellCounts]) -> dict[str, float]:
    """A cell of the whole scope counts in each file that has one of its sites, unless it is a sum of amounts."""
    files: dict[str, float] = {}
    for counts in cells:
        excess = rule.counting.sign * counts.excess(counts.current)
        if not excess:
            continue
        if counts.cell[0] != SCOPE:
            shares = {counts.cell[0]: excess}
        else:
            shares = {site.path: excess if site.weight == 1 else 0 for site in counts.new}
        for path, share in shares.items():
            files[path] = files.get(path, 0) + share
    return files


def _debt_by_folder(files: Mapping[str, float]) -> Counter[str]:
    folders: Counter[str] = Counter()
    for path, debt in files.items():
        folders[path.rpartition("/")[0] or "."] += round(debt)
    return folders


def _worst(debts: Mapping[str, float]) -> list[dict[str, Any]]:
    ranked = sorted((path for path, debt in debts.items() if debt and path != SCOPE), key=lambda p: (-debts[p], p))
    return [{"path": path, "count": number(debts[path])} for path in ranked[:_WORST_IN_JSON]]


def _close_to_cap(rule: Rule, cells: Sequence[CellCounts]) -> list[dict[str, Any]]:
    if rule.counting.counts_sites:
        return []
    close: list[dict[str, Any]] = []
    for counts in cells:
        if counts.cap and CLOSE_TO_CAP * counts.cap <= counts.current <= counts.cap:
            path, key = counts.cell
            close.append({"path": path or key, "count": number(counts.current), "cap": number(counts.cap)})
    return sorted(close, key=lambda file: (file["cap"] - file["count"], file["path"]))


def _accepted(baseline: Baseline) -> list[dict[str, object]]:
    return [record_as_json(record) for record in sorted(baseline.records, key=lambda record: record.cell)]


def _exemptions(found: Inventory) -> list[dict[str, Any]]:
    exempt = [site for site in found.measured.all_sites() if site.exemption is not None]
    exempt.sort(key=lambda site: (site.path, site.line))
    return [{"path": site.path, "line": site.line, "key": site.key, "reason": site.exemption} for site in exempt]


def _lines(chosen: Chosen, summary: dict[str, Any]) -> Iterator[Line]:
    yield _headline(chosen, summary)
    tables = _tables(summary)
    width = max((len(count) for rows in tables.values() for count, _ in rows[:_WORST]), default=0)
    for title, rows in tables.items():
        if len(rows) > _WORST and not title.startswith("largest"):
            yield [(f"  {title} ({_WORST} of {len(rows):,})", "dim")]
        elif rows:
            yield [(f"  {title}", "dim")]
        yield from ([(f"    {count:>{width}}  ", "cyan"), (words, "")] for count, words in rows[:_WORST])
    yield ()


def _headline(chosen: Chosen, summary: dict[str, Any]) -> Line:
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
    return [(chosen.label, "bold"), (": ", ""), ("unknown" if total is None else f"{total:,}", "bold cyan"), (rest, "")]


def _tables(summary: dict[str, Any]) -> dict[str, list[tuple[str, str]]]:
    """By title, rows of a figure and some words."""
    folders = summary["folders"] if len(summary["folders"]) > 1 else []
    return {
        "largest files": [(f"{row['count']:,}", row["path"]) for row in summary["files"]],
        "largest folders": [(f"{row['count']:,}", row["path"]) for row in folders],
        "close to the cap": [(f"{row['count']:,}/{row['cap']:,}", row["path"]) for row in summary["close_to_cap"]],
        "accepted": list(map(_record_row, summary["accepted"])),
        "exempt": [("", f"{row['path']}:{row['line']}: {row['reason']}") for row in summary["exemptions"]],
        "not measured": [("", f"{path}: {cause}") for path, cause in summary["unmeasured"].items()],
    }


def _record_row(record: dict[str, Any]) -> tuple[str, str]:
    amount = f"+{record['count']:,}" if record["count"] else ""
    return amount, f"{record['path'] or ''} {record['key']}: {record['reason']}".strip()
