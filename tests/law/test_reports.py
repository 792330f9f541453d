"""Baselines that know another tool's findings, and the base's own artifacts."""

import json
import os

import pytest

from tests.support import lines

LINT = '[rules.lint]\nartifacts = ["out/report.txt"]\n'
METRIC = '[rules.metric]\nartifacts = ["out/m.json"]\npointer = ""\ndirection = "higher"\n'
IGNORED = {".gitignore": "out/\n"}


def calls(*names):
    """One call every four lines, from line 1."""
    return "".join(f"{name}()\n" + lines(3, f"pad{index}") for index, name in enumerate(names))


def report(*errors, folder="out"):
    """Each error is `path:line message`."""
    listed = ["{}: error: {}  [arg-type]\n".format(*error.split(" ", 1)) for error in errors]
    total = f"Found {len(errors)} errors in 1 file" if errors else "Success: no issues found in 1 source file"
    return {f"{folder}/report.txt": "".join(listed) + total + "\n"}


@pytest.fixture
def frozen(repo):
    return repo.adopt(LINT, IGNORED | {"a.py": calls("one", "two", "fine")} | report("a.py:1 one", "a.py:5 two"))


def check(repo, *options):
    return repo.check("--artifacts", *options)


def test_the_baseline_lists_messages(frozen):
    assert frozen.entries("lint") == {"a.py arg-type: one": 1, "a.py arg-type: two": 1}


def test_a_swap_is_growth_until_it_is_accepted(frozen):
    frozen.write({"a.py": calls("fine", "two", "new")} | report("a.py:5 two", "a.py:9 new"))
    assert [(f["line"], f["key"]) for f in check(frozen).findings("growth")] == [(9, "arg-type")]
    assert frozen.accept("--artifacts").status == 0
    assert (check(frozen).verdict, frozen.check_all("--artifacts").verdict) == ((0, "accepted notice"), (0,))
    frozen.merge_to_main()
    assert check(frozen).verdict == (0,)


def test_a_listed_message_may_stand_on_an_edited_line(frozen):
    frozen.write({"a.py": calls("edited", "two", "fine")} | report("a.py:1 one", "a.py:5 two"))
    assert check(frozen).verdict == (0,)


def test_of_twins_the_one_on_the_new_line_is_named(frozen):
    frozen.write({"a.py": "one()  # again\n" + calls("one", "two", "fine")})
    frozen.write(report("a.py:1 one", "a.py:2 one", "a.py:6 two"))
    assert check(frozen).growth == ["a.py:1"]


@pytest.mark.parametrize(("touched", "verdict"), [("", (0, "inherited notice")), ("x = 1\n", (1, "stale error"))])
def test_on_an_old_line_a_message_may_change(frozen, touched, verdict):
    frozen.write({"a.py": calls("one", "two", "fine") + touched} | report("a.py:1 reworded", "a.py:5 two"))
    assert check(frozen).verdict == verdict
    assert (frozen.prune("--artifacts").status, check(frozen).verdict) == (0, (0,))


def test_a_new_error_on_an_old_line_may_be_mains(frozen):
    frozen.write(report("a.py:1 one", "a.py:5 two", "a.py:9 new"))
    (finding,) = check(frozen).findings()
    assert (finding["line"], "main may be the cause" in finding["help"]) == (9, True)


def test_slack_in_an_untouched_file_is_a_notice_and_cannot_be_handed_on(frozen):
    frozen.write(report("a.py:1 one"))
    assert check(frozen).verdict == (0, "inherited notice")
    frozen.write({"b.py": calls("two")} | report("a.py:1 one", "b.py:1 two"))
    assert check(frozen).growth == ["b.py:1"]
    baseline = frozen.read("baselines/lint.toml").replace('"a.py"."arg-type: two"', '"b.py"."arg-type: two"')
    frozen.write({"b.py": None, "baselines/lint.toml": baseline} | report("a.py:1 one"))
    assert check(frozen).verdict == (1, "baseline-raised error")


def test_a_rename_that_merged_unpruned_is_followed_and_then_recorded(frozen):
    frozen.land({"a.py": None, "b.py": calls("one", "two", "fine")})
    frozen.write(report("b.py:1 one", "b.py:5 two"))
    assert check(frozen).verdict == (0, "inherited notice")
    frozen.prune("--artifacts")
    assert (list(frozen.entries("lint")), check(frozen).verdict) == (["b.py arg-type: one", "b.py arg-type: two"], (0,))


def test_a_baseline_of_counts_works_until_prune_rewrites_it(frozen):
    frozen.land({"baselines/lint.toml": 'version = 1\n[files]\n"a.py" = { arg-type = 2 }\n'})
    assert check(frozen).verdict == frozen.check_all("--artifacts").verdict == (0,)
    frozen.write({"a.py": calls("one", "two", "new")} | report("a.py:1 one", "a.py:5 two", "a.py:9 new"))
    assert check(frozen).growth == ["a.py:9"]
    frozen.write({"a.py": calls("one", "two", "fine")} | report("a.py:1 one", "a.py:5 two"))
    frozen.prune("--artifacts")
    assert (list(frozen.entries("lint")), check(frozen).verdict) == (["a.py arg-type: one", "a.py arg-type: two"], (0,))


def test_a_wider_rule_enters_the_findings_of_old_lines(repo):
    files = {"a.py": calls("one"), "old/b.py": calls("two", "fine")} | report("a.py:1 one", "old/b.py:1 two")
    repo.adopt(LINT + 'exclude = ["old/"]\n', IGNORED | files)
    repo.write({"ratchet.toml": LINT})
    assert (repo.prune("--artifacts").status, check(repo).verdict) == (0, (0,))
    repo.write({"old/b.py": calls("two", "new")} | report("a.py:1 one", "old/b.py:1 two", "old/b.py:5 new"))
    assert check(repo).growth == ["old/b.py:5"]


