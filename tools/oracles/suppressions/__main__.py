"""Ask the real tools how far each spelling of a suppression silences, and compare that with ratchet's sites.

Exits with 1 if a tool silences more than ratchet reports, or ratchet counts a spelling that silences nowhere.
"""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from ratchets.kinds.suppressions import BlanketSuppressions, Suppressions
from ratchets.languages.source import Source
from ratchets.sites import Site, counted
from tools.oracles.suppressions import installation, runners, trials
from tools.oracles.suppressions.trials import Group, Trial

SAME, IDLE, MORE, EXCUSED, LESS = "same", "idle", "more", "less, on purpose", "less"
"""What ratchet reports for a trial, against the tools. `IDLE` is a site at a place where nothing is silenced."""
IN_VAIN = "counted in vain"
COLUMNS = ("spellings", "trials", SAME, IDLE, MORE, EXCUSED, LESS, IN_VAIN)


class Fault(NamedTuple):
    line: int
    rule: str


class Silenced(NamedTuple):
    """By any tool of the group, or according to ratchet."""

    lines: set[int]
    is_blanket: bool


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.oracles.suppressions", description=__doc__)
    parser.add_argument("groups", nargs="*", help="tables of the files in spellings/; by default all")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-suppressions"))
    parser.add_argument("--verbose", action="store_true", help="list every trial that differs")
    options = parser.parse_args()
    installation.install(options.scratch.resolve())
    print("| group | tools | " + " | ".join(COLUMNS) + " |\n|---|---|" + "---:|" * len(COLUMNS))
    total = Counter[str]()
    for group in trials.groups():
        if not options.groups or group.name in options.groups:
            tally = _compare(group, options.scratch.resolve(), options.verbose)
            _print_row(group.name, "; ".join(group.tools), tally)
            total += tally
    _print_row("total", "", total)
    return 1 if total[LESS] or total[IN_VAIN] or not total["trials"] else 0


def _compare(group: Group, scratch: Path, verbose: bool) -> Counter[str]:
    faults, by_tools = _ask_tools(group, scratch)
    tally = Counter(spellings=len({trial.spelling for trial in group.trials}), trials=len(group.trials))
    silencing, with_sites = set(group.counted_anyway), set()
    for trial in group.trials:
        theirs = by_tools[trial.path]
        statement = [trial.line_below] if theirs.lines == {trial.line_below} else trial.statement
        ours = _ask_ratchet(trial, faults, statement, bool(group.unnamed))
        verdict = _verdict(theirs, ours, trial.spelling in group.counted_less)
        tally[verdict] += 1
        if theirs.lines:
            silencing.add(trial.spelling)
        if ours is not None:
            with_sites.add(trial.spelling)
        if verdict == LESS or (verbose and verdict != SAME):
            words = f"the tools silence {_describe(theirs)}; ratchet has {_describe(ours)}"
            print(f"{group.name}: {verdict}: {trial.spelling} [{trial.place}]: {words}", file=sys.stderr)
    for spelling in sorted(with_sites - silencing):
        print(f"{group.name}: counted in vain: {spelling}", file=sys.stderr)
        tally[IN_VAIN] += 1
    return tally


def _ask_tools(group: Group, scratch: Path) -> tuple[set[int], dict[str, Silenced]]:
    """The lines that have faults, and for each trial the faults that some tool no longer reports."""
    faults: set[int] = set()
    lost: dict[str, set[Fault]] = defaultdict(set)
    for tool in group.tools:
        found = _faults_by_path(tool, group, scratch)
        faults.update(fault.line for fault in found[group.control.path])
        for trial in group.trials:
            lost[trial.path] |= found[group.control.path] - found[trial.path]
    silenced = {}
    for path, gone in lost.items():
        silenced[path] = Silenced({fault.line for fault in gone}, any(fault.rule in group.unnamed for fault in gone))
    return faults, silenced


def _faults_by_path(tool: str, group: Group, scratch: Path) -> dict[str, set[Fault]]:
    """Those on lines that hold code: c8 also reports blank ones."""
    with_code = {number for number, line in enumerate(group.control.text.split("\n"), 1) if line.strip()}
    found = defaultdict(set)
    for path, line, rule in runners.findings(tool, group, scratch):
        if line in with_code:
            found[path].add(Fault(line, rule))
    return found


def _ask_ratchet(trial: Trial, faults: set[int], statement: Container[int], can_be_blanket: bool) -> Silenced | None:
    """A site that has no reach and is not file-wide stands for one statement."""
    source = Source(trial.path, trial.text.encode())
    named = counted(Suppressions({}, "").scan(source))
    blanket = counted(BlanketSuppressions({}, "").scan(source))
    if not named and not blanket:
        return None
    lines = {line for site in named + blanket for line in faults if _reaches(site, statement, line)}
    return Silenced(lines, can_be_blanket and bool(blanket))


def _reaches(site: Site, statement: Container[int], line: int) -> bool:
    if site.reach:
        return site.reach[0] <= line <= site.reach[1]
    return site.key.partition(":")[0].endswith("-file") or line in statement


def _verdict(theirs: Silenced, ours: Silenced | None, is_excused: bool) -> str:
    if not theirs.lines:
        return SAME if ours is None else IDLE
    if ours is None or theirs.lines - ours.lines or (theirs.is_blanket and not ours.is_blanket):
        return EXCUSED if is_excused else LESS
    return SAME if theirs == ours else MORE


def _describe(silenced: Silenced | None) -> str:
    if silenced is None:
        return "no site"
    return f"{'every rule' if silenced.is_blanket else 'some rules'} on lines {sorted(silenced.lines)}"


def _print_row(name: str, tools: str, tally: Counter[str]) -> None:
    print(f"| {name} | {tools} | " + " | ".join(f"{tally[column]:,}" for column in COLUMNS) + " |", flush=True)


if __name__ == "__main__":
    sys.exit(main())
