"""The tables of results, printed as Markdown one row at a time."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tools.bench.corpora import Corpus
from tools.bench.timing import Command, Timing, once, race

PEERS_HEADER = "| work | seconds | MB | peer | seconds | ratio | goal |\n|---|---:|---:|---|---:|---:|---|"
_SECONDS_PER_RACE = 10


class Peer(NamedTuple):
    name: str
    command: Command
    goal: float | None = None
    """The highest ratio to this peer that the project aims at."""


class Bench:
    def __init__(self, scratch: Path, runs: int, only: str) -> None:
        self.scratch = scratch
        """Where the corpora are kept between runs."""
        self.runs = runs
        self.only = only
        """What the title of a tenfold or memory row must hold for the row to run."""
        self.failed: list[str] = []

    @contextmanager
    def attempt(self, work: str) -> Iterator[None]:
        """A failure becomes a row that says so, with its cause on standard error, and the benchmark goes on."""
        try:
            yield
        except Exception:
            self.failed.append(work)
            print_row(work, "failed")
            traceback.print_exc(file=sys.stderr)

    def race(self, corpus: Corpus, commands: dict[str, Command]) -> dict[str, Timing]:
        """By title. A first try warms the disk and any cache, and a command that fails in it is left out."""
        working = {}
        for title, command in commands.items():
            with self.attempt(title):
                once(corpus, command)
                working[title] = command
        timings = race([(corpus, command) for command in working.values()], self.runs, _SECONDS_PER_RACE)
        return dict(zip(working, timings, strict=True))

    def against(self, corpus: Corpus, ours: dict[str, Command], *peers: Peer) -> None:
        """A row for each of our commands, by its title, against each peer."""
        timings = self.race(corpus, {peer.name: peer.command for peer in peers} | ours)
        for peer in peers:
            for work in ours:
                if work in timings and peer.name in timings:
                    peer_row(work, timings[work], peer.name, timings[peer.name].seconds, peer.goal)


def peer_row(work: str, ours: Timing, peer: str, peers_seconds: float, goal: float | None) -> None:
    ratio = ours.seconds / peers_seconds
    figures = (f"{ours.seconds:.3f}", f"{ours.megabytes:.0f}", peer, f"{peers_seconds:.3f}", f"{ratio:.2f}")
    print_row(work, *figures, goal_cell(ratio, goal))


def goal_cell(figure: float, goal: float | None) -> str:
    if goal is None:
        return ""
    return f"{goal:g}, missed" if figure > goal else f"{goal:g}"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
