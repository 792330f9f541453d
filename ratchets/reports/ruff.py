"""Ruff's default output and its JSON. Its concise output is the common format."""

import re
from typing import Any

from ratchets.reports import common
from ratchets.reports.cursor import NUMBER, Cursor
from ratchets.reports.report import Place, Report

_HEADLINE_AND_PLACE = re.compile(rf"{common.RULE_AND_WORDS}\n *--> {common.PLACE}\n(?:.+\n)*")
"""The frame, the help and the diff of a fix follow, up to an empty line."""
_TOTAL = re.compile(
    rf"Found (?P<count>{NUMBER}) errors?\.\n"
    rf"|Found \d+ errors? \(\d+ fixed, (?P<remaining>{NUMBER}) remaining\)\.\n"
    r"|All checks passed!\n"
)


def read_text(cursor: Cursor, report: Report) -> bool:
    if total := cursor.take(_TOTAL):
        report.total(common.TOOL, int(total["count"] or total["remaining"] or 0))
    elif match := cursor.take(_HEADLINE_AND_PLACE):
        common.add_match(report, match)
    else:
        return False
    return True


def read_json(value: Any, report: Report) -> bool:
    """A list of findings, or one line of `json-lines`."""
    findings = value if isinstance(value, list) else [value]
    if not isinstance(findings[0], dict) or not findings[0].keys() >= {"filename", "location", "message"}:
        return False
    for finding in findings:
        common.add(report, _place(finding), finding["code"] or finding.get("name"), finding["message"])
    return True


def _place(finding: Any) -> Place:
    """In a notebook, rows count from the top of a cell, and so are no lines of the file."""
    path, start, end = finding["filename"], finding["location"], finding.get("end_location")
    if finding.get("cell") is not None or not start:
        return Place(path)
    end = end or start
    return Place(path, int(start["row"]), int(start["column"]), int(end["row"]), int(end["column"]))
