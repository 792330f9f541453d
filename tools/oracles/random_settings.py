"""Random settings files for each Python tool, over the files in `SOURCES`."""

import json
from random import Random
from typing import Any

import tomli_w

SOURCES = (
    "app/core.py",
    "app/test_core.py",
    "app/old/tax.py",
    "app/old/deep/tax_test.py",
    "tests/test_app.py",
    "tests/old/test_tax.py",
)
_PATHS = "app app/old ./app/old tests/ tests/old/test_tax.py app/core.py"
_GLOBS = f"{_PATHS} old tax.py test_*.py app/* app/*.py */old/* **/old/** **/test_*.py app/**/tax.py tests/** *_test.py"

Table = dict[str, Any]


def _some(random: Random, words: str, most: int = 2) -> list[str]:
    return random.sample(words.split(), random.randint(1, most))


def _part(random: Random, table: Table, share: float = 0.4) -> Table:
    return {key: value for key, value in table.items() if random.random() < share}


def _ini(sections: dict[str, Table], separator: str = ",") -> str:
    lines = []
    for name, table in sections.items():
        lines.append(f"[{name}]")
        for key, value in table.items():
            lines.append(f"{key} = {separator.join(value) if isinstance(value, list) else value}")
    return "\n".join(lines) + "\n"


def _ruff_file(random: Random) -> Table:
    selectors = "ALL E E7 E74 E702 F F4 F401 F8 ANN A ARG D D1 D213 D212 D401 C C4 T PL PLR PLR09 TCH TRY200 S B"

    def per_file() -> Table:
        return {glob: _some(random, selectors) for glob in _some(random, _GLOBS + " !app/* {app,tests}/old/*")}

    lint = {name: _some(random, selectors, 5) for name in ("select", "extend-select", "ignore", "extend-ignore")}
    table: Table = lint | {"per-file-ignores": per_file(), "extend-per-file-ignores": per_file()}
    table |= {"pydocstyle": {"convention": random.choice(["google", "numpy", "pep257"])}}
    rare = {"exclude": _some(random, _GLOBS), "preview": True, "explicit-preview-rules": True}
    top = {name: _some(random, _GLOBS) for name in ("exclude", "extend-exclude")}
    return _part(random, top, 0.2) | {"lint": _part(random, table, 0.5) | _part(random, rare, 0.2)}


def ruff(random: Random) -> dict[str, str]:
    files = {"ruff.toml": _part(random, {"extend": "tests/shared.toml"}) | _ruff_file(random)}
    files["tests/shared.toml"] = _ruff_file(random)
    if random.random() < 0.5:
        files["app/pyproject.toml"] = {"tool": {"ruff": _part(random, {"extend": "../ruff.toml"}) | _ruff_file(random)}}
    ignore = _part(random, {".ignore": "\n".join(_some(random, "old/ tax.py /tests !tax.py test_*", 3))}, 0.2)
    return {path: tomli_w.dumps(table) for path, table in files.items()} | ignore


def flake8(random: Random) -> dict[str, str]:
    codes = "E E3 E30 E302 E7 E74 E731 F F4 F401 F8 F841 W"

    def text() -> str:
        table: Table = {
            name: _some(random, codes, 3) for name in ("select", "extend-select", "ignore", "extend_ignore")
        }
        entries = [f"{glob}:{','.join(_some(random, codes))}" for glob in _some(random, _GLOBS, 4)]
        table |= {"exclude": _some(random, _GLOBS), "per-file-ignores": "\n  ".join(entries)}
        return _ini({"flake8": _part(random, table, 0.5)})

    return {name: text() for name in _some(random, ".flake8 setup.cfg tox.ini")}


def pylint(random: Random) -> dict[str, str]:
    words = "W C E0602 W0611 unused-import unreachable variables basic missing-docstring"
    switches = [("disable", _some(random, f"all {words}", 3)), ("enable", _some(random, words))]
    random.shuffle(switches)
    files = {"ignore": _some(random, "old tax.py tests"), "ignore-patterns": _some(random, "test_ .*_test de")}
    files["ignore-paths"] = _some(random, "app/old .*/old/.* tests/.*py$ old")
    table = _part(random, dict(switches), 0.8) | _part(random, files, 0.3)
    forms = {".pylintrc": _ini({"MAIN": table}), "setup.cfg": _ini({"pylint.main": table})}
    forms["pyproject.toml"] = tomli_w.dumps({"tool": {"pylint": {"main": table}}})
    return dict([random.choice(list(forms.items()))])


