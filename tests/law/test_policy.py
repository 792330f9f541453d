"""Law 6: a branch cannot loosen its own judge."""

import pytest

from tests.support import CAP, CASTS, GITHUB, casts, lines

REASON = 'reason = "agreed in review"\n'
WARNED = (0, "policy-loosened warning")
BLOCKED, NOTED = (1, "policy-loosened error"), (0, "policy-loosened notice")


@pytest.mark.parametrize(
    ("config", "verdict"),
    [
        ('exclude = ["b.py"]\n' + CASTS, BLOCKED),
        ('exclude = ["b.py"]\n' + CASTS + REASON, BLOCKED),
        (REASON + 'exclude = ["b.py"]\n' + CASTS, NOTED),
        ('test-files = ["b.py"]\n' + CASTS, BLOCKED),
        (CASTS + 'exclude = ["b.py"]\n', BLOCKED),
        (REASON + CASTS + 'exclude = ["b.py"]\n', BLOCKED),
        (CASTS + 'exclude = ["b.py"]\n' + REASON, NOTED),
        (CASTS + 'include = ["a.py"]\n', BLOCKED),
        (CASTS + "max = 5\n", BLOCKED),
        (CASTS + "enabled = false\n", BLOCKED),
        (CASTS + "enabled = false\n" + REASON, NOTED),
        (CASTS + 'kind = "env-vars"\n', BLOCKED),
        ("", BLOCKED),
        (REASON, NOTED),
    ],
)
def test_growth_that_only_the_bases_rules_find(repo, config, verdict):
    repo.adopt(CASTS, {"a.py": "x = 1\n"})
    repo.write({"b.py": casts("b"), "ratchet.toml": config})
    result = repo.check(env=GITHUB)
    assert result.verdict == verdict
    assert ("b.py", 2) in [(f["path"], f["line"]) for f in result.findings()]


@pytest.mark.parametrize(
    ("config", "verdict"),
    [
        (CAP, BLOCKED),
        (REASON + CAP, NOTED),
        (CASTS + 'ci = "warn"\n' + CAP, BLOCKED),
        (CASTS + 'ci = "warn"\n' + REASON + CAP, NOTED),
        (CASTS + 'mode = "advise"\n' + CAP, BLOCKED),
        (CASTS, WARNED),
        (CASTS + CAP.replace("5", "50"), WARNED),
        ('stale = "notice"\n' + CASTS + CAP, BLOCKED),
        (REASON + 'stale = "notice"\n' + CASTS + CAP, NOTED),
        (CASTS + "baseline = false\n" + CAP, BLOCKED),
        (CASTS + 'exclude = ["not/yet/there/"]\n' + CAP, BLOCKED),
        (CASTS + 'exclude = ["*.generated.*"]\n' + CAP, BLOCKED),
        (CASTS + 'exclude = ["src"]\nreason = "..."\n' + CAP, BLOCKED),
        (CASTS + 'include = ["*.py"]\n' + CAP, BLOCKED),
        ('exclude = ["later/**"]\n' + CASTS + CAP, BLOCKED),
        ('test-files = ["qa/"]\n' + CASTS + CAP, BLOCKED),
        (CASTS + "min = 0\n" + CAP, BLOCKED),
        ('exclude = ["*.md"]\n' + CASTS + CAP, (0,)),
        (CASTS + 'tests = true\nmode = "frozen"\n' + CAP.replace("5", "4") + 'ci = "block"\n', (0,)),
        ("# A comment.\n" + CAP + CASTS + 'ci = "block"\nmessage = "Ask us."\n', (0,)),
    ],
)
def test_a_loosening_needs_a_reason_although_it_hides_nothing_yet(repo, config, verdict):
    repo.adopt(CASTS + CAP, {"a.py": "x = 1\n"})
    repo.write({"ratchet.toml": config})
    assert repo.check(env=GITHUB).verdict == verdict


