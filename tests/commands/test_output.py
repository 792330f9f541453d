"""What people and programs are shown."""

import io
import json
import os
import re
import sys

import pytest
from jsonschema import validate

from ratchets import __version__, validation
from ratchets.findings import Finding, Verdict
from ratchets.renderers import documents, github, markdown, terminal, text
from tests.support import CAP, CASTS, GITHUB, SUPPRESSIONS, casts, lines

HOSTILE = "import os  # noqa: F401 \x1b[2J [/bold] ##[error]x \u202e <img src=x> | @team"


@pytest.fixture
def branch(repo):
    repo.adopt(CASTS + SUPPRESSIONS, {"a.py": casts("a"), "paid.py": "import os  # noqa: F401\n"})
    repo.write({"a.py": casts("a", "total"), "paid.py": ""})
    repo.short = repo.git("rev-parse", "--short=7", "main")
    return repo


def check(repo, *args, **options):
    return repo.run("check", "--base", "main", *args, **options)


def test_text(branch):
    assert check(branch).out == (
        "error[type-assertions]: new unchecked cast (2 in this file, 1 allowed)\n"
        " --> a.py:3:9\n"
        "  |\n"
        "3 | total = cast(str, read_total())\n"
        "  |         ^^^^^^^^^^^^^^^^^^^^^^^\n"
        "  = help: narrow the type, or say why it holds in a `SAFETY: ...` comment\n"
        "\n"
        "error[suppressions]: stale: noqa:F401 at 0, but baselines/suppressions.toml has 1\n"
        " --> paid.py\n"
        "  = help: run `ratchet prune --base main`, and commit the baselines\n"
        "\n"
        f"2 errors: 2 changed files against main ({branch.short}), 3 rules\n"
    )


def test_concise(branch):
    first, second, _ = check(branch, "--format", "concise").out.splitlines()
    assert first.startswith("a.py:3:9: error[type-assertions]: new unchecked cast")
    assert second.startswith("paid.py:1:1: error[suppressions]: ")


def test_a_rules_message_replaces_the_advice(repo):
    repo.adopt(CASTS + 'message = "Use parse()."\n')
    repo.write({"a.py": casts("a")})
    assert "  = help: Use parse().\n" in check(repo).out


def test_an_over_cap_finding_names_the_largest_definitions(repo):
    repo.adopt(CAP)
    body = {"Small": 1, "Large": 6, "Middle": 3, "Tiny": 1}
    repo.write({"a.py": "".join(f"class {name}:\n" + "    x = 1\n" * size for name, size in body.items())})
    assert "largest definitions are Large (7 lines), Middle (4 lines), " in check(repo).out


def test_json_fits_its_schema(branch):
    document = branch.check().json
    validate(document, validation.schema("check"))
    assert document["rules"]["type-assertions"] == {"base": 1, "head": 2, "added": 1, "paid": 0}
    assert document["rules"]["suppressions"] == {"base": 1, "head": 0, "added": 0, "paid": 1}


