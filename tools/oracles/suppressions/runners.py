"""Runs one tool on the trials of a group, and reads what it finds."""

import hashlib
import json
import re
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tools.oracles.suppressions.trials import HERE, Group, Trial


class Finding(NamedTuple):
    path: str
    line: int
    rule: str


def findings(tool: str, group: Group, scratch: Path) -> list[Finding]:
    """The tools are slow, so their answers are kept until the question changes."""
    way = tomllib.loads((HERE / "tools.toml").read_text())[tool]
    trials = [group.control, *group.trials]
    question = repr((way, group.settings, trials, (HERE / "installation.py").read_text()))
    kept = scratch / f"{hashlib.sha256(question.encode()).hexdigest()}.json"
    if not kept.exists():
        with tempfile.TemporaryDirectory(dir=scratch / "node") as folder:
            kept.write_text(json.dumps(_ask(way, group.settings, trials, Path(folder))))
    return [Finding(*finding) for finding in json.loads(kept.read_text())]


def _ask(way: dict[str, str], settings: dict[str, str], trials: list[Trial], folder: Path) -> list[Finding]:
    files = {"package.json": "{}", **settings, **{trial.path: trial.text for trial in trials}}
    for path, text in files.items():
        (folder / path).write_text(text)
    command = way["command"].replace("FILES", " ".join(trial.path for trial in trials))
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=False)
    output = done.stdout + done.stderr
    if "finding" in way:
        matches = re.finditer(way["finding"], output, re.MULTILINE)
        found = [Finding(Path(match["path"]).name, int(match["line"]), match["rule"]) for match in matches]
    else:
        found = list(_READERS[way["reads"]](folder, trials))
    if not any(finding.path == trials[0].path for finding in found):
        raise SystemExit(f"`{way['command']}` found no fault in the file without a suppression:\n{output[-2000:]}")
    return found


def _lcov(wanted: str, folder: Path, trials: list[Trial]) -> Iterator[Finding]:
    """With `DA`, the lines that did not run. With `BRDA`, those with a branch that was not taken."""
    path = ""
    for record in (folder / "lcov.info").read_text().splitlines():
        kind, _, fields = record.partition(":")
        if kind == "SF":
            path = Path(fields).name
        elif kind == wanted and fields.endswith((",0", ",-")):
            yield Finding(path, int(fields.partition(",")[0]), kind)


def _formatted(folder: Path, trials: list[Trial]) -> Iterator[Finding]:
    """Each fault is the sum of its line's number with itself, oddly spaced."""
    for trial in trials:
        for line in re.findall(r"(\d+) \+ \1", (folder / trial.path).read_text()):
            yield Finding(trial.path, int(line), "format")


def _sorted(folder: Path, trials: list[Trial]) -> Iterator[Finding]:
    for trial in trials:
        for line in re.findall(r"_(\d+) import a, b", (folder / trial.path).read_text()):
            yield Finding(trial.path, int(line), "order")


def _eslint(folder: Path, trials: list[Trial]) -> Iterator[Finding]:
    for file in json.loads((folder / "eslint.json").read_text()):
        for message in file["messages"]:
            yield Finding(Path(file["filePath"]).name, message["line"], message["ruleId"] or "")


_READERS: dict[str, Callable[[Path, list[Trial]], Iterator[Finding]]] = {
    "lines": partial(_lcov, "DA"),
    "branches": partial(_lcov, "BRDA"),
    "formatted": _formatted,
    "sorted": _sorted,
    "eslint": _eslint,
}