def overrides(**caps):
    tables = ", ".join(f'{{ include = ["{folder}/"], max = {cap} }}' for folder, cap in caps.items())
    return f"[rules.line-cap]\nmax = 10\noverrides = [{tables}]\n"


@pytest.mark.parametrize(
    ("table", "stricter", "looser"),
    [
        ("[rules.suppressions]\n", 'only = ["noqa:A", "noqa:B"]', 'only = ["noqa:A"]'),
        ("[rules.suppressions]\n", "", 'only = ["noqa"]'),
        ("[rules.suppressions]\n", 'only = ["noqa:*"]', 'only = ["noqa:A"]'),
        ("[rules.env-vars]\n", "budget = 2", "budget = 3"),
        ("[rules.references]\n", 'names = ["time"]', 'names = ["time.sleep"]'),
        ("[rules.imports]\n", 'forbid = ["torch"]\ntransitive = true', 'forbid = ["torch"]'),
        ("[rules.imports]\n", 'forbid = ["torch"]', 'forbid = ["torch"]\nallow = ["lazy"]'),
        ("[rules.text]\nregex = 'TODO'\n", "", 'in = "comments"'),
        ("[rules.file-size]\nmax = 900\n", 'tolerance = "1%"', 'tolerance = "2%"'),
        ("[rules.paths]\ninclude = ['*.py']\n", "min = 1\nmax = 9", "min = 1"),
        ("[rules.line-cap]\n", 'count = "all"', ""),
        (CASTS, 'include = ["src/"]', 'include = ["src/app/"]'),
        (CASTS, 'include = ["src/", "lib/"]', 'include = ["src/"]'),
        (CASTS, 'exclude = ["src/*.py", "!keep.py"]', 'exclude = ["src/*.py"]'),
        (CASTS + 'include = ["/src/"]\n', "", 'exclude = ["*_new.py"]'),
        (CASTS + 'include = ["src/**/*.py"]\n', "", 'exclude = ["generated/"]'),
        (CASTS, 'exclude = ["v_*", "!v_ours.py"]', 'exclude = ["!v_ours.py", "v_*"]'),
        ("[rules.paths]\n", 'include = ["migrations/", "other/"]', 'include = ["other/"]'),
        ("[rules.file-size]\nmax = 900\n", "", 'compress = "gzip"'),
        ("[rules.env-vars]\n", "", 'prefix = "ACME_"'),
        ("", overrides(tests=12), overrides(tests=20)),
        ("", overrides(), overrides(later=20)),
        ("", overrides(src=5), overrides()),
    ],
)
def test_each_setting_has_its_direction(repo, table, stricter, looser):
    repo.adopt(f"{table}{stricter}\n", {"src/app/a.py": "x = 1\n", "src/keep.py": ""})
    repo.write({"ratchet.toml": f"{table}{looser}\n"})
    assert repo.check().verdict == BLOCKED
    repo.merge_to_main()
    repo.write({"ratchet.toml": f"{table}{stricter}\n"})
    assert repo.check().verdict == (0,)


@pytest.mark.parametrize(
    ("config", "verdict"),
    [('[rules.paths]\ninclude = ["{}/"]\n', BLOCKED), (CASTS + 'include = ["{}/"]\n', (0,))],
    ids=["where no file is the goal", "a mistyped folder"],
)
def test_replacing_a_pattern_that_matched_nothing(repo, config, verdict):
    repo.adopt(config.format("scr"), {"src/keep.txt": "", "lib/a.py": ""} if verdict == (0,) else {})
    repo.write({"ratchet.toml": config.format("lib")})
    assert repo.check().verdict == verdict


def test_another_rule_of_the_same_kind_does_not_stand_in_for_a_removed_one(repo):
    rule = '[rules.no-{0}]\nkind = "text"\nbaseline = false\nregex = "{0}"\n'.format
    repo.adopt(rule("TODO"))
    repo.write({"ratchet.toml": rule("FIXME")})
    assert repo.check().verdict == BLOCKED


