"""One snapshot's imports, resolved by the language of each file."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.folders import name_of
from ratchets.imports.ecmascript.ecosystem import EcmaScript
from ratchets.imports.ecosystem import Ecosystem, Modules, Settings
from ratchets.imports.layout import Layout
from ratchets.imports.memo import Memo
from ratchets.imports.python.ecosystem import Python
from ratchets.imports.targets import Imported, Target
from ratchets.sites import Measured, Problem, Site

if TYPE_CHECKING:
    from ratchets.trees import Tree

_PYTHON, _ECMASCRIPT = Python(), EcmaScript()
ECOSYSTEMS = (_PYTHON, _ECMASCRIPT)
_BY_MANIFEST = {ecosystem.manifest_name: ecosystem for ecosystem in ECOSYSTEMS}


def ecosystem_of(path: str) -> Ecosystem:
    """That of a source file. JavaScript can import any other kind of file, so those are its own too."""
    return _PYTHON if path.endswith(_PYTHON.endings) else _ECMASCRIPT


def ecosystem_of_manifest(path: str) -> Ecosystem | None:
    return _BY_MANIFEST.get(name_of(path))


def may_be_manifest(path: str) -> bool:
    """Whether resolution may read this file."""
    return any(ecosystem.may_read(path) for ecosystem in ECOSYSTEMS)


def may_be_top_level(path: str, folder: str) -> bool:
    return ecosystem_of(path).may_be_top_level(path, folder)


class Resolver:
    """Its methods raise `BrokenManifest` where the answer depends on one."""

    def __init__(self, tree: Tree, settings: Settings, folder: str) -> None:
        self.layout = layout = Layout(tree, folder)
        self.modules = Memo[Ecosystem, Modules](lambda ecosystem: ecosystem.modules(layout, settings))

    def inherit(self, former: Resolver) -> None:
        """Take over the answers for another snapshot that hold for this one too, which are normally nearly all."""
        changed = set(self.layout.paths).symmetric_difference(former.layout.paths)
        if any(map(may_be_manifest, changed)) or not self.layout.has_the_manifests_of(former.layout):
            return
        for ecosystem, modules in former.modules.items():
            self.modules[ecosystem].inherit(modules, changed)

    def imports(self, path: str, statements: list[Site]) -> Imported:
        return self.modules[ecosystem_of(path)].imports(path, statements) if statements else []

    def describe(self, path: str) -> Target:
        return self.modules[ecosystem_of(path)].describe(path)

    def package_of(self, path: str) -> str | None:
        return self.modules[ecosystem_of(path)].package_of(path)


def each_file(scanned: Measured, paths: Collection[str], work: Callable[[str, list[Site]], list[Site]]) -> Measured:
    """The sites that `work` makes of each file's scanned ones. Where it raises `Unmeasurable`, the file has none."""
    sites, failed = {}, dict(scanned.failed)
    for path in paths:
        if path not in failed:
            try:
                sites[path] = work(path, scanned.sites.get(path, []))
            except Unmeasurable as error:
                failed[path] = Problem(error.cause, error.line)
    return Measured(sites, failed, scanned.notes)
