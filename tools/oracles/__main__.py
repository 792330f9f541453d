"""Compare ratchet's counts with those of independent tools. Exits with 1 if any differ."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ast_grep_py import SgNode

from ratchets.languages import COMPILED, ECMASCRIPT, JAVASCRIPT_ENDINGS, PYTHON, TYPESCRIPT_ENDINGS, endings_of
from ratchets.languages.base import ANY, JSDOC_ANY, JSDOC_CAST, NON_NULL, PYTHON_ANY
from ratchets.languages.masks import between
from ratchets.languages.source import Source
from ratchets.languages.trees import ERRORS, span
from tools.oracles.answers import HERE, Facts, ask, files_in, print_table
from tools.oracles.differences import compare

COLUMNS = ("files", "rejected", "lines", "comments", "casts", "environment", "escapes", "differences")
ESCAPES = (ANY, NON_NULL, JSDOC_CAST, JSDOC_ANY, PYTHON_ANY)
PLAIN_READ = {
    PYTHON: r"""(?s)(?:[^(\[]*[(\[]\s*)?[bu]?["'].*""",
    ECMASCRIPT: r"process\.env\s*\.\s*[\w$]+",
}
"""The environment reads that the oracles know: they follow no constants, and in JavaScript no aliases."""


def _compare_folder(folder: Path, scratch: Path, python: str) -> Counter[str]:
    tally = Counter[str]()
    for family in (PYTHON, ECMASCRIPT, COMPILED):
        endings = TYPESCRIPT_ENDINGS + JAVASCRIPT_ENDINGS if family == ECMASCRIPT else endings_of(family)
        paths = files_in(folder, endings)
        for path, expected in zip(paths, _ask(family, paths, scratch, python), strict=True):
            tally += compare(path, expected, partial(_measure, family))
    return tally


def _ask(family: str, paths: list[str], scratch: Path, python: str) -> list[Facts | None]:
    if family == COMPILED:
        return list(map(_grammar_facts, paths))
    if family == PYTHON:
        return ask([python, "-P", "-m", "tools.oracles.cpython"], sorted(HERE.glob("cpython*.py")), paths, scratch)
    return ask(
        ["node", str(HERE / "ecmascript.cjs")], [HERE / "ecmascript.cjs", HERE / "typescript.cjs"], paths, scratch
    )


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.oracles", description=__doc__)
    sys.exit(print_table(parser, COLUMNS, _compare_folder))
