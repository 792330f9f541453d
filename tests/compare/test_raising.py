"""Law 4 in figures: how far entries may rise, and which of them get what fell elsewhere."""

import pytest

from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.names import DistinctNames
from ratchets.compare.counting.sites import Floor
from ratchets.compare.inputs import BaseSide, HeadSide
from tests.compare.support import NEW, Branch, cell, measured, record, recorded, sites
from tests.support import lines


def holding(**counts):
    """That many sites in each file, no two of them alike."""
    return [site for path, count in counts.items() for site in sites(path, [f"{path}{n}" for n in range(count)])]


def written(*records, **entries):
    return recorded({f"{path} k": count for path, count in entries.items()}, *records)


def branch_of(old, new, base, head=None, way=None, **more):
    return measured(way or Counting(), old, new, baseline=base, head_baseline=head, **more)


def raised(branch):
    """What each raised entry has, and what it may have."""
    return {each.counts.cell[0]: (each.current, each.allowed) for each in branch.results("baseline-raised")}


@pytest.mark.parametrize(
    ("fall", "entries"), [(1, {"a k": 2}), (2, {"a k": 3}), (3, {"a k": 3, "b k": 1}), (9, {"a k": 3, "b k": 2})]
)
def test_what_fell_is_handed_out_in_order_and_once(fall, entries):
    assert branch_of(holding(a=3, b=2), holding(a=3, b=2), written(a=1, gone=fall)).entries == entries


def test_under_a_floor_an_entry_rises_as_far_as_another_file_gained():
    branch = branch_of(holding(a=1, b=1), holding(a=1, b=2), written(a=-3, b=-1), way=Floor())
    assert branch.entries == {"a k": -2, "b k": -2}


def test_accepted_growth_takes_nothing_of_what_fell():
    base = written(a=1, b=1)
    head = base._replace(records=[record(NEW, "a k", 1)])
    assert branch_of(holding(a=1, b=1, c=1), holding(a=2, c=1), base, head).entries == {"a k": 1, "c k": 1}


def test_nor_does_an_accepted_loss():
    base = written(a=-3, b=-1, c=-2)
    head = base._replace(records=[record(NEW, "a k", 1)])
    branch = branch_of(holding(a=3, b=1, c=1), holding(a=2, b=2, c=1), base, head, Floor())
    assert branch.entries == {"a k": -3, "b k": -2, "c k": -1}


def test_a_record_of_inherited_debt_is_lowered_to_that_debt():
    branch = branch_of(holding(a=1), holding(a=1), written(), written(record(NEW, "a k", inherited=5)))
    assert (branch.entries, branch.records) == ({}, [("new", "a k", 0, 1)])


def test_growth_is_not_entered_for_what_fell_elsewhere():
    assert raised(branch_of(holding(a=1, b=1), holding(b=2), written(a=1, b=1), written(b=2))) == {"b": (2, 1)}


def test_only_as_much_is_freed_as_an_entry_was_lowered():
    assert raised(branch_of(holding(a=3, b=2), holding(b=2), written(a=3), written(a=2, b=2))) == {"b": (2, 1)}


@pytest.mark.parametrize(
    ("base", "head", "found"),
    [
        (written(gone=2), written(a=1, b=1), {}),
        (written(gone=9), written(a=2, b=2), {"b": (2, 1)}),
        (written(b=2), written(b=3), {"b": (3, 2)}),
    ],
)
def test_a_spendable_entry_rises_to_its_debt_at_most(base, head, found):
    assert raised(branch_of(holding(a=2, b=1), holding(a=2, b=1), base, head, is_spendable=True)) == found


def test_an_entry_of_a_cell_that_was_not_measured_is_not_judged():
    assert branch_of([], [], written(), written(a=1)).replacing(head=HeadSide([], lambda cell: False)).codes == []


def test_a_lower_bound_may_be_entered_and_brings_back_no_entry():
    branch = branch_of(holding(a=2), [], written(b=1), written(), is_base_complete=False)
    assert branch.replacing(head=HeadSide(holding(a=2), bool, is_exact=False)).entries == {"a k": 2}


