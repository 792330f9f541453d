"""Imports that work in the checkout and break on a clean install."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from ratchets import strictness
from ratchets.imports.options import OPTIONS
from ratchets.imports.resolver import (
    Resolver,
    each_file,
    ecosystem_of,
    ecosystem_of_manifest,
    may_be_manifest,
    may_be_top_level,
)
from ratchets.imports.selectors import Selectors
from ratchets.imports.statements import statements
from ratchets.imports.undeclared import Undeclared
from ratchets.kinds.base import SOURCE, Example, Kind, Settings, strings
from ratchets.patterns import Patterns
from ratchets.sites import Measured, Site
from ratchets.trees import Tree

if TYPE_CHECKING:
    from ratchets.languages.source import Source


class Dependencies(Kind):
    summary = "Imports of packages that the nearest manifest does not declare."
    explanation = """
        An import may work only because something else happened to install its package.

        A site is an import, lazy ones too, that is not built in, first party, in `optional`, or declared in the
        nearest `pyproject.toml` or `package.json`. Another package of the workspace must be declared too. Development
        dependencies serve tests, scripts, configuration files, type-only imports and private packages, and never
        `artifacts`. A published package that needs a private package of the workspace is a site as well.
    """
    revision = 3
    noun = "undeclared import"
    fix = "declare the package in the nearest manifest, or list it under `optional`"
    options = {
        "optional": strings("Modules or packages that may be imported without being declared."),
        "development": strings("More files that may import development dependencies."),
        **OPTIONS,
    }
    stricter = {"optional": strictness.shorter, "development": strictness.shorter}
    endings = (*SOURCE, ".json", ".toml")
    examples = (
        Example(
            "",
            base={"pyproject.toml": '[project]\nname = "app"\ndependencies = ["pyyaml>=6"]\n'},
            passes={"app.py": "import json\nimport yaml\n"},
            fails={"app.py": "def fetch():\n    import requests\n"},
        ),
        Example(
            'optional = ["fsevents"]',
            base={"package.json": '{"name": "app", "devDependencies": {"vitest": "^3"}}\n'},
            passes={"a.js": 'require("fsevents");\n', "a.test.js": 'import "vitest";\n'},
            fails={"a.js": 'import "vitest";\n'},
        ),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        self._optional = Selectors("optional", settings.get("optional", ()), folder)
        self._development = Patterns(settings.get("development", ()), folder)

    def reads(self, path: str) -> bool:
        return path.endswith(SOURCE) or ecosystem_of_manifest(path) is not None

    def scan(self, source: Source) -> Iterable[Site]:
        if ecosystem := ecosystem_of_manifest(source.path):
            return ecosystem.requirements(source)
        return ecosystem_of(source.path).not_declared_inline(source, statements(source), self.settings)

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        if any(map(may_be_manifest, [*edited, *added_or_deleted])):
            return True
        return any(may_be_top_level(path, self.folder) for path in added_or_deleted)

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        resolver = Resolver(tree, self.settings, self.folder)
        undeclared = Undeclared(resolver, self._optional, self._development, is_built="artifacts" in self.settings)
        return each_file(tree.scanned(paths), paths, undeclared.sites)

    def advice(self, source: Source, site: Site) -> str:
        if ecosystem := ecosystem_of_manifest(site.path):
            return ecosystem.private_advice
        return self.fix + ecosystem_of(site.path).undeclared_advice
