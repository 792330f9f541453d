"""Nothing is lost when the machine, or the user, gets in the way."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support import CASTS, SUPPRESSIONS, casts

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
    written = repo.read("baselines/type-assertions.toml")
    for name, run in runs.items():
        assert (run.returncode, f"reason {name}" in written) in ((0, True), (2, False)), errors[name]
    assert "[[accepted]]" in written


@pytest.mark.parametrize("command", [["check"], ["report"]])
def test_a_closed_pipe(paid, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = paid.start(*command, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 2)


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
