"""The tools that ratchet is timed against, set to look for the same things."""

import json
from pathlib import Path

from tools.bench.timing import Command
from tools.oracles.packages import install_node_tools

FALLOW = "fallow@3.3.0"
BARE_PYTHON = Command(["python", "-c", "pass"])
GIT_STATUS = Command(["git", "status"])
_BANNED = 'lint.flake8-tidy-imports.banned-api = {"typing.cast" = {msg = "cast"}, "os.environ" = {msg = "env"}}'
_SELECTED = ("--isolated", "--select=TID251,PGH003,PGH004", "--config", _BANNED)
RUFF = Command(["ruff", "check", "--no-cache", "--quiet", "--output-format=concise", *_SELECTED], statuses=(0, 1))

_RULES: dict[str, list[object]] = {
    "python": [
        {"pattern": "cast($$$)"},
        {"kind": "comment", "regex": "noqa|type: ignore|pylint: disable"},
        {"any": [{"pattern": "os.environ"}, {"pattern": "os.getenv($$$)"}]},
    ],
    "typescript": [
        {"kind": "as_expression"},
        {"kind": "comment", "regex": "eslint-disable|@ts-"},
        {"pattern": "process.env"},
    ],
}
_RULES["tsx"] = _RULES["typescript"]


def ast_grep() -> Command:
    """Three rules for each language: casts, suppression comments and environment reads."""
    rules = [
        json.dumps({"id": f"{language}-{index}", "language": language, "rule": rule})
        for language, listed in _RULES.items()
        for index, rule in enumerate(listed)
    ]
    return Command(["ast-grep", "scan", "--json=stream", "--inline-rules", "\n---\n".join(rules)])


def complexipy(scratch: Path) -> Command:
    cache = scratch / "complexipy"
    return Command(["complexipy", ".", "--diff", "main", "--failed", "--cache-dir", str(cache)], statuses=(0, 1))


def fallow(scratch: Path) -> Command:
    launcher = install_node_tools(scratch, FALLOW, [FALLOW]) / ".bin" / "fallow"
    return Command([str(launcher), "audit", "--base", "main", "--no-cache", "--quiet"], statuses=(0, 1))


def import_linter(scratch: Path, package: str, contract: str) -> Command:
    """With its cache on."""
    settings = scratch / "importlinter.ini"
    head = f"[importlinter]\nroot_package = {package}\ninclude_external_packages = True\n"
    settings.write_text(f"{head}[importlinter:contract:timed]\nname = timed\n{contract}\n", encoding="utf-8")
    cache = scratch / f"importlinter-{package}"
    return Command(["lint-imports", "--config", str(settings), "--cache-dir", str(cache)], statuses=(0, 1))
