"""Jest."""

from __future__ import annotations

import re
from collections.abc import Callable
from posixpath import normpath

from ratchets.folders import folder_of, upwards
from ratchets.imports.layout import as_folder
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.javascript import ENDINGS
from ratchets.tool_settings.javascript.fixtures import is_fixture
from ratchets.tool_settings.javascript.fragments import SCRIPTS
from ratchets.tool_settings.javascript.globs import Glob, excluded_folders, globs, last_match, searcher
from ratchets.tool_settings.javascript.reading import operations
from ratchets.tool_settings.javascript.reading.reader import MANIFEST, Reader, doubts, first_of, place_of, reading
from ratchets.tool_settings.javascript.reading.values import Regex, Value, strings
from ratchets.tool_settings.javascript.runners import (
    SOURCE_AND_TEST,
    Coverage,
    Reason,
    Runner,
    Suite,
    Threshold,
    name_filter,
    switch,
)
from ratchets.tool_settings.model import Configuration, Place, Scope, Setting, Tool

NAMES = tuple(f"jest.config{ending}" for ending in (*SCRIPTS, ".json"))
TEST_MATCH = ("**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)")
ROOT = "<rootDir>"
_IGNORING = ("testPathIgnorePatterns", "modulePathIgnorePatterns")
_LISTS = (*_IGNORING, "testMatch", "testRegex", "roots", "rootDir", "collectCoverageFrom", "coveragePathIgnorePatterns")


class Jest(Tool):
    name = "Jest"
    endings = ENDINGS
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        """One of the projects of a folder above is left to that, unless it has thresholds of its own."""
        if is_fixture(folder):
            return None
        reader = Reader(files)
        path = first_of(files, folder, NAMES) or folder + MANIFEST
        with reading(path):
            main = _main(reader, folder)
            if main is None or (_is_project(reader, folder) and not main.thresholds()):
                return None
            return _runner(files, path, main)


def _runner(files: Files, path: str, main: _Project) -> Runner:
    projects = main.projects() or [main]
    general = main.general() + [doubt for project in projects for doubt in project.doubts()]
    of_tests = [main.passes_without_tests()]
    if projects == [main]:
        general += of_tests
    return Runner(files, path, [project.suite() for project in projects], main.coverage(projects), general, of_tests)


def _main(reader: Reader, folder: str) -> _Project | None:
    path = first_of(reader.files, folder, NAMES)
    config = reader.load(path) if path else reader.section(folder, "jest")
    return _Project(reader, config, folder) if config else None


def _is_project(reader: Reader, folder: str) -> bool:
    path = first_of(reader.files, folder, NAMES)
    if path is None:
        return False
    outer = (_main(reader, above) for above in list(upwards(folder))[1:])
    return any(project.lists(path) for project in outer if project)


def _table(reader: Reader, config: Value) -> Value:
    """The configuration over its preset. A function that wraps it, such as that of `next/jest`, may add to it."""
    reader.step()
    config = operations.settled(config)
    table: dict[str, Value] = {}
    if config.unknown and config.unknown.arguments and config.unknown.arguments[0].table:
        config = config.unknown.arguments[0]
    preset = config.get("preset")
    found = preset and (reader.find(preset) or reader.find(preset.holding(f"{preset.data}/jest-preset")))
    if found:
        operations.assign(table, _table(reader, reader.load(found)))
    operations.assign(table, config)
    return config.holding(table)


