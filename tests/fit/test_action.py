"""The composite action's check, run against a local imitation of each event; and the workflows, under actionlint."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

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


def run_action(origin, event, payload, commit, ref, install=False, **inputs):
    """Check out one commit as actions/checkout does by default, and run the action's scripts."""
    runner = Repo(origin.root.parent / "runner")
    runner.git("init", "--quiet")
    runner.git("remote", "add", "origin", origin.root.as_uri())
    runner.git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", f"+{commit}:refs/remotes/{ref}")
    runner.git("checkout", "--quiet", "--detach", commit)
    temporary = origin.root.parent / "temp"
    temporary.mkdir()
    (temporary / "event.json").write_text(json.dumps(payload))
    known = {f"inputs.{name}": inputs.get(name, wanted["default"]) for name, wanted in ACTION["inputs"].items()}
    known["github.event.merge_group.base_sha"] = payload.get("merge_group", {}).get("base_sha", "")
    known["steps.python.outputs.python-path"] = sys.executable
    env = runner.env | {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event, "RUNNER_TEMP": str(temporary)}
    env |= {"GITHUB_EVENT_PATH": str(temporary / "event.json"), "GITHUB_ACTION_PATH": str(PROJECT)}
    env |= {"GITHUB_SHA": origin.merge if event == "pull_request" else commit}
    if not install:
        env["PATH"] = sysconfig.get_path("scripts") + os.pathsep + env["PATH"]
    for step in SCRIPTS if install else SCRIPTS[-1:]:
        given = {name: known[value.strip("${} ")] for name, value in step["env"].items()}
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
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
