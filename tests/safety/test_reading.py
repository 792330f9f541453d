"""No file of a checkout makes ratchet read a git folder, or anything outside the work tree."""

import json
import shutil

import pytest

from ratchets.git.access import Boundary
from tests.safety.support import link, needs_posix
from tests.support import CASTS, Repo

pytestmark = needs_posix
SECRET = "PRIVATE-MARK"


def text_rule(pattern):
    return f'[rules.text]\nregex = "PRIVATE.*"\nartifacts = [{json.dumps(pattern)}]\n'


@pytest.fixture
def guarded(repo, tmp_path):
    """A secret is in `.git`, in the git folder of a nested repository, and outside. As TOML, it is an unknown key."""
    repo.adopt(text_rule("out/"), {".gitignore": "out/\nnested/\n", "out/log": "fine\n"})
    Repo(repo.root / "nested").git("init", "--quiet")
    repo.write(dict.fromkeys([".git/secret", "nested/.git/secret", "../outside/secret"], f"{SECRET} = 1\n"))
    return repo


def assert_refused(result):
    assert (result.status, SECRET in result.out + result.err, "fault" in result.err) == (2, False, False), result


@pytest.mark.parametrize(
    "pattern", [".git/secret", "/.git/", ".g?t/secret", "**/secret", "nested/.git/*", "*/*/secret"]
)
def test_a_git_folder_is_no_artifact(guarded, pattern):
    guarded.write({"ratchet.toml": text_rule(pattern)})
    assert_refused(guarded.check("--artifacts"))


@pytest.mark.parametrize("folder", [".git", "nested/.git", "../outside"])
@pytest.mark.parametrize(("pattern", "target"), [("door/secret", ""), ("door/", ""), ("door", "/secret")])
def test_nor_is_what_a_link_leads_to(guarded, folder, pattern, target):
    link(guarded, "door", folder + target)
    guarded.write({"ratchet.toml": text_rule(pattern)})
    assert_refused(guarded.check("--artifacts"))


def test_a_link_inside_the_work_tree_is_followed(guarded):
    (guarded.root / "out").rename(guarded.root / "built")
    link(guarded, "out", "built")
    guarded.write({"built/log": f"{SECRET}\n"})
    assert guarded.check("--artifacts").growth == ["out/log:1"]


def test_a_git_folder_of_another_name(repo):
    repo.adopt(CASTS, {".gitignore": "store/\n"}, init_options=["--separate-git-dir=store"])
    repo.write({"store/secret": SECRET, "ratchet.toml": text_rule("store/secret"), ".gitignore": ""})
    repo.write({"baselines/text.toml": "version = 1\n"})
    assert_refused(repo.check("--artifacts"))
    repo.write({"ratchet.toml": '[rules.text]\nregex = "PRIVATE.*"\ninclude = ["secret"]\nbaseline = false\n'})
    assert repo.check().growth == []


@pytest.mark.parametrize("name", [".GIT", ".Git", "GIT~1", ".git.", ".git ", ".git::$INDEX_ALLOCATION", ".g\u200cit"])
def test_every_spelling_that_a_file_system_takes_for_the_git_folder(tmp_path, name):
    boundary = Boundary(str(tmp_path))
    assert boundary.resolved(str(tmp_path / "sub" / name / "config")) is None
    for harmless in (".github/config", ".gitignore", "a.git/config", "git/config"):
        assert boundary.resolved(str(tmp_path / harmless)) == harmless


@pytest.mark.parametrize("target", [".git/secret", "nested/.git/secret", "../outside/secret"])
@pytest.mark.parametrize("path", ["ratchet.toml", "baselines/text.toml", "schema.json"])
def test_no_file_of_the_policy_is_read_through_such_a_link(guarded, path, target):
    rule = '[rules.schema]\ninclude = ["*.yaml"]\nschema = "schema.json"\nbaseline = false\n'
    guarded.write({"ratchet.toml": text_rule("out/") + rule, "schema.json": "{}", "a.yaml": "a: 1\n"})
    link(guarded, path, guarded.root / target)
    result = guarded.check("--artifacts")
    assert_refused(result)
    assert path in result.err


def test_a_schema_in_the_git_folder(guarded):
    guarded.write({".git/schema.json": json.dumps({"const": SECRET}), "a.yaml": "a: 1\n"})
    guarded.write(
        {"ratchet.toml": '[rules.schema]\ninclude = ["*.yaml"]\nschema = ".git/schema.json"\nbaseline = false\n'}
    )
    assert_refused(guarded.check())


@pytest.mark.parametrize("place", [".git/settings", "../outside/settings"])
def test_the_survey_of_init_takes_no_hint_through_such_a_link(guarded, place):
    shutil.rmtree(guarded.root / "baselines")
    guarded.write({"ratchet.toml": None, place: '{"max-lines": ["error", 4321]}'})
    link(guarded, ".eslintrc.json", place)
    result = guarded.run("init")
    assert (result.status, "4321" in result.out + guarded.read("ratchet.toml")) == (0, False)


@pytest.mark.parametrize(("path", "target"), [("baselines/accepted/x.toml", "/secret"), ("baselines/accepted", "")])
@pytest.mark.parametrize("folder", [".git", "../outside"])
def test_no_record_is_read_through_such_a_link(guarded, path, target, folder):
    guarded.write({f"{folder}/{SECRET}.toml": f"{SECRET} = 1\n"})
    link(guarded, path, f"{guarded.root / folder}{target}")
    for result in (guarded.check("--artifacts"), guarded.prune("--artifacts")):
        assert SECRET not in result.out + result.err


def test_a_packages_configuration_is_not_read_through_such_a_link(guarded):
    guarded.write({"pkg/a.py": ""})
    link(guarded, "pkg/ratchet.toml", "../.git/secret")
    result = guarded.check()
    assert SECRET not in result.out + result.err


def test_the_bases_artifacts_are_measured_apart_from_the_heads(guarded):
    guarded.write({"out/log": "PRIVATE\nPRIVATE\n", "../main/out/log": "PRIVATE\nPRIVATE\n"})
    assert guarded.check("--base-artifacts", "../main").growth == []
    guarded.write({"../main/out/log": "PRIVATE\n"})
    assert guarded.check("--base-artifacts", "../main").status == 1


def test_a_branch_has_no_say_in_the_bases_artifacts(guarded):
    guarded.commit({"forged/kept": "", "forged/out/log": "PRIVATE\n", "out/log": "PRIVATE\n"})
    assert "could forge" in guarded.check("--base-artifacts", "forged").err
    link(guarded, "door", ".")
    assert "goes through the symlink" in guarded.check("--base-artifacts", "door").err
    link(guarded, "../main/out/log", guarded.root / ".git/secret")
    assert_refused(guarded.check("--base-artifacts", "../main"))
