"""Folders of the repository, from its root. A folder is `""` or ends with a slash."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping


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


def below(folder: str, sorted_paths: list[str]) -> list[str]:
    """The paths in a folder other than the root, at any depth."""
    first_after = folder[:-1] + chr(ord("/") + 1)
    return sorted_paths[bisect_left(sorted_paths, folder) : bisect_left(sorted_paths, first_after)]


def upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it."""
    while folder:
        yield folder
        folder = folder_of(folder[:-1])
    yield ""


class FolderMoves:
    """Where the folders that a branch added came from."""

    def __init__(
        self, renames: Mapping[str, str], base_folders: Collection[str], head_folders: Collection[str]
    ) -> None:
        """`renames` maps the old path of each renamed file to its new one."""
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for old_path, new_path in sorted(renames.items()):
            for old, new in zip(upwards(folder_of(old_path)), upwards(folder_of(new_path)), strict=False):
                if new not in base_folders:
                    votes[new][old] += 1
        self.sources = {new: olds.most_common(1)[0][0] for new, olds in votes.items()}
        """For each new folder, the one from which most of its renamed files came."""
        self.old_names = {new: old for new, old in self.sources.items() if old not in head_folders}
        """A folder was renamed if its source is gone."""

    def place_at_base(self, path: str) -> str:
        """Where a file or a folder would have been, given that it or a folder above it may have been renamed."""
        for folder in upwards(folder_of(path)):
            if folder in self.old_names:
                return self.old_names[folder] + path.removeprefix(folder)
        return path
