"""What the settings of flake8 and pylint mean."""

import pytest

from tests.tool_settings.support import add, edit, said

P = "pyproject.toml"
FLAKE8 = "[flake8]\nmax-line-length = 100\n"
PYLINT = "[MESSAGES CONTROL]\ndisable =\n  fixme,\n"

LAXER = {
    "flake8 ignore": (
        *add(".flake8", FLAKE8, "extend_ignore =\n  W503,\n  E731, # lambdas\n"),
        [".flake8:5 flake8:extend_ignore: E731:E731=off"],
    ),
    "flake8 plugin": (
        *add("setup.cfg", FLAKE8, "extend-ignore = B008\n"),
        ["setup.cfg:3 flake8:extend-ignore: B008:B008=off"],
    ),
    "flake8 per file": (
        *add("tox.ini", FLAKE8, "per-file-ignores =\n  a.py:W503\n  shop/old/*: F401\n"),
        ["tox.ini:5 flake8:per-file-ignores: F401 for shop/old/*:F401=off"],
    ),
    "flake8 exclude": (*add(".flake8", FLAKE8, "exclude = .git,shop/old\n"), [".flake8:3 flake8:exclude: shop/old"]),
    "flake8 shadowed": (
        {".flake8": FLAKE8},
        {"setup.cfg": "[flake8]\nmax-line-length = 120\n"},
        ["setup.cfg:2 flake8:max-line-length = 120:max-line-length=120"],
    ),
    "flake8 complexity": (
        *edit(".flake8", FLAKE8 + "max-complexity = 9\n", FLAKE8),
        [".flake8:1 flake8:max-complexity = 9:max-complexity=no limit"],
    ),
    "pylint disable": (*add(".pylintrc", PYLINT, "  W0611\n"), [".pylintrc:4 pylint:disable: W0611:unused-import=off"]),
    "pylint plugin message": (
        *add(".pylintrc", PYLINT, "  django-not-configured\n"),
        [".pylintrc:4 pylint:disable: django-not-configured:django-not-configured=off"],
    ),
    "pylint threshold": (
        *add(P, "[tool.pylint.design]\n", "max-args = 9\nfail-under = 8.5\n"),
        ["pyproject.toml:2 pylint:max-args = 9:max-args=9", "pyproject.toml:3 pylint:fail-under = 8.5:fail-under=8.5"],
    ),
    "pylint extension": (
        *edit("pylintrc", "[MAIN]\nload-plugins=pylint.extensions.mccabe\n", "[MAIN]\n"),
        ["pylintrc:1 pylint:load-plugins: pylint.extensions.mccabe:too-complex=off"],
    ),
    "pylint paths": (
        *add("setup.cfg", "[pylint.main]\n", "ignore-paths = shop/o.*\nignore = cart.py\n"),
        ["setup.cfg:2 pylint:ignore-paths: shop/o.*", "setup.cfg:3 pylint:ignore: cart.py"],
    ),
    "flake8 with a new plugin": (
        *add("tox.ini", FLAKE8, "extend-ignore = D100, F821\n[testenv]\ndeps = flake8-docstrings\n"),
        ["? tox.ini:3 flake8:extend-ignore: D100:D100=off", "tox.ini:3 flake8:extend-ignore: F821:F821=off"],
    ),
    "flake8 behind a broken file": (
        {".flake8": FLAKE8},
        {"setup.cfg": "broken", ".flake8": FLAKE8 + "ignore = F821"},
        [
            ".flake8:3 flake8:ignore: F821:F821=off",
            "? setup.cfg:1 unreadable",
        ],
    ),
}

HARMLESS = {
    "flake8 entry that a path outranks": add(
        ".flake8", FLAKE8 + "per-file-ignores =\n  shop/*:E501\n", "  __init__.py:F401\n"
    ),
    "flake8 moved": ({".flake8": FLAKE8}, {".flake8": None, "tox.ini": FLAKE8.replace("-", "_")}),
    "flake8 default written": add(".flake8", FLAKE8, "ignore = W503, E24\n"),
    "flake8 shadowed file": ({".flake8": FLAKE8, "setup.cfg": FLAKE8}, {".flake8": None}),
    "pylint by id": (
        {".pylintrc": PYLINT},
        {".pylintrc": None, P: '[tool.pylint.main]\ndisable = ["W0511"]\njobs = 2'},
    ),
    "pylint narrowed": edit(".pylintrc", PYLINT + "  C\n", PYLINT + "  invalid-name\n"),
}


@pytest.mark.parametrize("name", LAXER)
def test_a_laxer_setting_is_named_on_its_line(repo, name):
    before, after, expected = LAXER[name]
    assert said(repo, before, after) == expected


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_is_silent(repo, name):
    assert said(repo, *HARMLESS[name]) == []
