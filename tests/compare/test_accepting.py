"""What `accept` takes, and what it writes down."""

import pytest

from ratchets.compare import accepting, marks
from ratchets.compare.counting.amounts import Size
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.names import DistinctNames
from ratchets.compare.counting.sites import Floor, OverScope
from ratchets.compare.inputs import BaseSide
from tests.compare.support import NEW, OLD, Branch, cell, measured, record, recorded, sites
from tests.support import lines


def test_growth_and_unrecorded_debt_are_taken_only_where_they_are_named():
    old = sites("a.py", "a") + sites("b.py", "b") + sites("recorded.py", "c") + sites("c.py", "d")
    new = old + sites("c.py", "e") + sites("d.py", "f")
    comparison = measured(Counting(), old, new, baseline=recorded({"recorded.py k": 1})).comparison

    def is_named(counts):
        return counts.cell[0] not in ("b.py", "d.py")

    assert accepting.growing_cells(comparison, is_named) == [cell("c.py k")]
    assert accepting.unrecorded_cells(comparison, is_named) == [cell("a.py k")]


def test_a_cell_that_needs_no_record_gets_none():
    branch = measured(Counting(2), sites("a.py", "ab"), sites("a.py", "a"))
    places = [cell("a.py k"), cell("unknown.py k")]
    head = accepting.with_records(lambda each: branch.with_head_baseline(each).comparison, recorded(), places, NEW)
    assert head.records == []


def test_debt_that_an_old_record_has_is_not_recorded_again():
    baseline = recorded({}, record(OLD, "a.py k", 1))
    branch = measured(Counting(), sites("a.py", "a"), sites("a.py", "ab"), baseline=baseline, is_kept=False)
    assert branch.accepted().records == [("new", "a.py k", 1, 0), ("old", "a.py k", 1, 0)]


@pytest.mark.parametrize(
    ("way", "name", "fingerprints", "site_marks", "has_sample"),
    [
        (Counting(), "a.py k", ["b", "a"], ("a", "b"), False),
        (Counting(), "a.py k", ["b", ""], (), True),
        (Counting(), "a.py k", [], (), True),
        (Size("k", lambda cell: 0), "a.py k", ["a"], (), True),
        (OverScope(lambda cell: 0), "k", ["a"], (), False),
    ],
)
def test_a_record_is_marked_by_its_sites_or_else_by_its_file(way, name, fingerprints, site_marks, has_sample):
    comparison = Branch("line-cap", {}, {"a.py": lines(3)}).replacing(counting=way).comparison
    found = accepting.marked(comparison, record(NEW, name, 1), sites("a.py", fingerprints))
    assert (found.sites, bool(found.sample)) == (site_marks, has_sample)


def test_marks_are_the_same_in_every_release():
    (site,) = sites("a.py", ["0123456789"])
    assert marks.site_mark(site) == "012345"
    assert marks.sample_of(marks.line_marks(["a", "", "  b"])) == ("71beef", "e8b7be")
    assert len(marks.sample_of(marks.line_marks(lines(20).splitlines()))) == 8


def test_a_record_is_divided_from_its_growth_on():
    whole = record(OLD, "a.py k", 2, 3)
    assert (whole.lowered_to(1), whole.without(1)) == (record(OLD, "a.py k", 1), record(OLD, "a.py k", 1, 3))
    assert (whole.lowered_to(3), whole.without(3)) == (record(OLD, "a.py k", 2, 1), record(OLD, "a.py k", 0, 2))
    assert recorded({}, whole).recorded() == {cell("a.py k"): 5}


def test_a_record_admits_nothing_without_a_word_or_under_a_frozen_rule():
    def growth(reason, mode):
        head = recorded({}, record(reason, "a.py k", 1))
        return measured(Counting(), [], sites("a.py", "a"), head_baseline=head, settings={"mode": mode}).growth

    assert growth(NEW, "shrink") == []
    assert growth(NEW, "frozen") == growth(NEW._replace(text="..."), "shrink") == ["a.py:1"]


def test_growth_beyond_a_record_is_named_at_the_sites_that_it_lacks_or_else_at_all():
    for site_marks, growth in ((("a",), ["a.py:2"]), (("a", "b"), ["a.py:1", "a.py:2"])):
        head = recorded({}, record(NEW, "a.py k", 1, sites=site_marks))
        old = sites("a.py", "o")[0]._replace(line=9)
        assert measured(Counting(), [old], [*sites("a.py", "ab"), old], head_baseline=head).growth == growth


@pytest.mark.parametrize(
    ("way", "held", "added", "inherited", "codes"),
    [
        (Counting(), "a", 0, 1, ["accepted a.py k"]),
        (Counting(), "a", 1, 0, []),
        (Counting(), "", 0, 1, []),
        (Floor(), "", 0, 1, ["accepted a.py k"]),
    ],
)
def test_a_new_record_gets_a_notice_only_where_it_explains_something(way, held, added, inherited, codes):
    head = recorded({}, record(NEW, "a.py k", added, inherited))
    assert measured(way, sites("a.py", held), sites("a.py", held), head_baseline=head).codes == codes


def test_an_accepted_name_is_on_top_of_the_budget():
    new = [site for name in "ABC" for site in sites("a.py", "x", name)]
    head = recorded({}, record(NEW, "C", 1))
    assert measured(DistinctNames(2), [], new, head_baseline=head).figures == {}
    assert measured(DistinctNames(1), [], new, head_baseline=head).figures == {"": (3, 2)}


def test_names_of_a_baseline_stand_in_for_the_bases():
    branch = measured(DistinctNames(0), [], sites("a.py", "x", "B")).replacing(base=BaseSide(None, {cell("A"): 1}))
    assert branch.with_head_baseline(recorded({"A": 1})).growth == []


def test_a_record_holds_only_what_no_other_has_and_inherited_debt_is_marked_by_its_file():
    baseline = recorded({}, record(OLD, "a.py k", 1))
    branch = measured(Counting(), sites("a.py", "ab"), sites("a.py", "ab"), baseline=baseline, is_kept=False)
    head = accepting.with_records(
        lambda each: branch.with_head_baseline(each).comparison, baseline, [cell("a.py k")], NEW
    )
    assert head.records == [*baseline.records, record(NEW, "a.py k", inherited=1)]


def test_excess_without_a_cap_is_measured_from_zero():
    (result,) = measured(Size("k", lambda cell: None), sites("a.py", "a"), sites("a.py", "a")).comparison.results
    assert (result.code, result.current, result.allowed) == ("inherited", 1, 0)


def test_a_record_that_the_trunk_lacks_is_not_replaced():
    baseline = recorded({}, record(OLD, "a k", 1))
    branch = measured(Floor(), sites("a", "xy"), sites("a", "x"), baseline=baseline, pending=["old"])
    assert accepting.without_replaced_records(branch.comparison, [cell("a k")]).records == [*baseline.records]


def test_a_record_that_the_base_has_for_another_rule_admits_nothing():
    head = recorded({}, record(NEW, "a k", 1))
    assert measured(Counting(), [], sites("a", "x"), head_baseline=head, spent=["new"]).growth == ["a:1"]
