"""Which release of a package a folder uses, where defaults and presets depend on that."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.folders import upwards
from ratchets.tool_settings.files import Files, read_table

_SECTIONS = {"package.json": ("devDependencies", "dependencies"), "pnpm-workspace.yaml": ("catalog",)}
_NUMBER = re.compile(r"[\^~>=v ]*(\d{1,4})(?:\.(\d{1,4}))?")


class Release(NamedTuple):
    major: int
    minor: int = 0

    @property
    def series(self) -> str:
        """The part of its number that a breaking change raises."""
        return str(self.major) if self.major else f"0.{self.minor}"


def release(files: Files, folder: str, package: str) -> Release | None:
    """The lowest that the nearest `package.json`, or pnpm catalog, allows."""
    for above in upwards(folder):
        for wanted in dependencies(files, above).get(package, []):
            if number := _NUMBER.match(wanted):
                return Release(int(number[1]), int(number[2] or 0))
    return None


@lru_cache(maxsize=256)
def dependencies(files: Files, folder: str) -> dict[str, list[str]]:
    """They are read past `files`, since a change to them alone is no change of settings."""
    found: dict[str, list[str]] = {}
    for name, keys in _SECTIONS.items():
        table = _table(files, folder + name)
        for listed in (table[key] for key in keys if isinstance(table.get(key), dict)):
            for package, wanted in listed.items():
                found.setdefault(package, []).append(str(wanted))
    return found


def _table(files: Files, path: str) -> dict[str, Any]:
    source = files.tree.source(path) if path in files.paths else None
    with suppress(Unmeasurable):
        return read_table(source) if source else {}
    return {}
