"""The Python projects of a snapshot, each put together from the files that describe it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ratchets.folders import upwards
from ratchets.imports.layout import Layout, as_folder, joined
from ratchets.imports.manifests import Manifest
from ratchets.imports.memo import Memo
from ratchets.imports.python import pyproject
from ratchets.imports.python.distributions import provided, stubbed
from ratchets.imports.python.files import PROJECT_FILES, PYPROJECT, SETUP_CFG, SETUP_PY
from ratchets.imports.python.pip_files import PipFiles, is_for_development
from ratchets.imports.python.pyproject import DEPENDENCIES, EXTRAS, PyProject
from ratchets.imports.python.setup_cfg import Listed, SetupCfg

if TYPE_CHECKING:
    from ratchets.imports.python.setup_py import SetupPy


class _Declared:
    """The distributions that a project's other files add to its `pyproject.toml`."""

    def __init__(self) -> None:
        self.runtime: list[str] = []
        self.development: list[str] = []
        self.named_files: list[str] = []
        """The requirements files that setuptools is told to read."""
        self.paths: list[str] = []
        """Every file that declares something."""

    def add(self, path: str, folder: str, listed: Listed) -> None:
        self.runtime += listed.names
        self.named_files += [joined(folder, name) for name in listed.files]
        if listed.names or listed.files:
            self.paths.append(path)


class Projects:
    def __init__(self, layout: Layout, provides: Mapping[str, list[str]]) -> None:
        self._layout, self._provides = layout, provides
        self._pip = PipFiles(layout)
        self.at = Memo(self._manifest)
        """By folder: its manifest, if it declares a project or dependencies."""

    def is_project(self, folder: str) -> bool:
        return any(folder + name in self._layout.paths for name in PROJECT_FILES)

    def nearest(self, folder: str) -> Manifest | None:
        return next(filter(None, (self.at[up] for up in upwards(folder))), None)

    def pyproject(self, folder: str) -> PyProject:
        """An empty one if the folder has none."""
        return PyProject(folder + PYPROJECT, self._layout.document(folder + PYPROJECT, pyproject.parse))

    def source_folders(self, folder: str) -> list[str]:
        """Where the project in this folder says that it keeps its top-level modules."""
        named = self.pyproject(folder).source_folders()
        if config := self._setup_cfg(folder):
            named += config.source_folders
        return [as_folder(joined(folder, name)) for name in named]

    def _setup_cfg(self, folder: str) -> SetupCfg | None:
        path = folder + SETUP_CFG
        return self._layout.read(path, SetupCfg) if path in self._layout.paths else None

    def _setup_py(self, folder: str) -> SetupPy | None:
        """A package may have a module of that name, which is no script for setuptools."""
        path = folder + SETUP_PY
        if path not in self._layout.paths or (folder and folder + "__init__.py" in self._layout.paths):
            return None
        from ratchets.imports.python.setup_py import SetupPy

        return self._layout.read(path, SetupPy)

    def name(self, folder: str) -> str:
        """Empty if no project in this very folder has one."""
        project = self.pyproject(folder)
        if project.describes_a_project:
            return project.name
        names = (setup.name for setup in (self._setup_cfg(folder), self._setup_py(folder)) if setup)
        return next(filter(None, names), "")

    def _manifest(self, folder: str) -> Manifest | None:
        if not (self.is_project(folder) or folder in self._pip.by_folder):
            return None
        project = self.pyproject(folder)
        others = self._declared_beside(folder, project)
        development = project.development() + others.development
        if not (project.describes_a_project or others.paths or development):
            return None
        name = self.name(folder)
        runtime = [name, *project.runtime(), *others.runtime]
        development += project.for_building()
        return Manifest(
            path=others.paths[0] if others.paths and not project.describes_a_project else project.path,
            name=name,
            private=project.is_private,
            runtime=provided(filter(None, runtime), self._provides),
            development=provided(development, self._provides),
            types=provided(stubbed(runtime + development), self._provides),
            is_complete=self._is_complete(folder, project, others),
        )

    def _is_complete(self, folder: str, project: PyProject, others: _Declared) -> bool:
        """Dynamic dependencies are known if a file that is no program lists them, or if `setup.py` spells them out."""
        if not project.is_dynamic(DEPENDENCIES) or project.uses_poetry:
            return True
        script = self._setup_py(folder)
        return any(path != folder + SETUP_PY for path in others.paths) or (script is not None and script.is_literal)

    def _declared_beside(self, folder: str, project: PyProject) -> _Declared:
        declared = _Declared()
        keys = [key for key in (DEPENDENCIES, EXTRAS) if project.leaves_to_other_files(key)]
        if not keys:
            return declared
        config, script = self._setup_cfg(folder), self._setup_py(folder)
        for key in keys:
            declared.add(project.path, folder, Listed([], project.files_for(key)))
            if config:
                declared.add(folder + SETUP_CFG, folder, config.required if key == DEPENDENCIES else config.extras)
            if script:
                names = script.required if key == DEPENDENCIES else script.extras
                declared.add(folder + SETUP_PY, folder, Listed(names, []))
        self._add_requirements_files(folder, declared, script.files if script else [])
        return declared

    def _add_requirements_files(self, folder: str, declared: _Declared, mentioned: list[str]) -> None:
        """Where setuptools is told which files to read, the others are for development. Otherwise their names say."""
        beside_script = [joined(folder, name) for name in mentioned]
        found = self._pip.by_folder.get(folder, []) + [path for path in beside_script if path in self._layout.paths]
        runtime, development = list(declared.named_files), []
        for path in self._pip.without_constraints(found, folder):
            declared.paths.append(path)
            if declared.named_files or is_for_development(path, folder):
                development.append(path)
            else:
                runtime.append(path)
        declared.runtime += self._installed(folder, runtime)
        declared.development += self._installed(folder, development)

    def _installed(self, folder: str, paths: list[str]) -> list[str]:
        installed = self._pip.installed(paths)
        local = {as_folder(joined(folder, written)) for written in installed.folders}
        return installed.names + [self.name(other) for other in sorted(local)]
