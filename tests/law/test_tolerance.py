"""A tolerance is counted from the baseline's entry, so it cannot creep."""

import pytest

from tests.law.test_functions import COMPLEXITY, function
from tests.support import CAP, lines

TOLERANT = CAP + "tolerance = 3\n"


def limits(result):
    return [(finding["path"], finding["allowed"]) for finding in result.findings("growth")]


@pytest.mark.parametrize("tolerance", ["3", '"35%"'])
def test_small_fixes_pass_until_they_add_up(repo, tolerance):
    repo.adopt(f"{CAP}tolerance = {tolerance}\n", {"a.py": lines(10)})
    for count in (11, 12, 13):
        repo.write({"a.py": lines(count)})
        assert repo.check().verdict == repo.check_all().verdict == (0,)
        assert repo.prune().status == 0
        assert repo.entries("line-cap") == {"a.py lines": 10}
        repo.merge_to_main()
    repo.write({"a.py": lines(14)})
    assert limits(repo.check()) == limits(repo.check_all()) == [("a.py", 13)]


def test_the_finding_says_what_is_left(repo):
    repo.adopt(TOLERANT, {"a.py": lines(10)}).land({"a.py": lines(12)})
    repo.write({"a.py": lines(14)})
    (finding,) = repo.check().findings()
    assert finding["message"] == "14 lines, 13 allowed: 12 at the base and 1 left of the tolerance (the cap is 5)"


def test_a_file_without_an_entry_is_held_to_the_cap(repo):
    repo.adopt(TOLERANT, {"a.py": lines(5)}).write({"a.py": lines(6), "b.py": lines(6, "b")})
    assert limits(repo.check()) == limits(repo.check_all()) == [("a.py", 5), ("b.py", 5)]


def test_slack_cannot_be_spent(repo):
    repo.adopt(TOLERANT, {"a.py": lines(20), "b.py": lines(7, "b")}).land({"a.py": lines(10), "b.py": lines(5, "b")})
    repo.write({"a.py": lines(14), "b.py": lines(6, "b")})
    assert limits(repo.check()) == [("a.py", 13), ("b.py", 5)]


def test_an_entry_does_not_rise_as_others_fall_nor_by_hand(repo):
    repo.adopt(TOLERANT, {"a.py": lines(10), "b.py": lines(20, "b")}).land({"a.py": lines(12)})
    repo.write({"a.py": None, "c.py": lines(13), "b.py": lines(8, "b")})
    assert repo.prune().status == 0
    assert repo.entries("line-cap") == {"c.py lines": 10, "b.py lines": 8}
    assert repo.check().verdict == (0,)
    repo.write({"baselines/line-cap.toml": repo.read("baselines/line-cap.toml").replace("= 10", "= 13")})
    assert repo.check().verdict == (1, "baseline-raised error")


def test_a_fall_is_stale_only_beyond_the_tolerance(repo):
    repo.adopt(TOLERANT, {"a.py": lines(10)}).write({"a.py": lines(7)})
    assert repo.check().verdict == (0,)
    repo.write({"a.py": lines(6)})
    assert repo.check().verdict == (1, "stale error")


def test_accept_starts_the_tolerance_anew(repo):
    repo.adopt(TOLERANT, {"a.py": lines(10)}).write({"a.py": lines(12)})
    assert "nothing to accept" in repo.accept().out
    repo.write({"a.py": lines(20)})
    repo.accept()
    assert repo.check().verdict == (0, "accepted notice")
    repo.merge_to_main()
    repo.write({"a.py": lines(24)})
    assert limits(repo.check()) == limits(repo.check_all()) == [("a.py", 23)]


def test_it_follows_a_function_and_no_other(repo):
    repo.adopt(COMPLEXITY + "tolerance = 2\n", {"a.py": function("parse", 12) + lines(40)})
    repo.write({"a.py": lines(40), "b.py": function("read", 14)})
    assert repo.prune().status == 0
    assert repo.entries("complexity") == {"b.py read": 13}
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    repo.merge_to_main()
    repo.write({"b.py": function("load", 15)})
    assert limits(repo.check()) == [("b.py", 15)]
    repo.write({"b.py": function("read", 100, 106)})
    assert limits(repo.check()) == [("b.py", 5)]


def test_raising_it_is_a_loosening(repo):
    repo.adopt(TOLERANT, {"a.py": lines(10)}).write({"ratchet.toml": CAP + "tolerance = 4\n"})
    assert repo.check().verdict == (1, "policy-loosened error")
    repo.write({"ratchet.toml": CAP + "tolerance = 2\n"})
    assert repo.check().verdict == (0,)


def test_it_needs_a_baseline(repo):
    repo.adopt(CAP).write({"ratchet.toml": TOLERANT})
    assert "baselines/line-cap.toml is missing" in repo.check().err
    repo.write({"ratchet.toml": TOLERANT + "baseline = false\n"})
    result = repo.check()
    assert result.status == 2
    assert "`tolerance` is counted from the baseline's entries" in result.err


@pytest.mark.parametrize(("old", "new"), [("3", '"900%"'), ('"1%"', "100000")])
def test_another_unit_is_a_loosening(repo, old, new):
    repo.adopt(f"{CAP}tolerance = {old}\n").write({"ratchet.toml": f"{CAP}tolerance = {new}\n"})
    assert repo.check().verdict == (1, "policy-loosened error")


def test_it_does_not_pay_for_packed_statements(repo):
    repo.adopt(TOLERANT, {"a.py": lines(10)}).write({"a.py": lines(10).replace("= 9", "= 9; more = 1")})
    assert limits(repo.check()) == [("a.py", 9)]


def test_a_branch_that_uses_it_lowers_an_entry_that_is_far_too_high(repo):
    repo.adopt(TOLERANT, {"a.py": lines(60)}).land({"a.py": lines(25)})
    repo.write({"a.py": lines(28)})
    assert repo.check().verdict == (1, "stale error")
    assert repo.prune().status == 0
    assert (repo.entries("line-cap"), repo.check().verdict) == ({"a.py lines": 25}, (0,))
