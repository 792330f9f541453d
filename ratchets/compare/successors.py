"""Which function of the head is which function of the base. That goes by their code, and names only help."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ratchets.compare.edits import Edits, Texts
from ratchets.sites import Cell, Site

Phrase = str
"""Two words in a row. No formatter changes them, and unrelated code shares few."""

RANK = " #"
"""In a key, it stands between a name that several functions of a file have and the function's rank among them."""

_ALIKE = 0.5
"""The share of their phrases that two functions must have in common."""
_ALIKE_UNDER_ONE_NAME = 0.25
_SAME_WORDS = 0.8
"""The share of their words that will do as well. A renamed variable changes many phrases, and one word."""
_FAR_LONGER = 4
"""The words of a function that is this many times longer are not compared. It may have thousands of parts."""
_SAME_NAME, _SAME_OWN_NAME, _SAME_FILE, _SAME_RANK = 0.1, 0.1, 0.1, 0.001
"""What each adds to the likeness of a pair, so that an edited function goes before a copy of its old code."""
_MOST_HOLDERS = 16
"""A phrase that more functions have says nothing about which one it came from."""
_CANDIDATES = 3
_LONGEST = 200_000
"""The characters of a function by which it is known."""


class Pair(NamedTuple):
    old: Site
    new: Site


def phrases(code: str) -> Counter[Phrase]:
    words = (word[0] for word in re.finditer(r"\w+", code.lower()))
    return Counter(map(" ".join, pairwise(words)))


def plain_cell(edits: Edits, old: Site) -> Cell:
    """Where a function of the base stands if nothing happened to it but a rename of its file."""
    return edits.new_path(old.path), old.key


def changed(old: Sequence[Site], new: Sequence[Site], edits: Edits) -> tuple[list[Site], list[Site]]:
    """Of the touched files on both sides, the functions that do not have the same code under the same key."""
    old = [site for site in old if site.path in edits.touched]
    new = [site for site in new if site.path in edits.touched]
    same = {(plain_cell(edits, site), site.fingerprint) for site in old}
    same &= {((site.path, site.key), site.fingerprint) for site in new}
    return (
        [site for site in old if (plain_cell(edits, site), site.fingerprint) not in same],
        [site for site in new if ((site.path, site.key), site.fingerprint) not in same],
    )


def pair_up(old: Sequence[Site], new: Sequence[Site], edits: Edits, has_debt: Callable[[Site], bool]) -> list[Pair]:
    """The likest pairs go first, and no function is in two."""
    if not old or not new:
        return []
    likeness = _Likeness(old, new, edits)
    scores = {pair: likeness.score(pair) for pair in likeness.candidates()}
    taken_old: set[Site] = set()
    taken_new: set[Site] = set()
    pairs = []
    for pair in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[pair] and pair.old not in taken_old and pair.new not in taken_new:
            taken_old.add(pair.old)
            taken_new.add(pair.new)
            pairs.append(pair)
    successors = {pair.old: pair.new for pair in pairs if has_debt(pair.old)}
    with_debt = sorted(successors, key=position)
    return [pair for pair in pairs if likeness.holds_without(pair, _moved_out(pair, with_debt, successors))]


def _moved_out(pair: Pair, with_debt: list[Site], successors: dict[Site, Site]) -> list[Site]:
    """The old function's inner ones that took their allowance elsewhere."""
    return [inner for inner in inside(pair.old, with_debt) if not inside(pair.new, [successors[inner]])]


def inside(outer: Site, sites: list[Site]) -> list[Site]:
    """The functions that stand in another. `sites` are sorted by `position`."""
    first = bisect_right(sites, position(outer), key=position)
    last = bisect_left(sites, (outer.path, outer.end_line, outer.end_column), key=position)
    return sites[first:last]


def _name(site: Site) -> str:
    return site.key.partition(RANK)[0]


def _own_name(site: Site) -> str:
    """Without those of the classes and functions around it."""
    return _name(site).rpartition(".")[2]


