"""Law 3: a wide suppression may be narrowed in place."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.cells import Counts
from ratchets.sites import Cell, Site

_CoversByPlace = dict[tuple[str, Hashable], list[Site]]


def is_within(key: str, cover: str) -> bool:
    """`noqa:` covers `noqa:E501`, and `max<=50` covers `max=40`. Any other cover holds its own key alone."""
    if cover.endswith(":"):
        return key.startswith(cover)
    name, has_bound, bound = cover.rpartition("<=")
    if not has_bound:
        return key == cover
    value = key.removeprefix(f"{name}=")
    return value.isdecimal() and bound.isdecimal() and float(value) <= float(bound)


def narrowing(allowance: Allowance) -> list[Credit]:
    """An added site may stand in the place of a cover that is gone: one site of each key for each cover."""
    covers = _gone_covers(allowance.counts)
    if not covers:
        return []
    credits: list[Credit] = []
    for changed in allowance.counts.changed:
        credits += _in_place_of_covers(changed.cell, allowance.unexplained(changed.cell), covers)
    return credits


def _gone_covers(counts: Counts) -> _CoversByPlace:
    """The base's covers that are neither still in their file nor moved to another."""
    old = [site._replace(path=counts.edits.new_path(site.path)) for site in counts.base_sites if site.covers]
    new = [site for site in counts.head_sites if site.covers]
    left_file = Counter(map(_in_file, old)) - Counter(map(_in_file, new))
    left_scope = Counter(map(_anywhere, old)) - Counter(map(_anywhere, new))
    covers: _CoversByPlace = defaultdict(list)
    for cover in old:
        has_moved = bool(cover.fingerprint) and not left_scope[_anywhere(cover)]
        if left_file[_in_file(cover)] and not has_moved:
            left_file[_in_file(cover)] -= 1
            for place in _places(cover):
                covers[place].append(cover)
    return covers


def _in_file(site: Site) -> tuple[str, str, str]:
    return site.path, site.key, site.fingerprint


def _anywhere(site: Site) -> tuple[str, str]:
    return site.key, site.fingerprint


def _places(site: Site) -> list[tuple[str, Hashable]]:
    """On the same code or, where that was edited too, between the same two lines."""
    if not site.fingerprint:
        return [(site.path, "")]
    return [(site.path, site.fingerprint), (site.path, site.context[1:])]


def _in_place_of_covers(cell: Cell, sites: list[Site], covers: _CoversByPlace) -> Iterator[Credit]:
    untried: dict[tuple[str, Hashable], Iterator[Site]] = {}
    used: set[Site] = set()
    for site in sites:
        for place in [*_places(site), (site.path, "")]:  # What silenced the whole file covers any place in it.
            candidates = untried.setdefault(place, iter(covers.get(place, ())))
            cover = next((found for found in candidates if found not in used and is_within(site.key, found.key)), None)
            if cover:
                used.add(cover)
                yield Credit(cell, 1, Cause.NARROWED, explains=site)
                break
