"""`ratchet report`: the complete inventory, the same bytes for the same input."""

import json
import sys
from argparse import Namespace
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from ratchets import __version__, baselines, inventory
from ratchets.commands import selection_of
from ratchets.errors import RatchetError
from ratchets.git.snapshots import UNHASHED, Snapshot
from ratchets.inventory import Stock
from ratchets.judge.evidence import flat
from ratchets.law.ledger import Baseline
from ratchets.renderers.documents import dump
from ratchets.rules import Rule
from ratchets.sites import SCOPE, Site, counted, number
from ratchets.workspace import Workspace


def run(workspace: Workspace, args: Namespace) -> int:
    selection, commit = selection_of(args), workspace.repo.commit(args.ref or "HEAD")
    if args.ref and not commit:
        raise RatchetError(f"{args.ref} is not a commit of this repository; check its name, or fetch it")
    snapshot = workspace.commit(commit) if args.ref else workspace.head
    chosen = workspace.config.choose(selection.rules)
    rules = [rule for rule in chosen if selection.runs(rule) and not (args.ref and rule.artifacts)]
    recorded = {
        rule: _baseline_at(snapshot, rule) if args.ref else workspace.stored(rule, required=False).baseline
        for rule in rules
    }
    workspace.scanner.thorough = True
    stocks = inventory.take(workspace.scanner, [inventory.scope_of(snapshot, rule) for rule in rules])
    complete = not any(stock.measured.failed for stock in stocks)
    policy = {name: rule.policy for name, rule in workspace.config.rules.items()}
    document = {
        "version": 1,
        "complete": complete,
        "source": "commit" if args.ref else "work tree",
        "commit": commit,
        "tool": {"ratchet": __version__, **{name: version(name) for name in ("ast-grep-py", "libcst")}},
        "configuration": workspace.config.path,
        "policy": sha256(json.dumps(policy, sort_keys=True, default=str).encode()).hexdigest(),
        "skipped": [rule.name for rule in chosen if rule not in recorded],
        "rules": {stock.rule.name: _rule(stock, recorded[stock.rule]) for stock in stocks},
    }
    sys.stdout.write(dump(document))
    return 0 if complete else 2


def _baseline_at(commit: Snapshot, rule: Rule) -> Baseline:
    """A commit may predate the rule."""
    data = commit.read(rule.baseline_path) if rule.shared.path else None
    return Baseline() if data is None else baselines.parse(rule, data)


def _rule(stock: Stock, baseline: Baseline) -> dict[str, Any]:
    rule, measured, snapshot = stock.rule, stock.measured, stock.snapshot
    paths = sorted({*stock.paths, *measured.sites, *measured.failed})
    ids = snapshot.ids(paths)
    files = {
        path: {
            "count": None if path in measured.failed else _count(rule, measured.sites.get(path, [])),
            "blob": None if ids.get(path, UNHASHED) == UNHASHED else ids[path],
            "sites": [_site(site) for site in sorted(measured.sites.get(path, []), key=_order) if not site.covers],
        }
        for path in paths
    }
    readable = () if rule.artifacts else sorted(filter(rule.reads, rule.readable(snapshot)))
    diagnostics = [(path, line, cause, True) for path, (cause, line) in measured.failed.items()]
    diagnostics += [(path, 1, note, False) for path, note in measured.notes.items()]
    known = [(cell, count) for cell, count in sorted(baseline.entries.items()) if rule.keeps_baseline]
    known = [
        (cell, count)
        for cell, count in known
        if not (measured.failed if cell[0] == SCOPE else cell[0] in measured.failed)
    ]
    return {
        "kind": rule.kind_name,
        "total": None if measured.failed else _count(rule, flat(measured)),
        "files": files,
        "excluded": {p: why for p in readable if p.startswith(rule.shared.folder) and (why := rule.exclusion(p))},
        "gone": sorted({place for (place, _), _ in known if place and place not in snapshot.files}),
        "unused": [
            {"path": place or None, "key": key, "entry": number(rule.sign * count), "unused": number(unused)}
            for (place, key), count in known
            if (unused := count - stock.entries.get((place, key), 0)) > 0
        ],
        "accepted": [record.as_json(rule.sign) for record in baseline.records],
        "diagnostics": [
            {"path": path, "line": line, "message": message, "unmeasured": fatal}
            for path, line, message, fatal in sorted(diagnostics)
        ],
    }


def _count(rule: Rule, sites: list[Site]) -> float:
    sites = counted(sites)
    return len({site.key for site in sites}) if rule.kind.distinct else number(sum(site.weight for site in sites))


def _order(site: Site) -> tuple[int, int, int, int, str]:
    return site.line, site.column, site.end_line, site.end_column, site.key


def _site(site: Site) -> dict[str, Any]:
    fields = ("key", "line", "column", "end_line", "end_column", "fingerprint", "weight", "detail", "exemption")
    return {name: getattr(site, name) for name in fields}
