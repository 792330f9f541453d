"""`ratchet status`."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ratchets import inventory
from ratchets.commands import selection_of
from ratchets.findings import plural
from ratchets.inventory import Stock
from ratchets.judge import verdict
from ratchets.kinds.base import CLOSE_TO_CAP
from ratchets.law.ledger import Baseline
from ratchets.renderers import terminal
from ratchets.renderers.terminal import Line
from ratchets.sites import SCOPE, counted, number
from ratchets.workspace import Workspace

_WORST, _WORST_IN_JSON = 5, 50


def run(workspace: Workspace, args: Namespace) -> int:
    selection = selection_of(args)
    chosen = filter(selection.runs, workspace.config.choose(selection.rules))
    stored = {rule: workspace.stored(rule, required=False) for rule in chosen}
    stocks = inventory.take(workspace.scanner, [inventory.scope_of(workspace.head, rule) for rule in stored])
    rules = {stock.rule.name: _summary(stock, stored[stock.rule].baseline) for stock in stocks}
    complete, notes = not any(stock.measured.failed for stock in stocks), verdict.notes(workspace, selection)
    if args.format == "json":
        from ratchets.renderers.documents import dump

        sys.stdout.write(dump({"version": 1, "complete": complete, "notes": notes, "rules": rules}))
    else:
        terminal.show(
            [*(line for name, rule in rules.items() for line in _lines(name, rule)), *([(n, "dim")] for n in notes)]
        )
    return 0 if complete else 2


def _summary(stock: Stock, baseline: Baseline) -> dict[str, Any]:
    rule = stock.rule
    files: dict[str, float] = {}
    close: list[dict[str, Any]] = []
    for (place, key), account in stock.accounts.items():
        if excess := rule.sign * account.excess(account.current):
            for path in [place] if place else {site.path for site in counted(account.new)}:
                files[path] = files.get(path, 0) + (excess if place or not rule.kind.unit else 0)
        elif account.cap and rule.kind.unit and account.current >= CLOSE_TO_CAP * account.cap:
            close.append({"path": place or key, "count": number(account.current), "cap": number(account.cap)})
    folders: Counter[str] = Counter()
    for path, debt in files.items():
        folders[path.rpartition("/")[0] or "."] += round(debt)
    return {
        "kind": rule.kind_name,
        "total": None if stock.measured.failed else stock.debt,
        "unit": inventory.measure_word(rule),
        "budget": rule.settings.get("budget") or None,
        "files_in_scope": len(stock.paths),
        "files_with_debt": len(files),
        "files": _worst(files),
        "folders": _worst(dict(folders)),
        "close_to_cap": sorted(close, key=lambda file: (file["cap"] - file["count"], file["path"])),
        "accepted": [record.as_json(rule.sign) for record in baseline.records],
        "unmeasured": {path: problem.cause for path, problem in sorted(stock.measured.failed.items())},
    }


def _worst(debts: dict[str, float]) -> list[dict[str, Any]]:
    ranked = sorted((-debt, path) for path, debt in debts.items() if debt and path != SCOPE)
    return [{"path": path, "count": number(-debt)} for debt, path in ranked[:_WORST_IN_JSON]]


def _lines(name: str, rule: dict[str, Any]) -> Iterator[Line]:
    total = "unknown" if rule["total"] is None else f"{rule['total']:,}"
    budget = f" of a budget of {rule['budget']}" if isinstance(rule["budget"], int) else ""
    unit = rule["unit"].removesuffix("s") if rule["total"] == 1 else rule["unit"]
    spread = f", in {rule['files_with_debt']:,} of {plural(rule['files_in_scope'], 'file')}"
    yield [(name, "bold"), (": ", ""), (total, "bold cyan"), (f" {unit}{budget}{spread}", "")]
    tables = {
        "largest files": [(f"{f['count']:,}", f["path"]) for f in rule["files"]],
        "largest folders": [(f"{f['count']:,}", f["path"]) for f in rule["folders"] if len(rule["folders"]) > 1],
        "close to the cap": [(f"{f['count']:,}/{f['cap']:,}", f["path"]) for f in rule["close_to_cap"]],
        "accepted": [
            (f"{r['count']:,}", f"{r['path'] or ''} {r['key']}: {r['reason']}".strip()) for r in rule["accepted"][::-1]
        ],
        "not measured": [("", f"{path}: {cause}") for path, cause in rule["unmeasured"].items()],
    }
    width = max((len(count) for rows in tables.values() for count, _ in rows[:_WORST]), default=0)
    for title, rows in tables.items():
        if rows:
            more = f" ({_WORST} of {len(rows):,})" if len(rows) > _WORST and not title.startswith("largest") else ""
            yield [(f"  {title}{more}", "dim")]
            yield from ([(f"    {count:>{width}}  ", "cyan"), (words, "")] for count, words in rows[:_WORST])
    yield ()
