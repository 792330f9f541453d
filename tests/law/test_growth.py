"""Laws 1 and 2: a branch answers for what it did, and for nothing else."""

import pytest

from tests.support import CAP, CASTS, ENV_VARS, GITHUB, SUPPRESSIONS, casts, lines


def reads(*names):
    return "import os\n" + "".join(f"os.getenv('{name}')\n" for name in names)


def test_without_a_configuration_the_default_rules_run_and_nothing_is_written(repo):
    repo.adopt(None, {"old.py": lines(900)})
    repo.write({"long.py": lines(701), "tests/test_long.py": lines(1000), "b.py": casts("b") + "import re  # noqa\n"})
    repo.write({"c.ts": "// @ts-expect-error\nprocess.env.HOME;\n"})
    before = repo.git("status", "--porcelain")
    found = [(f["rule"], f["path"]) for f in repo.check().findings()]
    assert found == [
        ("type-assertions", "b.py"),
        ("blanket-suppressions", "b.py"),
        ("suppressions", "c.ts"),
        ("env-vars", "c.ts"),
        ("line-cap", "long.py"),
    ]
    assert repo.git("status", "--porcelain") == before


@pytest.mark.parametrize(("size", "verdict"), [(5, (0,)), (8, (0, "inherited notice")), (9, (1, "growth error"))])
def test_a_long_file_may_only_shrink(repo, size, verdict):
    repo.adopt(CAP, {"a.py": lines(8)})
    repo.write({"a.py": lines(size, "other")})
    assert repo.check().verdict == verdict


def test_the_last_override_wins(repo):
    overrides = 'overrides = [{ include = ["gen/"], max = 9 }, { include = ["*_small.py"], max = 2 }]\n'
    repo.adopt(CAP + overrides)
    repo.write({"gen/a.py": lines(9), "gen/a_small.py": lines(3), "b.py": lines(6)})
    assert [(f["path"], f["allowed"]) for f in repo.check().findings()] == [("b.py", 5), ("gen/a_small.py", 2)]


@pytest.mark.parametrize("added", ["\n", "# note\n"])
def test_count_all_takes_every_line(repo, added):
    repo.adopt(CAP + 'count = "all"\n', {"a.py": lines(5)})
    repo.write({"a.py": added + lines(5)})
    assert [(f["current"], f["allowed"]) for f in repo.check().findings()] == [(6, 5)]


def test_only_the_new_site_is_named_even_among_twins(repo):
    def functions(*names):
        return "from typing import cast\n" + "".join(f"def {name}(x):\n    return cast(int, x)\n" for name in names)

    repo.adopt(CASTS, {"a.py": functions("one", "two")})
    for order, line in ((("new", "one", "two"), 3), (("one", "new", "two"), 5), (("one", "two", "new"), 7)):
        repo.write({"a.py": functions(*order)})
        assert repo.check().growth == [f"a.py:{line}"]


