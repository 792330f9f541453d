"""ESLint's default output, `stylish`, and its JSON."""

import re
from typing import Any

from ratchets.reports.cursor import NUMBER, Cursor
from ratchets.reports.report import Place, Report

TOOL = "ESLint"

_ROW_START = r" +\d+:\d+ +(?:error|warning) "
_FILE = re.compile(rf"(?P<path>\S.*)\n(?={_ROW_START})")
_ROW = re.compile(
    rf" +(?P<line>{NUMBER}):(?P<column>{NUMBER}) +(?:error|warning) +"
    rf"(?P<words>.*\n(?:(?!{_ROW_START}|\n\S.*\n{_ROW_START}|\n?\S+ \d+ problems? \().*\n)*)"
)
"""A message goes on up to the next row, the next file or the total."""
_RULE = re.compile(r"  ([\w@][\w@/.-]*)$")
_TOTAL = re.compile(rf"\S+ (?P<count>{NUMBER}) problems? \(\d+ errors?, \d+ warnings?\)\n(?:  \d+ errors? and .*\n)?")
_IGNORED_FILE = "File ignored "


def read_text(cursor: Cursor, report: Report) -> bool:
    if total := cursor.take(_TOTAL):
        report.total(TOOL, int(total["count"]))
        return True
    file = cursor.take(_FILE)
    if not file:
        return False
    report.owes_total.add(TOOL)
    while row := cursor.take(_ROW):
        words, rule = row["words"].rstrip(), None
        if named := _RULE.search(words):
            words, rule = words[: named.start()], named[1]
        place = Place(file["path"], int(row["line"]), int(row["column"]))
        _add(report, place, rule, words, is_fatal=rule is None and words.startswith("Parsing error"))
    return True


def read_json(value: Any, report: Report) -> bool:
    """The formats `json` and `json-with-metadata`."""
    files = value.get("results") if isinstance(value, dict) and "metadata" in value else value
    if not isinstance(files, list) or not all("filePath" in file for file in files):
        return False
    report.tools.add(TOOL)
    for file in files:
        _read_file(file, report)
    return True


def _read_file(file: Any, report: Report) -> None:
    for message in file["messages"]:
        position = [int(message.get(field) or 0) for field in ("line", "column", "endLine", "endColumn")]
        place = Place(file["filePath"], *position)
        _add(report, place, message.get("ruleId"), message["message"], is_fatal=bool(message.get("fatal")))
    if file.get("fatalErrorCount"):
        report.stop(file["filePath"], f"{file['filePath']} could not be parsed")
    if "errorCount" in file:
        report.total(TOOL, file["errorCount"] + file.get("warningCount", 0))


def _add(report: Report, place: Place, rule: str | None, words: str, is_fatal: bool) -> None:
    if is_fatal:
        report.stop(place.path, f"{place.path}:{place.line}: {words}")
    elif rule is None and words.startswith(_IGNORED_FILE):
        report.add_counted_note(TOOL)
    else:
        report.add(TOOL, place, rule, words)
