"""The TypeScript compiler. A file may be in several projects, and a check holds if one of them makes it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress

from ratchets.folders import folder_of, upwards
from ratchets.languages import JAVASCRIPT_ENDINGS, TYPESCRIPT_ENDINGS
from ratchets.tool_settings.files import Files, Unreadable
from ratchets.tool_settings.javascript.compiler_options import STRICT
from ratchets.tool_settings.javascript.fixtures import is_fixture
from ratchets.tool_settings.javascript.globs import excluded_folders
from ratchets.tool_settings.javascript.projects import COMPONENTS, Project, Projects
from ratchets.tool_settings.model import (
    OFF,
    STAND_IN,
    Configuration,
    Place,
    Role,
    Scope,
    Setting,
    Settings,
    Tool,
    condition,
    flag,
    minimum,
)

_PRESET, _REFERENCE, _UNDER = "preset ", "reference to ", " under "
_MAIN = "the main project"


class Compiler(Configuration):
    def __init__(self, folder: str, main: list[Project], variants: list[Project], above: list[Project]) -> None:
        self._folder, self._main, self._own = folder, main, main + variants
        self._above = [project for project in above if project not in self._own]
        self._referrers = {path: project.path for project in above + main for path in project.config.references}
        super().__init__(self._own[0].path)
        here = [project for project in self._own if folder_of(project.path) == folder]
        excluded = [written for project in here for written in project.excluded]
        self.scopes = [Scope(project.has, project.sample) for project in here]
        self.scopes += excluded_folders(excluded, folder, [".ts"])

    def _projects(self, path: str) -> list[Project]:
        """The folder's own that have the file, or else those of the folders above and beside it."""
        own = [project for project in self._own if project.has(path)]
        if own:
            return own
        # A configuration above that lists no files is often only there to be extended, so it undoes no `exclude`.
        is_excluded = self._own[0].exclusion(path) is not None
        return [project for project in self._above if project.has(path) and (project.lists_files or not is_excluded)]

    def _compared(self, path: str) -> list[Project]:
        """For an imagined file that no project has, the folder's first with any files stands in."""
        with_files = [
            project for project in self._own if project.sample or project.config.places(project.config.listed("files"))
        ]
        return self._projects(path) or (with_files or self._own)[:1]

    def skips(self, path: str) -> Place | None:
        if self._projects(path):
            return None
        near = [project for project in self._own if path.startswith(folder_of(project.path))]
        return next(filter(None, (project.exclusion(path) for project in near)), None) or self._own[0].omission(path)

    def variant(self, path: str) -> Hashable:
        return tuple(self._projects(path)), STAND_IN in path

    def settings(self, path: str) -> Iterable[Setting]:
        """A folder's first configuration takes nothing from a file that is only imagined."""
        if STAND_IN not in path:
            return self._settings(path)
        same_folder = condition(f"settings in /{self._folder}")
        return [same_folder, *(setting._replace(requires=same_folder.name) for setting in self._settings(path))]

    def _settings(self, path: str) -> Iterator[Setting]:
        projects = self._compared(path)
        for name in projects[0].checks:
            yield from _check(name, projects)
        for project in projects:
            yield from self._links(project)
        if self._main:
            yield self._place_in_main(path, projects)

    def _links(self, project: Project) -> Iterator[Setting]:
        for preset in project.presets:
            yield flag(_PRESET + preset, True, Place(project.path, f"extends: {preset}", ("extends",)))
        if referrer := self._referrers.get(project.path):
            place = Place(referrer, f"references: {project.path}", ("references",))
            yield flag(_REFERENCE + project.path, True, place)._replace(certain=folder_of(referrer) == self._folder)

    def _place_in_main(self, path: str, projects: list[Project]) -> Setting:
        """A file that only another project has is checked if someone runs that too."""
        if any(project.path in self._referrers or project in self._main for project in projects):
            return minimum(_MAIN, 1, None, "checking")
        place = self._main[0].exclusion(path) or self._main[0].omission(path)
        return minimum(_MAIN, 0, place, "leaving it to another")._replace(certain=False)

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A project that the base lacks is compared with the laxest that it has."""
        if new.role is not Role.CHECK or new.strictness > OFF:
            return None
        projects = self._compared(path)
        name, _, config = new.name.partition(_UNDER)
        same = [project for project in projects if project.path == config] or projects
        laxest = min(same, key=lambda project: project.checks[name].strictness)
        if new.place and laxest.leaves_to_preset(name) and laxest.checks[name].strictness == OFF:
            return flag(new.name, True, None)._replace(certain=_is_likely_in_preset(name, laxest))
        return laxest.checks[name]._replace(name=new.name)

    def at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        projects = self._compared(path)
        if old.name.startswith(_REFERENCE):
            is_left = any(_REFERENCE + project.path == old.name for project in projects)
            return None if is_left else old
        if old.name.startswith(_PRESET) and not self._may_replace_preset(path, base):
            return None
        return flag(old.name, False, None)._replace(certain=False) if old.role is Role.CHECK else None

    def _may_replace_preset(self, path: str, base: Settings) -> bool:
        """Whether the head brings another preset, or turns on a flag that it may have had from the one that is gone."""
        on = [setting for setting in self.settings(path) if setting.role is Role.CHECK and setting.strictness > OFF]
        return any((setting.role, setting.name) not in base for setting in on)


def _is_likely_in_preset(name: str, project: Project) -> bool:
    return name in STRICT or any("strictest" in preset for preset in project.presets)


def _check(name: str, projects: list[Project]) -> Iterator[Setting]:
    """The strictest project's setting, and those of the laxer ones. What is off but for a preset is not listed."""
    strictest = max((project.checks[name] for project in projects), key=lambda setting: setting.strictness)
    if not any(project.leaves_to_preset(name) for project in projects):
        yield strictest
    elif strictest.strictness > OFF:
        yield strictest if strictest.place or name in STRICT else strictest._replace(certain=False)
    yield from _laxer(strictest, projects)


def _laxer(strictest: Setting, projects: list[Project]) -> Iterator[Setting]:
    for project in projects:
        own = project.checks[strictest.name]
        if own.strictness < strictest.strictness and not project.leaves_to_preset(own.name):
            place = own.place or Place(project.path, "its compilerOptions", ("compilerOptions",))
            yield own._replace(name=own.name + _UNDER + project.path, place=place)


class TypeScript(Tool):
    name = "TypeScript"
    endings = (*TYPESCRIPT_ENDINGS, *JAVASCRIPT_ENDINGS, *COMPONENTS)
    nests = False

    def __init__(self) -> None:
        self._projects: dict[Files, Projects] = {}

    def load(self, files: Files, folder: str) -> Configuration | None:
        if is_fixture(folder):
            return None
        if files not in self._projects:
            self._projects[files] = Projects(files)
        projects = self._projects[files]
        main = projects.main(folder)
        variants = projects.variants(folder, main)
        if not main and not variants:
            return None
        above = projects.reaching(folder)
        for outer in list(upwards(folder))[1:]:
            with suppress(Unreadable):  # That folder's own files get the notice.
                outer_main = projects.main(outer)
                above += outer_main + projects.variants(outer, outer_main)
        return Compiler(folder, main, variants, above)
