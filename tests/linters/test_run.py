"""`ratchet run`: its verdicts, its failures, its cache and its signals."""

import os
import signal
import sys
import time

import pytest

from tests.linters.support import TOOL, calls, contents, python, run
from tests.support import GITHUB

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs signals")


@pytest.fixture
def base_runs(repo, tmp_path):
    """Gives how often the stand-in has run outside the work tree."""
    log = tmp_path / "runs"
    repo.env["RUNS"] = str(log)
    return lambda: sum(line != str(repo.root) for line in log.read_text().splitlines())


def test_only_the_new_finding_is_named_and_nothing_is_touched(repo):
    repo.adopt(None, {"a.py": calls("bad_one", "fine", "bad_two")})
    assert run(repo).verdict == (0,)
    repo.write({"a.py": calls("fine", "bad_new", "bad_two"), "new.py": calls("bad_other")})
    before = contents(repo.root)
    result = run(repo)
    assert (result.status, result.growth) == (1, ["a.py:11", "new.py:1"])
    assert contents(repo.root) == before


def test_findings_are_errors_and_annotations_on_github(repo):
    repo.adopt(None, {"a.py": calls("fine")})
    repo.write({"a.py": calls("bad_one")})
    quiet_on_github = "import os; assert 'GITHUB_ACTIONS' not in os.environ\n" + TOOL
    result = repo.run("run", "--base", "main", "--", *python(quiet_on_github), env=GITHUB)
    assert (result.status, "::error file=a.py,line=1" in result.out) == (1, True)


def test_before_the_first_commit_every_finding_is_new(repo):
    repo.git("init", "--quiet")
    repo.write({"a.py": calls("bad_one")})
    assert run(repo).growth == ["a.py:1"]


@pytest.mark.parametrize("before", [{}, {"mypy.ini": "[mypy]\n"}])
def test_a_stricter_setting_is_free_and_holds_for_new_code(repo, before):
    repo.adopt(None, {"a.py": calls("odd_one")} | before)
    repo.write({"mypy.ini": "[mypy]\nstrict = True\n"})
    assert run(repo).verdict == (0,)
    repo.write({"a.py": calls("odd_one", "odd_two")})
    assert run(repo).growth == ["a.py:11"]


def test_settings_that_name_a_renamed_folder_blame_nobody(repo):
    by_settings = "import sys; sys.argv[1:] = open('mypy.ini').read().split()\n" + TOOL
    repo.adopt(None, {"lib/a.py": calls("bad_one"), "mypy.ini": "lib"})
    repo.git("mv", "lib", "src")
    repo.write({"mypy.ini": "src"})
    assert run(repo, *python(by_settings)).verdict == (0,)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("import sys; sys.exit('cannot read its settings')", "cannot read its settings"),
        ("print('all is well, probably')", "no known format"),
        ("print('Success: no issues found in 1 source file'); raise SystemExit(3)", "exit code 3"),
        ("print('a.py:1:1: A1 old'); 1 / 0", "ZeroDivisionError"),
        ("print('a.py:1:1: A1 old'); raise SystemExit(137)", "exit code 137"),
        ("print('a.py:1: error: No parent module  [misc]'); raise SystemExit(2)", "No parent module"),
        ("print('a.py:1:1: A1 old\\nFound 2 errors.')", "its total is 2, but it lists 1"),
        ("print('gone.py:1:1: A1 old')", "gone.py, which is not a file here"),
        ("print('a.py:99:1: A1 old')", "line 99 of a.py"),
        ("open('a.py', 'w').write('y\\n'); print('a.py:1:1: A1 old')", "a.py changed while"),
        pytest.param(
            "import os; print('a.py:1:1: A1 old', flush=True); os.kill(os.getpid(), 9)", "killed", marks=posix_only
        ),
    ],
)
def test_a_tool_that_gives_no_whole_report_gives_no_verdict(repo, program, words):
    repo.adopt(None, {"a.py": "x\n"})
    result = run(repo, *python(program))
    assert (result.status, words in result.err) == (2, True), result


def test_a_missing_tool_is_named(repo):
    repo.adopt(None, {"a.py": "x\n"})
    result = run(repo, "no-such-linter")
    assert (result.status, "no-such-linter cannot be started" in result.err) == (2, True)


def test_silence_is_a_clean_report_and_standard_error_may_hold_one(repo):
    repo.adopt(None, {"a.py": "x\n"})
    assert run(repo, *python("pass")).verdict == (0,)
    assert run(repo, *python("import sys; print('Installed 3 packages', file=sys.stderr)")).verdict == (0,)
    repo.write({"a.py": calls("bad_one")})
    assert run(repo, *python("import sys; sys.stdout = sys.stderr\n" + TOOL)).growth == ["a.py:1"]


