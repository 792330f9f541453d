"""Settings files that are too large to compare."""

import pytest

from ratchets.tool_settings.javascript.reading import values
from ratchets.tool_settings.python import options
from tests.tool_settings.support import RULE

STRICT, LAX = "[mypy]\nstrict = true\n", "[mypy]\nstrict = false\n"
SECTIONS = "".join(f"[other{n}]\n" for n in range(10))
DEFAULTS = "[DEFAULT]\n" + "".join(f"option{n} = 1\n" for n in range(10))


@pytest.mark.parametrize(
    ("name", "before", "after", "words"),
    [
        ("setup.cfg", STRICT, LAX + "# Free.\n\n" * 200 + SECTIONS, "strict"),
        ("setup.cfg", STRICT, LAX + SECTIONS * 10, "more than 100 lines"),
        ("setup.cfg", STRICT, LAX + SECTIONS + DEFAULTS, "more than 100 lines"),
        (".eslintrc.yml", "rules: {eqeqeq: 2}\n", "rules: {eqeqeq: 0}\n" + "# Free.\n" * 200, "eqeqeq"),
        (".eslintrc.yml", "rules: {eqeqeq: 2}\n", f"rules: {{eqeqeq: 0}}\nx: {[1] * 1000}\n", "1,000 characters"),
    ],
    ids=range(5),
)
def test_a_limit_counts_settings_and_no_comments(repo, monkeypatch, name, before, after, words):
    monkeypatch.setattr(options, "_MOST_INI_LINES", 100)
    monkeypatch.setattr(values, "MAX_SIZE", 1000)
    repo.adopt(RULE, {"a.py": "", "a.js": "", name: before})
    repo.write({name: after})
    messages = [finding["message"] for finding in repo.check().findings()]
    assert messages
    assert all(words in message for message in messages), messages
