"""Suppressions that are narrowed, stretched or edited in place."""

import pytest

from ratchets.compare.causes import Cause
from ratchets.compare.counting.base import Counting
from ratchets.compare.pairing import Unpaired, not_edited_in_place
from ratchets.compare.steps.narrowing import is_within
from ratchets.sites import Site
from tests.compare.support import Branch, measured, recorded
from tests.support import lines

MODES = pytest.mark.parametrize("mode", ["shrink", "frozen"])
OFF, ON = "# fmt: off\n", "# fmt: on\n"
FIRST, SECOND, THIRD = (f"{name}_statement = 1\n" for name in ("first", "second", "third"))


def edited(old, new, **settings):
    return Branch("suppressions", {"a.py": old}, {"a.py": new}, settings=settings)


@pytest.mark.parametrize(
    ("cover", "inside", "outside"),
    [
        ("noqa:", ["noqa:E501"], ["noqa-file:E501"]),
        ("noqa:E5", ["noqa:E5"], ["noqa:E501"]),
        ("max<=50", ["max=9", "max=50"], ["max=51", "max=many", "min=1", "max"]),
        ("max<=many", [], ["max=1"]),
    ],
)
def test_the_keys_within_a_cover(cover, inside, outside):
    assert [key for key in inside + outside if is_within(key, cover)] == inside


@MODES
@pytest.mark.parametrize(
    ("head", "growth"),
    [
        ("a()\nb()  # noqa: E1, E2\nc()\n", []),
        ("a()\nedited()  # noqa: E1\nc()\n", []),
        ("c()\nb()  # noqa: E1\na()\n", []),
        ("a()\nb()\nc()  # noqa: E1\n", ["a.py:3"]),
        ("a()\nb()  # type: ignore[misc]\nc()\n", ["a.py:2"]),
        ("a()\nb()  # noqa: E1\nb()  # noqa: E1\n", ["a.py:3"]),
        ("a()\nb()  # noqa\nb()  # noqa: E1\n", ["a.py:3"]),
        ("a()\nedited()  # noqa: E1\nother()\n", ["a.py:2"]),
        ("other()\nedited()  # noqa: E1\nc()\n", ["a.py:2"]),
    ],
)
def test_a_blanket_may_be_narrowed_in_its_place_once_for_each_key(mode, head, growth):
    assert edited("a()\nb()  # noqa\nc()\n", head, mode=mode).growth == growth


def test_a_blanket_that_moved_to_another_file_covers_nothing_in_the_old_one():
    head = {"a.py": "b()  # noqa: E1\n", "b.py": "b()  # noqa\n"}
    assert Branch("suppressions", {"a.py": "b()  # noqa\n"}, head).growth == ["a.py:1"]


def test_a_blanket_that_stays_covers_nothing_although_its_twin_went():
    base = {"a.py": "b()  # noqa\n", "b.py": "b()  # noqa\n"}
    assert Branch("suppressions", base, {"a.py": "b()  # noqa\nb()  # noqa: E1\n", "b.py": ""}).growth == ["a.py:2"]


def test_of_two_twin_blankets_only_the_one_that_went_is_a_cover():
    blanket, named = "b()  # noqa\n", "b()  # noqa: E1\n"
    assert edited(blanket * 2, named * 2).growth == []
    assert edited(blanket * 2, blanket + named * 2).growth == ["a.py:3"]


def test_a_form_for_the_whole_file_covers_any_place_in_it_and_does_not_move():
    head = {"a.py": lines(3) + "a()  # noqa: E1\n", "b.py": "# ruff: noqa: E1\n"}
    assert Branch("suppressions", {"a.py": "# ruff: noqa: E1\n" + lines(3)}, head).growth == ["b.py:1"]
    assert edited("# ruff: noqa\n" + lines(3), "# ruff: noqa: E1\n" + lines(3)).growth == []


def test_a_narrowed_site_is_entered_also_in_a_renamed_file():
    changes = {"a.py": None, "b.py": "b()  # noqa: E1\n"}
    branch = Branch("suppressions", {"a.py": "b()  # noqa\n"}, changes, {"a.py": "b.py"}, recorded())
    assert (branch.codes, branch.entries) == (["stale b.py noqa:E1"], {"b.py noqa:E1": 1})


