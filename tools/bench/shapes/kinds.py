"""Much input for one kind."""

import json

from tools.bench.shapes.jobs import WITH_ARTIFACTS, Job, Shape, edited
from tools.bench.shapes.texts import modules, numbered, rule

_FLAGS = "regex = 'flag\\(\"(\\w+)\"'"
_BRANCHING = "(value):\n    if value == @:\n        first_@()\n    if value > @:\n        second_@()\n"
_COMPONENT = '<script setup lang="ts">\n</script>\n<template>\n{}</template>\n'


def _names_in_two_files(count: int) -> Job:
    flags = numbered('flag("name_@")\n', count)
    return Job(rule("names", _FLAGS), {"a.py": flags, "b.py": flags})


def _unique_items(count: int) -> Job:
    items = [{"id": number, "name": f"row {number}"} for number in range(count)]
    config = rule("schema", 'include = ["*.json"]\nschema.uniqueItems = true')
    return Job(config | {"a.json": "[]"}, {"a.json": json.dumps([*items, items[0]])})


def _unclosed_comments(count: int) -> Job:
    config = rule("schema", 'include = ["*.jsonc"]\nschema.type = "object"')
    return Job(config | {"a.jsonc": "{}"}, {"a.jsonc": "{}\n" + "/* a\n" * count}, status=2)


def _paths(count: int) -> Job:
    return Job(rule("paths", 'include = ["*.py"]'), modules(count))


def _sizes(count: int) -> Job:
    return Job(rule("file-size", 'include = ["*.py"]\nmax = 10'), modules(count))


def _cycle(count: int) -> Job:
    """The branch closes a chain of imports."""
    chain = {f"m{n}.py": f"import m{n + 1}\n" for n in range(count)}
    return Job(rule("imports", "cycles = true") | chain | {f"m{count}.py": ""}, {f"m{count}.py": "import m0\n"})


def _figures(count: int) -> Job:
    config = rule("metric", 'artifacts = ["*.json"]\npointer = "/seconds"')
    reports = [f"report{n}.json" for n in range(count)]
    before, after = dict.fromkeys(reports, '{"seconds": 1}'), dict.fromkeys(reports, '{"seconds": 2}')
    return Job(config | before, after, WITH_ARTIFACTS)


def _report(count: int) -> Job:
    def files(findings: int) -> dict[str, str]:
        report = numbered("a.py:@:1: F821 Undefined name `name_@`\n", findings, start=1)
        return {"a.py": numbered("name_@\n", findings, start=1), "report.txt": report}

    return Job(rule("lint", 'artifacts = ["report.txt"]') | files(count), files(count + 1), WITH_ARTIFACTS)


def _per_file_ignores(count: int) -> Job:
    files = modules(count)
    table = "[lint.per-file-ignores]\n" + "".join(f'"{path}" = ["F401"]\n' for path in files)
    return Job(rule("tool-settings") | files | {"ruff.toml": table}, {"ruff.toml": table.replace("F401", "F", 1)})


def _overrides(count: int) -> Job:
    def config(overrides: int) -> dict[str, str]:
        entries = numbered("{ files: ['src/m@.js'], rules: { eqeqeq: 'off' } },\n", overrides)
        return {"eslint.config.js": f"export default [{{ rules: {{ eqeqeq: 'error' }} }},\n{entries}];\n"}

    files = {f"src/m{n}.js": "export {};\n" for n in range(count)}
    return Job(rule("tool-settings") | files | config(count - 1), config(count))


_LINES = edited({}, "a.py", "v@ = f(@, 1)\n", "v@ = f(\n    @, 1\n)\n")
_NOQAS = edited({}, "a.py", "f(@)  # noqa: E501\n", "g(@)  # noqa: E501\n")
_BLANKETS = edited({}, "a.js", "f(@); // eslint-disable-line\n", "g(@); // eslint-disable-line\n")
_ENV_READS = edited({}, "a.py", "os.environ['OLD_@']\n", "os.environ['NEW_@']\n", "import os\n{}")
_CASTS = edited({}, "a.py", "cast(int, f(@))\n", "cast(int, g(@))\n", "from typing import cast\n{}")
_COMPONENT_CASTS = edited({}, "a.vue", '<p :a="x@ as T">{{ y }}</p>\n', '<p :a="z@ as T">{{ y }}</p>\n', _COMPONENT)
_ESCAPES = edited(rule("type-escapes"), "a.ts", "let v@: any = f(@);\n", "let w@: any = f(@);\n")
_USES = edited(rule("references", 'names = ["Date.now"]'), "a.js", "f(@, Date.now());\n", "g(@, Date.now());\n")
_MATCHES = edited(rule("pattern", 'language = "python"\npattern = "f($$$)"'), "a.py", "f(@)\n", "f(@, 1)\n")
_WORDS = edited(rule("text", 'regex = "TODO"'), "a.txt", "TODO @\n", "still TODO @\n")
_UNDECLARED = edited(rule("dependencies") | {"package.json": "{}"}, "a.js", 'import "old@";\n', 'import "new@";\n')
_GUTTED = edited({}, "test_a.py", "def test_@():\n    assert f(@)\n", "def test_@():\n    f(@)\n")
_LONG = edited(rule("function-length", "max = 2"), "a.py", f"def old_@{_BRANCHING}", f"def new_@{_BRANCHING}")
_TANGLED = edited(rule("complexity", "max = 2"), "a.py", f"def old_@{_BRANCHING}", f"def new_@{_BRANCHING}")

SHAPES = (
    Shape("`line-cap`: {} lines wrapped", 50_000, _LINES),
    Shape("`function-length`: {} functions renamed", 3000, _LONG),
    Shape("`complexity`: {} functions renamed", 3000, _TANGLED),
    Shape("`suppressions`: {} in one file", 10_000, _NOQAS),
    Shape("`blanket-suppressions`: {} in one file", 10_000, _BLANKETS),
    Shape("`env-vars`: {} names replaced", 5000, _ENV_READS),
    Shape("`type-assertions`: {} in one file", 10_000, _CASTS),
    Shape("`type-assertions`: {} in a Vue template", 10_000, _COMPONENT_CASTS),
    Shape("`type-escapes`: {} in one file", 10_000, _ESCAPES),
    Shape("`references`: {} in one file", 10_000, _USES),
    Shape("`pattern`: {} in one file", 10_000, _MATCHES),
    Shape("`text`: {} in one file", 20_000, _WORDS),
    Shape("`paths`: {} new files", 3000, _paths),
    Shape("`file-size`: {} new files", 3000, _sizes),
    Shape("`imports`: a cycle of {} files", 3000, _cycle),
    Shape("`dependencies`: {} imports replaced", 5000, _UNDECLARED),
    Shape("`schema`: `uniqueItems` on {} objects", 50_000, _unique_items),
    Shape("`schema`: JSONC with {} unclosed `/*`", 200_000, _unclosed_comments),
    Shape("`names`: the same {} new names in two files", 20_000, _names_in_two_files),
    Shape("`test-assertions`: {} tests gutted", 5000, _GUTTED),
    Shape("`metric`: {} reports", 2000, _figures),
    Shape("`lint`: {} findings", 20_000, _report),
    Shape("`tool-settings`: {} entries of `per-file-ignores`", 1000, _per_file_ignores),
    Shape("`tool-settings`: {} ESLint overrides", 1000, _overrides),
)
