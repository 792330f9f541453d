"""`ratchet run` with real tools."""

import random
import shlex
from collections.abc import Sequence

from tools.bench import corpora
from tools.bench.branches import BRANCH_FILES, CHECK
from tools.bench.corpora import Corpus
from tools.bench.table import Bench, peer_row
from tools.bench.timing import Command, program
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
    timings = bench.race(corpus, commands)
    both = timings["alone"].seconds + timings["check"].seconds
    peer_row(f"`run`, {title}, warm", timings["cached"], "the tool, then `check`", both, 1.1)
    if "graylint" in timings:
        peer_row(f"`run`, {title}, warm", timings["cached"], "graylint", timings["graylint"].seconds, 0.5)
    peer_row(f"`run`, {title}", timings["cold"], "the tool, then `check`", both, None)
