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
from ratchets.languages.base import ERRORS, span
from ratchets.languages.source import MAX_BYTES, Source
from tools.oracles import packages

Facts = dict[str, Any]

HERE = Path(__file__).parent
COLUMNS = ("files", "rejected", "lines", "comments", "casts", "environment", "differences")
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
        tally = Counter[str]()
        for family in (PYTHON, ECMASCRIPT, COMPILED):
            found = (path for path in folder.rglob("*") if path.name.endswith(endings_of(family)))
            paths = sorted(str(path) for path in found if path.is_file() and path.stat().st_size <= MAX_BYTES)
            for path, expected in zip(paths, _ask(family, paths, options.scratch, options.python), strict=True):
                tally += _compare(family, path, expected)
        _print_row(name, tally)
        total += tally
    _print_row("total", total)
    return 1 if total["differences"] or not total["files"] else 0


def _subjects(wanted: list[str], scratch: Path) -> Iterator[tuple[str, Path]]:
    for requirement in packages.PACKAGES:
        if not wanted or requirement.startswith(tuple(wanted)):
            yield requirement, packages.unpacked(requirement, scratch)
    yield from ((name, Path(name)) for name in wanted if os.sep in name and Path(name).is_dir())


def _ask(family: str, paths: list[str], scratch: Path, python: str) -> list[Facts | None]:
    """The oracles are slow, so their answers are kept until they or the files change."""
    if family == COMPILED or not paths:
        return list(map(_grammar_facts, paths))
    script = HERE / ("cpython.py" if family == PYTHON else "ecmascript.cjs")
    command = [python, "-P", str(script)] if family == PYTHON else ["node", str(script)]
    question = repr((command, script.read_text(), packages.NODE_TOOLS, [(p, os.stat(p).st_mtime_ns) for p in paths]))
    kept = scratch / f"{hashlib.sha256(question.encode()).hexdigest()}.json"
    if not kept.exists():
        extra = {"NODE_PATH": str(packages.install_node_tools(scratch))} if family == ECMASCRIPT else {}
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
        start, end = span(node)
        if "comment" in node.kind() or "shebang" in node.kind():
            comments.append((start, end - node.text().endswith("\n")))
        elif node.kind() == "preproc_arg" and re.search("/[/*]", node.text()):
            return None  # The grammar does not look for comments in a macro's body.
        elif re.search("/[/*]|#!", node.text()):
            pending += node.children()
            comments += _hidden_comments(source, node)
    return {"comments": comments}


def _hidden_comments(source: Source, node: SgNode) -> Iterator[tuple[int, int]]:
    """Kotlin's grammar skips a block comment that follows a statement, and leaves a gap between nodes."""
    edges = [span(node)[0], *(edge for child in node.children() for edge in span(child)), span(node)[1]]
    if source.language.grammar == "kotlin" and "string" not in node.kind():
        for gap in zip(edges[::2], edges[1::2], strict=True):
            yield from (match.span() for match in re.compile(r"(?s)/\*.*?\*/").finditer(source.text, *gap))


def _measure(family: str, source: Source) -> Facts:
    language = source.language
    reads = {(start, end) for _, start, end in language.environment(source, ())}
    return {
        "lines": len(language.code_lines(source)),
        "comments": source.comments,
        "casts": list(language.casts(source)),
        "environment": [read for read in reads if re.fullmatch(PLAIN_READ[family], source.code(*read))],
    }


def _compare(family: str, path: str, expected: Facts | None) -> Counter[str]:
    if expected is None:
        return Counter(rejected=1)
    source = Source(path, Path(path).read_bytes())
    tally, differences = Counter(files=1), []
    try:
        measured = _measure(family, source)
    except Unmeasurable as error:
        print(f"{path}:{error.line}: refused: {error}", file=sys.stderr)
        return tally + Counter(differences=1)
    for fact, theirs in expected.items():
        tally[fact] = theirs if fact == "lines" else len(theirs)
        if fact == "lines":
            differences += [f"1: {measured[fact]} lines, and the oracle has {theirs}"] * (measured[fact] != theirs)
            continue
        for start, end in sorted(set(map(tuple, theirs)) ^ set(measured[fact])):
            side = "only ratchet" if (start, end) in measured[fact] else "only the oracle"
            differences.append(f"{source.position(start)[0]}: {fact}: {side} has {source.text[start:end][:120]!r}")
    for difference in differences:
        print(f"{path}:{difference}", file=sys.stderr)
    source.close()
    return tally + Counter(differences=len(differences))


def _print_row(name: str, tally: Counter[str]) -> None:
    print(f"| {name} | " + " | ".join(f"{tally[column]:,}" for column in COLUMNS) + " |", flush=True)


if __name__ == "__main__":
    sys.exit(main())
