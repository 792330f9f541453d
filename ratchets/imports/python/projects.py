"""What `pyproject.toml`, `setup.cfg` and requirements files say."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from ratchets.folders import folder_of, upwards
from ratchets.imports.layout import PYTHON_PROJECTS, Layout, as_folder, broken, field, joined, strings_in
from ratchets.imports.memo import Memo
from ratchets.imports.python.distributions import provided
from ratchets.imports.targets import Manifest

_REQUIREMENT = re.compile(r"(?:.*#egg=|\s*)([A-Za-z0-9][\w.-]*)(?![\w.+-]*:)")
_INCLUDED = re.compile(r"^(?:-r|--requirement)[ =]*(\S+)", re.MULTILINE)
_REQUIREMENTS_FILE = re.compile(r"(.*/|)(?:[^/]*requirements[^/]*|requirements/[^/]+)\.(?:txt|in)")
_FOR_DEVELOPMENT = re.compile(r"(?<![a-z])(?:dev|develop|development|test|tests|testing|lint|docs?|ci)(?![a-z])")
_SCRIPT_BLOCK = re.compile(r"^# /// script\n((?:#(?: .*)?\n)+?)# ///$", re.MULTILINE)
_PRIVATE = "Private :: Do Not Upload"


def parse_toml(text: str) -> dict[str, Any]:
    import tomli

    return tomli.loads(text)


def _ini(text: str) -> dict[str, Any]:
    import configparser

    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    return {section: dict(parser[section]) for section in parser.sections()}


def requirement_names(requirements: Iterable[str]) -> list[str]:
    return [match[1] for requirement in requirements if (match := _REQUIREMENT.match(requirement))]


def script_requirements(text: str) -> list[str]:
    """The distributions that a script's inline metadata names (PEP 723)."""
    block = _SCRIPT_BLOCK.search(text) if "# /// script" in text else None
    try:
        return (
            requirement_names(strings_in(parse_toml(re.sub(r"(?m)^# ?", "", block[1])).get("dependencies")))
            if block
            else []
        )
    except ValueError:
        return []


def about(path: str, document: object) -> dict[str, Any]:
    """The table of a `pyproject.toml` that names its project."""
    return field(path, document, "project", dict) or field(path, document, "tool.poetry", dict)


def is_private(path: str, document: object) -> bool:
    is_packaged = field(path, document, "tool.poetry", dict).get("package-mode") is not False
    return _PRIVATE in field(path, about(path, document), "classifiers", list) or not is_packaged


def runtime_requirements(path: str, document: object) -> list[str]:
    """Those that a `pyproject.toml` lists itself."""
    project = field(path, document, "project", dict)
    return [
        *strings_in(field(path, project, "dependencies", list)),
        *_in_groups(path, project, "optional-dependencies"),
        *field(path, document, "tool.poetry.dependencies", dict),
    ]


