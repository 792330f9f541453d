"""The composite action's check, run against a local imitation of each event; and the workflows, under actionlint."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.safety.support import dress_up_as_repository, plant_program
from tests.support import CASTS, PROJECT, Repo, casts

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text(encoding="utf-8"))
SCRIPTS = [step for step in ACTION["runs"]["steps"] if "run" in step]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the imitation needs a POSIX shell")


@pytest.fixture
def origin(repo):
    """`topic` has two commits of its own, and `main` added a cast after the fork."""
    repo.adopt(CASTS)
    for setting in ("uploadpack.allowAnySHA1InWant", "uploadpack.allowFilter"):
        repo.git("config", setting, "true")
    repo.fork = repo.git("rev-parse", "HEAD")
    repo.commit({"mine.py": casts("mine")})
    repo.tip = repo.commit({"notes.md": "Words.\n"})
    repo.land({"theirs.py": casts("theirs")}, merge=False)
    repo.main = repo.git("rev-parse", "main")
    repo.git("switch", "--quiet", "--detach", "main")
    repo.git("merge", "--quiet", "--no-edit", "topic")
    repo.merge = repo.git("rev-parse", "HEAD")
    repo.git("update-ref", "refs/pull/1/merge", repo.merge)
    return repo


def run_action(origin, event, payload, commit, ref, install=False, variables=None, **inputs):
    """Check out one commit as actions/checkout does by default, and run the action's scripts."""
    runner = Repo(origin.root.parent / "runner")
    runner.git("init", "--quiet")
    runner.git("remote", "add", "origin", origin.root.as_uri())
    runner.git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", f"+{commit}:refs/remotes/{ref}")
    runner.git("checkout", "--quiet", "--detach", commit)
    temporary = origin.root.parent / "temp"
    temporary.mkdir(exist_ok=True)
    (temporary / "event.json").write_text(json.dumps(payload))
    known = {f"inputs.{name}": inputs.get(name, wanted["default"]) for name, wanted in ACTION["inputs"].items()}
    known["github.event.merge_group.base_sha"] = payload.get("merge_group", {}).get("base_sha", "")
    known["steps.python.outputs.python-path"] = sys.executable
    env = runner.env | {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event, "RUNNER_TEMP": str(temporary)}
    env |= {"GITHUB_EVENT_PATH": str(temporary / "event.json"), "GITHUB_ACTION_PATH": str(PROJECT)}
    env |= {"GITHUB_SHA": origin.merge if event == "pull_request" else commit}
    env |= variables or {}
    if not install and not (temporary / "ratchet").exists():
        (temporary / "ratchet").symlink_to(sys.prefix)
    for step in SCRIPTS if install else SCRIPTS[-1:]:
        given = {name: known[value.strip("${} ")] for name, value in step["env"].items()}
        shell = [shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(shell, cwd=runner.root, env=env | given, capture_output=True, text=True)
    return runner, done, re.findall(r"^::error file=(.*?),", done.stdout, re.MULTILINE)


def pull_request(origin):
    return {"pull_request": {"base": {"ref": "main", "sha": origin.fork}, "head": {"sha": origin.tip}}}


def test_a_pull_request_from_a_fresh_install(origin):
    inputs = {"install": True, "format": "sarif", "output": "a b.sarif", "rules": "type-assertions\n"}
    runner, done, blamed = run_action(
        origin, "pull_request", pull_request(origin), origin.merge, "pull/1/merge", **inputs
    )
    assert (done.returncode, blamed) == (1, ["mine.py"]), done.stderr
    assert len(json.loads(runner.read("a b.sarif"))["runs"][0]["results"]) == 1


@pytest.mark.parametrize("inputs", [{}, {"base": "origin/main"}])
def test_a_pull_requests_own_head(origin, inputs):
    assert run_action(origin, "pull_request", pull_request(origin), origin.tip, "origin/topic", **inputs)[2] == [
        "mine.py"
    ]


def test_a_merge_queue(origin):
    payload = {"merge_group": {"base_sha": origin.main, "base_ref": "refs/heads/main"}}
    assert run_action(origin, "merge_group", payload, origin.merge, "origin/gh-readonly-queue/main/pr-1")[2] == [
        "mine.py"
    ]


@pytest.mark.parametrize(("branch", "blamed"), [("main", "theirs.py"), ("topic", "mine.py")])
@pytest.mark.parametrize("new_branch", [False, True])
def test_a_push(origin, branch, blamed, new_branch):
    before = "0" * 40 if new_branch else origin.git("rev-parse", f"{branch}^")
    payload = {"ref": f"refs/heads/{branch}", "before": before, "repository": {"default_branch": "main"}}
    assert run_action(origin, "push", payload, origin.git("rev-parse", branch), f"origin/{branch}")[2] == [blamed]


def run_on_topic(origin, **options):
    """A pull request with its own head checked out, for which the action fetches history."""
    origin.tip = origin.git("rev-parse", "topic")
    return run_action(origin, "pull_request", pull_request(origin), origin.tip, "origin/topic", **options)


def test_the_script_obeys_nothing_in_the_checkout(origin, tmp_path):
    marker = tmp_path / "marker"
    origin.git("switch", "--quiet", "topic")
    dress_up_as_repository(origin, "pkg", marker)
    for path in ("git", "pkg/git", "pkg/ratchet", "hooks/reference-transaction"):
        plant_program(origin, path, marker)
    origin.commit({"pkg/ratchets/__init__.py": f"open({str(marker)!r}, 'w')\n"})
    (tmp_path / "gitconfig").write_text("[core]\nhooksPath = hooks\n")
    variables = {"PATH": f".:{os.environ['PATH']}", "PYTHONPATH": ".", "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}
    _, done, blamed = run_on_topic(origin, variables=variables, **{"working-directory": "pkg"})
    assert (done.returncode, blamed, marker.exists()) == (1, ["mine.py"], False), done.stderr


def test_a_branch_cannot_redirect_the_working_directory(origin, tmp_path):
    innocent = Repo(tmp_path / "innocent").adopt(CASTS)
    origin.git("switch", "--quiet", "topic")
    (origin.root / "pkg").symlink_to(innocent.root)
    origin.commit()
    _, done, _ = run_on_topic(origin, all="true", **{"working-directory": "./pkg/"})
    assert (done.returncode, "goes through a symlink" in done.stdout) == (2, True)


def test_a_container_job_whose_checkout_belongs_to_another_user(origin, tmp_path):
    # The imitation's remote has the same owner, so the user's own settings have to stay in force.
    (tmp_path / "gitconfig").write_text(f"[safe]\ndirectory = {origin.root}/.git\n")
    variables = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}
    runner, done, blamed = run_on_topic(origin, variables=variables)
    assert (done.returncode, blamed) == (1, ["mine.py"]), done.stderr
    alone = runner.run("check", "--all", env=variables)
    assert (alone.status, "safe.directory" in alone.err, "inside the work tree" in alone.err) == (2, True, False)


@pytest.mark.parametrize("event", ["schedule", "workflow_dispatch"])
def test_a_run_on_the_default_branch_checks_everything(origin, event):
    payload = {"repository": {"default_branch": "main"}}
    assert run_action(origin, event, payload, origin.main, "origin/main")[2] == ["theirs.py"]


def arguments_given(origin, tmp_path, **inputs):
    """What the action starts ratchet with, as a Python that only reports it sees that."""
    reporter = tmp_path / "temp/ratchet/bin/python"
    reporter.parent.mkdir(parents=True)
    reporter.write_text(
        f'#!/bin/sh\n[ "$2" = -m ] || exec "{sys.executable}" "$@"\nprintf "%s\\n" "$LD_LIBRARY_PATH" "$PATH" "$@"\n'
    )
    reporter.chmod(0o755)
    _, done, _ = run_on_topic(origin, variables={"LD_LIBRARY_PATH": ""}, **inputs)
    libraries, path, *arguments = done.stdout.splitlines()
    assert (libraries, path) == (f"{Path(sys.executable).parent.parent}/lib", os.environ["PATH"])
    return arguments


def test_a_command_is_split_into_words_and_not_expanded(origin, tmp_path):
    given = arguments_given(origin, tmp_path, command="mypy\n 'a b' *.py $(id) ''", strict="true")
    assert given == ["-I", "-m", "ratchets", "run", "--strict", "--", "mypy", "a b", "*.py", "$(id)", ""]


@pytest.mark.parametrize("checked_out", ["test merge", "own head"])
def test_a_linter_from_the_projects_path(origin, checked_out):
    """Both files that the two branches added call a function that is not defined."""
    variables = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    commit = origin.merge if checked_out == "test merge" else origin.tip
    command = "ruff check --isolated --select F821"
    _, done, blamed = run_action(
        origin, "pull_request", pull_request(origin), commit, "pull/1", variables=variables, command=command
    )
    assert (done.returncode, blamed) == (1, ["mine.py"]), done.stderr


def test_the_bases_artifacts(origin, tmp_path):
    given = arguments_given(origin, tmp_path, **{"base-artifacts": "/from main"})
    assert given == ["-I", "-m", "ratchets", "check", "--artifacts", "--base-artifacts=/from main"]


@pytest.mark.parametrize("name", ["base", "rules", "format"])
def test_inputs_are_data(origin, name):
    assert not any("${{" in step["run"] for step in SCRIPTS)
    runner, done, _ = run_action(origin, "push", {}, origin.main, "origin/main", **{name: '$(touch x)"; touch x; "'})
    assert (done.returncode, runner.git("status", "--porcelain")) == (2, "")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_action_and_every_workflow_pass_actionlint(repo):
    repo.git("init", "--quiet")
    blocks = re.findall(r"```yaml\n(name: .*?)```", (PROJECT / "docs/ci.md").read_text(encoding="utf-8"), re.DOTALL)
    workflows = [re.sub(r"uses: OWNER/ratchet@\S+", "uses: ./", block) for block in blocks]
    workflows.append((PROJECT / ".github/workflows/ci.yml").read_text(encoding="utf-8"))
    # actionlint reads only an action's inputs, so its scripts are also given to it as a workflow's.
    steps = [{"shell": "bash", "run": step["run"], "env": dict.fromkeys(step["env"], "x")} for step in SCRIPTS]
    workflows.append(yaml.safe_dump({"on": "push", "jobs": {"a": {"runs-on": "ubuntu-latest", "steps": steps}}}))
    repo.write({f".github/workflows/{index}.yml": text for index, text in enumerate(workflows)})
    shutil.copy(PROJECT / "action.yml", repo.root)
    done = subprocess.run(["actionlint", "-no-color"], cwd=repo.root, capture_output=True, text=True)
    assert (len(blocks) >= 2, done.stdout + done.stderr) == (True, "")
