"""What the oracles' commands share: their options, their subjects, and the answers that are kept."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ratchets.languages.source import MAX_BYTES
from tools.oracles import packages

Facts = dict[str, Any]
CompareFolder = Callable[[Path, Path, str], Counter[str]]
"""From a folder, the scratch folder and the interpreter that judges Python, to the figures of one row."""

HERE = Path(__file__).parent


def print_table(
    parser: argparse.ArgumentParser,
    columns: Sequence[str],
    compare_folder: CompareFolder,
    pinned: Iterable[str] = packages.PACKAGES,
) -> int:
    """One row for each subject that the command line names. Gives the exit code."""
    parser.add_argument("subjects", nargs="*", help="pinned packages by the start of their names, or any folders")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-oracles"))
    parser.add_argument("--python", default=sys.executable, help="the interpreter, with LibCST, that judges Python")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    print("| package | " + " | ".join(columns) + " |\n|---|" + "---:|" * len(columns))
    total = Counter[str]()
    for name, folder in _subjects(pinned, options.subjects, options.scratch):
        tally = compare_folder(folder, options.scratch, options.python)
        _print_row(name, columns, tally)
        total += tally
    _print_row("total", columns, total)
    return 1 if total["differences"] or not total["files"] else 0


def _subjects(pinned: Iterable[str], wanted: list[str], scratch: Path) -> Iterator[tuple[str, Path]]:
    for requirement in pinned:
        if not wanted or requirement.startswith(tuple(wanted)):
            yield requirement, packages.unpacked(requirement, scratch)
    yield from ((name, Path(name)) for name in wanted if os.sep in name and Path(name).is_dir())


def _print_row(name: str, columns: Sequence[str], tally: Counter[str]) -> None:
    print(f"| {name} | " + " | ".join(f"{tally[column]:,}" for column in columns) + " |", flush=True)


def files_in(folder: Path, endings: tuple[str, ...]) -> list[str]:
    found = (path for path in folder.absolute().rglob("*") if path.name.endswith(endings))
    return sorted(str(path) for path in found if path.is_file() and path.stat().st_size <= MAX_BYTES)


def ask(command: list[str], scripts: list[Path], paths: list[str], scratch: Path) -> list[Facts | None]:
    """The oracles are slow, so their answers are kept until their `scripts` or the files change."""
    if not paths:
        return []
    versions = [(path, os.stat(path).st_mtime_ns) for path in paths]
    question = repr((command, [script.read_text() for script in scripts], packages.NODE_TOOLS, versions))
    kept = scratch / f"{hashlib.sha256(question.encode()).hexdigest()}.json"
    if not kept.exists():
        extra = {"PYTHONPATH": str(HERE.parent.parent)}
        if command[0] == "node":
            extra = {"NODE_PATH": str(packages.install_node_tools(scratch))}
        kept.write_bytes(subprocess.check_output(command, input=json.dumps(paths).encode(), env=os.environ | extra))
    answers: list[Facts | None] = json.loads(kept.read_bytes())
    return answers
