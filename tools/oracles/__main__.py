"""Compare ratchet's counts with those of independent tools. Exits with 1 if any differ."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ast_grep_py import SgNode

from ratchets.errors import Unmeasurable
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.base import ANY, JSDOC_ANY, JSDOC_CAST, NON_NULL, PYTHON_ANY
from ratchets.languages.masks import between
from ratchets.languages.source import MAX_BYTES, Source
from ratchets.languages.trees import ERRORS, span
from tools.oracles import packages

Facts = dict[str, Any]

HERE = Path(__file__).parent
COLUMNS = ("files", "rejected", "lines", "comments", "casts", "environment", "escapes", "differences")
ESCAPES = (ANY, NON_NULL, JSDOC_CAST, JSDOC_ANY, PYTHON_ANY)
PLAIN_READ = {
    PYTHON: r"""(?s)(?:[^(\[]*[(\[]\s*)?[bu]?["'].*""",
    ECMASCRIPT: r"process\.env\s*\.\s*[\w$]+",
}
"""The environment reads that the oracles know: they follow no constants, and in JavaScript no aliases."""


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.oracles", description=__doc__)
    parser.add_argument("subjects", nargs="*", help="pinned packages by the start of their names, or any folders")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-oracles"))
    parser.add_argument("--python", default=sys.executable, help="the interpreter, with LibCST, that judges Python")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    print("| package | " + " | ".join(COLUMNS) + " |\n|---|" + "---:|" * len(COLUMNS))
    total = Counter[str]()
    for name, folder in _subjects(options.subjects, options.scratch):
        tally = _compare_folder(folder, options.scratch, options.python)
        _print_row(name, tally)
        total += tally
    _print_row("total", total)
    return 1 if total["differences"] or not total["files"] else 0


def _subjects(wanted: list[str], scratch: Path) -> Iterator[tuple[str, Path]]:
    for requirement in packages.PACKAGES:
        if not wanted or requirement.startswith(tuple(wanted)):
            yield requirement, packages.unpacked(requirement, scratch)
    yield from ((name, Path(name)) for name in wanted if os.sep in name and Path(name).is_dir())


def _compare_folder(folder: Path, scratch: Path, python: str) -> Counter[str]:
    tally = Counter[str]()
    for family in (PYTHON, ECMASCRIPT, COMPILED):
        found = (path for path in folder.rglob("*") if path.name.endswith(endings_of(family)))
        paths = sorted(str(path) for path in found if path.is_file() and path.stat().st_size <= MAX_BYTES)
        for path, expected in zip(paths, _ask(family, paths, scratch, python), strict=True):
            tally += _compare(family, path, expected)
    return tally


def _ask(family: str, paths: list[str], scratch: Path, python: str) -> list[Facts | None]:
    """The oracles are slow, so their answers are kept until they or the files change."""
    if family == COMPILED or not paths:
        return list(map(_grammar_facts, paths))
    if family == PYTHON:
        command, scripts = [python, "-P", "-m", "tools.oracles.cpython"], sorted(HERE.glob("cpython*.py"))
    else:
        command, scripts = ["node", str(HERE / "ecmascript.cjs")], [HERE / "ecmascript.cjs"]
    versions = [(path, os.stat(path).st_mtime_ns) for path in paths]
    question = repr((command, [script.read_text() for script in scripts], packages.NODE_TOOLS, versions))
    kept = scratch / f"{hashlib.sha256(question.encode()).hexdigest()}.json"
    if not kept.exists():
        extra = {"PYTHONPATH": str(HERE.parent.parent)}
        if family == ECMASCRIPT:
            extra = {"NODE_PATH": str(packages.install_node_tools(scratch))}
        kept.write_bytes(subprocess.check_output(command, input=json.dumps(paths).encode(), env=os.environ | extra))
    answers: list[Facts | None] = json.loads(kept.read_bytes())
    return answers


def _grammar_facts(path: str) -> Facts | None:
    """The comments in the scanner's tree, for a file that it reads without an error."""
    source = Source(path, Path(path).read_bytes())
    comments, pending = [], [source.tree]
    if source.tree.find(any=ERRORS):
        return None
    while pending:
        node = pending.pop()
        start, _ = span(node)
        if "comment" in node.kind() or "shebang" in node.kind():
            comments.append((start, start + len(node.text().removesuffix("\n"))))
        elif node.kind() == "preproc_arg" and re.search("/[/*]", node.text()):
            return None  # The grammar does not look for comments in a macro's body.
        elif re.search("/[/*]|#!", node.text()):
            pending += node.children()
            comments += _hidden_comments(source, node)
    return {"comments": comments}


def _hidden_comments(source: Source, node: SgNode) -> Iterator[tuple[int, int]]:
    """Kotlin's grammar skips a block comment that follows a statement, and leaves a gap between nodes."""
    if source.language.grammar == "kotlin" and "string" not in node.kind():
        for gap in between(*span(node), map(span, node.children())):
            yield from (match.span() for match in re.compile(r"(?s)/\*.*?\*/").finditer(source.text, *gap))


def _measure(family: str, source: Source) -> Facts:
    language = source.language
    reads = {(start, end) for _, start, end in language.environment(source, ())}
    return {
        "lines": len(language.code_lines(source)),
        "comments": source.comments,
        "casts": list(language.casts(source)),
        "environment": [read for read in reads if re.fullmatch(PLAIN_READ[family], source.code(*read))],
        "escapes": [(start, end) for _, start, end in language.type_escapes(source, ESCAPES)],
    }


def _compare(family: str, path: str, expected: Facts | None) -> Counter[str]:
    if expected is None:
        return Counter(rejected=1)
    source = Source(path, Path(path).read_bytes())
    tally = Counter(files=1)
    try:
        measured = _measure(family, source)
    except Unmeasurable as error:
        print(f"{path}:{error.line}: refused: {error}", file=sys.stderr)
        return tally + Counter(differences=1)
    for fact, theirs in expected.items():
        tally[fact] = theirs if fact == "lines" else len(theirs)
        for difference in _differences(source, fact, measured[fact], theirs):
            print(f"{path}:{difference}", file=sys.stderr)
            tally["differences"] += 1
    source.close()
    return tally


def _differences(source: Source, fact: str, ours: Any, theirs: Any) -> Iterator[str]:
    """Each starts with its line. `lines` is a number, and every other fact a list of spans."""
    if fact == "lines":
        if ours != theirs:
            yield f"1: {ours} lines, and the oracle has {theirs}"
        return
    for start, end in sorted(set(map(tuple, theirs)) ^ set(ours)):
        side = "only ratchet" if (start, end) in ours else "only the oracle"
        yield f"{source.line_of(start)}: {fact}: {side} has {source.text[start:end][:120]!r}"


def _print_row(name: str, tally: Counter[str]) -> None:
    print(f"| {name} | " + " | ".join(f"{tally[column]:,}" for column in COLUMNS) + " |", flush=True)


if __name__ == "__main__":
    sys.exit(main())
