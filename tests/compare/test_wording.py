"""How each way of counting puts a result into words."""

import pytest

from ratchets.compare.causes import Cause
from ratchets.compare.counting.amounts import Figure, Size
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.bounded import Bounded
from ratchets.compare.counting.names import DistinctNames
from ratchets.compare.counting.sites import ByMessage, Floor, OnlyAsChange, OverScope
from ratchets.compare.results import Result
from ratchets.compare.tallying import cell_counts
from ratchets.sites import Site
from tests.compare.support import cell

SITE = Site("a.py", "k", detail="turns a check off")
FROZEN = "; frozen"


def result(counting, name, current, allowed, causes=None, site=None):
    counts = cell_counts(counting, cell(name), [], [site] if site else [])
    return Result("growth", counts, current, allowed, site, causes or {})


@pytest.mark.parametrize(
    ("allowed", "causes", "words"),
    [
        (0, {}, "0 allowed"),
        (3, {Cause.BASE: 3}, "3 allowed"),
        (3, {Cause.BASE: 1, Cause.BASELINE: 2}, "3 allowed"),
        (3, {Cause.BASE: 1, Cause.MOVED: 1}, "3 allowed"),
        (2, {Cause.BASE: 1, Cause.MOVED: 1}, "2 allowed: 1 at the base and 1 moved here"),
        (2, {Cause.BASE: 3, Cause.MOVED: -1}, "2 allowed: 3 at the base, less 1 moved away"),
        (2, {Cause.NARROWED: 1, Cause.ACCEPTED: 1}, "2 allowed: 1 from narrowing and 1 accepted"),
        (
            0,
            {Cause.BASE: 2, Cause.EXEMPTED: -1, Cause.SWAPPED: -1},
            "0 allowed: 2 at the base, less 1 now exempt and 1 paid, which buys no other",
        ),
    ],
)
def test_causes_are_given_unless_the_base_or_the_cap_says_it_all(allowed, causes, words):
    assert Counting().limit(result(Counting(), "a.py k", 9, allowed, causes)) == words


def test_sites():
    way = Counting()
    found = result(way, "a.py k", 1200, 2, {Cause.BASE: 1200}, SITE)
    assert way.growth(found, "cast", FROZEN) == "new cast (1,200 in this file, 2 allowed; frozen)"
    assert way.excess(found, has_base=True) == "k at 1,200, as at the base; the cap is 2"
    assert way.excess(found, has_base=False) == "k at 1,200, and the cap is 2"
    assert way.untrue(found, "k.toml") == "k at 1,200, but k.toml has 2"
    assert way.raised(found, "k.toml") == "k.toml has k at 1,200, and may have 2"
    assert way.accepted(found) == "k at 1,200"
    assert way.in_files(1, 3) == "in 1 of 3 files"
    assert way.origin(result(way, "a.py k", 1, 0)) == "none at the base"


def test_only_a_site_is_said_to_be_stretched():
    way, causes = Counting(), {Cause.BASE: 1, Cause.STRETCHED: -1}
    figures = "(1 in this file, 0 allowed: 1 at the base, less 1 stretched)"
    stretched = result(way, "a.py k", 1, 0, causes, SITE)
    assert way.growth(stretched, "block", "") == f"block now silences old code too {figures}"
    assert way.growth(stretched._replace(site=None), "block", "") == f"new block {figures}"


def test_sites_over_the_scope():
    way = OverScope(lambda cell: 1)
    assert way.growth(result(way, "k", 2, 1), "name", "") == "new name (2 in all, 1 allowed)"


def test_a_floor_shows_its_counts_without_their_sign():
    way = Floor()
    found = result(way, "a.py k", -1, -2)
    assert way.growth(found, "assertion", FROZEN) == "lost assertion (1 in this file, at least 2 needed; frozen)"
    assert way.untrue(found, "k.toml") == "k at 1, but k.toml has 2"


def test_another_tools_findings():
    way = ByMessage()
    first = result(way, "a.py E1", 1, 0)
    assert way.growth(first, "E1", "") == "new E1"
    assert way.growth(first, "E1", FROZEN) == "new E1 (1 such in this file, 0 allowed; frozen)"
    assert way.growth(result(way, "a.py E1", 2, 1), "E1", "") == "new E1 (2 such in this file, 1 allowed)"
    assert way.in_files(2, 9) == "in 2 files"


