"""Suppressions that silence more, or less, at the same count."""

from textwrap import indent

import pytest

from tests.support import SUPPRESSIONS, lines

RULES = SUPPRESSIONS.replace("]\n", "]\nbaseline = false\n")
OFF, ON = "/* eslint-disable no-eval */\n", "/* eslint-enable no-eval */\n"
NO_COVER = "  # pragma: no cover"
CART = "class Cart:{}\n    def add(self):{}\n        return 1\n\n    def drop(self):{}\n        raise Gone{}\n"
DEBUG = f"def debug(cart):{NO_COVER}\n    print(cart.items, cart.total)\n    return None\n"
TOTAL = "def total(cart):\n    amounts = [item.price for item in cart]\n    return sum(amounts)\n"
BRANCHES = "/* istanbul ignore {} */\nif (ready) {{\n  start();\n}} else {{\n  stop();\n}}\n"
MAX_LINES = '/* eslint max-lines: ["error", {}] */\nrun();\n'
UNUSED = "#[allow(dead_code)]\n"
IGNORE = "  # type: ignore\n"
PRICE = "price = convert(item.amount, item.currency, rates, {})"

GROWTH = {
    "a file-wide blanket becomes two": ("a.py", "# ruff: noqa\na()\nb()\n", "a()  # noqa\nb()  # noqa\n", 2),
    "a blanket goes to other code in a rewritten stretch": (
        "a.py",
        f"{lines(9, 'old')}run(){IGNORE}",
        f"{lines(9, 'new')}eval(text){IGNORE}",
        10,
    ),
    "a blanket goes to an old line that looks alike": (
        "a.py",
        f"{PRICE.format(1)}{IGNORE}{lines(9)}{PRICE.format(2)}\n",
        f"{PRICE.format(1)}\n{lines(9)}{PRICE.format(2)}{IGNORE}",
        11,
    ),
    "a blanket goes to another short line": (
        "a.py",
        f"import os{IGNORE}{lines(9)}",
        f"{lines(9)}import re{IGNORE}",
        10,
    ),
    "the closer moves down": ("a.js", f"{OFF}eval(a);\n{ON}last();\n", f"{OFF}eval(a);\nlast();\n{ON}", 1),
    "old code moves into a block": (
        "a.js",
        f"prepare(everything, carefully);\nfirst();\n{OFF}eval(a);\n{ON}",
        f"first();\n{OFF}eval(a);\nprepare(everything, carefully);\n{ON}",
        2,
    ),
    "the code that is taken in is reformatted": (
        "a.js",
        f"{OFF}eval(a)\n{ON}run('b')\n",
        f'{OFF}eval(a);\nrun("b");\n{ON}',
        1,
    ),
    "two blocks become one": (
        "a.js",
        f"{OFF}eval(a);\n{ON}between();\n{OFF}eval(b);\n{ON}",
        f"{OFF}eval(a);\nbetween();\neval(b);\n{ON}",
        1,
    ),
    "an unclosed opener moves up": ("a.js", f"first();\n{OFF}eval(a);\n", f"{OFF}first();\neval(a);\n", 1),
    "an unclosed opener becomes a setting": (
        "a.js",
        f"first();\n{OFF}eval(a);\n",
        "first();\n/* eslint no-eval: off */\neval(a);\n",
        2,
    ),
    "a closer that ESLint ignores": (
        "a.js",
        f"{OFF}eval(a);\n{ON}last();\n",
        f"{OFF}eval(a);\n// eslint-enable no-eval\nlast();\n",
        1,
    ),
    "a blanket block is narrowed and stretched": (
        "a.js",
        "/* eslint-disable */\neval(a);\n/* eslint-enable */\nlast();\n",
        f"{OFF}eval(a);\nlast();\n{ON}",
        1,
    ),
    "one branch becomes both": ("a.js", BRANCHES.format("else"), BRANCHES.format("next"), 1),
    "a count of lines rises": ("a.js", *(f"/* c8 ignore next {n} */\na();\nb();\nc();\n" for n in (2, 3)), 1),
    "a ceiling rises": ("a.js", MAX_LINES.format(900), MAX_LINES.format(1000), 1),
    "a level falls": ("a.py", *(f"# pyright: reportA={level}\nrun()\n" for level in ("warning", "hint")), 1),
    "a pragma moves to its header": ("a.py", CART.format("", "", NO_COVER, ""), CART.format(NO_COVER, "", "", ""), 1),
    "a pragma moves to another method": (
        "a.py",
        CART.format("", "", NO_COVER, ""),
        CART.format("", NO_COVER, "", ""),
        2,
    ),
    "old code is indented under a pragma": (
        "a.py",
        f"if debug:{NO_COVER}\n    trace()\nrun()\n",
        f"if debug:{NO_COVER}\n    trace()\n    run()\n",
        1,
    ),
    "pylint's closer goes": (
        "a.py",
        "def f():\n    # pylint: disable=eval-used\n    eval(a)\n    # pylint: enable=eval-used\n    run()\n",
        "def f():\n    # pylint: disable=eval-used\n    eval(a)\n    run()\n",
        2,
    ),
    "a decorator moves to the class": (
        "a.py",
        CART.format("", "", "", "").replace("    def drop", "    @no_type_check\n    def drop"),
        "@no_type_check\n" + CART.format("", "", "", ""),
        1,
    ),
    "an attribute moves to the module": (
        "a.rs",
        f"mod a {{\n    {UNUSED}    fn one() {{}}\n    fn two() {{}}\n}}\n",
        f"{UNUSED}mod a {{\n    fn one() {{}}\n    fn two() {{}}\n}}\n",
        1,
    ),
}

