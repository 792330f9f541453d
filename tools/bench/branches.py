"""Brings a corpus into the state in which it is timed."""

import json
from collections.abc import Sequence

from tools.bench.corpora import Corpus
from tools.bench.timing import Command, WrongResult, once

BRANCH_FILES = 20
CHECK = ("ratchet", "check", "--base", "main")
INIT = Command(["ratchet", "init"])

Error = tuple[str, str]
"""A path and a rule."""


def adopted(corpus: Corpus, more_rules: str = "") -> Corpus:
    """With the configuration and baselines on `main`, and a branch checked out."""
    once(corpus, INIT)
    if more_rules:
        corpus.append("ratchet.toml", more_rules)
        once(corpus, INIT)
    corpus.branch()
    return corpus


def cold_check(corpus: Corpus, status: int = 1) -> Command:
    return Command(CHECK, corpus.drop_cache, (status,))


def add_debt(corpus: Corpus, count: int = BRANCH_FILES) -> list[Error]:
    """A cast and a suppression in each of some files."""
    return [(path, rule) for path in corpus.add_debt(count) for rule in ("suppressions", "type-assertions")]


def commit_and_confirm(corpus: Corpus, expected: Sequence[Error]) -> None:
    corpus.commit()
    confirm(corpus, expected)


def confirm(corpus: Corpus, expected: Sequence[Error]) -> None:
    """A check must name exactly these errors, besides the long files that the branch made longer."""
    corpus.settle()
    verdict = json.loads(once(corpus, Command([*CHECK, "--format=json"], statuses=(1,))).output)
    errors = [finding for finding in verdict["findings"] if finding["severity"] == "error"]
    found = [(error["path"], error["rule"]) for error in errors if error["rule"] != "line-cap"]
    if sorted(found) != sorted(expected):
        raise WrongResult(f"wrong findings: {set(found) ^ set(expected)}")
