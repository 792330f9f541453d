"""`ratchet run` with real tools, and reports of 100,000 findings."""

import json
import random
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tools.bench import corpora
from tools.bench.branches import BRANCH_FILES, CHECK
from tools.bench.corpora import Corpus
from tools.bench.scaling import against_a_tenth
from tools.bench.table import Bench, row
from tools.bench.timing import Command, once, program, race
from tools.oracles.packages import install_node_tools

_RUN = ("ratchet", "run", "--base", "main")
_RUFF = ("check", "--isolated", "--no-cache", "--select=F,B,UP,SIM", "--output-format=concise")
_TSC = ("--noEmit", "--strict", "--noUncheckedIndexedAccess", "--target", "es2020", "--moduleResolution", "node")


def mypy(bench: Bench) -> None:
    _time_tool(bench, corpora.published("medium", bench.scratch), "mypy on Django", [program("mypy")], "django")


def ruff(bench: Bench) -> None:
    corpus = corpora.published("medium", bench.scratch)
    _time_tool(bench, corpus, "ruff on Django", [program("ruff"), *_RUFF], "django")


def tsc(bench: Bench) -> None:
    compiler = install_node_tools(bench.scratch) / ".bin" / "tsc"
    _time_tool(bench, corpora.published("rxjs", bench.scratch), "tsc on RxJS", [str(compiler), *_TSC], "index.ts")


def _time_tool(bench: Bench, corpus: Corpus, title: str, tool: Sequence[str], target: str) -> None:
    """The branch moves old findings down a line and adds none. Graylint cannot read what tsc prints."""
    corpus.branch()
    comment = "// Edited.\n" if target.endswith(".ts") else "# Edited.\n"
    for path in random.Random(1).sample(corpus.sources(), BRANCH_FILES):
        (corpus.root / path).write_bytes(comment.encode() + (corpus.root / path).read_bytes())
    corpus.commit()
    corpus.settle()
    run = [*_RUN, "--", *tool, target]
    commands = {
        "alone": Command([*tool, target], statuses=(1, 2)),
        "check": Command(CHECK, statuses=(0, 1)),
        "cold": Command(run, corpus.drop_cache),
        "cached": Command(run),
    }
    if target == "django":
        graylint = ["graylint", "--revision", "main", "--lint", shlex.join(tool), target]
        commands["graylint"] = Command(graylint, statuses=(0, 1))
    timings = dict(zip(commands, race(bench.runs, *((corpus, command) for command in commands.values())), strict=True))
    both = timings["alone"].seconds + timings["check"].seconds
    row(f"`run`, {title}, base cached", timings["cached"], "the tool, then `check`", both, 1.1)
    if "graylint" in timings:
        row("the same", timings["cached"], "graylint", timings["graylint"].seconds, 0.5)
    row(f"`run`, {title}, cold", timings["cold"], "the tool, then `check`", both, None)


def many_findings(bench: Bench) -> None:
    against_a_tenth(bench, "`run` with 100,000 findings, cold", partial(_findings, "\n"))
    against_a_tenth(bench, "the same, on one line", partial(_findings, " "))


_FINDS_VAR = """
import re
for number, line in enumerate(open("a.js"), 1):
    for match in re.finditer(r"var (\\w+)", line):
        print(f"a.js:{number}:{match.start() + 1}: V1 {match[1]} is declared with var")
"""


def _findings(separator: str, scratch: Path, factor: int) -> tuple[Corpus, Command]:
    """A file of statements that are findings, to which the branch adds one."""
    statements = [f"var v{n} = {n};" for n in range(10_000 * factor)]
    corpus = corpora.written(f"findings-{factor}", scratch, {"a.js": separator.join(statements)})
    corpus.branch()
    (corpus.root / "a.js").write_text(separator.join(["var added;", *statements]))
    corpus.commit()
    words = [*_RUN, "--format=json", "--", program("python"), "-c", _FINDS_VAR]
    command = Command(words, corpus.drop_cache, (1,))
    named = [finding["message"] for finding in json.loads(once(corpus, command).output)["findings"]]
    if len(named) != 1 or "added is declared" not in named[0]:
        raise SystemExit(f"wrong findings: {named[:3]}")
    return corpus, command
