"""`history`: its dates, its page, and rules that follow imports from commit to commit."""

import random
import re
from itertools import pairwise

import pytest
from jsonschema import validate

from ratchets import validation
from ratchets.history.axes import round_ticks
from tests.imports.support import rule
from tests.support import CASTS, casts


def commits(repo, *args):
    document = repo.run("history", "--format", "json", *args).json
    validate(document, validation.schema("history"))
    return document["commits"]


@pytest.fixture
def dated(repo):
    repo.git("init", "--quiet")
    repo.write({"ratchet.toml": CASTS})
    for index, date in enumerate(["2020-01-09T23:30-08:00", "2020-01-10T00:10-08:00", "2020-03-01T12:00+00:00"]):
        repo.env["GIT_COMMITTER_DATE"] = date
        repo.commit({f"f{index}.py": casts("a")})
    del repo.env["GIT_COMMITTER_DATE"]
    return repo


@pytest.mark.parametrize(
    ("options", "totals"),
    [
        (["2020-01-10"], [2, 3]),
        (["2020-01-10T07:00Z"], [1, 2, 3]),
        (["2020-01-10", "--limit", "1"], [3]),
        (["1999-12-31"], [1, 2, 3]),
        (["50 years ago"], [1, 2, 3]),
        (["99.years"], [1, 2, 3]),
    ],
)
def test_since(dated, options, totals):
    assert [commit["totals"]["type-assertions"] for commit in commits(dated, "--since", *options)] == totals


def test_since_with_no_commit_or_no_date(dated):
    assert "3 -> 3 sites" in dated.run("history", "--since", "2 weeks ago").out
    assert "There is no commit since 2021-01-01" in dated.run("history", "--since", "2021-01-01").out
    for text in ("01/02/2020", "2020-13-01", "last spring", ""):
        refused = dated.run("history", "--since", text)
        assert refused.status == 2 and "is no date; write it like 2026-01-31" in refused.err


def test_since_with_a_time_zone_that_does_not_exist(dated):
    odd = dated.git("cat-file", "commit", "HEAD").replace("+0000", "+9900")
    dated.write({"commit.txt": f"{odd}\n"})
    tip = dated.git("hash-object", "-w", "-t", "commit", "commit.txt")
    assert [commit["commit"] for commit in commits(dated, tip, "--since", "2020-02-01")] == [tip]


def test_a_shallow_clone_is_mentioned_only_if_older_commits_are_needed(dated):
    clone = dated.clone("--depth=2")
    assert "shallow" in clone.run("history", "--since", "2020-01-01").out
    assert "shallow" not in clone.run("history", "--since", "2020-02-01").out


def test_the_page_has_todays_debt_by_owner(repo, tmp_path):
    page = tmp_path / "page.html"
    repo.adopt(CASTS, {"pay/a.py": casts("a", "b"), "b.py": casts("c"), "gone.py": casts("d")})
    repo.commit({"gone.py": None})
    repo.run("history", "--html", str(page))
    assert "by owner" not in page.read_text()
    repo.write({"CODEOWNERS": "/pay/ <b>@example.com\n"})
    repo.run("history", "--html", str(page))
    rows = re.findall(r'<tr><td>(\d+)</td><td><div class="bar" style="width: ([\d.]+)%.*?<td>(.*?)<', page.read_text())
    assert rows == [("2", "100.0", "&lt;b&gt;@example.com"), ("1", "50.0", "(no owner)")]


@pytest.mark.parametrize(
    ("low", "high", "ticks"),
    [
        (0, 0, [0, 1]),
        (3, 5, [3, 4, 5]),
        (1237, 1893, [1200, 1400, 1600, 1800, 2000]),
        (81.3, 81.9, [81.2, 81.4, 81.6, 81.8, 82]),
        (-7, 12, [-10, -5, 0, 5, 10, 15]),
    ],
)
def test_axes_have_round_numbers(low, high, ticks):
    assert round_ticks(low, high) == ticks


def test_axes_hold_every_total_in_even_steps():
    chance = random.Random(1)
    for _ in range(500):
        low = round(chance.uniform(-1, 1) * 10 ** chance.randint(0, 7), chance.randint(0, 3))
        high = round(low + chance.random() * 10 ** chance.randint(-2, 7), 3)
        ticks = round_ticks(low, high)
        assert ticks[0] <= low <= high <= ticks[-1] and 2 <= len(ticks) <= 6
        assert len({f"{after - before:.1e}" for before, after in pairwise(ticks)}) == 1


def test_an_import_is_resolved_anew_when_its_file_comes(repo):
    repo.adopt(rule(cycles=True), {"a.py": "import b\n"})
    repo.commit({"b.py": "import a\n"})
    repo.commit({"b.py": None})
    assert [commit["totals"]["imports"] for commit in commits(repo)] == [0, 2, 0]


def test_an_import_is_resolved_anew_when_a_manifest_is_edited(repo):
    def alias(target):
        return {"tsconfig.json": f'{{"compilerOptions": {{"paths": {{"@x": ["./{target}"]}}}}}}'}

    repo.adopt(rule(cycles=True), {"a.ts": 'import "@x";\n', "b.ts": 'import "./a";\n', "c.ts": ""} | alias("c"))
    repo.commit(alias("b"))
    assert [commit["totals"]["imports"] for commit in commits(repo)] == [0, 2]


REPLAYED = {
    "cycles": {"cycles": True},
    "some-cycles": {"cycles": True, "include": ["/x/"]},
    "chains": {"forbid": ["z/"], "transitive": True, "include": ["/x/"]},
    "parts": {"independent": ["/x/", "/y/"], "transitive": True},
    "layers": {"layers": ["(x/)", "(y/)"], "cycles": True},
}


def random_commit(chance, imports, ending):
    """Changes `imports`, which has the modules that each imports, and gives the files that changed."""
    before = {module: list(loaded) for module, loaded in imports.items()}
    for _ in range(chance.randint(1, 3)):
        module = f"{chance.choice('xyz')}/m{chance.randint(0, 3)}"
        if module in imports and chance.random() < 0.15:
            del imports[module]
            for loaded in imports.values():
                loaded[:] = [other for other in loaded if other != module]
        else:
            imports[module] = chance.sample(sorted(imports), min(len(imports), chance.randint(0, 2)))
    files = {module + ending: None for module in before if module not in imports}
    for module, loaded in imports.items():
        if loaded != before.get(module):
            written = [f"import {m.replace('/', '.')}\n" if ending == ".py" else f'import "../{m}";\n' for m in loaded]
            files[module + ending] = "".join(written)
    return files


@pytest.mark.parametrize(("seed", "ending"), [(1, ".py"), (2, ".ts"), (3, ".py")])
def test_the_replay_of_imports_gives_what_each_commit_has_by_itself(repo, seed, ending):
    chance, imports = random.Random(seed), {}
    repo.git("init", "--quiet")
    tables = [rule(**settings).replace("imports]", f'{name}]\nkind = "imports"') for name, settings in REPLAYED.items()]
    repo.write({"ratchet.toml": "".join(tables), "x/__init__.py": "", "y/__init__.py": "", "z/__init__.py": ""})
    for _ in range(25):
        repo.commit(random_commit(chance, imports, ending))
    history = commits(repo)
    for commit in history:
        report = repo.run("report", commit["commit"]).json["rules"]
        assert commit["totals"] == {name: report[name]["total"] for name in REPLAYED}
    assert len({commit["totals"]["cycles"] for commit in history}) > 2
