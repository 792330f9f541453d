"""Which lines stayed."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from ratchets.compare import renames
from ratchets.compare.diff import Diff, Hunk
from tests.support import lines

texts = st.lists(st.sampled_from(["a", "b", "c", "d", "e", "f", ""]), max_size=12)


def old_lines(old, new):
    diff = Diff(list(old), list(new))
    return [diff.old_line(line) for line in range(1, len(new) + 1)]


@settings(max_examples=200)
@given(texts, texts)
def test_paired_lines_are_equal_and_in_order_and_each_other_line_is_in_its_hunk(old, new):
    diff = Diff(old, new)
    pairs = [(diff.old_line(line), line) for line in range(1, len(new) + 1) if diff.old_line(line)]
    assert all(old[before - 1] == new[after - 1] for before, after in pairs)
    assert [before for before, _ in pairs] == sorted({before for before, _ in pairs})
    assert all(line in diff.hunk_of_new(line).new for line in range(1, len(new) + 1))
    assert all(line in diff.hunk_of_old(line).old for line in range(1, len(old) + 1))


def test_lines_without_a_twin_decide():
    assert old_lines("axbx", "cxaxbx") == [None, None, 1, 2, 3, 4]
    assert old_lines("paxbxq", "raxcxbxs") == [None, 2, 3, None, None, 4, 5, None]


def test_of_crossing_lines_the_most_stay():
    assert old_lines("abcde", "cdeab") == [3, 4, 5, None, None]
    assert old_lines("abcde", "xdeabcy") == [None, None, None, 1, 2, 3, None]


def test_lines_that_all_have_twins_are_paired_too():
    assert old_lines("pxxyyq", "rxxyys") == [None, 2, 3, 4, 5, None]


def test_indentation_does_not_matter():
    assert old_lines(["a"], ["    a"]) == [1]


def test_hunks():
    diff = Diff(list("abcd"), list("axyzd"))
    assert diff.hunk_of_new(3) == diff.hunk_of_old(2) == Hunk(range(2, 4), range(2, 5))
    assert diff.hunk_of_new(5) == diff.hunk_of_old(4) == Hunk(range(4, 5), range(5, 6))


def test_a_hunk_may_start_the_file():
    diff = Diff(list("abz"), list("xyz"))
    assert diff.hunk_of_new(1) == diff.hunk_of_old(1) == Hunk(range(1, 3), range(1, 3))


@given(st.permutations("abcdef"))
def test_no_longer_selection_of_distinct_lines_is_in_order(new):
    longest = max(size for size in range(1, 7) for part in combinations(new, size) if list(part) == sorted(part))
    assert 6 - old_lines("abcdef", new).count(None) == longest


def test_the_lines_that_end_both_versions_are_paired_once():
    assert old_lines("pxqx", "rx") == [None, 4]
    assert Diff(list("pxqx"), list("rx")).hunk_of_old(2) == Hunk(range(1, 4), range(1, 2))


def test_a_blank_line_is_no_anchor():
    assert old_lines(["", "x", "x", "p"], ["q", "x", "x", ""]) == [None, 2, 3, None]
    assert old_lines(["p", "x", "x", "", "", "r"], ["q", "x", "x", "", "", "s"]) == [None, 2, 3, 4, 5, None]


def detect(old, new):
    return renames.detect(old, new, old.__getitem__, new.__getitem__)


def test_a_renamed_file_is_at_least_half_alike():
    assert detect({"a": lines(10)}, {"b": lines(5) + lines(5, "else")}) == {"a": "b"}
    assert detect({"a": lines(10)}, {"b": lines(4) + lines(6, "else")}) == {}
    assert detect({"a": lines(4)}, {"b": lines(4) + lines(6, "else")}) == {}


def test_the_most_alike_pair_first_and_then_those_whose_paths_have_most_in_common():
    assert detect({"a": lines(10)}, {"b": lines(7), "c": lines(9)}) == {"a": "c"}
    assert detect({"a": lines(7), "b": lines(9)}, {"c": lines(10)}) == {"b": "c"}
    assert detect({"x/a": lines(10)}, {"w/b": lines(9), "x/c": lines(9)}) == {"x/a": "x/c"}


def test_identical_files_pair_by_name():
    same = lines(3)
    found = detect(dict.fromkeys(["x/a", "x/b", "x/c"], same), dict.fromkeys(["y/b", "y/c", "y/d"], same))
    assert found == {"x/a": "y/d", "x/b": "y/b", "x/c": "y/c"}


def test_empty_files_pair_by_their_blobs():
    found = detect({"x/a": "", "x/b": ""}, {"y/a": "", "y/c": ""})
    assert found == {"x/a": "y/a", "x/b": "y/c"}


def test_a_repeated_line_is_alike_only_as_often_as_both_files_have_it():
    assert detect({"a": "twin\n" * 10}, {"b": "twin\n" * 5}) == {"a": "b"}
    assert detect({"a": "twin\n" * 10}, {"b": "twin\n" * 4}) == {}
    assert detect({"a": "twin\n" * 4}, {"b": "twin\n" * 10}) == {}


def test_a_file_whose_every_line_was_broken_anew_is_known_by_its_words():
    assert detect({"a": "one two three four"}, {"b": "one\ntwo three\nfour"}) == {"a": "b"}
    assert detect({"a": "one two three four"}, {"b": "four\nthree two\none"}) == {}


def test_among_many_deleted_files_the_source_is_found_by_its_lines():
    deleted = {f"old{n:02}": lines(4, f"own{n}") for n in range(40)}
    assert detect(deleted, {"new": lines(3, "own39")}) == {"old39": "new"}


def test_or_by_its_name_where_all_have_the_same_lines():
    deleted = {f"x/{n:02}/same": lines(9) + lines(1, f"own{n:02}") for n in range(40)}
    assert detect(deleted, {"y/39/same": lines(9)}) == {"x/39/same": "y/39/same"}
    assert detect(deleted, {"other": lines(9)}) == {"x/00/same": "other"}
    assert detect(deleted | {"z/named": lines(10)}, {"y/named": lines(9)}) == {"z/named": "y/named"}


def test_very_many_deleted_files_are_still_compared_line_by_line():
    deleted = {f"old{n}": lines(2, f"own{n}") for n in range(501)}
    assert detect(deleted, {"new": lines(1, "own7")}) == {"old7": "new"}
