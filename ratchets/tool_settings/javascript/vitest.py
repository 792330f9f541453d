"""Vitest."""

from __future__ import annotations

import re

from ratchets.folders import folder_of, upwards
from ratchets.imports.layout import as_folder
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.javascript import ENDINGS
from ratchets.tool_settings.javascript.fragments import SCRIPTS
from ratchets.tool_settings.javascript.globs import Glob, globs
from ratchets.tool_settings.javascript.reading import operations
from ratchets.tool_settings.javascript.reading.reader import Reader, doubts, first_of, place_of, reading
from ratchets.tool_settings.javascript.reading.values import Value
from ratchets.tool_settings.javascript.runners import (
    METRICS,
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
_LISTS = (("include",), ("exclude",), ("dir",), ("root",), ("coverage", "include"), ("coverage", "exclude"))


class Vitest(Tool):
    name = "Vitest"
    endings = ENDINGS
    nests = False

    def __init__(self) -> None:
        self._variants: dict[Files, list[str]] = {}

    def load(self, files: Files, folder: str) -> Configuration | None:
        path = first_of(files, folder, NAMES) or first_of(files, folder, WORKSPACES)
        if path is None:
            return None
        reader = Reader(files)
        with reading(path):
            main = _main(reader, folder)
            if main is None:
                return None
            projects = main.projects() or [main]
            for variant in self._variants_in(files, folder, path):
                other = _Project(reader, reader.load(variant), folder)
                projects += other.projects() or [other]
            general = main.general() + [doubt for project in projects for doubt in project.doubts()]
            general += _membership(reader, folder, path)
            return Runner(path, [project.suite() for project in projects], main.coverage(), general)

    def _variants_in(self, files: Files, folder: str, main: str) -> list[str]:
        """Configurations such as `vitest.config.e2e.ts` and `vitest.e2e.config.ts`, which run other tests."""
        if files not in self._variants:
            named = (path for path in files.paths if "vitest." in path and ".config." in path)
            self._variants[files] = sorted(path for path in named if path.endswith(SCRIPTS))
        own = [path for path in self._variants[files] if path.startswith(folder + "vitest.") and path != main]
        return [path for path in own if folder_of(path) == folder and "base" not in path and "shared" not in path]


def _main(reader: Reader, folder: str) -> _Project | None:
    """A configuration of Vite alone is none of Vitest."""
    path, workspace = first_of(reader.files, folder, NAMES), first_of(reader.files, folder, WORKSPACES)
    if (
        path
        and path.startswith(folder + "vite.")
        and not _SIGN.search(reader.files.read(path, lambda source: source.text))
    ):
        path = None
    if path is None and workspace is None:
        return None
    config = reader.load(path) if path else Value({}, str(workspace), 1)
    if workspace:
        config = operations.replaced(config, ["test"], config.get("test") or config.holding({}))
        config = operations.replaced(config, ["test", "projects"], reader.load(workspace))
    if config.get("test") is None and str(path).startswith(folder + "vite."):
        return None
    return _Project(reader, config, folder)


def _membership(reader: Reader, folder: str, path: str) -> list[Setting]:
    """Whether the projects of a folder above have this one."""
    for above in list(upwards(folder))[1:]:
        outer = _main(reader, above)
        listed = outer.listed_projects() if outer else None
        if listed and all(entry.string or entry.table for entry in listed.items):
            patterns = globs(listed.items, above, lambda text: text.rstrip("/"))
            matching = [glob for glob in patterns if glob.matches(folder[:-1]) or glob.matches(path)]
            is_member = bool(matching) and not any(glob.is_negated for glob in matching)
            place = place_of(listed, f"projects: {listed.text}")
            return [minimum("the run of all projects", is_member, place, "included" if is_member else "left out")]
    return []


class _Project:
    def __init__(self, reader: Reader, config: Value, folder: str) -> None:
        self._reader, self._config = reader, config
        self._test = config.get("test") or config.holding({})
        self._root = _folder(folder, self._test.get("root") or config.get("root"))

    def listed_projects(self) -> Value | None:
        return self._test.get("projects") or self._test.get("workspace")

    def projects(self) -> list[_Project]:
        listed = self.listed_projects()
        return [project for entry in listed.items for project in self._named(entry)] if listed else []

    def _named(self, entry: Value) -> list[_Project]:
        """An entry of `projects` is a configuration, or a glob of folders or of configurations."""
        if entry.string is None:
            return [_Project(self._reader, self._extended(operations.settled(entry)), self._root)]
        if entry.string.startswith("!"):
            return []
        if entry.string.endswith(SCRIPTS) and (path := self._reader.find(entry.holding(f"./{entry.string}"))):
            return [_Project(self._reader, self._reader.load(path), folder_of(path))]
        include = entry.holding(f"{entry.string.rstrip('/')}/{INCLUDE}")
        return [_Project(self._reader, entry.holding({"test": entry.holding({"include": include})}), self._root)]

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
            *(switch(key, test.get(key), False) for key in ("passWithNoTests", "dangerouslyIgnoreUnhandledErrors")),
            switch("allowOnly", test.get("allowOnly"), strict_when=False),
            switch("typecheck.enabled", test.get("typecheck", "enabled"), strict_when=True),
            switch("expect.requireAssertions", test.get("expect", "requireAssertions"), strict_when=True),
            switch("thresholds.perFile", test.get("coverage", "thresholds", "perFile"), strict_when=True),
            switch("coverage.enabled", test.get("coverage", "enabled"), True)._replace(certain=has_thresholds),
        ]

    def suite(self) -> Suite:
        folder = _folder(self._root, self._test.get("dir"))
        listed = self._test.get("include") or self._test.holding(INCLUDE)
        patterns = [value if value.string else value.holding(INCLUDE) for value in listed.items]
        unlisted = _outside("include", listed.holding(patterns), folder)
        return Suite(unlisted, _excluded("exclude", self._test.listed("exclude"), patterns, folder))

    def coverage(self) -> Coverage:
        listed = self._test.get("coverage", "include")
        included = listed.items if listed else []
        is_listed = all(value.string for value in included)
        unlisted = _outside("coverage.include", listed, self._root) if listed and is_listed else None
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


def _outside(key: str, listed: Value, folder: str) -> Reason:
    patterns = [glob for glob in globs(listed.items, folder) if not glob.is_negated]
    place = place_of(listed, f"{key}: {listed.text}")
    return lambda path: None if any(glob.holds(path) for glob in patterns) else place


def _excluded(key: str, excluded: list[Value], included: list[Value], folder: str) -> Reason:
    patterns = [glob for glob in globs(excluded, folder) if not glob.is_negated]
    patterns += [glob for glob in globs(included, folder) if glob.is_negated]

    def reason(path: str) -> Place | None:
        found = next((glob for glob in patterns if glob.holds(path)), None)
        return place_of(found.value, f"{key}: {found.value.data}") if found else None

    return reason