HARMLESS = {
    "a blanket's dots join their header": ("a.py", f"def find(name):\n    ...{IGNORE}", f"def find(name): ...{IGNORE}"),
    "a stub's dots join its header": (
        "a.py",
        f"@overload\ndef find(\n    name,\n):\n    ...{NO_COVER}\n",
        f"@overload\ndef find(\n    name,\n): ...{NO_COVER}\n",
    ),
    "a file-wide blanket becomes one named line": ("a.py", "# ruff: noqa\nrun()\n", "run()  # noqa: F821\n"),
    "an unclosed blanket is closed": (
        "a.js",
        "/* eslint-disable */\neval(a);\nlast();\n",
        "/* eslint-disable */\neval(a);\n/* eslint-enable */\nlast();\n",
    ),
    "a blanket's line moves and is edited": (
        "a.py",
        f"{PRICE.format(1)}{IGNORE}{lines(9)}",
        f"{lines(9)}{PRICE.format(2)}{IGNORE}",
    ),
    "a blanket's line is edited in a rewritten stretch": (
        "a.py",
        f"{lines(9, 'old')}run(first){IGNORE}",
        f"{lines(9, 'new')}run(first, second){IGNORE}",
    ),
    "new code in an old block": ("a.js", f"first();\n{OFF}eval(a);\n{ON}", f"first();\n{OFF}eval(a);\nmore();\n{ON}"),
    "new code that repeats an old line": (
        "a.js",
        f"{OFF}eval(a);\n{ON}done();\n",
        f"{OFF}eval(a);\ndone();\n{ON}done();\n",
    ),
    "a block shrinks": ("a.js", f"{OFF}first();\neval(a);\nlast();\n{ON}", f"first();\n{OFF}eval(a);\n{ON}last();\n"),
    "a block takes in a comment": ("a.js", f"// why\n\n{OFF}eval(a);\n{ON}", f"{OFF}// why\n\neval(a);\n{ON}"),
    "a block is reformatted": (
        "a.js",
        f"run(\n  a,\n)\n{OFF}eval(a, b)\n{ON}",
        f"run(a);\n{OFF}eval(\n  a,\n  b,\n);\n{ON}",
    ),
    "a block moves with its code": (
        "a.js",
        f"{OFF}eval(a);\n{ON}first();\nsecond();\nthird();\nfourth();\n",
        f"first();\nsecond();\nthird();\nfourth();\n{OFF}eval(a);\n{ON}",
    ),
    "a blanket block is narrowed": (
        "a.js",
        "/* eslint-disable */\neval(a);\n/* eslint-enable */\n",
        f"{OFF}eval(a);\n{ON}",
    ),
    "an unclosed opener is closed": ("a.js", f"{OFF}eval(a);\nlast();\n", f"{OFF}eval(a);\n{ON}last();\n"),
    "a file-wide form becomes a block": ("a.js", f"{OFF}first();\neval(a);\n", f"first();\n{OFF}eval(a);\n{ON}"),
    "a file-wide form becomes one line": (
        "a.py",
        "# ruff: noqa: F401\nimport os\nimport re\n",
        "import os\nimport re  # noqa: F401\n",
    ),
    "both branches become one": ("a.js", BRANCHES.format("next"), BRANCHES.format("else")),
    "a ceiling falls": ("a.js", MAX_LINES.format(1000), MAX_LINES.format(900)),
    "a rule that was off gets a ceiling": ("a.js", "/* eslint-disable max-lines */\nrun();\n", MAX_LINES.format(900)),
    "a level rises": ("a.py", *(f"# pyright: reportA={level}\nrun()\n" for level in ("hint", "warning"))),
    "a mode rises": ("a.py", "# pyright: basic\nrun()\n", "# pyright: standard\nrun()\n"),
    "a flag is respelled": ("a.py", "# mypy: disallow-untyped-defs=False\n", "# mypy: allow-untyped-defs\n"),
    "a pragma moves inwards": ("a.py", CART.format(NO_COVER, "", "", ""), CART.format("", "", "", NO_COVER)),
    "two functions change places": ("a.py", DEBUG + TOTAL, TOTAL + DEBUG),
    "a function is renamed": (
        "a.py",
        DEBUG + TOTAL,
        (DEBUG + TOTAL).replace("cart", "basket").replace("debug", "show"),
    ),
    "a function is indented": ("a.py", DEBUG + TOTAL, "class Cart:\n" + indent(DEBUG + TOTAL, "    ")),
    "a header is wrapped": ("a.py", DEBUG + TOTAL, DEBUG.replace("(cart):", "(\n    cart,\n):") + TOTAL),
    "a silenced function gains a decorator that was there": (
        "a.py",
        f"@cached\n{TOTAL}{DEBUG}",
        f"@cached\n{TOTAL}@cached\n{DEBUG}",
    ),
    "attributes change places": ("a.rs", f"#[inline]\n{UNUSED}fn one() {{}}\n", f"{UNUSED}#[inline]\nfn one() {{}}\n"),
}


