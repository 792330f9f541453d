"""The peak memory of files just below the limit of size."""

from collections.abc import Callable

from tools.bench.shapes.jobs import Job, prepared
from tools.bench.table import Bench, goal_cell, print_row
from tools.bench.timing import once

HEADER = "| work | CPU seconds | MB | limit |\n|---|---:|---:|---|"
_LIMIT = 400
_BYTES = 9_000_000


def measure_all(bench: Bench) -> None:
    for work, job in _JOBS.items():
        if bench.only in work:
            with bench.attempt(work):
                timing = once(*prepared(job(), "memory", bench.scratch))
                limit = goal_cell(timing.megabytes, _LIMIT)
                print_row(work, f"{timing.cpu_seconds:.2f}", f"{timing.megabytes:.0f}", limit)


def _filled(template: str) -> str:
    """Nine megabytes of the template, with a new number in place of each `#`."""
    pieces: list[str] = []
    size = 0
    while size < _BYTES:
        pieces.append(template.replace("#", str(len(pieces))))
        size += len(pieces[-1])
    return "".join(pieces)


def _python_data() -> Job:
    rows = _filled('    {"id": #, "name": "row #", "tags": [1, 2, 3], "at": (1.5, -2)},\n')
    return Job(base={}, head={"data.py": f'import os\n\nTOKEN = os.environ["TOKEN"]\nROWS = [\n{rows}]\n'})


def _minified_script() -> Job:
    functions = _filled("function f#(a,b){return a?b[#]+g(a,{k:1}):[a,b,#]}")
    return Job(base={}, head={"bundle.js": f"{functions}var token=process.env.TOKEN;"})


_JOBS: dict[str, Callable[[], Job]] = {
    "one env read in a 9 MB Python data file": _python_data,
    "one env read in a 9 MB minified script": _minified_script,
}