class _Project:
    def __init__(self, reader: Reader, config: Value, folder: str) -> None:
        self._reader, self._config = reader, _table(reader, config)
        written = self._config.says("rootDir")
        root = resolve(folder, written.replace(ROOT, ".")) if isinstance(written, str) else None
        self._root = folder if root is None else as_folder(root)

    def _glob(self, entry: Value) -> Glob:
        return Glob(entry, self._root, str(entry.data).replace(ROOT, ".").rstrip("/") + "{,/jest.config.*}")

    def lists(self, path: str) -> bool:
        return any(self._glob(entry).matches(path) for entry in self._config.listed("projects") if entry.string)

    def projects(self) -> list[_Project]:
        """An entry of `projects` is a configuration, or a glob of folders or files that hold one."""
        found = []
        for entry in self._config.listed("projects"):
            if entry.string is None:
                found.append(_Project(self._reader, entry, self._root))
                continue
            glob = self._glob(entry)
            named = (path for path in self._reader.files.paths if "jest" in path and path.endswith((*SCRIPTS, ".json")))
            paths = sorted(filter(glob.matches, named))
            found += [_Project(self._reader, self._reader.load(path), folder_of(path)) for path in paths]
            if not paths:
                found.append(_Project(self._reader, entry.holding({"roots": entry}), self._root))
        return found

    def doubts(self) -> list[Setting]:
        found = doubts("configuration", self._config.spreads) + doubts("filter", self._config.listed("filter"))
        return found + [doubt for key in _LISTS for doubt in doubts(key, self._config.listed(key))]

    def general(self) -> list[Setting]:
        thresholds = self._config.get("coverageThreshold")
        return [
            *self.doubts(),
            *name_filter(self._config.get("testNamePattern")),
            *doubts("coverageThreshold", _unknown_thresholds(thresholds)),
            switch("collectCoverage", self._config.get("collectCoverage") if thresholds else None, strict_when=True),
        ]

    def passes_without_tests(self) -> Setting:
        return switch("passWithNoTests", self._config.get("passWithNoTests"), strict_when=False)

    def suite(self) -> Suite:
        outside_roots, unmatched = self._outside_roots(), self._unmatched()
        keys = (*_IGNORING, "coveragePathIgnorePatterns", "collectCoverageFrom")
        patterns = [pattern for key in keys for pattern in strings(self._config.listed(key))]
        left_out = excluded_folders(patterns, self._root, SOURCE_AND_TEST)
        return Suite(lambda path: outside_roots(path) or unmatched(path), self._ignored(*_IGNORING), left_out)

    def _outside_roots(self) -> Reason:
        roots = self._config.get("roots")
        if roots is None or any(root.string is None for root in roots.items):
            place = place_of(self._config.get("rootDir") or self._config, f"rootDir: {self._root}")
            return lambda path: None if path.startswith(self._root) else place
        folders = globs(roots.items, self._root, lambda text: normpath(text.replace(ROOT, ".")) + "/**")
        place = place_of(roots, f"roots: {roots.text}")
        return lambda path: None if last_match(folders, path) else place

    def _unmatched(self) -> Reason:
        if regexes := self._config.get("testRegex"):
            return self._unmatched_by(regexes)
        defaults = self._config.holding([self._config.holding(glob) for glob in TEST_MATCH])
        listed = self._config.get("testMatch") or defaults
        unknown = [value for value in listed.items if value.unknown]
        patterns = (defaults.items if unknown else []) + listed.items
        return self._outside("testMatch", listed.holding(patterns))

    def _unmatched_by(self, regexes: Value) -> Reason:
        """A regex that is not literal may match any file."""
        searches = [self._search(value) for value in regexes.items]
        place = place_of(regexes, f"testRegex: {regexes.text}")
        return lambda path: None if any(search is None or search(path) for search in searches) else place

    def _outside(self, key: str, listed: Value) -> Reason:
        """The last glob that matches decides. Where all are negated, a file that none matches is in."""
        patterns = globs(listed.items, self._root, lambda text: text.replace(ROOT + "/", ""))
        is_open = all(glob.is_negated for glob in patterns)
        place = place_of(listed, f"{key}: {listed.text}")

        def reason(path: str) -> Place | None:
            last = last_match(patterns, path)
            if last is None:
                return None if is_open else place
            return place_of(last.value, f"{key}: {last.value.data}") if last.is_negated else None

        return reason

    def _search(self, value: Value) -> Callable[[str], bool] | None:
        """Jest matches its regexes against whole paths, so ours start with a slash."""
        written = value.data.source if isinstance(value.data, Regex) else value.string
        if not written:
            return None
        written = re.sub(r"\(\?<(?=\w)", "(?P<", written)
        search = searcher(value, written.replace(ROOT, "^" + re.escape("/" + self._root).rstrip("/")), is_glob=False)
        return lambda path: search("/" + path)

    def _ignored(self, *keys: str) -> Reason:
        entries = {
            place_of(value, f"{key}: {value.string or value.text}"): self._search(value)
            for key in keys
            for value in self._config.listed(key)
        }
        return lambda path: next((place for place, search in entries.items() if search and search(path)), None)

    def coverage(self, projects: list[_Project]) -> Coverage:
        ignored = [project._ignored("coveragePathIgnorePatterns", "modulePathIgnorePatterns") for project in projects]
        listed = self._config.get("collectCoverageFrom") or self._config.holding([])
        not_collected = self._outside("collectCoverageFrom", listed)

        def excluded(path: str) -> Place | None:
            reasons = [reason(path) for reason in ignored]
            return reasons[0] if all(reasons) else not_collected(path)

        thresholds = self._config.get("coverageThreshold")
        is_literal = not _unknown_thresholds(thresholds) if thresholds else not self._config.spreads
        unlisted = self._unlisted(listed)
        is_set_up = any("overage" in key for key in self._config.table.keys() - {"coveragePathIgnorePatterns"})
        return Coverage(unlisted, excluded, self.thresholds(), is_literal, is_set_up, global_holds_for_all=False)

    def _unlisted(self, listed: Value) -> Reason | None:
        wanted = [value for value in listed.items if not (value.string or "").startswith("!")]
        if not wanted or any(value.unknown for value in wanted):
            return None
        return self._outside("collectCoverageFrom", listed.holding(wanted))

    def thresholds(self) -> list[Threshold]:
        found = []
        for key, table in self._config.entries("coverageThreshold").items():
            if key == "global":
                found.append(Threshold(None, table, "coverageThreshold"))
            elif table.table:
                glob = Glob(table, self._root, key)
                found.append(Threshold(Scope(glob.holds, glob.sample), table, f"coverageThreshold for {key}"))
        return found


def _unknown_thresholds(thresholds: Value | None) -> list[Value]:
    if thresholds is None:
        return []
    return thresholds.spreads + [spread for table in thresholds.table.values() for spread in table.spreads]
