"""Much input for one command."""

from functools import partial

from tools.bench.branches import CHECK, INIT
from tools.bench.corpora import Corpus
from tools.bench.shapes.jobs import Job, Shape
from tools.bench.shapes.texts import casts, modules, numbered, rule, with_one_more_cast
from tools.bench.timing import program

_FORMATS = ("text", "json", "sarif", "gitlab", "markdown")
_FINDS_VAR = """
import re
for number, line in enumerate(open("a.js"), 1):
    for match in re.finditer(r"var (\\w+)", line):
        print(f"a.js:{number}:{match.start() + 1}: V1 {match[1]} is declared with var")
"""


def _on_files(command: str, count: int) -> Job:
    return Job(modules(count), {}, ["ratchet", *command.split()], status=0)


def _by_owner(count: int) -> Job:
    files = modules(count)
    owners = "".join(f"/{path} @team-{n % 50}\n" for n, path in enumerate(files))
    return Job(files | {"CODEOWNERS": owners}, {}, ["ratchet", "status", "--by", "owner"], status=0)


def _prune(count: int) -> Job:
    files = modules(count)
    return Job(with_one_more_cast(files), files, ["ratchet", "prune", "--base", "main"], status=0)


def _accept(count: int) -> Job:
    files = modules(count)
    return Job(files, with_one_more_cast(files), ["ratchet", "accept", "--base", "main", "--reason=agreed"], status=0)


def _init(count: int) -> Job:
    def forget(corpus: Corpus) -> None:
        corpus.git("rm", "--quiet", "-r", "ratchet.toml", "baselines")
        corpus.commit()

    return Job(modules(count), {}, INIT.words, status=0, then=forget)


def _findings(form: str, count: int) -> Job:
    return Job(rule("type-assertions"), {"a.py": casts("v", count)}, [*CHECK, f"--format={form}"])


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
    Shape("`check --all` on {} files", 3000, partial(_on_files, "check --all")),
    Shape("`init` on {} files", 2000, _init),
    Shape("`prune` on {} changed files", 1000, _prune),
    Shape("`accept` on {} changed files", 1000, _accept),
    Shape("`report` on {} files", 2000, partial(_on_files, "report")),
    Shape("`status --by owner` on {} files and patterns", 2000, _by_owner),
    Shape("`history` with `cycles` on 2,000 files, {} commits", 1000, _history_of_cycles),
    Shape("`run` with {} findings", 20_000, partial(_run, "\n")),
    Shape("`run` with {} findings on one line", 20_000, partial(_run, " ")),
    *(Shape(f"{{}} findings as `{form}`", 10_000, partial(_findings, form)) for form in _FORMATS),
)
