"""What `test-assertions` makes of a branch: renamed files, helpers in other files, and other runners' habits."""

import random

import pytest

from tests.guards.test_assertions_javascript import FILES as SCRIPTS
from tests.guards.test_assertions_python import FILES as MODULES
from tests.languages.marks import marked

RULE = "[rules.test-assertions]\n"
TEST = "def test_total():\n    assert total() == 3\n"
CASE = "class Cart(TestCase):\n    def test_total(self):\n        self.assertEqual(total(), 3)\n"
SPEC = 'it("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n'
NAMES = ("one", "two", "three")
INLINE = "".join(f"def test_{name}():\n    assert {name}.total == 3\n    assert {name}.tax == 0\n" for name in NAMES)
CALLS = "".join(f"def test_{name}():\n    check_cart({name})\n" for name in NAMES)
HELPER = "def check_cart(cart):\n    assert cart.total == 3\n    assert cart.tax == 0\n"
INLINE_JS = "".join(f'it("{n}", () => {{ expect({n}.total).toBe(3); expect({n}.tax).toBe(0); }});\n' for n in NAMES)
CALLS_JS = "".join(f'it("{name}", () => {{ checkCart({name}); }});\n' for name in NAMES)
HELPER_JS = "function checkCart(cart) {\n  expect(cart.total).toBe(3);\n  expect(cart.tax).toBe(0);\n}\n"
METHODS = "    def test_total(self):\n        assert self.cart.total == 3\n"
MOCHA, VITEST = '{"devDependencies": {"mocha": "11"}}', '{"devDependencies": {"vitest": "4"}}'


def blamed(repo, base, head):
    repo.adopt(RULE, base)
    repo.write(head)
    result = repo.check()
    assert result.status in (0, 1), result
    return sorted(set(result.growth))


@pytest.mark.parametrize(
    ("old", "new", "text", "others"),
    [
        ("tests/test_a.py", "tests/disabled_a.py", TEST, {}),
        ("tests/test_a.py", "tests/_test_a.py", CASE, {}),
        ("tests/test_a.py", "tests/test_a.py.off", TEST, {}),
        ("tests/test_a.py", "tests/data/a.py", TEST, {}),
        ("tests/test_a.py", "tests/old_a.py", TEST, {"pytest.ini": "[pytest]\npython_files = test_*.py check_*.py\n"}),
        ("a.test.js", "a.test.js.bak", SPEC, {}),
        ("a.test.js", "a.test.disabled.js", SPEC, {}),
        ("tests/a.test.js", "tests/a.js", SPEC, {}),
        ("test/a.test.js", "test/a.js", SPEC, {"package.json": VITEST}),
    ],
)
def test_a_file_that_is_renamed_out_of_collection_holds_none(repo, old, new, text, others):
    assert len(blamed(repo, {old: text, **others}, {old: None, new: text})) == 1


@pytest.mark.parametrize(
    ("old", "new", "text", "others"),
    [
        ("tests/test_a.py", "tests/a_test.py", TEST, {}),
        ("tests/test_a.py", "shop/tests.py", CASE, {}),
        ("tests/test_a.py", "tests/check_a.py", TEST, {"setup.cfg": "[tool:pytest]\npython_files = test_* check_*\n"}),
        ("tests/test_a.py", "tests/a.py", CASE, {"pyproject.toml": '[tool.pytest.ini_options]\npython_files = ["*"]'}),
        ("a.test.js", "a.spec.ts", SPEC, {}),
        ("a.test.js", "__tests__/a.js", SPEC, {"package.json": VITEST}),
        ("a.test.js", "test/a.js", SPEC, {}),
        ("a.test.js", "tests/a.js", SPEC, {"package.json": MOCHA}),
    ],
)
def test_a_file_may_take_any_name_that_its_runner_collects(repo, old, new, text, others):
    assert blamed(repo, {old: text, **others}, {old: None, new: text}) == []


def test_files_that_only_a_runner_calls_tests_are_guarded(repo):
    base = {"shop/tests.py": CASE, "test.js": SPEC, "a.e2e-spec.ts": SPEC, "src/api-spec.ts": "assert(a);\n"}
    assert blamed(repo, base, dict.fromkeys(base, "")) == ["a.e2e-spec.ts:2", "shop/tests.py:3", "test.js:2"]


def test_a_projects_own_names_for_tests_are_guarded(repo):
    settings = "[pytest]\npython_classes = *Spec\npython_functions = it_\n"
    text = "class CartSpec:\n    def it_adds(self):\n        assert add()\n"
    head = {"test_a.py": text.replace("it_adds", "xit_adds")}
    assert blamed(repo, {"tox.ini": settings, "test_a.py": text}, head) == ["test_a.py:3"]


