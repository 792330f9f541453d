"""Which site of the head is which site of the base."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from ratchets.compare.diff import Diff, Hunk
from ratchets.compare.edits import Edits
from ratchets.sites import Site

T = TypeVar("T", bound=Hashable)

_SMALL_HUNK = 8
"""Up to this many lines, whatever replaces a site is taken for an edit of it. In a larger hunk it must look alike."""
_CANDIDATES = 8
"""The old sites of a hunk that a new one is compared with."""
_TELLING_WORDS = 5
"""From this many shared words on, a line that is much like one that went is that line, wherever it stands."""
_LONGEST_LINE = 1000
_COMMENT = r"(?:^|\s)(?:#|//).*|/\*.*?(?:\*/|$)"


class Unpaired(NamedTuple):
    """The sites of each side that have no partner on the other."""

    old: list[Site]
    new: list[Site]


def beyond(items: Sequence[T], others: Sequence[T], identity: Callable[[T], Hashable] = lambda item: item) -> list[T]:
    """The items that are left, in order, when each of the others has taken the first that is like it."""
    if not items or not others:
        return list(items)
    return beyond_marks(items, list(map(identity, items)), list(map(identity, others)))


def beyond_marks(items: Sequence[T], marks: Sequence[Hashable], other_marks: Sequence[Hashable]) -> list[T]:
    partners = Counter(other_marks)
    left = []
    for item, mark in zip(items, marks, strict=True):
        if partners.get(mark):
            partners[mark] -= 1
        else:
            left.append(item)
    return left


def _pair_by(sites: Unpaired, old_marks: Sequence[Hashable], new_marks: Sequence[Hashable]) -> Unpaired:
    return Unpaired(beyond_marks(sites.old, old_marks, new_marks), beyond_marks(sites.new, new_marks, old_marks))


_SAME_SITE: tuple[Callable[[Site], Hashable], ...] = (
    lambda site: (site.fingerprint, site.context),
    lambda site: (site.fingerprint, site.context[0]),
    lambda site: site.fingerprint,
)
"""For twins that the diff does not settle: between the same two lines, then on the same line, then anywhere."""


def changed_sites(old: list[Site], new: list[Site], edits: Edits) -> Unpaired:
    """The sites that went and those that came. Among twins, the diff says which one is old."""
    if not old or not new:
        return Unpaired(old, new)
    old_counts = Counter(site.fingerprint for site in old)
    new_counts = Counter(site.fingerprint for site in new)
    if old_counts == new_counts:
        return Unpaired([], [])
    differing = {mark for mark, _ in old_counts.items() ^ new_counts.items()}
    sites = Unpaired(_with_fingerprints(old, differing), _with_fingerprints(new, differing))
    has_twins = bool(differing & old_counts.keys() & new_counts.keys())
    return _pair_twins(sites, edits) if has_twins else sites


def _with_fingerprints(sites: list[Site], wanted: set[str]) -> list[Site]:
    return [site for site in sites if site.fingerprint in wanted]


def _pair_twins(sites: Unpaired, edits: Edits) -> Unpaired:
    old_places = [(site.fingerprint, edits.new_path(site.path), site.line) for site in sites.old]
    new_places = [(site.fingerprint, site.path, edits.old_line(site.path, site.line)) for site in sites.new]
    sites = _pair_by(sites, old_places, new_places)
    for identity in _SAME_SITE:
        sites = _pair_by(sites, list(map(identity, sites.old)), list(map(identity, sites.new)))
    return sites


def not_edited_in_place(sites: Unpaired, edits: Edits) -> Unpaired:
    """The sites that are left when each new one that is an edit of an old one has taken it."""
    if not sites.old or not sites.new:
        return sites
    by_hunk: dict[tuple[str, Hunk], list[Site]] = defaultdict(list)
    for site in reversed(sites.old):
        path = edits.new_path(site.path)
        if path in edits.touched:
            by_hunk[path, edits.diff(path).hunk_of_old(site.line)].append(site)
    originals, others = [], []
    for site in sites.new:
        original = _take_original(site, by_hunk, edits)
        if original:
            originals.append(original)
        else:
            others.append(site)
    return _not_moved_and_edited(Unpaired(beyond(sites.old, originals), others), edits)


def _not_moved_and_edited(sites: Unpaired, edits: Edits) -> Unpaired:
    """The sites that are left when each that moved within its file, and was edited a little, has taken its original."""
    if len(sites.old) > _CANDIDATES or len(sites.new) > _CANDIDATES:
        return sites
    waiting, others = list(sites.old), []
    for new in sites.new:
        original = next((old for old in waiting if _is_moved_edit(old, new, edits)), None)
        if original:
            waiting.remove(original)
        else:
            others.append(new)
    return Unpaired(waiting, others)


def _is_moved_edit(old: Site, new: Site, edits: Edits) -> bool:
    """A comment that goes from one old line to another like it is none: there, the code has not changed."""
    if new.path not in edits.touched or edits.new_path(old.path) != new.path:
        return False
    diff = edits.diff(new.path)
    old_code, new_code = _code_at(diff.old, old.line), _code_at(diff.new, new.line)
    old_words, new_words = _words(old_code), _words(new_code)
    shared = len(old_words & new_words)
    if shared < _TELLING_WORDS or 4 * shared < 3 * max(len(old_words), len(new_words)):
        return False
    return not _holds(diff.new, old_code) and not _holds(diff.old, new_code)


def _holds(lines: list[str], code: str) -> bool:
    return any(line.startswith(code) and _without_comments(line) == code for line in lines)


def _take_original(new: Site, by_hunk: dict[tuple[str, Hunk], list[Site]], edits: Edits) -> Site | None:
    """Each list of `by_hunk` has the old sites that are not yet taken, the first one last."""
    if new.path not in edits.touched:
        return None
    diff = edits.diff(new.path)
    hunk = diff.hunk_of_new(new.line)
    waiting = by_hunk.get((new.path, hunk), [])
    for index in reversed(range(len(waiting))[-_CANDIDATES:]):
        if _is_edit(waiting[index], new, diff, hunk):
            return waiting.pop(index)
    return None


def _is_edit(old: Site, new: Site, diff: Diff, hunk: Hunk) -> bool:
    if old.line >= len(diff.old) or new.line >= len(diff.new):
        return False
    old_text, new_text = diff.old[old.line], diff.new[new.line]
    if len(hunk.old) > _SMALL_HUNK or len(hunk.new) > _SMALL_HUNK:
        return _look_alike(_code_at(diff.old, old.line), _code_at(diff.new, new.line))
    other_old = [diff.old[line] for line in hunk.old if line != old.line]
    other_new = [diff.new[line] for line in hunk.new if line != new.line]
    return not _is_extended(other_new, old_text, new_text) and not _is_extended(other_old, new_text, old_text)


def _is_extended(lines: list[str], text: str, partner: str) -> bool:
    """Whether `text` is one of the lines with a comment added, and so is not an edit of its partner.

    A comment that goes from `a()  # x` to a neighbouring `b()` leaves `a()` behind.
    """
    for line in lines:
        gained_comment = text.startswith(f"{line} ") and _without_comments(text) == _without_comments(line)
        if gained_comment and re.search(r"\w", line) and not partner.startswith(line):
            return True
    return False


def _look_alike(old_code: str, new_code: str) -> bool:
    """Whether more than half of the words of the shorter line are in the other."""
    old_words, new_words = _words(old_code), _words(new_code)
    return 2 * len(old_words & new_words) > min(len(old_words), len(new_words))


def _code_at(lines: list[str], line: int) -> str:
    """A site's line without comments, which all suppressions of a key share.

    A comment on a line of its own is about the code below, and one after a closing bracket about the code above.
    """
    own = _without_comments(lines[line]) if line < len(lines) else ""
    if _words(own):
        return own
    is_closer = own.startswith((")", "]", "}"))
    nearby = reversed(lines[max(line - _SMALL_HUNK, 0) : line]) if is_closer else lines[line + 1 : line + _SMALL_HUNK]
    return next((code for code in map(_without_comments, nearby) if _words(code)), "")


def _without_comments(line: str) -> str:
    return re.sub(_COMMENT, "", line[:_LONGEST_LINE]).strip()


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))
