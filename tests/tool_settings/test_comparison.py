"""What holds for every tool: renames, moves, records, spellings and cost."""

import random

import pytest

from tests.support import lines
from tests.tool_settings.support import RULE, add, edit, said

RUFF = '[lint]\nselect = ["F401", "E501"]\n'
LISTED = RUFF + 'per-file-ignores = {{"{}" = ["E501"]}}\n'
LAX = '[lint]\nselect = ["F401"]\n'
A, B = lines(9, "a"), lines(9, "b")


def test_the_finding_says_what_was_and_what_is_no_longer_checked(repo):
    said(repo, *edit("ruff.toml", RUFF, LISTED.format("shop/old/*")))
    (finding,) = repo.check().findings()
    assert (
        "ruff no longer checks E501 in shop/old/__init__.py and 1 more file: "
        "`per-file-ignores: E501 for shop/old/*`, was `select: E501`"
    ) in finding["message"]


INNOCENT = {
    "first configuration": ({}, {"ruff.toml": 'exclude = ["shop"]', "pytest.ini": "[pytest]\naddopts = -k cart"}),
    "renamed file": (
        {"ruff.toml": LISTED.format("a.py"), "a.py": A},
        {"ruff.toml": LISTED.format("b.py"), "a.py": None, "b.py": A},
    ),
    "renamed folder with a new file": (
        {"ruff.toml": LISTED.format("x/*"), "x/a.py": A},
        {"ruff.toml": LISTED.format("y/*"), "x/a.py": None, "y/a.py": A, "y/b.py": B},
    ),
    "renamed module": (
        {"mypy.ini": "[mypy]\n[mypy-shop.a]\nignore_errors = 1", "shop/a.py": A},
        {"mypy.ini": "[mypy]\n[mypy-shop.b]\nignore_errors = 1", "shop/a.py": None, "shop/b.py": A},
    ),
    "renamed test": (
        {"pytest.ini": "[pytest]\naddopts = --deselect test_a.py::test_x", "test_a.py": A},
        {"pytest.ini": "[pytest]\naddopts = --deselect test_b.py::test_x", "test_a.py": None, "test_b.py": A},
    ),
    "renamed file in a baseline": (
        {"mypy-baseline.txt": "a.py:0: error: No  [misc]\n", "a.py": A},
        {"mypy-baseline.txt": "b.py:0: error: No  [misc]\n", "a.py": None, "b.py": A},
    ),
    "moved package": (
        {"ruff.toml": RUFF, "x/ruff.toml": LAX, "x/a.py": A},
        {"x/ruff.toml": None, "x/a.py": None, "libs/x/ruff.toml": LAX, "libs/x/a.py": A},
    ),
    "deleted package": ({"x/ruff.toml": RUFF, "x/a.py": A}, {"x/ruff.toml": None, "x/a.py": None}),
    "settings deleted with their code": (
        {"x/ruff.toml": RUFF, "x/a.py": A, "x/README.md": "Gone.\n"},
        {"x/ruff.toml": None, "x/a.py": None},
    ),
    "new project": ({"mypy.ini": "[mypy]\nstrict = 1"}, {"new/mypy.ini": "[mypy]", "new/a.py": A}),
    "broken file that is not touched": ({"ruff.toml": RUFF, "x/ruff.toml": "["}, {"ruff.toml": RUFF + "# Why.\n"}),
}


@pytest.mark.parametrize("name", INNOCENT)
def test_an_innocent_branch_is_silent(repo, name):
    assert said(repo, *INNOCENT[name]) == []


def test_a_copy_inherits_no_entry(repo):
    before = {"ruff.toml": LISTED.format("a.py"), "a.py": A}
    assert said(repo, before, {"ruff.toml": LISTED.format("[ab].py"), "b.py": A}) == [
        "ruff.toml:3 ruff:per-file-ignores: E501 for [ab].py:E501=off"
    ]


@pytest.mark.parametrize(
    ("name", "strict", "lax", "expected"),
    [
        ("ruff.toml", RUFF, LAX, "y/ruff.toml:2 ruff:select: E501:E501=off"),
        (".flake8", "[flake8]\n", "[flake8]\nignore = E501", "y/.flake8:2 flake8:ignore: E501:E501=off"),
    ],
)
def test_a_package_that_moves_and_loosens_is_caught(repo, name, strict, lax, expected):
    after = {f"x/{name}": None, "x/a.py": None, f"y/{name}": lax, "y/a.py": A}
    assert said(repo, {f"x/{name}": strict, "x/a.py": A}, after) == [expected]