def test_a_branch_may_repair_a_base_on_which_the_tool_stops(repo):
    old = {"a.py": calls("bad_one") + "broken(\n", "b.py": calls("bad_two"), "c.py": "broken(\n"}
    repo.adopt(None, old)
    assert run(repo).status == 2
    repo.write({"a.py": calls("bad_one") + "mended()\n", "c.py": None})
    result = run(repo)
    assert (result.verdict, "fails on the base over a.py, c.py" in result.out) == ((0,), True)
    repo.write({"a.py": calls("bad_one") + "bad_new()\n", "b.py": calls("bad_two", "bad_too")})
    assert run(repo).growth == ["a.py:11", "b.py:11"]


@pytest.mark.parametrize("repair", [{"pkg/__init__.py": ""}, {"pkg/a.py": None, "lib/a.py": calls("bad_one")}])
def test_a_branch_may_repair_a_base_whose_layout_stops_the_tool(repo, repair):
    stops = """
import os
if os.path.exists("pkg/a.py") and not os.path.exists("pkg/__init__.py"):
    print("pkg/a.py: error: Source file found twice")
    raise SystemExit(2)
"""
    repo.adopt(None, {"pkg/a.py": calls("bad_one"), "b.py": calls("bad_two")})
    repo.write(repair | {"b.py": calls("bad_two", "bad_new")})
    assert run(repo, *python(stops + TOOL)).growth == ["b.py:11"]


def test_a_base_that_cannot_be_measured_excuses_nothing(repo):
    repo.adopt(None, {"a.py": calls("bad_one")})
    repo.write({"marker": ""})
    result = run(repo, *python("import os; os.path.exists('marker') or os.sys.exit('no luck')\n" + TOOL))
    assert (result.status, "the base cannot be measured" in result.err, "no luck" in result.err) == (2, True, True)


def test_a_clean_head_never_runs_the_base(repo, base_runs):
    repo.adopt(None, {"a.py": calls("bad_one")})
    repo.write({"a.py": calls("fine")})
    assert (run(repo).status, base_runs()) == (0, 0)


def test_a_kept_report_passes_a_branch_and_never_fails_one(repo, base_runs):
    repo.adopt(None, {"a.py": calls("bad_one", "fine")})
    assert (run(repo).status, base_runs()) == (0, 1)
    repo.commit({"a.py": calls("fine", "bad_one"), "b.py": "x\n"})
    assert (run(repo).status, base_runs()) == (0, 1)
    repo.write({"b.py": calls("bad_two")})
    assert (run(repo).growth, base_runs()) == (["b.py:1"], 2)
    for file in (repo.root / ".git/ratchet").iterdir():
        file.write_bytes(file.read_bytes()[:-3])
    repo.write({"b.py": "x\n"})
    assert (run(repo).status, base_runs()) == (0, 3)


@pytest.mark.parametrize(
    "where", ["gen/types.txt", "node_modules/dep/types.txt", ".venv/lib/p/site-packages/d/t", "../t", "$T"]
)
def test_a_kept_report_is_not_used_once_an_input_has_changed(repo, where):
    """`use()` is a finding while the input says `old`, and again if the branch deletes `guard`."""
    target = str(repo.root.parent / "t") if where == "../t" else where
    read = "os.environ['T']" if where == "$T" else f"open({target!r}).read()"
    tool = python(f"import os\nif {read} == 'old' or not os.path.exists('guard'): print('a.py:1:1: A1 unsafe')")
    repo.adopt(None, {".gitignore": "gen/\nnode_modules/\n.venv/\n$T\n", "a.py": "use()\n", "guard": ""})
    repo.write({".venv/pyvenv.cfg": "", where: "old"})
    repo.write({"guard": None})
    assert run(repo, *tool, env={"T": "old"}).verdict == (0,)
    time.sleep(0.02)  # File times advance in ticks.
    repo.write({where: "new"})
    assert run(repo, *tool, env={"T": "new" if where == "$T" else "old"}).growth == ["a.py:1"]


@pytest.mark.parametrize("ignores", [{".gitignore": "gen/\n"}, {".gitignore": "*.txt\n"}, {"gen/.gitignore": "*\n"}])
def test_a_kept_report_watches_a_folder_however_it_is_ignored(repo, base_runs, ignores):
    repo.adopt(None, {"a.py": calls("bad_one"), **ignores})
    repo.write({"gen/deep/types.txt": "old"})
    time.sleep(0.02)  # File times advance in ticks.
    assert [(run(repo).status, base_runs()) for _ in range(2)] == [(0, 1)] * 2
    repo.write({"gen/deep/types.txt": "newer"})
    assert (run(repo).status, base_runs()) == (0, 2)


