"""Reads what linters and type checkers print. The content tells the format, and one output may hold several."""

import re
from typing import Any

from ratchets.errors import Unmeasurable
from ratchets.reports import common, eslint, mypy, pnpm, pylint, pyright, ruff, sarif, tsc
from ratchets.reports.cursor import Cursor
from ratchets.reports.report import Report, shortened

USE_A_KNOWN_FORMAT = "have the tool print SARIF, or lines of `path:line:column: CODE message`"
EMPTY_LIST = "an empty list"
"""Among a report's tools: the clean JSON report of ruff, ESLint or pylint."""

_TEXT_READERS = (
    common.read_commonest,
    mypy.read_text,
    tsc.read_text,
    pyright.read_text,
    pylint.read_text,
    ruff.read_text,
    eslint.read_text,
    common.read_text,
)
"""Each reads the record that starts at the cursor, if it is one of its tool's, and says whether it did."""
_JSON_READERS = (sarif.read_json, mypy.read_json, pyright.read_json, ruff.read_json, eslint.read_json, pylint.read_json)

_COLOURS_AND_LINKS = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B|\][^\x07\x1b\n]*(?:\x07|\x1b\\))|\x0f")
_LINE_END = re.compile(r"\r+\n?")
_BLANK = re.compile(r"\s*\n")
_JSON_START = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\]]|$))')
_RUNNER_LINE = re.compile(
    r"> |\$ |yarn run v|Done in \d|info Visit |error Command failed with exit code|Scope: .* workspace projects"
    r"|\s*\[?ELIFECYCLE|npm (?:error|ERR!|warn|notice)|make(?:\[\d+\])?: |error: script .* exited with code"
)
"""What npm, pnpm, yarn, bun and make print around a script's output."""
_CRASH = re.compile(
    r"Traceback \(most recent call last\)|Segmentation fault|Killed$|FATAL ERROR|Oops! Something went wrong"
    r"|thread '[^']*'[^:]* panicked|(?:\w+: )?(?:error|fatal|panic): |warning: Failed to (?:lint|parse|read) "
)
_PLACE = re.compile(r"\.[A-Za-z]\w{0,9}(?::\d+|\(\d+[,)])")
"""A file's ending and a line number."""


def read(output: str) -> Report:
    """Raises `Unmeasurable` where a part of the output may hold findings and cannot be read."""
    scripts, rest = pnpm.split(plain(output))
    report = _read_records(rest)
    outputs = [report.sites]
    for script in scripts:
        own = _read_records(script.output)
        pnpm.add_outcome(report, script, own)
        outputs.append([site._replace(path=script.from_above(site.path)) for site in own.sites])
    if scripts or tsc.TOOL in report.tools:
        report.sites = tsc.without_repeats(outputs)
    return report


def _read_records(text: str) -> Report:
    report, cursor = Report(), Cursor(text)
    while not cursor.at_end:
        if cursor.take(_BLANK):
            continue
        if cursor.sees(_JSON_START):
            _read_json(cursor, report)
        elif not any(reader(cursor, report) for reader in _TEXT_READERS):
            _read_other_line(cursor, report)
    mypy.finish(report)
    tsc.finish(report)
    report.finish()
    return report


def plain(output: str) -> str:
    """The output without a byte order mark, colours or carriage returns."""
    return _LINE_END.sub("\n", _COLOURS_AND_LINKS.sub("", output.removeprefix("\ufeff")))


def breakdown(line: str) -> str | None:
    """Why the report is incomplete, if this line of a tool's output says that it is."""
    if pnpm.FIRST_FAILURE.search(line):
        return f"pnpm stopped at the first package with findings; {pnpm.RUN_THEM_ALL}"
    return line if _CRASH.match(line) and not _RUNNER_LINE.match(line) else None


def _read_json(cursor: Cursor, report: Report) -> None:
    start = cursor.offset
    value: Any = cursor.take_json()
    if value == []:
        report.tools.add(EMPTY_LIST)
        return
    try:
        is_known = any(reader(value, report) for reader in _JSON_READERS)
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        cause = f"its JSON lacks a part, or has one of the wrong type ({error!r:.100}); run the tool again"
        raise Unmeasurable(cause, cursor.line_at(start)) from error
    if not is_known:
        raise Unmeasurable(f"its JSON is in no known format; {USE_A_KNOWN_FORMAT}", cursor.line_at(start))


def _read_other_line(cursor: Cursor, report: Report) -> None:
    start = cursor.offset
    line = cursor.take_line()
    if cause := breakdown(line):
        report.stop("", cause)
    elif _RUNNER_LINE.match(line):
        return
    elif _PLACE.search(line) and not report.stops:
        cause = f"this looks like a finding, in no known format: {shortened(line)}; {USE_A_KNOWN_FORMAT}"
        raise Unmeasurable(cause, cursor.line_at(start))
    else:
        report.other_lines.append(line)
