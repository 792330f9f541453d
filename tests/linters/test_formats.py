"""Each format, as the real tool writes it, in a `lint` rule."""

import json
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchets import reports
from ratchets.errors import Unmeasurable
from ratchets.reports.report import stable
from tests.linters.support import real

LINT = '[rules.lint]\nartifacts = ["out/report"]\n'
PYTHON = 'import os\nvalue: int = "text"\nprint(a_name_that_is_long_enough_to_make_the_tool_wrap_its_message)\n'
TYPESCRIPT = "const a: { x: number } = { x: '' };\nconst f: (a: string) => void = (a: number) => {};\n"
SOURCES = {
    ".gitignore": "out/\n",
    "my app/a.py": PYTHON + "reveal_type(value)\n",
    "my app/b.py": PYTHON,
    "(group)/a.ts": TYPESCRIPT,
    "my app/a.js": "let unused = 1;\nmissing();\n",
    "ignored.js": "",
    "eslint.config.mjs": 'export default [{rules: {"no-undef": 2, "no-unused-vars": 1}}, {ignores: ["ignored.js"]}];',
    "pyrightconfig.json": '{"typeCheckingMode": "basic"}',
    "bad.py": "def (\n",
    "bad.ts": "let = = ;\n",
    "bad.js": "let = = ;\n",
    "broken/tsconfig.json": '{"compilerOptions": {"target": "never"}, "files": ["../(group)/a.ts"]}',
}
MYPY = ("mypy", "my app/a.py", [(2, "assignment"), (3, "name-defined")])
PYRIGHT = ("my app/a.py", [(2, "reportAssignmentType"), (3, "reportUndefinedVariable")])
RUFF = ("ruff check --isolated --no-cache --select=F", "my app/b.py", [(1, "F401"), (3, "F821")])
PYLINT = (
    "pylint --persistent=n --disable=C",
    "my app/b.py",
    [(1, "unused-import"), (3, "undefined-variable")],
)
TSC = ("tsc --noEmit --lib es5", "(group)/a.ts", [(1, "TS2322"), (2, "TS2322")])
ESLINT = ("eslint ignored.js", "my app/a.js", [(1, "no-unused-vars"), (2, "no-undef")])


@pytest.fixture(scope="session")
def mypy_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("mypy"))


@pytest.fixture
def output_of(repo, mypy_cache):
    repo.git("init", "--quiet", "--initial-branch=main")
    repo.write(SOURCES)

    def output(command, *paths, **variables):
        name, *options = command.split()
        env = repo.env | {"MYPY_CACHE_DIR": mypy_cache, "COLUMNS": "60"} | variables
        return subprocess.run([real(name), *options, *paths], cwd=repo.root, env=env, capture_output=True).stdout

    return output


def sites(repo, files):
    """`(line, key)` of each site of the rule."""
    repo.git("init", "--quiet")
    repo.write({"ratchet.toml": LINT} | files)
    result = repo.run("report", "--artifacts")
    assert result.status == 0, result
    found = [site for file in result.json["rules"]["lint"]["files"].values() for site in file["sites"]]
    return [(site["line"], site["key"]) for site in found]


def refusal(repo, report, files=None):
    """What `check` says of a report that it must not take."""
    repo.adopt(LINT, {".gitignore": "out/\n", "a.py": "x\n", "out/report": "All checks passed!\n"} | (files or {}))
    repo.write({"out/report": report})
    result = repo.check("--artifacts")
    assert result.status == 2, result
    return result.out + result.err


@pytest.mark.parametrize(
    ("tool", "path", "expected", "options"),
    [
        *((*MYPY, options) for options in ("", "--pretty --show-error-end --show-error-context", "-O json")),
        (*MYPY, "--show-column-numbers --show-absolute-path --no-error-summary --show-error-code-links"),
        *((name, *PYRIGHT, options) for name in ("pyright", "basedpyright") for options in ("", "--outputjson")),
        *((*RUFF, f"--output-format={form}") for form in ("full", "concise", "json", "json-lines", "sarif", "pylint")),
        *((*PYLINT, f"--output-format={form}") for form in ("text", "colorized", "parseable", "json", "json2")),
        *((*TSC, options) for options in ("", "--pretty")),
        *((*ESLINT, options) for options in ("", "--color", "-f json", "-f json-with-metadata")),
        *(("flake8 --select=F", *RUFF[1:], options) for options in ("", "--show-source --count")),
    ],
)
def test_findings_of_real_tools(repo, output_of, tool, path, expected, options):
    report = output_of(f"{tool} {options}", path)
    assert sorted(sites(repo, {"out/report": report})) == expected
    saved_on_windows = b"\xef\xbb\xbf" + report.replace(b"\n", b"\r\n")
    assert reports.read(saved_on_windows.decode()).sites == reports.read(report.decode()).sites


