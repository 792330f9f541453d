"""Formatters, packed statements and splits."""

import pytest

from ratchets.compare.causes import Cause
from ratchets.compare.inputs import BaseSide
from tests.compare.support import Branch, recorded
from tests.support import lines

CALLS = "".join(f"result_{n} = compute(first_{n}, second)\n" for n in range(8))
WRAPPED = "".join(f"result_{n} = compute(\n    first_{n},\n    second,\n)\n" for n in range(8))


def capped(base, changes, cap=5, **more):
    return Branch("line-cap", base, changes, settings={"max": cap}, **more)


def test_the_causes_of_an_allowance_are_in_the_finding():
    branch = capped({"a.py": CALLS}, {"a.py": WRAPPED})
    (result,) = branch.results("inherited")
    assert result.causes == {Cause.BASE: 8, Cause.REFORMATTED: 24}
    message = branch.inputs.counting.excess(result, has_base=True)
    assert message == "32 lines, 8 at the base and 24 from reformatting; the cap is 5"
    (result,) = capped({"a.py": CALLS}, {"a.py": WRAPPED + lines(1)}).results("growth")
    message = branch.inputs.counting.growth(result, "", "")
    assert message == "33 lines, 32 allowed: 8 at the base and 24 from reformatting (the cap is 5)"


def test_a_file_that_had_no_site_at_the_base_may_be_reformatted_too():
    assert capped({"a.py": CALLS}, {"a.py": WRAPPED + lines(1)}, cap=20).replacing(base=BaseSide([])).figures == {
        "a.py": (33, 32)
    }


def test_wrapped_lines_are_found_in_another_order():
    first, second = WRAPPED[: len(WRAPPED) // 2], WRAPPED[len(WRAPPED) // 2 :]
    assert capped({"a.py": CALLS}, {"a.py": second + lines(1) + first}).figures == {"a.py": (33, 32)}


def test_a_wrapped_copy_of_a_line_is_growth():
    base = {"a.py": lines(5) + "f(a, b)\n"}
    assert capped(base, {"a.py": lines(5) + "f(\na,\nb,\n)\n" * 2}).figures == {"a.py": (13, 9)}


@pytest.mark.parametrize(
    ("base", "head", "figures"),
    [
        (lines(9), lines(8) + "a = 1; b = 2; c = 3\n", {"a.py": (9, 7)}),
        (lines(9), lines(6) + "a = 1; b = 2; c = 3\n", {}),
        (lines(8) + "a = 1; b = 2\n", lines(8, "other") + "a = 1; b = 2\n", {}),
        (lines(5), lines(4) + "a = 1; b = 2\n", {}),
    ],
)
def test_packed_statements_count_in_a_file_above_its_cap(base, head, figures):
    assert capped({"a.py": base}, {"a.py": head}).figures == figures


@pytest.mark.parametrize(("new_lines", "figures"), [(6, {}), (7, {"part.py": (13, 5)})])
def test_at_least_half_of_a_part_came_from_its_source(new_lines, figures):
    base = {"a.py": lines(20) + lines(6, "part")}
    assert capped(base, {"a.py": lines(5), "part.py": lines(6, "part") + lines(new_lines, "news")}).figures == figures


def test_a_part_takes_no_more_than_its_source_shed():
    base = {"a.py": lines(2) + lines(6, "part")}
    assert capped(base, {"a.py": lines(2), "part.py": lines(6, "part") + lines(3, "news")}).figures == {
        "part.py": (9, 8)
    }


def test_two_parts_share_what_was_shed():
    one, two = lines(8, "one"), lines(8, "two")
    head = {"a.py": lines(10) + lines(11, "grown"), "one.py": one, "two.py": two}
    assert capped({"a.py": lines(10) + one + two}, head).figures == {"two.py": (8, 7)}


def test_a_source_gives_at_most_twice_what_came_from_it():
    base = {"big.py": lines(40) + lines(1, "few"), "small.py": lines(9, "many")}
    head = {"big.py": "", "small.py": "", "part.py": lines(1, "few") + lines(9, "many") + lines(3, "news")}
    assert capped(base, head).figures == {"part.py": (13, 11)}


def test_a_file_above_its_cap_may_take_a_part_too():
    base = {"a.py": lines(9) + lines(4, "part"), "b.py": lines(7, "own")}
    assert capped(base, {"a.py": lines(9), "b.py": lines(7, "own") + lines(4, "part")}).figures == {}


def test_a_part_may_be_reformatted_and_its_entry_follows():
    branch = capped(
        {"a.py": lines(9) + CALLS}, {"a.py": lines(9), "b.py": WRAPPED}, baseline=recorded({"a.py lines": 17})
    )
    assert (branch.figures, branch.entries) == ({}, {"a.py lines": 9, "b.py lines": 32})


def test_bytes_are_split_like_lines_and_have_a_tolerance():
    first, second = lines(9), lines(9, "part")
    assert Branch("file-size", {"a": first + second}, {"a": first, "b": second}, settings={"max": 20}).figures == {}
    for size, figures in ((110, {}), (111, {"a": (111, 100)})):
        settings = {"max": 20, "tolerance": "10%"}
        assert Branch("file-size", {"a": "x" * 100}, {"a": "x" * size}, settings=settings).figures == figures
