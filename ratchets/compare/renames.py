"""Which deleted file became which new one. Git's own detection has a limit, and misses untracked files."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from ratchets.fingerprints import squeeze
from ratchets.folders import name_of

_COMMON = 32
"""A line that more files than this hold suggests none of them."""
_CANDIDATES = 8
_MOST_REFORMATTED = 500
"""Deleted files that are compared word by word, which takes several times the memory."""

Text = Callable[[str], str]
_Features = dict[int, int]
"""How much of a file each of its distinct parts makes up, by the part's hash."""


class _Pair(NamedTuple):
    """Sorts the best first: the most alike, and then those whose paths have the most in common."""

    unlikeness: float
    unrelatedness: int
    old: str
    new: str


def detect(deleted: Mapping[str, str], added: Mapping[str, str], old_text: Text, new_text: Text) -> dict[str, str]:
    """Old path to new path, given each side's blob ids. Files pair once, the most alike first, if half alike."""
    renames = _identical(deleted, added)
    for features in (_lines, _phrases):
        sources = sorted(deleted.keys() - renames.keys())
        targets = sorted(added.keys() - set(renames.values()))
        if not sources or not targets or (features is _phrases and len(sources) > _MOST_REFORMATTED):
            break
        index = _DeletedFiles({path: features(old_text(path)) for path in sources})
        pairs = [pair for path in targets for pair in index.alike(path, features(new_text(path)))]
        renames |= _best_first(pairs)
    return renames


def _best_first(pairs: list[_Pair]) -> dict[str, str]:
    renames: dict[str, str] = {}
    taken = set()
    for pair in sorted(pairs):
        if pair.old not in renames and pair.new not in taken:
            renames[pair.old] = pair.new
            taken.add(pair.new)
    return renames


def _identical(deleted: Mapping[str, str], added: Mapping[str, str]) -> dict[str, str]:
    new_paths = _by_blob(added)
    renames: dict[str, str] = {}
    for blob, old_paths in _by_blob(deleted).items():
        renames |= _pair_twins(old_paths, new_paths.get(blob, []))
    return renames


def _by_blob(files: Mapping[str, str]) -> dict[str, list[str]]:
    """Paths are sorted from their ends, so that twins in moved folders line up."""
    paths = defaultdict(list)
    for path in sorted(files, key=lambda path: path.split("/")[::-1]):
        paths[files[path]].append(path)
    return paths


def _pair_twins(old_paths: list[str], new_paths: list[str]) -> dict[str, str]:
    """Among files with the same bytes, those with the same name pair first."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for new in reversed(new_paths):
        by_name[name_of(new)].append(new)
    pairs = {old: by_name[name_of(old)].pop() for old in old_paths if by_name[name_of(old)]}
    taken = set(pairs.values())
    other_old = [old for old in old_paths if old not in pairs]
    other_new = [new for new in new_paths if new not in taken]
    return pairs | dict(zip(other_old, other_new, strict=False))


def _endings(path: str) -> list[tuple[str, ...]]:
    """The file's name alone, with its folder, and with two."""
    parts = tuple(path.split("/"))
    return [parts[-1:], parts[-2:], parts[-3:]]


def _lines(text: str) -> _Features:
    """The characters that a file has in each distinct line, layout aside."""
    return {hash(line): len(line) * count for line, count in Counter(squeeze(text).split("\n")).items() if line}


def _phrases(text: str) -> _Features:
    """How often a file has each run of three words, which is the same after a formatter has broken every line."""
    words = re.findall(r"\w+", text)
    return Counter(map(hash, zip(words, words[1:], words[2:], strict=False)))


class _DeletedFiles:
    """An index, so that a new file is compared with a few likely sources and not with all."""

    def __init__(self, files: dict[str, _Features]) -> None:
        self._files = files
        self._sizes = {path: sum(features.values()) for path, features in files.items()}
        self._holders: dict[int, tuple[str, ...]] = {}
        self._namesakes: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path, features in files.items():
            for ending in _endings(path):
                self._namesakes[ending].append(path)
            alone = (path,)
            for feature in features:
                known = self._holders.get(feature, ())
                if len(known) <= _COMMON:
                    self._holders[feature] = known + alone

    def alike(self, new: str, features: _Features) -> Iterator[_Pair]:
        size = sum(features.values())
        for old in self._candidates(new, features):
            old_features = self._files[old]
            shared = sum(min(features[part], old_features[part]) for part in features.keys() & old_features.keys())
            likeness = shared / max(self._sizes[old], size, 1)
            if likeness >= 0.5:
                common_names = set(old.split("/")) & set(new.split("/"))
                yield _Pair(-likeness, -len(common_names), old, new)

    def _candidates(self, new: str, features: _Features) -> set[str]:
        votes: Counter[str] = Counter()
        for feature in features:
            holders = self._holders.get(feature)
            if holders and len(holders) <= _COMMON:
                votes.update(holders)
        candidates = {old for old, _ in votes.most_common(_CANDIDATES)}
        for ending in _endings(new):
            candidates.update(self._namesakes.get(ending, [])[:_CANDIDATES])
        return candidates or set(islice(self._files, _CANDIDATES))
