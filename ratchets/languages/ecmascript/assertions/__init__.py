"""The tests of a JavaScript or TypeScript file, as Jest, Vitest, Mocha, Playwright, node and their like run them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.languages.ecmascript.assertions import runner
from ratchets.languages.ecmascript.assertions.checks import Checks
from ratchets.languages.ecmascript.assertions.functions import Functions
from ratchets.languages.ecmascript.assertions.repeats import Repeats
from ratchets.languages.ecmascript.assertions.script import Script
from ratchets.languages.ecmascript.assertions.suites import Suites
from ratchets.languages.testing.outline import TOP_LEVEL, Entry, Outline
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_TRIGGERS = (b"expect", b"assert", b"should", b"test", b"Test", b"describe", b"it(", b"it.")


def outline(source: Source) -> Outline | None:
    """`None` for a file without tests or assertions, and for a broken one that is only a test's input."""
    try:
        if not source.is_utf16 and not any(word in source.data for word in _TRIGGERS):
            return None
        return _outline(source, Script(source))
    except Unmeasurable:
        if runner.is_test_file(source.path):
            raise
        return None


def _outline(source: Source, script: Script) -> Outline:
    suites = Suites(script)
    functions = Functions(script)
    helper_calls = {call.start for call in functions.calls}
    checks = Checks(script, suites.contexts, helper_calls)
    starts = sorted([*helper_calls, *(start for start, _ in checks.assertions), *checks.failures])
    repeats = Repeats(script, suites, starts).find()
    entries = [Entry(0, TOP_LEVEL), *(Entry(0, function) for function in functions.only_exported)]
    if not runner.is_test_file(source.path) and (runner.is_input(source.path) or suites.has_own_tests(functions.spans)):
        entries = [entry._replace(doubt=source.path) for entry in entries]
    for_types = [*checks.type_assertions, *_expected_errors(source)]
    return Outline(functions.spans, entries, functions.calls, checks.assertions, for_types, repeats, functions.exports)


def _expected_errors(source: Source) -> list[Span]:
    """In a test of types, `@ts-expect-error` is the assertion."""
    if not runner.is_type_test(source.path):
        return []
    return [(start, end) for start, end in source.comments if "@ts-expect-error" in source.text[start:end]]