def test_sarif_has_what_code_scanning_requires(branch):
    branch.write({"new file[1].py": casts("a", "a")})
    document = check(branch, "--format", "sarif").json
    (run,) = document["runs"]
    assert (document["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "ratchet")
    described = {r["id"] for r in run["tool"]["driver"]["rules"] if r["fullDescription"]["text"] and r["help"]["text"]}
    assert {result["ruleId"] for result in run["results"]} <= described
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert places[0]["region"] == {"startLine": 3, "startColumn": 9, "endLine": 3, "endColumn": 32}
    assert places[1]["artifactLocation"]["uri"] == "new%20file%5B1%5D.py"
    assert len({result["partialFingerprints"]["ratchet/v1"] for result in run["results"]}) == 4
    assert "primaryLocationLineHash" not in json.dumps(document)


def test_gitlab_fingerprints_survive_a_shift_of_lines(branch):
    before = check(branch, "--format", "gitlab").json
    branch.write({"a.py": "\n" + casts("a", "total")})
    after = check(branch, "--format", "gitlab").json
    assert [entry["fingerprint"] for entry in before] == [entry["fingerprint"] for entry in after]
    assert (after[0]["severity"], after[0]["location"]) == ("major", {"path": "a.py", "lines": {"begin": 4}})


def test_output_writes_a_document_beside_the_text(branch, tmp_path):
    result = check(branch, "--format", "sarif", "--output", str(tmp_path / "out"))
    assert (result.status, result.out) == (1, check(branch).out)
    assert json.loads((tmp_path / "out").read_text()) == check(branch, "--format", "sarif").json
    assert "cannot be written" in check(branch, "--output", str(tmp_path / "no/where.json")).err


def test_annotations_and_the_summary(branch, tmp_path):
    branch.write({"vendor.py": casts("v")})
    branch.accept("vendor.py", reason="the client is untyped")
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier.\n")
    result = check(branch, env=GITHUB | {"GITHUB_STEP_SUMMARY": str(summary)})
    assert [line.partition("::")[2].partition("::")[0] for line in result.out.splitlines()[:3]] == [
        "error file=a.py,line=3,col=0,title=ratchet type-assertions (growth)",
        "warning file=paid.py,line=1,col=0,title=ratchet suppressions (stale)",
        "notice file=vendor.py,line=2,col=0,title=ratchet type-assertions (accepted)",
    ]
    written = summary.read_text()
    assert written.startswith("Earlier.\n### ratchet: 1 error, 1 warning, 1 notice\n")
    assert "| type-assertions | 1 | 3 | 2 | 0 |\n| suppressions | 1 | 0 | 0 | 1 |\n" in written
    assert "| type-assertions | vendor.py:2 | accepted cast at 1 | the client is untyped |" in written
    assert written == "Earlier.\n" + check(branch, "--format", "markdown", env=GITHUB).out


RENDERERS = {
    "text": lambda verdict: terminal.plain(text.full(verdict)),
    "concise": lambda verdict: terminal.plain(text.concise(verdict)),
    "json": documents.as_json,
    "sarif": documents.as_sarif,
    "gitlab": documents.as_gitlab,
    "markdown": markdown.render,
    "annotations": github.annotations,
}


def accepted(reason, message="accepted cast"):
    return Finding("casts", "accepted", "notice", "a.py", message, reason=reason)


def verdict_of(findings):
    return Verdict(findings, "abc", "1 changed file", [], [])


@pytest.mark.parametrize("form", RENDERERS)
@pytest.mark.parametrize("message", ["accepted cast", "accepted cast: checked above"])
def test_every_format_shows_a_reason_once(form, message):
    shown = RENDERERS[form](verdict_of([accepted("checked above", message)]))
    if form == "json":
        assert json.loads(shown)["findings"][0]["reason"] == "checked above"
    else:
        assert shown.count("checked above") == 1


@pytest.mark.parametrize("form", ["sarif", "markdown"])
def test_many_findings_crowd_out_no_reason(form, monkeypatch):
    monkeypatch.setattr(documents, "_SARIF_RESULTS", 5000)
    errors = [Finding("casts", "growth", "error", "b.py", "new unchecked cast")] * 5000
    shown = RENDERERS[form](verdict_of([*errors, *[accepted("in bulk")] * 2000, accepted("the last one")]))
    assert all(words in shown for words in ("new unchecked cast", "in bulk", "the last one"))
    if form == "markdown":
        assert "| casts | a.py:1 and 1,999 more | accepted cast | in bulk |" in shown
        assert len(shown.encode()) <= markdown.COMMENT_BYTES
    else:
        assert len(json.loads(shown)["runs"][0]["results"]) == 5000


def test_reasons_are_the_notices_that_github_shows():
    others = [Finding("casts", "stale", "notice", "b.py", "too high")] * 20
    assert "checked above" in github.annotations(verdict_of([*others, accepted("checked above")])).splitlines()[0]


def test_a_document_keeps_standard_output_to_itself(branch):
    result = branch.check(env=GITHUB)
    assert (result.growth, result.err.startswith("::error file=a.py")) == (["a.py:3"], True)


def test_the_worst_come_first_and_the_summary_stays_below_its_limit(repo, tmp_path):
    repo.adopt(CASTS + SUPPRESSIONS)
    repo.write({"a" * 200 + ".py": "x  # noqa: E501\n" * 4000, "z.py": casts("z")})
    summary = tmp_path / "summary.md"
    out = check(repo, env=GITHUB | {"GITHUB_STEP_SUMMARY": str(summary)}).out
    assert out.startswith("::error file=z.py") and "This log has 3,990 more warnings." in out
    assert summary.stat().st_size < 2**20 and "more findings did not fit" in summary.read_text()
    assert len(check(repo, "--format", "markdown").out) < 65536


@pytest.mark.skipif(sys.platform == "win32", reason="needs free file names")
@pytest.mark.parametrize("form", ["text", "concise", "json", "sarif", "gitlab", "markdown"])
@pytest.mark.parametrize("colour", [{}, {"FORCE_COLOR": "1"}])
def test_users_text_stays_text(repo, tmp_path, form, colour):
    repo.adopt(SUPPRESSIONS)
    repo.write({"::stop-commands::x\n::add-mask::<b>##[group]\x1b[2J,%.py": HOSTILE + "\n"})
    summary = tmp_path / "summary.md"
    result = check(repo, "--format", form, env=GITHUB | colour | {"GITHUB_STEP_SUMMARY": str(summary)})
    commands = [line for line in (result.out + result.err).split("\n") if line.lstrip().startswith("::")]
    assert [line.partition(",line")[0] for line in commands] == [
        "::warning file=%3A%3Astop-commands%3A%3Ax%0A%3A%3Aadd-mask%3A%3A<b>##[group]\\x1b[2J%2C%25.py"
    ]
    rest = (result.out + result.err).replace(commands[0], "")
    assert not re.search("##\\[|\x1b\\[2J|\u202e", rest)
    assert "<b>" not in summary.read_text()
    assert form != "text" or "[/bold]" in rest


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal_only(branch, env, coloured):
    import pty

    screen, device = pty.openpty()
    with branch.start("check", "--base", "main", env=env | {"TERM": "xterm"}, stdout=device) as process:
        process.communicate()
    shown = os.read(screen, 10_000).decode()
    for end in (screen, device):
        os.close(end)
    assert ("\x1b[" in shown) == coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", shown).replace("\r", "") == check(branch).out


def test_help_and_version_need_no_repository(repo):
    assert repo.run("--version").out == f"ratchet {__version__}\n"
    assert "ratchet check --base origin/main" in repo.run("--help").out
    assert "examples:\n  ratchet prune\n" in repo.run("prune", "--help").out
    assert "--no-merge-base" in repo.run("completion", "bash").out
    for mistake in ([], ["chek"], ["check", "--al1"], ["check", "--all", "--base", "main"], ["accept"]):
        assert repo.run(*mistake).status == 2


def test_a_plain_check_loads_no_heavy_library(repo):
    repo.adopt(CAP + CASTS + SUPPRESSIONS, {"a.py": casts("a")})
    repo.write({"a.py": casts("a", "b") + lines(9)})
    _, imports = repo.start("check", env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "ast_grep_py" in loaded
    assert not loaded & {"jsonschema", "libcst", "rich", "regex", "yaml", "filelock", "multiprocessing"}


@pytest.mark.parametrize("on_terminal", [True, False])
def test_long_work_shows_progress_on_a_terminal_only(monkeypatch, on_terminal):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda self: on_terminal})()
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", -1)
    monkeypatch.setenv("TERM", "xterm")
    assert list(terminal.progress(iter(range(5)), 5)) == [0, 1, 2, 3, 4]
    assert ("Measuring" in screen.getvalue()) == on_terminal
