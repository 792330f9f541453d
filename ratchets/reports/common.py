"""`path:line:column: CODE message`, as flake8, ruff's concise output and many other tools print it."""

import re

from ratchets.reports.cursor import NUMBER, PATH, Cursor
from ratchets.reports.report import Place, Report

TOOL = "common"

PLACE = rf"{PATH}(?P<cell>:cell \d+)?:(?P<line>{NUMBER})(?::(?P<column>{NUMBER}))?"
RULE_AND_WORDS = (
    r"(?:(?P<code>[A-Z]{1,10}-?\d{1,5}[a-z]?):?"  # F401
    r"|(?P<name>[a-z][a-z0-9-]*|SyntaxError):"  # unused-import:
    r"|(?P<severity>[a-z]*)\[(?P<bracketed>[\w/:-]+)\]:?"  # error[unresolved-import], or [F401]
    r") (?:\[\*\] )?(?P<words>.*)"
)
_WITH_A_RULE = re.compile(rf"{PLACE}: {RULE_AND_WORDS}\n")
_COMMONEST = re.compile(
    rf"{PATH}:(?P<line>{NUMBER}):(?P<column>{NUMBER}): (?P<code>[A-Z]{{1,10}}\d{{1,5}}) (?:\[\*\] )?(?P<words>.*)\n"
)
_OTHER = re.compile(rf"(?=[^:\n]*\.\w+:|[A-Za-z]:[\\/]){PLACE}: (?P<words>.+)\n")
"""The file's name must have an ending, or a time of day would pass for a place."""
_RULE_AT_THE_END = re.compile(r" (?:\[(?:(?:Error|Warning)/)?([\w@/()-]+)\]|\(([\w/-]+)\))$")
_FRAME = re.compile(r"(?: *\d* \|.*\n| += .*\n)+|.*\n\s*\^[\^~]*\n")
"""The code that older ruffs, and `flake8 --show-source`, print below a finding."""
_TOTAL = re.compile(rf"(?:Found )?(?P<count>{NUMBER}) (?:problem|diagnostic)s?\n")

_NOTES = ("note", "info", "help", "hint")
_FILE_NOT_CHECKED = ("E902", "E999", "io-error", "invalid-syntax", "SyntaxError")
_TOO_NEW_SYNTAX = re.compile(r"Cannot use .* Python 3\.\d+")
"""Ruff parses such a file all the same."""


def read_commonest(cursor: Cursor, report: Report) -> bool:
    """All the following lines of the one form that no other reader would take, which spares asking those."""
    start = cursor.offset
    while match := cursor.take(_COMMONEST):
        add(report, Place.of(match), match["code"], match["words"])
    if cursor.offset == start:
        return False
    cursor.take(_FRAME)
    return True


def read_text(cursor: Cursor, report: Report) -> bool:
    if match := cursor.take(_WITH_A_RULE):
        add_match(report, match)
    elif match := cursor.take(_OTHER):
        _add_other(report, match)
    elif total := cursor.take(_TOTAL):
        report.total(TOOL, int(total["count"]))
        return True
    else:
        return False
    cursor.take(_FRAME)
    return True


def add_match(report: Report, match: re.Match[str]) -> None:
    """From the groups of `PLACE` and `RULE_AND_WORDS`."""
    report.tools.add(TOOL)
    if match["severity"] in _NOTES:
        report.add_counted_note(TOOL)
    elif match["name"] not in _NOTES:
        add(report, _place(match), match["code"] or match["name"] or match["bracketed"], match["words"])


def means_unchecked(rule: str | None, words: str) -> bool:
    """Whether a finding says that its file could not be read or parsed, so that its other findings are missing."""
    is_fatal = rule in _FILE_NOT_CHECKED or words.startswith(("SyntaxError: ", "Parsing error: "))
    return is_fatal and not _TOO_NEW_SYNTAX.search(words[:200])


def add(report: Report, place: Place, rule: str | None, words: str) -> None:
    if means_unchecked(rule, words):
        report.stop(place.path, f"{place.path}:{place.line}: {words}")
    else:
        report.add(TOOL, place, rule, words)


def _add_other(report: Report, match: re.Match[str]) -> None:
    words, place = match["words"], _place(match)
    if words.endswith(" [Error]"):  # In ESLint's and oxlint's `unix` format, an error of no rule is the parser's.
        report.stop(place.path, match[0])
    elif named := _RULE_AT_THE_END.search(words):
        add(report, place, named[1] or named[2], words[: named.start()])
    else:
        add(report, place, None, words)


def _place(match: re.Match[str]) -> Place:
    """In a notebook, lines count from the top of a cell, and so are no lines of the file."""
    return Place(match["path"]) if match["cell"] else Place.of(match)
