"""Runs commands in turn, so that each meets the same machine."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tools.bench.corpora import ENVIRONMENT, Corpus

# A child's peak memory starts at its parent's, so a bare interpreter starts each command.
# It allows a minute of CPU time, so that one runaway does not hold up the other rows.
_LAUNCHER = """
import os, resource, sys, time
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds = time.perf_counter() - started
with open(sys.argv[1], "w") as file:
    print(os.waitstatus_to_exitcode(status), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
"""


class WrongResult(Exception):
    """A command did not do the work that it is timed for."""


class Command(NamedTuple):
    words: Sequence[str]
    before: Callable[[], object] = lambda: None
    """Runs before each try, off the clock."""
    statuses: Sequence[int] = (0,)
    folder: str = ""
    """Where in the corpus it is started."""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of all its processes together."""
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
    folder = corpus.root / command.folder
    with tempfile.NamedTemporaryFile("r") as figures, tempfile.TemporaryFile() as out:
        launch = [sys.executable, "-IS", "-c", _LAUNCHER, figures.name, *words]
        done = subprocess.run(launch, cwd=folder, env=ENVIRONMENT, stdout=out, stderr=subprocess.PIPE, check=False)
        if done.returncode:
            raise WrongResult(f"{words[0]} did not start:\n{done.stderr.decode()}")
        status, seconds, cpu_seconds, memory = map(float, figures.read().split())
        out.seek(0)
        output = out.read().decode()
    if status not in command.statuses:
        raise WrongResult(f"{words} exited with {status:g}:\n{output[-2000:]}{done.stderr.decode()[-2000:]}")
    return Timing(seconds, cpu_seconds, memory / (2**20 if sys.platform == "darwin" else 2**10), output)


def race(entries: Sequence[tuple[Corpus, Command]], runs: int, seconds: float) -> list[Timing]:
    """The median times and the highest memory of each entry. No new round starts after `seconds`."""
    deadline = time.monotonic() + seconds
    rounds = []
    for _ in range(runs):
        rounds.append([once(corpus, command) for corpus, command in entries])
        if time.monotonic() > deadline:
            break
    return [_summary(tries) for tries in zip(*rounds, strict=True)]


def _summary(tries: Sequence[Timing]) -> Timing:
    return Timing(
        seconds=statistics.median(timing.seconds for timing in tries),
        cpu_seconds=statistics.median(timing.cpu_seconds for timing in tries),
        megabytes=max(timing.megabytes for timing in tries),
        output=tries[-1].output,
    )
