"""What the settings of ruff mean."""

import pytest

from tests.tool_settings.support import add, edit, said

P = "pyproject.toml"
RUFF = '[tool.ruff.lint]\nselect = ["E", "F"]\n'
SELECT = '[lint]\nselect = ["F401", "E501"]\n'

LAXER = {
    "ruff ignore": (
        *add(P, RUFF, 'ignore = [\n  # not F821\n  "F821",\n]\n'),
        ["pyproject.toml:5 ruff:ignore: F821:F821=off"],
    ),
    "ruff old spelling": (
        *edit(P, RUFF, '[tool.ruff]\nignore = ["F821"]\n' + RUFF),
        ["pyproject.toml:2 ruff:ignore: F821:F821=off"],
    ),
    "ruff by name": (
        *add(P, RUFF, 'preview = true\nignore = ["unused-import"]\n'),
        ["pyproject.toml:4 ruff:ignore: unused-import:F401=off"],
    ),
    "ruff newer rule": (*add(P, RUFF, 'ignore = ["F999"]\n'), ["pyproject.toml:3 ruff:ignore: F999:F999=off"]),
    "ruff dropped": (
        *edit("ruff.toml", SELECT, '[lint]\nselect = ["F401"]\n'),
        ["ruff.toml:2 ruff:select: E501:E501=off"],
    ),
    "ruff per file": (
        *add("ruff.toml", SELECT, '[lint.per-file-ignores]\n"{shop,x}/old/**" = ["ALL"]\n'),
        ["ruff.toml:4 ruff:per-file-ignores: ALL for {shop,x}/old/**:E501=off,F401=off"],
    ),
    "ruff per file, for files to come": (
        *add("ruff.toml", SELECT, 'per-file-ignores = {"docs/*" = ["E5"]}\n'),
        ["ruff.toml:3 ruff:per-file-ignores: E5 for docs/*:E501=off"],
    ),
    "ruff default rule": (
        *add("ruff.toml", "", 'lint.ignore = ["E741"]\n'),
        ["ruff.toml:1 ruff:ignore: E741:E741=off"],
    ),
    "ruff exclude": (
        *edit("ruff.toml", SELECT, 'extend-exclude = ["old", "build"]\n' + SELECT),
        ["? ruff.toml:1 ruff:extend-exclude: build", "ruff.toml:1 ruff:extend-exclude: old"],
    ),
    "ruff lint exclude": (*add("ruff.toml", SELECT, 'exclude = ["cart.py"]\n'), ["ruff.toml:3 ruff:exclude: cart.py"]),
    "ruff include": (
        *edit("ruff.toml", SELECT, 'include = ["shop/**/*.py"]\n' + SELECT),
        ["ruff.toml:1 ruff:include = shop/**/*.py"],
    ),
    "ruff gitignore": (
        {"ruff.toml": SELECT},
        {"shop/.gitignore": "*.log\ncart.py\n"},
        ["shop/.gitignore:2 ruff:cart.py"],
    ),
    "ruff line length": (
        *edit("ruff.toml", SELECT, "line-length = 200\n" + SELECT),
        ["ruff.toml:1 ruff:line-length = 200:pycodestyle.max-line-length=200"],
    ),
    "ruff allow list": (
        *add(P, RUFF, '[tool.ruff]\nbuiltins = ["typo"]\n'),
        ["pyproject.toml:4 ruff:builtins: typo:typo (builtins)=1"],
    ),
    "ruff convention": (
        *add("ruff.toml", '[lint]\nselect = ["D10"]\n', 'pydocstyle.convention = "numpy"\n'),
        ["ruff.toml:3 ruff:convention = numpy:D107=off"],
    ),
    "ruff shadowed": (
        {"ruff.toml": SELECT},
        {".ruff.toml": '[lint]\nselect = ["F401"]\n'},
        [".ruff.toml:2 ruff:select: E501:E501=off"],
    ),
    "ruff nested": (
        {"ruff.toml": SELECT},
        {"shop/ruff.toml": 'extend = "../ruff.toml"\nlint.ignore = ["E"]\n'},
        ["shop/ruff.toml:2 ruff:ignore: E:E501=off"],
    ),
    "ruff extended": (
        {"ruff.toml": 'extend = "ci/a.toml"', "ci/a.toml": SELECT},
        {"ci/a.toml": SELECT + 'ignore = ["E501"]'},
        ["ci/a.toml:3 ruff:ignore: E501:E501=off"],
    ),
    "ruff hides a project": (
        {"ruff.toml": "", "shop/ruff.toml": SELECT},
        {"ruff.toml": 'exclude = ["shop"]'},
        ["ruff.toml:1 ruff:exclude: shop"],
    ),
    "ruff deleted": (*edit("ruff.toml", SELECT, None), ["ruff.toml:1 ruff:no settings"]),
    "ruff unknown option": (
        *add("ruff.toml", SELECT, 'dummy-variable-rgx = ".*"\n'),
        ["? ruff.toml:3 ruff:dummy-variable-rgx = .*:dummy-variable-rgx=['.*']"],
    ),
    "ruff broken": (*add("ruff.toml", SELECT, "["), ["? ruff.toml:3 unreadable"]),
    "ruff extends outside": (
        *edit("ruff.toml", SELECT, 'extend = "../other.toml"\n'),
        [
            "? ruff.toml:1 ruff:extend = ../other.toml:extend='../other.toml'",
            "? ruff.toml:1 ruff:select: E501,select: F401:E501=off,F401=off",
        ],
    ),
    "ruff new family": (
        *add("ruff.toml", "[lint]\n", 'extend-select = ["D"]\nper-file-ignores = {"tests/*" = ["D"]}'),
        ["? ruff.toml:3 ruff:per-file-ignores: D for tests/*:D419=off"],
    ),
    "ruff two dropped": (
        *edit("ruff.toml", SELECT, '[lint]\nselect = ["W"]\n'),
        ["ruff.toml:2 ruff:select: E501,select: F401:E501=off,F401=off"],
    ),
}

