"""What a function's name and decorators say that it is for."""

import re

from ratchets.languages.python.assertions.blocks import Block
from ratchets.languages.testing.code import Code

_LIKE_A_TEST = re.compile(r"_*test")
_HOOK = re.compile(
    r"(?i:(?:async)?(?:set_?up|tear_?down)_?(?:class|method|function|module|testdata)?)|pytest_\w+|__\w+"
)
_FIXTURE = re.compile(r"[\w.]*fixture\b")
_NO_TEST = re.compile(r"[\w.]*(?:fixture|nottest|property)\b")
_AUTOUSE = re.compile(r".*\bautouse\s*=\s*True\b")
_STEP = re.compile(r"(?:\w+\.)?(?:(?:given|when|then|step)\((?:\"|parsers)|rule\b|invariant\b)")
"""Of behave, pytest-bdd and Hypothesis's state machines."""


def is_test(code: Code, function: Block) -> bool:
    is_named_so = function.keyword == "def" and function.name.startswith(("test", "runTest"))
    return is_named_so and may_be_test(code, function)


def may_be_test(code: Code, function: Block) -> bool:
    """Whether it would be a test if it had the right name."""
    return not _has_decorator(code, function, _NO_TEST)


def is_like_a_test(function: Block) -> bool:
    """A test, or one that an underscore has switched off."""
    return _LIKE_A_TEST.match(function.name) is not None


def is_fixture(code: Code, function: Block) -> bool:
    return _has_decorator(code, function, _FIXTURE)


def is_autouse(code: Code, function: Block) -> bool:
    return _has_decorator(code, function, _AUTOUSE)


def is_called_by_runner(code: Code, function: Block) -> bool:
    """A set-up or another hook, a step, or a fixture that is automatic or is named in a string."""
    if _HOOK.fullmatch(function.name) or is_autouse(code, function) or _has_decorator(code, function, _STEP):
        return True
    return is_fixture(code, function) and function.name in code.quoted_words


def _has_decorator(code: Code, function: Block, pattern: re.Pattern[str]) -> bool:
    return any(pattern.match(code.mask, *decorator) for decorator in function.decorators)
