"""Imports that work in the checkout and break on a clean install."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.fingerprints import fingerprint
from ratchets.folders import folder_of, upwards
from ratchets.imports.ecmascript import packages
from ratchets.imports.layout import is_manifest
from ratchets.imports.memo import Memo
from ratchets.imports.python import publishing
from ratchets.imports.python.distributions import covers, normal, provided
from ratchets.imports.python.projects import script_requirements
from ratchets.imports.resolver import OPTIONS, Resolver, each_file, may_be_top_level
from ratchets.imports.selectors import Selectors
from ratchets.imports.statements import TYPE_ONLY, statements
from ratchets.imports.targets import FOREIGN, PYTHON_FILES, Manifest, Origin, Target
from ratchets.kinds.base import SOURCE, Example, Kind, Settings, strings
from ratchets.patterns import Patterns
from ratchets.sites import Measured, Site
from ratchets.trees import Tree

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_PRIVATE = "private:"
_FOR_DEVELOPMENT = """
    tests/ test/ __*test*__/ __mocks__/ test_*.py *_test.py tests.py conftest.py *.test.* *.spec.* *.test-d.* *.bench.*
    *.stories.* *.cy.* .*rc.* .storybook/ setupTests.* /*.config.* /*.conf.* /*.setup.* /*.workspace.* /gulpfile.*
    /Gruntfile.* /build.* /setup.py /noxfile.py /tasks.py /hatch_build.py /.github/ /bench/ /benchmarks/ /cypress/
    __fixtures__/ /doc/ /docs/ /e2e/ /examples/ /scripts/ /tools/
"""
"""From the folder of the nearest manifest."""


class Dependencies(Kind):
    summary = "Imports of packages that the nearest manifest does not declare."
    explanation = """
        An import may work only because something else happened to install its package.

        A site is an import, lazy ones too, that is not built in, first party, in `optional`, or declared in the
        nearest `pyproject.toml` or `package.json`. Another package of the workspace must be declared too. Development
        dependencies serve tests, scripts, configuration files, type-only imports and private packages, and never
        `artifacts`. A published package that needs a private package of the workspace is a site as well.
    """
    noun = "undeclared import"
    fix = "declare the package in the nearest manifest, or list it under `optional`"
    options = {
        "optional": strings("Modules or packages that may be imported without being declared."),
        "development": strings("More files that may import development dependencies."),
        **OPTIONS,
    }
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
        self.optional = Selectors("optional", settings.get("optional", ()), folder)
        self.development = Patterns(settings.get("development", ()), folder)

    def reads(self, path: str) -> bool:
        return path.endswith(SOURCE) or _is_package(path) or publishing.is_project(path)

    def scan(self, source: Source) -> Iterable[Site]:
        if _is_package(source.path):
            return _requirements(source)
        if publishing.is_project(source.path):
            return publishing.requirements(source)
        inline = script_requirements(source.text) if source.path.endswith(PYTHON_FILES) else []
        names = provided(inline, self.settings.get("provides", {}))
        return [site for site in statements(source) if not (names and covers(names, site.key.partition(" ")[0]))]

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        renames_roots = any(may_be_top_level(path, self.folder) for path in added_or_deleted)
        return renames_roots or any(map(is_manifest, [*edited, *added_or_deleted]))

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        return each_file(tree.scanned(paths), paths, _Audit(self, Resolver(tree, self.settings, self.folder)).sites)

    def advice(self, source: Source, site: Site) -> str:
        if site.key.startswith(_PRIVATE):
            return "publish that package, or bundle it" + " and move it to `devDependencies`" * _is_package(site.path)
        return self.fix + ("; `provides` maps distributions to modules" if site.path.endswith(PYTHON_FILES) else "")


def _is_package(path: str) -> bool:
    return path.rpartition("/")[2] == packages.FILE


def _requirements(source: Source) -> Iterator[Site]:
    """What a published `package.json` needs at run time, each at its own line."""
    try:
        document = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise Unmeasurable(
            f"it is not valid JSON ({error}); fix it or exclude it", getattr(error, "lineno", 1)
        ) from error
    if not isinstance(document, dict):
        raise Unmeasurable("it holds no table of keys; fix it or exclude it")
    for section, name in packages.shipped(document):
        place = re.search(rf'"{section}"\s*:\s*\{{[^{{}}]*?("{re.escape(name)}")\s*:', source.text)
        yield source.site(name, *(place.span(1) if place else (0, 0)), name, section)


class _Audit:
    """Holds one snapshot's imports against its manifests."""

    def __init__(self, rule: Dependencies, resolver: Resolver) -> None:
        self._rule, self._resolver = rule, resolver
        self._is_built = "artifacts" in rule.settings
        self._by_habit = Memo[str, Patterns](lambda folder: Patterns(_FOR_DEVELOPMENT.split(), folder))
        self._declares = Memo[tuple[frozenset[str], Target], bool](lambda key: _is_among(*key))

    def sites(self, path: str, scanned: list[Site]) -> list[Site]:
        if _is_package(path):
            return list(self._private(path, scanned))
        if publishing.is_project(path):
            return [_on_private(site, home) for site in scanned if (home := self._private_projects.get(site.key))]
        found = []
        for site, resolved in self._resolver.imports(path, scanned):
            asked = (
                t for t in resolved.targets if t.origin in FOREIGN or (t.package and t.origin is not Origin.BUILT_IN)
            )
            for target in asked:
                if not self._rule.optional.key(target) and (why := self._lack(site, target)):
                    detail = f"import of {target.names[0]}, which {why}"
                    found.append(
                        site._replace(key=target.package, fingerprint=fingerprint(target.package), detail=detail)
                    )
                    break
        return found

    @cached_property
    def _private_projects(self) -> dict[str, str]:
        return publishing.private_projects(self._resolver.layout)

    def _lack(self, site: Site, target: Target) -> str | None:
        """What is wrong with importing this package here."""
        own = self._resolver.manifest(site.path)
        if own is None:
            return "no manifest declares" if target.origin in FOREIGN else None
        if self._declares[own.runtime, target]:
            return None
        is_tooling = self._by_habit[folder_of(own.path)](site.path) or self._rule.development(site.path)
        is_erased = site.detail == TYPE_ONLY
        if self._is_built or not (is_tooling or is_erased or own.private):
            is_for_development = self._declares[own.development, target]
            return f"{own.path} {'declares only for development' if is_for_development else 'does not declare'}"
        # A workspace's root holds the tools of all its packages.
        for manifest in self._manifests_above(site.path, own) if is_tooling else [own]:
            names = manifest.runtime | manifest.development
            if self._declares[names, target] or (is_erased and _types_of(target.package) in names):
                return None
        return f"{own.path} does not declare"

    def _manifests_above(self, path: str, own: Manifest) -> Iterator[Manifest]:
        return filter(None, (self._resolver.manifest(path, up) for up in upwards(folder_of(own.path))))

    def _private(self, path: str, required: list[Site]) -> Iterator[Site]:
        workspace, folder = self._resolver.ecmascript.packages, folder_of(path)
        own = workspace.at[folder]
        for site in required if own and own.name and not own.private else ():
            home = workspace.folder_named(site.key, folder)
            if home is not None and (needed := workspace.at[home]) and needed.private:
                yield _on_private(site, needed.path)


def _on_private(requirement: Site, manifest: str) -> Site:
    detail = f"dependency of a published package on {requirement.key}, which is private ({manifest})"
    return requirement._replace(key=_PRIVATE + requirement.key, detail=detail)


def _is_among(names: frozenset[str], target: Target) -> bool:
    if target.separator == "/":
        return target.package in names
    return normal(target.package) in names or covers(names, target.names[0], target.members)


def _types_of(package: str) -> str:
    return "@types/" + package.removeprefix("@").replace("/", "__")
