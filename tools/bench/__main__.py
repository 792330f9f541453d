"""Prints ratios and peak memory as a Markdown table. It stops if a check's findings are not the expected ones."""

import argparse
import compileall
import json
import os
import platform
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import ratchets
from tools.bench import corpora, guards, peers
from tools.bench.corpora import Corpus
from tools.bench.timing import Command, Timing, once, race

BRANCH_FILES = 20


class Benchmark:
    def __init__(self, scratch: Path, runs: int) -> None:
        self.scratch, self.runs = scratch, runs

    def row(self, work: str, ours: Timing, peer: str, theirs: Timing, goal: float | None) -> None:
        ratio = ours.seconds / theirs.seconds
        verdict = "" if goal is None else f"{goal:g}" + ", missed" * (ratio > goal)
        figures = f"{ours.seconds:.3f} | {ours.megabytes:.0f} | {peer} | {theirs.seconds:.3f} | {ratio:.2f}"
        print(f"| {work} | {figures} | {verdict} |", flush=True)

    def against(self, corpus: Corpus, peer: str, theirs: Command, goal: float | None, ours: dict[str, Command]) -> None:
        reference, *timings = race(self.runs, *((corpus, command) for command in (theirs, *ours.values())))
        for work, timing in zip(ours, timings, strict=True):
            self.row(work, timing, peer, reference, goal)

    def corpus(self, name: str) -> None:
        corpus = corpora.published(name, self.scratch)
        corpus.settle()

        def forget() -> None:
            corpus.drop_cache()
            shutil.rmtree(corpus.root / "baselines", ignore_errors=True)
            (corpus.root / "ratchet.toml").unlink(missing_ok=True)

        everything = ["ratchet", "check", "--all"]
        cold = {
            f"{name}: `init`, cold": Command(["ratchet", "init"], forget),
            f"{name}: `check --all`, cold": Command(everything, corpus.drop_cache),
        }
        self.against(corpus, "ast-grep", peers.ast_grep(), 0.5, cold)
        corpus.branch()
        corpus.settle()
        warm = {"check --all": everything, "prune": ["ratchet", "prune"], "status": ["ratchet", "status"]}
        timed = {f"{name}: `{work}`, warm": Command(words) for work, words in warm.items()}
        self.against(corpus, "git status", peers.GIT_STATUS, 3 if name == "main" else None, timed)
        _add_debt(corpus)
        peer, theirs = ("ast-grep", peers.ast_grep()) if name == "typescript" else ("ruff", peers.RUFF)
        self.against(corpus, peer, theirs, 0.5 if name == "main" else None, {f"{name}: branch, cold": _branch(corpus)})

    def small(self) -> None:
        corpus = _adopted(corpora.published("small", self.scratch))
        _add_debt(corpus, 3, commit=False)
        staged = Command(["ratchet", "check", "--staged"], corpus.drop_cache, (1,))
        self.against(corpus, "import pygit2", peers.PYGIT2, 1.3, {"small: `check --staged`, cold": staged})
        flags = {f"`{flag}`": Command(["ratchet", flag]) for flag in ("--help", "--version")}
        self.against(corpus, "import pygit2", peers.PYGIT2, 0.6, flags)

    def scaling(self) -> None:
        def casts(stem: str, count: int) -> str:
            return "from typing import cast\n" + "".join(f"{stem}_{n} = cast(int, {stem}({n}))\n" for n in range(count))

        def moved(factor: int) -> tuple[Corpus, Command]:
            files = {f"old/p{n % 100}/m{n}.py": casts(f"v{n}", 3) + "x = 1\n" * 9 for n in range(500 * factor)}
            corpus = _adopted(corpora.written(f"moved-{factor}", self.scratch, files))
            corpus.git("mv", "old", "new")
            for file in (corpus.root / "new").rglob("*.py"):
                file.write_text("import new\n" + file.read_text())
            corpus.commit()
            once(corpus, Command(["ratchet", "prune"]))
            corpus.commit()
            return corpus, _branch(corpus, 0)

        def copies(factor: int) -> tuple[Corpus, Command]:
            corpus = _adopted(corpora.published("medium", self.scratch, factor))
            return corpus, Command(["ratchet", "check", "--all"], corpus.drop_cache)

        def entries(factor: int) -> tuple[Corpus, Command]:
            files = {f"p{n % 100}/m{n}.py": casts("v", 1) for n in range(2000 * factor)}
            corpus = _adopted(corpora.written(f"entries-{factor}", self.scratch, files))
            _add_debt(corpus)
            return corpus, _branch(corpus)

        def sites(factor: int) -> tuple[Corpus, Command]:
            corpus = _adopted(corpora.written(f"sites-{factor}", self.scratch, {"a.py": casts("v", 2000 * factor)}))
            _add_debt(corpus, 1)
            return corpus, _branch(corpus)

        builders: dict[str, Callable[[int], tuple[Corpus, Command]]] = {
            "branch that moves and edits 5,000 files": moved,
            "`check --all`, cold, on ten copies of Django": copies,
            "branch with a baseline of 20,000 files": entries,
            "branch on a file of 20,000 casts": sites,
        }
        for work, build in builders.items():
            pair = build(1), build(10)
            for corpus, _ in pair:
                corpus.settle()
            tenth, whole = race(self.runs, *pair)
            self.row(work, whole, f"a tenth of it ({tenth.megabytes:.0f} MB)", tenth, 10)

    def guards(self) -> None:
        corpus = corpora.published("main", self.scratch)
        for kind, table in guards.TABLES.items():
            _with_rule(corpus, kind, table)
            check = Command([*_branch(corpus).words, "--artifacts"], corpus.drop_cache, (0, 1))
            self.against(corpus, "ruff", peers.RUFF, None, {f"main: branch, cold, `{kind}` alone": check})

    def imports(self) -> None:
        for name, package, title, table, contract in guards.CONTRACTS:
            corpus = _with_rule(corpora.published(name, self.scratch), "imports", table)
            check = Command(_branch(corpus).words, statuses=(0, 1))
            theirs = peers.import_linter(self.scratch, package, contract)
            self.against(corpus, "import-linter", theirs, 1, {f"{name}: branch, warm, {title}": check})

    def history(self) -> None:
        corpus = _adopted(corpora.published("medium", self.scratch))
        corpus.add_history(1000)
        words = ["ratchet", "history", "history", "--limit=1001", "--format=json"]
        commits = json.loads(once(corpus, Command(words)).output)["commits"]
        if commits[-1]["totals"]["type-assertions"] - commits[0]["totals"]["type-assertions"] != 3000:
            raise SystemExit("the history does not show the 3,000 casts that were added")
        timed = {
            "medium: `history`, 1,000 commits, cold": Command(words, corpus.drop_cache),
            "the same, warm": Command(words),
        }
        self.against(corpus, "`git log -p`", Command(["git", "log", "-p", "main..history"]), None, timed)


