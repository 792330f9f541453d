"""Which site is which, tier by tier, and where a moved site's allowance comes from."""

import pytest

from ratchets.compare.causes import Cause
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.sites import OverScope
from ratchets.compare.pairing import Unpaired, beyond, changed_sites, not_edited_in_place
from ratchets.sites import Site
from tests.compare.support import Branch, cell, measured, sites
from tests.support import casts, lines


def edits_of(base, changes):
    return Branch("type-assertions", base, changes).inputs.edits


def twin(line, context=(0, 0, 0)):
    return Site("a.py", "k", line, fingerprint="same", context=context)


def test_each_item_takes_one_partner():
    assert beyond("aaab", "aa") == ["a", "b"]


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        (twin(1, (1, 2, 3)), twin(3, (7, 8, 9))),
        (twin(1, (1, 8, 9)), twin(2, (1, 2, 3))),
        (twin(1, (7, 2, 3)), twin(2, (1, 8, 9))),
    ],
    ids=["by the diff", "between the same lines", "on the same line"],
)
def test_the_old_twin_is_the_one_that_the_earlier_tier_finds(worse, better):
    edits = edits_of({"a.py": "kept\n"}, {"a.py": "one\ntwo\nkept\n"})
    assert changed_sites([twin(1, (1, 2, 3))], [worse, better], edits) == ([], [worse])


def test_where_no_tier_tells_twins_apart_the_first_is_old():
    new = [twin(1, (4, 5, 6)), twin(2, (7, 8, 9))]
    assert changed_sites([twin(1, (1, 2, 3))], new, edits_of({}, {"a.py": ""})) == ([], new[1:])


def test_in_an_untouched_file_each_line_is_where_it_was():
    assert changed_sites([twin(2)], [twin(1), twin(2)], edits_of({}, {})) == ([], [twin(1)])


@pytest.mark.parametrize(
    ("old_line", "new_line", "is_edit"),
    [(1, 1, True), (3, 1, False), (1, 3, False), (2, 3, False), (3, 2, False), (3, 3, False)],
)
def test_a_site_beyond_the_end_of_its_file_is_no_edit(old_line, new_line, is_edit):
    found = Unpaired([twin(old_line)], [twin(new_line)])
    left = not_edited_in_place(found, edits_of({"a.py": "old"}, {"a.py": "new"}))
    assert left == (([], []) if is_edit else found)


def moved(branch):
    """What each file gained or gave."""
    allowance = branch.comparison.allowance
    amounts = {path: allowance.amount((path, key), Cause.MOVED) for path, key in allowance.counts.cells}
    return {path: amount for path, amount in amounts.items() if amount}


def test_a_cell_takes_no_more_sites_than_it_is_short_of():
    branch = measured(Counting(), sites("a", "xy") + sites("b", "z"), sites("b", "xy"))
    assert moved(branch) == {"a": -1, "b": 1}


def test_a_site_that_shrinks_as_it_moves_frees_no_room_for_another():
    old, new = sites("a", "x", weight=5), sites("b", "xy", weight=2)
    assert measured(Counting(), old, new).figures == {"b": (4, 2)}


def test_a_cell_that_gives_after_its_turn_gets_another():
    old = sites("a", "z") + sites("c", "xy")
    assert moved(measured(Counting(), old, sites("a", "xy") + sites("b", "z"))) == {"a": 1, "b": 1, "c": -2}


def test_a_site_gives_its_allowance_once_even_where_the_count_is_over_the_scope():
    assert measured(OverScope(lambda cell: 0), sites("a", "x"), sites("b", "xx")).figures == {"": (2, 1)}


class ByText(Counting):
    def cell_of(self, site):
        return site.path, site.message


def test_a_donor_in_the_same_file_comes_first_and_gives_once():
    def at(path, message):
        return sites(path, "x", message=message)

    comparison = measured(ByText(), at("a", "old") + at("b", "old"), at("a", "new")).comparison
    assert [comparison.allowance.allowed(cell(name)) for name in ("a new", "a old", "b old")] == [1, 0, 1]
    assert measured(ByText(), at("a", "old"), at("a", "new") + at("b", "new")).growth == ["b:1"]
    assert measured(ByText(), at("b", "old"), at("a", "new") + at("b", "new")).growth == ["b:1"]


def test_where_swaps_grow_a_site_that_seemed_an_edit_of_one_that_left_finds_its_own_donor():
    base = {"a.py": "one()  # noqa\n", "b.py": "two()  # noqa\n"}
    changes = {"a.py": "two()  # noqa\n", "b.py": "", "c.py": "one()  # noqa\n"}
    assert Branch("blanket-suppressions", base, changes).growth == []


def test_and_does_so_even_if_its_file_has_room():
    base = {"a.py": "one()  # noqa\n" + lines(9) + "paid()  # noqa\n", "b.py": "two()  # noqa\n"}
    changes = {"a.py": "two()  # noqa\n" + lines(9), "b.py": "", "c.py": "one()  # noqa\n"}
    assert Branch("blanket-suppressions", base, changes).growth == []


def exempt(path, fingerprints):
    return sites(path, fingerprints, exemption="checked")


@pytest.mark.parametrize(
    ("new", "notices"),
    [(exempt("c", "x"), []), (exempt("b", "x") + exempt("a", "x"), ["b"]), (exempt("c", "y"), ["c"])],
)
def test_an_exemption_that_stayed_or_moved_is_old(new, notices):
    assert [result.site.path for result in measured(Counting(), exempt("a", "x"), new).results("accepted")] == notices


def test_an_exempt_cover_is_no_exemption():
    assert measured(Counting(), [], sites("a", "x", exemption="checked", covers=True)).codes == []


def test_a_site_that_is_edited_as_it_is_exempted_frees_no_room():
    head = casts("edited").rstrip() + "  # SAFETY: checked\n" + lines(9) + "new = cast(int, y)\n"
    assert Branch("type-assertions", {"a.py": casts("x") + lines(9)}, {"a.py": head}).growth == ["a.py:12"]


def test_a_cell_that_gives_and_has_enough_takes_nothing():
    old, new = sites("a", "xy") + sites("b", "z"), sites("a", "z") + sites("b", "w") + sites("c", "x")
    assert moved(measured(Counting(), old, new)) == {"a": -1, "c": 1}


def test_a_site_takes_one_donor_however_many_turns_its_cell_gets():
    old = sites("a", "z") + sites("c", "x") + sites("d", "x")
    assert measured(Counting(), old, sites("a", "xn") + sites("b", "z")).growth == ["a:2"]


def test_a_donor_that_another_file_took_is_passed_over():
    new = sites("a", "x", message="new") + sites("b", "x", message="new")
    assert measured(ByText(), sites("b", "xx", message="old"), new).growth == []


def test_a_cause_that_adds_up_to_nothing_is_left_out():
    old, new = sites("a", "z") + sites("c", "x"), sites("a", "xn") + sites("b", "z")
    assert measured(Counting(), old, new).results("growth")[0].causes == {Cause.BASE: 1}


def test_a_weighted_site_that_grows_in_place_is_named_and_not_a_heavier_one():
    heavy = Site("a.py", "k", 2, fingerprint="kept", weight=9)
    branch = measured(Counting(), [*sites("a.py", "x", weight=2), heavy], [*sites("a.py", "y", weight=3), heavy])
    assert branch.replacing(edits=edits_of({"a.py": "old\nkept"}, {"a.py": "new\nkept"})).growth == ["a.py:1"]
