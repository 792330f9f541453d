"""The output of `pnpm --recursive run`, in which each line starts with its package's folder and the script's name."""

import posixpath
import re
from typing import NamedTuple

from ratchets.reports.report import Report, Stop

RUN_THEM_ALL = "give pnpm the options --no-bail and --parallel"
FIRST_FAILURE = re.compile(r"ERR_PNPM_RECURSIVE_(?:RUN|EXEC)_FIRST_FAIL")
_SOME_FAILED = "ERR_PNPM_RECURSIVE_FAIL"
_IN_ANY_ORDER = re.compile(r"--parallel|--no-sort")

_SCRIPT_START = re.compile(r"^(?P<folder>[^\s:]+) (?P<script>\S+)\$ .*", re.MULTILINE)
_SCRIPT_LINE = re.compile(r"(?P<folder>[^\s:]+) (?P<script>\S+):(?: (?P<text>.*))?")
_ABSOLUTE = re.compile(r"[/\\]|\w+:")


class Script(NamedTuple):
    folder: str
    lines: list[str]

    @property
    def output(self) -> str:
        return "\n".join(line for line in self.lines if line not in ("Done", "Failed"))

    def from_above(self, path: str) -> str:
        """A path that the script printed, from the folder in which pnpm ran."""
        if not path or _ABSOLUTE.match(path):
            return path
        folder = self.folder.removeprefix(".../")  # pnpm cuts the start off a long name.
        return posixpath.normpath(posixpath.join(folder, path))


def split(output: str) -> tuple[list[Script], str]:
    """What each package's script printed, and the lines that belong to none."""
    if "$ " not in output:
        return [], output
    scripts = {start.groups(): Script(start["folder"], []) for start in _SCRIPT_START.finditer(output)}
    rest = []
    for line in output.split("\n"):
        match = _SCRIPT_LINE.fullmatch(line)
        if match and (match["folder"], match["script"]) in scripts:
            scripts[match["folder"], match["script"]].lines.append(match["text"] or "")
        elif not _SCRIPT_START.match(line):
            rest.append(line)
    return list(scripts.values()), "\n".join(rest)


def add_outcome(report: Report, script: Script, own: Report) -> None:
    """Tell the report of the whole output whether a script, which gave the report `own`, checked everything."""
    folder = script.folder
    report.tools |= own.tools | {"pnpm"}
    report.stops += [Stop(script.from_above(stop.path), f"{folder}: {stop.words}") for stop in own.stops]
    if not script.lines or script.lines[-1] not in ("Done", "Failed"):
        report.stop("", f"the script of {folder} did not finish")
    elif not own.sites and (script.lines[-1] == "Failed" or (own.other_lines and not own.tools)):
        report.stop("", f"the script of {folder} gave no report: {script.output}")


def may_have_skipped(command_and_output: str) -> bool:
    """Even with --no-bail, pnpm 12 says nothing of the packages that it skips because one that they need failed."""
    return _SOME_FAILED in command_and_output and not _IN_ANY_ORDER.search(command_and_output)
