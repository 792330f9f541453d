"""The requirements files of a snapshot: which belong to a folder, and what they install together."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ratchets.folders import folder_of, name_of
from ratchets.imports.layout import Layout, joined
from ratchets.imports.manifests import BrokenManifest
from ratchets.imports.python.requirements import RequirementsFile

_FOLDER = "requirements/"
_FOR_DEVELOPMENT = re.compile(r"(?<![a-z])(?:dev|develop|development|test|tests|testing|lint|docs?|ci)(?![a-z])")


class Installed(NamedTuple):
    names: list[str]
    folders: list[str]
    """Of local projects, as they are written. pip looks for them from the folder in which it runs."""


class _Reference(NamedTuple):
    path: str
    is_constraints: bool


class PipFiles:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """The files that are called `*requirements*`, or stand in `requirements/`, by the folder that they serve."""
        found: dict[str, list[str]] = {}
        for path in sorted(path for path in self._layout.paths if "requirements" in path):
            folder = folder_of(path)
            if not path.endswith((".txt", ".in")) or "constraint" in name_of(path):
                continue
            if f"/{folder}".endswith(f"/{_FOLDER}"):
                found.setdefault(folder.removesuffix(_FOLDER), []).append(path)
            elif "requirements" in name_of(path):
                found.setdefault(folder, []).append(path)
        return found

    def without_constraints(self, paths: list[str], folder: str) -> list[str]:
        """Less those that a file for run time names with `-c`.

        One for development says nothing by that: `dev.in` commonly keeps to the versions of `requirements.txt`.
        """
        constraints = set()
        for path in paths:
            if not is_for_development(path, folder):
                constraints.update(self._beside(path, self._file(path).constraints))
        return [path for path in paths if path not in constraints]

    def installed(self, paths: Iterable[str]) -> Installed:
        """What these files list, and those that they include. A file of constraints lists nothing, but may include."""
        found = Installed([], [])
        pending = [_Reference(path, is_constraints=False) for path in dict.fromkeys(paths)]
        seen = set(pending)
        while pending:
            path, is_constraints = pending.pop()
            file = self._file(path)
            if not is_constraints:
                found.names.extend(file.names)
                found.folders.extend(file.folders)
            more = self._referred_to(path, file) - seen
            seen |= more
            pending += sorted(more)
        return found

    def _referred_to(self, path: str, file: RequirementsFile) -> set[_Reference]:
        """A file of constraints need not be in the repository, since it declares nothing."""
        included = self._beside(path, file.included)
        for written, other in zip(file.included, included, strict=True):
            if other not in self._layout.paths:
                raise BrokenManifest(path, f"it includes {written}, which is no file of the repository")
        constraints = [other for other in self._beside(path, file.constraints) if other in self._layout.paths]
        return {_Reference(other, False) for other in included} | {_Reference(other, True) for other in constraints}

    def _beside(self, path: str, written: list[str]) -> list[str]:
        return [name if name.startswith("/") else joined(folder_of(path), name) for name in written]

    def _file(self, path: str) -> RequirementsFile:
        return self._layout.read(path, RequirementsFile)


def is_for_development(path: str, folder: str) -> bool:
    """By its name, from the project's folder."""
    return _FOR_DEVELOPMENT.search(path.removeprefix(folder)) is not None
