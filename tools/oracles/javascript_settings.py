"""Holds the readers of JavaScript tools' settings to the tools themselves, on seeded random settings.

    npm install --prefix DIR typescript@5 eslint@9 @eslint/js@9 typescript-eslint oxlint @biomejs/biome jest vitest
    python -m tools.oracles.javascript_settings DIR/node_modules [--rounds 20] [--seed 0] [TOOL ...]

For each source file it compares whether the tool checks it, and the level of each rule or flag.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from ratchets.languages.source import Source
from ratchets.sites import Measured
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.governance import Governance
from ratchets.tool_settings.javascript import compiler_options
from ratchets.tool_settings.javascript.biome import Biome
from ratchets.tool_settings.javascript.eslint import ESLint
from ratchets.tool_settings.javascript.eslint.names import same_rule
from ratchets.tool_settings.javascript.jest import Jest
from ratchets.tool_settings.javascript.oxlint import Oxlint
from ratchets.tool_settings.javascript.tsconfig import TypeScript
from ratchets.tool_settings.javascript.vitest import Vitest
from ratchets.tool_settings.model import ERROR, WARNING, Role, Tool
from tools.oracles import javascript_samples as samples
from tools.oracles.javascript_samples import SOURCES, Project

Levels = dict[str, dict[str, float]]
"""By file, the checks that are on."""

CODE = 'debugger;\neval("1");\n'
FLAGS = (*compiler_options.STRICT, *compiler_options.CHECKS)
SEVERITIES = {"warning": WARNING, "error": ERROR}


class Snapshot(NamedTuple):
    texts: Project

    @property
    def paths(self) -> Collection[str]:
        return self.texts.keys()

    @property
    def links(self) -> dict[str, str]:
        return {}

    def resolved(self, path: str) -> str | None:
        return path

    def source(self, path: str) -> Source | None:
        return Source(path, self.texts[path].encode()) if path in self.texts else None

    def scanned(self, paths: Iterable[str]) -> Measured:
        return Measured({}, {}, {})


def run(folder: Path, program: str, *arguments: str) -> str:
    command = program if program == "node" else str(folder / "node_modules" / ".bin" / program)
    done = subprocess.run([command, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode and not done.stdout:
        raise SystemExit(f"{program} failed: {done.stderr}")
    return done.stdout


def ask_tsc(folder: Path) -> Levels:
    shown = json.loads(run(folder, "tsc", "--showConfig"))
    options = shown["compilerOptions"]
    checked = [path for path in shown["files"] if path.endswith(".ts") or options.get("checkJs")]
    return {path.removeprefix("./"): {name: ERROR for name in FLAGS if options.get(name)} for path in checked}


def ask_eslint(folder: Path) -> Levels:
    form = "legacy" if (folder / ".eslintrc.json").exists() else "flat"
    printed = json.loads(run(folder, "node", str(Path(__file__).with_suffix(".cjs")), form, *SOURCES))
    levels: Levels = {}
    for path, rules in printed.items():
        for name, level in sorted((rules or {}).items(), key=lambda rule: rule[1]):
            if level:
                levels.setdefault(path, {})[same_rule(name)] = level
    return levels


def ask_oxlint(folder: Path) -> Levels:
    """`--print-config` leaves overrides unapplied, so this lints files that break each rule."""
    printed = run(folder, "oxlint", "--format", "json", *{path.partition("/")[0] for path in SOURCES})
    levels: Levels = {}
    for found in json.loads(printed[printed.index("{") :])["diagnostics"]:
        rule = re.sub(r"eslint\((.*)\)", r"\1", found["code"])
        levels.setdefault(found["filename"], {})[rule] = SEVERITIES[found["severity"]]
    return levels


def ask_biome(folder: Path) -> Levels:
    printed = run(folder, "biome", "lint", "--reporter=json", "--max-diagnostics=none")
    found = [one for one in json.loads(printed)["diagnostics"] if one["category"] == "lint/suspicious/noDebugger"]
    return {one["location"]["path"]: {"suspicious/noDebugger": SEVERITIES[one["severity"]]} for one in found}


def ask_jest(folder: Path) -> Levels:
    listed = json.loads(run(folder, "jest", "--listTests", "--json"))
    return {Path(path).relative_to(folder).as_posix(): {"tests": 1} for path in listed}


def ask_vitest(folder: Path) -> Levels:
    listed = json.loads(run(folder, "vitest", "list", "--filesOnly", "--json"))
    return {Path(entry["file"]).relative_to(folder).as_posix(): {"tests": 1} for entry in listed}


class Oracle(NamedTuple):
    tool: Callable[[], Tool]
    sample: Callable[[Random], Project]
    ask: Callable[[Path], Levels]
    names: str
    """A regex for the settings that the real tool's answer covers."""


ORACLES = {
    "tsc": Oracle(TypeScript, samples.typescript, ask_tsc, "|".join(FLAGS)),
    "eslint": Oracle(ESLint, samples.flat, ask_eslint, r"\S+"),
    "eslintrc": Oracle(ESLint, samples.legacy, ask_eslint, r"\S+"),
    "oxlint": Oracle(Oxlint, samples.oxlint, ask_oxlint, r"\S+"),
    "biome": Oracle(Biome, samples.biome, ask_biome, r"\S+/\S+"),
    "jest": Oracle(Jest, samples.jest, ask_jest, "tests"),
    "vitest": Oracle(Vitest, samples.vitest, ask_vitest, "tests"),
}


def ours(oracle: Oracle, project: Project) -> Levels:
    governance = Governance(oracle.tool(), Files(Snapshot(project)), ())
    levels: Levels = {}
    for path in SOURCES:
        configuration = governance.of(path).configuration
        if configuration and not configuration.skips(path):
            settings = governance.settings(configuration, path).values()
            on = [one for one in settings if one.role in (Role.CHECK, Role.LIMIT) and one.strictness > 0]
            levels[path] = {one.name: one.strictness for one in on if re.fullmatch(oracle.names, one.name)}
    return levels


def theirs(oracle: Oracle, project: Project, modules: Path) -> Levels:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        (folder / "node_modules").symlink_to(modules)
        for path, text in project.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        return oracle.ask(folder)


def disagreements(oracle: Oracle, settings: Project, modules: Path) -> int:
    """Prints them, and gives the number of files."""
    project = dict.fromkeys(SOURCES, CODE) | {"package.json": "{}"} | settings
    read, real = ours(oracle, project), theirs(oracle, project, modules)
    wrong = [path for path in SOURCES if read.get(path, {}) != real.get(path, {})]
    if wrong:
        first_read, first_real = read.get(wrong[0], {}).items(), real.get(wrong[0], {}).items()
        print(f"{settings}\n  {wrong}")
        print(f"  only ours: {first_read - first_real}\n  only the tool's: {first_real - first_read}")
    return len(wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("modules", type=Path, help="the node_modules that has the tools")
    parser.add_argument("tools", nargs="*", metavar="TOOL", help=", ".join(ORACLES))
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_intermixed_args()
    total = 0
    for name in arguments.tools or ORACLES:
        oracle, chance = ORACLES[name], Random(arguments.seed)
        projects = [oracle.sample(chance) for _ in range(arguments.rounds)]
        wrong = sum(disagreements(oracle, project, arguments.modules.resolve()) for project in projects)
        print(f"{name}: {wrong} of {arguments.rounds * len(SOURCES)} files differ", flush=True)
        total += wrong
    return 1 if total else 0


if __name__ == "__main__":
    raise SystemExit(main())
