"""Laws 4 and 7: baselines only shrink, tightening is free, and adoption freezes the past."""

from unittest import mock

import pytest

from ratchets.kinds.suppressions import Suppressions
from ratchets.kinds.type_assertions import TypeAssertions
from tests.support import CAP, CASTS, ENV_VARS, GITHUB, SUPPRESSIONS, casts, lines

RULE, BASELINE = "type-assertions", "baselines/type-assertions.toml"


def test_version_2_of_the_format(repo):
    repo.adopt(SUPPRESSIONS, {"z.py": "a  # noqa: E501, B001\n", 'a "b".py': "a  # noqa: E501\nb  # noqa: E501\n"})
    assert repo.read("baselines/suppressions.toml").partition("\n")[2] == (
        f"version = 2\ncounter = {Suppressions.revision}\n\n[files]\n\n"
        '"a \\"b\\".py"."noqa:E501" = 2\n\n'
        '"z.py"."noqa:B001" = 1\n\n'
        '"z.py"."noqa:E501" = 1\n\n'
        "# The empty lines let git merge changes to neighbouring entries.\n"
    )


def test_paid_debt_is_stale_until_pruned(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b"), "b.py": casts("c")})
    repo.write({"a.py": casts("a"), "b.py": None})
    assert repo.check().verdict == (1, "stale error")
    assert repo.check(env=GITHUB).verdict == (0, "stale warning")
    assert "a.py cast: 2 -> 1" in repo.prune("--dry-run").out
    assert len(repo.entries(RULE)) == 2
    assert repo.prune().status == 0
    assert repo.entries(RULE) == {"a.py cast": 1}
    assert repo.check().verdict == (0,)


def test_an_empty_baseline_is_kept(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": None})
    repo.prune()
    assert (repo.entries(RULE), repo.check().verdict) == ({}, (0,))


def test_the_empty_lines_of_many_paid_entries_do_not_pile_up(repo):
    files = {f"m{n}.py": casts(f"m{n}") for n in range(40)}
    repo.adopt(CASTS, files)
    repo.write(dict.fromkeys(files))
    repo.prune()
    assert len(repo.read(BASELINE).splitlines()) == 7


def test_stale_may_be_a_notice_and_main_prunes_a_merged_move(repo):
    repo.adopt('stale = "notice"\n' + CASTS, {"a.py": casts("a", "b") + lines(9)})
    repo.write({"a.py": casts("a") + lines(9), "b.py": casts("b")})
    assert repo.check().verdict == (0, "stale notice")
    repo.merge_to_main()
    assert repo.prune().status == 0
    assert repo.entries(RULE) == {"a.py cast": 1, "b.py cast": 1}
    assert repo.check().verdict == repo.check_all().verdict == (0,)


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [
        ('"a.py".cast = 3', (1, "baseline-raised error")),
        ('"a.py".cast = 2\n"future.py".cast = 1', (1, "baseline-raised error")),
        ('"a.py".cast = 1\n"future.py".cast = 1', (1, "baseline-raised error", "stale error")),
        ('"a.py".cast = 1', (1, "stale error")),
    ],
)
def test_a_baseline_edited_by_hand_is_caught_and_mended(repo, edit, verdict):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    true = repo.read(BASELINE)
    repo.write({BASELINE: true.replace('"a.py".cast = 2', edit)})
    assert repo.check(env=GITHUB).verdict == verdict
    assert repo.prune().status == 0
    assert repo.read(BASELINE) == true


def test_debt_that_merged_unrecorded_is_not_recorded_without_a_reason(repo):
    repo.adopt(CASTS)
    repo.land({"a.py": casts("a") + lines(9)})
    repo.write({"a.py": lines(9), "b.py": casts("a")})
    assert repo.prune().status == 0
    assert (repo.entries(RULE), repo.check().verdict) == ({}, (0, "inherited notice"))
    repo.write({BASELINE: None})
    repo.run("init")
    assert repo.check().verdict == (1, "baseline-raised error")
    assert repo.accept().status == 0
    assert (repo.check().verdict, repo.check_all().verdict) == ((0, "accepted notice"), (0,))


@pytest.mark.parametrize(
    ("loose", "strict", "files"),
    [
        (CASTS + 'exclude = ["old/"]\n', CASTS, {"old/a.py": casts("a", "b")}),
        (CASTS, CASTS + "tests = true\n", {"tests/a.py": casts("a")}),
        (CASTS + "max = 2\n", CASTS, {"a.py": casts("a", "b")}),
        ('[rules.suppressions]\nonly = ["noqa:A1"]\n', "[rules.suppressions]\n", {"a.py": "x  # noqa: A1, B2\n"}),
        ("[rules.line-cap]\nbaseline = true\nmax = 9\n", CAP + "baseline = true\n", {"a.py": lines(7)}),
        (ENV_VARS + 'exclude = ["a.py"]\n', ENV_VARS, {"a.py": "import os\nos.getenv('A')\n"}),
    ],
)
@pytest.mark.parametrize("mode", ["shrink", "frozen"])
def test_tightening_takes_one_prune_and_no_reason(repo, loose, strict, files, mode):
    repo.adopt(f'{loose}mode = "{mode}"\n', files)
    repo.write({"ratchet.toml": f'{strict}mode = "{mode}"\n'})
    assert repo.check().verdict == (1, "stale error")
    assert repo.prune().status == 0
    assert repo.check().verdict == repo.check_all().verdict == (0,)


def test_tightening_enters_neither_the_branchs_growth_nor_unrecorded_debt(repo):
    repo.adopt(CASTS + 'exclude = ["old/"]\n', {"old/a.py": casts("a")})
    repo.land({"theirs.py": casts("t")})
    repo.write({"ratchet.toml": CASTS, "old/a.py": casts("a", "new")})
    assert repo.prune().status == 1
    assert (repo.entries(RULE), repo.check().growth) == ({"old/a.py cast": 1}, ["old/a.py:3"])


def test_a_release_that_counts_more_takes_one_prune(repo):
    repo.adopt(CASTS + 'mode = "frozen"\n', {"a.py": casts("a")})
    repo.land({"a.py": casts("a", "uncounted")})
    with mock.patch.object(TypeAssertions, "revision", TypeAssertions.revision + 1):
        repo.write({"a.py": casts("a", "uncounted") + "x = 1\n"})
        assert repo.check().verdict == (0, "inherited notice")
        assert "counts more than the baseline's did: run `ratchet prune`" in repo.check_all().out
        assert repo.prune().status == 0
        assert repo.check().verdict == repo.check_all().verdict == (0,)
        repo.merge_to_main()
        repo.land({"b.py": casts("b")})
        repo.prune()
        assert repo.entries(RULE) == {"a.py cast": 2}


def test_a_branch_cannot_turn_the_counter_back(repo):
    repo.adopt(CASTS)
    repo.write({BASELINE: repo.read(BASELINE).replace(f"counter = {TypeAssertions.revision}", "counter = 1")})
    assert repo.check().verdict == (1, "baseline-raised error")
    assert (repo.prune().status, repo.git("status", "--porcelain")) == (0, "")


def test_a_new_rule_is_held_to_the_bases_source(repo):
    repo.adopt(CAP, {"a.py": casts("a")})
    repo.write({"ratchet.toml": CAP + CASTS})
    assert repo.check().status == 2
    repo.run("init")
    assert repo.check().verdict == (0,)
    repo.write({"b.py": casts("b"), BASELINE: None})
    repo.run("init")
    assert repo.check().growth == ["b.py:2"]
    assert (repo.accept().status, repo.check().verdict) == (0, (0, "accepted notice"))
    assert (repo.entries(RULE), repo.check_all().verdict) == ({"a.py cast": 1}, (0,))


def test_before_the_first_commit_a_rule_starts_from_its_baseline(repo):
    repo.git("init", "--quiet")
    repo.write({"ratchet.toml": CASTS, "a.py": casts("a")})
    repo.run("init")
    assert repo.run("check").status == 0
    repo.write({"a.py": casts("a", "b")})
    assert repo.run("check", "--format", "json").growth == ["a.py:3"]


def test_adoption_spends_each_allowance_once_and_inherits_what_main_brings(repo):
    repo.adopt(None, {"a.py": casts("a", "b", "c") + lines(9), "z.py": ""})
    repo.write({"ratchet.toml": CASTS})
    repo.run("init")
    repo.commit({"a.py": casts("a", "b") + lines(9), "b.py": casts("c")})
    repo.land({"z.py": casts("theirs")})
    repo.write({"z.py": casts("theirs") + "x = 1\n"})
    assert (repo.prune().status, repo.check().status, repo.check_all().status) == (0, 0, 0)
    repo.write({"a.py": casts("a", "b", "new") + lines(9)})
    assert repo.check().growth == ["a.py:4"]


def test_a_tightening_is_pruned_on_its_branch_even_where_main_prunes_the_rest(repo):
    config = 'stale = "notice"\n' + CASTS
    repo.adopt(config + 'exclude = ["old/"]\n', {"old/a.py": casts("a")})
    repo.write({"ratchet.toml": config})
    assert repo.check().verdict == (1, "stale error")
