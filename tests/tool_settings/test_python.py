"""What each Python tool's settings mean."""

import pytest

from tests.tool_settings.support import add, edit, said

P = "pyproject.toml"
RUFF = '[tool.ruff.lint]\nselect = ["E", "F"]\n'
SELECT = '[lint]\nselect = ["F401", "E501"]\n'
FLAKE8 = "[flake8]\nmax-line-length = 100\n"
PYLINT = "[MESSAGES CONTROL]\ndisable =\n  fixme,\n"
MYPY = "[tool.mypy]\nstrict = true\n"
OVERRIDE = '[[tool.mypy.overrides]]\nmodule = "{}"\n{}\n'
PYRIGHT = '[tool.pyright]\ntypeCheckingMode = "standard"\n'
TY = '[rules]\nunresolved-import = "error"\n'
PYTEST = "[pytest]\naddopts = -q"
ERRORS = "[pytest]\nfilterwarnings =\n  error\n"
COVERAGE = "[report]\nfail_under = 90\n"
BASED = ".basedpyright/baseline.json"
LISTED = "shop/cart.py:0: error: Name 'x' is not defined  [name-defined]\n"


def baseline(path, count):
    findings = ", ".join(['{"code": "reportAny", "range": {"startColumn": 1}}'] * count)
    return f'{{"files": {{\n"./{path}": [{findings}]}}}}'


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
    "ruff broken": (*add("ruff.toml", SELECT, "["), ["? ruff.toml:3 ruff:unreadable"]),
    "ruff extends outside": (
        *edit("ruff.toml", SELECT, 'extend = "../other.toml"\n'),
        [
            "? ruff.toml:1 ruff:extend = ../other.toml:extend='../other.toml'",
            "? ruff.toml:1 ruff:select: E501,select: F401:E501=off,F401=off",
        ],
    ),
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
    "flake8 with a new plugin": (
        *add("tox.ini", FLAKE8, "extend-ignore = D100\n[testenv]\ndeps = flake8-docstrings\n"),
        ["? tox.ini:3 flake8:extend-ignore: D100:D100=off"],
    ),
    "ruff new family": (
        *add("ruff.toml", "[lint]\n", 'extend-select = ["D"]\nper-file-ignores = {"tests/*" = ["D"]}'),
        ["? ruff.toml:3 ruff:per-file-ignores: D for tests/*:D419=off"],
    ),
    "ruff two dropped": (
        *edit("ruff.toml", SELECT, '[lint]\nselect = ["W"]\n'),
        ["ruff.toml:2 ruff:select: E501,select: F401:E501=off,F401=off"],
    ),
    "pyright mode resets": (
        {"pyrightconfig.json": '{"extends": "a.json"}', "a.json": '{"reportUnusedImport": true}'},
        {"pyrightconfig.json": '{"extends": "a.json", "typeCheckingMode": "standard"}'},
        ["pyrightconfig.json:1 pyright:typeCheckingMode = standard:reportUnusedImport=none"],
    ),
    "pytest escaped filter": (
        *edit(
            P,
            '[tool.pytest]\nfilterwarnings = ["error"]',
            '[tool.pytest]\nfilterwarnings = [\n"error",\n"ignore:a\\\\.b"]',
        ),
        ["pyproject.toml:4 pytest:filterwarnings: ignore:a\\.b:the warnings :a\\.b=1"],
    ),
    "mypy bad regex": (*add(P, MYPY, 'exclude = "("\n'), ["? pyproject.toml:1 mypy:unreadable"]),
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
    "pytest deselect": (
        *add("pytest.ini", PYTEST, " --deselect tests/test_cart.py::test_total"),
        ["pytest.ini:2 pytest:addopts: --deselect tests/test_cart.py::test_total:deselected tests test_total=1"],
    ),
    "pytest ignore": (
        *add("pytest.ini", PYTEST, " --ignore=tests/slow"),
        ["pytest.ini:2 pytest:addopts: --ignore=tests/slow"],
    ),
    "pytest expression": (
        *edit("tox.ini", PYTEST + " -m 'not slow'", PYTEST + " -m 'not slow and not db'"),
        ["tox.ini:2 pytest:addopts: -m not slow and not db:tests outside -m not db=1"],
    ),
    "pytest bundled": (
        *add("pytest.ini", PYTEST, "xk 'not total'"),
        ["pytest.ini:2 pytest:addopts: -qxk not total:tests outside -k not total=1"],
    ),
    "pytest collect only": (
        *add("pytest.ini", PYTEST, " --co"),
        ["pytest.ini:2 pytest:addopts: --co:what --collect-only allows=1"],
    ),
    "pytest paths": (
        *edit(P, '[tool.pytest]\ntestpaths = ["tests"]', '[tool.pytest]\ntestpaths = ["tests/slow"]'),
        ["pyproject.toml:2 pytest:testpaths = tests/slow"],
    ),
    "pytest folders": (
        *add("setup.cfg", "[tool:pytest]\n", "norecursedirs = slow\n"),
        ["setup.cfg:2 pytest:norecursedirs: slow"],
    ),
    "pytest names": (
        *add("pytest.ini", PYTEST, " -o python_functions=test_l"),
        ["pytest.ini:2 pytest:addopts: -o python_functions=test_l:python_functions test*=off"],
    ),
    "pytest strict": (
        *edit("pytest.ini", PYTEST + " --strict-markers", PYTEST),
        ["pytest.ini:2 pytest:addopts: --strict-markers:strict_markers=off"],
    ),
    "pytest warning": (
        *add("pytest.ini", ERRORS, "  ignore:old:UserWarning\n"),
        ["pytest.ini:4 pytest:filterwarnings: ignore:old:UserWarning:the warnings :old:UserWarning=1"],
    ),
    "pytest warnings": (
        *edit("pytest.ini", ERRORS, "[pytest]\n"),
        ["pytest.ini:1 pytest:filterwarnings: error:warnings as errors=off"],
    ),
    "pytest unknown": (
        *add("pytest.ini", PYTEST, " --quarantine=list.txt"),
        ["? pytest.ini:2 pytest:addopts: --quarantine=list.txt:--quarantine=['list.txt']"],
    ),
    "coverage omit": (*add(".coveragerc", COVERAGE, "omit =\n  */old/*\n"), [".coveragerc:4 coverage:omit: */old/*"]),
    "coverage lines": (
        *add(P, "[tool.coverage.report]\nprecision = 1\n", 'exclude_also = ["except .*:"]\n'),
        ["pyproject.toml:3 coverage:exclude_also: except .*::lines like except .*:=1"],
    ),
    "coverage branch": (
        *edit("tox.ini", "[coverage:run]\nbranch = on\n", "[coverage:run]\nbranch = off\n"),
        ["tox.ini:2 coverage:branch = off:branch=off"],
    ),
    "coverage source": (
        *edit(".coveragerc", "[run]\nsource = shop\n", "[run]\nsource = shop.old\n"),
        [".coveragerc:2 coverage:source = shop.old"],
    ),
    "coverage by pytest": (
        {".coveragerc": COVERAGE},
        {"pytest.ini": PYTEST + " --cov-fail-under 50"},
        ["pytest.ini:2 coverage:addopts: --cov-fail-under 50:fail_under=50"],
    ),
    "coverage deleted": (*edit(".coveragerc", COVERAGE, None), [".coveragerc:1 coverage:no settings"]),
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
    "flake8 moved": ({".flake8": FLAKE8}, {".flake8": None, "tox.ini": FLAKE8.replace("-", "_")}),
    "flake8 default written": add(".flake8", FLAKE8, "ignore = W503, E24\n"),
    "flake8 shadowed file": ({".flake8": FLAKE8, "setup.cfg": FLAKE8}, {".flake8": None}),
    "pylint by id": (
        {".pylintrc": PYLINT},
        {".pylintrc": None, P: '[tool.pylint.main]\ndisable = ["W0511"]\njobs = 2'},
    ),
    "pylint narrowed": edit(".pylintrc", PYLINT + "  C\n", PYLINT + "  invalid-name\n"),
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
    "pytest output": add("pytest.ini", PYTEST, " -ra --tb short -n auto -p no:cacheprovider\nmarkers = slow"),
    "pytest strict as option": edit("pytest.ini", PYTEST + " --strict-markers", "[pytest]\nstrict = true"),
    "pytest expression rewritten": edit("tox.ini", PYTEST + " -m 'not (a or b)'", PYTEST + " -m 'not b and not a'"),
    "pytest deselects less": edit(
        "pytest.ini", PYTEST + " --deselect tests/slow", PYTEST + " --deselect tests/slow/test_load.py::test_load"
    ),
    "pytest paths with all tests": add("pytest.ini", "[pytest]\n", "testpaths = tests\n"),
    "pytest hides mere warnings": add("pytest.ini", "[pytest]\n", "filterwarnings = ignore::UserWarning\n"),
    "pytest filter narrowed": edit("pytest.ini", ERRORS + "  ignore::UserWarning", ERRORS + "  ignore:old:UserWarning"),
    "coverage threshold moved": (
        {"pytest.ini": PYTEST + " --cov-fail-under=90"},
        {"pytest.ini": PYTEST, ".coveragerc": COVERAGE},
    ),
    "coverage defaults written": add(
        ".coveragerc", COVERAGE, "exclude_lines =\n  pragma: no cover\n  if TYPE_CHECKING:\n"
    ),
    "coverage omits what is no source": add(".coveragerc", "[run]\nsource = shop\n", "omit = tests/*\n"),
    "pytest ignores no test": add("pytest.ini", PYTEST, " --doctest-modules --ignore=shop/old"),
    "pytest names fewer helpers": edit(
        "pytest.ini", "[pytest]\npython_files = *.py", "[pytest]\npython_files = test_*.py"
    ),
    "coverage patterns joined": edit(
        ".coveragerc",
        COVERAGE + "exclude_also =\n  @overload\n  @typing.overload",
        COVERAGE + r"exclude_also = @(typing\.)?overload",
    ),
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


def test_what_only_some_versions_of_ruff_check_by_default_is_a_notice(repo):
    (notice,) = said(repo, *add("ruff.toml", "", 'lint.select = ["E", "F"]\n'))
    assert notice.startswith("? ruff.toml:1 ruff:select = E, F:ASYNC100=off,")
