"""The folders in which Python would look for a file's absolute imports. No `sys.path` says, so the layout must."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ratchets.folders import folder_of, upwards
from ratchets.imports.layout import Layout, as_folder, is_sample, joined
from ratchets.imports.manifests import Manifest
from ratchets.imports.memo import Memo
from ratchets.imports.python.distributions import STANDARD, covers, normal
from ratchets.imports.python.inventory import Inventory
from ratchets.imports.python.projects import Projects


class Search(NamedTuple):
    """What the files of a folder have in common with others that find the same modules."""

    roots: tuple[str, ...]
    """Best first."""
    of_projects: frozenset[str]
    """The roots that the configuration or a project names, or that a project has by habit: its folder and `src/`."""
    sure: frozenset[str]
    """Those less the habitual ones that are packages themselves. Every other root is a guess."""
    project: str | None
    """The folder of the nearest manifest."""


class Home(NamedTuple):
    """A root that has some top-level name."""

    root: str
    project: str = ""
    """The name of the project that owns it, if that is not the importer's."""


class Roots:
    """A guess gives way to the standard library and to a declared dependency. A sure root does not."""

    def __init__(self, layout: Layout, inventory: Inventory, projects: Projects, configured: Sequence[str]) -> None:
        self._folder, self._inventory, self._projects = layout.folder, inventory, projects
        self._configured = [as_folder(joined(layout.folder, root)) for root in configured]
        self._of_project = Memo(self._roots_of_project)
        self._above = Memo(self._roots_above)
        self._is_outside = Memo[tuple[Search, str], bool](lambda key: self._means_another(*key))
        self.search = Memo(self._search)
        """By folder."""

    def declares(self, search: Search, module: str, members: Sequence[str] = ()) -> bool:
        """Whether the nearest manifest has the module from another project."""
        manifest = self._manifest(search)
        if manifest is None or normal(manifest.name) == normal(module.partition(".")[0]):
            return False
        declared = (manifest.runtime, manifest.development, manifest.types)
        return any(covers(names, module, members) for names in declared)

    def homes(self, search: Search, top: str) -> list[Home]:
        """Where a top-level name is, best first."""
        file_of = self._inventory.file_of
        if top in STANDARD:
            return [Home(root) for root in search.roots if root in search.sure and file_of[root + top]]
        near = self._near(search, top)
        homes = [Home(root) for root in near]
        if any(file_of[root + top] for root in near):
            return homes
        return homes + [home for home in self._far(search, top) if home.root not in near]

    def _near(self, search: Search, top: str) -> list[str]:
        is_declared = self._is_outside[search, top]
        roots = [root for root in search.roots if root in search.sure or not is_declared]
        return [root for root in roots if self._inventory.has(root, top)]

    def _far(self, search: Search, top: str) -> list[Home]:
        """The rest of the repository. A declared name is only there if the project that has it is declared."""
        homes = [Home(root, self._other_project(search, root)) for root in self._elsewhere.get(top, ())]
        if not self._is_outside[search, top]:
            return homes
        return [home for home in homes if home.project and self.declares(search, normal(home.project))]

    def _other_project(self, search: Search, root: str) -> str:
        """The name of the project that a root is in, unless that is the importer's."""
        if root in search.roots:
            return ""
        for folder in upwards(root):
            if folder == search.project:
                break
            name = self._projects.name(folder)
            if name or self._projects.at[folder]:
                return name
        return ""

    def names(self, folder: str, module: str) -> tuple[str, ...]:
        """The dotted names that a module in a folder may have. The module is empty for the folder's own package."""
        found = []
        for prefix, must_give_way in self._above[folder]:
            name = (prefix + module).rstrip(".")
            if name and not (must_give_way and self._is_outside[self.search[folder], name.partition(".")[0]]):
                found.append(name)
        return tuple(found)

    def _roots_above(self, folder: str) -> list[tuple[str, bool]]:
        """For each root that holds a folder: what its modules' names start with, and whether the root is a guess."""
        search = self.search[folder]
        holding = [root for root in search.roots if folder.startswith(root)]
        of_projects = [root for root in holding if root in search.of_projects]
        # A script's folder is a root for that script only, so it gives its modules no names of their own.
        guessed = [root for root in holding if root not in search.of_projects and root != folder]
        return [(folder[len(root) :].replace("/", "."), root not in search.sure) for root in of_projects + guessed]

    def _means_another(self, search: Search, top: str) -> bool:
        return top in STANDARD or self.declares(search, top)

    def _manifest(self, search: Search) -> Manifest | None:
        return None if search.project is None else self._projects.at[search.project]

    def _roots_of_project(self, folder: str) -> dict[str, bool]:
        """Best first, each with whether it is sure. With `src/__init__.py`, `src/csv.py` is `src.csv` and not `csv`."""
        if folder not in ("", self._folder) and not self._projects.is_project(folder):
            return {}
        roots = dict.fromkeys(self._projects.source_folders(folder), True)
        for habitual in (f"{folder}src/", folder):
            roots.setdefault(habitual, not self._inventory.is_package(habitual))
        return roots

    def _search(self, folder: str) -> Search:
        if self._is_subpackage(folder):
            return self.search[folder_of(folder[:-1])]
        above = list(upwards(folder))
        of_projects, sure = list(self._configured), set(self._configured)
        for up in above:
            of_projects += self._of_project[up]
            sure.update(root for root, is_sure in self._of_project[up].items() if is_sure)
        guesses = [up for up in above if not self._inventory.is_package(up)]
        own = self._own_root(above)
        ordered = [*of_projects, *own, *guesses] if is_sample(folder) else [*own, *of_projects, *guesses]
        project = next((up for up in above if self._projects.at[up]), None)
        return Search(tuple(dict.fromkeys(ordered)), frozenset(of_projects), frozenset(sure), project)

    def _is_subpackage(self, folder: str) -> bool:
        """Whether it finds just what the package around it finds."""
        outer = folder_of(folder[:-1])
        if not (folder and self._inventory.is_package(folder) and self._inventory.is_package(outer)):
            return False
        return is_sample(folder) == is_sample(outer) and not (self._of_project[folder] or self._projects.at[folder])

    def _own_root(self, above: list[str]) -> list[str]:
        """The folder above the importer's top package, or a script's own. `above` starts at the importer's."""
        is_package = self._inventory.is_package
        innermost_package = next((index for index, up in enumerate(above) if is_package(up)), 0)
        return [up for up in above[innermost_package:] if not is_package(up)][:1]

    @cached_property
    def _elsewhere(self) -> dict[str, list[str]]:
        """By top-level name: the roots of other projects that have it, and folders that hold it as a package."""
        found: dict[str, list[str]] = {}
        is_root = Memo[str, bool](lambda root: self._projects.is_project(root.removesuffix("src/")))
        for folder in sorted(self._inventory.folders - {""}):
            root = folder_of(folder[:-1])
            if not is_sample(folder) and (is_root[root] or self._is_top_package(folder, root)):
                found.setdefault(folder[len(root) : -1], []).append(root)
        for path in self._inventory.modules:
            root = folder_of(path)
            if is_root[root] and path.endswith(".py") and not is_sample(root):
                found.setdefault(path[len(root) : -len(".py")], []).append(root)
        return found

    def _is_top_package(self, folder: str, root: str) -> bool:
        """Deep in `src/`, a folder with no `__init__.py` is a namespace package and no root."""
        is_package = self._inventory.is_package
        if not is_package(folder) or "src" in root.split("/")[:-2]:
            return False
        return not any(is_package(up) for up in upwards(root) if up)
