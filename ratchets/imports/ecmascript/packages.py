"""What `package.json` files say, and which first-party package a name means."""

from __future__ import annotations

import json
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ratchets.folders import folder_of, name_of, upwards
from ratchets.imports.ecmascript.workspaces import Matcher
from ratchets.imports.layout import Layout, as_folder, is_sample, joined
from ratchets.imports.manifests import BrokenManifest, Manifest, field, strings_in
from ratchets.imports.memo import Memo

if TYPE_CHECKING:
    from ratchets.languages.source import Source

FILE, _PNPM_FILE = "package.json", "pnpm-workspace.yaml"
RUNTIME_SECTIONS = ("dependencies", "optionalDependencies", "peerDependencies")
_SECTIONS = (*RUNTIME_SECTIONS, "devDependencies")
_BY_PATH = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.))(.+)")
_BY_ALIAS = re.compile(r"workspace:(@?[^@]+)@.*")
_FROM_ELSEWHERE = ("npm:", "git", "http")
_TYPES = "@types/"


class Packages:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._workspaces = Memo(self._workspace)
        self.at = Memo(self._manifest)
        """By folder: its manifest, unless that is a mere marker such as `{"type": "module"}`."""
        self.nearest = Memo(self._nearest)
        """By folder: the manifest of the package that it is in."""

    def document(self, folder: str) -> dict[str, Any]:
        return self._layout.document(folder + FILE, _parse_json)

    def declares(self, folder: str, package: str) -> bool:
        own = self.nearest[folder]
        return own is not None and (package in own.runtime or package in own.development)

    def folder_named(self, name: str, importer: str) -> str | None:
        """The folder of the first-party package that a name means in the folder `importer`."""
        own = self.nearest[importer]
        if own is None:
            return self._member_named(name, importer)
        home, wanted = folder_of(own.path), self._version_wanted(own, name)
        if by_path := _BY_PATH.fullmatch(wanted):
            linked = as_folder(joined(home, by_path[1]))
            if self.at[linked]:
                return linked
        if own.name == name and not wanted:
            return home
        if wanted.startswith(_FROM_ELSEWHERE):
            return None
        by_alias = _BY_ALIAS.fullmatch(wanted)
        return self._member_named(by_alias[1] if by_alias else name, importer)

    def _version_wanted(self, own: Manifest, name: str) -> str:
        document = self.document(folder_of(own.path))
        versions = strings_in([field(own.path, document, section, dict).get(name) for section in _SECTIONS])
        return versions[0] if versions else ""

    def _member_named(self, name: str, importer: str) -> str | None:
        """Of several, the one that is nearest to the importer."""
        members = [folder for folder in self._by_name.get(name, ()) if self._is_member(folder)]
        if not members:
            for folder in filter(self._is_member, self._by_name.get(None, ())):
                self.document(folder)  # This raises: the package is broken, so the name may be its own.
            return None
        return next(member for up in upwards(importer) for member in members if member.startswith(up))

    @cached_property
    def _folders(self) -> list[str]:
        found = [path for path in self._layout.paths if path.endswith(FILE)]
        return [folder_of(path) for path in sorted(found) if name_of(path) == FILE and "node_modules/" not in path]

    @cached_property
    def _by_name(self) -> dict[str | None, list[str]]:
        """The folders of the packages. The broken ones are under `None`."""
        found: dict[str | None, list[str]] = {}
        for folder in self._folders:
            try:
                name: str | None = str(self.document(folder).get("name", ""))
            except BrokenManifest:
                name = None
            found.setdefault(name, []).append(folder)
        return found

    def _is_member(self, folder: str) -> bool:
        """Where no workspace is declared above it, every package is one, except for samples."""
        is_in_a_workspace = False
        for root in list(upwards(folder))[1:]:
            members = self._workspaces[root]
            if isinstance(members, BrokenManifest):
                raise BrokenManifest(members.path, members.fault)
            if members is not None:
                if folder[len(root) : -1] in members:
                    return True
                is_in_a_workspace = True
        return not is_in_a_workspace and not is_sample(folder)

    def _workspace(self, root: str) -> set[str] | BrokenManifest | None:
        """The members' folders, from the root. A fault is kept too, since finding it may have taken seconds."""
        of_pnpm = strings_in(self._layout.document(root + _PNPM_FILE, _parse_yaml).get("packages"))
        written = of_pnpm or self._npm_globs(root)
        if not written:
            return None
        matcher = Matcher()
        below = [folder[len(root) : -1] for folder in self._folders if folder.startswith(root) and folder != root]
        try:
            return matcher.members(matcher.as_pnpm(written) if of_pnpm else matcher.as_npm(written), below)
        except ValueError as error:
            return BrokenManifest(root + (_PNPM_FILE if of_pnpm else FILE), str(error))

    def _npm_globs(self, root: str) -> list[str]:
        listed = self.document(root).get("workspaces")
        return strings_in(listed.get("packages") if isinstance(listed, dict) else listed)

    def _nearest(self, folder: str) -> Manifest | None:
        return next(filter(None, (self.at[up] for up in upwards(folder))), None)

    def _manifest(self, folder: str) -> Manifest | None:
        path, document = folder + FILE, self.document(folder)
        if not any(key in document for key in ("name", "workspaces", "private", "imports", *_SECTIONS)):
            return None
        sections = (*RUNTIME_SECTIONS, "peerDependenciesMeta")
        runtime = frozenset(name for section in sections for name in field(path, document, section, dict))
        development = frozenset(field(path, document, "devDependencies", dict))
        types = frozenset(_typed_by(name) for name in runtime | development if name.startswith(_TYPES))
        private = document.get("private") in (True, "true")
        return Manifest(path, field(path, document, "name", str), private, runtime, development, types)


def _typed_by(name: str) -> str:
    """`@types/node` has the types of `node`, and `@types/babel__core` those of `@babel/core`."""
    package = name.removeprefix(_TYPES)
    return "@" + package.replace("__", "/", 1) if "__" in package else package


def _parse_json(source: Source) -> object:
    return json.loads(source.text)


def _parse_yaml(source: Source) -> object:
    """The base loader builds only strings, lists and tables. It also leaves `<<` alone, which can multiply a file."""
    import yaml

    try:
        return yaml.load(source.text, yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        raise ValueError(error) from error
