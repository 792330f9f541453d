"""What Jest and Vitest share: which tests run, which files count for coverage, and how much of it is demanded."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.javascript.reading.reader import doubt, is_rewritten, place_of
from ratchets.tool_settings.javascript.reading.values import Value
from ratchets.tool_settings.model import (
    STAND_IN,
    Configuration,
    Place,
    Role,
    Scope,
    Setting,
    Settings,
    exemption,
    maximum,
    minimum,
)

METRICS = ("branches", "functions", "lines", "statements")
_TEST = re.compile(r"[./-](?:test|spec)\.[cm]?[jt]sx?$")
_DECLARES_TESTS = re.compile(rb"(?m)\b(?:describe|it|test|suite)(?:\.\w+){0,3}\s{0,9}[(`]|^(?:await )?[\w.]{1,80}\(")
"""A test, or a call at the top level, which may declare some."""
_NEVER_MEASURED = re.compile(
    r"\.d\.[cm]?ts$|[./-](?:config|setup|stories|bench|test-d)\.[^/]*$|(?:^|/)(?:\.|(?:__\w+__|tests?|node_modules)/)"
)
"""Files that nobody wants covered: declarations, configurations, stories, and the helpers of tests."""
SOURCE_AND_TEST = (".js", ".ts", ".test.js", ".test.ts")
"""The endings of imagined files."""
_MEASURED, _SET_UP, _LISTED = "coverage", "coverage is set up", "coverage lists its files"

Reason = Callable[[str], Place | None]
"""Gives the setting that leaves a file out, if one does."""


class Suite(NamedTuple):
    """One project of a test runner."""

    unlisted: Reason
    """Why a file is not taken for a test."""
    excluded: Reason
    """Why a test is not run all the same."""
    left_out: list[Scope]
    """Imagined files in the folders that it excludes, from tests or from coverage."""

    def runs(self, path: str) -> bool:
        return not self.unlisted(path) and not self.excluded(path)


class Threshold(NamedTuple):
    scope: Scope | None
    """`None` for all files."""
    table: Value
    label: str


class Coverage(NamedTuple):
    unlisted: Reason | None
    """`None` where the files that tests load are measured."""
    excluded: Reason
    thresholds: list[Threshold]
    is_literal: bool
    """False where an unknown value may hold thresholds."""
    is_set_up: bool
    """Whether the settings say more of coverage than what to leave out."""
    global_holds_for_all: bool
    """False where a file with a threshold of its own is taken out of the global one."""


class Runner(Configuration):
    def __init__(
        self,
        files: Files,
        path: str,
        suites: list[Suite],
        coverage: Coverage,
        general: list[Setting],
        of_tests: Iterable[Setting] = (),
    ) -> None:
        """`general` holds for every file, and `of_tests` for those that are run."""
        super().__init__(path)
        self._files, self._suites, self._coverage, self._general = files, suites, coverage, general
        self._of_tests = list(of_tests)
        self._running: dict[str, bool] = {}
        self._own_thresholds = [threshold.scope for threshold in coverage.thresholds if threshold.scope]
        sample = path[: path.rfind("/") + 1] + STAND_IN + ".js"
        self.scopes = [*self._own_thresholds, Scope(self._is_source, sample)]
        self.scopes += [scope for suite in suites for scope in suite.left_out]

    def _runs(self, path: str) -> bool:
        if path not in self._running:
            self._running[path] = any(suite.runs(path) for suite in self._suites)
        return self._running[path]

    def finds_work_in(self, path: str) -> bool:
        """A helper that the runner took for a test is no loss."""
        if _TEST.search(path):
            return True
        try:
            source = self._files.tree.source(path)
            return source is None or bool(_DECLARES_TESTS.search(source.data))
        except Unmeasurable:
            return True

    def _is_source(self, path: str) -> bool:
        return not (self.skips(path) or self._runs(path) or self._unmeasured(path))

    def _why_not_run(self, path: str) -> Place | None:
        excluded = (suite.excluded(path) for suite in self._suites if not suite.unlisted(path))
        return next(filter(None, excluded), None) or self._suites[0].unlisted(path)

    def _unlisted(self, path: str) -> Place | None:
        return self._coverage.unlisted(path) if self._coverage.unlisted else None

    def _unmeasured(self, path: str) -> Place | None:
        return self._unlisted(path) or self._coverage.excluded(path)

    def skips(self, path: str) -> Place | None:
        """A file that is not run and is not named like a test is compared as source, by its coverage."""
        if self._runs(path):
            return None
        if _TEST.search(path) or _NEVER_MEASURED.search(path):
            return self._why_not_run(path)
        return None

    def variant(self, path: str) -> Hashable:
        if self._runs(path):
            return None
        scopes = tuple(scope for scope in self._own_thresholds if scope.matches(path))
        return self._why_not_run(path), self._unmeasured(path), scopes

    def settings(self, path: str) -> Iterable[Setting]:
        """A limit of zero demands nothing, so nothing is lost when it is deleted. `at_head` has it for its place."""
        return [setting for setting in self._all(path) if setting.role is not Role.LIMIT or setting.strictness]

    def _all(self, path: str) -> Iterator[Setting]:
        yield from self._general
        if self._runs(path):
            yield from self._of_tests
            yield minimum("tests", 1, None, "run")
            return
        yield minimum("tests", 0, self._why_not_run(path), "not run")
        if place := self._unmeasured(path):
            yield minimum(_MEASURED, 0, place, "not measured")
            return
        yield minimum(_MEASURED, 1, None, "measured")
        yield minimum(_SET_UP, self._coverage.is_set_up, None)
        yield minimum(_LISTED, self._coverage.unlisted is not None, None)
        yield from self._thresholds(path)

    def _holding(self, path: str) -> list[Threshold]:
        everywhere = [threshold for threshold in self._coverage.thresholds if not threshold.scope]
        own = [each for each in self._coverage.thresholds if each.scope and each.scope.matches(path)]
        return own if own and not self._coverage.global_holds_for_all else own + everywhere

    def _thresholds(self, path: str) -> Iterator[Setting]:
        """The strictest of each metric comes last, and so counts."""
        holding = self._holding(path)
        for metric in METRICS:
            name = f"{metric} coverage"
            limits = [limit for threshold in holding for limit in _limits(name, metric, threshold)]
            limits.append(minimum(name, 0, None)._replace(certain=self._coverage.is_literal))
            yield from sorted(limits, key=lambda limit: (limit.strictness, limit.place is not None))

    def at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        if is_rewritten(old, self._general, base):
            return old
        if old.name in (_SET_UP, _LISTED):
            return None
        for setting in reversed(list(self._all(path))):
            if (setting.role, setting.name) == (old.role, old.name):
                return setting._replace(certain=self._was_measured(path, base)) if old.name == _MEASURED else setting
        if old.name.startswith("uncovered ") and not self._runs(path) and not self._unmeasured(path):
            return maximum(old.name, float("inf"), None, "any number")._replace(certain=self._coverage.is_literal)
        return None

    def _was_measured(self, path: str, base: Settings) -> bool:
        """Not if coverage is only now set up. Without a list of files, it had only those that tests load."""
        if self._coverage.is_set_up and (Role.LIMIT, _SET_UP) not in base:
            return False
        return (Role.LIMIT, _LISTED) in base or not self._unlisted(path)


def _limits(name: str, metric: str, threshold: Threshold) -> list[Setting]:
    """A negative threshold is the most that may stay uncovered."""
    value = threshold.table.get(metric)
    if value is None:
        return []
    place = place_of(value, f"{threshold.label}: {metric}: {value.text}")
    if value.number is None:
        return [
            minimum(name, 100, place, value.text)._replace(certain=False),
            doubt(f"{threshold.label}: {metric}", value),
        ]
    if value.number < 0:
        return [maximum(f"uncovered {metric}", -value.number, place)]
    return [minimum(name, value.number, place)]


def switch(name: str, value: Value | None, strict_when: bool, default: bool = False) -> Setting:
    """An option that is true or false."""
    if value is None:
        return minimum(name, default is strict_when, None, str(default).lower())
    place = place_of(value, f"{name}: {value.text}")
    if value.unknown:
        return doubt(name, value)
    return minimum(name, bool(value.data) is strict_when, place, value.text)


def name_filter(value: Value | None) -> list[Setting]:
    """`testNamePattern` runs only the tests whose names match."""
    if value is None or not value.data:
        return []
    if value.unknown:
        return [doubt("testNamePattern", value)]
    return [
        exemption(f"tests whose names do not match {value.text}", place_of(value, f"testNamePattern: {value.text}"))
    ]
