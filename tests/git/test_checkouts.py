"""The checkouts that people really have."""

import os
import subprocess
import sys

import pytest

from tests.support import CAP, CASTS, Repo, casts, lines

BASELINE = "baselines/type-assertions.toml"
GIT = tuple(map(int, subprocess.check_output(["git", "--version"], text=True).split()[2].split(".")[:2]))
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux file names")


def assert_works(repo, base="main", cwd="."):
    """For a repository with `src/a.py`, which has two casts."""

    def run(*args):
        return repo.run(*args, "--base", base, cwd=cwd)

    assert run("check", "--format", "json").verdict == (0,)
    repo.write({"src/a.py": None, "src/b.py": casts("a", "new", "b")})
    assert run("check", "--format", "json").growth == ["src/b.py:3"]
    repo.git("add", "--all")
    assert run("check", "--staged", "--format", "json").growth == ["src/b.py:3"]
    repo.write({"src/b.py": casts("a")})
    assert (run("prune").status, run("check").status, repo.check_all().status) == (0, 0, 0)


@pytest.mark.parametrize(
    "options",
    [
        ["--object-format=sha256"],
        pytest.param(["--ref-format=reftable"], marks=pytest.mark.skipif(GIT < (2, 45), reason="needs git 2.45")),
    ],
)
def test_repository_formats(repo, options):
    many = {f"many/m{n}.py": f"x = {n}\n" for n in range(600)}
    repo.adopt(CASTS, {"src/a.py": casts("a", "b"), **many}, options)
    assert repo.run("report", "main").json["rules"]["type-assertions"]["total"] == 2
    assert_works(repo)


@pytest.mark.parametrize(
    "commands",
    [
        ["update-index --split-index"],
        ["update-index --index-version 4", "config feature.manyFiles true"],
        ["switch --quiet --detach"],
        ["config color.ui always", "config diff.renames copies", "config diff.noprefix true", "config core.abbrev 5"],
        ["config status.showUntrackedFiles no", "config status.showStash true", "config status.branch true"],
        ["config diff.external false", "config diff.relative true", "config core.quotePath true"],
        ["sparse-checkout set --sparse-index src baselines"],
        ["sparse-checkout set --no-cone /src/ /baselines/"],
    ],
)
def test_index_states_and_user_settings(repo, commands):
    repo.adopt(CASTS, {"src/a.py": casts("a", "b"), "away/c.py": casts("c")})
    for command in commands:
        repo.git(*command.split())
    assert_works(repo, cwd="src")
    assert "away/c.py" in repo.read(BASELINE)


@pytest.mark.parametrize(
    "options", [["--filter=blob:none"], ["--filter=tree:0"], ["--depth=2", "--no-single-branch"], ["--shared"]]
)
def test_clones(repo, options):
    repo.adopt(CASTS, {"src/a.py": casts("b", "a")})
    repo.commit({"src/a.py": casts("a", "b")})
    assert_works(repo.clone(*options), "origin/main")


def test_a_sparse_partial_clone_measures_what_it_never_fetched(repo):
    repo.adopt(CASTS, {f"away/m{n}.py": casts(f"n{n}") for n in range(600)})
    clone = repo.clone("--filter=blob:none", "--sparse")
    assert clone.check_all().verdict == (0,)
    assert clone.run("report").json["rules"]["type-assertions"]["total"] == 600


def test_a_linked_work_tree_also_from_a_hooks_subfolder(repo):
    repo.adopt(CASTS, {"src/a.py": casts("a", "b")})
    repo.git("worktree", "add", "--quiet", "-b", "linked", "../linked")
    linked = Repo(repo.root.parent / "linked")
    linked.env["GIT_DIR"] = linked.git("rev-parse", "--absolute-git-dir")
    assert_works(linked, cwd="src")


