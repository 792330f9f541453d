"""Vitest."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from ratchets.folders import folder_of, upwards
from ratchets.imports.layout import as_folder
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.javascript import ENDINGS
from ratchets.tool_settings.javascript.fixtures import is_fixture
from ratchets.tool_settings.javascript.fragments import SCRIPTS
from ratchets.tool_settings.javascript.globs import Glob, excluded_folders, globs
from ratchets.tool_settings.javascript.reading import operations
from ratchets.tool_settings.javascript.reading.reader import Reader, doubts, first_of, place_of, reading
from ratchets.tool_settings.javascript.reading.values import Value, strings
from ratchets.tool_settings.javascript.releases import dependencies
from ratchets.tool_settings.javascript.runners import (
    METRICS,
    SOURCE_AND_TEST,
    Coverage,
    Reason,
    Runner,
    Suite,
    Threshold,
    name_filter,
    switch,
)
from ratchets.tool_settings.model import Configuration, Place, Scope, Setting, Tool, minimum

NAMES = tuple(f"{stem}.config{ending}" for stem in ("vitest", "vite") for ending in SCRIPTS)
WORKSPACES = tuple(f"vitest.workspace{ending}" for ending in (*SCRIPTS, ".json"))
INCLUDE = "**/*.{test,spec}.?(c|m)[jt]s?(x)"
_SIGN = re.compile(r"\btest\W?\s*[:,}]|vitest")
"""That a configuration of Vite may have settings for tests."""
_DEFAULTS = ("vitest/config.", "vitest/dist/config.")
"""How the lists of defaults that Vitest exports are named."""
_PER_PROJECT = (("typecheck", "enabled"), ("expect", "requireAssertions"))
"""Strict options that the projects of a configuration do not take from it."""
_ALL_PROJECTS = "the run of all projects"
_LISTS = (("include",), ("exclude",), ("dir",), ("root",), ("coverage", "include"), ("coverage", "exclude"))


class Vitest(Tool):
    name = "Vitest"
    endings = ENDINGS
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        path = first_of(files, folder, (*NAMES, *WORKSPACES))
        if path is None or is_fixture(folder):
            return None
        reader = Reader(files)
        with reading(path):
            main = _main(reader, folder)
            return _runner(reader, path, main) if main else None


def _runner(reader: Reader, path: str, main: _Project) -> Runner | None:
    """One of the projects of a folder above is left to that, unless it measures coverage on its own."""
    outer = _with_projects_above(reader, folder_of(path))
    if outer is None:
        projects, membership = main.projects(), main.membership(True)
    elif not outer.has_project(path):
        projects, membership = main.projects(), outer.membership(False)
    elif main.has_other_coverage_than(outer):
        projects, membership = [main], outer.membership(True)
    else:
        return None
    for variant in _variants(reader.files, path):
        projects += _Project(reader, reader.load(variant), folder_of(path)).projects()
    general = main.general() + [doubt for project in projects for doubt in project.doubts()]
    # A list of projects says nothing of a folder whose tests it does not run.
    of_tests = [*membership, main.passes_without_tests()]
    if not main.listed_projects():
        general.append(main.passes_without_tests())
    return Runner(reader.files, path, [project.suite() for project in projects], main.coverage(), general, of_tests)


@lru_cache(maxsize=2)
def _configurations(files: Files) -> list[str]:
    named = (path for path in files.paths if "vite" in path and ".config." in path)
    return sorted(path for path in named if path.endswith(SCRIPTS))


def _variants(files: Files, main: str) -> list[str]:
    """Configurations such as `vitest.config.e2e.ts` and `vitest.e2e.config.ts`, which run other tests."""
    variant = re.compile(re.escape(folder_of(main)) + r"vitest\.(?![^/]*(?:base|shared))[^/]*")
    return [path for path in _configurations(files) if variant.fullmatch(path) and path != main]


def _main(reader: Reader, folder: str) -> _Project | None:
    config = _own(reader, folder)
    if workspace := first_of(reader.files, folder, WORKSPACES):
        projects = reader.load(workspace)
        listing = projects.holding({"test": projects.holding({"projects": projects})})
        config = operations.merged(config, listing) if config else listing
    return _Project(reader, config, folder) if config else None


def _own(reader: Reader, folder: str) -> Value | None:
    """A configuration of Vite alone stands for the defaults, if its package depends on Vitest."""
    path = first_of(reader.files, folder, NAMES)
    if path is None:
        return None
    if path.startswith(folder + "vitest."):
        return reader.load(path)
    if _SIGN.search(reader.files.read(path, lambda source: source.text)):
        config = reader.load(path)
        if config.get("test"):
            return config
    is_in_use = "vitest" in dependencies(reader.files, folder)
    return Value({}, path, 1) if is_in_use else None


def _with_projects_above(reader: Reader, folder: str) -> _Project | None:
    """The outermost, since a project that merges its settings also inherits its list."""
    for above in reversed(list(upwards(folder))[1:]):
        outer = _main(reader, above)
        if outer and outer.listed_projects():
            return outer
    return None


class _Project:
    def __init__(self, reader: Reader, config: Value, folder: str) -> None:
        self._reader, self._config = reader, config
        self._test = config.get("test") or config.holding({})
        self._root = _folder(folder, self._test.get("root") or config.get("root"))

    def listed_projects(self) -> Value | None:
        return self._test.get("projects") or self._test.get("workspace")

    def _entries(self) -> list[Value]:
        listed = self.listed_projects()
        return listed.items if listed else []

    def has_project(self, path: str) -> bool:
        """Whether a glob in `projects` names this configuration or its folder."""
        patterns = globs(self._entries(), self._root, lambda text: text.rstrip("/"))
        folder = folder_of(path)
        is_default = path.removeprefix(folder) in NAMES
        matching = [glob for glob in patterns if glob.matches(path) or (is_default and glob.matches(folder[:-1]))]
        return bool(matching) and not any(glob.is_negated for glob in matching)

    def membership(self, is_member: bool) -> list[Setting]:
        """Whether a run of this configuration's projects has a folder."""
        listed = self.listed_projects()
        if listed is None:
            return []
        if is_member:
            return [minimum(_ALL_PROJECTS, 1, None, "included")]
        left_out = minimum(_ALL_PROJECTS, 0, place_of(listed, f"projects: {listed.text}"), "left out")
        return [left_out._replace(certain=not any(entry.unknown for entry in listed.items))]

    def has_other_coverage_than(self, other: _Project) -> bool:
        own, others = self._test.get("coverage"), other._test.get("coverage")
        return own is not None and (others is None or own.text != others.text)

    def projects(self) -> list[_Project]:
        """An entry of `projects` is a configuration, or a glob of configurations or of folders."""
        found = []
        for entry in self._entries():
            if entry.string is None:
                found.append(_Project(self._reader, self._extended(operations.settled(entry)), self._root))
        if not strings(self._entries()):
            return found or [self]
        paths = list(filter(self.has_project, _configurations(self._reader.files)))
        chosen = [path for path in paths if not self._is_shadowed(path)]
        found += [_Project(self._reader, self._reader.load(path), folder_of(path)) for path in chosen]
        return [*found, self._unconfigured(chosen)]

    def _is_shadowed(self, path: str) -> bool:
        folder = folder_of(path)
        return path.removeprefix(folder) in NAMES and first_of(self._reader.files, folder, NAMES) != path

    def _unconfigured(self, configured: list[str]) -> _Project:
        """One project for all listed folders that have no configuration."""
        listed = self.listed_projects() or self._test
        include = [entry.holding(f"{entry.string.rstrip('/')}/{INCLUDE}") for entry in listed.items if entry.string]
        folders = {folder_of(path).removeprefix(self._root) for path in configured} - {""}
        exclude = [listed.holding(f"{folder}**") for folder in sorted(folders)]
        test = {"include": listed.holding(include), "exclude": listed.holding(exclude)}
        return _Project(self._reader, listed.holding({"test": listed.holding(test)}), self._root)

    def _extended(self, config: Value) -> Value:
        extends = config.get("extends")
        if extends and extends.data is True:
            return operations.merged(self._config, config)
        path = self._reader.find(extends.holding(f"./{extends.data}")) if extends else None
        return operations.merged(self._reader.load(path), config) if path else config

    def doubts(self) -> list[Setting]:
        found = doubts("configuration", self._config.spreads + self._test.spreads)
        for keys in _LISTS:
            values = [value for value in self._test.listed(*keys) if not _is_default(value)]
            found += doubts(".".join(keys), values)
        return found

    def general(self) -> list[Setting]:
        test = self._test
        has_thresholds = any(threshold.table.table.keys() & METRICS for threshold in self._thresholds())
        return [
            *self.doubts(),
            *name_filter(test.get("testNamePattern")),
            *doubts("coverage", self._unknown_thresholds()),
            *(switch(key, test.get(key), False) for key in ("allowOnly", "dangerouslyIgnoreUnhandledErrors")),
            *(switch(".".join(keys), test.get(*keys), True) for keys in _PER_PROJECT if not self.listed_projects()),
            switch("thresholds.perFile", test.get("coverage", "thresholds", "perFile"), strict_when=True),
            switch("coverage.enabled", test.get("coverage", "enabled") if has_thresholds else None, strict_when=True),
        ]

    def passes_without_tests(self) -> Setting:
        return switch("passWithNoTests", self._test.get("passWithNoTests"), strict_when=False)

    def suite(self) -> Suite:
        folder = _folder(self._root, self._test.get("dir"))
        listed = self._test.get("include") or self._test.holding(INCLUDE)
        patterns = [value if value.string else value.holding(INCLUDE) for value in listed.items]
        unlisted = _outside("include", listed.holding(patterns), folder, Glob.matches)
        excluded = self._test.listed("exclude")
        left_out = excluded_folders(
            strings(excluded + self._test.listed("coverage", "exclude")), folder, SOURCE_AND_TEST
        )
        return Suite(unlisted, _excluded("exclude", excluded, patterns, folder), left_out)

    def coverage(self) -> Coverage:
        listed = self._test.get("coverage", "include")
        included = listed.items if listed else []
        is_listed = all(value.string for value in included)
        unlisted = _outside("coverage.include", listed, self._root, Glob.holds) if listed and is_listed else None
        excluded = _excluded("coverage.exclude", self._test.listed("coverage", "exclude"), included, self._root)
        is_literal = not self._unknown_thresholds() and (self._test.get("coverage") is not None or not self._is_open())
        is_set_up = bool(self._test.entries("coverage").keys() - {"exclude"})
        return Coverage(unlisted, excluded, self._thresholds(), is_literal, is_set_up, global_holds_for_all=True)

    def _is_open(self) -> bool:
        return bool(self._config.spreads or self._test.spreads)

    def _unknown_thresholds(self) -> list[Value]:
        tables = [self._test.get("coverage"), self._test.get("coverage", "thresholds")]
        return [spread for table in tables if table for spread in table.spreads if not _is_default(spread)]

    def _thresholds(self) -> list[Threshold]:
        """Before release 1, the thresholds stood in `coverage` itself."""
        table = self._test.get("coverage", "thresholds") or self._test.get("coverage")
        if table is None:
            return []
        found = [Threshold(None, _spelled_out(table), "thresholds")]
        for key, own in self._test.entries("coverage", "thresholds").items():
            if own.table:
                glob = Glob(own, self._root, key)
                found.append(Threshold(Scope(glob.matches, glob.sample), _spelled_out(own), f"thresholds for {key}"))
        return found


