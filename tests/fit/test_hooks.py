"""The shipped hook, under the real pre-commit, which installs this project from a git URL."""

import shutil
import subprocess
import sys

from tests.support import CASTS, PROJECT, Repo, casts

SHIPPED = ["ratchets", "schemas", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", ".gitignore"]


def test_pre_commit(repo, tmp_path):
    project = Repo(tmp_path / "project")
    for name in SHIPPED:
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, project.root / name)
    project.git("init", "--quiet")
    hooks = f"repos:\n- repo: {project.root.as_uri()}\n  rev: '{project.commit()}'\n  hooks: [{{id: ratchet}}]\n"
    repo.adopt(CASTS, {"a.py": casts("a"), ".pre-commit-config.yaml": hooks})
    repo.land({"theirs.py": casts("theirs")}, merge=False)
    repo.env["PRE_COMMIT_HOME"] = str(tmp_path / "home")
    install = [sys.executable, "-m", "pre_commit", "install", "-t", "pre-commit", "-t", "pre-merge-commit"]
    subprocess.run(install, cwd=repo.root, env=repo.env, check=True)

    def commits(*args):
        done = subprocess.run(["git", *args, "-m", "Try"], cwd=repo.root, env=repo.env, capture_output=True, text=True)
        assert done.returncode == 0 or "new unchecked cast" in done.stderr, done.stderr
        return done.returncode == 0

    repo.write({"a.py": casts("a", "b"), "notes.md": "Words.\n"})
    repo.git("add", "notes.md")
    assert commits("commit")
    assert not commits("commit", "--all")
    repo.git("add", "a.py")
    assert not commits("commit")
    repo.write({"a.py": casts("renamed")})
    assert commits("commit", "--all")
    assert commits("merge", "main")