def test_a_change_without_a_direction_is_a_loosening_only_if_it_hides_growth(repo):
    rule = "[rules.text]\nregex = '{}'\n".format
    repo.adopt(rule("TODO"))
    repo.write({"ratchet.toml": rule("FIXME")})
    assert repo.check().verdict == (0,)
    repo.write({"a.py": "# TODO\n"})
    assert repo.check().verdict == BLOCKED


@pytest.mark.parametrize(
    "config", ['exclude = ["{}/"]\n' + CAP, CAP + 'overrides = [{{ include = ["{}/"], max = 50 }}]\n']
)
def test_a_pattern_follows_its_renamed_folder_and_takes_no_other_file_along(repo, config):
    repo.adopt(config.format("old"), {"old/a.py": lines(20), "old/b.py": lines(20, "b"), "c.py": lines(2, "c")})
    repo.git("mv", "old", "legacy")
    repo.write({"ratchet.toml": config.format("legacy")})
    assert repo.check().verdict == (0,)
    repo.git("mv", "c.py", "legacy")
    assert repo.check().verdict == BLOCKED


def test_a_top_level_key_is_reported_once_and_says_what_changed(repo):
    repo.adopt(CAP + CASTS)
    repo.write({"ratchet.toml": 'exclude = ["src/"]\n' + CAP + CASTS})
    found = [(f["rule"], f["severity"], f["message"]) for f in repo.check(env=GITHUB).findings()]
    assert found == [("type-assertions", "error", "top-level `exclude` gained src/")]


def test_a_first_configuration_names_the_default_rules_that_it_turns_off(repo):
    repo.adopt(None)
    repo.write({"ratchet.toml": CAP + "[rules.test-assertions]\n[rules.tool-settings]\nenabled = false\n"})
    (finding,) = repo.check().findings("policy-loosened")
    assert finding["severity"] == "notice"
    assert finding["message"].endswith("suppressions, blanket-suppressions, env-vars, type-assertions, tool-settings")


def test_a_rule_on_trial_warns_everywhere(repo):
    repo.adopt(CASTS + 'mode = "advise"\n', {"a.py": casts("a")})
    repo.write({"a.py": "", "b.py": casts("b"), "c.py": casts("c") + "def (:\n"})
    assert repo.check("--strict").verdict == (0, "growth warning", "stale warning", "unmeasured warning")


def test_the_base_rules_severity_holds(repo):
    repo.adopt(CAP)
    repo.write({"a.py": lines(9), "ratchet.toml": CAP.replace("5", "9")})
    assert repo.check(env=GITHUB).verdict == (0, "policy-loosened warning")


def test_an_old_reason_is_spent(repo):
    repo.adopt(CAP + REASON)
    repo.write({"a.py": lines(9), "ratchet.toml": CAP.replace("5", "9") + REASON.replace(" in review", "  In review!")})
    assert repo.check().verdict == BLOCKED


def test_a_frozen_rule_takes_no_reason_nor_a_change_of_mode(repo):
    repo.adopt(CAP + 'mode = "frozen"\n')
    repo.write({"a.py": lines(9), "ratchet.toml": CAP + REASON})
    repo.accept()
    assert repo.check().verdict == (1, "accepted notice", "policy-loosened error", "policy-loosened notice")


def test_a_renamed_rule_with_a_fresh_baseline_hides_nothing(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"ratchet.toml": '[rules.casts]\nkind = "type-assertions"\n', "baselines/type-assertions.toml": None})
    repo.run("init")
    assert repo.check().verdict == (0,)
    repo.write({"a.py": casts("a", "b"), "baselines/casts.toml": None})
    repo.run("init")
    assert repo.check().growth == ["a.py:3"]