def test_a_folder_that_leaves_with_settings_as_strict_is_a_notice(repo):
    strict = "[mypy]\nstrict = 1\n"
    found = said(repo, {"mypy.ini": strict}, {"mypy.ini": strict + "exclude = ^tests/", "tests/mypy.ini": strict})
    assert found == ["? mypy.ini:3 mypy:exclude: ^tests/"]


def test_deleting_stricter_settings_of_a_subfolder_is_caught(repo):
    found = said(repo, {"ruff.toml": LAX, "shop/ruff.toml": RUFF}, {"shop/ruff.toml": None})
    assert found == ["shop/ruff.toml:1 ruff:select: E501:E501=off"]


def test_deleting_settings_that_asked_for_nothing_is_a_notice(repo):
    assert said(repo, *edit("pytest.ini", "[pytest]\naddopts = -q", None)) == ["? pytest.ini:1 pytest:no settings"]


@pytest.mark.parametrize(
    ("name", "settings", "exclusion"),
    [
        ("ruff.toml", "", 'extend-exclude = ["{}"]'),
        (".flake8", "[flake8]\n", "extend-exclude = {}"),
        (".pylintrc", "[MAIN]\n", "ignore-paths = ^{}/.*$"),
        ("mypy.ini", "[mypy]\n", "exclude = ^{}/"),
        ("mypy.ini", "[mypy]\n", "[mypy-{}.*]\nignore_errors = True"),
        ("pytest.ini", "[pytest]\n", "addopts = --ignore={}"),
        ("pytest.ini", "[pytest]\n", "norecursedirs = {}"),
        (".coveragerc", "[run]\n", "omit = {}/*"),
    ],
)
def test_an_exclusion_ahead_of_its_files_fails_unless_they_are_output(repo, name, settings, exclusion):
    (found,) = said(repo, {name: settings, ".gitignore": "/scratch/\n"}, {name: settings + exclusion.format("legacy")})
    assert found.startswith(f"{name}:")
    for folder in ("generated", "scratch"):
        repo.write({name: settings + exclusion.format(folder)})
        assert repo.check().status == 0


def test_settings_deleted_from_a_folder_without_known_source_files_are_caught(repo):
    before = {"web/biome.json": '{"linter": {"rules": {"recommended": true}}}', "web/a.css": "a {}\n"}
    assert said(repo, before, {"web/biome.json": None}) == ["web/biome.json:1 Biome:no settings"]


def test_a_first_list_of_reported_files_is_caught(repo):
    found = said(repo, *edit(".coveragerc", "[report]\n", "[report]\ninclude = shop/old/*\n"))
    assert found == [".coveragerc:2 coverage:include = shop/old/*"]


def test_a_setting_that_leaves_a_shared_file_is_one_finding_there(repo):
    packages = {f"{folder}/ruff.toml": 'extend = "../base.toml"\n' for folder in ("shop", "tests")}
    edited = {path: text + "fix = true\n" for path, text in packages.items()}
    found = said(repo, {"base.toml": RUFF, **packages}, {"base.toml": LAX, **edited})
    assert found == ["base.toml:2 ruff:select: E501:E501=off"]


def test_files_that_extend_each_other_are_a_notice(repo):
    found = said(
        repo, {"ruff.toml": RUFF}, {"ruff.toml": 'extend = "a.toml"\n' + RUFF, "a.toml": 'extend = "ruff.toml"'}
    )
    assert found == ["? a.toml:1 ruff:extend = ruff.toml:extend='ruff.toml'"]


@pytest.mark.parametrize(
    ("accepted", "further"),
    [
        ("[report]\nfail_under = 80", "[report]\nfail_under = 70"),
        ("[report]\nfail_under = 90\nomit = */tax.py", "[report]\nfail_under = 90\nomit = */tax.py, */cart.py"),
    ],
)
def test_a_record_admits_no_further_loosening(repo, accepted, further):
    said(repo, *edit(".coveragerc", "[report]\nfail_under = 90", accepted))
    assert repo.accept().status == 0
    assert repo.check().verdict == (0, "accepted notice")
    repo.write({".coveragerc": further})
    assert len(repo.check().growth) == 1


@pytest.mark.parametrize(
    ("name", "before", "more", "expected"),
    [
        ("ruff.toml", RUFF, '\nignore = ["E501"]\n', "ruff.toml:4 ruff:ignore: E501:E501=off"),
        (".flake8", "[flake8]\n", "\nIGNORE :\n\n  E501 ,\n", ".flake8:5 flake8:ignore: E501:E501=off"),
    ],
)
def test_a_byte_order_mark_and_crlf_change_nothing(repo, name, before, more, expected):
    after = "\ufeff" + (before + more).replace("\n", "\r\n")
    assert said(repo, *edit(name, before, after)) == [expected]


