"""The default rules on each corpus, and `history`."""

import json
import shutil

from tools.bench import corpora, peers
from tools.bench.branches import add_debt, adopted, cold_check
from tools.bench.table import Bench
from tools.bench.timing import Command, once

_CHECK_ALL = ("ratchet", "check", "--all")


def default_rules(name: str, bench: Bench) -> None:
    """Only the main corpus has goals against `git status` and ruff: on the others, start-up outweighs the work."""
    corpus = corpora.published(name, bench.scratch)
    corpus.settle()

    def forget() -> None:
        corpus.drop_cache()
        shutil.rmtree(corpus.root / "baselines", ignore_errors=True)
        (corpus.root / "ratchet.toml").unlink(missing_ok=True)

    cold = {
        f"{name}: `init`, cold": Command(["ratchet", "init"], forget),
        f"{name}: `check --all`, cold": Command(_CHECK_ALL, corpus.drop_cache),
    }
    bench.against(corpus, "ast-grep", peers.ast_grep(), 0.3, cold)

    corpus.branch()
    corpus.settle()
    warm = {
        f"{name}: `check --all`, warm": Command(_CHECK_ALL),
        f"{name}: `prune`, warm": Command(["ratchet", "prune"]),
        f"{name}: `status`, warm": Command(["ratchet", "status"]),
    }
    bench.against(corpus, "git status", peers.GIT_STATUS, 3 if name == "main" else None, warm)

    add_debt(corpus)
    branch = {f"{name}: branch, cold": cold_check(corpus)}
    if name == "typescript":
        bench.against(corpus, "ast-grep", peers.ast_grep(), None, branch)
    else:
        bench.against(corpus, "ruff", peers.RUFF, 0.33 if name == "main" else None, branch)


def small(bench: Bench) -> None:
    corpus = adopted(corpora.published("small", bench.scratch))
    add_debt(corpus, 3, commit=False)
    staged = Command(["ratchet", "check", "--staged"], corpus.drop_cache, (1,))
    bench.against(corpus, "import pygit2", peers.PYGIT2, 1.3, {"small: `check --staged`, cold": staged})
    flags = {f"`{flag}`": Command(["ratchet", flag]) for flag in ("--help", "--version")}
    bench.against(corpus, "import pygit2", peers.PYGIT2, 0.6, flags)


def history(bench: Bench) -> None:
    corpus = adopted(corpora.published("medium", bench.scratch))
    corpus.add_history(1000)
    words = ["ratchet", "history", "history", "--limit=1001", "--format=json"]
    commits = json.loads(once(corpus, Command(words)).output)["commits"]
    if commits[-1]["totals"]["type-assertions"] - commits[0]["totals"]["type-assertions"] != 3000:
        raise SystemExit("the history does not show the 3,000 casts that were added")
    timed = {
        "medium: `history`, 1,000 commits, cold": Command(words, corpus.drop_cache),
        "the same, warm": Command(words),
    }
    bench.against(corpus, "`git log -p`", Command(["git", "log", "-p", "main..history"]), None, timed)
