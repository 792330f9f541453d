"""How much of a record stays, and where the rest goes."""

import pytest

from ratchets.compare import marks
from ratchets.compare.counting.amounts import Figure
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.names import DistinctNames
from ratchets.compare.counting.sites import Floor, OnlyAsChange
from ratchets.compare.inputs import HeadSide
from ratchets.compare.pruning import pruned
from ratchets.sites import Site
from tests.compare.support import NEW, OLD, Branch, measured, record, recorded, sites
from tests.support import lines

OTHER = OLD._replace(id="other")
CAP = {"max": 5}


def marked(reason, path, fingerprints):
    return record(reason, f"{path} k", len(fingerprints), sites=tuple(fingerprints))


def kept(old, new, *records, entries=None, **more):
    """The reason, file, amount and marks of each record after pruning."""
    branch = measured(Counting(), old, new, baseline=recorded(entries, *records), **more)
    found = pruned(branch.comparison).records
    return [(each.reason.id, each.cell[0], each.amount, "".join(each.sites)) for each in found]


def test_a_rule_without_a_baseline_gets_no_entries():
    assert measured(Counting(), sites("a", "x"), sites("a", "x"), is_base_complete=False).entries == {}


def test_records_share_their_cells_debt():
    records = record(OLD, "a k", 2), record(OTHER, "a k", 2)
    assert kept(sites("a", "wxyz"), sites("a", "wxy"), *records) == [("old", "a", 2, ""), ("other", "a", 1, "")]
    assert kept(sites("a", "wxyz"), sites("a", "wx"), *records) == [("old", "a", 2, "")]


def test_a_new_record_comes_before_an_old_one():
    base = recorded({}, record(OLD, "a k", 2))
    head = recorded({}, *base.records, record(NEW, "a k", 1))
    branch = measured(Counting(), sites("a", "x"), sites("a", "xy"), baseline=base, head_baseline=head)
    assert (branch.entries, branch.records) == ({}, [("new", "a k", 1, 0), ("old", "a k", 1, 0)])


def test_an_old_record_keeps_nothing_for_growth():
    assert kept(sites("a", "x"), sites("a", "xy"), record(OLD, "a k", 2)) == [("old", "a", 1, "")]


def test_a_new_record_that_is_not_needed_goes():
    head = recorded({}, record(NEW, "a k", 1))
    assert measured(Counting(), sites("a", "x"), sites("a", "x"), head_baseline=head).records == []


def test_no_record_is_lowered_by_a_lower_bound():
    branch = measured(Counting(), [], [], baseline=recorded({}, record(OLD, "a k", 2)))
    assert branch.replacing(head=HeadSide([], bool, is_exact=False)).records == [("old", "a k", 2, 0)]


def test_records_lose_only_as_many_sites_as_the_count_fell():
    records = marked(OLD, "a", "x"), marked(OTHER, "a", "y")
    assert kept(sites("a", "xy"), sites("a", "z"), *records) == [("other", "a", 1, "y")]


def test_a_record_loses_no_site_while_the_count_is_above_what_is_recorded():
    assert kept(sites("a", "uvwxyz"), sites("a", "uvwz"), marked(OLD, "a", "xyz")) == [("old", "a", 3, "xyz")]


@pytest.mark.parametrize(("is_kept", "records"), [(True, [("old", "a", 1, "x")]), (False, [])])
def test_the_fall_is_from_the_baseline_or_else_from_the_base(is_kept, records):
    assert kept(sites("a", "xy"), sites("a", "y"), marked(OLD, "a", "x"), is_kept=is_kept) == records


def test_a_record_loses_its_site_in_a_renamed_file_too():
    old, new = sites("a", "xy"), sites("b", "y")
    assert kept(old, new, marked(OLD, "a", "x"), entries={"a k": 1}, renames={"a": "b"}) == []
    head = recorded({"b k": 1}, marked(OLD, "b", "x"))
    assert kept(old, new, marked(OLD, "a", "x"), entries={"a k": 1}, renames={"a": "b"}, head_baseline=head) == []


@pytest.mark.parametrize("is_kept", [True, False])
def test_each_part_of_a_record_follows_its_own_sites(is_kept):
    old, new = sites("a", "uvxy"), sites("b", "u") + sites("c", "vx") + sites("d", "y")
    found = kept(old, new, marked(OLD, "a", "xy"), entries={"a k": 2}, is_kept=is_kept)
    assert found == [("old", "c", 1, "x"), ("old", "d", 1, "y")]