def test_submodules_nested_repositories_and_symlinks_are_no_source(repo):
    inner = Repo(repo.root.parent / "inner").adopt(None, {"a.py": casts("a")})
    repo.adopt(CASTS, {"replaced.py": "x = 1\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", str(inner.root), "module.py")
    repo.write({"module.py/dirty.py": casts("b"), "replaced.py": None})
    for link in ("link.py", "replaced.py"):
        (repo.root / link).symlink_to(inner.root / "a.py")
    Repo(repo.root / "nested").adopt(None, {"a.py": casts("a")})
    assert repo.check().verdict == repo.check_all().verdict == repo.check("--staged").verdict == (0,)


def test_before_the_first_commit_the_base_is_empty(repo):
    repo.git("init", "--quiet")
    repo.write({"a.py": casts("a")})
    assert repo.run("check", "--format", "json").growth == ["a.py:2"]
    assert repo.run("init").status == 0
    repo.git("add", "--all")
    assert repo.run("check").status == repo.run("check", "--staged", "--base", "auto").status == 0


def test_ignored_files_count_only_once_they_are_tracked(repo):
    repo.adopt(CASTS, {".gitignore": "local/\n"})
    repo.write({"local/a.py": casts("a")})
    assert repo.check().verdict == (0,)
    repo.git("add", "--force", "--intent-to-add", "local/a.py")
    assert (repo.check().growth, repo.check("--staged").growth) == (["local/a.py:2"], [])


def test_a_file_that_left_the_index_and_stays_on_disk_is_unchanged(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.git("rm", "--quiet", "--cached", "a.py")
    assert (repo.check().verdict, repo.check("--staged").verdict) == ((0,), (1, "stale error"))


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_seen(repo, flag):
    repo.adopt(CASTS, {"a.py": "x = 1\n", "same.py": casts("b")})
    repo.git("update-index", flag, "a.py", "same.py")
    repo.write({"a.py": casts("a")})
    assert repo.check().growth == repo.check_all().growth == ["a.py:2"]


def test_staged_reads_the_configuration_and_baselines_of_the_index(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": ""})
    repo.git("add", "a.py")
    repo.prune()
    repo.write({"ratchet.toml": "broken ="})
    assert repo.run("check", "--staged", "--format", "json").verdict == (1, "stale error")
    repo.git("add", "baselines")
    assert repo.run("check", "--staged").status == 0


@pytest.mark.parametrize(
    ("setting", "attributes", "encode"),
    [
        ("core.autocrlf=true", "", lambda text: text.replace("\n", "\r\n").encode()),
        ("core.eol=lf", "*.py text working-tree-encoding=UTF-16\n", lambda text: text.encode("utf-16")),
        ("filter.calm.clean=tr -d !", "*.py filter=calm\n", lambda text: f"!!!{text}".encode()),
    ],
    ids=["autocrlf", "encoding", "filter"],
)
def test_files_are_measured_as_git_stores_them(repo, setting, attributes, encode):
    repo.git("init", "--quiet", "--initial-branch=main")
    repo.git("config", *setting.split("="))
    size = '[rules.file-size]\nmax = 1\ninclude = ["*.py"]\n'
    repo.adopt(CASTS + size, {".gitattributes": attributes, "a.py": encode(casts("a"))})
    repo.write({"a.py": encode(casts("b"))})
    assert repo.check().growth == repo.check_all().growth == []
    repo.write({"a.py": encode(casts("a", "b"))})
    assert repo.check().growth == ["a.py:1", "a.py:3"]


@posix
@pytest.mark.parametrize("name", ["-n.py", ":(top)*.py", "new\nline.py", 'q"\\.py', "é 漢.py", "\udcff.py", " a .py"])
def test_odd_file_names(repo, name):
    repo.adopt(CASTS, {name: casts("a", "b")})
    repo.write({name: casts("a", "b", "c")})
    assert repo.check().growth == repo.check("--", name).growth == [f"{name}:4"]
    assert (repo.accept().status, repo.run("check").status, repo.check_all().status) == (0, 0, 0)


@posix
@pytest.mark.parametrize("commit", [["--all"], ["a.py"]])
def test_a_hook_judges_the_temporary_index(repo, commit):
    repo.adopt(CAP, {"a.py": lines(5), "sub/b.py": ""})
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_text(f'#!/bin/sh\ncd sub && exec "{sys.executable}" -m ratchets check --staged\n')
    hook.chmod(0o755)
    start = repo.git("rev-parse", "HEAD")
    for size, moved in ((6, False), (4, True)):
        repo.write({"a.py": lines(size)})
        repo.git("commit", "--message=Try", *commit, check=False)
        assert (repo.git("rev-parse", "HEAD") != start) == moved


def test_an_index_that_does_not_exist_is_not_an_empty_one(repo):
    repo.adopt(CAP, {"a.py": ""})
    assert repo.check("--staged", env={"GIT_INDEX_FILE": "nowhere"}).status == 2


def test_a_pending_merge_inherits_what_both_parents_brought(repo):
    middle = lines(9, "middle")
    repo.adopt(CAP + CASTS + "baseline = false\n", {"a.py": casts("a") + middle})
    repo.commit({"a.py": casts("a", "mine") + middle})
    repo.land({"a.py": casts("a") + middle + "z = cast(int, z)\n", "theirs.py": lines(9)}, merge=False)
    repo.git("merge", "--no-commit", "main")
    assert repo.run("check", "--staged", "--format", "json").growth == []
    assert repo.check().growth == ["a.py:1", "a.py:3"]
    repo.write({"a.py": repo.read("a.py") + "y = cast(int, y)\n"})
    repo.git("add", "a.py")
    assert repo.run("check", "--staged", "--format", "json").growth == ["a.py:1", "a.py:14"]


def test_a_conflicted_index(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.commit({"a.py": casts("mine")})
    repo.land({"a.py": casts("theirs")}, merge=False)
    repo.git("merge", "main", check=False)
    assert repo.check().verdict == (2, "unmeasured error")
    repo.write({"a.py": casts("mine")})
    assert repo.check().verdict == (0,)
    assert "a.py has a merge conflict" in repo.check("--staged").err


def test_a_package_of_a_monorepo_has_its_own_policy_and_paths(repo):
    repo.adopt(None, {"apps/one/pyproject.toml": "", "apps/one/src/a.py": casts("a"), "apps/two/a.py": ""})
    repo.run("init", cwd="apps/one/src")
    assert '"src/a.py"' in repo.read(f"apps/one/{BASELINE}")
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write({"apps/one/src/a.py": casts("a", "b"), "apps/two/a.py": casts("c")})
    assert repo.check(cwd="apps/one").growth == ["apps/one/src/a.py:3"]


def test_a_package_moves_with_its_configuration(repo):
    repo.adopt(None, {"one/ratchet.toml": CAP + CASTS, "one/a.py": casts("a") + lines(9)})
    repo.run("init", cwd="one")
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.git("mv", "one", "two")
    assert repo.check(cwd="two").verdict == (0, "inherited notice")
    repo.write({"two/a.py": casts("a", "b") + lines(8), f"two/{BASELINE}": None})
    repo.run("init", cwd="two")
    assert repo.check(cwd="two").growth == ["two/a.py:3"]


def test_outside_a_repository(repo):
    result = repo.run("check", env={"GIT_CEILING_DIRECTORIES": os.fspath(repo.root.parent)})
    assert (result.status, "inside the work tree of a git repository" in result.err) == (2, True)
