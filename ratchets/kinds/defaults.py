"""The rules that run where there is no configuration, and that `ratchet init` writes."""

from collections.abc import Sequence
from typing import Any

LINE_CAP, TEST_LINE_CAP = 700, 1000
CAPPED = "line-cap"
"""The default rule that reads every source file."""
OF_NAMES = "env-vars"
"""The one whose names may share a prefix."""
OFFERED: dict[str, dict[str, Any]] = {
    "type-escapes": {},
    "function-length": {"max": 60, "tests": False},
    "complexity": {"max": 10},
}
"""`ratchet init` writes these as comments, with these settings."""
_WITHOUT_SETTINGS = (
    "suppressions",
    "blanket-suppressions",
    OF_NAMES,
    "type-assertions",
    "test-assertions",
    "tool-settings",
)


def default_rules(test_files: Sequence[str], cap: int = LINE_CAP) -> dict[str, dict[str, Any]]:
    """The table of each, by its name, which is also its kind."""
    tests = {"include": list(test_files), "max": max(cap, TEST_LINE_CAP)}
    return {CAPPED: {"max": cap, "overrides": [tests]}} | {name: {} for name in _WITHOUT_SETTINGS}


def prefix_hint(quoted_prefix: str) -> str:
    return f"prefix = {quoted_prefix}  # Count only these names, wherever they are spelled."
