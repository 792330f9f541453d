"""Shows that an edit cost a test file no assertion, without reading the tests that it left alone.

Both versions are abridged: each row of tests that the edit cannot have changed gives way to one stand-in. What would
stop those tests from outside (a skipped class, an early `return`, an `.only`) stops the stand-in as well.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable
from itertools import accumulate, pairwise

from ratchets.errors import Unmeasurable
from ratchets.languages.source import Source
from ratchets.languages.testing.runs import Runs
from ratchets.languages.testing.statements import Statement, statements

_MAX_ROUNDS, _MAX_NAMES = 10, 100
"""How long a chain of helpers is followed from a changed name, and how many such names."""
_TEST_NAME = re.compile(r"test\w*+")
_WORD = re.compile(r"\w++")


def keeps_assertions(before: Source, after: Source) -> bool:
    """False also where that cannot be told cheaply. Raises `Unmeasurable`."""
    old, new = statements(before.text), statements(after.text)
    untouched = _untouched_tests(old, new)
    if not untouched:
        return False
    left_out = _later_in_a_row(untouched, old, new)
    stand_ins = {test: _stand_in(test, number) for number, test in enumerate(untouched - left_out)}
    old_runs = _runs(before.path, [statement for statement in old if statement not in left_out], stand_ins)
    new_runs = _runs(after.path, [statement for statement in new if statement not in left_out], stand_ins)
    return old_runs <= new_runs


def _later_in_a_row(untouched: set[Statement], old: list[Statement], new: list[Statement]) -> set[Statement]:
    """The untouched tests that follow the same untouched test in both versions, whose stand-in serves them too."""
    later = set()
    for first, second in set(pairwise(old)) & set(pairwise(new)):
        if first in untouched and second in untouched and first.groups == second.groups:
            later.add(second)
    return later


def _untouched_tests(old: list[Statement], new: list[Statement]) -> set[Statement]:
    """The tests that stand once in each version, and mention no name whose meaning the edit may have changed."""
    in_old, in_new = Counter(old), Counter(new)
    shared = {statement for statement, count in in_old.items() if in_new[statement] == count}
    if _in_order(shared, old) != _in_order(shared, new):
        return set()  # The order decides which of two definitions holds.
    removed, added = in_old.keys() - shared, in_new.keys() - shared
    if any("import *" in statement.text for statement in removed | added):
        return set()
    unaffected = _unaffected(shared, _changed_names(removed, added))
    used = _used_tests([*old, *added])
    return {test for test in unaffected if in_old[test] == 1 and test.test not in used and _stands_alone(test)}


def _in_order(chosen: set[Statement], version: list[Statement]) -> list[Statement]:
    return [statement for statement in version if statement in chosen]


def _used_tests(all_statements: list[Statement]) -> set[str]:
    """The names of Python tests that are mentioned apart from their `def`."""
    defined = Counter(statement.test for statement in all_statements if statement.test)
    if not defined:
        return set()
    mentioned = Counter(_TEST_NAME.findall("".join(statement.text for statement in all_statements)))
    return set(mentioned - defined)


def _changed_names(removed: set[Statement], added: set[Statement]) -> set[str]:
    before = {binding for statement in removed for binding in statement.bindings()}
    after = {binding for statement in added for binding in statement.bindings()}
    return {name for name, _ in before ^ after}


def _unaffected(shared: set[Statement], names: set[str]) -> set[Statement]:
    """A statement that mentions a changed name is affected, and so are the names that it defines."""
    for _ in range(_MAX_ROUNDS):
        if not names:
            return shared
        if len(names) > _MAX_NAMES:
            break
        affected = {statement for statement in shared if _mentions(statement, names)}
        shared = shared - affected
        names = {name for statement in affected for name, _ in statement.bindings()} - names
    return set()


def _mentions(statement: Statement, names: set[str]) -> bool:
    """The search for plain text is many times quicker than the regex, and rules out most statements."""
    text = statement.groups + statement.text
    return any(map(text.__contains__, names)) and not names.isdisjoint(_WORD.findall(text))


def _stands_alone(statement: Statement) -> bool:
    """Whether it is a test that has no bearing on other tests."""
    if statement.test is None or "fixture" in statement.text[: statement.start]:
        return False
    if not statement.test and "only" in statement.text:
        return False
    return statement.is_whole


def _stand_in(test: Statement, number: int) -> str:
    if test.test:
        return f"{test.indent}def test_kept_{number}(self): assert kept_{number}\n"
    return f'{test.indent}it("kept", () => {{ assert(kept_{number}) }});\n'


def _runs(path: str, kept: list[Statement], stand_ins: dict[Statement, str]) -> Counter[Hashable]:
    """How often assertions run: in each stand-in, in the other tests together, and in the rest of the file.

    The last are apart because a helper whose callers were all left out may count by itself.
    """
    texts = [stand_ins.get(statement, statement.text) for statement in kept]
    ends = list(accumulate(map(len, texts)))
    source = Source(path, "".join(texts).encode())
    outline = source.language.assertions(source)
    if outline is None:
        raise Unmeasurable("it is broken once it is abridged")
    runs: Counter[Hashable] = Counter()
    for run in Runs(outline):
        statement = kept[bisect_right(ends, run.start)]
        place = stand_ins.get(statement) or ("elsewhere" if statement.test is None else "tests")
        runs[place, run.imported, run.doubt] += run.times
    return runs