@pytest.mark.parametrize(
    ("base", "head"),
    [
        ({"tests/test_a.py": INLINE}, {"tests/test_a.py": HELPER + CALLS}),
        ({"tests/test_a.py": HELPER + CALLS}, {"tests/test_a.py": INLINE}),
        *(
            ({"tests/test_a.py": INLINE}, {"tests/test_a.py": imports + calls, path: HELPER})
            for imports, calls, path in (
                ("from .carts import check_cart\n", CALLS, "tests/carts.py"),
                ("from tests.helpers import check_cart\n", CALLS, "tests/helpers/__init__.py"),
                ("from helpers import *\n", CALLS, "tests/helpers.py"),
                ("from shop import testing\n", CALLS.replace("check_", "testing.check_"), "shop/testing.py"),
            )
        ),
        (
            {"tests/test_a.py": INLINE},
            {
                "tests/test_a.py": CALLS.replace("():", "(check_cart):"),
                "tests/conftest.py": "@pytest.fixture\ndef check_cart():\n    def check(cart):\n"
                "        assert cart.total\n        assert cart.tax\n    return check\n",
            },
        ),
        (
            {"tests/test_a.py": f"class TestOne:\n{METHODS}class TestTwo:\n{METHODS}"},
            {
                "tests/test_a.py": "from .carts import Sums\nclass TestOne(Sums): ...\nclass TestTwo(Sums): ...\n",
                "tests/carts.py": f"class Sums:\n{METHODS}",
            },
        ),
        (
            {"tests/test_a.py": CASE + "        self.assertEqual(tax(), 0)\n"},
            {
                "tests/test_a.py": "from .base import Shop\nclass Cart(Shop):\n    def test_a(self): self.sums()\n",
                "tests/base.py": "class Shop(TestCase):\n    def sums(self):\n        assert a\n        assert b\n",
            },
        ),
        (
            {"tests/test_a.py": INLINE},
            {"tests/test_a.py": f'{HELPER}@pytest.mark.parametrize("a", [x, y, z])\ndef test_a(a): check_cart(a)\n'},
        ),
        ({"test_a.py": CASE + INLINE}, {"test_a.py": INLINE, "test_b.py": TEST}),
        ({"a.test.js": INLINE_JS}, {"a.test.js": HELPER_JS + CALLS_JS}),
        (
            {"a.test.ts": INLINE_JS},
            {"a.test.ts": 'import { checkCart } from "./test/a.js";\n' + CALLS_JS, "test/a.ts": f"export {HELPER_JS}"},
        ),
        (
            {"test/a.js": INLINE_JS},
            {
                "test/a.js": 'const { checkCart } = require("./carts");\n' + CALLS_JS,
                "test/carts.js": HELPER_JS + "module.exports = { checkCart };\n",
            },
        ),
        (
            {"a.test-d.ts": "expectError(add());\n", "b.test.js": SPEC},
            {"a.test-d.ts": "// @ts-expect-error\nadd();\n"},
        ),
        ({"tests/fixtures/a.py": HELPER}, {"tests/fixtures/a.py": None, "tests/broken.py": "assert (\n"}),
    ],
)
def test_tests_may_be_reshaped(repo, base, head):
    assert blamed(repo, base, head) == []


def test_gutting_a_helper_or_dropping_its_call_is_found(repo):
    calls = "from .helpers import check_cart\n" + CALLS
    base = {"tests/helpers.py": HELPER, "tests/test_a.py": calls}
    assert blamed(repo, base, {"tests/helpers.py": HELPER.replace("assert cart.tax", "cart.tax")}) == [
        "tests/helpers.py:3"
    ]
    repo.write({**base, "tests/test_a.py": calls.replace("check_cart(two)", "pass")})
    assert repo.check().growth == ["tests/test_a.py:5"]


def test_a_baseline_follows_a_helper_that_gains_an_assertion(repo):
    files = {"tests/helpers.py": HELPER, "tests/test_a.py": "from .helpers import check_cart\n" + CALLS}
    repo.adopt(RULE + "baseline = true\n", files)
    repo.write({"tests/helpers.py": HELPER + "    assert cart.items\n"})
    assert (repo.prune().status, repo.check_all().verdict) == (0, (0,))


def test_a_broken_test_file_is_unmeasured(repo):
    repo.adopt(RULE, {"test_a.py": TEST, "a.test.js": SPEC})
    repo.write({"test_a.py": TEST + "(", "a.test.js": SPEC + "("})
    assert sorted(finding["path"] for finding in repo.check().findings("unmeasured")) == ["a.test.js", "test_a.py"]


def test_deep_nesting_is_refused(repo):
    repo.adopt(RULE, {"a.test.js": SPEC})
    repo.write({"a.test.js": "expect(" * 50_000 + ")" * 50_000})
    assert repo.check().verdict == (2, "unmeasured error")


def test_calls_that_multiply_are_counted_quickly(repo):
    levels = "".join(f"def f{n}():\n    f{n - 1}()\n    f{n - 1}()\n" for n in range(1, 40))
    text = f"def f0():\n    assert a\n{levels}def test_a():\n" + "    f39()\n" * 500
    assert len(repo.sites(RULE, {"test_a.py": text})) == 500


def test_scrambled_source_is_counted_or_refused(repo):
    chance, files = random.Random(1), {}
    for ending, samples in (("_test.py", MODULES), (".test.ts", SCRIPTS)):
        lines = [line for sample in samples.values() for line in marked(sample)[0].splitlines(keepends=True)]
        for number in range(60):
            words = "".join(chance.sample(lines, 6)).split(" ")
            del words[chance.randrange(len(words))]
            files[f"a{number}{ending}"] = " ".join(words)
    repo.adopt(RULE)
    repo.write(files)
    (rule,) = repo.run("report").json["rules"].values()
    assert len(rule["files"]) == len(files)


@pytest.mark.parametrize(("last", "expected"), [("return", ["a.test.js:2", "test_a.py:2"]), ("close()", [])])
def test_a_return_in_finally_swallows_the_failure(repo, last, expected):
    module = f"def test_total():\n    try:\n        assert total() == 3\n    finally:\n        {last}\n"
    script = f'it("adds", () => {{\n  try {{ expect(add(1, 2)).toBe(3); }} finally {{ {last}; }}\n}});\n'
    assert blamed(repo, {"test_a.py": TEST, "a.test.js": SPEC}, {"test_a.py": module, "a.test.js": script}) == expected


def test_a_file_with_too_many_assertions_is_refused(repo):
    repo.adopt("[rules.test-assertions]\n", {})
    repo.write({"test_a.py": "def test_a():\n" + "    assert a\n" * 150_001})
    (finding,) = repo.check().findings("unmeasured")
    assert "over 150,000 times; split it or exclude it" in finding["message"]
