"""Compare each function's figures with those of ruff, CPython and ESLint. Exits with 1 if any differ."""

import argparse
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ratchets.errors import Unmeasurable
from ratchets.languages import JAVASCRIPT_ENDINGS, PYTHON, TYPESCRIPT_ENDINGS, endings_of
from ratchets.languages.source import Source
from ratchets.rules import Rule, Shared
from tools.oracles.answers import HERE, Facts, ask, files_in, print_table

KINDS = ("function-length", "complexity")
COLUMNS = ("files", "rejected", *KINDS, "differences")
_CAPS = (3, 10, 60)
"""With each of these, a check's scan must find every function that is above it."""


def _compare_folder(folder: Path, scratch: Path, python: str) -> Counter[str]:
    ruff = shutil.which("ruff", path=Path(sys.executable).parent) or "ruff"
    of_python = files_in(folder, endings_of(PYTHON))
    of_scripts = files_in(folder, TYPESCRIPT_ENDINGS + JAVASCRIPT_ENDINGS)
    command = [python, "-P", "-m", "tools.oracles.functions_python", ruff]
    answers = ask(command, [HERE / "functions_python.py"], of_python, scratch)
    answers += ask(["node", str(HERE / "functions.cjs")], [HERE / "functions.cjs"], of_scripts, scratch)
    tally = Counter[str]()
    for path, expected in zip(of_python + of_scripts, answers, strict=True):
        tally += _compare(path, expected)
    return tally


def _compare(path: str, expected: Facts | None) -> Counter[str]:
    if expected is None:
        return Counter(rejected=1)
    source = Source(path, Path(path).read_bytes())
    tally = Counter({"files": 1} | {kind: len(expected[kind]) for kind in KINDS})
    try:
        differences = [each for kind in KINDS for each in _differences(source, kind, expected[kind])]
    except Unmeasurable as error:
        differences = [f"{error.line}: refused: {error}"]
    for difference in differences:
        print(f"{path}:{difference}", file=sys.stderr)
    source.close()
    return tally + Counter(differences=len(differences))


def _differences(source: Source, kind: str, expected: list[list[int]]) -> Iterator[str]:
    """A function is known by its first line in Python, and by its last one elsewhere."""
    sites = list(Rule(kind, {}, Shared(None, {})).kind.inventory(source))
    is_python = source.path.endswith(endings_of(PYTHON))
    ours = Counter((site.line if is_python else site.end_line, int(site.weight)) for site in sites)
    theirs = Counter((line, figure) for line, figure in expected)
    for line, figure in sorted(ours - theirs):
        yield f"{line}: {kind}: only ratchet has {figure}"
    for line, figure in sorted(theirs - ours):
        yield f"{line}: {kind}: only the oracle has {figure}"
    for cap in _CAPS:
        scanned = set(Rule(kind, {"max": cap}, Shared(None, {})).kind.scan(source))
        for site in sites:
            if site.weight > cap and site not in scanned:
                yield f"{site.line}: {kind}: a scan with a cap of {cap} misses {site.key}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.oracles.functions", description=__doc__)
    sys.exit(print_table(parser, COLUMNS, _compare_folder))
