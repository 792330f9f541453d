"""What `package.json` files say, and which of them are one workspace."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from functools import cached_property
from typing import Any

from ratchets.errors import Unmeasurable
from ratchets.folders import folder_of, upwards
from ratchets.imports.ecmascript.files import best_match
from ratchets.imports.layout import Layout, as_folder, field, is_sample, joined, strings_in
from ratchets.imports.memo import Memo
from ratchets.imports.targets import Manifest
from ratchets.patterns import Patterns

FILE = "package.json"
RUNTIME_SECTIONS = ("dependencies", "optionalDependencies", "peerDependencies")
_SECTIONS = (*RUNTIME_SECTIONS, "devDependencies")
_BY_PATH = re.compile(r"(?:file|link|portal):(.+)|workspace:(\..*)")
_BY_ALIAS = re.compile(r"workspace:(@?[^@]+)@.*")
_ELSEWHERE = ("npm:", "git", "http")


def split(specifier: str) -> tuple[str, str]:
    """A bare specifier's package, and the path inside it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _yaml(text: str) -> object:
    import yaml

    try:
        return yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise ValueError(error) from error


class Packages:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._workspaces = Memo(self._workspace)
        self.at = Memo(self._manifest)
        """The manifest in a folder, unless it is a mere marker such as `{"type": "module"}`."""

    def document(self, folder: str) -> dict[str, Any]:
        return self._layout.document(folder + FILE, json.loads)

    def nearest(self, folder: str) -> Manifest | None:
        return next(filter(None, (self.at[up] for up in upwards(folder))), None)

    def folder_named(self, name: str, importer: str) -> str | None:
        """The folder of the first-party package that a name means in the folder `importer`."""
        if own := self.nearest(importer):
            home = folder_of(own.path)
            ranges = (field(own.path, self.document(home), section, dict).get(name) for section in _SECTIONS)
            wanted = next(iter(strings_in(list(ranges))), "")
            if (linked := _BY_PATH.fullmatch(wanted)) and self.at[
                to := as_folder(joined(home, linked[1] or linked[2]))
            ]:
                return to
            if own.name == name and not wanted:
                return home
            if wanted.startswith(_ELSEWHERE):
                return None
            name = alias[1] if (alias := _BY_ALIAS.fullmatch(wanted)) else name
        members = [folder for folder in self._by_name.get(name, ()) if self._is_member(folder)]
        if not members:
            for folder in filter(self._is_member, self._by_name.get(None, ())):
                self.document(folder)  # It is broken, so the name may be its own.
        return next((member for up in upwards(importer) for member in members if member.startswith(up)), None)

    @cached_property
    def _by_name(self) -> dict[str | None, list[str]]:
        found: dict[str | None, list[str]] = {}
        for path in sorted(path for path in self._layout.notable if path.endswith(FILE)):
            if path == (folder := folder_of(path)) + FILE and "node_modules/" not in path:
                try:
                    name: str | None = str(self.document(folder).get("name", ""))
                except Unmeasurable:
                    name = None
                found.setdefault(name, []).append(folder)
        return found

    def _is_member(self, folder: str) -> bool:
        """Where no workspace is declared, every package is one, except for samples."""
        declared = [patterns for up in list(upwards(folder))[1:] if (patterns := self._workspaces[up])]
        return any(patterns(folder + FILE) for patterns in declared) if declared else not is_sample(folder)

    def _workspace(self, folder: str) -> Patterns | None:
        listed = self._layout.document(folder + "pnpm-workspace.yaml", _yaml).get("packages")
        listed = listed or self.document(folder).get("workspaces")
        globs = strings_in(listed.get("packages") if isinstance(listed, dict) else listed)
        expanded = [choice for glob in globs for choice in _without_braces(glob)]
        anchored = [f"{'!' * glob.startswith('!')}/{glob.lstrip('!').rstrip('/')}/{FILE}" for glob in expanded]
        return Patterns(anchored, folder) if anchored else None

    def _manifest(self, folder: str) -> Manifest | None:
        path, document = folder + FILE, self.document(folder)
        if not any(key in document for key in ("name", "workspaces", "private", "imports", *_SECTIONS)):
            return None
        sections = (*RUNTIME_SECTIONS, "peerDependenciesMeta")
        runtime = frozenset(name for section in sections for name in field(path, document, section, dict))
        development = frozenset(field(path, document, "devDependencies", dict))
        private = document.get("private") in (True, "true")
        return Manifest(path, field(path, document, "name", str), private, runtime, development)


def _without_braces(glob: str) -> list[str]:
    braces = re.search(r"\{([^{}]*)\}", glob)
    return [glob.replace(braces[0], choice, 1) for choice in braces[1].split(",")] if braces else [glob]


def mapped(table: object, key: str, conditions: Collection[str] | None) -> list[str]:
    """The targets of a key of `exports` or `imports`. Without `conditions`, those of every branch that holds code."""
    if not (isinstance(table, dict) and any(name.startswith((".", "#")) for name in table)):
        table = {".": table}
    if not (match := best_match(table, key)):
        return []
    code: list[str] = []
    types: list[str] = []
    pending = [(table[match[0]], code)]
    while pending:
        value, found = pending.pop()
        if isinstance(value, str):
            found.append(value.replace("*", match[1]))
        elif isinstance(value, list):
            pending += [(item, found) for item in reversed(value)]
        elif isinstance(value, dict):
            met = [name for name in value if conditions is None or name in (*conditions, "default", "types")]
            pending += [(value[name], types if name.startswith("types") else found) for name in reversed(met)]
    return list(dict.fromkeys(code or types))[: None if conditions is None else 1]


def shipped(document: dict[str, Any]) -> list[tuple[str, str]]:
    """The section and name of each package that an installation must get from a registry."""
    bundled = document.get("bundleDependencies") or document.get("bundledDependencies")
    peers = field(FILE, document, "peerDependenciesMeta", dict)
    spared = {name for name, meta in peers.items() if isinstance(meta, dict) and meta.get("optional")}
    return [
        (section, name)
        for section in RUNTIME_SECTIONS
        for name in field(FILE, document, section, dict)
        if not (name in spared if section == "peerDependencies" else bundled is True or name in strings_in(bundled))
    ]
