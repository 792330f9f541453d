"""What the tests assert."""

from collections.abc import Iterable

from ratchets.kinds.base import Example, Kind
from ratchets.languages.source import Source
from ratchets.sites import Site


class TestAssertions(Kind):
    summary = "Assertions in test files, which may not fall."
    explanation = """
        Catches a change that guts its tests to get green. It counts `assert`, `self.assert*`, `pytest.raises` and
        `expect(...)` in each test file or, with `include`, in those files. An assertion may move to another file, and
        a test that is skipped, or expected to fail, holds none. Nor does an `expect(x)` with no matcher.
    """
    noun = "assertion"
    fix = "restore it, or record why it goes with `ratchet accept --reason TEXT`"
    defaults = {"ci": "warn", "baseline": False}
    exemptible = False
    tests_only = True
    floor = True
    examples = (
        Example(
            "",
            base={"test_a.py": "def test_size():\n    assert size() == 1\n"},
            passes={"test_a.py": "def test_size():\n    assert size() == 2\n"},
            fails={"test_a.py": "import pytest\n\n\n@pytest.mark.skip\ndef test_size():\n    assert size() == 1\n"},
        ),
    )

    def scan(self, source: Source) -> Iterable[Site]:
        return (source.site("assertion", *found) for found in source.language.assertions(source))
