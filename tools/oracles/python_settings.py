"""Hold what ratchet reads in the Python tools' settings to the real tools. Exits with 1 if any differ.

Each round writes random settings into a small project whose every file breaks the same rules, runs the tool, and
compares the findings with those that ratchet expects. The tables in `tool_settings/python/rules/` are compared too.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from ratchets.languages.source import Source
from ratchets.sites import Measured
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.governance import Governance
from ratchets.tool_settings.model import Configuration, Role, Setting, Settings, Tool, flag
from ratchets.tool_settings.python import coverage, flake8, mypy, pylint, pyright, pytest, ruff, ruff_rules, ty
from tools.oracles import random_settings
from tools.oracles.random_settings import SOURCES

Found = set[tuple[str, str]]
"""A file and a rule."""
Run = Callable[[str], str]

CODE = """import os
def test_one(a):
    return undefined_name; b = 1
def typed() -> int:
    return ""
l = lambda: 0
"""
SOURCE = r"(?m)^(?:\./)?([\w/]+\.py)"


class Folder(NamedTuple):
    """A folder on disk, as a snapshot."""

    root: Path

    @property
    def paths(self) -> Collection[str]:
        return {str(path.relative_to(self.root)) for path in self.root.rglob("*") if path.is_file()}

    @property
    def links(self) -> dict[str, str]:
        return {}

    def resolved(self, path: str) -> str | None:
        return path

    def source(self, path: str) -> Source | None:
        return Source(path, (self.root / path).read_bytes()) if (self.root / path).is_file() else None

    def scanned(self, paths: Iterable[str]) -> Measured:
        raise NotImplementedError


class Subject(NamedTuple):
    tool: Tool
    settings: Callable[[random.Random], dict[str, str]]
    commands: str
    finding: str
    """A regex for a file and, unless `rules` is empty, one of its values."""
    rules: dict[str, str]
    """By ratchet's name, the tool's."""
    code: str = CODE


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}


SUBJECTS = (
    Subject(
        ruff.Ruff(),
        random_settings.ruff,
        "ruff check --no-cache --output-format concise --config output-prefer-rule-codes=true",
        SOURCE + r":\d+:\d+: (\w+)",
        _same("F401", "F821", "E702", "E741", "E731", "ANN001", "D100", "ARG001"),
    ),
    Subject(
        flake8.Flake8(),
        random_settings.flake8,
        "flake8 --jobs 1",
        SOURCE + r":\d+:\d+: (\w+)",
        _same("F401", "F821", "F841", "E702", "E741", "E731", "E302", "E305"),
    ),
    Subject(
        pylint.Pylint(),
        random_settings.pylint,
        "pylint --persistent n --recursive y .",
        SOURCE + r":.*\(([\w-]+)\)$",
        _same("unused-import", "undefined-variable", "missing-module-docstring", "unreachable", "unused-argument"),
    ),
    Subject(
        mypy.Mypy(),
        random_settings.mypy,
        "mypy --cache-dir ../mypy-cache .",
        SOURCE + r":\d+: error:.*\[([\w-]+)\]$",
        {"disallow_untyped_defs": "no-untyped-def", "return-value": "return-value"},
    ),
    Subject(
        pyright.Pyright(),
        random_settings.pyright,
        "basedpyright",
        r"(?m)/project/([\w/]+\.py):\d+:\d+ - .*(?:\n  \s.*)*\((report\w+)\)$",
        _same("reportUnusedImport", "reportUndefinedVariable", "reportReturnType", "reportMissingParameterType"),
    ),
    Subject(
        ty.Ty(),
        random_settings.ty,
        "ty check --output-format concise",
        SOURCE + r":\d+:\d+: \w+\[([\w-]+)\]",
        _same("unresolved-reference", "invalid-explicit-return"),
    ),
    Subject(pytest.Pytest(), random_settings.pytest, "pytest --co -q -p no:cacheprovider", SOURCE + "::test_one()", {}),
    Subject(
        coverage.Coverage(),
        random_settings.coverage,
        "coverage run -m runner; coverage report",
        r"(?m)^([\w/]+/\w+\.py) ()",
        {},
        "x = 1\n",
    ),
)


def _expected(subject: Subject, root: Path) -> tuple[Found, Found]:
    """What must be found, and what may be, since it depends on the tool's version."""
    governance = Governance(subject.tool, Files(Folder(root)), ())
    must, may = Found(), Found()
    for path in SOURCES:
        configuration = governance.of(path).configuration
        assert configuration, governance.of(path).error
        if configuration.skips(path):
            continue
        settings = governance.settings(configuration, path)
        if not subject.rules and not _deselects(settings):
            must.add((path, ""))
        for name, reported in subject.rules.items():
            setting = _setting(configuration, path, settings, name)
            if setting.strictness:
                must.add((path, reported))
            elif not setting.certain and not setting.place:
                may.add((path, reported))
    return must, may


