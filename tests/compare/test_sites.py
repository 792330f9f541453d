"""Which sites are new, which moved, and which only replace another."""

import pytest

from ratchets.compare.counting.amounts import Size
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.bounded import Bounded
from ratchets.compare.counting.names import DistinctNames
from ratchets.compare.counting.sites import Floor
from ratchets.compare.inputs import BaseSide, HeadSide
from ratchets.sites import Site
from tests.compare.support import Branch, cell, measured, recorded, sites
from tests.support import casts, lines

CASTS, BLANKET = "type-assertions", "blanket-suppressions"
TWIN = "x = cast(int, x)\n"
IMPORT = "from typing import cast\n"


def test_among_twins_the_diff_names_the_new_one():
    def functions(*names):
        return IMPORT + "".join(f"def {name}(x):\n    a()\n    {TWIN}    b()\n" for name in names)

    for order, line in (("cab", 4), ("acb", 8), ("abc", 12)):
        assert Branch(CASTS, {"a.py": functions(*"ab")}, {"a.py": functions(*order)}).growth == [f"a.py:{line}"]


def test_a_twin_that_changed_its_place_is_known_by_its_neighbours():
    old, new = f"before()\n{TWIN}after()\n", f"other()\n{TWIN}another()\n"
    branch = Branch(CASTS, {"a.py": IMPORT + old + lines(9)}, {"a.py": IMPORT + lines(9) + new + old})
    assert branch.growth == ["a.py:12"]


def test_or_else_by_its_own_line():
    old, new = "old = cast(int, x)\n", "new = cast(int, x)\n"
    assert Branch(CASTS, {"a.py": IMPORT + old + lines(9)}, {"a.py": IMPORT + lines(9) + new + old}).growth == [
        "a.py:11"
    ]


def test_or_else_by_its_text_alone():
    head = IMPORT + lines(9) + "new = cast(int, y)\nrenamed = cast(int, x)\n"
    assert Branch(CASTS, {"a.py": IMPORT + TWIN + lines(9)}, {"a.py": head}).growth == ["a.py:11"]


def test_a_move_takes_from_a_file_that_can_spare_it():
    for spare, full in (("a.py", "b.py"), ("b.py", "a.py")):
        base = {spare: casts("x"), full: casts("x")}
        assert Branch(CASTS, base, {spare: "", full: casts("edited"), "c.py": casts("x")}).growth == []


def test_or_else_from_one_that_then_falls_short():
    assert Branch(CASTS, {"a.py": casts("x")}, {"a.py": casts("new"), "b.py": casts("x")}).growth == ["a.py:2"]


def test_allowance_moves_only_where_it_is_needed():
    branch = Branch(CASTS, {"a.py": casts("x"), "b.py": casts("y")}, {"a.py": casts("z"), "b.py": casts("x")})
    assert branch.growth == []
    assert (
        Branch(
            CASTS, {"a.py": casts("x", "y")}, {"a.py": casts("z", "y"), "b.py": casts("x")}, settings={"max": 1}
        ).growth
        == []
    )


def test_sites_move_along_a_chain_and_each_once():
    base = {"a.py": casts("y"), "b.py": casts("x")}
    assert Branch(CASTS, base, {"a.py": casts("x"), "b.py": "", "c.py": casts("y")}).growth == []
    assert Branch(CASTS, base, {"b.py": "", "c.py": casts("x"), "d.py": casts("x")}).growth == ["d.py:2"]


@pytest.mark.parametrize(("weight", "figures"), [(4, {}), (5, {}), (7, {"b.py": (7, 5)})])
def test_a_weighted_site_takes_along_what_the_base_measured(weight, figures):
    branch = Branch(CASTS, {"a.py": ""}, {"a.py": "", "b.py": ""}).replacing(
        base=BaseSide([Site("a.py", "size", fingerprint="same", weight=5)]),
        head=HeadSide([Site("b.py", "size", fingerprint="same", weight=weight)], bool),
    )
    assert branch.figures == figures


@pytest.mark.parametrize("touched", ["a.py", "b.py"])
def test_no_site_moves_out_of_or_into_an_untouched_file(touched):
    branch = Branch(CASTS, {}, {touched: ""}).replacing(
        base=BaseSide([Site("a.py", "import", fingerprint="same")]),
        head=HeadSide([Site("b.py", "import", fingerprint="same")], bool),
    )
    assert branch.growth == ["b.py:1"]


def test_a_site_without_a_fingerprint_does_not_move():
    assert Branch(BLANKET, {"a.py": "# ruff: noqa\n"}, {"a.py": "", "b.py": "# ruff: noqa\n"}).growth == ["b.py:1"]


SWAP = {"a.py": casts("old") + lines(9)}, {"a.py": IMPORT + lines(9) + "new = cast(int, other())\n"}


def test_a_swap_is_a_notice_and_growth_where_the_rule_is_frozen():
    assert [result.site.line for result in Branch(CASTS, *SWAP).results("inherited") if result.site] == [11]
    assert Branch(CASTS, *SWAP, settings={"mode": "frozen"}).growth == ["a.py:11"]


@pytest.mark.parametrize("mode", ["shrink", "frozen"])
@pytest.mark.parametrize(
    "changes",
    [{"a.py": casts("edited") + lines(9)}, {"a.py": IMPORT + lines(9) + casts("y"), "b.py": lines(9) + casts("x")}],
    ids=["edited in place", "exchanged"],
)
def test_neither_an_edit_nor_a_move_is_a_swap(mode, changes):
    branch = Branch(
        CASTS, {"a.py": casts("x") + lines(9), "b.py": casts("y") + lines(9)}, changes, settings={"mode": mode}
    )
    assert [result for result in branch.comparison.results if result.site] == []


