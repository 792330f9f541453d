"""Prints ratios and peak memory as Markdown tables. A row fails if a command's result is not the expected one."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ratchets
from tools.bench import checks, guards, linters, memory, monorepos, tenfold
from tools.bench.table import PEERS_HEADER, Bench

Parts = dict[str, Callable[[Bench], None]]

TABLES: dict[str, Parts] = {
    PEERS_HEADER: {
        "branch": checks.main_branch,
        "env-var": checks.new_env_var,
        "functions": checks.function_rules,
        "long-branch": checks.long_files_branch,
        "monorepo": monorepos.typescript,
        "packages": monorepos.many_packages,
        "small": checks.small,
        **{name: partial(checks.whole_tree, name) for name in checks.WHOLE_TREE_GOALS},
        "warm": checks.warm,
        "guards": guards.time_kinds,
        "imports": guards.time_contracts,
        "history": checks.history,
        "run-mypy": linters.mypy,
        "run-ruff": linters.ruff,
        "run-tsc": linters.tsc,
    },
    tenfold.HEADER: {"tenfold": tenfold.time_all},
    memory.HEADER: {"memory": memory.measure_all},
}
"""The parts of each table, by its header."""


def _arguments() -> argparse.Namespace:
    names = [name for parts in TABLES.values() for name in parts]
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(names)}; by default all")
    parser.add_argument("--runs", type=int, default=5, help="long rows stop after fewer")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the tenfold and memory rows with this text")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-bench"))
    args = parser.parse_args()
    if unknown := set(args.parts) - set(names):
        parser.error(f"there is no part {min(unknown)}")
    args.parts = args.parts or names
    return args


def _print_table(bench: Bench, header: str, parts: Parts) -> None:
    print(f"\n{header}")
    for name, part in parts.items():
        started = time.monotonic()
        with bench.attempt(name):
            part(bench)
        if not sys.stdout.isatty():
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)


def main() -> None:
    args = _arguments()
    args.scratch.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(ratchets.__file__).parent, quiet=1)
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    bench = Bench(args.scratch.resolve(), args.runs, args.only)
    for header, parts in TABLES.items():
        chosen = {name: part for name, part in parts.items() if name in args.parts}
        if chosen:
            _print_table(bench, header, chosen)
    if bench.failed:
        raise SystemExit(f"failed: {'; '.join(bench.failed)}")


if __name__ == "__main__":
    main()
