"""What sets the ways of counting apart."""

import pytest

from ratchets.compare.causes import Cause
from ratchets.compare.counting.amounts import Figure, Size, TotalSize
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.bounded import Bounded
from ratchets.compare.counting.names import DistinctNames
from ratchets.compare.counting.sites import ByMessage, Floor, OnlyAsChange, OverScope
from ratchets.compare.inputs import BaseSide
from ratchets.compare.tallying import head_counts
from ratchets.sites import Site
from tests.compare.support import NEW, OLD, cell, measured, named, record, recorded, sites


def exact(allowed):
    return 0


def amount(path, weight):
    return [Site(path, "k", weight=weight)]


def names(*keys):
    return [Site("a.py", key) for key in keys]


def test_a_cap_is_free_in_each_file_and_what_is_above_it_is_entered_whole():
    old = sites("a.py", "abc")
    branch = measured(Counting(2), old, old + sites("b.py", "de"), baseline=recorded(), is_base_complete=False)
    assert (branch.figures, branch.entries) == ({}, {"a.py k": 3})
    assert measured(Counting(), [], sites("a.py", "a")).figures == {"a.py": (1, 0)}


def test_over_the_scope_files_share_one_count():
    way, old = OverScope(lambda cell: 1), sites("a.py", "ab")
    assert measured(way, old, sites("a.py", "a") + sites("b.py", "c")).figures == {}
    assert measured(way, old, old + sites("b.py", "c")).growth == ["b.py:1"]


def test_a_total_size_grows_as_one_and_is_reported_at_its_largest_file():
    way, old = TotalSize("k", lambda cell: 0), amount("a", 5) + amount("b", 5)
    assert measured(way, old, amount("a", 1) + amount("b", 9)).figures == {}
    branch = measured(way, old, amount("a", 1) + amount("b", 10))
    assert (branch.growth, branch.figures) == (["b:1"], {"": (11, 10)})


@pytest.mark.parametrize(
    ("is_higher_better", "figure", "figures"),
    [(True, 79, {}), (True, 78.5, {"a": (-78.5, -80)}), (False, 81, {}), (False, 81.5, {"a": (81.5, 80)})],
)
def test_a_figure_may_get_worse_by_its_tolerance(is_higher_better, figure, figures):
    way = Figure(None, lambda allowed: allowed / 80, is_higher_better)
    assert measured(way, amount("a", 80), amount("a", figure)).figures == figures


def test_the_noise_of_fractions_is_not_growth():
    way, old, new = Figure(None, exact, False), amount("a", 0.3), amount("a", 0.1 + 0.2)
    assert measured(way, old, new, baseline=recorded({"a k": 0.3})).codes == []
    assert measured(way, new, old, baseline=recorded({"a k": 0.1 + 0.2})).codes == []


def test_a_size_has_no_tolerance_by_default():
    assert measured(Size("k", lambda cell: 0), amount("a", 5), amount("a", 6)).figures == {"a": (6, 5)}


def test_one_message_does_not_pay_for_another():
    old, new = sites("a.py", "x", message="one"), sites("a.py", "y", message="another")
    assert measured(ByMessage(), old, new).codes == ["growth a.py k: another"]


def test_nor_does_a_finding_elsewhere_in_the_file():
    old, new = sites("a.py", "x"), [Site("a.py", "k", 20, fingerprint="y")]
    assert measured(ByMessage(), old, new).growth == ["a.py:20"]


def test_a_finding_whose_message_changes_keeps_its_allowance_and_its_record():
    old, new = sites("a.py", "x", message="one"), sites("a.py", "x", message="another")
    written = record(OLD, "a.py k", 1)._replace(cell=("a.py", "k: one"))
    branch = measured(ByMessage(), old, new, baseline=recorded({}, written))
    assert (branch.growth, branch.entries, branch.records) == ([], {}, [("old", "a.py k: another", 1, 0)])