def test_what_the_tool_writes_does_not_void_a_kept_report(repo, base_runs, tmp_path):
    writes = f"import os\nos.makedirs('out', exist_ok=True)\nfor log in 'out/log', {str(tmp_path / 'log')!r}: "
    tool = python(writes + "open(log, 'a').write('x')\n" + TOOL)
    repo.adopt(None, {".gitignore": "out/\n", "a.py": calls("bad_one")})
    assert [(run(repo, *tool).status, base_runs()) for _ in range(3)] == [(0, 1)] * 3


def test_findings_outside_the_snapshots_are_compared_too(repo, tmp_path):
    program = f"""
import json, os
for path in ({str(tmp_path / "library.py")!r}, "node_modules/dep/a.js"):
    print(f"{{path}}:1:1: A1 old")
    if os.path.exists("new"):
        print(f"{{path}}:2:1: A1 new")
rules = ["A2", "A3"] if os.path.exists("new") else ["A2"]
print(json.dumps({{"runs": [{{"results": [{{"ruleId": rule}} for rule in rules]}}]}}))
"""
    repo.adopt(None, {".gitignore": "node_modules/\n", "node_modules/dep/a.js": "a\nb\n", "../library.py": "a\nb\n"})
    assert run(repo, *python(program)).verdict == (0,)
    repo.write({"new": ""})
    assert set(run(repo, *python(program)).growth) == {".:1", "node_modules/dep/a.js:2", f"{tmp_path / 'library.py'}:2"}


WAITS_ON_THE_BASE = """
import os, signal, sys, time
def stop(number, frame):
    open(sys.argv[1] + ".signal", "w").write(str(number))
    sys.exit(1)
if os.path.exists("only-at-the-base"):
    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    open(sys.argv[1] + ".draft", "w").write(str(os.getpid()))
    os.rename(sys.argv[1] + ".draft", sys.argv[1])
    time.sleep(60)
print("a.py:1:1: A1 old")
"""


def start_and_wait(repo, tmp_path):
    """A run whose tool waits on the base, the tool's process id, and the run's temporary folder."""
    repo.adopt(None, {"a.py": calls("bad_one"), "only-at-the-base": ""})
    repo.write({"only-at-the-base": None})
    temporary, mark = tmp_path / "tmp", tmp_path / "started"
    temporary.mkdir()
    repo.env["TMPDIR"] = str(temporary)
    command = ["run", "--base", "main", "--", *python(WAITS_ON_THE_BASE), str(mark)]
    process = repo.start(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not mark.exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)
    return process, int(mark.read_text()), temporary


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_tool_and_the_checkout_goes(repo, tmp_path, number):
    process, _, temporary = start_and_wait(repo, tmp_path)
    process.send_signal(number)
    assert ("interrupted" in process.communicate()[1], process.returncode) == (True, 2)
    assert (tmp_path / "started.signal").read_text() == str(int(number))
    assert list(temporary.iterdir()) == []


@posix_only
def test_a_later_run_removes_what_a_killed_one_left_and_spares_a_live_one(repo, tmp_path):
    process, tool, temporary = start_and_wait(repo, tmp_path)

    def run_again():
        repo.write({"a.py": calls("bad_one", "bad_two")})
        again = repo.start("run", "--base", "main", "--", *python())
        again.communicate()
        return again.returncode, len(list(temporary.iterdir()))

    assert run_again() == (1, 1)
    process.kill()
    os.kill(tool, signal.SIGKILL)
    process.communicate()
    assert repo.git("status", "--porcelain", "--ignored").split() == ["M", "a.py", "D", "only-at-the-base"]
    assert len(repo.git("worktree", "list").splitlines()) == 1
    assert run_again() == (1, 0)


@posix_only
def test_a_terminal_is_shown_progress(repo):
    import pty

    repo.adopt(None, {"a.py": "x\n"})
    terminal, its_end = pty.openpty()
    waits = "import os, time\nwhile not os.path.exists('seen'): time.sleep(0.02)"
    process = repo.start("run", "--base", "main", "--", *python(waits), stderr=its_end, env={"TERM": "xterm"})
    os.close(its_end)
    shown = b""
    while f"Running {os.path.basename(sys.executable)}".encode() not in shown:
        shown += os.read(terminal, 1000)
    repo.write({"seen": ""})
    process.communicate()
    os.close(terminal)
    assert process.returncode == 0


def test_a_kept_report_holds_no_environment_variable(repo):
    repo.adopt(None, {"a.py": calls("bad_one")})
    assert run(repo, env={"TOKEN": "a-secret-value"}).status == 0
    kept = [file.read_bytes() for file in (repo.root / ".git/ratchet").iterdir()]
    assert kept
    assert not any(b"a-secret-value" in data for data in kept)
