"""Which deleted file became which new one. Git's own detection has a limit, and misses untracked files."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from ratchets.fingerprints import squeeze

_COMMON = 32
"""A line that more files than this hold suggests none of them."""
_CANDIDATES = 8
_MOST_REFORMATTED = 500
"""Deleted files that are compared word by word, which takes several times the memory."""

Text = Callable[[str], str]


def detect(deleted: Mapping[str, str], added: Mapping[str, str], old_text: Text, new_text: Text) -> dict[str, str]:
    """Old path to new path, given each side's blob ids. Files pair once, the most alike first, if half alike."""
    renames: dict[str, str] = {}
    twins: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate((deleted, added)):
        for path in sorted(files, key=lambda path: path.split("/")[::-1]):
            twins[files[path]][side].append(path)
    for olds, news in twins.values():
        renames.update(_pair_twins(olds, news))
    taken = set(renames.values())
    for features in (_lines, _phrases):
        sources, targets = sorted(deleted.keys() - renames.keys()), sorted(added.keys() - taken)
        if not sources or not targets or (features is _phrases and len(sources) > _MOST_REFORMATTED):
            break
        before = {path: features(old_text(path)) for path in sources}
        for _, _, old, new in sorted(_similar(before, ((path, features(new_text(path))) for path in targets))):
            if old not in renames and new not in taken:
                renames[old] = new
                taken.add(new)
    return renames


def _pair_twins(olds: list[str], news: list[str]) -> dict[str, str]:
    """Among files with the same bytes, those with the same name pair first."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for new in reversed(news):
        by_name[_name(new)].append(new)
    pairs = {old: by_name[_name(old)].pop() for old in olds if by_name[_name(old)]}
    rest = [new for names in by_name.values() for new in names][::-1]
    return pairs | dict(zip((old for old in olds if old not in pairs), rest, strict=False))


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _lines(text: str) -> dict[int, int]:
    """The characters that a file has in each distinct line, by the line's hash, layout aside."""
    return {hash(line): len(line) * count for line, count in Counter(squeeze(text).split("\n")).items() if line}


def _phrases(text: str) -> dict[int, int]:
    """How often a file has each run of three words, which is the same after a formatter has broken every line."""
    words = re.findall(r"\w+", text)
    return Counter(map(hash, zip(words, words[1:], words[2:], strict=False)))


def _similar(
    olds: dict[str, dict[int, int]], news: Iterable[tuple[str, dict[int, int]]]
) -> list[tuple[float, int, str, str]]:
    sizes = {path: sum(lines.values()) for path, lines in olds.items()}
    holders: dict[int, tuple[str, ...]] = {}
    namesakes: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path, lines in olds.items():
        for depth in (1, 2, 3):
            namesakes[tuple(path.split("/")[-depth:])].append(path)
        alone = (path,)
        for line in lines:
            known = holders.get(line, ())
            if len(known) <= _COMMON:
                holders[line] = known + alone
    pairs = []
    for new, lines in news:
        votes = Counter(old for line in lines if len(found := holders.get(line, ())) <= _COMMON for old in found)
        candidates = {old for old, _ in votes.most_common(_CANDIDATES)}
        for depth in (1, 2, 3):
            candidates.update(namesakes.get(tuple(new.split("/")[-depth:]), [])[:_CANDIDATES])
        for old in candidates or islice(olds, _CANDIDATES):
            shared = sum(min(lines[line], olds[old][line]) for line in lines.keys() & olds[old].keys())
            likeness = shared / max(sizes[old], sum(lines.values()), 1)
            if likeness >= 0.5:
                pairs.append((-likeness, -len(set(old.split("/")) & set(new.split("/"))), old, new))
    return pairs
