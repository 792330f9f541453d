"""From a Python import to the modules that it loads."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from ratchets.folders import folder_of, upwards
from ratchets.imports.ecosystem import Modules, Settings
from ratchets.imports.layout import Layout
from ratchets.imports.manifests import Manifest
from ratchets.imports.memo import Memo
from ratchets.imports.python.distributions import STANDARD
from ratchets.imports.python.files import MODULE_ENDINGS
from ratchets.imports.python.inventory import Inventory, stem_of
from ratchets.imports.python.projects import Projects
from ratchets.imports.python.roots import Home, Roots, Search
from ratchets.imports.targets import DOT, Imported, Origin, Resolved, Target, Targets
from ratchets.sites import Site

if TYPE_CHECKING:
    from ratchets.languages.source import Source

Answers = Memo[str, Resolved]
"""By an import's key, which is `module` or `module member member`."""


class PythonModules(Modules):
    def __init__(self, layout: Layout, settings: Settings) -> None:
        self._layout, self._paths = layout, layout.paths
        self._inventory = Inventory(layout.paths)
        self._file_of = self._inventory.file_of
        self._projects = Projects(layout, settings.get("provides", {}))
        self._roots = Roots(layout, self._inventory, self._projects, settings.get("roots", ()))
        self._packages = Memo(self._package_in)
        self._targets = Memo(self._describe)
        self._homes = Memo[tuple[Search, str], list[Home]](lambda key: self._roots.homes(*key))
        self._absolute = Memo[Search, Answers](lambda search: Memo(partial(self._by_name, search)))
        self._relative = Memo[str, Answers](lambda folder: Memo(partial(self._by_place, folder)))

    def imports(self, path: str, statements: list[Site]) -> Imported:
        folder = folder_of(path)
        search = self._roots.search[folder]
        absolute, relative = self._absolute[search], self._relative[folder]
        found = [(site, relative[site.key] if site.key[0] == DOT else absolute[site.key]) for site in statements]
        if folder in search.sure or folder not in search.roots:
            return found
        # The folder is only guessed to be a root, so `redis.py` that imports `redis` means another one.
        own_name = stem_of(path)
        others = self._absolute[search._replace(roots=tuple(root for root in search.roots if root != folder))]
        return [(site, others[site.key] if _top(site.key) == own_name else loaded) for site, loaded in found]

    def describe(self, path: str) -> Target:
        return self._targets[path]

    def _describe(self, path: str) -> Target:
        stem = stem_of(path)
        names = self._roots.names(folder_of(path), "" if stem == "__init__" else stem)
        return Target(Origin.FILE, names or (f"./{path}",), DOT, path)

    def package_of(self, path: str) -> str | None:
        return self._packages[folder_of(path.removesuffix("/__init__.py"))]

    def _package_in(self, folder: str) -> str | None:
        roots = self._roots.search[folder].of_projects
        for up in upwards(folder):
            if up in roots:
                break
            if up + "__init__.py" in self._paths:
                return up + "__init__.py"
        return None

    def claims(self, name: str) -> bool:
        """A dotted name in a first-party package, unless the nearest module on its way may define the rest."""
        parts = name.split(DOT)
        if len(parts) < 2 or not all(part.isidentifier() for part in parts):
            return False
        search = self._roots.search[self._layout.folder]
        for length in range(len(parts) - 1, 0, -1):
            module = self._absolute[search][DOT.join(parts[:length])].targets[0]
            if module.origin is Origin.FILE and DOT.join(parts[:length]) in self.describe(module.path).names:
                text = self._layout.read(module.path, _text)
                return parts[length] not in text and "import *" not in text
        return False

    def manifest(self, folder: str) -> Manifest | None:
        return self._projects.nearest(folder)

    def private_package(self, requirement: Site) -> str | None:
        return self._private_projects.get(requirement.key)

    @cached_property
    def _private_projects(self) -> dict[str, str]:
        from ratchets.imports.python.publishing import private_projects

        return private_projects(self._layout)

    def inherit(self, former: Self, changed: Collection[str]) -> None:
        """A module or folder that came or went bears only on the imports that spell its name."""
        modules = [path for path in changed if path.endswith(MODULE_ENDINGS)]
        if not modules:
            self._roots.search.update(former._roots.search)
            self._targets.update(former._targets)
            self._take_answers(former, but_for=set())
            return
        folders = self._inventory.folders ^ former._inventory.folders
        # Where a folder became a package, or ceased to be one, the roots have moved.
        if not any(stem_of(path) == "__init__" and folder_of(path) not in folders for path in modules):
            self._take_answers(former, but_for={stem_of(path.rstrip("/")) for path in (*modules, *folders)})

    def _take_answers(self, former: Self, but_for: set[str]) -> None:
        for search, answers in former._absolute.items():
            self._absolute[search].update(_not_spelling(but_for, answers))
        for folder, answers in former._relative.items():
            self._relative[folder].update(_not_spelling(but_for, answers))

    def _by_place(self, folder: str, key: str) -> Resolved:
        """A relative import."""
        written, *members = key.split(" ")
        module = written.lstrip(DOT)
        root = folder
        for _ in range(len(written) - len(module) - 1):
            if not root:
                return Resolved((Target(Origin.MISSING, (written,), DOT),))
            root = folder_of(root[:-1])
        found = self._under(root, module, members)
        return Resolved(found or (_missing(root, module, members, self._roots.names(root, module) or (written,)),))

    def _by_name(self, search: Search, key: str) -> Resolved:
        """An absolute import. A module or package of its first name comes before the parts of a namespace package."""
        module, *members = key.split(" ")
        top = module.partition(DOT)[0]
        homes = self._homes[search, top]
        if not homes:
            return Resolved((_outside(module, members),))
        regular = [home for home in homes if self._file_of[home.root + top]]
        if not regular and module == top and not members:
            return Resolved((_outside(module, members),))  # A bare folder of that name gives nothing to import.
        ordered = homes if regular == homes else list(dict.fromkeys(regular + homes))
        if found := self._in_first_home(ordered, module, members):
            return Resolved(found)
        if regular:
            return Resolved((_missing(regular[0].root, module, members, (module,)),))
        return Resolved((self._beyond_namespace(search, homes, module, members),))

    def _in_first_home(self, homes: list[Home], module: str, members: list[str]) -> Targets:
        """From the first that has all that is asked for, or else from the first that has a file of it."""
        partly: Targets = ()
        for home in homes:
            found = tuple([_as_found(target, module, home) for target in self._under(home.root, module, members)])
            origins = [target.origin for target in found]
            if found and Origin.MISSING not in origins:
                return found
            if Origin.FILE in origins:
                partly = partly or found
        return partly

    def _beyond_namespace(self, search: Search, homes: list[Home], module: str, members: list[str]) -> Target:
        """A module that the first-party folders of its first name lack. They may just share a package's name."""
        outside = _outside(module, members)
        if self._roots.declares(search, module, members):
            return outside
        top, _, rest = module.partition(DOT)
        for home in homes:
            if rest and self._inventory.has(f"{home.root}{top}/", rest.partition(DOT)[0]):
                return _missing(home.root, module, members, (module,))
        inner = module if rest else f"{top}.{members[0]}"
        return outside._replace(origin=Origin.DOUBTFUL, path=_would_be(homes[0].root, inner))

    def _under(self, root: str, module: str, members: list[str]) -> Targets:
        """The module and those of its members that are modules. Nothing if the module is not there."""
        if not module:
            return self._in_package(root, self._file_of[root + "__init__"], members)
        stem = root + module.replace(DOT, "/")
        file = self._file_of[stem]
        if file and not file.startswith(f"{stem}/"):
            return (self._targets[file],)
        if file or f"{stem}/" in self._inventory.folders:
            return self._in_package(f"{stem}/", file, members)
        return self._plain_module_above(root, stem)

    def _plain_module_above(self, root: str, stem: str) -> Targets:
        """A plain module can put others below itself, as `six.moves` does."""
        for folder in upwards(folder_of(stem)):
            if len(folder) <= len(root):
                break
            if file := self._file_of[folder[:-1]]:
                return () if stem_of(file) == "__init__" else (self._targets[file],)
        return ()

    def _in_package(self, folder: str, init_file: str | None, members: list[str]) -> Targets:
        """A namespace package has no `init_file`, so each of its members must be a module."""
        found, attributes = [], []
        for member in members:
            if submodule := self._file_of[folder + member]:
                found.append(self._targets[submodule])
            elif f"{folder}{member}/" in self._inventory.folders:
                found.append(self._without_file(Origin.INERT, folder, member, f"{member}/__init__.py"))
            elif init_file:
                attributes.append(member)
            else:
                found.append(self._without_file(Origin.MISSING, folder, member, f"{member}.py"))
        if init_file and (attributes or not members):
            found.append(self._targets[init_file]._replace(members=tuple(attributes)))
        return tuple(found) or (self._without_file(Origin.INERT, folder, "", "__init__.py"),)

    def _without_file(self, origin: Origin, folder: str, name: str, file: str) -> Target:
        return Target(origin, self._roots.names(folder, name) or (name or DOT,), DOT, folder + file)