HARMLESS = {
    "dependencies": edit(P, '[project]\ndependencies = ["a"]\n' + RUFF, '[project]\ndependencies = ["b"]\n' + RUFF),
    "ruff spelled out": edit(P, RUFF, RUFF.replace('"E"', '"E1", "E4", "E5", "E7", "E9"')),
    "ruff ignores what was off": add(P, RUFF, 'ignore = ["B008", "D"]\n'),
    "ruff renamed rules": edit("ruff.toml", 'select = ["TCH", "PGH001"]', 'lint.select = ["TC", "S307"]'),
    "ruff removed rule": edit("ruff.toml", 'lint.select = ["F", "ANN101"]', 'lint.select = ["F"]'),
    "ruff limit of a rule that is off": add("ruff.toml", SELECT, "mccabe.max-complexity = 30\n"),
    "ruff formatter": add("ruff.toml", SELECT, '[format]\nquote-style = "single"\nexclude = ["shop/*"]\n'),
    "ruff split": ({"ruff.toml": SELECT}, {"ruff.toml": 'extend = "ci/a.toml"', "ci/a.toml": SELECT}),
    "ruff ignore narrowed to files": edit(
        P, RUFF + 'ignore = ["E501"]', RUFF + 'per-file-ignores = {"tests/*" = ["E501"]}'
    ),
    "ruff untracked files": ({"ruff.toml": SELECT}, {".gitignore": "*.log\nbuild/\n"}),
}


@pytest.mark.parametrize("name", LAXER)
def test_a_laxer_setting_is_named_on_its_line(repo, name):
    before, after, expected = LAXER[name]
    assert said(repo, before, after) == expected


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_is_silent(repo, name):
    assert said(repo, *HARMLESS[name]) == []


def test_what_only_some_versions_check_by_default_is_a_notice(repo):
    (notice,) = said(repo, *add("ruff.toml", "", 'lint.select = ["E", "F"]\n'))
    assert notice.startswith("? ruff.toml:1 ruff:select = E, F:ASYNC100=off,")
