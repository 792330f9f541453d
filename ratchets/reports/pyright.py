"""The text and the JSON of pyright and basedpyright."""

import re
from typing import Any

from ratchets.reports.cursor import NUMBER, PATH, Cursor
from ratchets.reports.report import Place, Report

TOOL = "pyright"
_PROBLEMS = ("error", "warning")

_POSITION = rf"(?::(?P<line>{NUMBER}):(?P<column>{NUMBER}) -|:? -|:)"
_MESSAGE = re.compile(
    rf"  {PATH}{_POSITION} (?P<severity>error|warning|information|note|hint): "
    r"(?P<words>.*\n(?:(?:  \xa0|    |\xa0).*\n|  (?![^:\n]*(?::[\\/][^:\n]*)?(?::\d+:\d+ -|:? -|:) \w+: ).*\n)*)"
)
"""A message goes on over the indented lines that do not start another."""
_RULE = re.compile(r" \((report[A-Z]\w*)\)\s*$")
_TOTAL = re.compile(rf"(?P<errors>{NUMBER}) errors?, (?P<warnings>{NUMBER}) warnings?, \d+ (?:information|note)s? *\n")


def read_text(cursor: Cursor, report: Report) -> bool:
    if total := cursor.take(_TOTAL):
        report.total(TOOL, int(total["errors"]) + int(total["warnings"]))
        return True
    match = cursor.take(_MESSAGE)
    if not match:
        return False
    report.owes_total.add(TOOL)
    words, rule = match["words"], None
    if named := _RULE.search(words):
        words, rule = words[: named.start()], named[1]
    if match["severity"] in _PROBLEMS:
        report.add(TOOL, Place.of(match), rule, words)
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
