"""The table of results, printed as Markdown one row at a time."""

from pathlib import Path
from typing import NamedTuple

from tools.bench.corpora import Corpus
from tools.bench.timing import Command, Timing, race

HEADER = "| work | seconds | MB | peer | seconds | ratio | goal |\n|---|---:|---:|---|---:|---:|---|"


class Bench(NamedTuple):
    scratch: Path
    """Where the corpora are kept between runs."""
    runs: int

    def against(self, corpus: Corpus, peer: str, theirs: Command, goal: float | None, ours: dict[str, Command]) -> None:
        """A row for each of our commands, by its title."""
        reference, *timings = race(self.runs, *((corpus, command) for command in (theirs, *ours.values())))
        for work, timing in zip(ours, timings, strict=True):
            row(work, timing, peer, reference.seconds, goal)


def row(work: str, ours: Timing, peer: str, peers_seconds: float, goal: float | None) -> None:
    """`goal` is the highest ratio that the project aims at."""
    ratio = ours.seconds / peers_seconds
    if goal is None:
        verdict = ""
    elif ratio > goal:
        verdict = f"{goal:g}, missed"
    else:
        verdict = f"{goal:g}"
    figures = f"{ours.seconds:.3f} | {ours.megabytes:.0f} | {peer} | {peers_seconds:.3f} | {ratio:.2f}"
    print(f"| {work} | {figures} | {verdict} |", flush=True)
