"""The default rules on each corpus, and `history`."""

import json
import shutil

from tools.bench import corpora, peers
from tools.bench.branches import INIT, add_debt, adopted, cold_check, commit_and_confirm, confirm
from tools.bench.table import Bench, Peer
from tools.bench.timing import Command, WrongResult, once

WHOLE_TREE_GOALS = {"main": 0.3, "typescript": 0.3, "long-files": 0.3, "generated": 0.5}
"""Against ast-grep, by corpus."""

_CHECK_ALL = ("ratchet", "check", "--all")
_NEW_ENV_VAR = 'import os\nBENCHMARKED = os.environ["BENCHMARKED"]\n'
_TANGLED = "def tangled(value):\n" + "".join(f"    if value == {n}:\n        return {n}\n" for n in range(40))


def main_branch(bench: Bench) -> None:
    corpus = adopted(corpora.published("main", bench.scratch))
    commit_and_confirm(corpus, add_debt(corpus))
    bench.against(corpus, {"main: branch": cold_check(corpus)}, Peer("ruff", peers.RUFF, 0.33))


def new_env_var(bench: Bench) -> None:
    corpus = adopted(corpora.published("main", bench.scratch))
    errors = add_debt(corpus)
    path, _ = errors[0]
    corpus.append(path, _NEW_ENV_VAR)
    commit_and_confirm(corpus, [*errors, (path, "env-vars")])
    bench.against(corpus, {"main: branch that adds an env var": cold_check(corpus)}, Peer("ruff", peers.RUFF, 0.5))


def function_rules(bench: Bench) -> None:
    corpus = adopted(corpora.published("main", bench.scratch), "[rules.complexity]\n[rules.function-length]\n")
    errors = add_debt(corpus)
    path, _ = errors[0]
    corpus.append(path, _TANGLED)
    commit_and_confirm(corpus, [*errors, (path, "complexity"), (path, "function-length")])
    ours = {"main: branch, with `complexity` and `function-length`": cold_check(corpus)}
    bench.against(corpus, ours, Peer("ruff", peers.RUFF, 0.5), Peer("complexipy", peers.complexipy(bench.scratch), 0.1))


def long_files_branch(bench: Bench) -> None:
    corpus = adopted(corpora.published("long-files", bench.scratch))
    commit_and_confirm(corpus, add_debt(corpus))
    bench.against(corpus, {"long-files: branch": cold_check(corpus)}, Peer("ruff", peers.RUFF, 0.6))


def small(bench: Bench) -> None:
    corpus = adopted(corpora.published("small", bench.scratch))
    corpus.settle()
    unchanged = {"small: `check`, nothing changed": cold_check(corpus, status=0)}
    bench.against(corpus, unchanged, Peer("python -c pass", peers.BARE_PYTHON, 6))

    errors = add_debt(corpus, 3)
    corpus.git("add", "--all")
    confirm(corpus, errors)
    ours = {
        "small: `check --staged`": Command(["ratchet", "check", "--staged"], corpus.drop_cache, (1,)),
        "`--help`": Command(["ratchet", "--help"]),
    }
    bench.against(corpus, ours, Peer("python -c pass", peers.BARE_PYTHON))


def whole_tree(name: str, bench: Bench) -> None:
    corpus = corpora.published(name, bench.scratch)
    corpus.settle()

    def forget() -> None:
        corpus.drop_cache()
        shutil.rmtree(corpus.root / "baselines", ignore_errors=True)
        (corpus.root / "ratchet.toml").unlink(missing_ok=True)

    ours = {
        f"{name}: `init`": Command(INIT.words, forget),
        f"{name}: `check --all`": Command(_CHECK_ALL, corpus.drop_cache),
    }
    against = [Peer("ast-grep", peers.ast_grep(), WHOLE_TREE_GOALS[name])]
    if name != "typescript":
        against.append(Peer("ruff", peers.RUFF))
    bench.against(corpus, ours, *against)


def warm(bench: Bench) -> None:
    corpus = adopted(corpora.published("main", bench.scratch))
    corpus.settle()
    ours = {
        "main: `check --all`, warm": Command(_CHECK_ALL),
        "main: `prune`, warm": Command(["ratchet", "prune"]),
        "main: `status`, warm": Command(["ratchet", "status"]),
    }
    bench.against(corpus, ours, Peer("git status", peers.GIT_STATUS, 3))


def history(bench: Bench) -> None:
    corpus = adopted(corpora.published("medium", bench.scratch))
    corpus.add_history(1000)
    words = ["ratchet", "history", "history", "--limit=1001", "--format=json"]
    commits = json.loads(once(corpus, Command(words)).output)["commits"]
    if commits[-1]["totals"]["type-assertions"] - commits[0]["totals"]["type-assertions"] != 3000:
        raise WrongResult("the history does not show the 3,000 casts that were added")
    ours = {
        "medium: `history`, 1,000 commits": Command(words, corpus.drop_cache),
        "medium: `history`, 1,000 commits, warm": Command(words),
    }
    bench.against(corpus, ours, Peer("git log -p", Command(["git", "log", "-p", "main..history"])))