def _top(key: str) -> str:
    return key.partition(" ")[0].partition(DOT)[0]


def _text(source: Source) -> str:
    return source.text


def _not_spelling(words: set[str], answers: dict[str, Resolved]) -> dict[str, Resolved]:
    if not words:
        return answers
    return {key: found for key, found in answers.items() if words.isdisjoint(key.replace(DOT, " ").split())}


def _would_be(root: str, module: str) -> str:
    return root + module.replace(DOT, "/") + ".py"


def _missing(root: str, module: str, members: list[str], names: tuple[str, ...]) -> Target:
    return Target(Origin.MISSING, names, DOT, _would_be(root, module), members=tuple(members))


def _outside(module: str, members: list[str]) -> Target:
    top = module.partition(DOT)[0]
    return Target(Origin.BUILT_IN if top in STANDARD else Origin.OUTSIDE, (module,), DOT, "", top, tuple(members))


def _as_found(target: Target, module: str, home: Home) -> Target:
    """The target, known also by the name that it has under the root where the import found it."""
    under_root = target.path[len(home.root) :].partition(DOT)[0].removesuffix("/__init__").replace("/", DOT)
    name = max(under_root, module, key=len)
    if name == target.names[0] and not home.project:
        return target
    return target._replace(names=(name, *(other for other in target.names if other != name)), package=home.project)
