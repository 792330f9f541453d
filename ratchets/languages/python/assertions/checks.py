"""The assertions of a file that can fail."""

import re
from collections.abc import Collection, Iterator

from ratchets.languages.python.assertions.module import Module
from ratchets.languages.testing import outcomes
from ratchets.sites import Span

ASSERTING = re.compile(r"_*assert(?!ion|ed)")
"""How the name of a function that asserts starts."""

_EXPECTATIONS = frozenset(
    f"pytest.{name}" for name in ("raises", "warns", "deprecated_call", "RaisesGroup", "RaisesExc")
)
_FAILURES = frozenset(("pytest.fail", "self.fail"))
_PLAYWRIGHT = re.compile(r"playwright\.\w+\.expect")
_OF_PYTESTER = ("fnmatch_lines", "re_match_lines", "no_fnmatch_line", "no_re_match_line")


def find(module: Module, helper_calls: Collection[int]) -> tuple[list[Span], list[Span]]:
    """The assertions that run, and those for a type checker. A call of a helper is left to count as what it holds."""
    assertions, type_assertions = [*_statements(module), *_failures(module)], []
    for name, mentions in module.code.mentions.items():
        full_name = module.full_name(name)
        if name == "assert" or not _asserts(full_name):
            continue
        method = full_name.rpartition(".")[2]
        for mention in mentions:
            call = None if mention[0] in helper_calls else _call(module, mention, method)
            if call and method == "assert_type":
                type_assertions.append(call)
            elif call:
                assertions.append(call)
    return assertions, type_assertions


def _asserts(full_name: str) -> bool:
    method = full_name.rpartition(".")[2]
    if ASSERTING.match(method) or method in _OF_PYTESTER:
        return True
    return full_name in _EXPECTATIONS or (method == "expect" and _PLAYWRIGHT.fullmatch(full_name) is not None)


def _call(module: Module, mention: Span, method: str) -> Span | None:
    code = module.code
    brackets = code.brackets(mention[1])
    if brackets is None or brackets[0] > mention[1] + 1 or code.mask.endswith("def ", 0, mention[0]):
        return None
    if method == "expect" and not code.mask.startswith(".", code.after_space(brackets[1])):
        return None
    if outcomes.cannot_fail(code, method, code.items(brackets)):
        return None
    return mention[0], brackets[1]


def _statements(module: Module) -> Iterator[Span]:
    """Each `assert` up to the end of its condition, so that its message may change as it moves."""
    code = module.code
    for start, end in code.places("assert"):
        condition = code.trimmed(end, code.find(",", end, module.statement_end(end))[0])
        if outcomes.always_holds(code, condition):
            continue
        if code.masked(condition) not in ("False", "0") or not _marks_missing_error(module, start):
            yield start, condition[1]


def _failures(module: Module) -> Iterator[Span]:
    """`pytest.fail()`, `self.fail()` and `raise AssertionError`."""
    code = module.code
    mentions = [mention for mention in code.places("AssertionError") if code.follows(mention[0], "raise")]
    for name, places in code.mentions.items():
        if name.endswith("fail") and module.full_name(name) in _FAILURES:
            mentions += places
    for start, end in mentions:
        if not _marks_missing_error(module, start):
            yield start, module.statement_end(end)


def _marks_missing_error(module: Module, failure: int) -> bool:
    """A failure in a `try` or its `else` only stands for the error that its `except` goes on to check."""
    block = module.blocks.around(failure)
    if block.keyword == "else" and block.previous and block.previous.keyword == "except":
        block = block.previous
        return "assert" in module.code.masked(block.span)
    return block.keyword == "try"
