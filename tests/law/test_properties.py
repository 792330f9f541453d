"""What holds for any history."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tests.support import CASTS, ENV_VARS, SUPPRESSIONS, Repo

CONFIG = "[rules.line-cap]\nmax = 12\nbaseline = true\n" + CASTS + SUPPRESSIONS + ENV_VARS
SITES = ["v = cast(int, f{}())", "v = g{}()  # noqa: E501", "v = h{}()  # noqa", "v = os.getenv('NAME_{}')"]
PATHS = ["a.py", "b.py", "pkg/c.py", "pkg/d e.py"]

line = st.builds(str.format, st.sampled_from([*SITES, "plain = {}"]), st.integers(0, 3))
trees = st.dictionaries(st.sampled_from(PATHS), st.lists(line, max_size=14), min_size=1)


def text(body):
    return "\n".join(["import os", "from typing import cast", *body, ""])


def lay_out(repo, tree):
    for path in repo.root.rglob("*.py"):
        path.unlink()
    repo.write({path: text(body) for path, body in tree.items()})


@contextmanager
def history(first, drifted=None, config=CONFIG):
    """Main adopts `first`, then drifts to `drifted` without pruning, and the branch starts there."""
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo(Path(scratch) / "repo").adopt(config, {path: text(body) for path, body in first.items()})
        if drifted is not None:
            lay_out(repo, drifted)
            repo.commit()
            repo.git("branch", "--force", "main")
        yield repo


def stored(repo):
    return {path: path.read_bytes() for path in (repo.root / "baselines").rglob("*.toml")}


@given(trees, trees)
def test_a_branch_that_touched_no_source_never_fails(first, drifted):
    with history(first, drifted) as repo:
        repo.commit({"README.md": "Words.\n"})
        assert repo.check().verdict == (0,)
        assert (repo.prune().status, repo.check().verdict) == (0, (0,))


@given(trees, st.permutations(["n0.py", "n1.py", "x/n2.py", "x/y/n3.py"]))
def test_renames_never_grow(tree, names):
    with history(tree) as repo:
        lay_out(repo, dict(zip(names, tree.values(), strict=False)))
        assert repo.check().growth == []
        assert (repo.prune().status, repo.check().status, repo.check_all().status) == (0, 0, 0)


@given(trees, st.randoms(use_true_random=False))
def test_moving_sites_between_files_never_grows(tree, random):
    with history(tree, config=CASTS + SUPPRESSIONS + ENV_VARS) as repo:
        shuffled = {}
        for moved in (entry for body in tree.values() for entry in body):
            shuffled.setdefault(random.choice([*PATHS, "new.py"]), []).append(moved)
        lay_out(repo, shuffled)
        assert repo.check().growth == []
        assert (repo.prune().status, repo.check().status, repo.check_all().status) == (0, 0, 0)


@given(trees, trees, st.sampled_from(SITES), st.sampled_from(PATHS), st.integers(0, 14))
def test_one_added_site_always_fails_and_is_the_one_named(first, drifted, site, path, at):
    with history(first, drifted) as repo:
        body = drifted.get(path, [])
        at = min(at, len(body))
        repo.write({path: text([*body[:at], site.format(99), *body[at:]])})
        result = repo.check()
        assert (result.status, [p for p in result.growth if not p.endswith(":1")]) == (1, [f"{path}:{at + 3}"])


@given(trees, trees, trees)
def test_prune_is_idempotent_mends_everything_else_and_never_hides_growth(first, drifted, head):
    with history(first, drifted) as repo:
        lay_out(repo, head)
        growth = repo.check().growth
        assert repo.prune().status == bool(growth)
        once = stored(repo)
        repo.prune()
        result = repo.check()
        assert (stored(repo), result.growth, result.status) == (once, growth, bool(growth))
        assert result.findings("stale") == result.findings("baseline-raised") == []


@given(trees, trees, trees)
def test_accept_and_prune_always_get_green(first, drifted, head):
    with history(first, drifted) as repo:
        lay_out(repo, head)
        assert (repo.accept().status, repo.prune().status, repo.check().status) == (0, 0, 0)


@given(trees, trees)
def test_the_check_of_the_diff_agrees_with_two_whole_reports(base, edits):
    """Each file is named in its own lines, so nothing can move, and the law is a plain comparison of counts."""

    def own(tree):
        return {p: [entry.replace("()", f"({PATHS.index(p)})") for entry in body] for p, body in tree.items()}

    def counts(report):
        found = {}
        for name, rule in json.loads(report.out)["rules"].items():
            for path, entry in rule["files"].items():
                for site in entry["sites"] if name != "env-vars" else ():
                    found[name, path, site["key"]] = found.get((name, path, site["key"]), 0) + 1
            if name == "env-vars":
                found[name, "", ""] = rule["total"]
        return found

    with history(own(base), config=CASTS + "[rules.suppressions]\n" + ENV_VARS) as repo:
        lay_out(repo, own(base | edits))
        before, after = counts(repo.run("report", "main")), counts(repo.run("report"))
        expected = {cell for cell, count in after.items() if count > before.get(cell, 0)}
        grown = repo.check().findings("growth")
        assert {
            (f["rule"], *(("", "") if f["rule"] == "env-vars" else (f["path"], f["key"]))) for f in grown
        } == expected
