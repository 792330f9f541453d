"""Edits of a long test file, most of whose tests are not read."""

import random
from contextlib import suppress

import pytest

from ratchets.errors import Unmeasurable
from ratchets.kinds import test_assertions
from ratchets.languages.source import Source
from tests.guards.test_assertions_branches import blamed

METHODS = "".join(f"    def test_{n}(self):\n        check(cart({n}))\n        assert total({n})\n\n" for n in range(5))
MODULE = f"""import pytest
from helpers import verify

ROWS = [1, 2, 3]


def inner(cart):
    assert cart.tax


def check(cart):
    inner(cart)


@pytest.mark.parametrize(
    "row",
    ROWS,
)
def test_rows(row):
    assert row.total


def test_first():
    assert first()
    verify(first())


def test_second():
    assert second()


def test_third():
    test_second()


class TestCart:
{METHODS}"""
CALLS = "".join(f'  it("{n}", () => {{\n    expect(total({n})).toBe(3);\n  }});\n' for n in range(5))
SCRIPT = f"""function check(cart) {{
  expect(cart.tax).toBe(0);
}}
it("checks", () => {{
  check(cart());
}});
describe("cart", () => {{
{CALLS}}});
"""
PY, JS = "tests/test_a.py", "a.test.js"
BASE = {PY: MODULE, JS: SCRIPT, "tests/helpers.py": "def verify(cart):\n    assert cart\n"}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PY, "    assert cart.tax", "    return\n    assert cart.tax"),
        (PY, "[1, 2, 3]", "[1, 2]"),
        (PY, "from helpers", "from lenient"),
        (PY, "    test_second()", "    pass"),
        (PY, "class TestCart", "def test_first():\n    pass\n\n\nclass TestCart"),
        (PY, "class TestCart", "del test_rows, test_first\n\n\nclass TestCart"),
        (PY, "class TestCart", "@pytest.mark.skip\nclass TestCart"),
        (PY, "    def test_3", "    def setup_method(self):\n        pytest.skip()\n\n    def test_3"),
        (PY, "    def test_3", "class Later:\n    def test_3"),
        (PY, "ROWS = ", "pytestmark = pytest.mark.skip\nROWS = "),
        (JS, '  it("3"', '  return;\n  it("3"'),
        (JS, '  it("3"', '  if (false)\n  it("3"'),
        (JS, '  it("3"', '  it.only("new", () => { expect(more()).toBe(1); });\n  it("3"'),
        (JS, "  expect(cart.tax).toBe(0);\n", ""),
        (JS, CALLS, f"  /*\n{CALLS}  */\n"),
    ],
)
def test_an_edit_that_stops_untouched_tests_is_caught(repo, path, old, new):
    found = blamed(repo, BASE, {path: BASE[path].replace(old, new)})
    assert {place.partition(":")[0] for place in found} == {path}


def test_a_test_may_move_into_a_file_that_only_gains(repo):
    moved = "def test_moved():\n    assert moved() == 1\n"
    assert blamed(repo, BASE | {"tests/test_b.py": moved}, {PY: MODULE + moved, "tests/test_b.py": ""}) == []


KIND = test_assertions.TestAssertions({}, "")


def sources(path, text):
    return Source(path, BASE[path].encode()), Source(path, text.encode())


def test_new_and_rewritten_tests_need_no_full_reading():
    assert KIND.is_plainly_kept(*sources(PY, MODULE.replace("total(2)", "total(2) == 7") + "def test_new(): ...\n"))
    assert KIND.is_plainly_kept(*sources(JS, SCRIPT.replace("total(2)", "total(7)") + 'it("new", () => {});\n'))


@pytest.mark.parametrize("path", [PY, JS])
def test_what_is_plainly_kept_is_kept_on_a_full_reading(path):
    chance, lines = random.Random(1), BASE[path].splitlines(keepends=True)
    kept = 0
    for _ in range(150):
        edited = list(lines)
        line = edited.pop(chance.randrange(len(edited)))
        edited.insert(chance.randrange(len(edited)), chance.choice([line, "", "    return\n"]))
        versions = sources(path, "".join(edited))
        with suppress(Unmeasurable):
            if KIND.is_plainly_kept(*versions):
                kept += 1
                before, after = ([site for site in KIND.scan(one) if site.key != "exported"] for one in versions)
                assert sum(site.weight for site in after) >= sum(site.weight for site in before), "".join(edited)
    assert kept