def test_a_new_record_serves_its_own_message_first_and_then_others_of_its_rule_and_file():
    new = sites("a.py", "x", message="a") + sites("a.py", "y", message="b") + sites("b.py", "z", message="a")
    for added, codes in (
        (1, ["growth a.py k: a", "growth b.py k: a", "accepted a.py k: b"]),
        (3, ["growth b.py k: a", "accepted a.py k: a", "accepted a.py k: b"]),
    ):
        written = record(NEW, "a.py k", added)._replace(cell=("a.py", "k: b"))
        assert measured(ByMessage(), [], new, head_baseline=recorded({}, written)).codes == codes


def test_the_record_of_a_change_stays_as_long_as_its_file():
    baseline = recorded({}, record(OLD, "a.py k", 1), record(OLD, "gone.py k", 1))
    branch = measured(OnlyAsChange(), [], sites("a.py", "x", "other"), baseline=baseline, is_kept=False)
    assert branch.records == [("old", "a.py k", 1, 0)]


@pytest.mark.parametrize("way", [Floor(), OnlyAsChange()])
def test_some_counts_are_never_too_high_by_themselves(way):
    assert measured(way, sites("a.py", "xy"), sites("a.py", "xy")).codes == []


@pytest.mark.parametrize(
    ("way", "new", "kept"),
    [
        (Counting(), "abc", ["new", "old"]),
        (OnlyAsChange(), "abc", ["new"]),
        (Floor(), "a", ["new"]),
        (Size("k", lambda cell: 0), "abc", ["new"]),
    ],
)
def test_for_an_amount_a_new_record_replaces_the_older_ones_of_its_cell(way, new, kept):
    other = sites("b.py", "z")
    baseline = recorded({}, record(OLD, "a.py k", 1), record(OLD, "b.py k", 1))
    branch = measured(way, sites("a.py", "ab") + other, sites("a.py", new) + other, baseline=baseline, is_kept=False)
    places = [(reason, place) for reason, place, _, _ in branch.accepted().records]
    assert places == [*((reason, "a.py k") for reason in kept), ("old", "b.py k")]


def test_each_bucket_of_names_has_its_own_budget():
    way = DistinctNames({"a": 2}, lambda name: name[0])
    assert measured(way, [], names("a1", "a2", "a2", "b1")).codes == ["growth b1"]
    branch = measured(way, names("b1"), names("a1", "a2", "a3"))
    assert (len(branch.growth), branch.figures) == (3, {"": (3, 2)})


def test_a_name_that_two_branches_accepted_is_recorded_once():
    baseline = recorded({}, record(OLD, "A", 1), record(NEW, "A", 1))
    assert measured(DistinctNames(0), names("A"), names("A"), baseline=baseline).codes == []


def test_a_total_counts_each_name_once_and_no_exempt_site():
    found = [*names("A", "A", "B"), Site("a.py", "C", exemption="needed")]
    assert (Counting().total(found), DistinctNames(0).total(found)) == (3, 2)
    assert Bounded(DistinctNames(0), 5, None, "ratchet.toml").total(found) == 2


@pytest.mark.parametrize(
    ("most", "found", "counts"),
    [(None, "", {"min": 2}), (None, "AA", {"min": 1}), (None, "AB", {}), (3, "ABC", {"max": 3})],
)
def test_bounds_count_as_the_kind_does(most, found, counts):
    way = Bounded(DistinctNames(0), 2, most, "ratchet.toml")
    assert named({each.cell: each.current for each in head_counts(way, names(*found))}) == counts


def test_a_shortfall_is_mentioned_once_even_where_it_is_recorded():
    way, one = Bounded(Counting(), 2, None, "ratchet.toml"), names("A")
    (result,) = measured(way, one, one, baseline=recorded({"min": 1})).comparison.results
    assert (result.code, result.current, result.allowed) == ("inherited", 1, 0)
    assert measured(way, one, one + one).codes == []


