"""Laws 4, 5 and 7: baselines only shrink, growth needs a reason, and adoption is green."""

import pytest

from tests.support import CAP, CASTS, GITHUB, SUPPRESSIONS, casts, lines

BASELINE = "baselines/type-assertions.toml"


def entries(repo):
    return repo.read(BASELINE).partition("[files]\n")[2].partition("\n[[")[0].splitlines()


def merge_to_main(repo):
    repo.commit()
    repo.git("branch", "--force", "main")


def test_version_1_of_the_format(repo):
    repo.adopt(SUPPRESSIONS, {"z.py": "a  # noqa: E501, B001\n", 'a "b".py': "a  # noqa: E501\nb  # noqa: E501\n"})
    repo.write({"new.py": "a  # noqa: F401\n"})
    repo.accept(reason='needed for "plugins"')
    assert repo.read("baselines/suppressions.toml").partition("\n")[2] == (
        "version = 1\n\n[files]\n"
        '"a \\"b\\".py" = { "noqa:E501" = 2 }\n'
        '"new.py" = { "noqa:F401" = 1 }\n'
        '"z.py" = { "noqa:B001" = 1, "noqa:E501" = 1 }\n\n'
        '[[accepted]]\npath = "new.py"\nkey = "noqa:F401"\ncount = 1\nreason = "needed for \\"plugins\\""\n'
    )


