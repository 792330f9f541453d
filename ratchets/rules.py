"""A rule: a kind with its settings and its scope."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.compare.counting.base import Counting
from ratchets.errors import BadSetting
from ratchets.folders import folder_of, upwards
from ratchets.kinds import find_kind
from ratchets.kinds.base import Kind
from ratchets.languages import WITH_COMMENTS
from ratchets.patterns import Patterns

if TYPE_CHECKING:
    from ratchets.git.snapshots import Snapshot

ADVISE, SHRINK, FROZEN, FORBID = "advise", "shrink", "frozen", "forbid"
OWN_FILE, PYPROJECT, BASELINES = "ratchet.toml", "pyproject.toml", "baselines/"
TEST_FILES = ["tests/", "test/", "__tests__/", "test_*.py", "*_test.py", "conftest.py", "*.test.*", "*.spec.*"]
TEST_FILES += ["*_test.go", "tests.rs", "*_test.rs", "*_tests.rs"]
COMMON_DEFAULTS = {"ci": "block", "baseline": True, "tests": True, "mode": SHRINK, "enabled": True}
WORDS = ("message", "reason")
"""Keys that change no verdict of their own rule."""
_NOT_FOR_SCANS = (*WORDS, "ci", "baseline", "enabled", "exclude")


@lru_cache(maxsize=8)
def _matcher(patterns: tuple[str, ...], folder: str) -> Callable[[str], bool]:
    """It remembers its answers, for every rule and for another version of the configuration."""
    return cache(Patterns(patterns, folder))


class Shared:
    """What the top of a configuration gives to each of its rules."""

    def __init__(self, path: str | None, table: dict[str, Any], governed: frozenset[str] = frozenset()) -> None:
        """`path` is `None` for the default rules, which leave out the `governed` folders."""
        self.path, self.governed = path, governed
        self.folder = folder_of(path or "")
        self.settings = {"exclude": table.get("exclude", []), "test-files": table.get("test-files", TEST_FILES)}
        self.is_excluded = _matcher(tuple(self.settings["exclude"]), self.folder)
        self.is_test = _matcher(tuple(self.settings["test-files"]), self.folder)
        self.baselines = self.folder + BASELINES

    def is_inside(self, path: str) -> bool:
        return path.startswith(self.folder)

    def is_governed_elsewhere(self, path: str) -> bool:
        return not self.governed.isdisjoint(upwards(folder_of(path)))

    def is_policy(self, path: str) -> bool:
        """Whether a file is a configuration or a baseline."""
        is_baseline = path.startswith(self.baselines) and path.endswith(".toml")
        return is_baseline or path == self.path or f"/{path}".endswith(f"/{OWN_FILE}")


class _Condition(NamedTuple):
    """One thing that must hold of a file in scope."""

    test: Callable[[str], bool]
    wanted: bool
    otherwise: str
    """Why a file that fails it is left out."""


def with_defaults(kind: type[Kind], table: dict[str, Any]) -> dict[str, Any]:
    own = {key: option["default"] for key, option in kind.options.items() if "default" in option}
    settings = COMMON_DEFAULTS | kind.defaults_for(table) | own
    if "artifacts" in table:
        settings["baseline"] = True  # The base's artifacts are seldom at hand, so its baseline stands in for them.
    return settings | table


class Rule:
    def __init__(self, name: str, table: dict[str, Any], shared: Shared, counts_only: bool = False) -> None:
        """`table` is valid, and holds any attachments. Raises `BadSetting`."""
        self.name, self.table, self.shared = name, table, shared
        self.counts_only = counts_only
        """Whether its sites need only add up to the right counts. They may lack a place, and one may stand for many."""
        self.kind_name: str = table.get("kind", name)
        kind = find_kind(self.kind_name)
        assert kind
        self.settings = settings = with_defaults(kind, table) | {"kind": self.kind_name}
        self.kind = kind(settings, shared.folder)
        self.counting = self._counting()
        self.mode: str = settings["mode"]
        self.is_guard: bool = settings["ci"] == "block"
        self.admits_reasons = self.mode in (ADVISE, SHRINK)
        self.keeps_baseline: bool = settings["baseline"] and self.mode != FORBID
        self.baseline_path = f"{shared.baselines}{name}.toml"
        self.artifacts: list[str] = settings.get("artifacts", [])
        self.honours_exemptions = self.kind.exemptible and self.admits_reasons
        self.others: Sequence[Rule] = ()
        """The rules whose exemptions this one counts, in files that it would not read otherwise."""
        self.includes = Patterns(settings["include"], shared.folder) if "include" in settings else None

    def _counting(self) -> Counting:
        counting = self.kind.counting()
        if "min" in self.table:
            from ratchets.compare.counting.bounded import Bounded

            return Bounded(counting, self.table["min"], self.table.get("max"), self.shared.path or "")
        if "max" in self.table and counting.sign < 0:
            raise BadSetting("max", "a floor has no cap; remove this key, or add `min`")
        return counting

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.name, self.table, self.shared.path, self.shared.settings, self.counts_only)

    @cached_property
    def for_counts(self) -> Rule:
        """The rule to scan with where no site is shown or followed. For some kinds that is much less work."""
        if not self.kind.can_only_count or self.counting.spans_scope:
            return self
        return Rule(self.name, self.table, self.shared, counts_only=True)

    @cached_property
    def policy(self) -> dict[str, Any]:
        """Everything that can change a verdict."""
        own = {key: value for key, value in self.settings.items() if key not in WORDS}
        top_level = {f"top-level {key}": value for key, value in self.shared.settings.items()}
        return own | {"folder": self.shared.folder} | top_level

    @cached_property
    def signature(self) -> str:
        """Equal for rules that find the same sites in a file."""
        own = {key: value for key, value in self.settings.items() if key not in _NOT_FOR_SCANS}
        name = self.name if self.honours_exemptions else ""
        return json.dumps([name, self.shared.folder, own, self.counts_only], sort_keys=True, default=str)

    @cached_property
    def _conditions(self) -> list[_Condition]:
        """Only those that can leave a file out, since each is asked about every file."""
        shared = self.shared
        conditions = []
        if shared.folder:
            conditions.append(_Condition(shared.is_inside, True, "outside the folder"))
        if shared.governed:
            conditions.append(_Condition(shared.is_governed_elsewhere, False, "under a configuration"))
        if self.includes:
            conditions.append(_Condition(self._is_included, True, "not in `include`"))
        reads_build_output = bool(self.artifacts) and not self.kind.reports
        if shared.settings["exclude"] and not reads_build_output:
            conditions.append(_Condition(shared.is_excluded, False, "top-level `exclude`"))
        if "exclude" in self.settings:
            conditions.append(_Condition(Patterns(self.settings["exclude"], shared.folder), False, "`exclude`"))
        return conditions + self._conditions_by_purpose()

    def _conditions_by_purpose(self) -> list[_Condition]:
        conditions = []
        if not self.settings["tests"]:
            conditions.append(_Condition(self.shared.is_test, False, "a test file"))
        if self.kind.tests_only and not self.includes:
            conditions.append(_Condition(self._holds_tests, True, "not a test file"))
        if self.kind.skips_policy:
            conditions.append(_Condition(self.shared.is_policy, False, "configuration or baseline"))
        return conditions

    def _is_included(self, path: str) -> bool:
        if self.includes and self.includes(path):
            return True
        return not self.kind.tests_only and self.kind.also_reads(path)

    def _holds_tests(self, path: str) -> bool:
        return self.shared.is_test(path) or self.kind.also_reads(path)

    def reads(self, path: str) -> bool:
        """Whether the file is of a type that the rule can read."""
        if self.kind.reads(path):
            return True
        has_comments = path.endswith(WITH_COMMENTS) and not path.endswith(".json")
        return has_comments and any(other.covers(path) for other in self.others)

    def exclusion(self, path: str) -> str | None:
        """Why a file that the rule can read is not in its scope."""
        for condition in self._conditions:
            if condition.test(path) != condition.wanted:
                return condition.otherwise
        return None

    def covers(self, path: str) -> bool:
        return self.reads(path) and self.exclusion(path) is None

    def select(self, paths: Iterable[str]) -> list[str]:
        """As `covers`, for many."""
        folder = self.shared.folder
        if folder:  # Of many packages, each has few of the paths, so the quickest test goes first.
            paths = [path for path in paths if path.startswith(folder)]
        chosen = list(filter(self.reads if self.others else self.kind.reads, paths))
        for condition in self._conditions:
            keep = filter if condition.wanted else filterfalse
            chosen = list(keep(condition.test, chosen))
        return chosen

    def readable(self, snapshot: Snapshot) -> Collection[str]:
        """At least the files of a snapshot that the rule can read."""
        endings = self.kind.endings + WITH_COMMENTS if self.others else self.kind.endings
        return snapshot.in_folder(self.shared.folder, endings)

    def scope(self, snapshot: Snapshot) -> list[str]:
        return self.select(self.readable(snapshot))


def _rebuild(name: str, table: dict[str, Any], path: str | None, top: dict[str, Any], counts_only: bool) -> Rule:
    return Rule(name, table, Shared(path, top), counts_only)
