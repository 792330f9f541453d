"""`report`, `status`, `history` and `explain`."""

import csv
import io

from jsonschema import validate

from ratchets import validation
from tests.support import CAP, CASTS, ENV_VARS, casts, lines


def test_the_report_is_complete(repo):
    files = {"a.py": casts("a", "b"), "gone.py": casts("g"), "clean.py": "", "tests/t.py": "", "vendor/v.py": ""}
    repo.adopt('exclude = ["vendor/"]\n' + CASTS + CAP, files)
    repo.write({"a.py": casts("a", "b").rstrip() + "  # SAFETY: checked\n", "gone.py": None})
    report = repo.run("report").json
    validate(report, validation.schema("report"))
    rule = report["rules"]["type-assertions"]
    assert {path: entry["count"] for path, entry in rule["files"].items()} == {"a.py": 1, "clean.py": 0}
    assert rule["files"]["a.py"]["blob"] == repo.git("hash-object", "a.py")
    site = rule["files"]["a.py"]["sites"][1]
    assert [site[key] for key in ("line", "column", "end_line", "end_column", "exemption")] == [3, 5, 3, 24, "checked"]
    before = repo.run("report", "main").json["rules"]["type-assertions"]["files"]["a.py"]["sites"][1]
    assert (before["fingerprint"], before["exemption"]) == (site["fingerprint"], None)
    assert rule["excluded"] == {"tests/t.py": "a test file", "vendor/v.py": "top-level `exclude`"}
    assert (rule["gone"], [(u["path"], u["unused"]) for u in rule["unused"]]) == (
        ["gone.py"],
        [("a.py", 1), ("gone.py", 1)],
    )
    assert report["rules"]["line-cap"]["files"]["a.py"]["count"] == 3


def test_the_report_of_a_commit_is_the_same_bytes_in_any_checkout(repo):
    repo.adopt(CASTS + ENV_VARS, {"far/a.py": casts("a"), "far/b.js": "process.env.A; process.env.B;\n"})
    first = repo.run("report", "main").out
    clone = repo.clone("--sparse")
    clone.write({"dirty.py": casts("d")})
    assert clone.start("report", "origin/main", env={"PYTHONHASHSEED": "7"}).communicate()[0] == first
    repo.write({"ratchet.toml": CASTS + "tests = true\n" + ENV_VARS})
    assert repo.run("report", "main").json["policy"] not in first


def test_one_bad_file_leaves_the_other_records_intact(repo):
    repo.adopt(CASTS, {"a.py": casts("a"), "b.py": casts("b")})
    repo.write({"b.py": casts("b") + "def (:\n"})
    result = repo.run("report")
    rule = result.json["rules"]["type-assertions"]
    assert (result.status, result.json["complete"], rule["total"], rule["unused"]) == (2, False, None, [])
    assert [entry["count"] for entry in rule["files"].values()] == [1, None]
    assert [(d["path"], d["line"], d["unmeasured"]) for d in rule["diagnostics"]] == [("b.py", 3, True)]
    assert "b.py: it is not valid Python" in result.err
    assert repo.run("status").status == repo.run("report", "nope").status == 2


def test_status(repo):
    repo.adopt(
        CASTS + "[rules.line-cap]\nmax = 10\n", {"x/a.py": casts("a", "b"), "x/b.py": casts("c"), "near.py": lines(9)}
    )
    repo.write({"y/long.py": casts("d") + lines(12)})
    repo.accept("--rule", "line-cap", reason="a table")
    assert repo.run("status").out == (
        "type-assertions: 4 sites, in 3 of 4 files\n"
        "  largest files\n    2  x/a.py\n    1  x/b.py\n    1  y/long.py\n"
        "  largest folders\n    3  x\n    1  y\n\n"
        "line-cap: 4 lines above the cap, in 1 of 4 files\n"
        "  largest files\n       4  y/long.py\n"
        "  close to the cap\n    9/10  near.py\n"
        "  accepted\n     +14  y/long.py lines: a table\n\n"
    )
    rule = repo.run("status", "--format", "json").json["rules"]["line-cap"]
    assert (rule["total"], rule["close_to_cap"]) == (4, [{"path": "near.py", "count": 9, "cap": 10}])