class _Likeness:
    def __init__(self, old: Sequence[Site], new: Sequence[Site], edits: Edits) -> None:
        self._edits = edits
        self._old = {site: _known_by(edits.base, site) for site in sorted(old, key=position)}
        self._new = {site: _known_by(edits.head, site) for site in sorted(new, key=position)}

    def candidates(self) -> Iterator[Pair]:
        """The pairs that are worth a score. To try all would take the square of the functions."""
        new_path = self._edits.new_path
        yield from self._in_order(lambda site: (new_path(site.path), site.key))
        yield from self._in_order(lambda site: (new_path(site.path), _name(site)))
        yield from self._in_order(lambda site: (new_path(site.path), _own_name(site)))
        yield from self._in_order(lambda site: (new_path(site.path), site.fingerprint))
        yield from self._in_order(lambda site: site.fingerprint)
        yield from self._in_order(_name)
        yield from self._by_rare_phrases()

    def _in_order(self, identity: Callable[[Site], Hashable]) -> Iterator[Pair]:
        """Among the functions of one identity, the first old one with the first new one, and so on."""
        waiting: dict[Hashable, list[Site]] = defaultdict(list)
        for old in reversed(self._old):
            waiting[identity(old)].append(old)
        for new in self._new:
            if olds := waiting.get(identity(new)):
                yield Pair(olds.pop(), new)

    def _by_rare_phrases(self) -> Iterator[Pair]:
        holders: dict[Phrase, list[Site]] = defaultdict(list)
        for old, held in self._old.items():
            for phrase in held:
                holders[phrase].append(old)
        for new, held in self._new.items():
            votes: Counter[Site] = Counter()
            for phrase in held:
                if len(olds := holders.get(phrase, ())) <= _MOST_HOLDERS:
                    votes.update(olds)
            shares = {old: count / (len(held) + len(self._old[old])) for old, count in votes.items()}
            ranked = sorted(sorted(shares, key=position), key=shares.__getitem__, reverse=True)
            yield from (Pair(old, new) for old in ranked[:_CANDIDATES])

    def holds_without(self, pair: Pair, moved_out: list[Site]) -> bool:
        """Whether a pair is alike in more than these inner functions. If not, the new one is a copy of them."""
        if not moved_out:
            return True
        rest = phrases(self._edits.base.code_in(pair.old))
        for inner in moved_out:
            rest.subtract(phrases(self._edits.base.code_in(inner)))
        return self._score(pair, set(+rest)) > 0

    def score(self, pair: Pair) -> float:
        """Zero where they are two different functions."""
        return self._score(pair, self._old[pair.old])

    def _score(self, pair: Pair, old: set[Phrase]) -> float:
        new = self._new[pair.new]
        score = 2 * len(old & new) / max(len(old) + len(new), 1)
        is_in_same_file = self._edits.new_path(pair.old.path) == pair.new.path
        has_same_name = _name(pair.old) == _name(pair.new)
        if score < _ALIKE and not _is_rewritten(old, new, is_in_place=is_in_same_file and has_same_name):
            return 0
        if is_in_same_file:
            score += _SAME_FILE
        if _own_name(pair.old) == _own_name(pair.new):
            score += _SAME_OWN_NAME
        if has_same_name:
            score += _SAME_NAME
        if pair.old.key == pair.new.key:
            score += _SAME_RANK
        return score


def _known_by(texts: Texts, site: Site) -> set[Phrase]:
    return set(phrases(texts.code_in(site)[:_LONGEST]))


def position(site: Site) -> tuple[str, int, int]:
    return site.path, site.line, site.column


def _is_rewritten(old: set[Phrase], new: set[Phrase], is_in_place: bool) -> bool:
    """A function stays itself if it keeps nearly all of its words. In its file and under its name, less will do."""
    if is_in_place and len(old & new) >= _ALIKE_UNDER_ONE_NAME * min(len(old), len(new)):
        return True
    if max(len(old), len(new)) > _FAR_LONGER * min(len(old), len(new)):
        return False
    old_words = {word for phrase in old for word in phrase.split()}
    new_words = {word for phrase in new for word in phrase.split()}
    share = len(old_words & new_words) / max(len(old_words), len(new_words), 1)
    return share >= (_ALIKE if is_in_place else _SAME_WORDS)