@pytest.mark.parametrize(
    ("before", "after", "listed", "is_needed"),
    [("AB", "AB", None, False), ("AB", "AB", "ABC", False), ("AB", "AB", "A", True), ("AB", "A", "AB", True)],
)
def test_untouched_files_matter_to_names_that_changed_or_are_unlisted(before, after, listed, is_needed):
    way = DistinctNames(0)
    cells = listed and [cell(name) for name in listed]
    assert way.needs_whole_scope(way.tally(names(*before)), way.tally(names(*after)), cells) is is_needed


@pytest.mark.parametrize(
    ("way", "answers"),
    [
        (Counting(), [False, False, False]),
        (OverScope(exact), [False, True, True]),
        (TotalSize("k", exact), [False, True, True]),
        (Bounded(Counting(), 1, None, "ratchet.toml"), [True, True, True]),
    ],
)
def test_untouched_files_matter_to_a_count_over_the_scope(way, answers):
    some = {cell("A"): names("A")}
    assert [way.needs_whole_scope(*sides, None) for sides in (({}, {}), (some, {}), ({}, some))] == answers


@pytest.mark.parametrize(
    "way",
    [
        Counting(),
        Floor(),
        ByMessage(),
        Size("k", exact),
        TotalSize("k", exact),
        OverScope(exact),
        DistinctNames(0),
        Bounded(Counting(), 2, 3, "ratchet.toml"),
    ],
)
def test_a_way_spans_the_scope_if_its_cells_have_no_path(way):
    assert {path == "" for path, _ in way.tally(names("A"))} == {way.spans_scope} == {way.section != "files"}


def test_a_size_with_a_fingerprint_moves():
    assert measured(Size("k", exact), sites("a", "x", weight=9), sites("b", "x", weight=9)).figures == {}


def test_a_reason_without_an_amount_lists_no_name():
    branch = measured(DistinctNames(0), names("A"), names("A"), baseline=recorded({}, record(OLD, "A")))
    assert branch.codes == ["inherited A"]


def test_a_new_record_fills_its_own_message_before_it_serves_another():
    new = sites("a.py", "xy", message="a") + sites("a.py", "z", message="b")
    written = record(NEW, "a.py k", 2)._replace(cell=("a.py", "k: b"))
    branch = measured(ByMessage(), [], new, head_baseline=recorded({}, written))
    assert (branch.figures, branch.codes[-1]) == ({"a.py": (2, 1)}, "accepted a.py k: b")


@pytest.mark.parametrize(("entry", "causes"), [(1, {Cause.BASE: 2}), (2, {Cause.BASE: 2}), (3, {Cause.BASELINE: 3})])
def test_an_entry_stands_in_only_where_it_is_above_what_was_measured(entry, causes):
    base = BaseSide(sites("a.py", "ab"), {cell("a.py k"): entry})
    assert measured(Counting(), [], sites("a.py", "abcd")).replacing(base=base).results("growth")[0].causes == causes


@pytest.mark.parametrize("way", [DistinctNames(0), Bounded(Counting(), 0, 0, "ratchet.toml")])
def test_an_exemption_frees_no_room_in_a_total(way):
    new = sites("a.py", "x", "A", exemption="needed") + sites("b.py", "y", "B")
    assert measured(way, sites("a.py", "x", "A"), new).figures == {"": (1, 0)}


def test_a_name_keeps_its_place_while_one_of_its_sites_counts():
    new = sites("a.py", "x", "A") + sites("b.py", "y", "A", exemption="needed") + sites("c.py", "z", "C")
    assert measured(DistinctNames(0), sites("a.py", "xy", "A") + sites("c.py", "z", "B"), new).figures == {}


def test_an_exempted_name_takes_one_place_and_only_if_the_base_had_it():
    kept, exempt = sites("a.py", "x", "K"), sites("b.py", "y", "A", exemption="needed")
    assert measured(DistinctNames(0), kept + sites("b.py", "y", "A"), kept + exempt + names("B")).figures == {
        "": (2, 1)
    }
    assert measured(DistinctNames(0), kept, exempt + names("B")).figures == {}