def test_records_without_marks_fill_the_files_that_their_debt_moved_to():
    old, new = sites("a", "xyz") + sites("_", "u"), sites("_", "u") + sites("b", "x") + sites("c", "yz")
    found = kept(old, new, record(OLD, "a k", 2), record(OTHER, "a k", 1), is_kept=False)
    assert found == [("old", "b", 1, ""), ("old", "c", 1, ""), ("other", "c", 1, "")]


def test_a_reason_without_an_amount_follows_a_move_to_one_file():
    found = kept(sites("a", "xy"), sites("b", "x") + sites("c", "y"), record(OLD, "a k"), entries={"a k": 2})
    assert found == [("old", "b", 0, "")]


def test_a_record_whose_debt_was_paid_does_not_follow_a_move_from_another_file():
    assert kept(sites("a", "x") + sites("b", "y"), sites("c", "y"), record(OLD, "a k", 1), entries={"b k": 1}) == []


@pytest.mark.parametrize(
    ("is_kept", "changes", "places"),
    [(True, {"a.py": ""}, ["b.py lines"]), (False, {"a.py": None}, ["b.py lines"]), (False, {"a.py": ""}, [])],
)
def test_a_record_finds_its_file_under_a_name_that_the_base_gave_it(is_kept, changes, places):
    written = record(OLD, "a.py lines", 3, sample=marks.sample_of(marks.line_marks(lines(8).splitlines())))
    base = {"b.py": lines(8), "c.py": lines(8, "other")}
    baseline = recorded({"a.py lines": 5, "c.py lines": 8}, written)
    branch = Branch("line-cap", base, changes, baseline=baseline, is_kept=is_kept, settings=CAP)
    assert [place for _, place, _, _ in branch.records] == places


def test_a_record_follows_a_part_that_is_split_off():
    base, changes = {"a.py": lines(2) + lines(9, "part")}, {"a.py": lines(2), "b.py": lines(9, "part")}
    branch = Branch("line-cap", base, changes, baseline=recorded({}, record(OLD, "a.py lines", 4)), settings=CAP)
    assert branch.replacing(baselines=branch.inputs.baselines._replace(is_kept=False)).records == [
        ("old", "b.py lines", 4, 0)
    ]


def test_the_record_of_a_name_does_not_pass_to_the_name_that_replaces_it():
    baseline = recorded({}, record(OLD, "A", 1, sites=("x",)))
    branch = measured(DistinctNames(0), sites("a", "x", "A"), sites("a", "x", "B"), baseline=baseline)
    assert (branch.entries, branch.records) == ({"B": 1}, [])


def test_the_record_of_a_change_to_the_whole_scope_stays():
    assert measured(OnlyAsChange(), [], [], baseline=recorded({}, record(OLD, "k", 1))).records == [("old", "k", 1, 0)]


def test_the_parts_of_one_reason_in_one_cell_are_joined():
    records = record(OLD, "a k", 1, sites=("y",)), record(OLD, "b k", 1, sites=("x",))
    assert kept(sites("a", "y") + sites("b", "x"), sites("a", "xy"), *records) == [("old", "a", 2, "xy")]


def admitted(new, written):
    return measured(Counting(), [], new, head_baseline=recorded({}, written)).figures


def test_a_new_record_admits_its_amount_once_however_many_marks_it_has():
    assert admitted(sites("b", "xy"), record(NEW, "a k", 1, sites=("x", "y"))) == {"b": (2, 1)}
    assert admitted(sites("a", "z") + sites("b", "x"), marked(NEW, "a", "x")) == {"b": (1, 0)}


def test_a_new_record_admits_no_other_key():
    assert admitted([Site("b", "other", fingerprint="x")], marked(NEW, "a", "x")) == {"b": (1, 0)}


def test_a_new_record_without_marks_follows_nothing():
    assert admitted(sites("b", "x"), record(NEW, "a k", 1)) == {"b": (1, 0)}


def test_a_new_record_of_a_file_that_was_not_measured_admits_nothing_elsewhere():
    branch = measured(Counting(), [], sites("b", "x"), head_baseline=recorded({}, marked(NEW, "a", "x")))
    assert branch.replacing(head=HeadSide(sites("b", "x"), lambda cell: cell[0] == "b")).growth == ["b:1"]


