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
from unittest import mock

from ratchets.errors import Unmeasurable
from ratchets.imports.resolver import Resolver
from ratchets.imports.statements import TYPE_ONLY, statements
from ratchets.imports.targets import Origin, Target
from ratchets.languages import ECMASCRIPT, endings_of
from ratchets.languages.source import Source
from ratchets.sites import Measured, Site
from tools.oracles import packages

COLUMNS = ("files", "edges", "beyond the oracle", "differences")
SUBJECTS = ("django", "sqlalchemy", "pydantic", "pip", "mypy", "rxjs", "effect", "zod", "webpack", "svelte")

Edge = tuple[str, str, bool]
"""The importer, what it imports, and whether it takes only types."""


class Folder:
    """A folder on disk, as the `Tree` of a kind."""

    def __init__(self, root: Path) -> None:
        self.root, self.paths = root, set[str]()
        for folder, children, names in os.walk(root):
            children[:] = [name for name in children if name not in (".git", "node_modules", ".venv")]
            self.paths.update(Path(folder, name).relative_to(root).as_posix() for name in names)

    def source(self, path: str) -> Source:
        return Source(path, (self.root / path).read_bytes())

    def scanned(self, paths: Iterable[str]) -> Measured:
        return Measured({path: list(statements(self.source(path))) for path in paths}, {}, {})

    def imports(self, paths: Iterable[str]) -> Iterator[tuple[Site, Target]]:
        resolver = Resolver(self, {"conditions": ["import"]}, "")
        for path in paths:
            try:
                for site, found in resolver.imports(path, self.scanned([path]).sites[path]):
                    yield from ((site, target) for target in found.targets)
            except Unmeasurable as error:
                print(f"{path}:{error.line}: refused: {error}", file=sys.stderr)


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
        folder, tally = Folder(root.resolve()), Counter[str]()
        for files, ours, theirs, beyond in (_python(folder), _ecmascript(folder, options.scratch)):
            differences = sorted((ours - beyond) ^ (theirs - beyond))
            for edge in differences:
                print(f"{name}: only {'ratchet' if edge in ours else 'the oracle'} has {edge}", file=sys.stderr)
            for edge in sorted(beyond & ours) if options.verbose else ():
                print(f"{name}: beyond the oracle: {edge}", file=sys.stderr)
            tally.update(
                dict(zip(COLUMNS, (files, len(ours & theirs), len(beyond & ours), len(differences)), strict=True))
            )
        print(f"| {name} | " + " | ".join(f"{tally[column]:,}" for column in COLUMNS) + " |", flush=True)
        total += tally
    return 1 if total["differences"] or not total["edges"] else 0


def _subjects(wanted: Iterable[str], scratch: Path) -> Iterator[tuple[str, Path]]:
    for name in wanted:
        if os.sep in name and Path(name).is_dir():
            yield name, Path(name)
        for requirement in (pinned for pinned in packages.PACKAGES if pinned.startswith(name)):
            inner = packages.unpacked(requirement, scratch)
            yield requirement, inner.parent if packages.PACKAGES[requirement] else inner


def _python(folder: Folder) -> tuple[int, set[Edge], set[Edge], set[Edge]]:
    """The files, our edges, the oracle's, and those that grimp cannot know: calls, and modules that it lacks."""
    import grimp

    tops = sorted(path.parent for start in ("", "src") for path in (folder.root / start).glob("*/__init__.py"))
    if not tops:
        return 0, set(), set(), set()
    with mock.patch.object(sys, "path", [*{str(top.parent) for top in tops}, *sys.path]), mock.patch.dict(sys.modules):
        for top in tops:
            sys.modules.pop(top.name, None)
        graphs = [
            grimp.build_graph(
                *(top.name for top in tops),
                include_external_packages=True,
                exclude_type_checking_imports=without_types,
                cache_dir=None,
            )
            for without_types in (False, True)
        ]
    whole, at_run_time = graphs
    files = {path: _module(path) for path in folder.paths if path.endswith(".py") and _module(path) in whole.modules}
    files = {path: name for path, name in files.items() if name.partition(".")[0] in {top.name for top in tops}}
    theirs = {
        (name, other, other not in at_run_time.find_modules_directly_imported_by(name))
        for name in files.values()
        for other in whole.find_modules_directly_imported_by(name) - {"__future__"}
    }
    runs: dict[tuple[str, str], bool] = {}
    beyond: set[Edge] = set()
    odd_lines = set()
    lines = {path: folder.source(path).lines for path in files}
    for site, target in folder.imports(files):
        pair = files[site.path], _module(target.path) if target.path and not target.package else target.package
        is_statement = lines[site.path][site.line - 1].startswith(("import ", "from ", "lazy "), site.column - 1)
        last_part = site.key.partition(" ")[0].rpartition(".")[2]
        if is_statement and pair[1] in whole.modules and (target.package or last_part in ("", *pair[1].split("."))):
            runs[pair] = runs.get(pair, False) or site.detail != TYPE_ONLY
        else:
            beyond.add((*pair, site.detail == TYPE_ONLY))
            odd_lines.add((pair[0], site.line))
    ours = {(*pair, not does) for pair, does in runs.items()}
    # For a module that has no `.py` file, grimp takes some package above it.
    stand_ins = {
        (name, other, type_only)
        for name, other, type_only in theirs - ours
        if all((name, at["line_number"]) in odd_lines for at in whole.get_import_details(importer=name, imported=other))
    }
    return len(files), ours | beyond, theirs - stand_ins, beyond - ours


def _module(path: str) -> str:
    return path.removeprefix("src/").partition(".")[0].removesuffix("/__init__").replace("/", ".")


def _ecmascript(folder: Folder, scratch: Path) -> tuple[int, set[Edge], set[Edge], set[Edge]]:
    """As `_python`. Beyond the compiler are files that it does not find, such as assets."""
    paths = sorted(path for path in folder.paths if path.endswith(endings_of(ECMASCRIPT)))
    if not paths:
        return 0, set(), set(), set()
    answers = subprocess.check_output(
        ["node", str(Path(__file__).with_suffix(".cjs"))],
        input=json.dumps({"root": folder.root.as_posix(), "paths": paths}).encode(),
        env=os.environ | {"NODE_PATH": str(packages.install_node_tools(scratch))},
    )
    theirs = {
        (path, f"{specifier} => {target}", type_only)
        for path, found in zip(paths, json.loads(answers), strict=True)
        for specifier, type_only, target in found
    }
    ours: set[Edge] = set()
    beyond: set[Edge] = set()
    for site, target in folder.imports(paths):
        file, type_only = target.path if target.origin is Origin.FILE else "", site.detail == TYPE_ONLY
        ours.add(edge := (site.path, f"{site.key} => {file}", type_only))
        if file and (unresolved := (site.path, f"{site.key} => ", type_only)) in theirs:
            beyond |= {edge, unresolved}
    return len(paths), ours, theirs, beyond


if __name__ == "__main__":
    sys.exit(main())
