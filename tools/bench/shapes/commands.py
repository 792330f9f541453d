"""Much input for one command."""

from functools import partial

from tools.bench.corpora import Corpus
from tools.bench.shapes.jobs import Job, Shape
from tools.bench.shapes.texts import modules, numbered, rule
from tools.bench.timing import program

_FINDS_VAR = """
import re
for number, line in enumerate(open("a.js"), 1):
    for match in re.finditer(r"var (\\w+)", line):
        print(f"a.js:{number}:{match.start() + 1}: V1 {match[1]} is declared with var")
"""


def _check_all(count: int) -> Job:
    return Job(modules(count), {}, ["ratchet", "check", "--all"], status=0)


def _history_of_cycles(commits: int) -> Job:
    """2,000 files in circles of ten. Each commit adds an import to three of them."""
    files = {f"app/m{n}.py": f"import app.m{n - n % 10 + (n + 1) % 10}\n" for n in range(2000)}
    words = ["ratchet", "history", "history", f"--limit={commits}", "--format=json"]
    add_history = partial(Corpus.add_history, commits=commits, addition="import app.m@\n")
    return Job(rule("imports", "cycles = true") | files, {}, words, status=0, then=add_history)


def _run(separator: str, count: int) -> Job:
    """A file of statements that are findings, to which the branch adds one."""
    statements = numbered(f"var v@ = @;{separator}", count)
    words = ["ratchet", "run", "--base", "main", "--", program("python"), "-c", _FINDS_VAR]
    return Job({"a.js": statements}, {"a.js": f"var added;{separator}{statements}"}, words)


SHAPES = (
    Shape("`check --all` on {} files", 10_000, _check_all),
    Shape("`history` with `cycles` on 2,000 files, {} commits", 1000, _history_of_cycles),
    Shape("`run` with {} findings", 50_000, partial(_run, "\n")),
    Shape("`run` with {} findings on one line", 50_000, partial(_run, " ")),
)
