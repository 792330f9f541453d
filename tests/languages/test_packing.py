"""Statements that share a line. Their number is read directly, since a report gives only that of the lines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratchets.languages.source import Source
from tests.languages.marks import counts
from tests.support import CAP, lines

PACKED = [
    ("a.py", "a = 1; b = 2; c = 3;\n", 2),
    ("a.py", "if a: b; c\nelse: d\n", 3),
    ("a.py", "def f(\n    a: int,\n) -> dict[str, int]: return a\nclass B: pass\n", 2),
    ("a.py", "try: a\nexcept* B: c\nasync def d():\n    async with e as f: g\n", 3),
    ("a.py", "match a:\n    case {'b': 1} if c: d\nif e and \\\n        f: g\n", 2),
    ("a.js", "a(); b(); c();\n", 2),
    ("a.js", "function a() { return 1; } function b() { c(); return 2; }\n", 2),
    ("a.js", "run(() => { a(); b() }, `${(() => { c(); d() })()}`)\n", 2),
    ("a.js", "if (a) { one: b(); two: c(); }\nswitch (d) { case 1: { e(); f(); } }\n", 2),
    ("a.ts", "class A { b = 1; c(): void {} d(): void {} }\n", 2),
    ("a.ts", "type A = { b: 1; c: 2 }; const d = 1; /* note */ const e = 2;\n", 2),
    ("a.go", "func a() {\n\tb := 1; c := 2; if b > c {\n\t\td(); e()\n\t}\n}\n", 3),
    ("a.rs", "fn a() -> u8 { let b = 1; b } fn c() {}\n", 2),
    ("a.java", "class A { void b() { c(); d(); } void e() {} }\n", 2),
    ("a.c", "int a = 1; int b = 2;\n", 1),
    ("a.kt", "val a = 1; val b = 2\n", 1),
    ("a.swift", "let a = 1; let b = 2\n", 1),
]
FORMATTED = [
    ("a.py", "a = 'b; c'  # d; e\nf: int = 1\ncase: int = 2\niffy: str\ng = lambda: h[1:2]\n"),
    ("a.py", "def a(b: int) -> None: ...\nclass C: ...  # note\nif d := {e: 1}:  # f\n    g\n"),
    (
        "a.py",
        "a = (\n    b\n    if c\n    else lambda: d\n)\nif lambda: 1:\n    e = f \\\n        if g else lambda: h\n",
    ),
    ("a.js", "for (let a = 0; a < b; a++) c();\nif (d) return;\nconst e = 'f; g', h = /i; j/; // k; l\n"),
    ("a.js", "a\n;[b] = c\nif (d) {\n} else {\n}\ndo {\n} while (e)\nimport { f } from 'g'\n"),
    ("a.js", "a(); /* b\n */ c();\nswitch (d) {\n  case 1: e(); break;\n}\n"),
    ("a.jsx", "const a = <B c={1} {...d} e={{ f }} g>&nbsp;h; i {j} k</B>;\n"),
    ("a.ts", "type A = { b: 1; c(): void } | Map<{ d; e }, 1>;\nlet f: { g?: 1; [h: string]: 1; i<T>(): T };\n"),
    ("a.ts", "type A = () => { b: 1; readonly c: 2; d(e: () => void): 3 };\nf = {} as { g: 1; h: 2 };\n"),
    ("a.ts", "interface A { b: 1; c: 2 }\n"),
    (
        "a.go",
        "func a() {\n\tif b := c(); b != nil {\n\t}\n\tfor d := 0; d < 1; d++ {\n\t}\n\tgo func() { e(); f() }()\n}\n",
    ),
    ("a.rs", "let a = [0; 4];\nlet b = if c { 1 } else { 2 };\nd! { e; f }\n"),
    ("a.c", "#define A do { b; c; } while (0)\ntypedef struct {\n} d;\nvoid e() { for (;;) f(); }\n"),
]


def packed(path, text):
    source = Source(path, text.encode())
    return source.language.packed(source)


@pytest.mark.parametrize(("path", "text", "count"), PACKED)
def test_packed_statements(path, text, count):
    assert packed(path, text) == count


@pytest.mark.parametrize(("path", "text"), FORMATTED)
def test_what_formatters_leave_on_a_line_is_not_packed(path, text):
    assert packed(path, text) == 0


STATEMENTS = st.sampled_from(["a = 1", "b(';', c)", "d = {'e': [f]}", "g(\nh,\n)"])


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["a.py", "a.ts"]), st.lists(st.lists(STATEMENTS, min_size=1, max_size=4), max_size=4))
def test_packing_saves_no_line(path, groups):
    text = "".join("; ".join(group) + "\n" for group in groups)
    unpacked = "".join(f"{statement}\n" for group in groups for statement in group)
    assert text.count("\n") + packed(path, text) == unpacked.count("\n")


def test_packed_code_grows_a_long_file_and_leaves_its_count(repo):
    repo.adopt(CAP, {"a.py": lines(8), "b.js": lines(8)})
    files = {"a.py": lines(7) + "if a: b()\n", "b.js": lines(7) + "a(); b();\n"}
    repo.write(files)
    assert repo.check().growth == ["a.py:1", "b.js:1"]
    assert counts(repo, CAP, files) == {"a.py": 8, "b.js": 8}


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "a = 1; b = 2\nif a: b()\n", "a = 1\nb = 2\nif a:\n    b()\n"),
        ("a.py", "def a():\n    ...\n", "def a(): ...\n"),
        ("a.ts", "type A = {\nb: 1;\nc: 2;\n};\n", "type A = { b: 1; c: 2 };\n"),
        ("a.ts", "a(new B, new C.D); e();\n", "a(\n  new B(),\n  new C.D(),\n);\ne();\n"),
    ],
)
def test_a_formatter_is_not_growth(repo, path, before, after):
    repo.adopt(CAP, {path: lines(8) + before})
    repo.write({path: lines(8) + after})
    assert repo.check().growth == []