@MODES
@pytest.mark.parametrize(
    ("head", "growth"),
    [
        (FIRST + OFF + SECOND + THIRD + ON, ["a.py:2"]),
        (OFF + FIRST + SECOND + ON + THIRD, ["a.py:1"]),
        (FIRST + OFF + SECOND + THIRD, ["a.py:2"]),
        (OFF + THIRD + SECOND + ON + FIRST, ["a.py:1"]),
        (FIRST + OFF + SECOND + "new = 1\n" + ON + THIRD, []),
        (FIRST + OFF + SECOND + THIRD + ON + THIRD, []),
        (lines(2) + FIRST + OFF + SECOND + ON + THIRD, []),
    ],
)
def test_a_block_grows_by_old_code_and_not_by_new_code(mode, head, growth):
    assert edited(FIRST + OFF + SECOND + ON + THIRD, head, mode=mode).growth == growth


@pytest.mark.parametrize("line", ["# an old comment\n", "\n"])
def test_only_code_is_silenced(line):
    assert edited(OFF + FIRST + ON + line + SECOND, OFF + FIRST + line + ON + SECOND).growth == []


@pytest.mark.parametrize(("line", "growth"), [("abcdefghi = 1\n", []), ("abcdefghij = 1\n", ["a.py:1"])])
def test_a_line_that_moves_into_a_block_is_known_from_twelve_characters_on(line, growth):
    assert edited(OFF + FIRST + ON + lines(3) + line, OFF + FIRST + line + ON + lines(3)).growth == growth


def test_a_line_that_is_only_wrapped_otherwise_has_not_left_the_open():
    old = OFF + FIRST + ON + "call(\n    a_long_argument\n)\n"
    assert edited(old, OFF + FIRST + "a_long_argument\n" + ON + "call(a_long_argument)\n").growth == []


def test_only_the_stretched_block_is_named():
    kept = OFF + THIRD + ON
    branch = edited(kept + OFF + FIRST + ON + SECOND + lines(1), kept + OFF + FIRST + SECOND + ON + lines(1))
    assert (branch.growth, branch.figures) == (["a.py:4"], {"a.py": (2, 1)})


def test_two_blocks_that_become_one_pay_for_no_code_between_them():
    old = OFF + FIRST + ON + SECOND + OFF + THIRD + ON
    assert edited(old, OFF + FIRST + SECOND + THIRD + ON).figures == {"a.py": (1, 0)}
    assert edited(old, OFF + FIRST + THIRD + ON + SECOND).figures == {}


def test_a_further_block_around_old_code_is_growth_once():
    old = OFF + FIRST + ON + lines(3) + SECOND
    branch = edited(old, OFF + FIRST + ON + lines(3) + OFF + SECOND + ON)
    assert (branch.growth, branch.figures) == (["a.py:7"], {"a.py": (2, 1)})


def test_a_block_that_is_stretched_beside_a_new_one_is_told_apart():
    old = OFF + FIRST + ON + SECOND + lines(3)
    results = edited(old, OFF + FIRST + SECOND + ON + lines(3) + OFF + THIRD + ON).results("growth")
    assert [(each.site.line, each.allowed, Cause.STRETCHED in each.causes) for each in results] == [
        (1, 0, True),
        (8, 0, False),
    ]


def test_a_block_that_replaces_another_may_not_silence_old_code():
    old = OFF + FIRST + ON + lines(3) + SECOND
    assert edited(old, lines(3) + OFF + SECOND + ON).figures == {"a.py": (1, 0)}
    assert edited(old, lines(3) + SECOND + OFF + THIRD + ON).figures == {}


def block(first, last, key="tool:rule", **fields):
    return Site("a.py", key, first, end_line=first, fingerprint="same", reach=(first, last), **fields)


def plain(line, fingerprint="same"):
    return Site("a.py", "tool:rule", line, end_line=line, fingerprint=fingerprint)


def on_lines(old, new):
    """The sites stand on ten lines of code that do not change."""
    text = {"a.py": lines(10)}
    return measured(Counting(), old, new).replacing(edits=Branch("suppressions", text, text).inputs.edits)


