"""The peak memory of files just below the limit of size."""

import json
from collections.abc import Callable

from tools.bench.shapes.jobs import WITH_ARTIFACTS, Job, prepared
from tools.bench.shapes.texts import numbered, rule
from tools.bench.table import Bench, goal_cell, print_row
from tools.bench.timing import once

HEADER = "| work | CPU seconds | MB | limit |\n|---|---:|---:|---|"
_LIMIT = 400
_BYTES = 9_000_000
_ROW = '{"id": @, "name": "row @", "tags": [1, 2, 3]},\n'
_NEEDS_NAMES = rule("schema", 'include = ["a.*"]\nschema.items.required = ["name"]')


def measure_all(bench: Bench) -> None:
    for work, job in _JOBS.items():
        if bench.only in work:
            with bench.attempt(work):
                timing = once(*prepared(job(), "memory", bench.scratch))
                limit = goal_cell(timing.megabytes, _LIMIT)
                print_row(work, f"{timing.cpu_seconds:.2f}", f"{timing.megabytes:.0f}", limit)


def _filled(template: str) -> str:
    """Nine megabytes of the template, with a new number in place of each `@`."""
    pieces: list[str] = []
    size = 0
    while size < _BYTES:
        pieces.append(numbered(template, 1, start=len(pieces)))
        size += len(pieces[-1])
    return "".join(pieces)


def _python_data() -> Job:
    return Job({}, {"data.py": f'import os\n\nROWS = [\n{_filled(_ROW)}os.environ["TOKEN"],\n]\n'})


def _minified_script() -> Job:
    functions = _filled("function f@(a,b){return a?b[@]+g(a,{k:1}):[a,b,@]}")
    return Job({}, {"bundle.js": f"{functions}var token=process.env.TOKEN;"})


def _json_breach() -> Job:
    return Job(_NEEDS_NAMES | {"a.json": "[]"}, {"a.json": f"[{_filled(_ROW)}{{}}]"})


def _yaml_breach() -> Job:
    rows = _filled("- id: @\n  name: row @\n  tags: [1, 2, 3]\n")
    return Job(_NEEDS_NAMES | {"a.yaml": "[]"}, {"a.yaml": f"{rows}- {{}}\n"})


def _setting_names() -> Job:
    config = rule("names", 'settings = "document"\ninclude = ["a.json"]')
    return Job(config | {"a.json": "[]"}, {"a.json": f"[{_filled(_ROW)}{{}}]"})


def _comments() -> Job:
    code = _filled("row_@ = [1, 2, 3]  # a comment\n")
    return Job(rule("text", 'regex = "TODO"\nin = "comments"'), {"a.py": f"{code}# TODO\n"})


def _sarif() -> Job:
    place = {"physicalLocation": {"artifactLocation": {"uri": "a.py"}, "region": {"startLine": 1}}}
    result = json.dumps({"ruleId": "A1", "message": {"text": "name_@ is unused"}, "locations": [place]})
    report = '{"runs": [{"results": [%s]}]}'
    base = rule("lint", 'artifacts = ["a.sarif"]') | {"a.py": "x = 1\n", "a.sarif": report % result}
    return Job(base, {"a.sarif": report % (_filled(f"{result},") + result)}, WITH_ARTIFACTS)


def _figure() -> Job:
    base = rule("metric", 'artifacts = ["a.json"]\npointer = "/seconds"') | {"a.json": '{"seconds": 1}'}
    return Job(base, {"a.json": f'{{"rows": [{_filled(_ROW)}{{}}], "seconds": 2}}'}, WITH_ARTIFACTS)


def _settings() -> Job:
    rows = _filled('[[tool.other.rows]]\nid = @\nname = "row @"\ntags = [1, 2, 3]\n')
    base = rule("tool-settings") | {"a.py": "", "pyproject.toml": "[tool.mypy]\nstrict = true\n"}
    return Job(base, {"pyproject.toml": f"{rows}[tool.mypy]\nstrict = false\n"})


_JOBS: dict[str, Callable[[], Job]] = {
    "one env read in a 9 MB Python data file": _python_data,
    "one env read in a 9 MB minified script": _minified_script,
    "`schema`: one breach in 9 MB of JSON": _json_breach,
    "`schema`: one breach in 9 MB of YAML": _yaml_breach,
    "`names`: the settings in 9 MB of JSON": _setting_names,
    "`text`: the comments in 9 MB of Python": _comments,
    "`lint`: 9 MB of SARIF, all of it new": _sarif,
    "`metric`: a figure in 9 MB of JSON": _figure,
    "`tool-settings`: a 9 MB `pyproject.toml`": _settings,
}
