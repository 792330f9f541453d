"""Warnings about a rule's entries, and advice."""

import re

import pytest

from tests.imports.support import messages, package, rule

FILES = {
    "src/server/db.ts": "export const rows = [];\n",
    "src/ui/a.ts": "",
    "app/__init__.py": "VERSION = 1\n",
    "app/db.py": "class Session: ...\n",
    "redis/notes.md": "",
    "package.json": package("app", dependencies={"redis": "5"}),
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
}
MISSPELT = ["src/sever/", "/sever", "src/sever", "scr/server/**", "src/server/bd.ts", "bd.py", "app.bd", "@/sever"]
RIGHT = ["src/server/", "src/server/db", "@/server", "app.db", "app.db.Session", "app.VERSION", "(src/gone/)"]
OUTSIDE = ["*", "torch", "scipy.stats", "lodash/fp", "redis/client", "chart.js", "@aws-sdk/*", "*.css", "!src/types/"]


def warned(result):
    assert result.status == 0, result
    assert {finding["severity"] for finding in result.findings("unmeasured")} <= {"warning"}
    return sorted(re.findall(r"`(\S+)` matches no file", messages(result, "unmeasured")))


def test_a_misspelt_entry_is_shown_to_the_branch_that_wrote_it_and_under_all(repo):
    config = {"ratchet.toml": rule(forbid=MISSPELT + RIGHT + OUTSIDE, baseline=False)}
    repo.adopt(None, FILES).write(config)
    assert warned(repo.check()) == sorted(MISSPELT)
    repo.write({"ratchet.toml": None})
    repo.land(config)
    repo.write({"src/ui/a.ts": "export {};\n"})
    assert warned(repo.check()) == []
    assert warned(repo.check_all()) == sorted(MISSPELT)


def test_deleting_the_forbidden_folder_passes(repo):
    repo.adopt(rule(forbid=["src/server/"]), FILES).write({"src/server/db.ts": None})
    assert repo.check().status == 0
    assert warned(repo.check_all()) == ["src/server/"]


def test_renaming_the_forbidden_folder_is_shown(repo):
    repo.adopt(rule(forbid=["src/server/"]), FILES)
    repo.write({"src/server/db.ts": None, "src/backend/db.ts": FILES["src/server/db.ts"]})
    assert warned(repo.check()) == ["src/server/"]


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (
            {"package.json": package("app", dependencies={"kit": "*"})},
            "publish that package, or bundle it and move it to `devDependencies`",
        ),
        ({"pyproject.toml": '[project]\nname = "app"\ndependencies = ["kit"]\n'}, "publish that package, or bundle it"),
        (
            {"a.py": "import aa\n"},
            "declare the package in the nearest manifest, or list it under `optional`; "
            "`provides` maps distributions to modules",
        ),
    ],
)
def test_the_advice_fits_the_finding(repo, change, advice):
    private = {
        "kit/package.json": package("kit", private=True),
        "kit/pyproject.toml": '[project]\nname = "kit"\nclassifiers = ["Private :: Do Not Upload"]\n',
    }
    repo.adopt(rule(kind="dependencies"), private).write(change)
    assert [finding["help"] for finding in repo.check().findings("growth")] == [advice]
