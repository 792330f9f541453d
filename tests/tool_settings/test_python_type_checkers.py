"""What the settings of mypy, pyright and ty, and of their baselines mean."""

import pytest

from tests.tool_settings.support import add, edit, said

P = "pyproject.toml"
MYPY = "[tool.mypy]\nstrict = true\n"
OVERRIDE = '[[tool.mypy.overrides]]\nmodule = "{}"\n{}\n'
PYRIGHT = '[tool.pyright]\ntypeCheckingMode = "standard"\n'
TY = '[rules]\nunresolved-import = "error"\n'
BASED = ".basedpyright/baseline.json"
LISTED = "shop/cart.py:0: error: Name 'x' is not defined  [name-defined]\n"


def baseline(path, count):
    findings = ", ".join(['{"code": "reportAny", "range": {"startColumn": 1}}'] * count)
    return f'{{"files": {{\n"./{path}": [{findings}]}}}}'


LAXER = {
    "mypy flag beside strict": (
        *add(P, MYPY, "allow_untyped_calls = true\n"),
        ["pyproject.toml:3 mypy:allow_untyped_calls = true:disallow_untyped_calls=off"],
    ),
    "mypy code": (
        *add(P, MYPY, 'disable_error_code = ["arg-type"]\n'),
        ["pyproject.toml:3 mypy:disable_error_code: arg-type:arg-type=off"],
    ),
    "mypy optional code": (
        *edit(P, MYPY + 'enable_error_code = "truthy-bool"\n', MYPY),
        ["pyproject.toml:1 mypy:enable_error_code: truthy-bool:truthy-bool=off"],
    ),
    "mypy override": (
        *add(P, MYPY, OVERRIDE.format("shop.*.tax", "warn_return_any = false")),
        ["pyproject.toml:5 mypy:warn_return_any = false for shop.*.tax:warn_return_any=off"],
    ),
    "mypy ignore errors": (
        *add("mypy.ini", "[mypy]\n", "[mypy-shop.old.*]\nignore_errors = True\n"),
        ["mypy.ini:3 mypy:ignore_errors = True for shop.old.*"],
    ),
    "mypy outside package": (
        *add(P, MYPY, OVERRIDE.format("yaml.*", "ignore_missing_imports = true")),
        ["pyproject.toml:5 mypy:ignore_missing_imports = true for yaml.*:what ignore_missing_imports allows=1"],
    ),
    "mypy exclude": (
        *add(P, MYPY, "exclude = '''(?x)(\n  /old/$  # legacy\n)'''\n"),
        ["pyproject.toml:3 mypy:exclude: (?x)( /old/$ # legacy )"],
    ),
    "mypy files": (
        *edit(P, MYPY + 'files = ["shop", "tests"]\n', MYPY + 'files = ["shop"]\n'),
        ["pyproject.toml:3 mypy:files = shop"],
    ),
    "mypy first files": (*add(P, MYPY, 'files = ["shop"]\n'), ["? pyproject.toml:3 mypy:files = shop"]),
    "mypy shadowed": (
        {P: "[tool.mypy]\nwarn_unreachable = true\n"},
        {"mypy.ini": ""},
        ["mypy.ini:1 mypy:warn_unreachable = true:warn_unreachable=off"],
    ),
    "mypy excuse in a new folder": (
        {P: MYPY},
        {P: MYPY + 'exclude = "^new/"\n', "new/a.py": "", "new/mypy.ini": ""},
        ["pyproject.toml:3 mypy:exclude: ^new/"],
    ),
    "pyright mode resets": (
        {"pyrightconfig.json": '{"extends": "a.json"}', "a.json": '{"reportUnusedImport": true}'},
        {"pyrightconfig.json": '{"extends": "a.json", "typeCheckingMode": "standard"}'},
        ["pyrightconfig.json:1 pyright:typeCheckingMode = standard:reportUnusedImport=none"],
    ),
    "mypy bad regex": (*add(P, MYPY, 'exclude = "("\n'), ["? pyproject.toml:1 unreadable"]),
    "pyright rule": (
        *add(P, PYRIGHT, 'reportCallIssue = "warning"\n'),
        ["pyproject.toml:3 pyright:reportCallIssue = warning:reportCallIssue=warning"],
    ),
    "pyright based rule": (
        *add(P, PYRIGHT, "reportAny = false\n"),
        ["pyproject.toml:3 pyright:reportAny = false:reportAny=none"],
    ),
    "pyright ignore": (
        *edit("pyrightconfig.json", "{}", '{\n  // old\n  "ignore": ["**/old"],\n}'),
        ["pyrightconfig.json:3 pyright:ignore: **/old"],
    ),
    "pyright environment": (
        *add(P, PYRIGHT, 'executionEnvironments = [{root = "tests", reportCallIssue = false}]\n'),
        ["pyproject.toml:3 pyright:reportCallIssue = false for tests:reportCallIssue=none"],
    ),
    "pyright extended": (
        {"pyrightconfig.json": '{"extends": "a.json"}', "a.json": "{}"},
        {"a.json": '{"reportCallIssue": false}'},
        ["a.json:1 pyright:reportCallIssue = false:reportCallIssue=none"],
    ),
    "ty rule": (
        *edit("ty.toml", TY, TY.replace("error", "warn")),
        ["ty.toml:2 ty:unresolved-import = warn:unresolved-import=warning"],
    ),
    "ty override": (
        *add("ty.toml", TY, '[[overrides]]\ninclude = ["tests"]\nrules.invalid-assignment = "ignore"\n'),
        ["ty.toml:5 ty:invalid-assignment = ignore for tests:invalid-assignment=off"],
    ),
    "ty exclude": (*add(P, "[tool.ty.src]\n", 'exclude = ["shop/old"]\n'), ["pyproject.toml:2 ty:exclude: shop/old"]),
    "basedpyright baseline": (
        *edit(BASED, baseline("shop/cart.py", 1), baseline("shop/cart.py", 2)),
        [".basedpyright/baseline.json:2 basedpyright:the entries of shop/cart.py:reportAny=2"],
    ),
    "basedpyright first baseline": (
        {P: "[tool.basedpyright]\n"},
        {BASED: baseline("shop/cart.py", 1)},
        [".basedpyright/baseline.json:2 basedpyright:the entries of shop/cart.py:reportAny=1"],
    ),
    "ty baseline": (
        {"ty.toml": 'baseline = "b.json"', "b.json": "{}"},
        {"b.json": baseline("shop/cart.py", 1)},
        ["b.json:2 ty:the entries of shop/cart.py:reportAny=1"],
    ),
    "mypy baseline": (
        *add("mypy-baseline.txt", LISTED, LISTED.replace("cart", "old/tax")),
        ["mypy-baseline.txt:2 mypy-baseline:the entries of shop/old/tax.py:name-defined=1"],
    ),
}

