"""Turns the spellings into files: each spelling at each place of a specimen that has faults on many lines."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
_PLACE = re.compile(r" *<<(.*?)>>")


class Trial(NamedTuple):
    path: str
    spelling: str
    place: str
    text: str
    statement: range
    """The lines of the statement that the spelling trails, or stands above."""
    line_below: int


class Group(NamedTuple):
    """Tools that read the same comments."""

    name: str
    tools: list[str]
    settings: dict[str, str]
    """The tools' configuration files, by path."""
    unnamed: list[str]
    """Rules that no spelling names. What silences one of them is blanket."""
    counted_anyway: dict[str, str]
    """Spellings that silence nothing in these tools, each with the reason why ratchet counts it."""
    counted_less: dict[str, str]
    """Spellings that silence more than ratchet reports, each with the reason why that stays so."""
    control: Trial
    """The specimen without a spelling."""
    trials: list[Trial]


def groups() -> list[Group]:
    layouts = tomllib.loads((HERE / "layouts.toml").read_text())
    return [
        _group(name, table, layouts[table["layout"]])
        for file in sorted((HERE / "spellings").glob("*.toml"))
        for name, table in tomllib.loads(file.read_text()).items()
    ]


def _group(name: str, table: dict[str, Any], layout: dict[str, Any]) -> Group:
    specimen = _specimen(layout["text"], table)
    ending = table.get("ending", layout["ending"])
    control = Trial(f"control{ending}", "", "", _filled(specimen, {}), range(0), 0)
    trials = []
    for number, comments in enumerate(_placings(table, layout)):
        spelling, place = " ... ".join(comments.values()), " ... ".join(comments)
        line = specimen.count("\n", 0, specimen.index(f"<<{next(iter(comments))}>>")) + 1
        text, statement = _filled(specimen, comments), _statement(control.text, line)
        trials.append(Trial(f"trial_{number}{ending}", spelling, place, text, statement, line + 1))
    settings, unnamed = table.get("settings", {}), table.get("unnamed", [])
    counted_anyway, counted_less = table.get("counted-anyway", {}), table.get("counted-less", {})
    return Group(name, table["tools"], settings, unnamed, counted_anyway, counted_less, control, trials)


def _specimen(layout: str, table: dict[str, Any]) -> str:
    """`LINE` in a fault becomes the number of its line, by which a formatter's output is read."""
    text = layout.replace("PRELUDE", table.get("prelude", "")).replace("FAULT", table.get("fault", ""))
    return "\n".join(re.sub(r"(?<![A-Z])LINE", str(number), line) for number, line in enumerate(text.split("\n"), 1))


def _placings(table: dict[str, Any], layout: dict[str, Any]) -> Iterator[dict[str, str]]:
    """The comments of each trial, by their places."""
    for spelling in [*table.get("spellings", []), *table.get("counted-anyway", {})]:
        for place in table.get("places", layout["places"]):
            yield {place: spelling}
    for opener, closer in table.get("pairs", []):
        for first, second in layout["pairs"]:
            yield {first: opener, second: closer}


def _filled(specimen: str, comments: dict[str, str]) -> str:
    """A place that stays empty keeps its line, so that all trials have their faults on the same lines."""

    def comment(place: re.Match[str]) -> str:
        if place[1] not in comments:
            return ""
        return place[0].partition("<<")[0] + comments[place[1]]

    return _PLACE.sub(comment, specimen)


def _statement(text: str, start: int) -> range:
    """The first line with code from this one on, and the lines that round brackets or decorators tie to it."""
    first, depth = 1, 0
    for number, line in enumerate(text.split("\n"), 1):
        depth += line.count("(") - line.count(")")
        if depth or not line.strip() or line.startswith("@"):
            continue
        if number >= start:
            return range(first, number + 1)
        first = number + 1
    return range(0)
