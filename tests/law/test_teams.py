"""Parallel branches, merged by git itself."""

import itertools

import pytest

from tests.support import CAP, CASTS, ENV_VARS, casts, lines

RULE = "type-assertions"


def spread(*names):
    """Casts that stand far enough apart for git to merge changes to them."""
    slots = [f"{name} = cast(str, read_{name}())\n" if name else "" for name in names]
    return "from typing import cast\n" + "".join(lines(5, f"pad{n}") + slot for n, slot in enumerate(slots))


def in_parallel(repo, on_main, on_topic):
    """Each side changes files, prunes and accepts. Then main is merged into the branch. Gives the conflicted files."""
    fork = repo.git("rev-parse", "HEAD")
    for branch, files in (("main", on_main), ("topic", on_topic)):
        repo.git("switch", "--quiet", branch)
        repo.write(files)
        if repo.run("prune", "--base", fork).status == 1:
            assert repo.run("accept", "--base", fork, "--reason", f"needed on {branch}").status == 0
        repo.commit()
    repo.git("merge", "--no-edit", "main", check=False)
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


CHANGES = {"paid": (), "lowered": ("x",), "grown": ("x", "y", "z")}


@pytest.mark.parametrize(("first", "second"), list(itertools.product(CHANGES, repeat=2)))
def test_changes_to_neighbouring_entries_merge(repo, first, second):
    repo.adopt(CASTS, {"a.py": casts("x", "y"), "b.py": casts("x", "y")})
    assert in_parallel(repo, {"a.py": casts(*CHANGES[first])}, {"b.py": casts(*CHANGES[second])}) == []
    assert (repo.check().status, repo.check_all().verdict) == (0, (0,))


def test_names_merge_whether_they_go_or_come(repo):
    read = "import os\nos.getenv('{}')\n".format
    repo.adopt(ENV_VARS, {"a.py": read("A"), "b.py": read("B")})
    assert in_parallel(repo, {"a.py": None}, {"b.py": None}) == []
    repo.merge_to_main()
    assert in_parallel(repo, {"c.py": read("SAME")}, {"d.py": read("SAME")}) == []
    assert repo.check_all().verdict == (0,)


def test_records_of_one_file_add_up(repo):
    repo.adopt(CASTS + CAP, {"a.py": spread("", "old", "")})
    assert in_parallel(repo, {"a.py": spread("theirs", "old", "")}, {"a.py": spread("", "old", "mine")}) == []
    assert {finding["reason"] for finding in repo.check().findings()} == {"needed on topic"}
    assert (repo.check().verdict, repo.check_all().verdict) == ((0, "accepted notice"), (0,))


def test_two_branches_pay_neighbouring_lines_of_one_record(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a"), "b.py": casts("b")})
    repo.accept()
    repo.merge_to_main()
    assert in_parallel(repo, {"a.py": None}, {"b.py": None}) == []
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    repo.prune()
    assert repo.record_files() == []


@pytest.mark.parametrize("size_on_main", [20, 28])
def test_a_record_survives_a_rebase(repo, size_on_main):
    repo.adopt(CAP, {"a.py": lines(12) + lines(12, "rest")})
    repo.write({"a.py": lines(12) + lines(14, "rest")})
    repo.accept()
    repo.commit()
    repo.land({"a.py": lines(size_on_main - 12) + lines(12, "rest")}, merge=False)
    repo.git("rebase", "--quiet", "main")
    assert repo.check().verdict == (0, "accepted notice")


def test_a_record_survives_a_rename_on_main(repo):
    repo.adopt(CASTS + CAP, {"a.py": spread("old", "")})
    assert in_parallel(repo, {"a.py": None, "b.py": spread("old", "")}, {"a.py": spread("old", "mine")}) == []
    assert repo.check().growth == []
    assert repo.prune().status == 0
    assert (repo.check().verdict, repo.check_all().status) == ((0, "accepted notice"), 0)
    assert [place for _, place, _, _ in repo.records()] == ["line-cap b.py lines", f"{RULE} b.py cast"]


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("is_committed", [False, True])
def test_one_entry_that_both_sides_lowered_is_rebuilt(repo, style, is_committed):
    repo.adopt(CASTS, {"a.py": spread("a", "b", "c", "d")})
    repo.git("config", "merge.conflictStyle", style)
    conflicts = in_parallel(repo, {"a.py": spread("", "b", "c", "d")}, {"a.py": spread("a", "b", "", "")})
    assert conflicts == [f"baselines/{RULE}.toml"]
    if is_committed:
        repo.commit()
    refused = repo.check()
    assert (refused.status, "conflict markers; run `ratchet prune --base main`" in refused.err) == (2, True)
    assert (repo.prune().status, repo.entries(RULE), repo.check().verdict) == (0, {"a.py cast": 1}, (0,))


def test_one_record_that_both_sides_lowered_is_rebuilt(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": spread("a", "b", "c")})
    repo.accept()
    repo.merge_to_main()
    assert len(in_parallel(repo, {"a.py": spread("", "b", "c")}, {"a.py": spread("a", "b", "")})) == 1
    assert (repo.check().status, repo.prune().status, repo.check().verdict) == (2, 0, (0,))
    assert repo.records() == [("agreed in review", f"{RULE} a.py cast", 1, 0)]


@pytest.mark.parametrize("reason", ["more", "the same long reason on every branch, " * 8])
def test_two_branches_replace_one_record(repo, reason):
    repo.adopt(CAP, {"a.py": lines(9) + lines(9, "rest")})
    repo.write({"a.py": lines(10) + lines(9, "rest")})
    repo.accept(reason=reason)
    repo.merge_to_main()
    fork = repo.git("rev-parse", "HEAD")
    for branch, text in (("main", lines(11) + lines(9, "rest")), ("topic", lines(10) + lines(10, "rest"))):
        repo.git("switch", "--quiet", branch)
        repo.write({"a.py": text})
        repo.run("accept", "--base", fork, "--reason", reason)
        repo.commit()
    repo.git("merge", "--no-edit", "main")
    assert (len(repo.record_files()), repo.check().verdict) == (2, (0, "accepted notice"))
