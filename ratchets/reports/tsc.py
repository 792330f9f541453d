"""The TypeScript compiler's output, plain or `--pretty`."""

import re
from itertools import groupby

from ratchets.languages import JAVASCRIPT_ENDINGS
from ratchets.reports.cursor import NUMBER, PATH, Cursor
from ratchets.reports.report import Place, Report
from ratchets.sites import Site

TOOL = "tsc"

_CODE = re.compile(r"TS\d+")
_WORDS = r"(?P<severity>error|warning|message|suggestion) (?P<rule>TS\d+): (?P<words>.*)\n"
_PLAIN = re.compile(rf"{PATH}\((?P<line>{NUMBER}),(?P<column>{NUMBER})\): {_WORDS}")
_PRETTY = re.compile(rf"{PATH}:(?P<line>{NUMBER}):(?P<column>{NUMBER}) - {_WORDS}")
_WITHOUT_A_FILE = re.compile(r"error TS\d+: .*\n")
_EXPLANATION = re.compile(r"(?: .*\n)*")
_EXPLANATION_AND_FRAMES = re.compile(r"(?:(?:\d+ .*|\d+|\.\.\. *| .*)?\n)*")
_TOTAL = re.compile(
    rf"Found (?P<count>{NUMBER}) errors?(?: in \d+ files\.| in the same file, starting at: .*| in .*:\d+)\n"
    r"(?:\nErrors +Files\n(?: +\d+ .*\n)*)?"
)
_BARE_TOTAL = re.compile(rf"Found (?P<count>{NUMBER}) errors?\.\n")
"""What `tsc --build --pretty` prints. So does ruff."""


def _keys(numbers: str) -> set[str]:
    return {f"TS{number}" for number in numbers.split()}


_FROM_THE_PARSER = _keys("""
    1002 1003 1005 1007 1010 1011 1012 1034 1068 1084 1109 1110 1121 1124 1126 1127 1128 1129 1130 1131 1132 1134 1135
    1136 1137 1138 1139 1140 1144 1145 1146 1160 1161 1177 1178 1179 1180 1181 1185 1209 1260 1351 1352 1353 1357 1381
    1382 1385 1386 1387 1388 1389 1390 1434 1435 1436 1437 1438 1439 1440 1441 1442 1443 1472 1477 1478 1488 1489 1490
    2657 2754 2809 2819 6188 6189 17002 17006 17007 17008 17014 17015 17021 18009 18026 18029 18030
    8002 8003 8004 8005 8006 8008 8009 8010 8011 8012 8013 8016 8017 8037
""")
"""Syntax errors. The last row is TypeScript's syntax in a JavaScript file."""
_FROM_PARSER_OR_CHECKER = _keys("1125 1142 1198 1199 1206 1228 1359 1433 1453 1486 1487 2427 2457 2458 8038 18016")


def read_text(cursor: Cursor, report: Report) -> bool:
    if match := cursor.take(_PLAIN):
        cursor.take(_EXPLANATION)
        _add(match, report)
    elif match := cursor.take(_PRETTY):
        cursor.take(_EXPLANATION_AND_FRAMES)
        _add(match, report)
    elif match := cursor.take(_WITHOUT_A_FILE):
        report.stop("", match[0])
        cursor.take(_EXPLANATION)
    else:
        return _read_total(cursor, report)
    return True


def _add(match: re.Match[str], report: Report) -> None:
    report.tools.add(TOOL)
    if match["severity"] in ("error", "warning"):
        report.add(TOOL, Place.of(match), match["rule"], match["words"])


def _read_total(cursor: Cursor, report: Report) -> bool:
    total = cursor.take(_TOTAL)
    if not total and TOOL in report.untotalled:
        total = cursor.take(_BARE_TOTAL)
    if total:
        _find_stops(report.total(TOOL, int(total["count"])), report)
    return total is not None


def finish(report: Report) -> None:
    _find_stops(report.untotalled.get(TOOL, []), report)


def without_repeats(outputs: list[list[Site]]) -> list[Site]:
    """The sites of all outputs. Each project that imports a file prints that file's errors again.

    Equal errors in a row are no repeats: `a[0][1].b` has two that start at the same column.
    """
    kept: list[Site] = []
    counts: dict[Site, int] = {}
    for sites in outputs:
        for site, in_a_row in groupby(sites):
            count = len(list(in_a_row))
            if _CODE.fullmatch(site.key):
                already = counts.get(site, 0)
                counts[site] = max(already, count)
                count -= already
            kept += [site] * count
    return kept


def _find_stops(sites: list[Site], report: Report) -> None:
    """After an error in a project's configuration, or in the syntax of any of its files, tsc checks no types."""
    syntax = _FROM_THE_PARSER | _FROM_PARSER_OR_CHECKER
    checked_files = {site.path for site in sites if site.key not in syntax}
    for site in sites:
        # One output may cover several projects. The parser's errors in JSDoc comments stop nothing.
        is_unparsed = site.key in _FROM_THE_PARSER and site.path not in checked_files
        is_broken_typescript = is_unparsed and not site.path.endswith(JAVASCRIPT_ENDINGS)
        if site.path.endswith(".json") or is_broken_typescript or not checked_files:
            report.stop_at(site)
