"""The tests of a Python file, as pytest and unittest run them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.languages.python.assertions import checks, runner
from ratchets.languages.python.assertions.calls import Calls
from ratchets.languages.python.assertions.collection import Collection
from ratchets.languages.python.assertions.module import Module
from ratchets.languages.python.assertions.repeats import Repeats
from ratchets.languages.testing.outline import Outline

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_TRIGGERS = (b"assert", b"Assert", b"test", b"Test", b"raises")


def outline(source: Source) -> Outline | None:
    """`None` for a file without tests or assertions, and for a broken one that is only a test's input."""
    try:
        if not source.is_utf16 and not any(word in source.data for word in _TRIGGERS):
            return None
        module = Module(source)
    except Unmeasurable:
        if runner.is_test_file(source.path):
            raise
        return None
    calls = Calls(module)
    assertions, type_assertions = checks.find(module, calls.starts)
    collection = Collection(module, calls)
    repeats = Repeats(module, sorted([*calls.starts, *(start for start, _ in assertions)])).find()
    functions = [function.span for function in calls.functions]
    return Outline(functions, collection.entries, calls.found, assertions, type_assertions, repeats, collection.exports)
