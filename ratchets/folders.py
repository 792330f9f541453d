"""Folders of the repository, from its root. A folder is `""` or ends with a slash."""

from collections import defaultdict
from collections.abc import Iterable, Iterator


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def paths_by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[name_of(path)].append(path)
    return by_name


def folders_holding(paths: Iterable[str]) -> set[str]:
    """Every folder that holds one of the paths, at any depth."""
    return {above for folder in set(map(folder_of, paths)) for above in upwards(folder)}


def upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it."""
    while folder:
        yield folder
        folder = folder_of(folder[:-1])
    yield ""