def age(repo, path):
    os.utime(repo.root / path, (1e9, 1e9))


def test_a_report_that_is_older_than_a_changed_file_proves_nothing(frozen):
    age(frozen, "out/report.txt")
    frozen.write({"README.md": "Words.\n"})
    assert check(frozen).verdict == (0,)
    frozen.write({"b.py": calls("new")})
    (finding,) = check(frozen).findings()
    assert (finding["code"], finding["severity"], "older than b.py" in finding["message"]) == (
        "unmeasured",
        "error",
        True,
    )


def test_prune_lowers_nothing_on_the_word_of_another_branchs_report(frozen):
    frozen.write(report())
    age(frozen, "out/report.txt")
    assert (frozen.prune("--artifacts").status, frozen.git("status", "--porcelain")) == (2, "")


def test_the_bases_report_takes_the_place_of_its_baseline(frozen):
    frozen.land({"a.py": calls("one", "two", "theirs")})
    on_main = ("a.py:1 one", "a.py:5 two", "a.py:9 theirs")
    frozen.write(report(*on_main) | report(*on_main, folder="../main/out"))
    assert check(frozen).growth == ["a.py:9"]
    assert check(frozen, "--base-artifacts", "../main").verdict == (0, "inherited notice")
    frozen.write({"a.py": calls("fine", "two", "theirs", "one_more")} | report(*on_main[1:], "a.py:13 one"))
    assert check(frozen, "--base-artifacts", "../main").growth == ["a.py:13"]


def test_a_figure_that_fell_on_main(repo):
    repo.adopt(METRIC, IGNORED | {"out/m.json": "80.5"})
    repo.write({"out/m.json": "80.2", "../main/out/m.json": "80.2"})
    assert "main may be the cause" in check(repo).findings("growth")[0]["help"]
    assert repo.check("--base-artifacts", "../main").verdict == (0, "inherited notice")
    repo.write({"out/m.json": json.dumps(80.1)})
    assert [(f["current"], f["allowed"]) for f in repo.check("--base-artifacts", "../main").findings()] == [
        (80.1, 80.2)
    ]
    assert repo.accept("--base-artifacts", "../main").status == 0
    assert repo.check("--base-artifacts", "../main").verdict == (0, "accepted notice")
    assert repo.check_all("--artifacts").verdict == (0,)


@pytest.mark.parametrize("content", [None, "{"])
def test_a_bad_artifact_of_the_base_gives_no_verdict(repo, content):
    repo.adopt(METRIC, IGNORED | {"out/m.json": "80.5", "../main/out/m.json": "1"})
    repo.write({"../main/out/m.json": content})
    assert repo.check("--base-artifacts", "../main").status == 2


def test_a_renamed_and_tightened_rule_is_held_to_its_old_baseline(repo):
    repo.adopt(METRIC, IGNORED | {"out/m.json": "90"})
    renamed = METRIC.replace("metric]", 'coverage]\nkind = "metric"\nci = "block"')
    repo.write({"ratchet.toml": renamed, "baselines/metric.toml": None, "out/m.json": "40"})
    repo.run("init")
    assert [(f["current"], f["allowed"]) for f in check(repo).findings("growth")] == [(40, 90)]


def test_a_figure_moves_with_its_package(repo):
    repo.adopt("", IGNORED | {"p/ratchet.toml": METRIC, "p/a.py": "", "p/out/m.json": "90"})
    repo.git("mv", "p", "z")
    assert check(repo).verdict == (0,)
    repo.write({"z/out/m.json": "89"})
    assert check(repo).growth == ["z/out/m.json:1"]


def test_a_rule_that_is_new_needs_no_artifact_of_the_base(repo):
    repo.adopt("", IGNORED | {"out/m.json": "90", "../main/out/other": "1"})
    repo.write({"ratchet.toml": METRIC})
    repo.run("init")
    assert repo.check("--base-artifacts", "../main").verdict == (0,)


@pytest.mark.parametrize("changed", ["a.py", "b.pyi"])
def test_one_fresh_report_does_not_vouch_for_an_old_one_beside_it(repo, changed):
    other = {"out/other.txt": report()["out/report.txt"]}
    repo.adopt(LINT.replace("report.txt", "*.txt"), IGNORED | {"a.py": calls("one")} | report("a.py:1 one") | other)
    repo.write({changed: calls("one", "new")} | other)
    age(repo, "out/report.txt")
    assert check(repo).verdict == (2, "unmeasured error")


def test_the_records_of_a_baseline_of_counts_hold_and_are_migrated(frozen):
    counts = 'version = 1\n[files]\n"a.py" = {{ arg-type = {} }}\n'.format
    record = '[[accepted]]\npath = "a.py"\nkey = "arg-type"\ncount = {}\nreason = "{}"\n'.format
    frozen.land({"baselines/lint.toml": counts(2) + record(2, "on main")})
    frozen.write({"a.py": calls("one", "two", "new")} | report("a.py:1 one", "a.py:5 two", "a.py:9 new"))
    frozen.write({"baselines/lint.toml": counts(3) + record(2, "on main") + record(3, "on the branch")})
    assert check(frozen).verdict == (0, "accepted notice")
    assert (frozen.prune("--artifacts").status, check(frozen).verdict) == (0, (0, "accepted notice"))
    assert [reason for reason, _, _, _ in frozen.records()] == ["on main", "on the branch"]
