"""One rule of each of the costlier guard kinds for the main corpus, and the same import contracts for both tools."""

import json
from typing import NamedTuple

from tools.bench import corpora, peers
from tools.bench.branches import BRANCH_FILES, CHECK, adopted
from tools.bench.corpora import Corpus
from tools.bench.table import Bench, Peer
from tools.bench.timing import Command

TABLES = {
    "pattern": 'language = "python"\npattern = "cast($$$)"',
    "imports": 'include = ["homeassistant/components/"]\nforbid = ["requests", "typing"]',
    "dependencies": 'include = ["homeassistant/"]\noptional = ["a*"]',
    "schema": 'include = ["manifest.json"]\nschema.required = ["domain", "codeowners", "iot_class"]',
    "names": "include = [\"*.py\"]\nregex = '^(CONF_\\w+) ='",
    "lint": 'artifacts = ["/lint.sarif"]',
}


class Contract(NamedTuple):
    """One rule on imports, as each of the two tools has it."""

    corpus: str
    package: str
    title: str
    table: str
    for_import_linter: str


def _forbidden(corpus: str, source: str, target: str) -> Contract:
    table = f'include = ["/{source.replace(".", "/")}/"]\nforbid = ["{target}"]\ntransitive = true'
    theirs = f"type = forbidden\nsource_modules = {source}\nforbidden_modules = {target}"
    return Contract(corpus, source.partition(".")[0], "transitive `forbid`", table, theirs)


def _cycles(corpus: str, package: str) -> Contract:
    table = f'include = ["/{package}/"]\ncycles = true'
    return Contract(corpus, package, "`cycles`", table, f"type = acyclic_siblings\nancestors = {package}")


CONTRACTS = [
    _forbidden("medium", "django.utils", "django.db"),
    _cycles("medium", "django"),
    _forbidden("main", "homeassistant.helpers", "sqlalchemy"),
    _cycles("main", "homeassistant"),
]


def time_kinds(bench: Bench) -> None:
    corpus = corpora.published("main", bench.scratch)
    for kind, table in TABLES.items():
        work = f"main: branch, `{kind}` alone"
        with bench.attempt(work):
            _branch_with_rule(corpus, kind, table)
            check = Command([*CHECK, "--artifacts"], corpus.drop_cache, (0, 1))
            bench.against(corpus, {work: check}, Peer("ruff", peers.RUFF))


def time_contracts(bench: Bench) -> None:
    for contract in CONTRACTS:
        work = f"{contract.corpus}: branch, warm, {contract.title}"
        with bench.attempt(work):
            corpus = corpora.published(contract.corpus, bench.scratch)
            _branch_with_rule(corpus, "imports", contract.table)
            theirs = peers.import_linter(bench.scratch, contract.package, contract.for_import_linter)
            bench.against(corpus, {work: Command(CHECK, statuses=(0, 1))}, Peer("import-linter", theirs, 1))


def _branch_with_rule(corpus: Corpus, kind: str, table: str) -> None:
    """The artifacts are written again after the branch's edits, since a report may not be older than those."""
    corpus.restart()
    (corpus.root / "ratchet.toml").write_text(f"[rules.{kind}]\n{table}\n")
    if "artifacts" in table:
        _write_artifacts(corpus)
    adopted(corpus).add_debt(BRANCH_FILES)
    if "artifacts" in table:
        _write_artifacts(corpus)
    corpus.commit()
    corpus.settle()


def _write_artifacts(corpus: Corpus) -> None:
    """A report with one result in each of 2,000 files."""
    places = [{"artifactLocation": {"uri": path}, "region": {"startLine": 1}} for path in corpus.sources()[:2000]]
    results = [{"ruleId": "A1", "locations": [{"physicalLocation": place}]} for place in places]
    (corpus.root / "lint.sarif").write_text(json.dumps({"runs": [{"results": results}]}))
