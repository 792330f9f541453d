"""Finds the folder to which a branch moved a whole package."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ratchets.folders import folder_of, name_of, upwards


class Move(NamedTuple):
    """Files that went from one folder to another."""

    files: int
    unchanged: int
    has_same_name: bool
    origin: str
    folder: str


def likeliest(moves: Iterable[Move], is_whole_package: Callable[[Move], bool]) -> dict[str, str]:
    """The new folder by the old one. Each folder is paired once."""
    moved: dict[str, str] = {}
    taken = set()
    for move in sorted(moves, key=_likelihood, reverse=True):
        if move.origin not in moved and move.folder not in taken and is_whole_package(move):
            moved[move.origin] = move.folder
            taken.add(move.folder)
    return moved


def _likelihood(move: Move) -> tuple[int, bool, int]:
    """Packages of one layout tie on their files. Then a name that stays says more than a setting that is copied."""
    return move.files, move.has_same_name, move.unchanged


def candidates(origins: set[str], deleted: Mapping[str, str], added: Mapping[str, str]) -> list[Move]:
    """`deleted` and `added` have blob ids. A file counts if its path from the one folder is that from the other."""
    by_rest: dict[str, list[str]] = defaultdict(list)
    for path in deleted:
        for origin in origins.intersection(upwards(folder_of(path))):
            by_rest[path.removeprefix(origin)].append(origin)
    files: Counter[tuple[str, str]] = Counter()
    unchanged: Counter[tuple[str, str]] = Counter()
    for path, blob in added.items():
        for folder in upwards(folder_of(path)):
            rest = path.removeprefix(folder)
            for origin in by_rest.get(rest, ()):
                files[origin, folder] += 1
                unchanged[origin, folder] += deleted[origin + rest] == blob
    return [
        Move(count, unchanged[origin, folder], _last_name(origin) == _last_name(folder), origin, folder)
        for (origin, folder), count in files.items()
    ]


def _last_name(folder: str) -> str:
    return name_of(folder.removesuffix("/"))
