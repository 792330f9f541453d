"""Lines that were only broken in other places, and the figures of a split."""

from itertools import pairwise
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchets.compare.causes import Cause
from ratchets.compare.counting.amounts import Size
from ratchets.compare.inputs import BaseSide
from ratchets.compare.steps import reflow
from tests.compare.support import Branch, cell
from tests.support import lines


def pieces(text):
    """`|` stands between two lines."""
    return [(line, 1) for line in text.split("|")]


@pytest.mark.parametrize(
    ("before", "after", "gain"),
    [
        ("abcd", "a|b|cd", 2),
        ("abcd", "a|b|cx", 0),
        ("abcd", "a|b", 0),
        ("ab", "a|bcd", 0),
        ("ab", "x|b", 0),
        ("ab|x", "a|b|y", 1),
        ("ab|cd", "a|bc|d", 1),
        ("a|b|cd", "abc|d||", 1),
        ("a|b|c", "abc", 0),
        ("a|b|cde", "ab|c|d|e", 1),
        ("p|ab|q", "p|a|b|q", 1),
        ("p|ab|q", "p|ab||q", 1),
        ("p|q", "|p|q", 1),
        ("|ab", "|a|b", 1),
        ("ab|ab", "x|a|b|y", 1),
        ("x|ab|y", "z|ab|ab|w", 0),
        ('"a"b', '"a"|b', 1),
        ('"a"b', "a|b", 1),
        ('"a"b', '"a"|""|b', 1),
        ("ab", 'a|""|""|""|b', 1),
        ("ab", 'a|"|b', 2),
    ],
)
def test_the_lines_that_breaks_added(before, after, gain):
    assert reflow.gain(pieces(before), pieces(after)) == gain


def broken(text, breaks):
    ends = [0, *sorted(breaks), len(text)]
    return [(text[start:end], 1) for start, end in pairwise(ends)]


@given(st.sets(st.integers(1, 25)), st.sets(st.integers(1, 25)))
def test_the_same_text_is_found_whole_however_it_is_broken(old_breaks, new_breaks):
    old, new = broken(ascii_lowercase, old_breaks), broken(ascii_lowercase, new_breaks)
    assert reflow.OldLines(old).rewrapped(new) == (old, new)
    assert reflow.gain(old, new) == max(len(new) - len(old), 0)


def test_a_new_line_is_the_partner_of_one_old_line():
    line = "a_long_statement"
    assert reflow.OldLines(pieces(f"{line}|{line}")).rewrapped(pieces("a_long|_statement")).old == pieces(line)


def test_an_old_line_is_the_partner_of_one_new_line():
    found = reflow.OldLines(pieces("a_long_statement")).rewrapped(pieces("a_long|_statement|a_long_|statement"))
    assert found.new == pieces("a_long|_statement")


def test_a_line_is_found_behind_one_that_is_gone_and_before_the_last_one_found():
    old = reflow.OldLines(pieces("gone|the_second_one|the_first_line"))
    assert old.rewrapped(pieces("the_first|_line|the_second|_one")).old == pieces("the_first_line|the_second_one")


def allowed(base, changes, cap=5):
    allowance = Branch("line-cap", base, changes, settings={"max": cap}).comparison.allowance
    return {path: allowance.allowed((path, key)) for path, key in allowance.counts.cells}


def test_a_part_takes_what_it_needs_from_the_sources_that_gave_most():
    base = {"a.py": lines(9) + lines(6, "one"), "b.py": lines(9) + lines(4, "two")}
    changes = {"a.py": lines(9), "b.py": lines(9), "part.py": lines(6, "one") + lines(4, "two")}
    assert allowed(base, changes) == {"a.py": 10, "b.py": 13, "part.py": 10}


def test_a_file_within_its_cap_takes_a_part_up_to_the_cap_for_free():
    base = {"a.py": lines(6) + lines(1, "part"), "b.py": lines(5, "own")}
    assert allowed(base, {"a.py": lines(6), "b.py": lines(5, "own") + lines(1, "part")}) == {"a.py": 6, "b.py": 6}


def test_lines_from_a_file_that_shed_no_excess_make_no_part():
    base = {"a.py": lines(9) + lines(1, "few"), "small.py": lines(5, "many")}
    changes = {"a.py": lines(9), "small.py": "", "part.py": lines(1, "few") + lines(5, "many")}
    assert allowed(base, changes)["part.py"] == 0


def test_what_a_formatter_added_to_a_part_is_not_taken_from_its_source():
    calls = "".join(f"result_{n} = compute(first, second)\n" for n in range(3))
    wrapped = calls.replace("(", "(\n").replace(", ", ",\n")
    assert allowed({"a.py": lines(9) + calls}, {"a.py": lines(9), "b.py": wrapped}) == {"a.py": 12, "b.py": 11}


