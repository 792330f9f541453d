"""Folders of the repository, from its root. A folder is `""` or ends with a slash."""

from collections.abc import Iterator


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it."""
    while folder:
        yield folder
        folder = folder_of(folder[:-1])
    yield ""