def test_history_follows_first_parents_without_a_checkout(repo, tmp_path):
    subject = '=cmd() <script>alert("x")</script>, \x1b[2J'
    read = "import os\nos.getenv('A')\n"
    repo.adopt(CASTS + ENV_VARS + CAP, {"a.py": casts("a")})
    repo.commit({"b.py": casts("b", "c") + read + lines(3), "c.py": read}, subject)
    repo.commit()
    repo.commit({"b.py": casts("b") + "def (:\n" + read})
    repo.commit({"b.py": None})
    repo.land({"theirs.py": casts("t")})
    repo.write({"uncommitted.py": casts("u")})
    commits = repo.run("history", "--format", "json", "--html", str(tmp_path / "page.html")).json["commits"]
    assert [[*c["totals"].values(), c["unmeasured"]] for c in commits] == [
        [1, 0, 0, 0],
        [3, 1, 3, 0],
        [3, 1, 3, 0],
        [3, 1, 3, 1],
        [1, 1, 0, 0],
        [2, 1, 0, 0],
    ]
    assert commits[1]["subject"] == subject
    assert repo.run("history", "--format", "json", "--limit", "2").json["commits"] == commits[-2:]
    rows = list(csv.reader(io.StringIO(repo.run("history", "--format", "csv").out)))
    assert rows[2][2:] == ["'" + subject.replace("\x1b", "\\x1b"), "3", "1", "3", "0"]
    page = (tmp_path / "page.html").read_text()
    assert "<script" not in page and "&lt;script&gt;" in page and page.count("<svg") == 3
    assert "type-assertions  ▁███▁▅  1 -> 2 sites (+1)\n" in repo.run("history").out


def test_history_of_a_rule_that_looks_across_files(repo):
    repo.adopt("[rules.imports]\ncycles = true\n", {"a.py": "import b\n", "b.py": ""})
    repo.commit({"b.py": "import a\n"})
    repo.commit({"a.py": ""})
    assert [c["totals"]["imports"] for c in repo.run("history", "--format", "json").json["commits"]] == [0, 2, 0]


def test_explain(repo):
    assert "Unchecked casts" in repo.run("explain", "type-assertions").out
    repo.adopt('[rules.short]\nkind = "line-cap"\nmax = 5\n')
    assert "- `short`: Lines that hold code" in repo.run("explain").out
    out = repo.run("explain", "short").out
    assert (
        '[rules.short]\nbaseline = false\nci = "warn"\n' in out and "\nmax = 5\n" in out and "To fix a finding" in out
    )
    assert "did you mean `short`?" in repo.run("explain", "shrot").err


def test_status_counts_exemptions(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b").rstrip() + "  # SAFETY: parsed above\n"})
    out = repo.run("status").out
    assert "type-assertions: 1 site, in 1 of 1 file; 1 more exempt, with a reason\n" in out
    assert "a.py:3: parsed above" in out
    assert repo.run("status", "--format", "json").json["rules"]["type-assertions"]["exempt"] == 1


def test_status_and_history_take_a_rule_on_artifacts_from_its_baseline(repo):
    def report(*paths):
        return {"out/r.txt": "".join(f"{path}:1:1: F821 undefined name\n" for path in paths)}

    sources = {".gitignore": "out/\n", "a.py": "x\n", "b.py": "x\n", "c.py": "x\n"}
    repo.adopt('[rules.lint]\nartifacts = ["out/r.txt"]\n', sources | report("a.py", "b.py"))
    assert repo.run("status", "--artifacts").out.startswith("lint: 2 findings, in 2 files\n")
    repo.write(report("a.py"))
    repo.prune("--artifacts")
    repo.commit()
    repo.write(report("a.py", "b.py", "c.py"))
    repo.accept("--artifacts")
    repo.commit({"out/r.txt": None})
    assert repo.run("status").out.startswith("lint: 3 findings, in 3 files, as its baseline has it\n")
    assert [c["totals"]["lint"] for c in repo.run("history", "--format", "json").json["commits"]] == [2, 1, 3]
