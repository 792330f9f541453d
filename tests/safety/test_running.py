"""No file of a checkout makes ratchet run a program."""

import os
import subprocess
import sys
from unittest import mock

import pytest

import ratchets
from ratchets.git import calls
from ratchets.kinds import ENTRY_POINTS
from tests.safety.support import dress_up_as_repository, needs_posix, plant_modules, plant_program
from tests.support import CASTS, casts

pytestmark = needs_posix
IMPORTED = ["argparse", "json", "tomli", "subprocess", "msvcrt", "ast_grep_py", "multiprocessing", "pickle"]


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "marker"


@pytest.fixture
def branch(repo):
    repo.adopt(CASTS, {"pkg/sub/a.py": ""})
    repo.commit({"pkg/sub/a.py": casts("a")})
    return repo


@pytest.fixture(params=["recent git", "git without safe.bareRepository"])
def any_git(request, monkeypatch):
    if "without" in request.param:
        monkeypatch.setattr(calls, "_SETTINGS", ())


def python(repo, *args):
    return subprocess.run([sys.executable, *args], cwd=repo.root, env=repo.env, capture_output=True, text=True)


@pytest.mark.parametrize("cwd", ["pkg", "pkg/sub"])
def test_committed_files_are_no_repository(branch, marker, any_git, cwd):
    dress_up_as_repository(branch, "pkg", marker)
    dress_up_as_repository(branch, ".", marker)
    branch.commit()
    assert branch.check("." if cwd == "pkg" else "a.py", cwd=cwd).growth == ["pkg/sub/a.py:2"]
    assert branch.check(cwd=cwd, env={"GIT_DIR": str(branch.root / ".git")}).growth == ["pkg/sub/a.py:2"]
    assert branch.run("explain", cwd=cwd).status == 0
    with mock.patch.dict(os.environ, branch.env, clear=True):
        assert [finding.path for finding in ratchets.check(branch.root / cwd, base="main")] == ["pkg/sub/a.py"]
    assert not marker.exists()


def test_nor_are_they_in_an_unpacked_archive(repo, marker, any_git):
    dress_up_as_repository(repo, ".", marker)
    result = repo.run("check", env={"GIT_CEILING_DIRECTORIES": str(repo.root.parent.parent)})
    assert (result.status, "not a git repository" in result.err, marker.exists()) == (2, True, False)


def test_a_git_folder_is_no_place_to_run(branch):
    assert branch.check(cwd=".git/refs").status == 2


@pytest.mark.parametrize("entry", [".", "", "bin", "{root}/bin"])
def test_git_is_not_taken_from_the_checkout(branch, marker, entry):
    for path in ("git", "bin/git"):
        plant_program(branch, path, marker)
    path = entry.format(root=branch.root) + os.pathsep + branch.env["PATH"]
    assert (branch.check(env={"PATH": path}).growth, marker.exists()) == (["pkg/sub/a.py:2"], False)


def test_nor_is_a_filter_that_the_user_installed(branch, marker):
    branch.git("config", "filter.plain.clean", "cat")
    plant_program(branch, "cat", marker)
    branch.write({".gitattributes": "*.py filter=plain\n", "b.py": casts("b")})
    result = branch.check(env={"PATH": f".:{branch.env['PATH']}"})
    assert (result.growth, marker.exists()) == (["b.py:2", "pkg/sub/a.py:2"], False)


def test_python_m_loads_no_module_and_no_kind_from_the_checkout(branch, marker):
    plant_modules(branch, [*IMPORTED, "plugin"], marker)
    branch.write({"plugin-1.dist-info/METADATA": "Name: plugin\n"})
    branch.write({"plugin-1.dist-info/entry_points.txt": f"[{ENTRY_POINTS}]\nplugin = plugin:Kind\n"})
    assert python(branch, "-m", "ratchets", "check").returncode == 1
    branch.write({"ratchet.toml": "[rules.plugin]\n"})
    assert (python(branch, "-m", "ratchets", "check").returncode, marker.exists()) == (2, False)


def test_the_python_interface_loads_no_module_from_the_checkout(branch, marker):
    plant_modules(branch, IMPORTED, marker)
    done = python(
        branch, "-c", "import sys, ratchets; print(len(ratchets.check()), repr(sys.path[0]), len(ratchets.check()))"
    )
    assert (done.stdout, marker.exists()) == ("1 '' 1\n", False), done.stderr


SPAWNING = """
from ratchets import cli
from ratchets.measure import workers

if __name__ == "__main__":
    workers._START_METHOD = "spawn"
    workers._SURELY_WORTH_A_POOL = 0
    workers._usable_cores = lambda: 2
    raise SystemExit(cli.main(["check", "--all"]))
print("a worker started")
"""


@pytest.mark.parametrize("flags", [(), ("-E",)])
def test_spawned_workers_load_no_module_from_the_checkout(branch, marker, tmp_path, flags):
    plant_modules(branch, IMPORTED, marker)
    branch.write({f"m{number}.py": casts("a") for number in range(4)})
    (tmp_path / "spawning.py").write_text(SPAWNING)
    done = python(branch, *flags, tmp_path / "spawning.py")
    assert (done.returncode, "a worker started" in done.stdout, marker.exists()) == (1, True, False), done.stderr
