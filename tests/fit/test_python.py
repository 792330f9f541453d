"""The Python interface, and kinds from other packages."""

import os
import subprocess
import sys
from unittest import mock

import pytest

import ratchets
from tests.support import CASTS, PROJECT, Result, casts


def test_check_returns_findings_and_prints_nothing(repo, capsys):
    repo.adopt(CASTS, {"a.py": casts("a")})
    with mock.patch.dict(os.environ, repo.env, clear=True):
        assert ratchets.check(repo.root, base="main") == ratchets.check(repo.root, all=True) == []
        repo.write({"a.py": casts("a", "b"), "sub/c.py": casts("c")})
        (finding,) = ratchets.check(repo.root, rules=["type-assertions"], paths=["a.py"])
        assert isinstance(finding, ratchets.Finding)
        assert str(finding) == "a.py:3:5: error[type-assertions]: new unchecked cast (2 in this file, 1 allowed)"
        assert ratchets.check(repo.root, staged=True) == []
        repo.write({"a.py": casts("a") + "def (:\n"})
        for options in ({}, {"base": "nope"}):
            with pytest.raises(ratchets.RatchetError, match=r"a\.py:3|nope"):
                ratchets.check(repo.root, **options)
    assert capsys.readouterr() == ("", "")


def test_an_installed_package_adds_a_kind(repo, tmp_path):
    target, example = tmp_path / "site", PROJECT / "examples/mutable-defaults"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([*pip, target, example], check=True)

    def run(*args):
        process = repo.start(*args, env={"PYTHONPATH": str(target)})
        out, err = process.communicate()
        return Result(process.returncode, out, err)

    repo.adopt(None, {"a.py": "def old(x={}): ...\n", "ratchet.toml": "[rules.mutable-defaults]\n"})
    assert repo.run("init").status == 2
    assert run("init").status == 0
    repo.write({"a.py": "def new(é, y=(), z=[]): ...\n", "b.py": "def old(x={}):\n    pass\n"})
    (finding,) = run("check", "--format", "json").findings("growth")
    assert (finding["path"], finding["column"], finding["end_column"]) == ("a.py", 18, 22)
    assert "A default is made once" in run("explain", "mutable-defaults").out
