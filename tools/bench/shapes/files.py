"""Branches of many files, or of large ones, under the default rules."""

from tools.bench.shapes.jobs import Job, Shape
from tools.bench.shapes.texts import casts, modules, numbered


def _moved(count: int) -> Job:
    old = modules(count, "old")
    new = {path: f"import new\n{text}" for path, text in modules(count, "new").items()}
    return Job(old, dict.fromkeys(old) | new)


def _casts_in_one_file(count: int) -> Job:
    return Job({"a.py": casts("v", count)}, {"a.py": casts("v", count + 1)})


def _split(lines: int) -> Job:
    line = "value_@ = compute(@)\n"
    parts = {f"part{start}.py": numbered(line, min(750, lines - start), start) for start in range(0, lines, 750)}
    return Job({"long.py": numbered(line, lines)}, {"long.py": None, **parts}, status=0)


SHAPES = (
    Shape("branch that moves and edits {} files", 5000, _moved),
    Shape("a file of {} casts", 20_000, _casts_in_one_file),
    Shape("a file of {} lines, split into parts of 750", 100_000, _split),
)
