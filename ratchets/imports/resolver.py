"""One snapshot's imports, resolved by the language of each file."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ratchets.errors import Unmeasurable
from ratchets.folders import folder_of
from ratchets.imports.layout import Layout
from ratchets.imports.targets import PYTHON_FILES, Manifest, Resolved
from ratchets.sites import Measured, Problem, Site

if TYPE_CHECKING:
    from ratchets.imports.ecmascript.resolver import EcmaScriptResolver
    from ratchets.imports.python.resolver import PythonResolver
    from ratchets.trees import Tree

_NAMES = {"type": "array", "items": {"type": "string", "minLength": 1}}
OPTIONS: dict[str, dict[str, Any]] = {
    "roots": {**_NAMES, "description": "More folders that hold top-level Python modules, as `PYTHONPATH` would."},
    "aliases": {
        "type": "object",
        "additionalProperties": {"type": "string", "minLength": 1},
        "description": 'Aliases that only a bundler knows, each with its path: `{ "@" = "src" }`.',
    },
    "conditions": {
        **_NAMES,
        "description": "The conditions of `exports` and `imports` that hold. By default every branch is followed.",
    },
    "provides": {
        "type": "object",
        "additionalProperties": _NAMES,
        "description": 'The modules of Python distributions whose names differ: `{ pillow = ["PIL"] }`.',
    },
}
"""The keys of a rule that steer resolution."""

Imported = list[tuple[Site, Resolved]]


class Resolver:
    def __init__(self, tree: Tree, settings: Mapping[str, Any], folder: str) -> None:
        self.layout, self._settings = Layout(tree, folder), settings

    def inherit(self, former: Resolver) -> None:
        """Take over the answers for another snapshot that hold for this one too, which are normally nearly all."""
        changed = self.layout.changes_since(former.layout)
        if changed is not None and "python" in vars(former):
            self.python.inherit(former.python, changed)
        if changed == set() and "ecmascript" in vars(former):
            self.ecmascript.inherit(former.ecmascript)

    @cached_property
    def python(self) -> PythonResolver:
        from ratchets.imports.python.resolver import PythonResolver

        return PythonResolver(self.layout, self._settings)

    @cached_property
    def ecmascript(self) -> EcmaScriptResolver:
        from ratchets.imports.ecmascript.resolver import EcmaScriptResolver

        return EcmaScriptResolver(self.layout, self._settings)

    def language(self, path: str) -> PythonResolver | EcmaScriptResolver:
        return self.python if path.endswith(PYTHON_FILES) else self.ecmascript

    def manifest(self, path: str, folder: str | None = None) -> Manifest | None:
        """The nearest one in the language of `path`, from its folder or from another."""
        manifests = self.python.projects if path.endswith(PYTHON_FILES) else self.ecmascript.packages
        return manifests.nearest(folder_of(path) if folder is None else folder)

    def imports(self, path: str, statements: list[Site]) -> Imported:
        """Raises `Unmeasurable` where a manifest is broken."""
        if not statements:
            return []
        read = self.language(path).reader(path)
        return [(site, read(site.key)) for site in statements]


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


def may_be_top_level(path: str, folder: str) -> bool:
    """Whether this Python file can be what makes a name first party, in the usual layouts."""
    above = folder_of(path.removesuffix("/__init__.py"))
    return path.endswith(PYTHON_FILES) and (above in ("", folder) or f"/{above}".endswith(("/src/", "/lib/")))