@pytest.mark.parametrize(
    ("tool", "path", "options", "variables"),
    [
        (*MYPY[:2], "--pretty", {"MYPY_FORCE_COLOR": "1", "TERM": "xterm"}),
        (*MYPY[:2], "-O json", {}),
        (*RUFF[:2], "", {"FORCE_COLOR": "1"}),
        (*RUFF[:2], "--output-format=sarif", {}),
        ("basedpyright", PYRIGHT[0], "", {"GITHUB_ACTIONS": "true"}),
        ("basedpyright", PYRIGHT[0], "--outputjson", {}),
        (*TSC[:2], "--pretty", {}),
        (*ESLINT[:2], "-f json", {}),
    ],
)
def test_messages_are_the_same_in_each_of_a_tools_formats(output_of, tool, path, options, variables):
    def messages(output):
        return [(site.key, site.line, site.message) for site in reports.read(output.decode()).sites]

    assert messages(output_of(f"{tool} {options}", path, **variables)) == messages(output_of(tool, path)) != []


@pytest.mark.parametrize(
    "command",
    [
        *(f"mypy {options} bad.py" for options in ("", "-O json", "--no-error-summary")),
        *(f"ruff check --no-cache --output-format={form} bad.py" for form in ("full", "concise", "json", "sarif")),
        *(f"pylint -f {form} {path}" for form in ("text", "json") for path in ("bad.py", "missing.py")),
        *(
            f"tsc --noEmit {options}"
            for options in ("(group)/a.ts bad.ts", "--pretty bad.ts", "missing.ts", "-p broken")
        ),
        *(f"eslint {options} bad.js" for options in ("", "-f json")),
        "flake8 bad.py",
        "bandit --quiet --format sarif bad.py",
    ],
)
def test_a_real_tool_that_stopped_or_skipped_a_file(repo, output_of, command):
    assert "did not check everything" in refusal(repo, output_of(command))


@pytest.mark.parametrize(
    ("report", "words"),
    [
        ("a.py:1: error: x  [misc]\nFound 2 errors in 1 file (checked 1 source file)\n", "total is 2, but it lists 1"),
        ("a.py:1:1: F401 x\nAll checks passed!\n", "total is 0, but it lists 1"),
        ("a.py\n  a.py:1:1 - error: x (reportX)\n", "cut short"),
        ("a.py\n  1:1  error  x  no-undef\n", "cut short"),
        ('{"generalDiagnostics": [], "summary": {"errorCount": 1}}', "total is 1, but it lists 0"),
        ('{"generalDiagnostics": [], "summary": {"errorCount": 0, "filesAnalyzed": 0}}', "analysed no file"),
        ('[{"filePath": "a.py", "errorCount": 1, "messages": []}]', "total is 1, but it lists 0"),
        ('[{"filePath": 1, "messages": [{"message": "x"}]}]', "wrong type"),
        ('[{"filename": "a.py"', "not valid JSON"),
        ('{"issues": []}', "no known format"),
        ("[" * 100_000, "neither a finding nor a total"),
        ("Everything is fine.\n", "neither a finding nor a total"),
        ("a.py:1:1: A1 x\nin a.py:2 there is more\n", "looks like a finding"),
        ("a.py:1:1: A1 x\nTraceback (most recent call last):\n", "Traceback"),
        ("a.py:1: error: INTERNAL ERROR -- Please try using mypy master\n", "INTERNAL ERROR"),
        ("a.py:1: error: x  [misc]\na.py:1: note: (Skipping most remaining errors due to ...)\n", "Skipping most"),
        ("web types$ tsc\nweb types: sh: tsc: not found\nweb types: Failed\n", "tsc: not found"),
        ("a.py:9:1: A1 x\n", "line 9 of a.py, which is past the file's end"),
        *((f"{path}:1:1: A1 x\n", "not a file of this repository") for path in ("b.py", "../../x.py", ".git/HEAD")),
    ],
    ids=lambda value: value[:40],
)
def test_a_report_that_cannot_be_trusted(repo, report, words):
    assert words in refusal(repo, report, {"../x.py": "x\n"})


@pytest.mark.parametrize(
    "report",
    [
        "[]",
        "Success: no issues found in 3 source files\n",
        "a.py:1: note: Revealed type is int\n",
        "0 errors, 0 warnings, 1 note\n",
        "\n> app@1.0.0 lint\n> ruff check\n\nAll checks passed!\n",
        "Found 0 errors.\n",
        "\n------\nYour code has been rated at 10.00/10\n",
    ],
)
def test_clean_reports(repo, report):
    assert sites(repo, {"a.py": "x\n", "out/report": report}) == []


