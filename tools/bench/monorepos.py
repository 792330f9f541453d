"""A branch in a TypeScript workspace, and one in a repository of many configurations."""

from tools.bench import corpora, peers
from tools.bench.branches import CHECK, add_debt, adopted, cold_check, commit_and_confirm
from tools.bench.shapes.texts import casts
from tools.bench.table import Bench, Peer
from tools.bench.timing import Command

_PACKAGES = 200
_PACKAGE_RULES = ("line-cap", "suppressions", "blanket-suppressions", "env-vars", "type-assertions", "tool-settings")


def typescript(bench: Bench) -> None:
    rules = "[rules.complexity]\n[rules.imports]\ncycles = true\n"
    corpus = adopted(corpora.published("monorepo", bench.scratch), rules)
    commit_and_confirm(corpus, add_debt(corpus))
    ours = {"monorepo: branch, with `complexity` and `cycles`": cold_check(corpus)}
    bench.against(corpus, ours, Peer("fallow", peers.fallow(bench.scratch), 0.33))


def many_packages(bench: Bench) -> None:
    files = {}
    for package in range(_PACKAGES):
        files[f"packages/p{package}/ratchet.toml"] = "".join(f"[rules.{rule}]\n" for rule in _PACKAGE_RULES)
        files[f"packages/p{package}/pyproject.toml"] = f'[project]\nname = "p{package}"\n'
        files |= {f"packages/p{package}/src/m{n}.py": casts(f"p{package}_m{n}", 3) for n in range(10)}
    corpus = adopted(corpora.written("packages", bench.scratch, files))
    corpus.append("packages/p7/src/m0.py", "added = cast(int, 1)\n")
    commit_and_confirm(corpus, [("packages/p7/src/m0.py", "type-assertions")])
    ours = {f"root of {_PACKAGES} configurations, one package changed": cold_check(corpus)}
    alone = Command(CHECK, corpus.drop_cache, (1,), folder="packages/p7")
    bench.against(corpus, ours, Peer("that package alone", alone, 1.3))