def test_editing_a_site_is_not_growth(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": casts("b")})
    assert repo.check().verdict == (0,)


def test_a_site_that_was_edited_in_place_is_not_named_beside_a_new_one(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b", "c")})
    repo.write({"a.py": casts("a", "edited", "c", "new")})
    assert repo.check().growth == ["a.py:5"]


def test_debt_paid_in_one_file_buys_none_in_another(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": "", "b.py": casts("b")})
    assert repo.check().growth == ["b.py:2"]


def test_removing_a_safety_comment_is_growth(repo):
    repo.adopt(CASTS, {"a.py": casts("a").rstrip() + "  # SAFETY: parsed above\n"})
    repo.write({"a.py": casts("a")})
    assert repo.check().growth == ["a.py:2"]


def test_what_main_did_since_the_fork_is_not_blamed(repo):
    repo.adopt(CAP, {"a.py": lines(9)})
    repo.land({"a.py": lines(1)}, merge=False)
    assert repo.check().verdict == (0,)
    assert repo.check("--no-merge-base").verdict == (1, "growth error")


@pytest.mark.parametrize("on_main", [casts("a", "b", "c"), casts("a")], ids=["excess", "slack"])
def test_an_untrue_entry_of_the_base_is_a_notice_and_only_in_a_touched_file(repo, on_main):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    repo.land({"a.py": on_main})
    assert repo.check().verdict == (0,)
    assert repo.check_all().status == 1
    repo.write({"a.py": on_main + "done = True\n"})
    assert repo.check().verdict == (0, "inherited notice")


def test_slack_cannot_be_spent_or_pruned_into_growth(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b", "c")})
    repo.land({"a.py": casts("a")})
    repo.write({"a.py": casts("a", "b")})
    assert [(f["code"], f["current"], f["allowed"]) for f in repo.check().findings()] == [("growth", 2, 1)]
    assert repo.prune().status == 1
    assert repo.check_all().verdict == (1, "growth error")


def test_all_without_a_baseline_only_warns(repo):
    repo.adopt(CAP, {"a.py": lines(9)})
    assert repo.check_all().verdict == (0, "inherited warning")


def test_forbid_inherits_nothing_and_needs_no_baseline(repo):
    repo.adopt(CASTS + 'mode = "forbid"\n', {"a.py": casts("a", "b")})
    assert repo.check().growth == repo.check_all().growth == ["a.py:2", "a.py:3"]
    assert not (repo.root / "baselines").exists()


def test_names_are_one_total_over_the_scope(repo):
    repo.adopt(ENV_VARS, {"a.py": reads("A"), "b.py": reads("A", "B")})
    repo.write({"c.py": reads("B")})
    assert repo.check().verdict == (0,)
    repo.write({"a.py": reads("C")})
    assert [(f["key"], f["path"], f["current"], f["allowed"]) for f in repo.check().findings()] == [("C", "a.py", 3, 2)]


def test_accepting_names_admits_no_further_one(repo):
    repo.adopt(ENV_VARS, {"a.py": reads("A")})
    repo.write({"a.py": reads("B", "C")})
    assert (repo.accept().status, repo.check().verdict, repo.check_all().verdict) == (0, (0, "accepted notice"), (0,))
    repo.write({"b.py": reads("D")})
    assert "b.py:2" in repo.check().growth


def test_replacing_a_name_is_only_stale(repo):
    repo.adopt(ENV_VARS, {"a.py": reads("OLD")})
    repo.write({"a.py": reads("NEW")})
    assert repo.check().verdict == repo.check_all().verdict == (1, "stale error")
    assert repo.prune().status == 0
    assert repo.entries("env-vars") == {"NEW": 1}
    assert repo.check().verdict == repo.check_all().verdict == (0,)


def test_names_within_the_budget_are_free(repo):
    repo.adopt(ENV_VARS + "budget = 3\n", {"a.py": reads("A")})
    repo.write({"b.py": reads("B", "C")})
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write({"c.py": reads("D")})
    assert repo.check().growth == ["c.py:2"]
    assert repo.accept().status == 0
    assert repo.check().verdict == (0, "accepted notice")
    assert repo.check_all().verdict == (0,)


@pytest.mark.parametrize(
    ("source", "env", "options", "verdict"),
    [
        ("import os  # noqa: F401\n", {}, (), (1, "growth error")),
        ("import os  # noqa: F401\n", {"CI": "true", "GITHUB_ACTIONS": "1"}, (), (1, "growth error")),
        ("import os  # noqa: F401\n", GITHUB, (), (0, "growth warning")),
        ("import os  # noqa: F401\n", GITHUB, ("--strict",), (1, "growth error")),
        ("import os  # noqa\n", GITHUB, (), (1, "growth error")),
    ],
)
def test_only_limits_soften_and_only_on_github(repo, source, env, options, verdict):
    repo.adopt(SUPPRESSIONS)
    repo.write({"a.py": source})
    assert repo.check(*options, env=env).verdict == verdict


def test_rules_and_paths_narrow_the_check(repo):
    repo.adopt(CAP + CASTS)
    repo.write({"src/a.py": casts("a"), "src2/b.py": casts("b"), "c.py": lines(6)})
    assert repo.check("--rule", "line-cap").growth == ["c.py:1"]
    assert repo.check("src").growth == repo.check(".", cwd="src").growth == ["src/a.py:2"]
    assert repo.check(str(repo.root / "c.py"), "--strict", "src2/").growth == ["c.py:1", "src2/b.py:2"]
    for mistake, words in ((("scr",), "no such file"), (("--rule", "line-caps"), "did you mean `line-cap`")):
        result = repo.check(*mistake)
        assert (result.status, words in result.err) == (2, True)


def test_all_names_the_site_in_a_file_whose_count_is_not_its_entry(repo):
    """Other files are only counted, and this one has to be scanned again for the place."""
    exempt = "# SAFETY: it was checked above\nsafe = cast(int, read())\n"
    repo.adopt(
        CASTS + SUPPRESSIONS, {"a.py": casts("a", "b") + exempt, "b.py": casts("c") + "import os  # noqa: F401\n"}
    )
    assert repo.run("check", "--all", "--format", "json").verdict == (0,)
    repo.write({"a.py": casts("a", "b") + exempt + "last = cast(int, read())\n", "b.py": casts("c")})
    result = repo.run("check", "--all", "--format", "json")
    assert [(f["code"], f["path"], f["line"], f["column"]) for f in result.findings()] == [
        ("growth", "a.py", 6, 8),
        ("stale", "b.py", 1, 1),
    ]


def test_a_branch_that_changed_nothing_reports_every_rule_with_no_debt_compared(repo):
    repo.adopt(CASTS + CAP, {"a.py": casts("a") + lines(9)})
    document = repo.check().json
    assert document["findings"] == []
    assert document["compared"].endswith("2 rules")
    assert document["rules"]["type-assertions"] == {"base": 0, "head": 0, "added": 0, "paid": 0}
