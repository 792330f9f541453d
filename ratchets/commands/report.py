"""`ratchet report`: the complete inventory, the same bytes for the same input."""

import json
import sys
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from ratchets import __version__, inventory
from ratchets.baselines.folder import BaselineFolder
from ratchets.commands import selection_of
from ratchets.compare.baseline import Baseline
from ratchets.errors import RatchetError
from ratchets.findings import plural
from ratchets.git.snapshots import UNHASHED, Snapshot
from ratchets.inventory import Inventory, record_as_json
from ratchets.renderers import terminal
from ratchets.renderers.documents import dump
from ratchets.rules import Rule
from ratchets.sites import SCOPE, Cell, Site, number
from ratchets.workspace import Chosen, Selection, Workspace, chosen_rules

_LISTED = 10
_SITE_FIELDS = ("key", "line", "column", "end_line", "end_column", "fingerprint", "weight", "detail", "exemption")


def run(workspace: Workspace, args: Namespace) -> int:
    selection, commit = selection_of(args), workspace.repo.commit(args.ref or "HEAD")
    if args.ref and not commit:
        raise RatchetError(f"{args.ref} is not a commit of this repository; check its name, or fetch it")
    snapshot = workspace.commit(commit) if args.ref else workspace.head
    every = chosen_rules(workspace, selection)
    running = [chosen for chosen in every if _runs(chosen.rule, selection, is_of_commit=bool(args.ref))]
    rules, problems = _measured(workspace, snapshot, running)
    document = {
        "version": 1,
        "complete": not problems,
        "source": "commit" if args.ref else "work tree",
        "commit": commit,
        "tool": {"ratchet": __version__, "ast-grep-py": version("ast-grep-py"), "libcst": version("libcst")},
        "configuration": workspace.config.path,
        "policy": _policy_digest(workspace),
        "skipped": _skipped(every, rules),
        "rules": rules,
    }
    sys.stdout.write(dump(document))
    if not problems:
        return 0
    terminal.show([[(line, "")] for line in _why_incomplete(problems)], sys.stderr)
    return 2


def _runs(rule: Rule, selection: Selection, is_of_commit: bool) -> bool:
    """A commit holds no artifacts."""
    return selection.runs(rule) and not (is_of_commit and rule.artifacts)


def _skipped(every: Sequence[Chosen], reported: Collection[str]) -> list[str]:
    return [chosen.label for chosen in every if chosen.label not in reported]


def _measured(
    workspace: Workspace, snapshot: Snapshot, rules: Sequence[Chosen]
) -> tuple[dict[str, Any], dict[str, str]]:
    """Each rule's part of the report, and why each file that has no count has none."""
    workspace.scanner.thorough = True
    scopes = [inventory.scope_of(snapshot, chosen.rule) for chosen in rules]
    inventories = inventory.take(workspace.scanner, scopes, with_sites=True)
    parts = {
        chosen.label: _rule(found, _baseline(chosen, snapshot, workspace))
        for chosen, found in zip(rules, inventories, strict=True)
    }
    return parts, inventory.failures(inventories)


def _baseline(chosen: Chosen, snapshot: Snapshot, workspace: Workspace) -> Baseline:
    package, rule = chosen
    if snapshot is workspace.head or package.config.path is None:
        return package.stored(rule).baseline(rule)
    return BaselineFolder(snapshot, package.config.folder).stored(rule).baseline(rule)


def _policy_digest(workspace: Workspace) -> str:
    policy = {p.label(rule): rule.policy for p in workspace.packages() for rule in p.config.rules.values()}
    return sha256(json.dumps(policy, sort_keys=True, default=str).encode()).hexdigest()


def _why_incomplete(problems: dict[str, str]) -> Iterator[str]:
    yield f"The report is incomplete, since {plural(len(problems), 'file')} cannot be measured:"
    yield from (f"  {path}: {cause}" for path, cause in sorted(problems.items())[:_LISTED])
    if len(problems) > _LISTED:
        yield f"  and {len(problems) - _LISTED:,} more; see `diagnostics` in the report"


def _rule(found: Inventory, baseline: Baseline) -> dict[str, Any]:
    rule, measured = found.rule, found.measured
    recorded = _measured_entries(found, baseline)
    return {
        "kind": rule.kind_name,
        "total": None if measured.failed else rule.counting.total(measured.all_sites()),
        "files": _files(found),
        "excluded": _excluded(found),
        "gone": sorted({path for path, _ in recorded if path != SCOPE and path not in found.snapshot.files}),
        "unused": list(_unused(found, recorded)),
        "accepted": [record_as_json(record) for record in baseline.records],
        "diagnostics": _diagnostics(found),
    }


def _files(found: Inventory) -> dict[str, Any]:
    measured = found.measured
    paths = sorted({*found.paths, *measured.sites, *measured.failed})
    ids = found.snapshot.ids(paths)
    files = {}
    for path in paths:
        sites, blob = measured.sites.get(path, []), ids.get(path, UNHASHED)
        files[path] = {
            "count": None if path in measured.failed else found.rule.counting.total(sites),
            "blob": None if blob == UNHASHED else blob,
            "sites": [_site(site) for site in sorted(sites, key=_order) if not site.covers],
        }
    return files


def _order(site: Site) -> tuple[int, int, int, int, str]:
    return site.line, site.column, site.end_line, site.end_column, site.key


def _site(site: Site) -> dict[str, Any]:
    return {name: getattr(site, name) for name in _SITE_FIELDS}


def _excluded(found: Inventory) -> dict[str, str]:
    """Why each file of a type that the rule reads is not in its scope."""
    rule = found.rule
    if rule.artifacts:
        return {}
    readable = sorted(
        path for path in rule.readable(found.snapshot) if rule.shared.is_inside(path) and rule.reads(path)
    )
    return {path: why for path in readable if (why := rule.exclusion(path))}


def _measured_entries(found: Inventory, baseline: Baseline) -> dict[Cell, float]:
    """What is recorded for the cells whose count is known."""
    if not found.rule.keeps_baseline:
        return {}
    failed = found.measured.failed
    unknown = {*failed, SCOPE} if failed else set()
    return {cell: count for cell, count in sorted(baseline.recorded().items()) if cell[0] not in unknown}


def _unused(found: Inventory, recorded: dict[Cell, float]) -> Iterator[dict[str, Any]]:
    counting = found.rule.counting
    held = dict(found.entries)
    for counts in found.cells:
        if counts.family != counts.cell:  # An entry of an older baseline may stand for a whole family.
            held[counts.family] = held.get(counts.family, 0) + counts.debt
    for (path, key), count in recorded.items():
        unused = counting.recorded(count) - held.get((path, key), 0)
        if unused > 0:
            yield {"path": path or None, "key": key, "entry": number(counting.sign * count), "unused": number(unused)}


def _diagnostics(found: Inventory) -> list[dict[str, Any]]:
    listed = [(path, problem.line, problem.cause, True) for path, problem in found.measured.failed.items()]
    listed += [(path, 1, note, False) for path, note in found.measured.notes.items()]
    return [
        {"path": path, "line": line, "message": message, "unmeasured": is_unmeasured}
        for path, line, message, is_unmeasured in sorted(listed)
    ]
