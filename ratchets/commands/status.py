"""`ratchet status`."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from ratchets.adoption import unread
from ratchets.checking.verdict import notes
from ratchets.commands import selection_of
from ratchets.named_paths import path_filter
from ratchets.renderers import terminal
from ratchets.status import document, standing, text
from ratchets.status.document import Json
from ratchets.status.grouping import Grouping, grouping
from ratchets.status.standing import Standing
from ratchets.workspace import Chosen, Selection, Workspace, chosen_rules


def run(workspace: Workspace, args: Namespace) -> int:
    selection = selection_of(args)
    if not args.sites and not selection.paths:
        workspace.expect_whole_tree(filter(selection.runs, workspace.config.rules.values()))
    is_named = path_filter(workspace.head, selection.paths) if selection.paths else None
    by = grouping(args.by, workspace.head) if args.by else None
    rules = [chosen for chosen in chosen_rules(workspace, selection) if _is_shown(chosen, args)]
    standings = standing.take(workspace, rules, selection, is_named, with_sites=args.sites)
    not_read = {} if selection.paths else unread.counts(workspace.head, workspace.all_rules())
    status: Json = {
        "version": 1,
        "complete": not any(each.unmeasured for each in standings),
        "notes": _notes(workspace, selection, standings, by) + unread.notes(not_read),
        "unread": not_read,
        "rules": {each.chosen.label: _summary(each, by, args.sites) for each in standings},
    }
    if by:
        status["by"] = by.name
        status["across_packages"] = document.across_packages(standings, by)
    _show(standings, status, args)
    return 0 if status["complete"] else 2


def _show(standings: Sequence[Standing], status: Json, args: Namespace) -> None:
    if args.format == "json":
        from ratchets.renderers.documents import dump

        sys.stdout.write(dump(status))
    elif args.sites:
        _show_sites(standings, status)
    else:
        _show_figures(standings, status)


def _is_shown(chosen: Chosen, args: Namespace) -> bool:
    package, rule = chosen
    if rule.kind.compares:  # It has no debt of its own, but may have records.
        return bool(package.stored(rule).records) and not args.by
    if args.sites and rule.counting.sign < 0:  # The sites of a floor are wanted, and no debt to pay.
        return rule.name in args.rule
    return True


def _summary(found: Standing, by: Grouping | None, with_sites: bool) -> Json:
    summary = document.summary(found, by)
    if with_sites:
        summary["sites"] = document.sites(found.debts, by)
    return summary


def _notes(workspace: Workspace, selection: Selection, standings: Sequence[Standing], by: Grouping | None) -> list[str]:
    found = notes(workspace.packages(), selection)
    if selection.paths and not standings:
        found.append(f"No rule of this run has a file in {', '.join(selection.paths)}.")
    if by:
        found += by.notes
    return found


def _show_figures(standings: Sequence[Standing], status: Json) -> None:
    lines_of = text.groups if "by" in status else text.overview
    for each in standings:
        terminal.show(lines_of(each.chosen, status["rules"][each.chosen.label]))
    for figures in status.get("across_packages", ()):
        terminal.show(text.sum_of_packages(figures))
    terminal.show([[(note, "dim")] for note in status["notes"]])


def _show_sites(standings: Sequence[Standing], status: Json) -> None:
    """Standard output has the sites alone, for an editor or a pipe."""
    for each in standings:
        summary = status["rules"][each.chosen.label]
        terminal.show(text.sites(each.chosen, summary))
        terminal.show(text.unmeasured(summary), sys.stderr)
    terminal.show([[(note, "dim")] for note in status["notes"]], sys.stderr)
