"""Compare the setting `independent` with import-linter's independence contract, on pinned packages."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from importlinter.contracts.independence import IndependenceContract

from tools.oracles import packages
from tools.oracles.import_grimp import graph_of

SUBJECTS = {
    "django": ["django.*", "django.contrib.*", "django.db.backends.*"],
    "sqlalchemy": ["sqlalchemy.*", "sqlalchemy.dialects.*"],
    "pydantic": ["pydantic.*"],
    "pip": ["pip._internal.*", "pip._vendor.*"],
    "mypy": ["mypy.*"],
}
_PARTS = re.compile(r"between independent parts \((\S+) to (\S+)\)")


class Dependency(NamedTuple):
    importer: str
    imported: str
    is_direct: bool
    """Whether a file of the one part imports the other itself."""


def by_import_linter(root: Path, entries: list[str]) -> set[Dependency]:
    graph = graph_of([root / _top_package(entries)], without_types=False, with_outside=False)
    check = IndependenceContract("parts", {}, {"modules": entries}).check(graph, verbose=False)
    found = set()
    for pair in check.metadata["invalid_chains"]:
        is_direct = any(len(route["chain"]) == 1 for route in pair["chains"])
        found.add(Dependency(pair["downstream_module"], pair["upstream_module"], is_direct))
    return found


def by_ratchet(root: Path, entries: list[str]) -> set[Dependency]:
    """`root` is a git repository, whose configuration this replaces."""
    direct = _pairs(root, entries, transitive=False)
    return {Dependency(*pair, pair in direct) for pair in _pairs(root, entries, transitive=True) | direct}


def _pairs(root: Path, entries: list[str], transitive: bool) -> set[tuple[str, str]]:
    settings = f"independent = {json.dumps(entries)}\ntransitive = {json.dumps(transitive)}\n"
    (root / "ratchet.toml").write_text(f'[rules.imports]\nexclude = ["*.pyi"]\n{settings}')
    command = [sys.executable, "-m", "ratchets", "status", "--sites"]
    # The exit code is 2 where an import resolves to no file, and the other imports are listed all the same.
    listed = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    return set(_PARTS.findall(listed.stdout))


def _top_package(entries: list[str]) -> str:
    return entries[0].partition(".")[0]


def _compare(name: str, root: Path, entry: str) -> bool:
    """Print a row of the table, and the differences. Gives whether ratchet found all that import-linter did.

    It may find more: import-linter sees no call of `import_module` or `__import__`, and no module without a `.py` file.
    """
    ours, theirs = by_ratchet(root, [entry]), by_import_linter(root, [entry])
    for dependency in sorted(ours ^ theirs):
        print(f"{name}: only {'ratchet' if dependency in ours else 'import-linter'} has {dependency}", file=sys.stderr)
    print(f"| {name} | `{entry}` | {len(theirs):,} | {len(ours - theirs):,} | {len(theirs - ours):,} |", flush=True)
    return ours >= theirs


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.oracles.independence", description=__doc__)
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-oracles"))
    scratch = parser.parse_args().scratch
    scratch.mkdir(parents=True, exist_ok=True)
    print("| subject | entry | pairs | only ratchet | only import-linter |\n|---|---|---:|---:|---:|")
    agreements = []
    for name, entries in SUBJECTS.items():
        pinned = next(requirement for requirement in packages.PACKAGES if requirement.startswith(name))
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            shutil.copytree(packages.unpacked(pinned, scratch) / name, root / name)
            subprocess.run(["git", "init", "--quiet", folder], check=True)
            agreements += [_compare(pinned, root, entry) for entry in entries]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())