@pytest.mark.parametrize(("message", "held"), [("", "`E1` at 2"), ("bad: worse", "`E1: bad: worse` at 2")])
def test_a_findings_key_holds_its_message(message, held):
    way = ByMessage()
    place = way.cell_of(Site("a.py", "E1", message=message))
    assert (way.shown_key(place[1]), way.message_in(place[1])) == ("E1", message)
    assert way.held(Result("stale", cell_counts(way, place, [], []), 2, 3)) == held


def test_a_change_speaks_for_itself():
    way = OnlyAsChange()
    found = result(way, "a.py k", 1, 0, site=SITE)
    assert way.growth(found, "turns a check off", FROZEN) == "turns a check off; frozen"
    assert (way.accepted(found), way.accepted(result(way, "a.py k", 0, 0))) == ("turns a check off", "k")


@pytest.mark.parametrize(("cap", "aside"), [(None, ""), (0, ""), (1, " (the cap is 1)"), (8, "")])
def test_a_size_names_its_cap_where_more_is_allowed(cap, aside):
    way = Size("lines", lambda cell: cap)
    assert way.growth(result(way, "a.py lines", 9, 8), "", FROZEN) == f"9 lines, 8 allowed; frozen{aside}"


def test_a_figure_says_which_way_is_better():
    higher, lower = Figure(None, abs, is_higher_better=True), Figure(None, abs, is_higher_better=False)
    assert higher.growth(result(higher, "a.json covered", -79.5, -80), "", "") == "covered is 79.5, at least 80 needed"
    assert lower.growth(result(lower, "a.json seconds", 2.5, 2.0), "", "") == "seconds is 2.5, 2 allowed"


def test_names():
    way = DistinctNames(0)
    found = result(way, "HOME", 3, 2)
    assert way.growth(found, "HOME", FROZEN) == "new HOME (3 in all, 2 allowed; frozen)"
    assert way.untrue(result(way, "HOME", 0, 1), "k.toml") == "k.toml lists HOME, which is gone"
    assert way.untrue(result(way, "HOME", 1, 0), "k.toml") == "k.toml lacks HOME"
    assert (way.raised(found, "k.toml"), way.accepted(found)) == ("k.toml adds HOME", "HOME")
    assert (way.budget(), DistinctNames(4).budget()) == (None, 4)
    in_buckets = DistinctNames(0, str.lower)
    assert in_buckets.growth(result(in_buckets, "HOME", 3, 2), "HOME", "") == "new HOME (3 in home, 2 allowed)"


def test_a_shortfall_is_shown_as_what_was_found():
    way = Bounded(Counting(), 5, 7, "ratchet.toml")
    found = result(way, "min", 3, 1)
    assert way.growth(found, "", FROZEN) == "2 found in the rule's scope, and at least 4 wanted; frozen"
    assert way.excess(found, has_base=False) == "2 found in the rule's scope, and at least 5 wanted"
    assert way.untrue(found, "k.toml") == "2 found, but k.toml records a shortfall that leaves 4"
    assert way.fix(found) == "restore what is missing"


def test_a_surplus_is_shown_as_it_is():
    way = Bounded(Counting(), 5, 7, "ratchet.toml")
    found = result(way, "max", 9, 8)
    assert way.growth(found, "", "") == "9 found in the rule's scope, and at most 8 wanted"
    assert way.excess(found, has_base=True) == "9 found in the rule's scope, and at most 7 wanted, as at the base"
    assert way.untrue(found, "k.toml") == "max at 9, but k.toml has 8"
    assert way.fix(found) is None


@pytest.mark.parametrize(
    ("way", "one", "many"),
    [
        (Counting(), "site", "sites"),
        (ByMessage(), "finding", "findings"),
        (DistinctNames(0), "name", "names"),
        (Size("lines", lambda cell: 5), "line above the cap", "lines above the cap"),
        (Size("bytes", lambda cell: 0), "byte", "bytes"),
    ],
)
def test_what_debt_is_a_number_of(way, one, many):
    assert (way.debt_word(1), way.debt_word(2)) == (one, many)
