"""The text and the JSON of pyright and basedpyright."""

import re
from typing import Any

from ratchets.reports.cursor import NUMBER, PATH, Cursor
from ratchets.reports.report import Place, Report

TOOL = "pyright"
_PROBLEMS = ("error", "warning")

_SEVERITY = r"(?P<severity>error|warning|information|note|hint)"
_ANOTHER_MESSAGE = r"[^:\n]*(?::[\\/][^:\n]*)?(?::\d+:\d+ -|:? -|:) (?:error|warning|information|note|hint): "
_WORDS = rf"(?P<words>.*\n(?:(?:\xa0|  \xa0|   |  (?!{_ANOTHER_MESSAGE})).*\n)*)"
"""A message goes on over the indented lines that do not start another."""
_ON_A_LINE = re.compile(rf"(?:  )?{PATH}:(?P<line>{NUMBER}):(?P<column>{NUMBER}) - {_SEVERITY}: {_WORDS}")
_ON_A_FILE = re.compile(rf"  {PATH}(?::? -|:) {_SEVERITY}: {_WORDS}")
_ANNOTATION = re.compile(r"::(?:error|warning|notice)\b.*\n")
"""On GitHub Actions, basedpyright repeats each message as a workflow command."""
_RULE = re.compile(r" \((report[A-Z]\w*)\)\s*$")
_TOTAL = re.compile(rf"(?P<errors>{NUMBER}) errors?, (?P<warnings>{NUMBER}) warnings?, \d+ (?:information|note)s? *\n")


def read_text(cursor: Cursor, report: Report) -> bool:
    if total := cursor.take(_TOTAL):
        report.total(TOOL, int(total["errors"]) + int(total["warnings"]))
        return True
    match = cursor.take(_ON_A_LINE) or cursor.take(_ON_A_FILE)
    if not match:
        return False
    cursor.take(_ANNOTATION)
    report.owes_total.add(TOOL)
    words, rule = match["words"], None
    if named := _RULE.search(words):
        words, rule = words[: named.start()], named[1]
    if match["severity"] in _PROBLEMS:
        place = Place.of(match) if match.re is _ON_A_LINE else Place(match["path"])
        report.add(TOOL, place, rule, words)
    return True


def read_json(value: Any, report: Report) -> bool:
    if not isinstance(value, dict) or "generalDiagnostics" not in value:
        return False
    for diagnostic in value["generalDiagnostics"]:
        if diagnostic["severity"] in _PROBLEMS:
            report.add(TOOL, _place(diagnostic), diagnostic.get("rule"), diagnostic["message"])
    summary = value["summary"]
    if summary.get("filesAnalyzed") == 0:
        report.stop("", "pyright analysed no file")
    report.total(TOOL, summary["errorCount"] + summary.get("warningCount", 0))
    return True


def _place(diagnostic: Any) -> Place:
    """Pyright counts from 0, and gives no range for what is about a whole file."""
    path = diagnostic["file"]
    if "range" not in diagnostic:
        return Place(path)
    start, end = diagnostic["range"]["start"], diagnostic["range"]["end"]
    return Place(path, start["line"] + 1, start["character"] + 1, end["line"] + 1, end["character"] + 1)