@pytest.mark.parametrize(
    ("old", "new", "growth"),
    [
        ([block(2, 8), block(3, 4), block(5, 6)], [block(2, 3), block(4, 5), block(6, 8)], []),
        ([block(2, 8)], [block(2, 99)], ["a.py:2"]),
        ([block(1, 3)], [block(1, 3)._replace(column=2)], []),
        ([plain(1), plain(2)], [plain(1), block(2, 3)], ["a.py:2"]),
        ([block(2, 3), block(5, 6)], [block(2, 3), block(4, 6)], ["a.py:4"]),
        ([block(2, 2)._replace(reach=None)], [block(2, 3)], ["a.py:2"]),
        ([block(2, 2)._replace(reach=None, end_line=3)], [block(2, 3)], []),
        ([block(2, 3)], [block(4, 4)._replace(reach=None)], ["a.py:4"]),
        ([Site("a.py", "tool:rule", 5, end_line=5)], [block(1, 10)], []),
        ([block(2, 5, "tool:", covers=True)], [block(2, 5)], []),
        ([block(2, 5, "tool:", covers=True)], [block(2, 6)], ["a.py:2"]),
        ([block(2, 3), block(1, 9, "other:", covers=True)], [block(2, 4)], ["a.py:2"]),
        ([block(2, 3), block(1, 9, "tool:")], [block(2, 4)], ["a.py:2"]),
    ],
)
def test_what_the_base_silenced_is_all_that_its_sites_and_covers_reached(old, new, growth):
    assert on_lines(old, new).growth == growth


def blankets(old, new):
    """Where a swap is growth, a site passes only if it was edited in place."""
    return Branch("blanket-suppressions", {"a.py": old}, {"a.py": new}).growth


@pytest.mark.parametrize(
    ("old", "new", "growth"),
    [
        ("a()  # noqa\n", "b()  # noqa\n", []),
        ("a()  # noqa\nb()\n", "a()\nb()  # noqa\n", ["a.py:2"]),
        ("a()  # noqa\n", "a()\nb()  # noqa\n", ["a.py:2"]),
        ("a()  # noqa\nb()\n", "b()  # noqa\n", ["a.py:1"]),
        ("a = f  # noqa\n", "a = f\na = f(b)  # noqa\n", []),
        ("a()  # noqa\n", "b()  # noqa\nc()  # noqa\n", ["a.py:2"]),
        ("x = (a\nor b)  # noqa\n", "x = (a or b, c)  # noqa\n", []),
        ("f(a,\n)  # noqa\n", "g(b,\n)\nc()  # noqa\n", []),
        ("a()  # noqa\nkept()\nb()\n", "kept()\nc()  # noqa\n", ["a.py:2"]),
    ],
)
def test_a_comment_that_goes_to_a_neighbouring_line_is_no_edit(old, new, growth):
    assert blankets(old, new) == growth


@pytest.mark.parametrize(("old_lines", "new_lines", "growth"), [(7, 7, []), (8, 0, ["a.py:1"]), (0, 8, ["a.py:1"])])
def test_in_a_small_hunk_any_line_is_an_edit(old_lines, new_lines, growth):
    assert blankets("a(b)  # noqa\n" + lines(old_lines, "old"), "c(d)  # noqa\n" + lines(new_lines, "new")) == growth


@pytest.mark.parametrize(
    ("call", "growth"),
    [
        ("a(b, c, x)", []),
        ("a(b, x, y)", ["a.py:1"]),
        ("a(b, c, v, w, x, y, z)", []),
        ("a(b)", []),
        ("a(x, y)", ["a.py:1"]),
    ],
)
def test_in_a_large_hunk_an_edit_keeps_most_words_of_the_shorter_line(call, growth):
    assert blankets("a(b, c, d)  # noqa\n" + lines(9), f"{call}  # noqa\n") == growth


def test_three_words_of_five_are_most_and_four_of_nine_are_not():
    assert blankets("a(b, c, d, e)  # noqa\n" + lines(9), "a(b, c, x, y)  # noqa\n") == []
    assert blankets("a(b, c, d, e, f, g, h, i)  # noqa\n" + lines(9), "a(b, c, d, v, w, x, y, z)  # noqa\n") == [
        "a.py:1"
    ]


def test_each_site_of_a_long_run_is_an_edit_of_its_own_original():
    old = "".join(f"a{n}(b{n}, c{n})  # noqa\n" for n in range(12))
    assert blankets(old, old.replace(")", ", more)")) == []


@pytest.mark.parametrize(
    ("old", "new", "is_edit"),
    [
        (["# site", "# why", "a(b)", "p(q)"], ["# site.", "a(b, c)", "r(s)"], True),
        (["a(b)", "# site", "p(q)"], ["a(b, c)", "# site.", "r(s)"], False),
        (["# site", "p(q)", "a(b)"], ["# site.", "r(s)", "a(b, c)"], False),
        (["p(q,", "a(b", ")  # site", "t(u)"], ["r(s,", "a(b, c", "))  # site", "v(w)"], True),
        (["a(b", "p(q,", ")  # site", "a(b)"], ["a(b, c", "r(s,", "))  # site", "a(b, c)"], False),
    ],
)
def test_a_comment_without_code_is_about_the_code_below_or_after_a_closing_bracket_above(old, new, is_edit):
    def marked(text):
        return [plain(line) for line, code in enumerate(text, 1) if "site" in code]

    base, head = {"a.py": "\n".join([*old, lines(9)])}, {"a.py": "\n".join(new)}
    edits = Branch("suppressions", base, head).inputs.edits
    assert (not_edited_in_place(Unpaired(marked(old), marked(new)), edits) == ([], [])) == is_edit


