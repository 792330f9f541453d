"""Runs commands in turn, so that each meets the same machine."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tools.bench.corpora import ENVIRONMENT, Corpus

# A child's peak memory starts at its parent's, so a bare interpreter starts each command.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(os.waitstatus_to_exitcode(status), time.perf_counter() - started, usage.ru_maxrss, file=file)
"""


class Command(NamedTuple):
    words: Sequence[str]
    before: Callable[[], object] = lambda: None
    """Runs before each try, off the clock."""
    statuses: Sequence[int] = (0,)


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """Of the largest process."""
    output: str


def program(name: str) -> str:
    """The program beside this Python, if there is one."""
    beside = Path(sys.executable).parent / name
    return str(beside) if beside.exists() else name


def once(corpus: Corpus, command: Command) -> Timing:
    command.before()
    words = [program(command.words[0]), *command.words[1:]]
    with tempfile.NamedTemporaryFile("r") as figures, tempfile.TemporaryFile() as out:
        launch = [sys.executable, "-IS", "-c", _LAUNCHER, figures.name, *words]
        done = subprocess.run(launch, cwd=corpus.root, env=ENVIRONMENT, stdout=out, stderr=subprocess.PIPE, check=True)
        status, seconds, memory = map(float, figures.read().split())
        out.seek(0)
        output = out.read().decode()
    if status not in command.statuses:
        raise SystemExit(f"{words} exited with {status:g}:\n{output[-2000:]}{done.stderr.decode()}")
    return Timing(seconds, memory / (2**20 if sys.platform == "darwin" else 2**10), output)


def race(runs: int, *entries: tuple[Corpus, Command]) -> list[Timing]:
    """The median time and the highest memory of each, after one try that warms the disk and any cache."""
    rounds = [[once(corpus, command) for corpus, command in entries] for _ in range(runs + 1)]
    return [_summary(tries) for tries in zip(*rounds[1:], strict=True)]


def _summary(tries: Sequence[Timing]) -> Timing:
    seconds = statistics.median(timing.seconds for timing in tries)
    return Timing(seconds, max(timing.megabytes for timing in tries), tries[-1].output)
