"""The figures of `ratchet status`, as `schemas/status.schema.json` describes them. The text is made from these."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ratchets.compare.cells import CellCounts
from ratchets.inventory import record_as_json
from ratchets.kinds.base import CLOSE_TO_CAP
from ratchets.rules import Rule
from ratchets.sites import Site, number
from ratchets.status.debts import Debt, Debts, Group, by_file, by_folder, ranked
from ratchets.status.grouping import Grouping
from ratchets.status.standing import Standing

Json = dict[str, Any]

_LARGEST = 50


def summary(standing: Standing, grouping: Grouping | None) -> Json:
    rule, debts = standing.chosen.rule, standing.debts
    files = debts.groups(by_file)
    exempt = sorted(standing.exempt, key=lambda site: (site.path, site.line))
    figures = {
        "kind": rule.kind_name,
        "source": "baseline" if standing.files_in_scope is None else "measured",
        "total": debts.total if standing.is_known else None,
        "unit": rule.counting.debt_word(0),
        "budget": rule.counting.budget(),
        "files_in_scope": standing.files_in_scope,
        "files_with_debt": len(files),
        "files": _largest(files),
        "folders": _largest(debts.groups(by_folder)),
        "close_to_cap": _close_to_cap(rule, standing.cells),
        "accepted": list(map(record_as_json, standing.records)),
        "exempt": len(exempt),
        "exemptions": list(map(_exemption, exempt)),
        "unmeasured": dict(sorted(standing.unmeasured.items())),
    }
    if grouping:
        figures["groups"] = list(map(_group, debts.groups(grouping.groups_of)))
    return figures


def _largest(groups: list[Group]) -> list[Json]:
    return [{"path": group.name, "count": group.amount} for group in groups[:_LARGEST]]


def _group(group: Group) -> Json:
    return {"name": group.name, "count": group.amount, "files": group.files}


def _exemption(site: Site) -> Json:
    return {"path": site.path, "line": site.line, "key": site.key, "reason": site.exemption}


def _close_to_cap(rule: Rule, cells: Sequence[CellCounts]) -> list[Json]:
    if rule.counting.counts_sites:
        return []
    close: list[Json] = []
    for counts in cells:
        if counts.cap and CLOSE_TO_CAP * counts.cap <= counts.current <= counts.cap:
            path, key = counts.cell
            figures = {"count": number(counts.current), "cap": number(counts.cap)}
            close.append({"path": path or key, **figures, **_part_of_file(counts)})
    return sorted(close, key=lambda file: (file["cap"] - file["count"], file["path"]))


def _part_of_file(counts: CellCounts) -> Json:
    """Which part of its file a cell is, such as a function. Nothing if it is the whole file."""
    if len(counts.new) != 1:
        return {}
    (site,) = counts.new
    has_extent = (site.line, site.column) != (site.end_line, site.end_column)
    return {"line": site.line, "key": site.key} if has_extent else {}


def sites(debts: Debts, grouping: Grouping | None) -> list[Json]:
    """Those of every cell that has debt, in the order of the files."""
    found = [site for debt in debts.cells for site in _sites_of(debts.rule, debt, grouping)]
    return sorted(found, key=lambda site: (site["path"], site["line"], site["column"], site["key"]))


def _sites_of(rule: Rule, debt: Debt, grouping: Grouping | None) -> Iterator[Json]:
    for path, in_file in debt.sites.items():
        for site in in_file:
            listed = {
                "path": path,
                "line": site.line,
                "column": site.column,
                "key": debt.key,
                "weight": number(site.weight),
                "message": _message(rule, debt, site),
            }
            if grouping:
                listed["groups"] = list(grouping.groups_of(path, debt.key))
            yield listed


def _message(rule: Rule, debt: Debt, site: Site) -> str:
    if site.weight == 1:
        return site.detail or rule.kind.noun
    words = f"{site.detail or rule.kind.noun} at {number(site.weight):,}"
    is_whole_cell = len(debt.sites) == 1 and len(debt.sites[site.path]) == 1
    if debt.cap and is_whole_cell:
        return f"{words}: {number(debt.amount):,} {rule.counting.debt_word(debt.amount)}"
    return words


def across_packages(standings: Sequence[Standing], grouping: Grouping) -> list[Json]:
    """The sums of the rules that several packages have under one name, and count in one unit."""
    alike: dict[tuple[str, str], list[Standing]] = defaultdict(list)
    for standing in standings:
        rule = standing.chosen.rule
        alike[rule.name, rule.counting.debt_word(0)].append(standing)
    return [_sum(name, unit, several, grouping) for (name, unit), several in alike.items() if len(several) > 1]


def _sum(name: str, unit: str, standings: Sequence[Standing], grouping: Grouping) -> Json:
    groups: dict[str, Group] = {}
    for standing in standings:
        for group in standing.debts.groups(grouping.groups_of):
            so_far = groups.get(group.name, Group(group.name, 0, 0))
            groups[group.name] = Group(group.name, number(so_far.amount + group.amount), so_far.files + group.files)
    total = number(sum(standing.debts.total for standing in standings))
    return {
        "rule": name,
        "packages": len(standings),
        "total": total if all(standing.is_known for standing in standings) else None,
        "unit": unit,
        "groups": list(map(_group, ranked(groups.values()))),
    }