def test_a_new_rule_does_not_inherit_the_branchs_growth():
    old, new = holding(a=1), holding(a=2, b=1)
    branch = branch_of(old, new, written(), written(a=2, b=1), is_base_complete=False)
    assert (branch.growth, raised(branch)) == (["a:2", "b:1"], {"a": (2, 1), "b": (1, 0)})
    assert branch.entries == {"a k": 1}


def test_nor_what_the_branch_accepted():
    head = written(record(NEW, "a k", 1), a=2)
    assert raised(branch_of(holding(a=1), holding(a=2), written(), head, is_base_complete=False)) == {"a": (2, 1)}


def test_an_old_entry_may_stay_too_high_whatever_is_counted_now():
    assert raised(branch_of(holding(a=1), holding(a=1), written(a=5), written(a=4), is_base_complete=False)) == {}
    assert branch_of(holding(a=3), holding(a=3), written(a=2), recounted={cell("a k"): -1}).entries == {"a k": 2}


def test_unrecorded_debt_is_not_the_branchs_although_prune_could_enter_it():
    branch = branch_of(holding(a=2, b=1), holding(a=2), written(a=1, b=1))
    assert (branch.codes, branch.entries) == (["inherited a k", "stale b k"], {"a k": 2})


def test_nor_is_it_once_it_has_moved():
    (result,) = branch_of(sites("a", "x"), sites("b", "x"), written()).comparison.results
    assert (result.code, result.current, result.allowed) == ("inherited", 1, 0)


def test_an_entry_that_stands_in_for_the_base_has_no_slack():
    branch = branch_of([], holding(a=1), written(a=2)).replacing(base=BaseSide(None, {cell("a k"): 2}))
    assert branch.codes == ["stale a k"]


def test_a_name_that_replaces_another_is_listed_before_an_old_unlisted_one():
    unlisted, old, new = (sites("a", "x", name) for name in "AMZ")
    assert branch_of(unlisted + old, unlisted + new, recorded({"M": 1}), way=DistinctNames(0)).entries == {"Z": 1}


def test_an_entry_of_zero_takes_no_place_in_a_budget():
    found = sites("a", "x", "A")
    assert branch_of(found, found, recorded({"B": 0}), way=DistinctNames(1)).entries == {"A": 1}


def test_a_part_that_was_split_off_is_entered_before_unrecorded_excess():
    base = {"a.py": lines(13, "own"), "big.py": lines(8) + lines(8, "part")}
    changes = {"big.py": lines(8), "part.py": lines(8, "part")}
    branch = Branch("line-cap", base, changes, baseline=recorded({"big.py lines": 16}), settings={"max": 5})
    assert branch.entries == {"a.py lines": 10, "big.py lines": 8, "part.py lines": 8}


def test_a_rename_to_a_wider_cap_frees_the_difference():
    settings = {"max": 5, "overrides": [{"include": ["wide.py"], "max": 8}]}
    base, changes = {"a.py": lines(12), "b.py": lines(9)}, {"a.py": None, "wide.py": lines(12)}
    branch = Branch("line-cap", base, changes, {"a.py": "wide.py"}, recorded({"a.py lines": 12}), settings=settings)
    assert branch.entries == {"b.py lines": 8, "wide.py lines": 12}


def test_the_entry_of_a_floor_follows_a_rename():
    branch = branch_of(sites("a", "xy"), sites("b", "xy"), written(a=-2), way=Floor(), renames={"a": "b"})
    assert (branch.growth, branch.entries) == ([], {"b k": -2})


def test_under_a_floor_an_entry_that_is_deleted_was_raised():
    assert raised(branch_of(holding(a=2), holding(a=2), written(a=-2), written(), Floor())) == {"a": (0, -2)}


def test_an_entry_that_was_lowered_claims_nothing_of_what_fell():
    old, new = sites("a", "xy") + sites("b", "u") + sites("c", "z"), sites("a", "xyz") + sites("b", "u")
    assert raised(branch_of(old, new, written(a=2, c=1), written(a=1, b=1))) == {}