def test_one_report_may_hold_several_tools_and_packages(repo):
    report = (
        "a.py:1:1: F401 x\nFound 1 error.\n"
        "a.py:2: error: x  [misc]\nFound 1 error in 1 file (checked 1 source file)\n"
        "web types$ tsc\nweb types: a.py(3,1): error TS2322: x\nweb types:   More.\nweb types: Failed\n"
    )
    files = {"a.py": "x\ny\n", "web/a.py": "x\ny\nz\n", "out/report": report}
    assert sites(repo, files) == [(1, "F401"), (2, "misc"), (3, "TS2322")]


def test_an_error_that_several_projects_print_counts_once_and_twins_count_twice(repo):
    twin, other = "(1,1): error TS2532: Object is possibly 'undefined'.\n", "(2,1): error TS2322: x\n"
    files = {"a/i.ts": "x[0][1].y\nz\n", "b/i.ts": ""}
    built = "".join(f"a/i.ts{error}" for error in (twin, twin, other, twin, twin, other))
    assert sites(repo, files | {"out/report": built}) == [(1, "TS2532"), (1, "TS2532"), (2, "TS2322")]
    recursive = f"a t$ tsc\nb t$ tsc\na t: i.ts{other}b t: ../a/i.ts{other}a t: Failed\nb t: Failed\n"
    assert sites(repo, {"out/report": recursive}) == [(2, "TS2322")]


def test_a_relative_path_is_tried_from_the_reports_folder_first(repo):
    files = {".gitignore": "*.txt\n", "src/index.js": "x\n", "web/src/index.js": "x\n", "web/out/lint.txt": "[]"}
    repo.adopt('[rules.lint]\nartifacts = ["lint.txt"]\n', files)
    repo.write({"web/out/lint.txt": "src/index.js:1:1: Never used. [Warning/eslint(no-unused-vars)]\n\n1 problem\n"})
    assert repo.check("--artifacts").growth == ["web/src/index.js:1"]


def test_one_packages_fresh_report_does_not_vouch_for_anothers(repo):
    files = {".gitignore": "*.txt\n", "web/a.js": "x\n", "api/a.js": "x\n", "web/lint.txt": "[]", "api/lint.txt": "[]"}
    repo.adopt('[rules.lint]\nartifacts = ["lint.txt"]\n', files)
    os.utime(repo.root / "web/lint.txt", (0, 0))
    repo.write({"api/a.js": "y\n", "api/lint.txt": "[]"})
    assert repo.check("--artifacts").verdict == (0,)
    repo.write({"web/a.js": "y\n", "api/lint.txt": "[]"})
    result = repo.check("--artifacts")
    assert (result.status, [finding["path"] for finding in result.findings()]) == (2, ["web/lint.txt"])


def test_twenty_thousand_findings_on_one_line(repo):
    findings = [{"ruleId": "no-var", "message": "m", "line": 1, "column": 9 * n + 1} for n in range(20_000)]
    files = {"a.js": "var a=1; " * 20_000, "out/report": json.dumps([{"filePath": "a.js", "messages": findings}])}
    assert sites(repo, files) == [(1, "no-var")] * 20_000


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ('Name "f" already defined on line 31', 'Name "f" already defined on line N'),
        (
            "'a' is declared in the upper scope on line 3 column 15.",
            "'a' is declared in the upper scope on line N column N",
        ),
        ('Returning "app.Local@120"', 'Returning "app.Local@N"'),
        ("Type 'import(\"/home/a b/repo/src/x\").T' is wrong", "Type 'import(\".../x\").T' is wrong"),
        ("First seen at C:\\work\\repo\\a.py:3:1", "First seen at .../a.py:N"),
        ("Expected 2 arguments for 'a/b/c' or '/users'\n  More", "Expected 2 arguments for 'a/b/c' or '/users'"),
        ("a" * 400 + "z", "a" * 148 + "..." + "a" * 147 + "z"),
    ],
)
def test_messages_hold_no_line_number_or_checkout(words, expected):
    assert stable(words) == expected


PIECES = [
    "a.py",
    ":1",
    ":",
    " ",
    "  ",
    "\n",
    "error",
    "note",
    " - ",
    "[",
    "]",
    "(1,2)",
    "TS1",
    "E0001",
    "-->",
    "{",
    '"',
]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_is_read_or_refused(pieces):
    try:
        report = reports.read("".join(pieces))
    except Unmeasurable:
        return
    assert all(site.line >= 1 and "\n" not in site.message for site in report.sites)
