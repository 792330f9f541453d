"""Prints ratios and peak memory as a Markdown table. It stops if a check's findings are not the expected ones."""

import argparse
import compileall
import os
import platform
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ratchets
from tools.bench import checks, guards, linters, scaling
from tools.bench.table import HEADER, Bench

PARTS: dict[str, Callable[[Bench], None]] = {
    **{name: partial(checks.default_rules, name) for name in ("main", "typescript", "long-files", "generated")},
    "small": checks.small,
    "scaling": scaling.time_all,
    "guards": guards.time_kinds,
    "imports": guards.time_contracts,
    "history": checks.history,
    "run-mypy": linters.mypy,
    "run-ruff": linters.ruff,
    "run-tsc": linters.tsc,
    "findings": linters.many_findings,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-bench"))
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    args.scratch.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(ratchets.__file__).parent, quiet=1)
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}, median of {args.runs}\n")
    print(HEADER)
    for part in args.parts or PARTS:
        PARTS[part](Bench(args.scratch.resolve(), args.runs))


if __name__ == "__main__":
    main()