@pytest.mark.parametrize(
    ("left", "parts", "split"),
    [([12], [6, 6, 6], [True, True, False]), ([4], [8], [True]), ([3], [7], [False]), ([2, 2], [8], [True])],
)
def test_a_line_that_left_is_claimed_once(left, parts, split):
    base = {f"a{n}.py": lines(20, f"own{n}") + "twin()\n" * count for n, count in enumerate(left)}
    changes = dict.fromkeys(base, "") | {f"part{n}.py": "twin()\n" * count for n, count in enumerate(parts)}
    found = allowed(base, changes)
    assert [found[f"part{n}.py"] > 0 for n in range(len(parts))] == split


def test_a_part_claims_no_more_lines_than_it_has():
    changes = {"a.py": "", "part.py": "twin()\n" * 2 + lines(6)}
    assert allowed({"a.py": "twin()\n" * 12}, changes)["part.py"] == 0
    base = {"a.py": "twin()\n" * 12, "b.py": "twin()\n" * 12}
    assert allowed(base, {"a.py": "", "b.py": "", "part.py": "twin()\n" * 2 + lines(4)})["part.py"] == 0


def test_lines_of_layout_make_no_part():
    def calls(stem):
        return "".join(f"{stem}{n}(\n(\n)\n)\n" for n in range(6))

    assert allowed({"a.py": calls("old")}, {"a.py": "", "part.py": calls("new")})["part.py"] == 0


def test_a_reformatted_part_is_found_among_many_sources_that_shed_more():
    base = {f"big{n}.py": lines(30, f"big{n}") for n in range(6)}
    calls = "".join(f"result_{n} = compute(first, second)\n" for n in range(6))
    base["a.py"] = lines(5) + lines(1, "plain") + calls
    changes = dict.fromkeys(base, "") | {"part.py": lines(1, "plain") + calls.replace("(", "(\n")}
    assert allowed(base, changes)["part.py"] == 13


def test_one_packed_statement_takes_a_line_but_not_of_a_new_file():
    assert allowed({"a.py": lines(9)}, {"a.py": lines(8) + "a = 1; b = 2\n"}) == {"a.py": 8}
    assert allowed({}, {"a.py": lines(8) + "a = 1; b = 2\n"}) == {"a.py": 0}


@pytest.mark.parametrize(("entry", "uncounted"), [(8, 1), (9, 0)])
def test_an_entry_is_topped_up_to_the_size_of_the_bases_file(entry, uncounted):
    branch = Branch("line-cap", {"a.py": lines(9)}, {"a.py": lines(10)}, settings={"max": 5})
    (result,) = branch.replacing(base=BaseSide([], {cell("a.py lines"): entry})).results("growth")
    assert (result.allowed, result.causes.get(Cause.BASE, 0)) == (9, uncounted)


def test_packing_takes_nothing_of_a_file_that_comes_within_its_cap():
    assert allowed({"a.py": lines(9)}, {"a.py": lines(3) + "a = 1; b = 2\n"}) == {"a.py": 9}


def test_a_part_of_which_no_line_is_as_it_was_is_looked_for_in_the_files_that_shed_most():
    calls = "".join(f"result_{n} = compute(first, second)\n" for n in range(9))
    base = {f"small{n}.py": lines(6, f"small{n}") for n in range(6)} | {"a.py": lines(5) + calls}
    changes = dict.fromkeys(base, "") | {"part.py": calls.replace("(", "(\n")}
    branch = Branch("line-cap", base, changes, settings={"max": 5})
    assert branch.figures == {}
    assert branch.replacing(counting=Size("lines", lambda cell: 5)).figures == {"part.py": (18, 5)}


def test_among_twins_a_line_is_found_before_the_last_one_found():
    twin, last = "a_long_statement", "the_last_statement"
    before = pieces(f"{twin}|_x|" + f"{twin}_y|" * 2 + f"{last}|" + f"{twin}_z|" * 8 + "end")
    after = pieces(f"{last}|{twin}_x")
    assert reflow.OldLines(before).rewrapped(after).new == after


@pytest.mark.parametrize(("new_lines", "growing"), [(0, []), (30, ["part4.py"])])
def test_reformatted_parts_are_found_anywhere_in_a_source_whose_lines_start_alike(new_lines, growing):
    calls = [f"registry.register(handler_{n}, priority)\n" for n in range(200)]
    parts = {f"part{n}.py": "".join(calls[160 - 40 * n : 200 - 40 * n]).replace("(", "(\n") for n in range(5)}
    parts["part4.py"] += lines(new_lines)
    branch = Branch("line-cap", {"a.py": "".join(calls)}, {"a.py": ""} | parts, settings={"max": 5})
    assert list(branch.figures) == growing