def test_two_blankets_that_go_pay_for_none():
    base = {"a.py": "a()  # noqa\nb()  # noqa\n" + lines(9) + "kept()  # noqa\n"}
    branch = Branch(BLANKET, base, {"a.py": lines(9) + "kept()  # noqa\nnew()  # noqa\n"})
    assert (branch.growth, branch.figures) == (["a.py:11"], {"a.py": (2, 1)})


def test_an_entry_allows_a_count_and_the_last_sites_are_named():
    branch = Branch(CASTS, {"a.py": casts("a", "b", "c")}, {}, settings={"mode": "frozen"})
    assert branch.replacing(base=BaseSide(None, {cell("a.py cast"): 1})).growth == ["a.py:3", "a.py:4"]
    assert branch.replacing(base=BaseSide(None, {cell("a.py cast"): 3})).growth == []


def test_an_exempted_site_takes_its_allowance_along_to_another_file():
    exempt = casts("x").rstrip() + "  # SAFETY: checked\n"
    branch = Branch(CASTS, {"a.py": casts("x") + lines(9)}, {"a.py": lines(9) + casts("new"), "b.py": exempt})
    assert (branch.growth, [result.reason for result in branch.results("accepted")]) == (["a.py:11"], ["checked"])


def test_one_exemption_spends_one_of_two_twins():
    head = IMPORT + TWIN.rstrip() + "  # SAFETY: checked\n" + lines(9) + "new = cast(int, y)\n"
    assert Branch(CASTS, {"a.py": IMPORT + TWIN + TWIN + lines(9)}, {"a.py": head}).growth == []


def test_an_exemption_is_new_with_another_reason_and_old_in_a_renamed_file():
    exempt = (casts("{}").rstrip() + "  # SAFETY: {}\n").format
    base = {"a.py": exempt("x", "x", "checked")}
    assert Branch(CASTS, base, {"a.py": exempt("x", "x", "parsed")}).codes == ["accepted a.py cast"]
    assert Branch(CASTS, base, {"a.py": None, "b.py": exempt("y", "y", "checked")}, {"a.py": "b.py"}).codes == []


def test_a_floor_follows_moves_and_names_what_was_lost():
    base = {"test_a.py": "assert a\nassert b\nassert c\n"}
    branch = Branch("test-assertions", base, {"test_a.py": "assert a\n", "test_b.py": "assert c\n"})
    assert (branch.growth, branch.figures) == (["test_a.py:2"], {"test_a.py": (-1, -2)})


def test_of_sites_that_an_entry_counts_those_on_new_lines_are_named():
    branch = Branch(CASTS, {"a.py": casts("a", "b")}, {"a.py": casts("new", "a", "b")})
    assert branch.replacing(base=BaseSide(None, {cell("a.py cast"): 2})).growth == ["a.py:2"]


def test_a_floor_that_only_an_entry_holds_is_reported_at_what_is_left():
    def results(left):
        branch = measured(Floor(), [], sites("a.py", left), baseline=recorded({"a.py k": -3}))
        return branch.replacing(base=BaseSide(None, {cell("a.py k"): -3})).results("growth")

    assert [result.site.line for result in results("xy")] == [1, 2]
    assert [result.site for result in results("")] == [None]


def test_a_site_that_was_edited_in_place_is_not_named_beside_a_new_one():
    head = {"a.py": casts("edited") + lines(9) + "new = cast(int, y)\n"}
    assert Branch(CASTS, {"a.py": casts("a") + lines(9)}, head).growth == ["a.py:12"]


def test_a_swap_gets_no_notice_within_the_cap_beside_growth_or_beside_a_record():
    base, swapped = SWAP
    grown = {"a.py": swapped["a.py"] + "more = cast(int, y)\n"}
    assert Branch(CASTS, base, swapped, settings={"max": 1}).codes == []
    assert Branch(CASTS, base, grown).codes == ["growth a.py cast"] * 2
    assert Branch(CASTS, base, grown, baseline=recorded({"a.py cast": 1})).accepted().codes == ["accepted a.py cast"]


@pytest.mark.parametrize(
    "way", [Floor(), DistinctNames(0), Size("k", lambda cell: 0), Bounded(Counting(), 0, 0, "ratchet.toml")]
)
def test_only_counted_debt_has_swaps(way):
    branch = measured(way, sites("a.py", "x"), [Site("a.py", "k", 20, fingerprint="y")])
    assert [result for result in branch.comparison.results if result.site] == []


def test_an_exemption_is_reported_with_its_cells_count_and_only_against_a_base():
    kept = sites("a.py", "x")
    branch = measured(Counting(), kept, kept + sites("a.py", "y", exemption="checked"))
    assert [(result.current, result.reason) for result in branch.results("accepted")] == [(1, "checked")]
    assert branch.replacing(base=BaseSide(None)).results("accepted") == []


def test_where_swaps_grow_an_exempted_site_is_no_donor_either():
    new = sites("a.py", "x", exemption="checked") + sites("b.py", "x")
    assert measured(Counting(swaps_grow=True), sites("a.py", "x"), new).growth == ["b.py:1"]


def test_a_site_that_an_entry_has_room_for_is_no_swap():
    branch = Branch(CASTS, {"a.py": casts("a") + lines(9)}, {"a.py": casts("edited") + lines(9) + "b = cast(int, y)\n"})
    branch.replacing(base=branch.inputs.base._replace(entries={cell("a.py cast"): 2}))
    assert [result for result in branch.comparison.results if result.site] == []