class Projects:
    def __init__(self, layout: Layout, provides: Mapping[str, list[str]]) -> None:
        self._layout, self._provides = layout, provides
        self.at = Memo(self._manifest)
        """The manifest of a folder that declares a project or its dependencies. Its names are `provided` ones."""

    def is_project(self, folder: str) -> bool:
        return any(folder + name in self._layout.paths for name in PYTHON_PROJECTS)

    def nearest(self, folder: str) -> Manifest | None:
        return next(filter(None, (self.at[up] for up in upwards(folder))), None)

    def source_folders(self, folder: str) -> list[str]:
        """Where the project in this folder keeps its top-level modules."""
        path = folder + "pyproject.toml"
        tool = field(path, self._layout.document(path, parse_toml), "tool", dict)
        pytest = field(path, tool, "pytest.ini_options", dict) or field(path, tool, "pytest", dict)
        found = field(path, tool, "setuptools.packages", object)
        wheel = field(path, tool, "hatch.build.targets.wheel.packages", list)
        options = self._layout.document(folder + "setup.cfg", _ini).get("options", {})
        named = [
            *strings_in(field(path, tool, "setuptools.package-dir", dict).get("")),
            *strings_in(field(path, found, "find", dict).get("where") if isinstance(found, dict) else None),
            *(folder_of(package.rstrip("/")) for package in strings_in(wheel)),
            *(field(path, package, "from", str) for package in field(path, tool, "poetry.packages", list)),
            *(field(path, tool, key, str) for key in ("maturin.python-source", "pdm.build.package-dir")),
            field(path, tool, "uv.build-backend.module-root", str),
            *strings_in(pytest.get("pythonpath")),
            *re.findall(r"(?m)^\s*=\s*(\S+)", options.get("package_dir", "")),
        ]
        return [as_folder(joined(folder, name)) for name in (*filter(None, named), "src", ".")]

    def _manifest(self, folder: str) -> Manifest | None:
        if not (self.is_project(folder) or folder in self._requirements_files):
            return None
        path = folder + "pyproject.toml"
        document = self._layout.document(path, parse_toml)
        described, runtime = about(path, document), runtime_requirements(path, document)
        development = _development(path, document)
        name = field(path, described, "name", str)
        dynamic = field(path, document, "project.dynamic", list)
        if "dependencies" in dynamic or "optional-dependencies" in dynamic or not described:
            declared = self._beside(folder, document, runtime, development)
            if not (declared or described or development):
                return None
            if "dependencies" in dynamic and not (declared or runtime):
                raise broken(path, "its dependencies are dynamic, and no requirements file lists them")
            path = path if described or not declared else declared[0]
        development += strings_in(field(path, document, "build-system.requires", list))
        needed, wanted = (
            provided(requirement_names(listed), self._provides) for listed in ([name, *runtime], development)
        )
        return Manifest(path, name, is_private(path, document), needed, wanted)

    def _beside(self, folder: str, document: object, runtime: list[str], development: list[str]) -> list[str]:
        """Add the requirements that other files hold, and give the paths of those files."""
        path, setup = folder + "pyproject.toml", self._layout.document(folder + "setup.cfg", _ini)
        dynamic = field(path, document, "tool.setuptools.dynamic", dict)
        tables = [dynamic.get("dependencies"), *field(path, dynamic, "optional-dependencies", dict).values()]
        named = [joined(folder, name) for table in tables for name in strings_in(field(path, table, "file", object))]
        found = [name for name in self._requirements_files.get(folder, ()) if name not in named]
        for name in named + found:
            for_development = name in found and (named or _FOR_DEVELOPMENT.search(name.removeprefix(folder)))
            (development if for_development else runtime).extend(self._requirements(name))
        listed = [setup.get("options", {}).get("install_requires"), *setup.get("options.extras_require", {}).values()]
        runtime += [line for text in strings_in(listed) for line in text.splitlines()]
        return [folder + "setup.cfg"] * any(listed) + named + found

    @cached_property
    def _requirements_files(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(path for path in self._layout.notable if "requirements" in path):
            if match := _REQUIREMENTS_FILE.fullmatch(path):
                found.setdefault(re.sub(r"(?<![^/])requirements/$", "", match[1]), []).append(path)
        return found

    def _requirements(self, path: str) -> list[str]:
        """The lines of a requirements file and of those that it includes."""
        lines, paths = [], [path]
        for listed in paths:
            if listed not in self._layout.paths:
                raise broken(listed, "it does not exist")
            text = self._layout.document(listed, lambda text: {"text": text}).get("text", "")
            paths += sorted({joined(folder_of(listed), name) for name in _INCLUDED.findall(text)} - set(paths))
            lines += [line for line in text.splitlines() if not line.lstrip().startswith("#")]
        return lines


def _in_groups(path: str, table: object, keys: str) -> list[str]:
    return [requirement for group in field(path, table, keys, dict).values() for requirement in strings_in(group)]


def _development(path: str, document: object) -> list[str]:
    environments = field(path, document, "tool.hatch.envs", dict).values()
    groups = field(path, document, "tool.poetry.group", dict).values()
    return [
        *_in_groups(path, document, "dependency-groups"),
        *_in_groups(path, document, "tool.pdm.dev-dependencies"),
        *strings_in(field(path, document, "tool.uv.dev-dependencies", list)),
        *field(path, document, "tool.poetry.dev-dependencies", dict),
        *(name for group in groups for name in field(path, group, "dependencies", dict)),
        *(name for table in environments for name in strings_in(field(path, table, "dependencies", list))),
    ]
