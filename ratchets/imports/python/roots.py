"""The folders in which Python would look for a file's absolute imports. No `sys.path` says, so the layout must."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ratchets.folders import folder_of, upwards
from ratchets.imports.layout import PYTHON_MODULES, Layout, as_folder, is_sample, joined
from ratchets.imports.memo import Memo
from ratchets.imports.python.distributions import STANDARD, covers, normal
from ratchets.imports.python.projects import Projects
from ratchets.imports.targets import Manifest


class Search(NamedTuple):
    """What the files of a folder have in common with others that find the same modules."""

    roots: tuple[str, ...]
    sure: frozenset[str]
    """The roots that a project or the configuration names. The others are guesses."""
    project: str | None
    """The folder of the nearest manifest."""


class Home(NamedTuple):
    """A root that has some top-level name."""

    root: str
    project: str = ""
    """The name of the project that owns it, if that is not the importer's."""


class Roots:
    def __init__(self, layout: Layout, projects: Projects, configured: Sequence[str]) -> None:
        self._layout, self._projects, self._paths = layout, projects, layout.paths
        self._configured = [as_folder(joined(layout.folder, root)) for root in configured]
        self._named = Memo(self._named_at)
        self.search = Memo(self._search)
        self.prefixes = Memo(self._prefixes)
        """By folder: what the dotted names of its modules may start with."""

    def is_package(self, folder: str) -> bool:
        return folder + "__init__.py" in self._paths or folder + "__init__.pyi" in self._paths

    def file_of(self, stem: str) -> str | None:
        """The file of the package or module at a path that has no ending."""
        for ending in ("/__init__.py", ".py", "/__init__.pyi", ".pyi"):
            if stem + ending in self._paths:
                return stem + ending
        return self._compiled.get(stem)

    @cached_property
    def folders(self) -> set[str]:
        """Those with Python modules in or below them."""
        direct = {folder_of(path) for path in self._layout.notable if path.endswith(PYTHON_MODULES)}
        return {up for folder in direct for up in upwards(folder)}

    def declares(self, search: Search, module: str, members: Sequence[str] = ()) -> bool:
        """Whether the nearest manifest has the module from another project."""
        manifest = self._manifest(search)
        if manifest is None or normal(manifest.name) == normal(module.partition(".")[0]):
            return False
        return covers(manifest.runtime, module, members) or covers(manifest.development, module, members)

    def homes(self, search: Search, top: str) -> list[Home]:
        """Where a top-level name is, best first. A guess gives way to the standard library and to a dependency."""
        if top in STANDARD:
            return [Home(root) for root in search.roots if root in search.sure and self.file_of(root + top)]
        declared = self.declares(search, top)
        near = [root for root in search.roots if (root in search.sure or not declared) and self._has(root, top)]
        if any(self.file_of(root + top) for root in near):
            return [Home(root) for root in near]
        homes = [Home(root) for root in near]
        for root in self._elsewhere.get(top, ()):
            owner = None if root in search.roots else self._projects.nearest(root)
            project = owner.name if owner and owner is not self._manifest(search) else ""
            if root not in near and (not declared or (project and self.declares(search, normal(project)))):
                homes.append(Home(root, project))
        return homes

    def _manifest(self, search: Search) -> Manifest | None:
        return None if search.project is None else self._projects.at[search.project]

    def _has(self, root: str, top: str) -> bool:
        return bool(self.file_of(root + top)) or f"{root}{top}/" in self.folders

    def _named_at(self, folder: str) -> list[str]:
        is_top = folder in ("", self._layout.folder) or self._projects.is_project(folder)
        return self._projects.source_folders(folder) if is_top else []

    def _search(self, folder: str) -> Search:
        outer = folder_of(folder[:-1])
        is_inner = folder and self.is_package(folder) and self.is_package(outer)
        if (
            is_inner
            and is_sample(folder) == is_sample(outer)
            and not (self._named[folder] or self._projects.at[folder])
        ):
            return self.search[outer]
        above = list(upwards(folder))
        sure = [*self._configured, *(root for up in above for root in self._named[up])]
        innermost = next((index for index, up in enumerate(above) if self.is_package(up)), 0)
        own = [up for up in above[innermost:] if not self.is_package(up)][:1]
        guesses = [up for up in above if not self.is_package(up)]
        ordered = [*sure, *own, *guesses] if is_sample(folder) else [*own, *sure, *guesses]
        project = next((up for up in above if self._projects.at[up]), None)
        return Search(tuple(dict.fromkeys(ordered)), frozenset(sure), project)

    def _prefixes(self, folder: str) -> tuple[str, ...]:
        search, found = self.search[folder], []
        for root in search.roots:
            if folder.startswith(root):
                prefix = folder[len(root) :].replace("/", ".")
                top = prefix.partition(".")[0]
                if root in search.sure or (top and top not in STANDARD and not self.declares(search, top)):
                    found.append((root not in search.sure, prefix))
        return tuple(prefix for _, prefix in sorted(found, key=lambda pair: pair[0]))

    @cached_property
    def _compiled(self) -> dict[str, str]:
        built = (path for path in self._layout.notable if path.endswith((".pyx", ".so", ".pyd")))
        return {folder_of(path) + path.rpartition("/")[2].partition(".")[0]: path for path in built}

    @cached_property
    def _elsewhere(self) -> dict[str, list[str]]:
        """By top-level name: the roots of other projects that have it, and folders that hold it as a package."""
        found: dict[str, list[str]] = {}
        is_root = Memo[str, bool](lambda root: self._projects.is_project(root.removesuffix("src/")))
        in_package = Memo[str, bool](lambda root: any(self.is_package(up) for up in upwards(root) if up))
        for folder in sorted(self.folders - {""}):
            root = folder_of(folder[:-1])
            loose = not in_package[root] and "src" not in root.split("/")[:-2] and self.is_package(folder)
            if (loose or is_root[root]) and not is_sample(folder):
                found.setdefault(folder[len(root) : -1], []).append(root)
        for path in self._layout.notable:
            root = folder_of(path)
            if is_root[root] and path.endswith(".py") and not is_sample(root):
                found.setdefault(path[len(root) : -3], []).append(root)
        return found
