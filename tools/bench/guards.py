"""One rule of each guard kind for the main corpus, and the same import contracts for both tools."""

import json

TABLES = {
    "references": 'names = ["time.sleep", "asyncio.sleep", "typing.cast"]',
    "pattern": 'language = "python"\npattern = "cast($$$)"',
    "text": "regex = '\\b(TODO|FIXME|benchmarked)\\b'",
    "paths": 'include = ["*.yaml"]',
    "file-size": "max = 100_000",
    "imports": 'include = ["homeassistant/components/"]\nforbid = ["requests", "typing"]',
    "dependencies": 'include = ["homeassistant/"]\noptional = ["a*"]',
    "schema": 'include = ["manifest.json"]\nschema.required = ["domain", "codeowners", "iot_class"]',
    "names": "include = [\"*.py\"]\nregex = '^(CONF_\\w+) ='",
    "test-assertions": 'include = ["*.py"]',
    "metric": 'artifacts = ["/figures.json"]\npointer = "/seconds"',
    "lint": 'artifacts = ["/lint.sarif"]',
}


def _forbidden(source: str, target: str) -> tuple[str, str]:
    table = f'include = ["/{source.replace(".", "/")}/"]\nforbid = ["{target}"]\ntransitive = true'
    return table, f"type = forbidden\nsource_modules = {source}\nforbidden_modules = {target}"


def _cycles(package: str) -> tuple[str, str]:
    return (
        f'include = ["/{package.replace(".", "/")}/"]\ncycles = true',
        f"type = acyclic_siblings\nancestors = {package}",
    )


CONTRACTS = [
    ("medium", "django", "transitive `forbid`", *_forbidden("django.utils", "django.db")),
    ("medium", "django", "`cycles`", *_cycles("django")),
    ("main", "homeassistant", "transitive `forbid`", *_forbidden("homeassistant.helpers", "sqlalchemy")),
    ("main", "homeassistant", "`cycles`", *_cycles("homeassistant")),
]
"""The corpus, its package, a title, ratchet's table and import-linter's contract."""


def artifacts(sources: list[str]) -> dict[str, str]:
    """A figure, and a report with one result in each of 2,000 files."""
    places = [{"artifactLocation": {"uri": path}, "region": {"startLine": 1}} for path in sources[:2000]]
    results = [{"ruleId": "A1", "locations": [{"physicalLocation": place}]} for place in places]
    return {"figures.json": '{"seconds": 1.5}', "lint.sarif": json.dumps({"runs": [{"results": results}]})}