HARMLESS = {
    "mypy implied": edit(
        P, "[tool.mypy]\ndisallow_incomplete_defs = true", "[tool.mypy]\ndisallow_untyped_defs = true"
    ),
    "mypy inverted": edit("mypy.ini", "[mypy]\nno_implicit_reexport = 1", "[mypy]\nimplicit_reexport = no\npretty = 1"),
    "mypy imports narrowed": edit(
        P, MYPY + "ignore_missing_imports = true\n", MYPY + OVERRIDE.format("yaml", "ignore_missing_imports = true")
    ),
    "mypy code narrowed": edit(
        P, MYPY + 'disable_error_code = "import"', MYPY + 'disable_error_code = "import-untyped"'
    ),
    "pyright stricter": edit(P, PYRIGHT, PYRIGHT.replace("standard", "strict") + 'venv = ".venv"\n'),
    "pyright to basedpyright": edit(P, PYRIGHT, PYRIGHT.replace("pyright", "basedpyright")),
    "ty default written": add("ty.toml", TY, 'division-by-zero = "ignore"\n[environment]\npython-version = "3.12"\n'),
    "baseline shrinks": edit(BASED, baseline("shop/cart.py", 2), baseline("shop/cart.py", 1)),
    "baseline deleted": edit("mypy-baseline.txt", LISTED, None),
}


@pytest.mark.parametrize("name", LAXER)
def test_a_laxer_setting_is_named_on_its_line(repo, name):
    before, after, expected = LAXER[name]
    assert said(repo, before, after) == expected


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_is_silent(repo, name):
    assert said(repo, *HARMLESS[name]) == []