def test_paid_debt_is_stale_until_pruned(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b"), "b.py": casts("c")})
    repo.write({"a.py": casts("a"), "b.py": None})
    assert repo.check().verdict == (1, "stale error")
    assert repo.check(env=GITHUB).verdict == (0, "stale warning")
    assert "a.py cast: 2 -> 1" in repo.prune("--dry-run").out
    assert len(entries(repo)) == 2
    assert repo.prune().status == 0
    assert entries(repo) == ['"a.py" = { cast = 1 }']
    assert repo.check().verdict == (0,)


def test_an_empty_baseline_is_kept(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": None})
    repo.prune()
    assert (entries(repo), repo.check().verdict) == ([], (0,))


def test_stale_may_be_a_notice_and_main_prunes_a_merged_move(repo):
    repo.adopt('stale = "notice"\n' + CASTS, {"a.py": casts("a", "b") + lines(9)})
    repo.write({"a.py": casts("a") + lines(9), "b.py": casts("b")})
    assert repo.check().verdict == (0, "stale notice")
    merge_to_main(repo)
    assert repo.prune().status == 0
    assert entries(repo) == ['"a.py" = { cast = 1 }', '"b.py" = { cast = 1 }']
    assert repo.check().verdict == repo.check_all().verdict == (0,)


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [
        ('"a.py" = { cast = 3 }', (1, "baseline-raised error")),
        ('"a.py" = { cast = 2 }\n"future.py" = { cast = 1 }', (1, "baseline-raised error")),
        ('"a.py" = { cast = 1 }\n"future.py" = { cast = 1 }', (1, "baseline-raised error", "stale error")),
        ('"a.py" = { cast = 1 }', (1, "stale error")),
    ],
)
def test_a_baseline_edited_by_hand_is_caught_and_mended(repo, edit, verdict):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    true = repo.read(BASELINE)
    repo.write({BASELINE: true.replace('"a.py" = { cast = 2 }', edit)})
    assert repo.check(env=GITHUB).verdict == verdict
    assert repo.prune().status == 0
    assert repo.read(BASELINE) == true


def test_debt_that_merged_unrecorded_is_not_recorded_without_a_reason(repo):
    repo.adopt(CASTS)
    repo.land({"a.py": casts("a") + lines(9)})
    repo.write({"a.py": lines(9), "b.py": casts("a")})
    assert repo.prune().status == 0
    assert (entries(repo), repo.check().verdict) == ([], (0, "inherited notice"))
    repo.write({BASELINE: None})
    repo.run("init")
    assert repo.check().verdict == (1, "baseline-raised error")
    assert repo.accept().status == 0
    assert (repo.check().verdict, repo.check_all().verdict) == ((0, "accepted notice"), (0,))


def test_a_record_admits_its_own_entry_up_to_its_count(repo):
    repo.adopt(CASTS + CAP, {"a.py": casts("a")})
    repo.write({"a.py": casts("a", "b") + lines(4)})
    assert repo.accept().status == 0
    assert repo.check().verdict == (0, "accepted notice")
    assert repo.check_all().verdict == (0,)
    repo.write({"a.py": casts("a", "b", "c") + lines(4), "b.py": casts("d")})
    assert repo.check().growth == ["a.py:1", "a.py:3", "a.py:4", "b.py:2"]


@pytest.mark.parametrize("rename", [False, True])
def test_an_old_record_buys_nothing_even_when_edited(repo, rename):
    repo.adopt(CASTS, {"a.py": casts("a") + lines(9)})
    repo.write({"a.py": casts("a", "b") + lines(9)})
    repo.accept()
    merge_to_main(repo)
    path = "b.py" if rename else "a.py"
    repo.write({"a.py": None} | {path: casts("a", "b", "c") + lines(9)})
    repo.write({BASELINE: repo.read(BASELINE).replace("= 2", "= 3").replace("a.py", path)})
    assert repo.check().growth == [f"{path}:4"]


def test_the_same_words_may_be_a_new_reason(repo):
    repo.adopt(CASTS)
    for names in ("a", "ab"):
        repo.write({"a.py": casts(*names)})
        repo.accept()
        assert repo.check().verdict == (0, "accepted notice")
        merge_to_main(repo)


def test_a_record_follows_its_file_and_goes_with_its_debt(repo):
    repo.adopt(CAP)
    repo.write({"a.py": lines(9)})
    repo.accept()
    merge_to_main(repo)
    repo.git("mv", "a.py", "b.py")
    repo.prune()
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    repo.write({"b.py": lines(5)})
    repo.prune()
    assert "[[accepted]]" not in repo.read("baselines/line-cap.toml")


def test_accept_takes_only_what_was_named_and_not_other_peoples_debt(repo):
    repo.adopt(CASTS + CAP, {"legacy.py": lines(9)})
    repo.land({"theirs.py": casts("t")})
    repo.write({"a.py": casts("a"), "b.py": casts("b")})
    assert repo.accept("a.py").status == 0
    assert repo.check().growth == ["b.py:2"]
    assert repo.accept().status == 0
    assert entries(repo) == ['"a.py" = { cast = 1 }', '"b.py" = { cast = 1 }']
    assert not (repo.root / "baselines/line-cap.toml").exists()


def test_frozen_admits_no_reason(repo):
    repo.adopt(CASTS + 'mode = "frozen"\n')
    repo.write({"a.py": casts("a")})
    assert repo.accept().status == 1
    record = '"a.py" = { cast = 1 }\n[[accepted]]\npath = "a.py"\nkey = "cast"\ncount = 1\nreason = "please"\n'
    repo.write({BASELINE: repo.read(BASELINE) + record})
    assert repo.check().verdict == (1, "baseline-raised error", "growth error")


def test_a_blank_reason_is_refused(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a")})
    assert (repo.accept(reason=" \n").status, entries(repo)) == (2, [])


def test_a_new_rule_starts_from_its_baseline(repo):
    repo.adopt(CAP, {"a.py": casts("a")})
    repo.write({"b.py": casts("b"), "ratchet.toml": CAP + CASTS})
    assert repo.check().status == 2
    repo.run("init")
    assert repo.check().verdict == (0,)
    repo.write({"a.py": casts("a", "c")})
    assert repo.check().growth == ["a.py:3"]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_conflicted_baseline_is_rebuilt_with_both_sides_records(repo, style):
    repo.adopt(CASTS)
    repo.git("config", "merge.conflictStyle", style)
    for branch, name in (("topic", "mine"), ("main", "theirs")):
        repo.git("switch", "--quiet", branch)
        repo.write({f"{name}.py": casts(name)})
        repo.accept(reason=f"{name} is untyped")
        repo.commit()
    repo.git("switch", "--quiet", "topic")
    repo.git("merge", "main", check=False)
    refused = repo.check()
    assert (refused.status, "conflict markers; run `ratchet prune`" in refused.err) == (2, True)
    assert repo.prune().status == 0
    assert entries(repo) == ['"mine.py" = { cast = 1 }', '"theirs.py" = { cast = 1 }']
    assert [f["reason"] for f in repo.check().findings()] == ["mine is untyped"]
    assert "theirs is untyped" in repo.read(BASELINE)


def test_prune_of_the_index_keeps_a_record_that_is_not_staged(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"b.py": casts("b")})
    repo.accept()
    repo.write({"a.py": ""})
    repo.git("add", "a.py", "b.py")
    assert repo.prune("--staged").status == 0
    assert (entries(repo), "agreed in review" in repo.read(BASELINE)) == (['"b.py" = { cast = 1 }'], True)


def test_adoption_spends_each_allowance_once_and_inherits_what_main_brings(repo):
    repo.adopt(None, {"a.py": casts("a", "b", "c") + lines(9), "z.py": ""})
    repo.write({"ratchet.toml": CASTS})
    repo.run("init")
    repo.commit({"a.py": casts("a", "b") + lines(9), "b.py": casts("c")})
    repo.land({"z.py": casts("theirs")})
    repo.write({"z.py": casts("theirs") + "x = 1\n"})
    assert (repo.prune().status, repo.check().status) == (0, 0)
    repo.write({"a.py": casts("a", "b", "new") + lines(9)})
    assert repo.check().growth == ["a.py:4"]


def test_accepting_in_a_file_that_a_site_left_records_both_files(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    repo.write({"a.py": casts("a", "new"), "b.py": casts("b")})
    assert repo.accept().status == 0
    assert (repo.check().verdict, repo.check_all().verdict) == ((0, "accepted notice"), (0,))


def test_an_old_record_stays_old_under_any_path_and_its_words_may_be_used_again(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a") + lines(9)})
    repo.accept()
    merge_to_main(repo)
    repo.write({"a.py": None, "b.py": casts("other"), BASELINE: repo.read(BASELINE).replace("a.py", "b.py")})
    assert repo.check().growth == ["b.py:2"]
    assert (repo.accept().status, repo.prune().status, repo.check().verdict) == (0, 0, (0, "accepted notice"))


def test_a_rebuild_does_not_bring_back_a_record_that_main_pruned(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a", "b")})
    repo.accept(reason="old")
    merge_to_main(repo)
    for branch, files in (("topic", {"b.py": casts("mine")}), ("main", {"a.py": ""})):
        repo.git("switch", "--quiet", branch)
        repo.write(files)
        repo.accept(reason="new") if branch == "topic" else repo.prune()
        repo.commit()
    repo.git("switch", "--quiet", "topic")
    repo.git("merge", "main", check=False)
    repo.write({"a.py": casts("x", "y")})
    assert (repo.prune().status, repo.check().growth) == (1, ["a.py:2", "a.py:3"])


def test_a_new_reason_outlives_the_rename_of_its_new_file(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a")})
    repo.accept()
    repo.write({"a.py": None, "b.py": casts("a")})
    assert (repo.prune().status, "agreed in review" in repo.read(BASELINE)) == (1, True)
