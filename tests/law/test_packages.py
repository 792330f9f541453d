"""One run covers a monorepo's packages."""

import pytest

from tests.support import CAP, CASTS, casts, lines

PACKAGES = {
    "p/ratchet.toml": CASTS,
    "p/a.py": casts("a"),
    "q/pyproject.toml": "[tool.ratchet.rules.line-cap]\nmax = 5\n",
}
PACKAGES |= {"q/b.py": lines(5), "loose.py": ""}
BLOCKED = (1, "policy-loosened error")


@pytest.fixture
def monorepo(repo):
    repo.adopt(None, PACKAGES)
    repo.run("init", cwd="p")
    repo.merge_to_main()
    return repo


def test_each_package_has_its_own_rules_and_the_rest_has_the_defaults(monorepo):
    noqa = "import os  # noqa\n"
    monorepo.write({"p/a.py": casts("a", "b") + noqa, "q/b.py": lines(6) + noqa, "loose.py": noqa})
    assert monorepo.check().growth == ["loose.py:1", "p/a.py:3", "q/b.py:1"]
    assert monorepo.check(cwd="q").growth == monorepo.check("--rule", "line-cap").growth == ["q/b.py:1"]
    monorepo.git("add", "--all")
    assert monorepo.check("--staged").growth == ["loose.py:1", "p/a.py:3", "q/b.py:1"]


def test_every_command_covers_them(monorepo):
    monorepo.write({"p/a.py": "", "p/new.py": casts("n"), "q/b.py": lines(6)})
    assert monorepo.check_all().verdict == (1, "growth error", "inherited warning", "stale error")
    assert (monorepo.accept().status, monorepo.prune().status) == (0, 0)
    assert (len(monorepo.records("p")), len(monorepo.records("q")), monorepo.entries("type-assertions", "p/")) == (
        1,
        1,
        {},
    )
    assert (monorepo.check().verdict, monorepo.check_all().verdict) == ((0, "accepted notice"), (0,))
    monorepo.commit()
    for command in (("report",), ("status", "--format", "json")):
        rules = monorepo.run(*command).json["rules"]
        assert (rules["p/type-assertions"]["total"], rules["type-assertions"]["total"]) == (1, 0)
    assert monorepo.run("history", "--format", "json").json["commits"][-1]["totals"]["q/line-cap"] == 1


def test_init_writes_the_missing_baselines_of_packages(repo):
    repo.adopt(CAP, PACKAGES)
    assert repo.entries("type-assertions", "p/") == {"a.py cast": 1}


def test_a_broken_package_that_the_branch_did_not_touch_fails_only_the_whole_tree(monorepo):
    monorepo.land({"r/ratchet.toml": "nonsense"})
    monorepo.write({"q/b.py": lines(4)})
    assert (monorepo.check().verdict, monorepo.check_all().status) == ((0,), 2)
    monorepo.write({"q/b.py": lines(6)})
    assert (monorepo.accept().status, monorepo.check().verdict) == (0, (0, "accepted notice"))


def test_a_chain_through_another_package_is_seen(repo):
    rule = '[rules.imports]\nbaseline = false\nforbid = ["torch"]\ntransitive = true\n'
    repo.adopt(None, {"p/ratchet.toml": rule, "p/a.js": 'import "../q/b.js";\n', "q/b.js": ""})
    repo.write({"q/b.js": 'import "torch";\n'})
    assert repo.check().growth == ["p/a.js:1"]


def test_the_outer_rules_still_hold_inside_and_its_exclude_hides_a_package(repo):
    files = {"p/ratchet.toml": "", "p/a.py": "", "vendor/x/ratchet.toml": "nonsense"}
    repo.adopt('exclude = ["vendor/"]\n' + CAP, files)
    repo.write({"p/a.py": lines(6), "vendor/x/a.py": lines(6)})
    assert repo.check().growth == ["p/a.py:1"]
    assert repo.check_all().status == 0


@pytest.mark.parametrize(
    "files",
    [
        {"p/ratchet.toml": CASTS + 'exclude = ["a.py"]\n'},
        {"q/pyproject.toml": None},
        {"q/pyproject.toml": "[project]\n"},
        {"ratchet.toml": 'exclude = ["q/"]\n'},
    ],
    ids=["edited", "deleted", "emptied", "hidden"],
)
def test_a_package_cannot_be_loosened_from_the_root(monorepo, files):
    monorepo.write(files)
    result = monorepo.check()
    assert (result.status, "policy-loosened error" in result.verdict) == (1, True)


