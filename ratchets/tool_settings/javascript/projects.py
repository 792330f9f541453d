"""The configurations that the TypeScript compiler is run with, by folder."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from functools import cached_property

from ratchets.folders import folder_of, name_of
from ratchets.imports.ecmascript.tsconfig import NAMES, Part, Tsconfig, Tsconfigs
from ratchets.imports.manifests import BrokenManifest, OversizedManifest, strings_in
from ratchets.languages import JAVASCRIPT_ENDINGS, TYPESCRIPT_ENDINGS
from ratchets.tool_settings.files import Files, TooLarge, Unreadable
from ratchets.tool_settings.javascript import compiler_options
from ratchets.tool_settings.javascript.reading.reader import first_of
from ratchets.tool_settings.javascript.releases import release
from ratchets.tool_settings.model import STAND_IN, ByPath, Place, Scope, fixed_start

COMPONENTS = {".vue": "vue-tsc", ".svelte": "svelte-check", ".astro": "@astrojs/check"}
"""With the package that checks them by the compiler's configuration."""
_VARIANT = re.compile(r"tsconfig[.-].+\.json")
_NO_PROJECT = re.compile(r"[.-](?:base|common|shared|options|settings|paths|eslint|typedoc)\b")
"""In the name of a variant that is there to be extended, or for another tool."""


class Project:
    def __init__(self, config: Tsconfig, files: Files) -> None:
        folder = folder_of(config.path)
        self.config, self.path = config, config.path
        self.presets = [part.path for part in config.chain if part.document is None]
        """What it extends outside the repository."""
        self.checks = {
            setting.name: setting for setting in compiler_options.checks(config, release(files, folder, "typescript"))
        }
        self.lists_files = bool(config.listed("include") or config.listed("files"))
        self.sample = self._sample()
        excluded = config.listed("exclude")
        self.excluded = strings_in(excluded.value) if excluded else []
        """Its `exclude`, as it is written."""
        globs = config.places(config.listed("include")) + config.places(config.listed("files"))
        self.reaches = [start for start in map(_plain_part, globs) if not start.startswith(folder)]
        """Where its files outside its own folder are."""
        self._endings = _endings(config, globs, files)

    def leaves_to_preset(self, check: str) -> bool:
        return bool(self.presets) and self.checks[check].place is None

    def has(self, path: str) -> bool:
        return path.endswith(self._endings) and self.config.includes(path)

    def _sample(self) -> str:
        ending = ".js" if self.path.endswith("jsconfig.json") else ".ts"
        globs = self.config.places(self.config.listed("include")) or [folder_of(self.path)]
        folders = (re.sub(r"[^/]*[*?].*|[^/]+\.\w+$", "", glob).rstrip("/") for glob in globs)
        samples = (f"{folder}/{STAND_IN}{ending}".removeprefix("/") for folder in folders)
        return next(filter(self.config.includes, samples), "")

    def exclusion(self, path: str) -> Place | None:
        """The entry of `exclude` that names a file, if one does."""
        return self._exclusions.first(path)

    @cached_property
    def _exclusions(self) -> ByPath[Place]:
        excluded = self.config.listed("exclude")
        if excluded is None:
            return ByPath([])
        return ByPath(
            (Place(excluded.path, f"exclude: {written}", ("exclude",), written), _excluded_by(glob))
            for written, glob in zip(strings_in(excluded.value), self.config.places(excluded), strict=True)
        )

    def omission(self, path: str) -> Place:
        """Why it lacks a file that `exclude` does not name."""
        if self.config.includes(path):
            return compiler_options.place_of_option(self.config, "checkJs") or Place(self.path, "no checkJs")
        for key in ("include", "files"):
            if listed := self.config.listed(key):
                return Place(listed.path, f"{key}: {json.dumps(listed.value)}", (key,))
        return compiler_options.place_of_option(self.config, "outDir") or Place(self.path, "no include")


def _endings(config: Tsconfig, globs: list[str], files: Files) -> tuple[str, ...]:
    """Of the files that it checks."""
    endings = [*TYPESCRIPT_ENDINGS, *JAVASCRIPT_ENDINGS] if config.is_on("checkJs") else [*TYPESCRIPT_ENDINGS]
    for ending, checker in COMPONENTS.items():
        if any(glob.endswith(ending) for glob in globs) or release(files, folder_of(config.path), checker):
            endings.append(ending)
    return tuple(endings)


def _plain_part(glob: str) -> str:
    """A folder, or a file with a slash after it."""
    start = re.sub(r"[^/]*[*?].*", "", glob).rstrip("/")
    return f"{start}/" if start else ""


def _excluded_by(glob: str) -> Scope:
    all_but = Tsconfig([Part(NAMES[0], {"exclude": [glob]})], [])
    return Scope(lambda path: not all_but.includes(path), "", fixed_start(glob))


def _overlaps(project: Project, folder: str) -> bool:
    return any(start.startswith(folder) or folder.startswith(start) for start in project.reaches)


class Projects:
    """Those of one snapshot. Each method tells `files` what its answer depends on, and raises `Unreadable`."""

    def __init__(self, files: Files) -> None:
        self._files, self._configs = files, Tsconfigs.of(files.tree)
        self._projects: dict[str, Project] = {}
        self._variants: dict[str, list[str]] = {}
        self._paths = sorted(path for path in files.paths if "tsconfig" in path and path.endswith(".json"))
        for path in self._paths:
            name = name_of(path)
            if _VARIANT.fullmatch(name) and not _NO_PROJECT.search(name):
                self._variants.setdefault(folder_of(path), []).append(path)

    def main(self, folder: str) -> list[Project]:
        """What `tsc --build` checks in a folder: its configuration, and the projects that this refers to."""
        path = first_of(self._files, folder, NAMES)
        pending = [path] if path else []
        found: dict[str, Project] = {}
        while pending:
            path = pending.pop(0)
            if path not in found:
                found[path] = self._project(path)
                pending += found[path].config.references
        return list(found.values())

    def variants(self, folder: str, main: list[Project]) -> list[Project]:
        """The folder's other `tsconfig.*.json`, less those that are only extended."""
        others = [project for project in map(self._project, self._variants.get(folder, [])) if project not in main]
        extended = {part.path for project in main + others for part in project.config.chain[1:]}
        return [project for project in others if project.lists_files or project.path not in extended]

    def reaching(self, folder: str) -> list[Project]:
        """The projects of other folders that list files in this one, such as `../src/**/__tests__`."""
        return [self._project(project.path) for project in self._far_reaching if _overlaps(project, folder)]

    @cached_property
    def _far_reaching(self) -> list[Project]:
        """Looking for them does not make a folder depend on every configuration."""
        consulted, found = set(self._files.consulted), []
        for path in self._paths:
            name = name_of(path)
            if name in NAMES or path in self._variants.get(folder_of(path), []):
                with suppress(Unreadable):
                    found.append(self._project(path))
        self._files.consulted.intersection_update(consulted)
        return [project for project in found if project.reaches]

    def _project(self, path: str) -> Project:
        self._files.has(path)
        if path not in self._projects:
            try:
                self._projects[path] = Project(self._configs.read(path), self._files)
            except BrokenManifest as error:
                self._files.has(error.path)
                kind = TooLarge if isinstance(error, OversizedManifest) else Unreadable
                raise kind(error.path, error.fault) from error
        for part in self._projects[path].config.chain:
            self._files.has(part.path)
        return self._projects[path]
