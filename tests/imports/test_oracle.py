"""The maintainer's comparison with import-linter's graph, on this project's own package."""

import shutil
import subprocess
import sys

import pytest

from tests.support import PROJECT


def test_the_edges_of_this_package_are_those_of_grimp(tmp_path):
    pytest.importorskip("grimp")
    shutil.copytree(PROJECT / "ratchets", tmp_path / "ratchets", ignore=shutil.ignore_patterns("__pycache__"))
    command = [sys.executable, "-m", "tools.oracles.imports", "--scratch", str(tmp_path), str(tmp_path)]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
