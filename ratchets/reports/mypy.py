"""mypy's text, plain or `--pretty`, and its JSON lines."""

import re
from typing import Any

from ratchets.reports.cursor import NUMBER, PATH, Cursor
from ratchets.reports.report import Place, Report

TOOL = "mypy"

_POSITION = rf"(?::(?P<line>{NUMBER})(?::(?P<column>{NUMBER})(?::(?P<end_line>{NUMBER}):(?P<last>{NUMBER}))?)?)?"
_NOT_A_PROGRAM = r"(?![\w-]+: )"
"""`mypy: error: ...` is about the command line."""
_MESSAGE = re.compile(rf"{_NOT_A_PROGRAM}{PATH}{_POSITION}: (?P<severity>error|warning|note):(?P<words>(?: .*)?)\n")
_WRAPPED_AND_FRAME = re.compile(
    r"(?P<wrapped>(?:(?![^:\n]*(?::\d+)*: (?:error|warning|note):) ?\S.*\n){0,200}) {4}.*\n {4,}\^.*\n"
)
"""`--pretty` wraps a message, and then shows the line of code with a caret under it."""
_CODE = re.compile(r" \[([a-z][\w-]*)\]$")
_TOTAL = re.compile(
    rf"Found (?P<count>{NUMBER}) errors? in \d+ files?(?: \((?P<remark>[^)\n]*)\))? *\n"
    r"|Success: no issues found in \d+ source files? *\n"
)
_GAVE_UP = re.compile(r"\(Skipping most remaining errors|INTERNAL ERROR")


def read_text(cursor: Cursor, report: Report) -> bool:
    if total := cursor.take(_TOTAL):
        _read_total(total, report)
        return True
    match = cursor.take(_MESSAGE)
    if not match:
        return False
    words = match["words"]
    if pretty := cursor.take(_WRAPPED_AND_FRAME):
        words += " " + pretty["wrapped"]
    words, rule = " ".join(words.split()), None
    if code := _CODE.search(words):
        words, rule = words[: code.start()], code[1]
    place = Place.of(match)
    if match["last"]:
        place = place._replace(end_line=int(match["end_line"]), end_column=int(match["last"]) + 1)
    _add(report, place, match["severity"], rule, words)
    return True


def _read_total(total: re.Match[str], report: Report) -> None:
    if total["remark"] == "errors prevented further checking":
        stop_unless_totalled(report)
        report.stop("", total[0])
    report.total(TOOL, int(total["count"] or 0))


def read_json(value: Any, report: Report) -> bool:
    if not isinstance(value, dict) or not value.keys() >= {"file", "line", "message", "severity"}:
        return False
    end_line, end_column = value.get("end_line") or 0, value.get("end_column") or 0
    place = Place(value["file"], int(value["line"]), value.get("column", -1) + 1, int(end_line), end_column + 1)
    _add(report, place, value["severity"], value.get("code"), value["message"])
    return True


def _add(report: Report, place: Place, severity: str, rule: str | None, words: str) -> None:
    report.tools.add(TOOL)
    if _GAVE_UP.match(words):
        report.stop(place.path, f"{place.path}: {words}")
    elif severity == "error":
        report.add(TOOL, place, rule, words)
    elif severity == "warning":  # mypy prints none, but other tools use this form. No total counts them.
        report.add("warnings", place, rule, words)


def finish(report: Report) -> None:
    """With no total to say so, errors that are all about syntax or about finding files show that mypy stopped."""
    sites = report.untotalled.get(TOOL, [])
    if all(site.key == "syntax" or site.message.startswith(("Duplicate module", "Cannot read")) for site in sites):
        stop_unless_totalled(report)


def stop_unless_totalled(report: Report) -> None:
    """Take the errors that no total has covered for the reason why mypy stopped."""
    for site in report.untotalled.get(TOOL, []):
        report.stop_at(site)
