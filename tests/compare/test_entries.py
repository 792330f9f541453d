"""What `prune` may enter, and which entries are stale or raised."""

import pytest

from ratchets.compare.inputs import HeadSide
from tests.compare.support import Branch, cell, recorded
from tests.support import casts, lines

CASTS = "type-assertions"


def reads(*names):
    return "import os\n" + "".join(f"os.getenv('{name}')\n" for name in names)


@pytest.mark.parametrize(
    ("at_base", "entry", "at_head", "codes", "pruned"),
    [
        (2, 2, 2, [], 2),
        (2, 2, 1, ["stale"], 1),
        (1, 2, 1, ["inherited"], 1),
        (2, 3, 1, ["stale"], 1),
        (3, 2, 3, ["inherited"], 2),
        (3, 1, 2, ["inherited"], 1),
        (3, 2, 1, ["stale"], 1),
        (1, 3, 2, ["growth"], 1),
    ],
)
def test_an_untrue_entry_is_stale_only_as_far_as_the_branch_made_it(at_base, entry, at_head, codes, pruned):
    base, head = {"a.py": casts(*"abc"[:at_base])}, {"a.py": casts(*"abc"[:at_head])}
    branch = Branch(CASTS, base, head, baseline=recorded({"a.py cast": entry}))
    assert (branch.codes, branch.entries) == ([f"{code} a.py cast" for code in codes], {"a.py cast": pruned})


def test_an_entry_rises_only_as_far_as_others_of_its_key_fell_and_moved_debt_comes_first():
    base = {"a.py": casts("unrecorded"), "b.py": casts("x")}
    branch = Branch(CASTS, base, {"b.py": "", "c.py": casts("x")}, baseline=recorded({"b.py cast": 1}))
    assert branch.entries == {"c.py cast": 1}
    renamed = Branch(CASTS, base, {"b.py": None, "c.py": casts("x")}, {"b.py": "c.py"}, recorded({"b.py cast": 1}))
    assert (renamed.codes, renamed.entries) == (
        ["inherited a.py cast", "stale b.py cast", "stale c.py cast"],
        {"c.py cast": 1},
    )


def test_then_comes_the_entry_that_is_written_already():
    base = {"a.py": casts("a"), "b.py": casts("b")}
    branch = Branch(CASTS, base, {}, baseline=recorded({"gone.py cast": 1}), head_baseline=recorded({"b.py cast": 1}))
    assert (branch.codes, branch.entries) == (["inherited a.py cast"], {"b.py cast": 1})


def test_an_entry_that_is_lowered_below_its_debt_frees_nothing():
    base, head = recorded({"a.py cast": 2}), recorded({"a.py cast": 1, "b.py cast": 1})
    branch = Branch(CASTS, {"a.py": casts("a", "b"), "b.py": casts("c")}, {}, baseline=base, head_baseline=head)
    assert branch.codes == ["baseline-raised b.py cast", "stale a.py cast"]


@pytest.mark.parametrize(("is_spendable", "code"), [(False, "stale"), (True, "baseline-raised")])
def test_an_entry_that_the_next_branch_could_spend_rises_only_with_its_debt(is_spendable, code):
    base, head = recorded({"a.py cast": 1}), recorded({"b.py cast": 1})
    branch = Branch(CASTS, {"a.py": casts("a")}, {"a.py": ""}, None, base, head, is_spendable=is_spendable)
    assert branch.codes == [f"{code} b.py cast"]


def test_without_a_baseline_at_the_base_what_it_holds_is_entered_and_not_what_the_branch_added():
    base, head = {"a.py": casts("a")}, {"a.py": casts("a", "b")}
    branch = Branch(CASTS, base, head, None, recorded(), recorded({"a.py cast": 2}), is_base_complete=False)
    assert (branch.codes, branch.entries) == (["growth a.py cast", "baseline-raised a.py cast"], {"a.py cast": 1})


@pytest.mark.parametrize(("more", "code", "entry"), [(0, "inherited", 1), (1, "stale", 2), (2, "stale", 3)])
def test_what_a_wider_rule_counts_is_entered(more, code, entry):
    recounted = {cell("a.py cast"): more}
    branch = Branch(CASTS, {"a.py": casts(*"abc")}, {}, baseline=recorded({"a.py cast": 1}), recounted=recounted)
    assert (branch.codes, branch.entries) == ([f"{code} a.py cast"], {"a.py cast": entry})


def test_a_rename_to_a_stricter_cap_is_entered():
    settings = {"max": 5, "overrides": [{"include": ["wide.py"], "max": 8}]}
    changes = {"wide.py": None, "a.py": lines(12)}
    branch = Branch("line-cap", {"wide.py": lines(12)}, changes, {"wide.py": "a.py"}, recorded(), settings=settings)
    assert branch.entries == {"a.py lines": 8}


def test_a_cell_that_was_not_measured_keeps_its_entry():
    branch = Branch(CASTS, {}, {}, baseline=recorded({"a.py cast": 2, "b.py cast": 1}))
    branch.replacing(head=HeadSide([], lambda known: known[0] == "b.py"))
    assert (branch.codes, branch.entries) == (["inherited b.py cast"], {"a.py cast": 2})
    branch.replacing(head=HeadSide([], bool, is_exact=False))
    assert (branch.codes, branch.entries) == ([], {"a.py cast": 2, "b.py cast": 1})


@pytest.mark.parametrize(
    ("names", "budget", "codes", "listed"),
    [
        ("AB", 0, [], "AB"),
        ("AC", 0, ["stale B", "stale C"], "AC"),
        ("ABC", 0, ["growth C"], "AB"),
        ("ABC", 3, [], "ABC"),
        ("ABCD", 3, ["growth C", "growth D"], "AB"),
    ],
)
def test_names_share_one_total(names, budget, codes, listed):
    baseline, settings = recorded({"A": 1, "B": 1}), {"budget": budget}
    branch = Branch("env-vars", {"a.py": reads(*"AB")}, {"a.py": reads(*names)}, baseline=baseline, settings=settings)
    assert (branch.codes, "".join(branch.entries)) == (codes, listed)


def test_unlisted_names_are_entered_only_up_to_the_budget():
    branch = Branch("env-vars", {"a.py": reads(*"ABCD")}, {}, baseline=recorded({"A": 1}), settings={"budget": 2})
    assert list(branch.entries) == ["A", "B"]


@pytest.mark.parametrize(
    ("found", "codes"), [(0, ["growth min"]), (1, ["inherited min"]), (2, []), (4, ["growth max"] * 3)]
)
def test_with_a_minimum_the_debt_is_the_shortfall_or_the_surplus(found, codes):
    settings = {"min": 2, "max": 3}
    assert Branch(CASTS, {"a.py": casts("a")}, {"a.py": casts(*"abcd"[:found])}, settings=settings).codes == codes
