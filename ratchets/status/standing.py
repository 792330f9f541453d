"""What each rule finds today, in the files that were asked about."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ratchets import inventory
from ratchets.compare.baseline import Record
from ratchets.compare.cells import CellCounts
from ratchets.inventory import Inventory, Scope
from ratchets.sites import SCOPE, Site
from ratchets.status.debts import Debts, debts_of
from ratchets.workspace import Chosen, Selection, Workspace

IsNamed = Callable[[str], bool]


class Standing(NamedTuple):
    """That of one rule."""

    chosen: Chosen
    debts: Debts
    cells: list[CellCounts]
    """Those without debt too."""
    records: list[Record]
    files_in_scope: int | None
    """`None` where the rule was not run, and the figures are those of its committed baseline."""
    exempt: list[Site]
    unmeasured: dict[str, str]
    """Why each file that could not be measured could not."""
    is_known: bool
    """Whether the total is."""


def take(
    workspace: Workspace, rules: Sequence[Chosen], selection: Selection, is_named: IsNamed | None, with_sites: bool
) -> list[Standing]:
    """With `is_named`, the rules that have nothing to do with those files are left out."""
    running = [chosen for chosen in rules if selection.runs(chosen.rule)]
    scopes = [_narrowed(inventory.scope_of(workspace.head, chosen.rule), is_named) for chosen in running]
    found = dict(zip(running, inventory.take(workspace.scanner, scopes, with_sites), strict=True))
    standings = [_measured(chosen, found[chosen]) if chosen in found else _recorded(chosen) for chosen in rules]
    if is_named is None:
        return standings
    parts = [_within(standing, found.get(standing.chosen), is_named) for standing in standings]
    return [part for part in parts if part.files_in_scope or part.debts.cells or part.records or part.unmeasured]


def _narrowed(scope: Scope, is_named: IsNamed | None) -> Scope:
    """The named files alone, unless the other files bear on their debt."""
    rule = scope.rule
    if is_named is None or rule.artifacts:
        return scope
    named = list(filter(is_named, scope.paths))
    if named and (rule.counting.spans_scope or rule.kind.spreads(named, ())):
        return scope
    return scope._replace(paths=named)


def _measured(chosen: Chosen, found: Inventory) -> Standing:
    unmeasured = inventory.failures([found])
    return Standing(
        chosen,
        debts_of(chosen.rule, found.cells),
        found.cells,
        _records(chosen),
        files_in_scope=len(found.paths),
        exempt=[site for site in found.measured.all_sites() if site.exemption is not None],
        unmeasured=unmeasured,
        is_known=not unmeasured,
    )


def _recorded(chosen: Chosen) -> Standing:
    package, rule = chosen
    stored = package.stored(rule)
    cells = inventory.recorded_cells(rule, stored.baseline(rule).recorded())
    return Standing(
        chosen,
        debts_of(rule, cells),
        cells,
        _records(chosen),
        files_in_scope=None,
        exempt=[],
        unmeasured={},
        is_known=stored.file is not None,
    )


def _records(chosen: Chosen) -> list[Record]:
    package, rule = chosen
    return sorted(package.stored(rule).baseline(rule).records, key=lambda record: record.cell)


def _within(whole: Standing, found: Inventory | None, is_named: IsNamed) -> Standing:
    """A cell of the whole scope belongs to the named files if one of its sites does."""
    cells = [counts for counts in whole.cells if any(is_named(site.path) for site in counts.new)]
    of_scope = {counts.cell for counts in cells if counts.cell[0] == SCOPE}
    return whole._replace(
        debts=whole.debts.within(is_named),
        cells=cells,
        records=[record for record in whole.records if is_named(record.cell[0]) or record.cell in of_scope],
        files_in_scope=sum(map(is_named, found.paths)) if found else None,
        exempt=[site for site in whole.exempt if is_named(site.path)],
    )
