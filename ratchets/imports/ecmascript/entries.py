"""The files behind a package's entry points, also where the package is not built."""

import re
from collections.abc import Collection, Iterator

from ratchets.folders import upwards
from ratchets.imports.ecmascript import files
from ratchets.imports.ecmascript.exports import exported
from ratchets.imports.ecmascript.packages import Packages
from ratchets.imports.ecmascript.path_maps import PathMaps
from ratchets.imports.layout import as_folder, joined
from ratchets.imports.manifests import strings_in

_MAIN_FIELDS = ("source", "main", "module", "types", "typings")
_FORMAT = re.compile(r"[.-](?:esm?|cjs|mjs|umd|min|modern|module)$")
_OUTPUT_FOLDERS = re.compile(
    r"(?:(?:dist|build|lib|out|output|esm?|cjs|mjs|commonjs|umd|types|src)(?:[-_]\w+|\d+)?/){0,8}"
)
_SOURCE_FOLDERS = ("src/", "source/", "lib/", "", "src/lib/")
"""SvelteKit packages the last."""


class Entries:
    def __init__(
        self, paths: Collection[str], packages: Packages, maps: PathMaps, conditions: Collection[str] | None
    ) -> None:
        self._paths, self._packages, self._maps, self._conditions = paths, packages, maps, conditions
        self._known: dict[tuple[str, str], list[str]] = {}

    def behind(self, home: str, inside: str) -> list[str]:
        """The files for a path inside the package in `home`. The path is empty for the package itself."""
        if (home, inside) not in self._known:
            self._known[home, inside] = self._find(home, inside)
        return self._known[home, inside]

    def _find(self, home: str, inside: str) -> list[str]:
        document = self._packages.document(home)
        targets = exported(document.get("exports"), inside, self._conditions)
        found = [file for target in targets if (file := self.source_of(home, target))]
        if found:
            return list(dict.fromkeys(found))
        main_targets = [*strings_in([document.get(key) for key in _MAIN_FIELDS]), "index"]
        fallbacks = [inside] if inside else main_targets
        for target in fallbacks:
            if file := self.source_of(home, target):
                return [file]
        return []

    def source_of(self, home: str, target: str) -> str | None:
        """A target's file or, where it is not built, the source that it would be built from."""
        for place in self._origins(home, joined(home, target)):
            if file := files.file_at(self._paths, place, False) or files.index_in(self._paths, as_folder(place)):
                return file
        return None

    def _origins(self, home: str, path: str) -> Iterator[str]:
        """The path itself, then where `outDir` and `rootDir` put its source, then where habit does."""
        yield path
        stem = files.without_code_ending(path)
        for config in self._maps.above[home]:
            if config.out_dir and config.root_dir is not None and stem.startswith(config.out_dir):
                yield config.root_dir + stem.removeprefix(config.out_dir)
        inside = stem.removeprefix(home)
        output = _OUTPUT_FOLDERS.match(inside)
        for skipped in reversed(list(upwards(output[0] if output else ""))):
            rest = inside.removeprefix(skipped)
            for name in dict.fromkeys((rest, _FORMAT.sub("", rest))):
                yield from (home + folder + name for folder in _SOURCE_FOLDERS)