@pytest.mark.parametrize("value", ["1", "true", '"["', "[1, [2], {a = 3}]", "{a = 1}", "[]", '""', '["!", "/", ".."]'])
def test_values_of_the_wrong_type_end_in_a_verdict(repo, value):
    tables = {
        "ruff": "extend exclude include line-length lint.select lint.per-file-ignores lint.pydocstyle",
        "pylint.main": "disable ignore ignore-patterns max-args",
        "mypy": "strict overrides files disable_error_code",
        "pyright": "extends include strict executionEnvironments typeCheckingMode baselineFile",
        "ty": "rules overrides src.include src.exclude baseline",
        "pytest.ini_options": "addopts testpaths filterwarnings python_files",
        "coverage.report": "omit include exclude_also fail_under",
        "mypy-baseline": "baseline_path ignore",
    }
    before = "".join(f"[tool.{table}]\nother = 1\n" for table in tables)
    after = "".join(
        f"[tool.{table}]\n" + "".join(f"{key} = {value}\n" for key in keys.split()) for table, keys in tables.items()
    )
    found = said(repo, *edit("pyproject.toml", before, after))
    tools = {line.removeprefix("? ").split()[1].partition(":")[0] for line in found}
    assert {"ruff", "mypy", "pytest"} <= tools


@pytest.mark.parametrize("seed", range(8))
def test_order_and_home_make_no_difference_and_one_more_ignore_does(repo, seed):
    chance = random.Random(seed)
    select = [*chance.sample(["E", "E5", "W", "B", "B00", "PL", "PLR09", "D", "ALL", "C4"], 4), "F"]
    ignore = chance.sample(["E501", "E7", "B008", "D1", "PLR", "W2"], 3)
    before = f"[tool.ruff.lint]\nselect = {select}\nignore = {ignore}\n"
    chance.shuffle(select)
    chance.shuffle(ignore)
    moved = f"[lint]\nextend-ignore = {ignore[:1]}\nselect = {select[:2]}\nextend-select = {select[2:]}\n"
    after = {"pyproject.toml": "", "ruff.toml": f"{moved}ignore = {ignore[1:]}"}
    assert said(repo, {"pyproject.toml": before}, after) == []
    repo.write({"ruff.toml": f"{moved}ignore = {[*ignore[1:], 'F821']}"})
    assert repo.check().growth == ["ruff.toml:5"]


@pytest.mark.parametrize(
    ("edits", "loaded"),
    [
        ({"a.py": B, "data.json": "[1]", "requirements.txt": "a", "Cargo.toml": "[package]"}, "tool_settings.guard"),
        ({"pyproject.toml": '[project]\ndependencies = ["b"]\n[tool.ruff]\n'}, "tool_settings.python.options"),
    ],
)
def test_other_edits_load_no_tool(repo, edits, loaded):
    repo.adopt(None, {"ratchet.toml": RULE, "a.py": A, "pyproject.toml": "[tool.ruff]\n"})
    repo.write(edits)
    _, imports = repo.start("check", "--base", "main", env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()
    assert "tool_settings.catalog" in imports
    assert loaded not in imports


DEEP = "[" * 150 + "]" * 150
PADDED = {
    "ruff.toml": ('lint.select = ["F"]\n', f"lint.select = []\n[tool]\ndeep = {DEEP}\n"),
    "mypy.ini": ("[mypy]\nstrict = True\n", "[mypy]\n" + "\n" * 10_000_001),
    "tsconfig.json": ('{"compilerOptions": {"strict": true}}', "{}" + " " * 10_000_001),
    "eslint.config.js": (
        'export default [{ rules: { "no-eval": "error" } }];\n',
        "export default [];\n" + " " * 10_000_001,
    ),
}


@pytest.mark.parametrize("path", PADDED)
def test_settings_that_are_padded_past_a_limit_are_a_finding(repo, path):
    strict, padded = PADDED[path]
    assert said(repo, {path: strict, "a.ts": "", "b.js": ""}, {path: padded}) == [f"{path}:1 unreadable"]


def test_settings_that_were_past_a_limit_at_the_base_are_a_notice(repo):
    _, padded = PADDED["ruff.toml"]
    assert said(repo, *add("ruff.toml", padded, "more = 1\n")) == ["? ruff.toml:1 unreadable"]