@pytest.mark.parametrize(
    ("old", "new", "is_edit"),
    [
        ("a(b, c, d, e)", "a(b, c, d, e, f)", True),
        ("a(b, c, d)", "a(b, c, d, e)", False),
        ("a(b, c, d, e, f)", "a(b, c, d, e, f, g, h)", True),
        ("a(b, c, d, e)", "a(b, c, d, e, f, g)", False),
        ("a(b, c, d, e, f, g)", "a(b, c, d, e)", False),
    ],
)
def test_a_line_that_moves_is_known_by_five_words_that_are_three_quarters_of_it(old, new, is_edit):
    growth = blankets(f"{old}  # noqa\n" + lines(3), lines(3) + f"{new}  # noqa\n")
    assert (growth == []) == is_edit


LONG, LONGER = "a(b, c, d, e)", "a(b, c, d, e, f)"


@pytest.mark.parametrize(
    ("old", "new", "growth"),
    [
        ("", f"{LONG}  # stays\n", ["a.py:4"]),
        (f"{LONGER}\n", "", ["a.py:4"]),
        ("", f"{LONG}.other()\n", []),
        ("", f"{LONGER}.f  # noqa\n", ["a.py:5"]),
    ],
)
def test_it_is_an_edit_once_and_only_if_the_code_itself_changed(old, new, growth):
    assert blankets(f"{LONG}  # noqa\n" + old + lines(3), lines(3) + f"{LONGER}  # noqa\n" + new) == growth


def test_a_line_that_is_edited_as_it_moves_to_another_file_is_new():
    base = {"a.py": f"{LONG}  # noqa\n", "b.py": f"{LONG}\n"}
    edits = Branch("suppressions", base, {"a.py": "", "b.py": f"{LONGER}\n"}).inputs.edits
    found = Unpaired([plain(1)], [plain(1)._replace(path="b.py")])
    assert not_edited_in_place(found, edits) == found


def test_a_cover_serves_one_site_and_a_site_uses_one_cover():
    def cover(fingerprint, context):
        return plain(1, fingerprint)._replace(key="tool:", covers=True, context=context)

    def allowed(covers, new):
        return measured(Counting(), covers, new).comparison.allowance.allowed(("a.py", "tool:rule"))

    assert allowed([cover("x", (0, 0, 0))], [plain(1, "x"), plain(2, "edited")]) == 1
    assert allowed([cover("x", (1, 1, 1)), cover("y", (0, 0, 0))], [plain(1, "x")]) == 1


def test_a_site_with_the_very_key_of_a_cover_takes_its_place():
    assert measured(Counting(), [plain(1)._replace(covers=True)], [plain(1)]).growth == []


def test_a_line_that_was_silenced_stays_so_when_its_twin_outside_goes():
    assert edited(OFF + FIRST + ON + SECOND + FIRST, lines(1) + OFF + FIRST + ON + SECOND).growth == []


def test_a_comment_that_enters_a_block_is_no_code_even_where_code_outside_goes():
    assert edited(OFF + FIRST + ON + "# old\n" + SECOND + THIRD, OFF + FIRST + "# old\n" + ON + SECOND).growth == []


def test_every_stretched_block_is_named_although_fewer_are_left():
    old = [block(line, line)._replace(fingerprint=f"old{line}") for line in (1, 2, 3)]
    assert on_lines(old, [block(5, 6), block(7, 8)]).figures == {"a.py": (2, 0)}


def test_where_swaps_grow_a_new_site_gives_a_stretched_one_nothing_back():
    branch = on_lines([block(1, 2)], [block(1, 3), plain(9, "new")._replace(reach=(11, 11))])
    assert branch.replacing(counting=Counting(swaps_grow=True)).figures == {"a.py": (2, 0)}


def test_a_block_that_moves_from_a_line_to_its_twin_silences_no_more():
    old = OFF + FIRST + ON + lines(3) + FIRST + lines(3, "other")
    assert edited(old, FIRST + lines(3) + OFF + FIRST + ON + lines(3, "other")).growth == []
