"""A rule: a kind with its settings and its scope."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

from ratchets.folders import folder_of
from ratchets.kinds import find_kind
from ratchets.kinds.base import Kind
from ratchets.languages import WITH_COMMENTS
from ratchets.patterns import Patterns

if TYPE_CHECKING:
    from ratchets.git.snapshots import Snapshot

SHRINK, FROZEN, FORBID = "shrink", "frozen", "forbid"
BASELINES = "baselines/"
TEST_FILES = ["tests/", "test/", "__tests__/", "test_*.py", "*_test.py", "conftest.py", "*.test.*", "*.spec.*"]
TEST_FILES += ["*_test.go"]
COMMON_DEFAULTS = {"ci": "block", "baseline": True, "tests": True, "mode": SHRINK, "enabled": True}
WORDS = ("message", "reason")
"""Keys that change no verdict of their own rule."""
_NOT_FOR_SCANS = (*WORDS, "ci", "baseline", "enabled", "exclude", "tests")


class Shared:
    """What the top of a configuration gives to each of its rules."""

    def __init__(self, path: str | None, table: dict[str, Any]) -> None:
        self.path = path
        self.folder = folder_of(path or "")
        self.settings = {"exclude": table.get("exclude", []), "test-files": table.get("test-files", TEST_FILES)}
        self.is_excluded = cache(Patterns(self.settings["exclude"], self.folder))
        self.is_test = cache(Patterns(self.settings["test-files"], self.folder))
        self.baselines = self.folder + BASELINES

    def is_policy(self, path: str) -> bool:
        in_baselines = path.startswith(self.baselines) and path.endswith(".toml")
        return in_baselines or path == self.path or f"/{path}".endswith("/ratchet.toml")


def with_defaults(kind: type[Kind], table: dict[str, Any]) -> dict[str, Any]:
    own = {key: option["default"] for key, option in kind.options.items() if "default" in option}
    # The base of an artifact cannot be measured, so its baseline is all there is to compare with.
    needs_baseline = {"baseline": True} if "artifacts" in table else {}
    budget = {"budget": table["max"]} if kind.distinct and "max" in table and "min" not in table else {}
    return COMMON_DEFAULTS | kind.defaults | own | needs_baseline | budget | table


class Rule:
    def __init__(self, name: str, table: dict[str, Any], shared: Shared) -> None:
        """`table` is valid, and holds any attachments. Raises `BadSetting`."""
        self.name, self.table, self.shared = name, table, shared
        self.kind_name: str = table.get("kind", name)
        kind = find_kind(self.kind_name)
        assert kind
        self.settings = settings = with_defaults(kind, table) | {"kind": self.kind_name}
        self.kind = kind(settings, shared.folder)
        self.mode: str = settings["mode"]
        self.is_guard: bool = settings["ci"] == "block"
        self.keeps_baseline: bool = settings["baseline"] and self.mode != FORBID
        self.baseline_path = f"{shared.baselines}{name}.toml"
        self.artifacts: list[str] = settings.get("artifacts", [])
        self.honours_exemptions = self.kind.exemptible and self.mode == SHRINK
        self.is_bounded = "min" in settings
        self.is_pooled = self.kind.distinct or self.kind.scoped or self.is_bounded
        """Whether it counts over its whole scope."""
        self.sign = -1 if self.kind.floor and not self.is_bounded else 1
        """A floor's counts are negated, so that for every rule higher is worse."""
        self.others: Sequence[Rule] = ()
        """The rules whose exemptions this one counts, in files that it would not read otherwise."""
        self.includes = Patterns(settings["include"], shared.folder) if "include" in settings else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.name, self.table, self.shared.path, self.shared.settings)

    @cached_property
    def policy(self) -> dict[str, Any]:
        """Everything that can change a verdict."""
        own = {key: value for key, value in self.settings.items() if key not in WORDS}
        return own | {"folder": self.shared.folder} | {f"top-level {k}": v for k, v in self.shared.settings.items()}

    @cached_property
    def signature(self) -> str:
        """Equal for rules that find the same sites in a file."""
        own = {key: value for key, value in self.settings.items() if key not in _NOT_FOR_SCANS}
        name = self.name if self.honours_exemptions else ""
        return json.dumps([name, self.shared.folder, own], sort_keys=True, default=str)

    @cached_property
    def _tests(self) -> list[tuple[Callable[[str], object], bool, str]]:
        """Each test that a file must pass, the answer that passes, and the reason for one that does not."""
        settings, shared = self.settings, self.shared
        tests: list[tuple[Callable[[str], object], bool, str] | None] = [
            (lambda path: path.startswith(shared.folder), True, "outside the folder") if shared.folder else None,
            (self._is_included, True, "not in `include`") if self.includes else None,
            (shared.is_excluded, False, "top-level `exclude`")
            if shared.settings["exclude"] and (self.kind.reports or not self.artifacts)
            else None,
            (Patterns(settings["exclude"], shared.folder), False, "`exclude`") if "exclude" in settings else None,
            (shared.is_test, False, "a test file") if not settings["tests"] else None,
            (shared.is_test, True, "not a test file") if self.kind.tests_only and not self.includes else None,
            (shared.is_policy, False, "configuration or baseline") if self.kind.skips_policy else None,
        ]
        return list(filter(None, tests))

    def _is_included(self, path: str) -> bool:
        return bool(self.includes and self.includes(path)) or self.kind.also_reads(path)

    def reads(self, path: str) -> bool:
        """Whether the file is of a type that the rule can read."""
        if self.kind.reads(path):
            return True
        has_comments = path.endswith(WITH_COMMENTS) and not path.endswith(".json")
        return has_comments and any(other.covers(path) for other in self.others)

    def exclusion(self, path: str) -> str | None:
        """Why a file that the rule can read is not in its scope."""
        return next((reason for test, wanted, reason in self._tests if bool(test(path)) != wanted), None)

    def covers(self, path: str) -> bool:
        return self.reads(path) and self.exclusion(path) is None

    def select(self, paths: Iterable[str]) -> list[str]:
        """As `covers`, for many."""
        chosen = list(filter(self.reads if self.others else self.kind.reads, paths))
        for test, wanted, _ in self._tests:
            chosen = list(filter(test, chosen) if wanted else filterfalse(test, chosen))
        return chosen

    def readable(self, snapshot: Snapshot) -> Collection[str]:
        """At least the files of a snapshot that the rule can read."""
        endings = WITH_COMMENTS if self.others else ()
        return snapshot.files if "" in self.kind.endings else snapshot.ending_with(self.kind.endings + endings)

    def scope(self, snapshot: Snapshot) -> list[str]:
        return self.select(self.readable(snapshot))


def _rebuild(name: str, table: dict[str, Any], path: str | None, top: dict[str, Any]) -> Rule:
    return Rule(name, table, Shared(path, top))
