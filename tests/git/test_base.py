"""Which commit is the base, locally and in CI."""

import json

import pytest

from tests.support import CASTS, GITHUB, casts


def event(repo, name, payload, **variables):
    location = repo.root.parent / "event.json"
    location.write_text(json.dumps(payload))
    return GITHUB | {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(location)} | variables


def check(repo, *args, env=None):
    return repo.run("check", "--format", "json", *args, env=env)


@pytest.fixture
def diverged(repo):
    """`topic` and `main` each added a cast after the fork."""
    repo.adopt(CASTS)
    repo.fork = repo.git("rev-parse", "HEAD")
    repo.tip = repo.commit({"mine.py": casts("mine")})
    repo.land({"theirs.py": casts("theirs")}, merge=False)
    return repo


def test_the_usual_bases_are_searched(diverged):
    assert (
        check(diverged).json["base"] == check(diverged.clone(), "--base", "origin/main").json["base"] == diverged.fork
    )
    assert check(diverged, "--staged").json["base"] == diverged.tip
    assert check(diverged, "--staged", "--base", "auto").json["base"] == diverged.fork
    diverged.git("branch", "--move", "main", "trunk")
    assert "no base was found" in check(diverged).err


def test_the_nearest_configured_base_wins(repo):
    repo.adopt('base = ["main", "release/*"]\n' + CASTS)
    release = repo.commit({"backport.py": casts("old")})
    repo.git("branch", "release/1.0")
    repo.commit({"fix.py": casts("fix")})
    assert (check(repo).json["base"], check(repo).growth) == (release, ["fix.py:2"])


@pytest.mark.parametrize("ref", ["origin/nope", "--output=written", "HEAD^{tree}", "main..topic", "^main", ""])
def test_a_base_that_is_no_commit(diverged, ref):
    assert check(diverged, f"--base={ref}", env=GITHUB).status == 2
    assert diverged.git("status", "--porcelain") == ""


def test_a_missing_merge_base_is_never_replaced_by_the_tip(diverged):
    shallow = check(diverged.clone("--depth=1", "--no-single-branch"), "--base", "origin/main")
    assert (shallow.status, "git fetch --unshallow" in shallow.err, "fetch-depth: 0" in shallow.err) == (2, True, True)
    diverged.git("checkout", "--quiet", "--orphan", "unrelated")
    diverged.commit()
    assert "share no history" in check(diverged).err


def test_a_shallow_clone_that_shows_only_an_older_merge_base(repo):
    repo.adopt(CASTS)
    repo.git("branch", "side")
    repo.land({"theirs.py": casts("theirs")})
    repo.commit({"mine.py": ""})
    repo.git("switch", "--quiet", "main")
    for _ in range(5):
        repo.commit()
    repo.git("switch", "--quiet", "side")
    repo.commit({"side.py": ""})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-edit", "side")
    repo.git("switch", "--quiet", "topic")
    assert "shallow" in check(repo.clone("--depth=3", "--no-single-branch"), "--base", "origin/main").err


def pull_request(repo, name="pull_request", **variables):
    payload = {"pull_request": {"base": {"ref": "main", "sha": repo.fork}, "head": {"sha": repo.tip}}}
    return event(repo, name, payload, GITHUB_BASE_REF="main", **variables)


@pytest.mark.parametrize("base", [(), ("--base", "origin/main"), ("--base", "main"), ("--base", "auto")])
def test_a_test_merge_is_compared_with_its_first_parent(diverged, base):
    diverged.git("switch", "--quiet", "--create", "merge", "main")
    diverged.git("merge", "--quiet", "--no-edit", "topic")
    env = pull_request(diverged, GITHUB_SHA=diverged.git("rev-parse", "HEAD"))
    assert check(diverged.clone("--depth=2"), *base, env=env).growth == ["mine.py:2"]
    assert check(diverged, "--base", diverged.fork, env=env).growth == ["mine.py:2"]
    assert "`fetch-depth: 2`" in check(diverged.clone("--depth=1", name="thin"), *base, env=env).err


def test_a_pull_requests_own_merge_of_main_is_no_test_merge(diverged):
    diverged.git("merge", "--quiet", "--no-edit", "main")
    diverged.tip = diverged.git("rev-parse", "HEAD")
    assert check(diverged.clone(), env=pull_request(diverged, GITHUB_SHA=diverged.tip)).growth == ["mine.py:2"]


def test_a_run_on_the_target_branch_is_no_pass(diverged):
    diverged.git("switch", "--quiet", "main")
    assert check(diverged.clone(), env=pull_request(diverged, "pull_request_target")).status == 2


@pytest.mark.parametrize("base", [(), ("--base", "origin/release")])
def test_pull_request_target_into_a_release_branch_needs_the_pull_request_checked_out(diverged, base):
    diverged.git("update-ref", "refs/remotes/origin/release", diverged.fork)
    payload = {"pull_request": {"base": {"ref": "release", "sha": diverged.fork}, "head": {"sha": diverged.tip}}}
    env = event(diverged, "pull_request_target", payload, GITHUB_SHA=diverged.git("rev-parse", "main"))
    assert check(diverged, *base, env=env).growth == ["mine.py:2"]
    diverged.commit({"later.py": casts("later")})
    assert check(diverged, *base, env=env).growth == ["later.py:2", "mine.py:2"]
    diverged.git("switch", "--quiet", "--detach", diverged.fork)
    diverged.git("merge", "--quiet", "--no-edit", "--no-ff", diverged.tip)
    assert check(diverged, *base, env=env).growth == ["mine.py:2"]
    diverged.git("switch", "--quiet", "main")
    assert "does not have the pull request checked out" in check(diverged, *base, env=env).err


