"""Pylint's text, its `parseable` text, and both of its JSON formats."""

import re
from typing import Any

from ratchets.reports.cursor import NUMBER, PATH, Cursor
from ratchets.reports.report import Place, Report

TOOL = "pylint"

_ID = r"(?P<id>[CRWEFI]\d{4})"
_SYMBOL = r"\((?P<symbol>[a-z][a-z0-9-]*)\)"
_NEXT_MESSAGE = r"[^:\n]*:\d+:(?:\d+:)? \[?[CRWEFI]\d{4}"
_MESSAGE = re.compile(
    rf"{PATH}:(?P<line>{NUMBER}):(?P<column>{NUMBER}): {_ID}: "
    rf"(?P<words>(?:.*\n(?!{_NEXT_MESSAGE}))*?.*) {_SYMBOL}\n"
)
"""A message may quote code over many lines. Its symbol ends it."""
_PARSEABLE = re.compile(rf"{PATH}:(?P<line>{NUMBER}): \[{_ID}{_SYMBOL}, [^\]\n]*\] (?P<words>.*)\n")
_HEADING_OR_SCORE = re.compile(r"\*{13} Module .*\n|-+\nYour code has been rated at .*\n")
_SYNTAX_ERROR = "E0001"


def read_text(cursor: Cursor, report: Report) -> bool:
    if cursor.take(_HEADING_OR_SCORE):
        report.tools.add(TOOL)
    elif match := cursor.take(_MESSAGE):
        place = Place(match["path"], int(match["line"]), int(match["column"]) + 1)
        _add(report, place, match["id"], match["symbol"], match["words"])
    elif match := cursor.take(_PARSEABLE):
        _add(report, Place(match["path"], int(match["line"])), match["id"], match["symbol"], match["words"])
    else:
        return False
    return True


def read_json(value: Any, report: Report) -> bool:
    if isinstance(value, list) and "message-id" in value[0]:
        _add_all(report, value, "message-id")
    elif isinstance(value, dict) and value.keys() >= {"messages", "statistics"}:
        _add_all(report, value["messages"], "messageId")
        counts = value["statistics"]["messageTypeCount"]
        report.total(TOOL, sum(count for category, count in counts.items() if category != "info"))
    else:
        return False
    return True


def _add_all(report: Report, messages: Any, id_field: str) -> None:
    for message in messages:
        end_line, end_column = message.get("endLine") or 0, message.get("endColumn") or 0
        place = Place(message["path"], int(message["line"]), message["column"] + 1, int(end_line), end_column + 1)
        _add(report, place, message[id_field], message["symbol"], message["message"])


def _add(report: Report, place: Place, message_id: str, symbol: str, words: str) -> None:
    """The first letter of an id is its category: `F` is fatal, and `I` is information."""
    report.tools.add(TOOL)
    if message_id.startswith("F") or message_id == _SYNTAX_ERROR:
        report.stop(place.path, f"{place.path}:{place.line}: {symbol}: {words}")
    elif not message_id.startswith("I"):
        report.add(TOOL, place, symbol, words)