def mypy(random: Random) -> dict[str, str]:
    def table() -> Table:
        flag = random.choice(["disallow_untyped_defs", "allow_untyped_defs"])
        codes = {random.choice(["disable_error_code", "enable_error_code"]): ["return-value"]}
        return _part(random, {flag: random.random() < 0.5, **codes}, 0.7) | _part(random, {"ignore_errors": True}, 0.1)

    patterns = _some(random, "app.* app.old.* app.core app.*.tax *.old.* tests.* app.old.tax app.old *.test_core", 5)
    top = table() | _part(random, {"strict": True, "exclude": random.choice(["^tests/", "/deep/$", r"_tax\.py$"])})
    overrides = {pattern: table() | _part(random, {"strict": True}, 0.05) for pattern in patterns}
    if random.random() < 0.5:
        return {"mypy.ini": _ini({"mypy": top} | {f"mypy-{pattern}": one for pattern, one in overrides.items()})}
    top["overrides"] = [{"module": pattern, **one} for pattern, one in overrides.items()]
    return {"pyproject.toml": tomli_w.dumps({"tool": {"mypy": top}})}


def pyright(random: Random) -> dict[str, str]:
    def rules() -> Table:
        names = _some(random, "reportUnusedImport reportUndefinedVariable reportReturnType reportMissingParameterType")
        return {name: random.choice([True, False, "none", "warning", "information"]) for name in names}

    def table() -> Table:
        files: Table = {name: _some(random, _GLOBS) for name in ("include", "exclude", "ignore", "strict")}
        files["executionEnvironments"] = [{"root": root, **rules()} for root in _some(random, "app app/old tests")]
        mode = {"typeCheckingMode": random.choice(["off", "basic", "standard", "strict", "all"])}
        return _part(random, mode, 0.7) | rules() | _part(random, files, 0.25)

    top = _part(random, {"extends": "shared.json"}) | table()
    return {"pyproject.toml": tomli_w.dumps({"tool": {"basedpyright": top}}), "shared.json": json.dumps(table())}


def ty(random: Random) -> dict[str, str]:
    globs = "app app/old tests/ old tax.py app/* app/*.py */old/* **/old/** **/test_*.py app/**/tax.py"

    def rules() -> Table:
        names = _some(random, "all unresolved-reference invalid-explicit-return")
        return {name: random.choice(["ignore", "ignore", "warn", "error"]) for name in names}

    def files() -> Table:
        return _part(random, {"include": _some(random, globs), "exclude": _some(random, f"{globs} !app/old")})

    overrides = [{"include": _some(random, globs), **files(), "rules": rules()} for _ in range(random.randint(0, 2))]
    return {"ty.toml": tomli_w.dumps({"src": files(), "rules": rules(), "overrides": overrides})}


def pytest(random: Random) -> dict[str, str]:
    def table() -> Table:
        arguments = [f"--ignore={random.choice(_PATHS.split())}", f"--ignore-glob {random.choice(_GLOBS.split())}"]
        arguments.append(f"--deselect {random.choice(['app/old', 'tests/test_app.py::test_o', 'tests/test_'])}")
        options = {
            "testpaths": _some(random, "app tests app/old */old gone"),
            "norecursedirs": _some(random, "old d* a*"),
        }
        options |= {"python_files": _some(random, "test_*.py *_test.py *.py old/*.py")}
        return _part(random, options) | {"addopts": " ".join(random.sample(arguments, random.randint(0, 2)))}

    forms = {name: _ini({"pytest": table()}, " ") for name in ("pytest.ini", "tox.ini")}
    forms["setup.cfg"] = _ini({"tool:pytest": table()}, " ")
    forms["pyproject.toml"] = tomli_w.dumps({"tool": {"pytest": {"ini_options": table()}}})
    return dict(random.sample(list(forms.items()), 2))


def coverage(random: Random) -> dict[str, str]:
    def sections() -> dict[str, Table]:
        run = {"omit": _some(random, _GLOBS), "source": _some(random, "app tests app/old app.old .")}
        report = {"omit": _some(random, _GLOBS), "include": _some(random, _GLOBS, 4)}
        return {"run": _part(random, run) | {"branch": True}, "report": _part(random, report)}

    forms = {".coveragerc": _ini(sections()), "pyproject.toml": tomli_w.dumps({"tool": {"coverage": sections()}})}
    forms["tox.ini"] = _ini({f"coverage:{name}": table for name, table in sections().items()})
    return dict(random.sample(list(forms.items()), 2))
