"""Large jobs against a tenth of the same job, in CPU time."""

from tools.bench.shapes import commands, files, kinds
from tools.bench.shapes.jobs import Shape, prepared
from tools.bench.table import Bench, goal_cell, print_row
from tools.bench.timing import race

HEADER = "| work | CPU seconds | MB | at a tenth | ratio | goal |\n|---|---:|---:|---:|---:|---|"
_GOAL = 12
_SECONDS_PER_RACE = 1


def time_all(bench: Bench) -> None:
    for shape in (*files.SHAPES, *kinds.SHAPES, *commands.SHAPES):
        work = shape.title.format(f"{shape.size:,}")
        if bench.only in work:
            with bench.attempt(work):
                _against_a_tenth(bench, work, shape)


def _against_a_tenth(bench: Bench, work: str, shape: Shape) -> None:
    small = prepared(shape.job(shape.size // 10), "tenfold-small", bench.scratch)
    large = prepared(shape.job(shape.size), "tenfold-large", bench.scratch)
    tenth, whole = race([small, large], bench.runs, _SECONDS_PER_RACE)
    ratio = whole.cpu_seconds / tenth.cpu_seconds
    figures = (f"{whole.cpu_seconds:.2f}", f"{whole.megabytes:.0f}", f"{tenth.cpu_seconds:.2f}", f"{ratio:.1f}")
    print_row(work, *figures, goal_cell(ratio, _GOAL))
