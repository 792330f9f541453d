"""Files whose syntax tree would not fit in memory. That they are counted shows that they were not parsed whole."""

import pytest

from ratchets.languages.trees import MAX_MARKS
from tests.languages.marks import counts, report, sites
from tests.support import CASTS, ENV_VARS

ROW = "(" + "-" * 98 + "1),"
ROWS = ROW * (MAX_MARKS // 100 + 1)
FUNCTIONS = f"function f(){{return [{ROW.replace('--', '!!')}]}}" * (MAX_MARKS // 100 + 1)

READS = {
    "beside.py": f'import os\nKEY = "A"\nROWS = [{ROWS}]\na = os.environ[KEY]\n',
    "inside.py": f'import os\n\n\nROWS = [{ROWS}os.getenv("A"), {ROWS}]\n',
    "comments.py": 'import os\n\n\na = os.getenv("A")\n' + "# A comment.\n" * 100_000 + "b = 1\n",
    "bundle.js": f"const e = process.env;\n\n\n{FUNCTIONS}var a = e.A;",
    "slash.js": f"{FUNCTIONS}\nif (a) {{}} /'/.test(i++ / 2);\n\nvar a = process.env.A / 2;",
}


@pytest.mark.parametrize("path", READS)
def test_a_read_is_found(repo, path):
    assert sites(repo, ENV_VARS, {path: READS[path]}) == [(4, "A")]


def test_casts_are_found(repo):
    files = {
        "plain.py": f"from typing import cast\nROWS = [{ROWS}cast(int, a)]\n",
        "renamed.py": f"from typing import cast as force\nROWS = [{ROWS}force(int, a)]\n",
        "angles.ts": f"{FUNCTIONS}function g() {{ return <T>(a) }}",
    }
    assert counts(repo, CASTS, files) == dict.fromkeys(files, 1)


def test_a_long_pattern_keeps_all_its_names(repo):
    names = ", ".join(f"NAME_{number}" for number in range(2000))
    assert counts(repo, ENV_VARS, {"a.js": f"{FUNCTIONS}const {{ {names} }} = process.env;"}) == {"a.js": 2000}


def test_what_needs_the_whole_tree_is_refused(repo):
    rule = '[rules.pattern]\nlanguage = "python"\npattern = "print($A)"\n'
    result = report(repo, rule, {"a.py": f"ROWS = [{ROWS}]\nprint(ROWS)\n"})
    assert result.status == 2
    assert "a.py: it needs a parse, and has over 800,000 punctuation marks; split it or exclude it" in result.err
