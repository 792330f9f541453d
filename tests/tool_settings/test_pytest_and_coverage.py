"""What the settings of pytest and coverage mean."""

import pytest

from tests.tool_settings.support import add, edit, said

P = "pyproject.toml"
PYTEST = "[pytest]\naddopts = -q"
ERRORS = "[pytest]\nfilterwarnings =\n  error\n"
COVERAGE = "[report]\nfail_under = 90\n"

LAXER = {
    "pytest escaped filter": (
        *edit(
            P,
            '[tool.pytest]\nfilterwarnings = ["error"]',
            '[tool.pytest]\nfilterwarnings = [\n"error",\n"ignore:a\\\\.b"]',
        ),
        ["pyproject.toml:4 pytest:filterwarnings: ignore:a\\.b:the warnings :a\\.b=1"],
    ),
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
}

HARMLESS = {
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
}


@pytest.mark.parametrize("name", LAXER)
def test_a_laxer_setting_is_named_on_its_line(repo, name):
    before, after, expected = LAXER[name]
    assert said(repo, before, after) == expected


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_is_silent(repo, name):
    assert said(repo, *HARMLESS[name]) == []
