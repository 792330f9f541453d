"""Compare ratchet's import edges with import-linter's graph and the TypeScript compiler's resolution."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ratchets.imports.statements import TYPE_ONLY
from ratchets.imports.targets import Origin
from ratchets.languages import JAVASCRIPT_ENDINGS, TYPESCRIPT_ENDINGS
from tools.oracles import packages
from tools.oracles.import_edges import Edge, Edges, Folder

COLUMNS = ("files", "edges", "beyond the oracle", "differences")
SUBJECTS = ("django", "sqlalchemy", "pydantic", "pip", "mypy", "rxjs", "effect", "zod", "webpack", "svelte")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.oracles.imports", description=__doc__)
    parser.add_argument("subjects", nargs="*", help="pinned packages by the start of their names, or any folders")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-oracles"))
    parser.add_argument("--verbose", action="store_true", help="also list the edges that are beyond the oracle")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    print("| subject | " + " | ".join(COLUMNS) + " |\n|---|" + "---:|" * len(COLUMNS))
    total = Counter[str]()
    for name, root in _subjects(options.subjects or SUBJECTS, options.scratch):
        tally = Counter[str]()
        for edges in _edges(Folder(root.resolve()), options.scratch):
            tally += _compare(name, edges, options.verbose)
        print(f"| {name} | " + " | ".join(f"{tally[column]:,}" for column in COLUMNS) + " |", flush=True)
        total += tally
    return 1 if total["differences"] or not total["edges"] else 0


def _compare(subject: str, edges: Edges, verbose: bool) -> Counter[str]:
    """Print the differences, and give the figures by column."""
    files, ours, theirs, beyond = edges
    differences = (ours ^ theirs) - beyond
    for edge in sorted(differences):
        print(f"{subject}: only {'ratchet' if edge in ours else 'the oracle'} has {edge}", file=sys.stderr)
    if verbose:
        for edge in sorted(beyond & ours):
            print(f"{subject}: beyond the oracle: {edge}", file=sys.stderr)
    figures = (files, len(ours & theirs), len(beyond & ours), len(differences))
    return Counter(dict(zip(COLUMNS, figures, strict=True)))


def _subjects(wanted: Iterable[str], scratch: Path) -> Iterator[tuple[str, Path]]:
    for name in wanted:
        if os.sep in name and Path(name).is_dir():
            yield name, Path(name)
        for requirement in (pinned for pinned in packages.PACKAGES if pinned.startswith(name)):
            inner = packages.unpacked(requirement, scratch)
            yield requirement, inner.parent if packages.PACKAGES[requirement] else inner


def _edges(folder: Folder, scratch: Path) -> Iterator[Edges]:
    """Of each language that the folder holds."""
    python_packages = [path.parent for start in ("", "src") for path in (folder.root / start).glob("*/__init__.py")]
    if python_packages:
        from tools.oracles import import_grimp

        yield import_grimp.edges(folder, sorted(python_packages))
    if scripts := sorted(path for path in folder.paths if path.endswith(TYPESCRIPT_ENDINGS + JAVASCRIPT_ENDINGS)):
        yield _of_scripts(folder, scripts, scratch)


def _of_scripts(folder: Folder, paths: list[str], scratch: Path) -> Edges:
    """Beyond the compiler are files that it does not find, such as assets."""
    answers = subprocess.check_output(
        ["node", str(Path(__file__).with_suffix(".cjs"))],
        input=json.dumps({"root": folder.root.as_posix(), "paths": paths}).encode(),
        env=os.environ | {"NODE_PATH": str(packages.install_node_tools(scratch))},
    )
    theirs = {
        Edge(path, f"{specifier} => {target}", type_only)
        for path, found in zip(paths, json.loads(answers), strict=True)
        for specifier, type_only, target in found
    }
    ours: set[Edge] = set()
    beyond: set[Edge] = set()
    for site, target in folder.imports(paths):
        file = target.path if target.origin is Origin.FILE else ""
        edge = Edge(site.path, f"{site.key} => {file}", site.detail == TYPE_ONLY)
        unresolved = edge._replace(imported=f"{site.key} => ")
        ours.add(edge)
        if file and unresolved in theirs:
            beyond |= {edge, unresolved}
    return Edges(len(paths), ours, theirs, beyond)


if __name__ == "__main__":
    sys.exit(main())
