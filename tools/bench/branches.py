"""Brings a corpus into the state in which it is timed."""

import json

from tools.bench.corpora import Corpus
from tools.bench.timing import Command, once

BRANCH_FILES = 20
CHECK = ("ratchet", "check", "--base", "main")


def adopted(corpus: Corpus) -> Corpus:
    """With the configuration and baselines on `main`, and a branch checked out."""
    once(corpus, Command(["ratchet", "init"]))
    corpus.branch()
    return corpus


def cold_check(corpus: Corpus, status: int = 1) -> Command:
    return Command(CHECK, corpus.drop_cache, (status,))


def add_debt(corpus: Corpus, count: int = BRANCH_FILES, commit: bool = True) -> None:
    """Stops the benchmark unless a check names exactly that debt."""
    expected = [(path, rule) for path in corpus.add_debt(count) for rule in ("suppressions", "type-assertions")]
    if commit:
        corpus.commit()
    else:
        corpus.git("add", "--all")
    corpus.settle()
    verdict = json.loads(once(corpus, Command([*CHECK, "--format=json"], statuses=(1,))).output)
    errors = [finding for finding in verdict["findings"] if finding["severity"] == "error"]
    found = sorted((error["path"], error["rule"]) for error in errors if error["rule"] != "line-cap")
    if found != expected:
        raise SystemExit(f"wrong findings: {set(found) ^ set(expected)}")
