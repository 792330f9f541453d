"""What the rest of this package asks of a language's modules and packages. Each language has a folder that answers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:
    from ratchets.imports.layout import Layout
    from ratchets.imports.manifests import Manifest
    from ratchets.imports.targets import Imported, Target
    from ratchets.languages.source import Source
    from ratchets.sites import Site

Settings = Mapping[str, Any]


class Interest(NamedTuple):
    """Which imports can matter to a rule, as far as that is known before any is resolved."""

    words: list[str] | None
    """The last part of each dotted name that it forbids. `None` if it is also about paths, globs or chains."""
    forbids: Callable[[Target], object]


class Ecosystem:
    """What holds in every snapshot."""

    endings: tuple[str, ...]
    """Of its source files."""
    manifest_name: str
    where_to_map: str
    """Where a user can say which file an import means."""
    undeclared_advice = ""
    """Added to the advice for an import of a package that is not declared."""
    private_advice: str
    """For a published package that needs a private one."""

    def modules(self, layout: Layout, settings: Settings) -> Modules:
        raise NotImplementedError

    def may_read(self, path: str) -> bool:
        """Whether this file may be a manifest, or one that a manifest refers to."""
        raise NotImplementedError

    def may_be_top_level(self, path: str, folder: str) -> bool:
        """Whether this file, by being there, can make a bare name first party. `folder` holds the configuration."""
        return False

    def may_import_itself(self, path: str) -> bool:
        """Whether that is no cycle."""
        return False

    def of_interest(self, source: Source, statements: Iterable[Site], interest: Interest) -> Iterable[Site]:
        """At least the imports that can matter. The file is not parsed until `statements` is read."""
        return statements

    def not_declared_inline(self, source: Source, statements: Iterable[Site], settings: Settings) -> Iterable[Site]:
        """The imports less those that the file declares itself."""
        return statements

    def is_among(self, names: frozenset[str], target: Target) -> bool:
        """Whether one of a manifest's sets declares what an import asks for."""
        raise NotImplementedError

    def requirements(self, manifest: Source) -> Iterable[Site]:
        """What a published package needs from a registry, each at its line and with its name as the key."""
        raise NotImplementedError


class Modules:
    """The modules and packages of one snapshot. Any method may raise `BrokenManifest`."""

    def imports(self, path: str, statements: list[Site]) -> Imported:
        """Resolves the imports of one file."""
        raise NotImplementedError

    def describe(self, path: str) -> Target:
        """A first-party file, with every name that it may have."""
        raise NotImplementedError

    def package_of(self, path: str) -> str | None:
        """The nearest file that the language loads before this one, without an import."""
        return None

    def claims(self, name: str) -> bool:
        """Whether a name that no file has can only be meant as a first-party module."""
        return False

    def manifest(self, folder: str) -> Manifest | None:
        """The nearest one."""
        raise NotImplementedError

    def private_package(self, requirement: Site) -> str | None:
        """The manifest of the private first-party package that one of `Ecosystem.requirements` names."""
        raise NotImplementedError

    def inherit(self, former: Self, changed: Collection[str]) -> None:
        """Take over the answers that still hold. The manifests are the same, and the `changed` paths came or went."""
        raise NotImplementedError
