"""The options of a `tsconfig.json` that map specifiers and outputs to source files."""

from typing import NamedTuple

from ratchets.folders import folder_of
from ratchets.imports.ecmascript.tsconfig import Tsconfig, Tsconfigs
from ratchets.imports.layout import as_folder
from ratchets.imports.manifests import BrokenManifest, strings_in
from ratchets.imports.memo import Memo


class PathMap(NamedTuple):
    """Every path is from the repository's root."""

    base_url: str | None
    paths: dict[str, list[str]]
    root_dirs: list[str]
    out_dir: str | None
    root_dir: str | None


class PathMaps:
    def __init__(self, tsconfigs: Tsconfigs) -> None:
        self._tsconfigs = tsconfigs
        self._of_file = Memo[str, PathMap](lambda path: _path_map(tsconfigs.read(path)))
        self.above = Memo(self._above)
        """By folder: that of its nearest configuration, then of those that this refers to and that may hold it."""

    def _above(self, folder: str) -> list[PathMap]:
        above = self._tsconfigs.above(folder)
        if not above:
            return []
        nearest = self._tsconfigs.read(above[0])
        around = [path for path in nearest.references if folder.startswith(folder_of(path))]
        including = [path for path in around if _may_include(self._tsconfigs.read(path), folder)]
        return [self._of_file[path] for path in dict.fromkeys((nearest.path, *including, *around))]


def _may_include(config: Tsconfig, folder: str) -> bool:
    globs = config.places(config.listed("include"))
    return any(folder.startswith(as_folder(glob.partition("*")[0].rstrip("/"))) for glob in globs)


def _path_map(config: Tsconfig) -> PathMap:
    def folders(name: str) -> list[str]:
        return list(dict.fromkeys(map(as_folder, config.places(config.options.get(name)))))

    def folder(name: str) -> str | None:
        return next(iter(folders(name)), None)

    base_url = folder("baseUrl")
    return PathMap(base_url, _paths(config, base_url), folders("rootDirs"), folder("outDir"), folder("rootDir"))


def _paths(config: Tsconfig, base_url: str | None) -> dict[str, list[str]]:
    """They start at `baseUrl` or, without one, at the file that sets them."""
    option = config.options.get("paths")
    if option is None or option.value is None:
        return {}
    if not isinstance(option.value, dict):
        raise BrokenManifest(option.path, "`compilerOptions.paths` must be a table")
    start = folder_of(option.path) if base_url is None else base_url
    return {
        pattern: [config.place(start, written) for written in strings_in(targets)]
        for pattern, targets in option.value.items()
    }
