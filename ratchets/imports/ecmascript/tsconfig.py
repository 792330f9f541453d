"""The settings of `tsconfig.json` and `jsconfig.json` that bear on resolution."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from ratchets.folders import folder_of, upwards
from ratchets.imports.ecmascript import packages
from ratchets.imports.layout import Layout, Memo, as_folder, broken, field, joined, strings_in
from ratchets.matching.documents import strict_json

_OWN_FOLDER = "${configDir}"

Options = dict[str, tuple[str, Any]]
"""Each compiler option, with the file that sets it."""


class Tsconfig(NamedTuple):
    """Every path is from the repository's root."""

    base_url: str | None
    paths: dict[str, list[str]]
    root_dirs: list[str]
    out_dir: str | None
    root_dir: str | None


def _jsonc(text: str) -> object:
    text = strict_json(text)
    return json.loads((text.strip() and text) or "{}")


class Tsconfigs:
    def __init__(self, layout: Layout, workspace: packages.Packages) -> None:
        self._layout, self._packages = layout, workspace
        self._loaded = Memo(self._load)
        self.above = Memo(self._above)
        """By folder: its nearest configuration, then those that this one refers to and that may hold the folder."""

    def _above(self, folder: str) -> list[Tsconfig]:
        names = (up + name for up in upwards(folder) for name in ("tsconfig.json", "jsconfig.json"))
        nearest = next((path for path in names if path in self._layout.paths), None)
        if nearest is None:
            return []
        references = field(nearest, self._layout.document(nearest, _jsonc), "references", list)
        referred = [self._file(joined(folder_of(nearest), field(nearest, item, "path", str))) for item in references]
        around = [path for path in referred if path and folder.startswith(folder_of(path))]
        around.sort(key=lambda path: not self._includes(path, folder))
        return [self._loaded[path] for path in (nearest, *around)]

    def _includes(self, path: str, folder: str) -> bool:
        listed = strings_in(self._layout.document(path, _jsonc).get("include"))
        return any(folder.startswith(as_folder(joined(folder_of(path), glob.partition("*")[0]))) for glob in listed)

    def _file(self, path: str) -> str | None:
        candidates = (path, f"{path}.json", f"{as_folder(path)}tsconfig.json")
        return next((candidate for candidate in candidates if candidate in self._layout.paths), None)

    def _load(self, path: str) -> Tsconfig:
        options: Options = {}
        pending, seen = [path], {path}
        while pending:
            current = pending.pop()
            document = self._layout.document(current, _jsonc)
            options = dict.fromkeys(field(current, document, "compilerOptions", dict), (current, document)) | options
            parents = [self._parent(current, name) for name in strings_in(document.get("extends"))]
            pending += [parent for parent in parents if parent and parent not in seen]
            seen.update(pending)
        return _settled(folder_of(path), options)

    def _parent(self, path: str, name: str) -> str | None:
        """The file that `extends` names. One from an outside package, or in a tool's hidden folder, is not known."""
        if name.startswith("."):
            target = joined(folder_of(path), name)
            if self._file(target) or re.search(r"(?:^|/)(?:node_modules|\.\w[^/]*)/", target):
                return self._file(target)
            raise broken(path, f"it extends {name}, which does not exist")
        package, inside = packages.split(name)
        home = self._packages.folder_named(package, folder_of(path))
        if home is None:
            return None
        exported = packages.mapped(self._packages.document(home).get("exports"), f"./{inside}".rstrip("/"), None)
        return next(filter(None, (self._file(joined(home, target)) for target in (*exported, inside))), None)


def _settled(own: str, options: Options) -> Tsconfig:
    def place(folder: str, name: str) -> str:
        return joined(own, name.removeprefix(_OWN_FOLDER)) if name.startswith(_OWN_FOLDER) else joined(folder, name)

    def folders(key: str) -> list[str]:
        path, document = options.get(key, ("", None))
        names = strings_in(field(path, document, "compilerOptions", dict).get(key))
        return [as_folder(place(folder_of(path), name)) for name in names]

    base_url, out_dir, root_dir = (next(iter(folders(key)), None) for key in ("baseUrl", "outDir", "rootDir"))
    path, document = options.get("paths", ("", None))
    anchor = folder_of(path) if base_url is None else base_url
    table = field(path, document, "compilerOptions.paths", dict)
    paths = {pattern: [place(anchor, name) for name in strings_in(names)] for pattern, names in table.items()}
    return Tsconfig(base_url, paths, folders("rootDirs"), out_dir, root_dir)
