"""Baselines of format version 1 open whole, and `prune` migrates them.

Release 0.1.0 wrote the files in `version_1/`: `main/` for `ON_MAIN`, and `branch/` for `ON_BRANCH` on top of that.
"""

from pathlib import Path

import pytest

from tests.support import CAP, CASTS, ENV_VARS, SUPPRESSIONS, casts, lines

WRITTEN = Path(__file__).parent / "version_1"
CONFIG = CAP + CASTS + SUPPRESSIONS + ENV_VARS + "[rules.test-assertions]\n"
ADOPTED = {"a.py": casts("a"), "long.py": lines(6), "é.py": "x  # noqa: E501\n", "test_a.py": "assert a\nassert b\n"}
ON_MAIN = ADOPTED | {
    "a.py": casts("a", "b"),
    "long.py": lines(8),
    "env.py": "import os\nos.getenv('HOME')\n",
    "test_a.py": "assert a\n",
}
ON_BRANCH = {"a.py": casts("a", "b", "c"), "long.py": lines(9)}
REASONS = {"a table", "one more row", "the vendor's client is untyped"}


def written(side):
    return {f"baselines/{path.name}": path.read_bytes() for path in (WRITTEN / side).iterdir()}


@pytest.fixture
def released(repo):
    return repo.adopt(None, {"ratchet.toml": CONFIG} | ON_MAIN | written("main"))


def reasons(repo):
    rules = repo.run("report").json["rules"].values()
    return {record["reason"] for rule in rules for record in rule["accepted"]}


def test_they_open_whole(released):
    assert released.check().verdict == released.check_all().verdict == (0,)
    assert reasons(released) == REASONS
    released.write(ON_BRANCH)
    assert released.check().growth == ["a.py:4", "long.py:1"]


def test_prune_migrates_them_with_every_reason_and_buys_nothing(released):
    assert released.prune().status == 0
    assert {reason for reason, _, _, _ in released.records()} == REASONS
    assert len(released.record_files()) == len(REASONS)
    assert all("version = 2" in path.read_text() for path in (released.root / "baselines").rglob("*.toml"))
    assert released.check().verdict == released.check_all().verdict == (0,)
    assert "need no change" in released.prune().out
    released.write(ON_BRANCH)
    assert released.check().growth == ["a.py:4", "long.py:1"]


def test_a_branch_that_accepted_with_the_old_release_stays_accepted(released):
    released.write(ON_BRANCH | written("branch"))
    for _ in ("before the migration", "after it"):
        assert {(f["code"], f["reason"]) for f in released.check().findings()} == {("accepted", "on the branch")}
        assert released.check_all().verdict == (0,)
        assert released.prune().status == 0
    assert reasons(released) == REASONS | {"on the branch"}
    released.write({"a.py": casts("a", "b", "c", "d")})
    assert "a.py:5" in released.check().growth


def test_such_a_branch_merges_a_main_that_has_migrated(released):
    released.commit(ON_BRANCH | written("branch"))
    released.git("switch", "--quiet", "main")
    released.prune()
    released.commit()
    released.git("switch", "--quiet", "topic")
    released.git("merge", "main", check=False)
    assert released.prune().status == 0
    released.commit()
    assert {(f["code"], f["reason"]) for f in released.check().findings()} == {("accepted", "on the branch")}
    assert (released.check_all().verdict, reasons(released)) == ((0,), REASONS | {"on the branch"})


def test_an_old_record_that_is_edited_stays_old(released):
    baseline = released.read("baselines/type-assertions.toml").replace("= 2", "= 3")
    released.write({"a.py": casts("a", "b", "c"), "baselines/type-assertions.toml": baseline})
    assert released.check().growth == ["a.py:4"]


def test_a_reason_follows_a_file_that_was_renamed_before_the_migration(released):
    released.land({"long.py": None, "longer.py": lines(8), "a.py": None, "b.py": ON_MAIN["a.py"]})
    assert released.prune().status == 0
    places = {place for _, place, _, _ in released.records()}
    assert ({"line-cap longer.py lines", "type-assertions b.py cast"} <= places, reasons(released)) == (True, REASONS)