def test_a_package_may_be_deleted_or_moved_whole(monorepo):
    monorepo.git("rm", "--quiet", "-r", "q")
    monorepo.git("mv", "p", "renamed")
    assert monorepo.check().verdict == monorepo.check_all().verdict == (0,)
    monorepo.write({"renamed/a.py": casts("a", "b")})
    assert monorepo.check().growth == ["renamed/a.py:3"]


def test_advice_names_the_folder_of_the_run(monorepo):
    monorepo.write({"p/a.py": ""})
    assert "run `ratchet prune --base main` in p, and" in monorepo.run("check", "--base", "main", cwd="p").out


MORE = {f"z/new{n}.py": lines(1, f"new{n}") for n in range(6)}


def test_a_moved_package_may_get_many_new_files(monorepo):
    monorepo.git("mv", "p", "z")
    monorepo.write(MORE)
    assert monorepo.check().verdict == (0,)


@pytest.mark.parametrize(
    "files",
    [
        {"z/ratchet.toml": None},
        {"z/ratchet.toml": CAP.replace("5", "500")} | MORE,
        {"z/ratchet.toml": None, "z/pyproject.toml": "[tool.ratchet.rules.line-cap]\nmax = 500\n"},
    ],
    ids=["without its configuration", "with new files", "to another file"],
)
def test_a_package_does_not_escape_its_rules_by_moving(repo, files):
    repo.adopt(None, {"p/ratchet.toml": CAP, "p/a.py": lines(5), "p/b.py": lines(5, "b")})
    repo.git("mv", "p", "z")
    repo.write({"z/a.py": lines(6)} | files)
    assert ("z/a.py", "error") in [(f["path"], f["severity"]) for f in repo.check().findings("policy-loosened")]


def test_a_whole_project_may_move_into_a_folder(repo):
    repo.adopt(CASTS, {"README.md": "", "src/a.py": casts("a")})
    (repo.root / "app").mkdir()
    repo.git("mv", "src", "ratchet.toml", "baselines", "app")
    assert repo.check().verdict == repo.check_all().verdict == (0,)


@pytest.mark.parametrize("outer", ['reason = "old"\n', '[rules.line-cap]\nreason = "old"\n'])
def test_a_deleted_package_cannot_borrow_an_old_reason(repo, outer):
    repo.adopt(outer, {"p/ratchet.toml": CAP, "p/a.py": lines(5)})
    repo.write({"p/ratchet.toml": None})
    assert repo.check().verdict == BLOCKED
    repo.write({"ratchet.toml": outer.replace("old", "one configuration is enough")})
    assert repo.check().verdict == (0, "policy-loosened notice")


@pytest.mark.parametrize("origin", ["p/", ""], ids=["another package", "the default rules"])
def test_a_file_keeps_its_allowance_on_its_way_into_a_package(repo, origin):
    config = CASTS + "[rules.env-vars]\n[rules.test-assertions]\n"
    code = {"a.py": casts("a") + "import os\nos.getenv('A')\n", "test_a.py": "assert a\n"}
    repo.adopt(None, {"p/ratchet.toml": config, "q/ratchet.toml": config} | {origin + n: t for n, t in code.items()})
    for package in "pq":
        repo.run("init", cwd=package)
    repo.merge_to_main()
    repo.git("mv", *(origin + name for name in code), "q")
    assert repo.check().growth == []
    assert (repo.prune().status, repo.check().verdict, repo.check_all().verdict) == (0, (0,), (0,))


def test_packages_of_one_layout_that_move_together_are_told_apart(repo):
    configs = {"all/p/ratchet.toml": CAP.replace("5", "500"), "all/q/ratchet.toml": CAP}
    repo.adopt(None, configs | {"all/p/a.py": lines(9, "p"), "all/q/a.py": lines(9, "q")})
    repo.git("mv", "all", "libs")
    assert repo.check().status == 0
    repo.write({"libs/q/ratchet.toml": configs["all/p/ratchet.toml"]})
    assert repo.check().verdict == BLOCKED
