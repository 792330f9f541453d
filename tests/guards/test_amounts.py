"""`file-size`, `test-assertions`, `metric` and `lint`, and how artifacts are read."""

import json

import pytest

from tests.support import GITHUB, lines

IGNORED = {".gitignore": "out/\n"}
METRIC = '[rules.metric]\nartifacts = ["out/m.json"]\npointer = "/a~1b/0"\n'
LINT = '[rules.lint]\nartifacts = ["out/*.sarif"]\n'


def figure(value):
    return {"out/m.json": json.dumps({"a/b": [value]})}


def sarif(*results, **run):
    listed = [
        {
            "ruleId": rule,
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}],
        }
        for rule, uri, line in results
    ]
    return {"out/a.sarif": json.dumps({"version": "2.1.0", "runs": [{"results": listed} | run]})}


def a_test(*names):
    return "".join(f"def test_{name}():\n    assert {name}() == 1\n" for name in names)


def test_bytes_are_inherited_like_lines(repo):
    repo.adopt('[rules.file-size]\nmax = 100\nexclude = ["*.toml"]\n', {"a.bin": b"\0" * 200, "b.txt": lines(30)})
    repo.write({"a.bin": b"\0" * 199, "b.txt": lines(15), "part.txt": lines(30)[len(lines(15)) :]})
    assert repo.check().growth == []
    repo.write({"a.bin": b"\0" * 201, "huge.bin": b"\0" * 10_000_001})
    assert [(f["current"], f["allowed"]) for f in repo.check().findings("growth")] == [(201, 200), (10_000_001, 100)]


def test_gzip(repo):
    repo.adopt('[rules.file-size]\nmax = 100\ncompress = "gzip"\n')
    repo.write({"same.txt": "a" * 5000, "varied.txt": lines(100)})
    assert repo.check().growth == ["varied.txt:1"]


def test_assertions_may_move_and_may_not_go(repo):
    repo.adopt("[rules.test-assertions]\n", {"tests/test_a.py": a_test("a", "b", "c"), "app.py": "assert ready\n"})
    repo.write({"tests/test_a.py": a_test("a", "c"), "tests/test_b.py": a_test("b"), "app.py": ""})
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    repo.write({"tests/test_b.py": a_test("other")})
    (finding,) = repo.check().findings()
    assert (finding["path"], finding["line"], finding["current"], finding["allowed"]) == ("tests/test_a.py", 4, 2, 3)
    assert repo.check(env=GITHUB).verdict == (0, "growth warning")


@pytest.mark.parametrize("baseline", ["false", "true"])
def test_deleting_a_test_file_needs_a_reason(repo, baseline):
    repo.adopt(
        f"[rules.test-assertions]\nbaseline = {baseline}\n", {"test_a.py": a_test("a"), "test_b.py": a_test("b")}
    )
    repo.git("mv", "test_a.py", "a_disabled.py")
    repo.write({"test_b.py": None})
    assert (repo.prune().status, len(repo.check().growth)) == (1, 2)
    assert repo.accept().status == repo.prune().status == 0
    assert (repo.check().verdict, repo.check_all().verdict) == ((0, "accepted notice"), (0,))


@pytest.mark.parametrize(
    ("keys", "value", "verdict", "pruned"),
    [
        ("", 100, (0,), 100),
        ("", 100.5, (1, "growth error"), 100),
        ("", 99, (1, "stale error"), 99),
        ('tolerance = "2%"', 102, (0,), 100),
        ('tolerance = "2%"', 102.1, (1, "growth error"), 100),
        ('direction = "higher"\ntolerance = 0.3', 99.7, (0,), 100),
        ('direction = "higher"\ntolerance = 0.3', 99.6, (1, "growth error"), 100),
        ('direction = "higher"\ntolerance = 0.3', 100.2, (0,), 100.2),
        ('direction = "higher"', 101, (1, "stale error"), 101),
    ],
)
def test_a_metric_is_held_to_the_bases_figure(repo, keys, value, verdict, pruned):
    repo.adopt(METRIC + keys + "\n", IGNORED | figure(100))
    repo.write(figure(value))
    assert repo.check("--artifacts").verdict == repo.check_all("--rule", "metric").verdict == verdict
    repo.prune("--artifacts")
    assert repo.entries("metric") == {"out/m.json /a~1b/0": pruned}