def _adopted(corpus: Corpus) -> Corpus:
    once(corpus, Command(["ratchet", "init"]))
    corpus.branch()
    return corpus


def _with_rule(corpus: Corpus, kind: str, table: str) -> Corpus:
    corpus.restart()
    (corpus.root / "ratchet.toml").write_text(f"[rules.{kind}]\n{table}\n")
    for path, text in guards.artifacts(corpus.sources()).items() if "artifacts" in table else ():
        (corpus.root / path).write_text(text)
    _adopted(corpus).add_debt(BRANCH_FILES)
    corpus.commit()
    corpus.settle()
    return corpus


def _branch(corpus: Corpus, status: int = 1) -> Command:
    return Command(["ratchet", "check", "--base", "main"], corpus.drop_cache, (status,))


def _add_debt(corpus: Corpus, count: int = BRANCH_FILES, commit: bool = True) -> None:
    """And see that a check names exactly that debt."""
    expected = [(path, rule) for path in corpus.add_debt(count) for rule in ("suppressions", "type-assertions")]
    corpus.commit() if commit else corpus.git("add", "--all")
    corpus.settle()
    findings = json.loads(once(corpus, Command([*_branch(corpus).words, "--format=json"], statuses=(1,))).output)[
        "findings"
    ]
    found = sorted((f["path"], f["rule"]) for f in findings if f["severity"] == "error" and f["rule"] != "line-cap")
    if found != expected:
        raise SystemExit(f"wrong findings: {set(found) ^ set(expected)}")


def main() -> None:
    parts = ["main", "typescript", "long-files", "generated", "small", "scaling", "guards", "imports", "history"]
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "ratchet-bench"))
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    args.scratch.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(ratchets.__file__).parent, quiet=1)
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}, median of {args.runs}\n")
    print("| work | seconds | MB | peer | seconds | ratio | goal |\n|---|---:|---:|---|---:|---:|---|")
    benchmark = Benchmark(args.scratch.resolve(), args.runs)
    for part in args.parts or parts:
        getattr(benchmark, part)() if hasattr(benchmark, part) else benchmark.corpus(part)


if __name__ == "__main__":
    main()