@pytest.mark.parametrize("name", GROWTH)
def test_growth(repo, name):
    path, before, after, line = GROWTH[name]
    repo.adopt(RULES, {path: before})
    repo.write({path: after})
    assert repo.check().growth == [f"{path}:{line}"]


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless(repo, name):
    path, before, after = HARMLESS[name]
    repo.adopt(RULES, {path: before})
    repo.write({path: after})
    result = repo.check()
    assert (result.status, result.growth) == (0, [])


def test_a_silenced_function_moves_to_another_file(repo):
    repo.adopt(RULES, {"a.py": DEBUG + TOTAL, "b.py": "def other():\n    return None\n"})
    repo.write({"a.py": TOTAL, "b.py": DEBUG + "def other():\n    return None\n"})
    assert repo.check().growth == []


def test_a_block_that_moves_to_another_file_may_not_take_in_its_old_code(repo):
    repo.adopt(RULES, {"a.js": f"first();\n{OFF}eval(a);\n{ON}", "b.js": "second();\nthird();\n"})
    repo.write({"a.js": "first();\n", "b.js": f"{OFF}eval(a);\nsecond();\nthird();\n{ON}"})
    assert repo.check().growth == ["b.js:1"]


def test_a_renamed_file_may_not_stretch_its_blocks(repo):
    rest = "first();\nsecond();\nthird();\nfourth();\n"
    repo.adopt(RULES, {"a.js": f"{OFF}eval(a);\n{ON}{rest}"})
    repo.write({"a.js": None, "b.js": f"{OFF}eval(a);\n{ON}{rest}"})
    assert repo.check().growth == []
    repo.write({"b.js": f"{OFF}eval(a);\n{rest}{ON}"})
    assert repo.check().growth == ["b.js:1"]


def test_a_block_is_stretched_over_lines_that_the_diff_cannot_align(repo):
    """Every line has a twin, and there are too many to compare one by one."""
    twins = "".join(f"a_{number % 50} = 1\n" for number in range(2000))
    repo.adopt("[rules.suppressions]\n", {"a.py": f"# fmt: off\nx = 1\n# fmt: on\nb = 1\n{twins}c = 1\n"})
    repo.write({"a.py": f"# fmt: off\nx = 1\nb = 2\n{twins}c = 2\n# fmt: on\n"})
    assert repo.check().growth == ["a.py:1"]
    repo.write({"a.py": f"# fmt: off\nx = 1\ny = 1\n# fmt: on\nb = 2\n{twins}c = 2\n"})
    assert repo.check().verdict == (0,)