@pytest.mark.parametrize("files", [{"pyproject.toml": None}, {"ratchet.toml": CAP.replace("5", "9")}])
def test_deleting_or_shadowing_the_configuration(repo, files):
    repo.adopt(None, {"pyproject.toml": "[tool.ratchet.rules.line-cap]\nmax = 5\n"})
    repo.write({"a.py": lines(9), **files})
    assert repo.check().verdict == BLOCKED


def test_moving_the_configuration_down_does_not_move_its_patterns(repo):
    repo.adopt(CASTS + 'include = ["/app/src/"]\n', {"app/src/a.py": "", "app/other.py": ""})
    repo.write(
        {"ratchet.toml": None, "app/ratchet.toml": CASTS + 'include = ["other.py"]\n', "app/src/a.py": casts("a")}
    )
    repo.run("init", cwd="app")
    assert repo.check(cwd="app").verdict == BLOCKED


def test_a_linked_configuration_still_judges(repo):
    repo.write({"policy.toml": CAP})
    (repo.root / "ratchet.toml").symlink_to("policy.toml")
    repo.adopt(None)
    repo.write({"a.py": lines(9), "policy.toml": CAP.replace("5", "9")})
    assert repo.check().verdict == BLOCKED


def test_a_base_whose_configuration_is_broken_judges_nothing(repo):
    repo.adopt(None, {"ratchet.toml": CAP + "maks = 1\n"})
    repo.write({"a.py": lines(9), "ratchet.toml": CAP.replace("5", "9")})
    assert repo.check().verdict == (0,)


def test_a_new_exclude_makes_its_entries_stale(repo):
    repo.adopt(CASTS, {"old/a.py": casts("a")})
    repo.write({"ratchet.toml": REASON + 'exclude = ["old/"]\n' + CASTS})
    assert repo.check().verdict == (1, "policy-loosened notice", "stale error")
    repo.prune()
    assert repo.check().verdict == NOTED


def test_naming_paths_does_not_hide_a_dropped_guard(repo):
    repo.adopt(CASTS + CAP, {"a.py": ""})
    repo.write({"ratchet.toml": CAP})
    assert repo.check("a.py").verdict == repo.check("--rule", "type-assertions").verdict == BLOCKED


@pytest.mark.parametrize(("own", "status"), [("HEAD", 2), ("topic", 1), ("HEAD~1", 2), ("other", 1)])
def test_a_branch_cannot_choose_its_own_base(repo, own, status):
    repo.adopt(CASTS)
    repo.commit({"a.py": casts("a")})
    repo.git("branch", "other")
    repo.commit({"ratchet.toml": f'base = ["{own}"]\n' + CASTS})
    assert repo.run("check").status == status


def test_a_limit_does_not_stand_in_for_a_loosened_guard_of_its_kind(repo):
    guard = '[rules.hard-cap]\nkind = "line-cap"\nci = "block"\nmax = {}\n'.format
    repo.adopt(CAP + guard(7))
    repo.write({"a.py": lines(9), "ratchet.toml": CAP + guard(9)})
    assert repo.check(env=GITHUB).verdict == (1, "growth warning", "policy-loosened error")


def test_prune_does_not_call_hidden_growth_clean(repo):
    repo.adopt(CASTS)
    repo.write({"b.py": casts("b"), "ratchet.toml": 'exclude = ["b.py"]\n' + CASTS})
    assert repo.prune().status == 1


def test_a_configuration_may_move_up_or_get_a_nested_one(repo):
    repo.adopt(None, {"p/ratchet.toml": CASTS, "p/a.py": casts("a"), "q/b.py": casts("b")})
    repo.run("init", cwd="p")
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.git("rm", "--quiet", "-r", "p/ratchet.toml", "p/baselines")
    repo.write({"ratchet.toml": CASTS})
    repo.run("init")
    assert repo.check(cwd="p").status == repo.check().status == 0
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write({"p/ratchet.toml": CASTS, "q/b.py": casts("b", "c")})
    repo.run("init", cwd="p")
    assert (repo.check(cwd="p").status, repo.check().growth) == (0, ["q/b.py:3"])
