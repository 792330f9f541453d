"""Specifiers that stand for paths: a rule's `aliases`, the options of a `tsconfig.json`, and frameworks' aliases."""

from collections.abc import Mapping
from typing import NamedTuple

from ratchets.imports.ecmascript import files
from ratchets.imports.ecmascript.frameworks import AliasTable, Frameworks, add_alias
from ratchets.imports.ecmascript.path_maps import PathMaps
from ratchets.imports.ecmascript.specifiers import BUILT_INS
from ratchets.imports.layout import joined
from ratchets.imports.memo import Memo


class Places(NamedTuple):
    """Where a specifier may lead."""

    claimed: list[str]
    """By an alias that is for such specifiers."""
    tried: list[str]
    """By `baseUrl` or the alias `*`, which are for any specifier."""


class Aliases:
    def __init__(
        self, configured: Mapping[str, str], folder: str, maps: PathMaps, frameworks: Frameworks, is_built: bool
    ) -> None:
        """`configured` starts at `folder`. `is_built` is for artifacts, which Node loads with no `paths`."""
        self._maps, self._frameworks, self._is_built = maps, frameworks, is_built
        self._configured: AliasTable = {}
        for name, path in configured.items():
            add_alias(self._configured, name, folder, [path])
        self._prefixes = Memo(self._prefixes_in)

    def places(self, folder: str, specifier: str) -> Places:
        places = Places([], [])
        configs = [] if self._is_built else self._maps.above[folder]
        tables = [self._configured] if self._is_built else self._tables(folder)
        for table in tables:
            if match := files.best_match(table, specifier):
                found = places.tried if match.pattern == "*" else places.claimed
                found.extend(joined("", match.filled(target)) for target in table[match.pattern])
        if specifier not in BUILT_INS:
            places.tried.extend(joined(config.base_url, specifier) for config in configs if config.base_url is not None)
        return places

    def _tables(self, folder: str) -> list[AliasTable]:
        of_tsconfigs = [config.paths for config in self._maps.above[folder]]
        return [self._configured, *of_tsconfigs, *self._frameworks.tables[folder]]

    def twins(self, folder: str, path: str) -> list[str]:
        """The same path in each of the folders that `rootDirs` merges."""
        return [
            other + path.removeprefix(root)
            for config in self._maps.above[folder]
            for root in config.root_dirs
            if path.startswith(root)
            for other in config.root_dirs
        ]

    def names(self, folder: str, path: str) -> list[str]:
        """The specifiers with which the files of a folder could ask for a path, without its ending."""
        prefixes = self._prefixes[folder]
        if not prefixes:
            return []
        stem = files.without_code_ending(path)
        return [alias + stem.removeprefix(place) for alias, place in prefixes if stem.startswith(place)]

    def _prefixes_in(self, folder: str) -> list[tuple[str, str]]:
        """`("@/", "src/")` for each alias such as `"@/*": ["src/*"]`."""
        return [
            (pattern.removesuffix("*"), target.removesuffix("*"))
            for table in self._tables(folder)
            for pattern, targets in table.items()
            for target in targets
            if pattern.endswith("/*") and target.endswith("*")
        ]