@pytest.mark.parametrize(("direction", "worse"), [("lower", 120), ("higher", 80)])
def test_it_is_the_bases_baseline_that_stands_in(repo, direction, worse):
    repo.adopt(METRIC + f'direction = "{direction}"\n', IGNORED | figure(100))
    repo.write(figure(worse) | {"baselines/metric.toml": None})
    repo.run("init")
    assert repo.check("--artifacts").verdict == (1, "baseline-raised error", "growth error")


def test_rules_on_artifacts_are_named_as_skipped(repo):
    repo.adopt(METRIC)
    result = repo.check()
    assert (result.status, result.json["notes"]) == (0, ["Skipped without --artifacts: metric."])
    assert repo.run("init", "--artifacts").status == repo.check("--artifacts").status == 2


@pytest.mark.parametrize(
    ("config", "good", "bad"),
    [
        *((METRIC, figure(1), {"out/m.json": text}) for text in (None, "", "{", "{}")),
        *((METRIC, figure(1), figure(value)) for value in ("1", True, float("nan"), float("inf"))),
        *(
            (LINT, sarif(("A", "a.py", 1)), {"out/a.sarif": text})
            for text in (None, " ", "[]", '{"runs": []}', '{"runs": [{}]}')
        ),
        (LINT, sarif(("A", "a.py", 1)), sarif(invocations=[{"executionSuccessful": False}])),
        (LINT, sarif(("A", "a.py", 1)), sarif(("A", "file:///elsewhere/b.py", 1))),
    ],
)
def test_a_bad_artifact_is_never_progress(repo, config, good, bad):
    repo.adopt(config, IGNORED | good | {"a.py": "x\n"})
    repo.write(bad)
    assert repo.check("--artifacts", env=GITHUB).status == repo.prune("--artifacts").status == 2
    assert repo.git("status", "--porcelain") == ""


def test_results_count_in_the_files_that_they_are_about(repo):
    uris = ["my%20app/a.py", "./my app/a.py", (repo.root / "my app/a.py").as_uri(), "file:///ci/checkout/my%20app/a.py"]
    results = sarif(*(("A", uri, 1) for uri in uris), ("A", "vendor/v.py", 1), ("B", uris[0], 2), ("C1", uris[0], 1))
    source = {"my app/a.py": "x\ny  # ratchet: allow[lint] the tool is wrong\n", "vendor/v.py": "x\n"}
    repo.adopt('exclude = ["vendor/"]\n' + LINT + 'only = ["?"]\n', IGNORED | source | results)
    assert repo.entries("lint") == {"my app/a.py A: ": 4}


def test_results_follow_their_lines_and_the_new_one_is_named(repo):
    body = lines(9)
    repo.adopt(LINT, IGNORED | {"a.py": "one()\ntwo()\n" + body} | sarif(("A", "a.py", 1), ("A", "a.py", 2)))
    repo.write({"a.py": "new()\none()\ntwo()\n" + body} | sarif(*(("A", "a.py", line) for line in (1, 2, 3))))
    assert repo.check("--artifacts").growth == ["a.py:1"]
    repo.write({"a.py": None, "b.py": "one()\n" + body, "c.py": "two()\n"} | sarif(("A", "b.py", 1), ("A", "c.py", 1)))
    assert repo.check("--artifacts").verdict == (1, "stale error")
    assert (repo.prune("--artifacts").status, repo.check("--artifacts").verdict) == (0, (0,))


def test_a_result_is_found_from_the_reports_folder_and_never_dropped(repo):
    def report(*results):
        return {"web/out/a.sarif": sarif(*results)["out/a.sarif"]}

    repo.adopt(
        '[rules.lint]\nartifacts = ["*.sarif"]\ninclude = ["web/"]\n', IGNORED | report() | {"web/src/a.ts": "x\n"}
    )
    repo.write(report(("A", "src/a.ts", 1)))
    assert repo.check("--artifacts").growth == ["web/src/a.ts:1"]
    repo.write(report(("A", "src/unknown.ts", 1)))
    assert repo.check("--artifacts").status == 2


def test_a_build_may_hold_none_of_the_forbidden_paths(repo):
    repo.adopt('[rules.paths]\nartifacts = ["out/"]\ninclude = ["*.map"]\n', IGNORED | {"out/a.js": "x\n"})
    assert repo.check("--artifacts").verdict == (0,)
    repo.write({"out/a.js.map": "{}"})
    assert repo.check("--artifacts").growth == ["out/a.js.map:1"]
