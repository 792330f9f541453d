"""No link of a checkout redirects a write."""

import json

import pytest

from tests.safety.support import link, needs_posix
from tests.support import CASTS, GITHUB, casts

pytestmark = needs_posix


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    (folder / "deeper").mkdir(parents=True)
    (folder / "out").write_text("mine")
    return folder


@pytest.mark.parametrize("command", [("check", "--output"), ("history", "--html")])
@pytest.mark.parametrize(
    "typed",
    [
        "out",
        "dangling",
        "inward",
        "folder/out",
        "folder/new",
        "deep/../out",
        "{root}/out",
        "../door/out",
        "../shortcut",
    ],
)
def test_a_document_goes_through_no_link_of_the_checkout(repo, outside, tmp_path, command, typed):
    repo.adopt(CASTS)
    targets = {"out": outside / "out", "dangling": outside / "new", "folder": outside, "deep": outside / "deeper"}
    for path, target in (targets | {"inward": ".git/config"}).items():
        link(repo, path, target)
    (tmp_path / "door").symlink_to(repo.root)
    (tmp_path / "shortcut").symlink_to(repo.root / "out")
    settings = repo.read(".git/config")
    result = repo.run(*command, typed.format(root=repo.root))
    assert (result.status, "goes through the symlink" in result.err) == (2, True)
    assert ((outside / "out").read_text(), (outside / "new").exists()) == ("mine", False)
    assert repo.read(".git/config") == settings


def test_what_the_user_names_outside_is_written_links_and_all(repo, outside, tmp_path):
    repo.adopt(CASTS)
    (tmp_path / "mine").symlink_to(outside)
    (tmp_path / "door").symlink_to(repo.root)
    env = GITHUB | {"GITHUB_STEP_SUMMARY": str(tmp_path / "mine/summary")}
    assert repo.check("--output", "../mine/out", env=env).status == repo.check("--output", "../door/new").status == 0
    assert json.loads((outside / "out").read_text()) == json.loads(repo.read("new"))
    assert "No new debt" in (outside / "summary").read_text()
    out, _ = repo.start("check", "--format", "gitlab", "--output", "/dev/stdout").communicate()
    assert out.startswith("[]\nNo new debt")


def test_standard_output_that_goes_to_a_file_loses_nothing(repo, outside):
    repo.adopt(CASTS)
    with open(outside / "out", "a") as log:
        repo.start("check", "--format", "gitlab", "--output", "/dev/stdout", stdout=log).communicate()
    assert (outside / "out").read_text().startswith("mine[]\nNo new debt")


def test_a_link_in_the_place_of_a_draft(repo, outside):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": ""})
    link(repo, "baselines/type-assertions.toml.ratchet-draft", outside / "out")
    assert (repo.prune().status, repo.check().status, (outside / "out").read_text()) == (0, 0, "mine")


def test_init_does_not_rewrite_a_linked_manifest(repo):
    repo.adopt(None, {"other.toml": "[project]\n"})
    link(repo, "pyproject.toml", "other.toml")
    assert (repo.run("init", "--pyproject").status, repo.read("other.toml")) == (2, "[project]\n")