def _is_default(value: Value) -> bool:
    return value.unknown is not None and value.text.startswith(_DEFAULTS) and "(" not in value.text


def _spelled_out(thresholds: Value) -> Value:
    """`100: true` sets all of them."""
    full = thresholds.get("100")
    return thresholds.holding(dict.fromkeys(METRICS, full.holding(100))) if full and full.data is True else thresholds


def _folder(above: str, written: Value | None) -> str:
    path = resolve(above, written.string) if written and written.string else None
    return above if path is None else as_folder(path)


def _outside(key: str, listed: Value, folder: str, has: Callable[[Glob, str], bool]) -> Reason:
    """A glob that names a folder has its files for coverage, but not for tests."""
    patterns = [glob for glob in globs(listed.items, folder) if not glob.is_negated]
    place = place_of(listed, f"{key}: {listed.text}")
    return lambda path: None if any(has(glob, path) for glob in patterns) else place


def _excluded(key: str, excluded: list[Value], included: list[Value], folder: str) -> Reason:
    patterns = [glob for glob in globs(excluded, folder) if not glob.is_negated]
    patterns += [glob for glob in globs(included, folder) if glob.is_negated]

    def reason(path: str) -> Place | None:
        found = next((glob for glob in patterns if glob.holds(path)), None)
        return place_of(found.value, f"{key}: {found.value.data}") if found else None

    return reason
