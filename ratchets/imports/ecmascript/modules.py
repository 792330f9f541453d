"""From a specifier to the modules that it loads."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property, partial
from typing import NamedTuple, Self

from ratchets.folders import folder_of, name_of
from ratchets.imports.ecmascript import files, packages, specifiers
from ratchets.imports.ecmascript.aliases import Aliases
from ratchets.imports.ecmascript.entries import Entries
from ratchets.imports.ecmascript.exports import mapped
from ratchets.imports.ecmascript.frameworks import Frameworks
from ratchets.imports.ecmascript.path_maps import PathMaps
from ratchets.imports.ecmascript.tsconfig import Tsconfigs
from ratchets.imports.ecosystem import Modules, Settings
from ratchets.imports.layout import Layout, as_folder, joined
from ratchets.imports.manifests import Manifest
from ratchets.imports.memo import Memo
from ratchets.imports.statements import TYPE_NAMES, TYPE_ONLY
from ratchets.imports.targets import SLASH, Imported, Origin, Resolved, Target, Targets
from ratchets.languages import TYPESCRIPT_ENDINGS
from ratchets.sites import Site


class _Importer(NamedTuple):
    """All that resolution needs to know of a file."""

    folder: str
    is_compiled: bool


class EcmaScriptModules(Modules):
    def __init__(self, layout: Layout, settings: Settings) -> None:
        self._paths, self._folder = layout.paths, layout.folder
        self._conditions = settings.get("conditions")
        self._allows_types = TYPE_ONLY in settings.get("allow", ())
        self._packages = packages.Packages(layout)
        self._tsconfigs = Tsconfigs(layout, self._packages)
        maps = PathMaps(self._tsconfigs)
        self._frameworks = Frameworks(layout)
        configured = settings.get("aliases", {})
        self._aliases = Aliases(configured, layout.folder, maps, self._frameworks, is_built="artifacts" in settings)
        self._entries = Entries(layout.paths, self._packages, maps, self._conditions)
        self._described = Memo(self._describe)
        self._answers = Memo[_Importer, Memo[str, Resolved]](lambda importer: Memo(partial(self._resolve, importer)))

    def imports(self, path: str, statements: list[Site]) -> Imported:
        answers = self._answers[_Importer(folder_of(path), path.endswith(TYPESCRIPT_ENDINGS))]
        if TYPE_NAMES in [site.detail for site in statements]:
            statements = self._as_compiled(path, statements)
        return [(site, answers[site.key]) for site in statements]

    def _as_compiled(self, path: str, statements: list[Site]) -> list[Site]:
        """`import { type A } from "x"` is dropped, but under `verbatimModuleSyntax` it becomes `import {} from "x"`."""
        form = "" if self._tsconfigs.is_on_for(path, "verbatimModuleSyntax") else TYPE_ONLY
        if form == TYPE_ONLY and self._allows_types:
            return [site for site in statements if site.detail != TYPE_NAMES]
        return [site._replace(detail=form) if site.detail == TYPE_NAMES else site for site in statements]

    def describe(self, path: str) -> Target:
        return self._described[path]

    def _describe(self, path: str) -> Target:
        names = (*self._in_package(path), *self._aliases.names(folder_of(path), path))
        return Target(Origin.FILE, names or (path,), SLASH, path)

    def claims(self, name: str) -> bool:
        """A path under an alias or in a folder beside the configuration, unless a package has its first name."""
        top, slash, _ = name.partition("/")
        if not slash or self._is_a_package(self._folder, top):
            return False
        is_alias = top in ("@", "~") and bool(self._aliases.places(self._folder, name).claimed)
        return is_alias or top in self._top_folders

    @cached_property
    def _top_folders(self) -> set[str]:
        below = (path.removeprefix(self._folder) for path in self._paths if path.startswith(self._folder))
        return {path.partition("/")[0] for path in below if "/" in path}

    def manifest(self, folder: str) -> Manifest | None:
        return self._packages.nearest[folder]

    def private_package(self, requirement: Site) -> str | None:
        folder = folder_of(requirement.path)
        own = self._packages.at[folder]
        if own is None or own.private or not own.name:
            return None
        home = self._packages.folder_named(requirement.key, folder)
        needed = None if home is None else self._packages.at[home]
        return needed.path if needed and needed.private else None

    def inherit(self, former: Self, changed: Collection[str]) -> None:
        if not changed:
            self._described.update(former._described)
            for importer, answers in former._answers.items():
                self._answers[importer].update(answers)

    def _resolve(self, importer: _Importer, written: str) -> Resolved:
        specifier = specifiers.plain(written)
        found = self._find(importer, specifier)
        is_missing = all(target.origin is Origin.MISSING for target in found)
        if is_missing and self._frameworks.makes(importer.folder, specifier):
            return Resolved((Target(Origin.BUILT_IN, (specifier,), SLASH, package=specifier.partition("/")[0]),))
        if inert := specifiers.inert_origins(written, specifier):
            found = tuple(one._replace(origin=Origin.INERT) if one.origin in inert else one for one in found)
        return Resolved(found)

    def _find(self, importer: _Importer, specifier: str) -> Targets:
        folder = importer.folder
        if specifiers.is_path(specifier):
            return self._by_path(importer, specifier)
        claimed, tried = self._aliases.places(folder, specifier)
        if aliased := self._files_at(claimed + tried, importer.is_compiled):
            return self._first_party(folder, specifier, aliased)
        if specifier.startswith("#") and (own := self._by_imports_table(folder, specifier)):
            return own
        if foreign := specifiers.foreign(specifier):
            return (foreign,)
        return self._by_package(folder, specifier, claimed[0] if claimed else None)

    def _by_path(self, importer: _Importer, specifier: str) -> Targets:
        """Bundlers take an absolute path from the package's folder, or from its `public/`."""
        folder = importer.folder
        if specifier.startswith("/"):
            home = self._home(folder) or ""
            places = [joined(home, specifier), joined(home + "public/", specifier)]
        else:
            path = joined(folder, specifier)
            places = [path, *self._aliases.twins(folder, path)]
        names_a_folder = name_of(specifier) in ("", ".", "..")
        found = self._files_at(places, importer.is_compiled, names_a_folder)
        return self._first_party(folder, specifier, found, would_be=places[0])

    def _by_imports_table(self, folder: str, specifier: str) -> Targets:
        home = self._home(folder)
        if home is None:
            return ()
        found: list[Target] = []
        for target in mapped(self._packages.document(home).get("imports"), specifier, self._conditions):
            if target.startswith("."):
                file = self._entries.source_of(home, target)
                found += self._first_party(folder, specifier, [file] if file else [], would_be=joined(home, target))
            elif not target.startswith("#"):
                found += self._find(_Importer(folder, is_compiled=False), target)
        return tuple(dict.fromkeys(found))

    def _by_package(self, folder: str, specifier: str, aliased: str | None) -> Targets:
        """`aliased` is the path, with no file, to which an alias leads."""
        package, inside = specifiers.split(specifier)
        if not specifiers.PACKAGE_NAME.fullmatch(package):
            return self._first_party(folder, specifier, [], would_be=aliased or "")
        home = self._packages.folder_named(package, folder)
        if home is not None:
            return self._in_workspace(folder, specifier, home, package, inside)
        if aliased is not None and "node_modules/" not in aliased and not self._packages.declares(folder, package):
            return self._first_party(folder, specifier, [], would_be=aliased)
        return (Target(Origin.OUTSIDE, (specifier,), SLASH, package=package),)

    def _in_workspace(self, folder: str, specifier: str, home: str, package: str, inside: str) -> Targets:
        found = self._entries.behind(home, inside)
        targets = self._first_party(folder, specifier, found, would_be=joined(home, inside or "index"))
        if home == self._home(folder):
            return targets
        return tuple(target._replace(package=package) for target in targets)

    def _files_at(self, places: list[str], is_compiled: bool, names_a_folder: bool = False) -> list[str]:
        """What the first place that holds anything loads: a file, a package's entry points, or an index file."""
        for place in places:
            if not names_a_folder and (file := files.file_at(self._paths, place, is_compiled)):
                return [file]
            folder = as_folder(place)
            if folder + packages.FILE in self._paths and (entries := self._entries.behind(folder, "")):
                return entries
            if file := files.index_in(self._paths, folder):
                return [file]
        return []

    def _first_party(self, folder: str, specifier: str, found: list[str], would_be: str = "") -> Targets:
        """The files that were found or, if there are none, the missing module."""
        if not found:
            return (Target(Origin.MISSING, self._names(folder, specifier, would_be), SLASH, would_be),)
        return tuple([Target(Origin.FILE, self._names(folder, specifier, path), SLASH, path) for path in found])

    def _names(self, folder: str, specifier: str, path: str) -> tuple[str, ...]:
        """What the files of a folder may call a path."""
        names = [specifier]
        if path and self._packages.nearest[folder_of(path)] is not self._packages.nearest[folder]:
            names += self._in_package(path)
        # The folder at the top, or in `src/`, that holds the file lends it its name.
        top, slash, _ = path.removeprefix(self._folder).removeprefix("src/").partition("/")
        if slash and path.startswith(self._folder) and not self._is_a_package(folder, top):
            names.append(top)
        return (*names, *self._aliases.names(folder, path))

    def _is_a_package(self, folder: str, name: str) -> bool:
        return name in specifiers.BUILT_INS or self._packages.declares(folder, name)

    def _in_package(self, path: str) -> list[str]:
        """The name of a file with that of its package before it, if the package has one."""
        owner = self._packages.nearest[folder_of(path)]
        if owner is None or not owner.name:
            return []
        return [f"{owner.name}/{path.removeprefix(folder_of(owner.path))}"]

    def _home(self, folder: str) -> str | None:
        """The folder of the package that a folder is in."""
        owner = self._packages.nearest[folder]
        return folder_of(owner.path) if owner else None
