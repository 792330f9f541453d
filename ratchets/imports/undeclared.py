"""Holds one snapshot's imports against its manifests, which gives the sites of the kind `dependencies`."""

from collections.abc import Iterator

from ratchets.errors import Unmeasurable
from ratchets.fingerprints import fingerprint
from ratchets.folders import folder_of, upwards
from ratchets.imports.ecosystem import Ecosystem
from ratchets.imports.manifests import Manifest
from ratchets.imports.memo import Memo
from ratchets.imports.resolver import Resolver, ecosystem_of, ecosystem_of_manifest
from ratchets.imports.selectors import Selectors
from ratchets.imports.statements import TYPE_ONLY
from ratchets.imports.targets import FOREIGN, Origin, Target
from ratchets.patterns import Patterns
from ratchets.sites import Site

_PRIVATE = "private:"
_TOOLING = """
    tests/ test/ __*test*__/ __mocks__/ test_*.py *_test.py tests.py conftest.py *.test.* *.spec.* *.test-d.* *.bench.*
    *.stories.* *.cy.* .*rc.* .storybook/ setupTests.* /*.config.* /*.conf.* /*.setup.* /*.workspace.* /gulpfile.*
    /Gruntfile.* /build.* /setup.py /noxfile.py /tasks.py /hatch_build.py /.github/ /bench/ /benchmarks/ /cypress/
    __fixtures__/ /doc/ /docs/ /e2e/ /examples/ /scripts/ /tools/
"""
"""The files that may import development dependencies, from the folder of the nearest manifest."""


class Undeclared:
    def __init__(self, resolver: Resolver, optional: Selectors, development: Patterns, is_built: bool) -> None:
        """`is_built` says that the files are artifacts, which development dependencies never serve."""
        self._resolver, self._optional, self._development, self._is_built = resolver, optional, development, is_built
        self._tooling = Memo[str, Patterns](lambda folder: Patterns(_TOOLING.split(), folder))
        self._among: dict[tuple[frozenset[str], Target], bool] = {}

    def sites(self, path: str, scanned: list[Site]) -> list[Site]:
        """`scanned` is a manifest's requirements, or a source file's imports."""
        if ecosystem := ecosystem_of_manifest(path):
            return list(self._on_private_packages(ecosystem, scanned))
        found = []
        for site, resolved in self._resolver.imports(path, scanned):
            for target in filter(self._must_be_declared, resolved.targets):
                if lack := self._lack(site, target):
                    key, detail = target.package, f"import of {target.names[0]}, which {lack}"
                    found.append(site._replace(key=key, fingerprint=fingerprint(key), detail=detail))
                    break
        return found

    def _on_private_packages(self, ecosystem: Ecosystem, requirements: list[Site]) -> Iterator[Site]:
        for site in requirements:
            if manifest := self._resolver.modules[ecosystem].private_package(site):
                detail = f"dependency of a published package on {site.key}, which is private ({manifest})"
                yield site._replace(key=_PRIVATE + site.key, detail=detail)

    def _must_be_declared(self, target: Target) -> bool:
        if target.origin is Origin.BUILT_IN or not (target.package or target.origin in FOREIGN):
            return False
        return not (self._optional.entries and all(map(self._optional.key, target.by_member())))

    def _lack(self, site: Site, target: Target) -> str | None:
        """What is wrong with importing this package here."""
        own = self._manifest(site, folder_of(site.path))
        if own is None:
            return "no manifest declares" if target.origin in FOREIGN else None
        if self._is_among(own.runtime, site, target):
            return None
        if any(self._declares_at_all(manifest, site, target) for manifest in self._lenders(site, own)):
            return None
        if not own.is_complete:
            raise Unmeasurable(
                f"it imports {target.names[0]}, and the dependencies of {own.path} are dynamic; list them in a "
                "requirements file or as a literal in setup.py, or list the module under `optional`",
                site.line,
            )
        if self._is_among(own.development, site, target):
            return f"{own.path} declares only for development"
        return f"{own.path} does not declare"

    def _lenders(self, site: Site, own: Manifest) -> Iterator[Manifest]:
        """The manifests whose development dependencies serve this import."""
        if self._is_built:
            return
        home = folder_of(own.path)
        if self._tooling[home](site.path) or self._development(site.path):
            # A workspace's root holds the tools of all its packages.
            yield from filter(None, (self._manifest(site, folder) for folder in upwards(home)))
        elif own.private or site.detail == TYPE_ONLY:
            yield own

    def _declares_at_all(self, manifest: Manifest, site: Site, target: Target) -> bool:
        if self._is_among(manifest.runtime | manifest.development, site, target):
            return True
        return site.detail == TYPE_ONLY and self._is_among(manifest.types, site, target)

    def _manifest(self, site: Site, folder: str) -> Manifest | None:
        return self._resolver.modules[ecosystem_of(site.path)].manifest(folder)

    def _is_among(self, names: frozenset[str], site: Site, target: Target) -> bool:
        if (names, target) not in self._among:
            self._among[names, target] = ecosystem_of(site.path).is_among(names, target)
        return self._among[names, target]
