"""What a `pyproject.toml` says, to whichever tool builds it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from ratchets.folders import folder_of
from ratchets.imports.manifests import field, strings_in
from ratchets.imports.python.distributions import normal
from ratchets.imports.python.requirements import names_in

if TYPE_CHECKING:
    from ratchets.languages.source import Source

V = TypeVar("V")

DEPENDENCIES, EXTRAS = "dependencies", "optional-dependencies"
_PRIVATE = "Private :: Do Not Upload"
_SOURCE_FOLDER_KEYS = ("tool.maturin.python-source", "tool.pdm.build.package-dir", "tool.uv.build-backend.module-root")


def parse(source: Source) -> dict[str, Any]:
    import tomli

    return tomli.loads(source.text)


class PyProject:
    """Raises `BrokenManifest` for a value of the wrong type."""

    def __init__(self, path: str, document: dict[str, Any]) -> None:
        self.path, self._document = path, document

    def _get(self, keys: str, shape: type[V]) -> V:
        return field(self.path, self._document, keys, shape)

    @property
    def describes_a_project(self) -> bool:
        """Whether it is more than the settings of tools."""
        return bool(self._get("project", dict) or self._get("tool.poetry", dict))

    @property
    def name(self) -> str:
        return self._get("project.name", str) or self._get("tool.poetry.name", str)

    @property
    def is_private(self) -> bool:
        classifiers = self._get("project.classifiers", list) or self._get("tool.poetry.classifiers", list)
        return _PRIVATE in classifiers or self._get("tool.poetry", dict).get("package-mode") is False

    @property
    def is_published(self) -> bool:
        is_built = self._get("tool.uv", dict).get("package") is not False
        return is_built and bool(self.name) and not self.is_private

    def is_dynamic(self, key: str) -> bool:
        return key in self._get("project.dynamic", list)

    def leaves_to_other_files(self, key: str) -> bool:
        """Whether `DEPENDENCIES` or `EXTRAS` may come from `setup.cfg`, `setup.py` or requirements files."""
        return self.is_dynamic(key) or not self.describes_a_project

    def files_for(self, key: str) -> list[str]:
        """The requirements files from which setuptools takes `DEPENDENCIES` or `EXTRAS`."""
        table = self._get(f"tool.setuptools.dynamic.{key}", dict)
        directives = [table] if key == DEPENDENCIES else table.values()
        return [name for directive in directives for name in strings_in(field(self.path, directive, "file", object))]

    def runtime(self) -> list[str]:
        """The distributions that it lists itself for the built package, extras included."""
        required = strings_in(self._get(f"project.{DEPENDENCIES}", list))
        extras = self._in_groups(f"project.{EXTRAS}")
        return names_in(required + extras) + self._from_poetry(bool(required), bool(extras))

    @property
    def uses_poetry(self) -> bool:
        """Not if its table is a leftover beside `[project]` and another tool builds the package."""
        backend = self._get("build-system.build-backend", str)
        is_left_over = bool(backend) and "poetry" not in backend and bool(self._get("project", dict))
        return bool(self._get("tool.poetry", dict)) and not is_left_over

    def _from_poetry(self, has_required: bool, has_extras: bool) -> list[str]:
        """Where `[project]` lists dependencies, Poetry's own table only refines them, unless some are dynamic."""
        if not self.uses_poetry:
            return []
        if not has_required and not has_extras:
            return self._required_by_poetry() + self._extras_of_poetry()
        if not (self.is_dynamic(DEPENDENCIES) or self.is_dynamic(EXTRAS)):
            return []
        return [] if has_required else self._required_by_poetry()

    def _required_by_poetry(self) -> list[str]:
        table = self._get("tool.poetry.dependencies", dict)
        return [name for name, wanted in table.items() if name != "python" and not _is_optional(wanted)]

    def _extras_of_poetry(self) -> list[str]:
        in_extras = set(map(normal, self._in_groups("tool.poetry.extras")))
        return [name for name in self._get("tool.poetry.dependencies", dict) if normal(name) in in_extras]

    def development(self) -> list[str]:
        """The distributions of its dependency groups, in the standard's form and in those of tools."""
        requirements = [
            *self._in_groups("dependency-groups"),
            *self._in_groups("tool.pdm.dev-dependencies"),
            *strings_in(self._get("tool.uv.dev-dependencies", list)),
            *self._get("tool.poetry.dev-dependencies", dict),
        ]
        for group in self._get("tool.poetry.group", dict).values():
            requirements += field(self.path, group, "dependencies", dict)
        for environment in self._get("tool.hatch.envs", dict).values():
            requirements += strings_in(field(self.path, environment, "dependencies", list))
        return names_in(requirements)

    def for_building(self) -> list[str]:
        return names_in(strings_in(self._get("build-system.requires", list)))

    def source_folders(self) -> list[str]:
        """Those that its tools are told to take top-level modules from, as they are written."""
        packages = self._get("tool.setuptools.packages", object)
        found_where = field(self.path, packages, "find", dict).get("where") if isinstance(packages, dict) else None
        of_hatch = strings_in(self._get("tool.hatch.build.targets.wheel.packages", list))
        pytest = self._get("tool.pytest.ini_options", dict) or self._get("tool.pytest", dict)
        folders = [
            *strings_in(self._get("tool.setuptools.package-dir", dict).get("")),
            *strings_in(found_where),
            *(folder_of(package.rstrip("/")) for package in of_hatch),
            *(field(self.path, package, "from", str) for package in self._get("tool.poetry.packages", list)),
            *(self._get(keys, str) for keys in _SOURCE_FOLDER_KEYS),
            *strings_in(pytest.get("pythonpath")),
        ]
        return [folder for folder in folders if folder]

    def _in_groups(self, keys: str) -> list[str]:
        return [requirement for group in self._get(keys, dict).values() for requirement in strings_in(group)]


def _is_optional(wanted: object) -> bool:
    """A dependency of Poetry's is a version, a table, or a list of tables for several platforms."""
    tables = wanted if isinstance(wanted, list) else [wanted]
    return all(isinstance(table, dict) and table.get("optional") for table in tables)