def _setting(configuration: Configuration, path: str, settings: Settings, name: str) -> Setting:
    setting = settings.get((Role.CHECK, name)) or configuration.unlisted(path, flag(name, True, None))
    return setting or flag(name, False, None)


def _deselects(settings: Settings) -> bool:
    return any(name.startswith("deselected") for _, name in settings)


def _round(subject: Subject, seed: int, root: Path, run: Run) -> bool:
    settings = subject.settings(random.Random(seed))
    imported = () if subject.rules else SOURCES  # mypy would check an excluded file that another imports.
    imports = "".join(f"import {path.removesuffix('.py').replace('/', '.')}\n" for path in imported)
    packages = {str(Path(path).with_name("__init__.py")): "" for path in SOURCES}
    for path, text in (dict.fromkeys(SOURCES, subject.code) | packages | settings | {"runner.py": imports}).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    must, may = _expected(subject, root)
    output = run(subject.commands)
    wanted = {*subject.rules.values(), ""}
    found = {(path, rule) for path, rule in re.findall(subject.finding, output) if path in SOURCES and rule in wanted}
    differing = (must ^ found) - may
    if isinstance(subject.tool, ruff.Ruff):
        differing |= _ruff_selection(root, run)
    if differing:
        print(f"{subject.tool.name}, seed {seed}: {sorted(differing)[:6]}\n{json.dumps(settings)}\n{output[-200:]}")
    return not differing


def _ruff_selection(root: Path, run: Run) -> Found:
    """Of all rules, those that are on for one side only, before any are ignored by file."""
    shown = run("ruff check --show-settings --config ruff.toml runner.py").partition("should_fix")[0]
    enabled = set(re.findall(r"\((\w+)\),", shown))
    configuration = ruff.Ruff().load(Files(Folder(root)), "")
    assert isinstance(configuration, ruff.RuffSettings)
    verdicts = {rule.code: verdict.is_on for rule, verdict in configuration.verdicts.items() if rule.code != rule.name}
    return {("", code) for code, is_on in verdicts.items() if is_on is not None and is_on != (code in enabled)}


def _table_differences(run: Run) -> set[str]:
    rules = json.loads(run("ruff rule --all --output-format json"))
    real = {(rule["code"] or rule["name"], rule["name"], rule["category"]) for rule in rules}
    differing = {row[0] for row in real ^ {rule[:3] for rule in ruff_rules.known_rules().values()}}
    levels = {rule["name"]: rule["default_level"] for rule in json.loads(run("ty explain rule --output-format json"))}
    differing |= {name for name, _ in levels.items() ^ ty.known_rules().items()}
    symbols = set(re.findall(r"(?m)^  ([\w-]+) \(", run("pylint --enable-all-extensions --list-msgs-enabled")))
    differing |= symbols ^ pylint.known_messages().keys()
    strict = re.findall(r"--([\w-]+)", re.findall(r"following flags:(.*?)\n  --", run("COLUMNS=999 mypy -h"), re.S)[0])
    return differing | ({flag.replace("-", "_") for flag in strict} ^ {*mypy.STRICT, "no_implicit_reexport"})


def _runner(tools: Path, folder: Path) -> Run:
    def run(commands: str) -> str:
        environment = {"PATH": f"{tools.absolute()}:/usr/bin:/bin", "HOME": str(folder.parent)}
        done = subprocess.run(commands, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
        return done.stdout or done.stderr

    return run


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.oracles.python_settings", description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder with the tools' programs, such as a virtualenv's bin")
    parser.add_argument("names", nargs="*", help="only these tools")
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        if differing := _table_differences(_runner(options.tools, Path(scratch))):
            print(f"the tables differ in {', '.join(sorted(differing))}")
        for subject in SUBJECTS:
            if options.names and subject.tool.name not in options.names:
                continue
            agreed = 0
            for seed in range(options.rounds):
                root = Path(scratch, "project")
                agreed += _round(subject, seed, root, _runner(options.tools, root))
                shutil.rmtree(root)
            print(f"{subject.tool.name}: {agreed} of {options.rounds} agree", flush=True)
            failed += options.rounds - agreed
    return 1 if failed or differing else 0


if __name__ == "__main__":
    sys.exit(main())
