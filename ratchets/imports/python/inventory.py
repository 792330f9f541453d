"""The files and folders of a snapshot that Python can import."""

from collections.abc import Collection
from functools import cached_property

from ratchets.folders import folder_of, name_of, upwards
from ratchets.imports.memo import Memo
from ratchets.imports.python.files import COMPILED_ENDINGS, MODULE_ENDINGS


class Inventory:
    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths
        self.file_of = Memo(self._file_of)
        """By a path without its ending: the file of the package or module there."""

    def is_package(self, folder: str) -> bool:
        return folder + "__init__.py" in self._paths or folder + "__init__.pyi" in self._paths

    def has(self, root: str, name: str) -> bool:
        """Whether a folder holds a module, a package or a namespace package of that name."""
        return bool(self.file_of[root + name]) or f"{root}{name}/" in self.folders

    @cached_property
    def modules(self) -> list[str]:
        return [path for path in self._paths if path.endswith(MODULE_ENDINGS)]

    @cached_property
    def folders(self) -> set[str]:
        """Those with modules in or below them."""
        direct = set(map(folder_of, self.modules))
        return {up for folder in direct for up in upwards(folder)}

    def _file_of(self, stem: str) -> str | None:
        for ending in ("/__init__.py", ".py", "/__init__.pyi", ".pyi"):
            if stem + ending in self._paths:
                return stem + ending
        return self._compiled.get(stem)

    @cached_property
    def _compiled(self) -> dict[str, str]:
        built = (path for path in self.modules if path.endswith(COMPILED_ENDINGS))
        return {folder_of(path) + stem_of(path): path for path in built}


def stem_of(path: str) -> str:
    """`fast` for `app/fast.cpython-313-darwin.so`."""
    return name_of(path).partition(".")[0]
