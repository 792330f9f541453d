"""Nothing is lost when the machine, or the user, gets in the way."""

import os
import signal
import socket
import stat
import subprocess
import sys
import time
from contextlib import chdir
from functools import partial

import pytest

from ratchets import storage
from ratchets.errors import RatchetError
from ratchets.git.repository import Repository
from ratchets.storage import Edit
from tests.support import CASTS, GITHUB, SUPPRESSIONS, casts

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, limits and symlinks")


def baselines(repo):
    return {path.name: path.read_bytes() for path in (repo.root / "baselines").iterdir()}


@pytest.fixture
def paid(repo):
    """A branch on which `prune` has two baselines to lower."""
    repo.adopt(SUPPRESSIONS + CASTS, {f"m{n}.py": casts("a", "b") for n in range(300)} | {"a.py": "x  # noqa: E501\n"})
    repo.write({"m0.py": "", "a.py": ""})
    return repo


def test_a_full_disk_changes_no_baseline(paid):
    import resource

    before = baselines(paid)
    process = paid.start("prune", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    _, err = process.communicate()
    assert (process.returncode, baselines(paid)) == (2, before)
    assert "baselines/type-assertions.toml cannot be written" in err


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_at_any_moment_leaves_each_baseline_old_or_new(paid, sent):
    before = baselines(paid)
    paid.prune()
    after = baselines(paid)
    for delay in (0.1, 0.2, 0.3, 0.45):
        paid.write({f"baselines/{name}": data for name, data in before.items()})
        process = paid.start("prune")
        time.sleep(delay)
        process.send_signal(sent)
        assert "ratchets/commands" not in process.communicate(timeout=60)[1]
        assert all(baselines(paid)[name] in (before[name], after[name]) for name in before)
    assert (paid.prune().status, baselines(paid)) == (0, after)


def test_of_runs_at_once_none_loses_anothers_record(repo):
    repo.adopt(CASTS)
    names = ["a", "b", "c", "d"]
    repo.write({f"{name}.py": casts(name) for name in names})
    runs = {name: repo.start("accept", "--reason", f"reason {name}", f"{name}.py") for name in names}
    errors = {name: run.communicate()[1] for name, run in runs.items()}
    written = "".join(record.read_text() for record in (repo.root / "baselines/accepted").iterdir())
    for name, run in runs.items():
        assert (run.returncode, f"reason {name}" in written) == (0, True), errors[name]


@pytest.mark.parametrize("command", [["check"], ["report"]])
def test_a_closed_pipe(paid, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = paid.start(*command, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 2)


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_stream_changes_no_verdict(repo, closed):
    def status(*args):
        process = repo.start("check", *args, env=GITHUB, preexec_fn=partial(os.close, closed))
        process.communicate()
        return process.returncode

    repo.adopt(CASTS)
    assert (status(), status("--base", "nope")) == (0, 2)
    repo.write({"a.py": casts("a")})
    assert (status(), status("--format", "sarif")) == (1, 1)


def make_socket(location):
    with chdir(location.parent), socket.socket(socket.AF_UNIX) as server:  # Its full path may be too long.
        server.bind(location.name)


def finished(process):
    try:
        return "".join(process.communicate(timeout=60))
    finally:
        process.kill()


@pytest.mark.parametrize("make", [getattr(os, "mkfifo", None), make_socket])
@pytest.mark.parametrize("path", ["a.py", "ratchet.toml", "baselines/type-assertions.toml", "out/log.txt"])
def test_a_pipe_or_a_socket_in_place_of_a_file_is_no_verdict(repo, make, path):
    rule = '[rules.text]\nregex = "oops"\nartifacts = ["out/log.txt"]\n'
    repo.adopt(CASTS + rule, {"a.py": casts("a"), ".gitignore": "out/\n", "out/log.txt": "fine\n"})
    repo.write({path: None})
    make(repo.root / path)
    for command in ("check", "prune"):
        process = repo.start(command, "--artifacts")
        assert (path in finished(process), process.returncode) == (True, 2)


@pytest.mark.parametrize("path", [".gitignore", "src/.gitignore", "src/.gitattributes"])
def test_a_pipe_that_git_itself_would_wait_on(repo, path):
    repo.adopt(CASTS, {"src/a.py": "", path: ""})
    repo.write({path: None})
    os.mkfifo(repo.root / path)
    process = repo.start("check")
    assert (f"{path} is a pipe" in finished(process), process.returncode) == (True, 2)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_rewritten_file_keeps_its_mode(repo, mode):
    repo.adopt(None, {"pyproject.toml": '[project]\nname = "a"\n'})
    (repo.root / "pyproject.toml").chmod(mode)
    assert repo.run("init", "--pyproject").status == 0
    assert "[tool.ratchet" in repo.read("pyproject.toml")
    assert stat.S_IMODE((repo.root / "pyproject.toml").stat().st_mode) == mode


def test_a_deletion_takes_the_folders_that_it_empties(repo):
    repo.adopt(None, {"a/b/c/gone": "1", "a/kept": "2"})
    with pytest.raises(RatchetError, match="changed during this run"):
        storage.write(Repository(str(repo.root)), [Edit("a/b/c/gone", b"1", None), Edit("a/kept", b"other", None)])
    assert repo.git("status", "--porcelain") == ""
    storage.write(Repository(str(repo.root)), [Edit("a/b/c/gone", b"1", None)])
    assert os.listdir(repo.root / "a") == ["kept"]


@pytest.mark.parametrize("link", ["baselines", "baselines/type-assertions.toml"])
def test_no_write_follows_a_symlink(paid, tmp_path, link):
    outside = tmp_path / "outside"
    (paid.root / link).rename(outside)
    (paid.root / link).symlink_to(outside)
    before = baselines(paid)
    for command in (["prune"], ["accept", "--reason", "x"], ["init"], ["check"]):
        assert paid.run(*command).status == 2
    assert baselines(paid) == before


def test_init_does_not_write_through_a_dangling_link(repo, tmp_path):
    repo.adopt(None)
    (repo.root / "ratchet.toml").symlink_to(tmp_path / "outside")
    assert (repo.run("init").status, (tmp_path / "outside").exists()) == (2, False)


def test_a_missing_object_is_not_an_empty_file(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    blob = repo.git("rev-parse", "main:ratchet.toml")
    repo.commit({"ratchet.toml": ""})
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert repo.check().status == 2


def test_without_git(repo):
    process = repo.start("check", env={"PATH": ""}, stdin=subprocess.DEVNULL)
    assert ("cannot run git" in process.communicate()[1], process.returncode) == (True, 2)
