"""No cache, prefilter or worker pool changes a result."""

import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchets.measure import workers
from tests.support import CAP, CASTS, ENV_VARS, SUPPRESSIONS, Repo, casts, lines

CONFIG = CAP + "baseline = true\n" + CASTS + SUPPRESSIONS + ENV_VARS
CONTENTS = [casts("a"), casts("a").replace("cast(", "mast("), "x  # noqa: E501\n", "x  # nope: E501\n", lines(7), ""]


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough files for the cache to be used."""
    repo = Repo(tmp_path_factory.mktemp("large") / "repo")
    repo.adopt(CONFIG, {f"m{n}.py": CONTENTS[n % len(CONTENTS)] for n in range(120)})
    repo.cache = repo.root / ".git/ratchet"
    return repo


@given(
    edits=st.dictionaries(st.integers(0, 11), st.sampled_from(CONTENTS), max_size=4),
    damage=st.sampled_from([None, lambda d: b"", lambda d: d[:-9], lambda d: d.replace(b"cast", b"cost"), bytes.upper]),
)
def test_cached_equals_uncached(large, edits, damage):
    for number, text in edits.items():
        path = large.root / f"m{number}.py"
        times = path.stat()
        path.write_text(text)
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    for entry in large.cache.iterdir() if damage else ():
        entry.write_bytes(damage(entry.read_bytes()))
    warm = large.check_all()
    shutil.rmtree(large.cache)
    assert warm == large.check_all()
    counted = large.run("report").json["rules"]["type-assertions"]["total"]
    assert counted == sum("= cast(" in path.read_text() for path in large.root.glob("*.py"))
    assert counted == warm.json["rules"]["type-assertions"]["head"]


def test_a_cache_that_cannot_be_written(large):
    expected = large.check_all()
    shutil.rmtree(large.cache)
    large.cache.write_text("in the way")
    assert large.check_all() == expected
    large.cache.unlink()
    large.check_all()


@pytest.mark.parametrize("start_method", ["fork", "spawn"] if hasattr(os, "fork") else ["spawn"])
def test_workers_find_what_one_process_finds(large, monkeypatch, start_method):
    alone = large.run("report", "main"), large.run("report")
    monkeypatch.setattr(workers, "_TRIAL_SECONDS", -1)
    monkeypatch.setattr(workers, "_WORTH_A_POOL_SECONDS", -1)
    monkeypatch.setattr(workers, "_START_METHOD", start_method)
    assert (large.run("report", "main"), large.run("report")) == alone


@given(size=st.integers(0, 30), blanks=st.integers(0, 9), ending=st.sampled_from(["", "\n", "\r"]))
def test_the_line_prefilter_hides_no_long_file(large, size, blanks, ending):
    large.write({"probe.py": ("\n" * blanks + lines(size)).rstrip("\n").replace("\n", ending or "\n") + ending})
    found = [f["current"] for f in large.check("probe.py").findings("growth")]
    large.write({"probe.py": None})
    assert found == [size] * (size > 5)
