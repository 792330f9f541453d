import pytest

from tests.languages.marks import counts, marked, sites
from tests.support import CAP

LINES = {
    "docstrings.py": (
        '"""One.\n"""\nclass A:\n    r"Two."  # note\n    def f(a: "x" = {1: 2}):\n        ("3"\n"4")\n',
        2,
    ),
    "not_docstrings.py": ('a = 1\n"""One."""\ndef f():\n    f"{a}"\ndef g():\n    "a".strip()\n', 6),
    "strings.py": ('a = """\n\n# text\n"""\nb = f"{c["#"]\n# note\n}"\n', 5),
    "latin.py": (b"# coding: latin-1\r\na = '\xe9'\r\n", 1),
    "comments.ts": ("#!/usr/bin/env node\n/* a */ /* b */\n/*\n\n*/ f(); // c\n\f\xa0\ufeff\n", 1),
    "template.js": ("const a = `\n\n// text\n${\n// note\nb}`;", 4),
    "breaks.js": ("a;\u2028b; /* \u2029 */ c; // d\u2028e;\rf;\r\n", 5),
    "view.jsx": ("const a = <p>\n// it's text\n{/* note */}\n</p>;\n", 4),
    "macro.c": ('#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n// a \\\nb\n"/*";\n}\n', 7),
    "nested.rs": ("/* a /* b */\nc */\nfn f<'a>() {}\n/// d\n", 1),
    "raw.go": ("package a\n\nvar b = `\n// text\n`\n", 4),
    "raw.kt": ('val a = """\\"""\n// note\nval b = 1\n', 2),
}


@pytest.mark.parametrize("path", LINES)
def test_counted_lines(repo, path):
    text, count = LINES[path]
    assert counts(repo, CAP, {path: text}) == {path: count}


def test_unicode_line_breaks_reach_the_cap(repo):
    repo.adopt(CAP)
    repo.write({"a.js": "f();\u2028" * 6})
    assert repo.check().growth == ["a.js:1"]


def test_a_comment_that_does_not_end_frees_no_lines(repo):
    broken = {"a.js": "/* a\nb();\n", "a.java": "/* a\nclass B {}\n", "a.py": '"""a\nb()\n'}
    assert counts(repo, CAP, broken) == dict.fromkeys(broken)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "export const big = () => {\na;\nb;\nc;\n};\nexport default class Small {\n}\n"),
        ("a.go", "func big() {\na()\nb()\nc()\n}\ntype Small struct {\n}\n"),
        ("a.cpp", "namespace n {\nint *big() {\na;\nb;\nc;\n}\nstruct Small {\n};\n}\n"),
    ],
)
def test_a_finding_names_the_largest_definitions(repo, path, text):
    repo.adopt(CAP)
    repo.write({path: text})
    assert "big (5 lines), Small (2 lines)" in repo.run("check", "--base", "main").out


@pytest.mark.parametrize(("count", "size"), [("code", "1,201"), ("all", "2,402")])
def test_definitions_are_counted_in_the_unit_of_the_rule(repo, count, size):
    repo.adopt(CAP + f'count = "{count}"\n')
    repo.write({"a.py": 'def big():\n    """Free."""\n' + "    # Free.\n    a = 1\n" * 1200})
    assert f"big ({size} lines)" in repo.run("check", "--base", "main").out


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b"a = 1\nb = (1]\nc = (\n", 2, "it is not valid Python (expected `)`, found `]`); fix it or exclude it"),
        (b"a = 1\nb = 2\nc = '\xe9'\n", 3, "it is not in its encoding, utf-8; save it as UTF-8 or exclude it"),
        (b"# coding: none\n", 1, "its first two lines name no encoding that fits it; save it as UTF-8 or exclude it"),
    ],
)
def test_broken_python_gets_its_line_and_plain_words(repo, content, line, cause):
    repo.adopt(CAP)
    repo.write({"a.py": content + b"d = 1\n" * 9})
    (finding,) = repo.check().findings("unmeasured")
    assert finding["line"] == line
    assert finding["message"].endswith(cause)


OTHERS = {
    "a.yml": "a: 'word' # word    <- comments strings",
    "a.sh": 'echo "word" word # word    <- comments strings',
    "a.md": "word `<!-- word -->`\n\n<!-- word -->    <- comments",
    "a.rb": 'word = "#{"word"}" # word    <- comments strings',
    "a.js": "word(`word ${word}`); // word    <- comments strings",
}


@pytest.mark.parametrize("path", OTHERS)
@pytest.mark.parametrize("place", ["comments", "strings"])
def test_comments_and_strings_of_any_grammar(repo, path, place):
    text, expected = marked(OTHERS[path])
    found = sites(repo, f'[rules.text]\nregex = "word"\nin = "{place}"\n', {path: text})
    assert [line for line, _ in found] == [line for line, key in expected if key == place]


def test_the_fields_of_a_formatted_string_are_code(repo):
    source = 'f"{word}"\nrf"é{word} word"\nF"{items[\'word\']}"\nf"{{word}}"\n"{word}"\nf"""{\nword}"""\nt"{word}"\n'
    found = sites(repo, '[rules.text]\nregex = "word"\nin = "strings"\n', {"a.py": source})
    assert [line for line, _ in found] == [2, 3, 4, 5]