def test_pull_request_target_on_a_default_branch_that_already_holds_the_pull_request(diverged):
    diverged.git("update-ref", "refs/remotes/origin/release", diverged.fork)
    default = diverged.commit({"theirs.py": casts("theirs")})
    payload = {"pull_request": {"base": {"ref": "release"}, "head": {"sha": diverged.tip}}}
    assert check(diverged, env=event(diverged, "pull_request_target", payload, GITHUB_SHA=default)).status == 2


@pytest.mark.parametrize("name", ["workflow_dispatch", "schedule", "workflow_run", "push"])
def test_the_default_branch_is_the_one_in_the_payload(diverged, name):
    diverged.git("update-ref", "refs/remotes/origin/develop", diverged.tip)
    payload = {"ref": "refs/heads/topic", "before": "1" * 40, "repository": {"default_branch": "develop"}}
    env = event(diverged, name, payload)
    at_its_tip = check(diverged, env=env)
    assert (at_its_tip.json["base"], at_its_tip.growth) == (None, ["mine.py:2"])
    diverged.commit({"later.py": casts("later")})
    assert check(diverged, env=env).growth == ["later.py:2"]
    diverged.git("update-ref", "-d", "refs/remotes/origin/develop")
    assert "none of origin/develop, develop exists" in check(diverged, env=env).err


def test_a_schedule_with_a_bare_payload_is_on_the_default_branch(diverged):
    result = check(diverged, env=event(diverged, "schedule", {"schedule": "0 0 * * *"}, GITHUB_REF="refs/heads/topic"))
    assert (result.json["base"], result.growth) == (None, ["mine.py:2"])


@pytest.mark.parametrize("before", ["gone", "unrelated", "ahead"])
def test_a_force_push_to_the_default_branch_checks_everything(diverged, before):
    commits = {
        "gone": "1" * 40,
        "unrelated": diverged.git("commit-tree", "-m", "Old", "HEAD^{tree}"),
        "ahead": diverged.git("commit-tree", "-m", "Old", "-p", "HEAD", "HEAD^{tree}"),
    }
    payload = {"ref": "refs/heads/topic", "before": commits[before], "repository": {"default_branch": "topic"}}
    result = check(diverged, env=event(diverged, "push", payload))
    assert (result.json["base"], result.growth) == (None, ["mine.py:2"])


def test_a_merge_queue_answers_only_for_its_own_entry(diverged):
    diverged.commit({"later.py": casts("later")})
    env = event(diverged, "merge_group", {"merge_group": {"base_sha": diverged.tip, "base_ref": "refs/heads/main"}})
    assert check(diverged, env=env).growth == check(diverged, "--base", "origin/main", env=env).growth == ["later.py:2"]


@pytest.mark.parametrize("before", ["fork", "0" * 40, "1" * 40])
def test_a_push_to_main(diverged, before):
    diverged.git("switch", "--quiet", "main")
    payload = {"ref": "refs/heads/main", "before": getattr(diverged, before, before)}
    result = check(diverged, env=event(diverged, "push", payload | {"repository": {"default_branch": "main"}}))
    assert result.growth == ["theirs.py:2"]
    assert (result.json["base"], len(result.json["notes"])) == ((diverged.fork, 0) if before == "fork" else (None, 1))


def test_a_push_to_a_branch_answers_for_the_whole_branch_and_not_for_main(diverged):
    diverged.git("merge", "--quiet", "--no-edit", "main")
    payload = {"ref": "refs/heads/topic", "before": diverged.tip, "repository": {"default_branch": "main"}}
    assert check(diverged.clone(), env=event(diverged, "push", payload)).growth == ["mine.py:2"]


def test_trouble_with_the_runners_files_changes_no_verdict(diverged):
    env = GITHUB | {"GITHUB_EVENT_PATH": "/no/event.json", "GITHUB_STEP_SUMMARY": "/no/summary.md"}
    assert check(diverged, "--base", "main", env=env).verdict == (1, "growth error")
    assert check(diverged, env=env).status == 2


def test_gitlab_merge_requests(diverged):
    target = diverged.git("rev-parse", "main")
    diverged.git("branch", "--move", "main", "trunk")
    env = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": diverged.fork, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ""}
    assert check(diverged, env=env).growth == ["mine.py:2"]
    diverged.git("merge", "--quiet", "--no-edit", "trunk")
    assert check(diverged, env=env | {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target}).growth == ["mine.py:2"]


def test_gitlabs_target_branch_gets_an_empty_report(diverged):
    result = diverged.run("check", "--base", "HEAD", "--format", "gitlab", env={"GITLAB_CI": "true"})
    assert (result.status, result.json) == (0, [])
