"""Large jobs against a tenth of the same job. Each builder takes the factor 1 or 10."""

from collections.abc import Callable
from pathlib import Path

from tools.bench import corpora
from tools.bench.branches import add_debt, adopted, cold_check
from tools.bench.corpora import Corpus
from tools.bench.table import Bench, row
from tools.bench.timing import Command, once, race

Builder = Callable[[Path, int], tuple[Corpus, Command]]


def time_all(bench: Bench) -> None:
    against_a_tenth(bench, "branch that moves and edits 5,000 files", _moved)
    against_a_tenth(bench, "`check --all`, cold, on ten copies of Django", _copies)
    against_a_tenth(bench, "branch with a baseline of 20,000 files", _entries)
    against_a_tenth(bench, "branch on a file of 20,000 casts", _sites)


def against_a_tenth(bench: Bench, work: str, build: Builder) -> None:
    jobs = [build(bench.scratch, 1), build(bench.scratch, 10)]
    for corpus, _ in jobs:
        corpus.settle()
    tenth, whole = race(bench.runs, *jobs)
    row(work, whole, f"a tenth of it ({tenth.megabytes:.0f} MB)", tenth.seconds, 10)


def _casts(stem: str, count: int) -> str:
    return "from typing import cast\n" + "".join(f"{stem}_{n} = cast(int, {stem}({n}))\n" for n in range(count))


def _moved(scratch: Path, factor: int) -> tuple[Corpus, Command]:
    files = {f"old/p{n % 100}/m{n}.py": _casts(f"v{n}", 3) + "x = 1\n" * 9 for n in range(500 * factor)}
    corpus = adopted(corpora.written(f"moved-{factor}", scratch, files))
    corpus.git("mv", "old", "new")
    for file in (corpus.root / "new").rglob("*.py"):
        file.write_text("import new\n" + file.read_text())
    corpus.commit()
    once(corpus, Command(["ratchet", "prune"]))
    corpus.commit()
    return corpus, cold_check(corpus, status=0)


def _copies(scratch: Path, factor: int) -> tuple[Corpus, Command]:
    corpus = adopted(corpora.published("medium", scratch, factor))
    return corpus, Command(["ratchet", "check", "--all"], corpus.drop_cache)


def _entries(scratch: Path, factor: int) -> tuple[Corpus, Command]:
    files = {f"p{n % 100}/m{n}.py": _casts("v", 1) for n in range(2000 * factor)}
    corpus = adopted(corpora.written(f"entries-{factor}", scratch, files))
    add_debt(corpus)
    return corpus, cold_check(corpus)


def _sites(scratch: Path, factor: int) -> tuple[Corpus, Command]:
    corpus = adopted(corpora.written(f"sites-{factor}", scratch, {"a.py": _casts("v", 2000 * factor)}))
    add_debt(corpus, 1)
    return corpus, cold_check(corpus)