def test_a_new_reason_without_an_amount_stays_with_its_debt():
    head = recorded({}, record(NEW, "a k"))
    assert measured(Counting(), sites("a", "x"), sites("a", "x"), head_baseline=head).records == [("new", "a k", 0, 0)]


def test_a_record_never_falls_below_nothing():
    written = record(OLD, "a k", 1, sites=("x", "y"))
    assert kept(sites("a", "xyz"), sites("a", "z"), written, entries={"a k": 2}) == []


def test_a_record_that_stays_whole_sends_nothing_along_with_a_move():
    found = kept(sites("a", "xy"), sites("a", "x") + sites("b", "y"), record(OLD, "a k", 1), entries={"a k": 1})
    assert found == [("old", "a", 1, "")]


def test_a_reason_follows_to_no_file_without_debt():
    found = kept(sites("a", "x") + sites("b", "y"), sites("c", "xy"), record(OLD, "b k"), entries={"a k": 1, "b k": 1})
    assert found == [("old", "c", 0, "")]


@pytest.mark.parametrize("way", [Floor(), Figure(None, lambda allowed: 0, is_higher_better=True)])
def test_without_a_cap_a_record_stays_although_the_figure_gets_better(way):
    baseline = recorded({"a k": -2}, marked(OLD, "a", "y"))
    branch = measured(way, sites("a", "x"), sites("a", "xy"), baseline=baseline)
    assert (branch.entries, branch.records) == ({"a k": -3}, [("old", "a k", 1, 0)])
    assert (
        measured(way, sites("a", "x"), sites("a", "xz") + sites("b", "y"), baseline=baseline).records == branch.records
    )


@pytest.mark.parametrize(
    ("way", "pending", "stays"), [(Floor(), ["old"], True), (Floor(), [], False), (Counting(), ["old"], False)]
)
def test_the_record_of_a_lost_file_stays_until_the_trunk_has_it(way, pending, stays):
    branch = measured(way, [], [], baseline=recorded({}, record(OLD, "a k", 1)), pending=pending)
    assert bool(branch.records) == stays


def test_a_record_loses_a_site_that_the_base_moved_to_another_file():
    found = sites("a", "y") + sites("b", "x")
    assert kept(found, found, marked(OLD, "a", "x"), entries={"a k": 1}) == [("old", "b", 1, "x")]


def test_a_record_of_two_twins_loses_none_to_the_one_that_stays():
    found = sites("a", "xy")
    assert kept(found, found, marked(OLD, "a", "xx"), entries={"a k": 1}) == [("old", "a", 2, "xx")]


@pytest.mark.parametrize(
    ("is_kept", "added", "amounts"), [(False, 13, [4, 4]), (False, 6, [4, 2]), (False, 2, [2]), (True, 13, [9, 4])]
)
def test_without_a_baseline_each_part_takes_no_more_of_a_record_than_its_excess(is_kept, added, amounts):
    one, two = lines(9, "one"), lines(9, "two")
    baseline = recorded({"a.py lines": 18 - added}, record(OLD, "a.py lines", added))
    changes = {"a.py": "", "b.py": one, "c.py": two}
    branch = Branch("line-cap", {"a.py": one + two}, changes, baseline=baseline, is_kept=is_kept, settings=CAP)
    assert [amount for _, _, amount, _ in branch.records] == amounts


@pytest.mark.parametrize(("shared", "places"), [(1, []), (2, ["b.py lines"])])
def test_an_old_record_follows_a_quarter_of_its_sample(shared, places):
    baseline = recorded(
        {}, record(OLD, "a.py lines", 3, sample=marks.sample_of(marks.line_marks(lines(8).splitlines())))
    )
    base = {"b.py": lines(shared) + lines(8, "other")}
    branch = Branch("line-cap", base, {}, baseline=baseline, is_kept=False, settings=CAP)
    assert [place for _, place, _, _ in branch.records] == places


def test_a_part_takes_no_more_of_a_record_than_it_has_of_its_sites():
    branch = measured(
        Counting(1),
        sites("a", "wxyz"),
        sites("b", "wxyz"),
        baseline=recorded({}, record(OLD, "a k", 3, sites=("x",))),
        is_kept=False,
    )
    assert branch.records == [("old", "b k", 1, 0)]
