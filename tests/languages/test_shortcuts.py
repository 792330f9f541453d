"""No shortcut changes a result. These read sources directly, since the command cannot turn a shortcut off."""

import io
import tokenize
from collections import Counter
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from ratchets.kinds.suppressions import BlanketSuppressions, Suppressions
from ratchets.kinds.type_assertions import TypeAssertions
from ratchets.languages import abridging, runs
from ratchets.languages.ecmascript import casts, cuts
from ratchets.languages.python import lexer
from ratchets.languages.source import Source
from ratchets.languages.trees import span
from ratchets.sites import counted

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def filled(templates, parts):
    """One of the templates, with a part for each `§`."""
    return st.sampled_from(templates).flatmap(
        lambda template: st.tuples(*[parts] * template.count("§")).map(
            lambda chosen: template.replace("%", "%%").replace("§", "%s") % chosen
        )
    )


def scripts(*more):
    atoms = st.sampled_from(["a", "b.c.d", "f()", "1", '"x as T //"', "/[/']as T/g", "`/* t */`", "of(a)", "a?.b"])
    forms = ["§ as T", "(§ as A.B.C<D, E>)", "(§ as unknown)", "(§ as () => T)", "(§) / 2 / §", "§ + §", "§ && §", "!§"]
    forms += ["(§ ? § : §)", "f(§, ...§)", "f<T>(§)", "({ k: § })", "`a${§}b`", "((x: T): T => §)", "§ /* as T */"]
    expressions = st.recursive(atoms, lambda inner: filled([*forms, *more], inner), max_leaves=6)
    statements = ["const v = §", "f(§); // as T", "if (§) /'/.test(§)", "class C { p = §\n q: T }", "a = §;"]
    return st.lists(filled(statements, expressions), min_size=1, max_size=3).map("\n".join)


@seeded
@given(scripts("(<T>§)", "(<U>(x) => §)"))
def test_excerpts_give_the_casts_of_the_whole_tree(text):
    source = Source("a.ts", text.encode())
    assert casts.find(source) == casts.without_shortcuts(source)


@seeded
@given(scripts("(<p a='\"' b={§}>it's // {§} text</p>)", "(<Row /* c */ {...§} />)"))
def test_the_script_lexer_finds_the_comments_of_the_tree(text):
    source = Source("a.tsx", text.encode())
    assert source.comments == [span(node) for node in source.tree.find_all(kind="comment")]


BLOCKS = [
    "def plain(a):\n    return a\n",
    "def wrapped(\n    a,\n) -> int:\n    return cast(int, a)\n",
    "def text():\n    return '''\nlow\n'''\n",
    "def low():\n    return [\n1, 2]\n",
    "def shadow(cast):\n    def inner():\n        pass\n    return cast(int, a)\n",
    "class A:\n    KEY = 'A'\n    @property\n    def f(self):\n        pass\n    b = os.getenv(KEY)\n",
    "EXAMPLE = '''\ndef f():\n    pass\n'''\n",
    "TABLE = {\n    'a': 1,\n}\n",
    "call(\n    a = [\n        1,\n    ],\n    b = 2,\n)\n",
    "NAME = (\n    'B'\n)\n",
    "def read():\n    return os.environ[NAME]\n",
    "def rebind():\n    global NAME\n    NAME = 'C'\n",
    "force = cast\n",
    "match a:\n    case cast(b):\n        pass\n",
    "def stub(): ...\ncast(int, a)\n",
    "b = os.getenv(default=None, key='A_LONG_NAME',)\n",
    "# One.\n\n  # Two.\n",
    "from typing import cast as force\n",
    "def forced():\n    return force(int, a)\n",
    "env = os.environ\n",
    "def aliased():\n    return env['D']\n",
    "if a:\n    b = 1\nelif c:\n    b = 2\n    b = cast(int, a)\nelse:\n    b = 3\n",
    "try:\n    os.getenv('E')\nexcept A:\n    pass\nfinally:\n    pass\n",
    "match a:\n    case 1:\n        pass\n    case _:\n        b: Any = cast(object, a)\n",
    "@wraps(cast(int, a))\n@other\ndef wrapper():\n    pass\n",
    "a = 1 + \\\ncast(int, f'{cast(str, b)}')\n",
    "a = b.cast(int), 'cast(int, a)'  # cast(int, a)\n",
    "import typing as t\nb = t.cast(int, a)\n",
    "def cast(a):\n    pass\n",
    "b = cast(dict[str, object], cast(typ=object, val=a))\n",
    "b = \uff43ast(int, a)\n",
    "ROWS = [1, 2, 3, {'a': 1, 'b': 2, 'c': 3, 'd': os.environ['F'], 'e': 4}, 4, 5, print(6)]\n",
    "from typing import Any, TYPE_CHECKING as T\nLoose = Any\n",
    "if T:\n    a: Loose\nelse:\n    import b\n",
    "def late(os):\n    a = 1  # type: Any\n    import c\n    return os.getenv('G')\n",
]


STATEMENTS = [
    "const KEY = 'A';",
    "const Names = { X: 'X', Y: 'Y', B: 'B', Z: 'Z' }\n",
    "f(a, b, c, process.env[KEY], d, e);",
    "function g(process) { a(); b(); c(); return process.env.C; }",
    "function h() { a(); const KEY = 'D'; b(); return process.env[KEY] }",
    "if (a) b(); else c(process.env[Names.B]);",
    "do a(); while (process.env.E);",
    "for (let i = 0; i < 1; i++) { a(); b(); console.log(i) }",
    "switch (a) { case 1: a(); b(); case 2: c(); process.env.F; }",
    "class A { a = 1; b = 2; m() { a(); b() } c = process.env.G }",
    "const { H, I, J, K } = process.env;",
    "const alias = process.env;",
    "Reflect.get(process.env, 'A_LONG_NAME', a, b, c, d, e);",
    "{a}{b}{c}{process.env.O}{d}",
    "function late() { a(); b(); return require('m') }",
    "a(); alias.L; b();",
    "import { env as imported } from 'node:process';",
    "`${a}${imported.M}`;",
    "var p = 1, q = 2, r = 3, s = 'ACME_N';",
    "const t = f()\nconst u = [1]\nconst v = 2\n",
]


def everything(path, text, is_abridged):
    source = Source(path, text.encode())
    language = source.language
    with (
        mock.patch.object(abridging, "WORTHWHILE", 0 if is_abridged else 10**9),
        mock.patch.object(cuts, "WORTHWHILE", 0),
        mock.patch.object(runs, "LONG_LIST", 8),
    ):
        return [
            list(language.casts(source)),
            list(language.environment(source, ("ACME_",))),
            list(language.references(source, ["print", "console.log"])),
            list(language.type_escapes(source, ["Any"])),
            list(language.imports(source, timed=True)),
        ]


@seeded
@given(st.lists(st.sampled_from(BLOCKS), max_size=7))
def test_an_abridged_module_gives_the_sites_of_the_whole(blocks):
    text = "".join(["import os\nfrom typing import cast\n", *blocks])
    assert everything("a.py", text, is_abridged=True) == everything("a.py", text, is_abridged=False)


@seeded
@given(st.lists(st.sampled_from(STATEMENTS), max_size=7))
def test_an_abridged_script_gives_the_sites_of_the_whole(statements):
    text = "".join(statements)
    assert everything("a.js", text, is_abridged=True) == everything("a.js", text, is_abridged=False)


COMMENTS = [
    "# noqa",
    "# noqa: E1, E2",
    "# pragma: no cover",
    "# fmt: off",
    "# fmt: on",
    "# ruff: noqa: E1",
    "# SAFETY: so",
]


@seeded
@given(
    st.lists(filled(["§", "a = cast(int, b)  §", "if a:  §\n    §\n    b = 1"], st.sampled_from(COMMENTS)), max_size=6)
)
def test_a_scan_for_counts_gives_the_counts_of_a_full_one(lines):
    source = Source("a.py", "\n".join(["from typing import cast", *lines]).encode())

    def counts(kind, counts_only):
        source.counts_only = counts_only
        totals = Counter()
        for site in counted(kind({}, "").scan(source)):
            totals[site.key] += site.weight
        return totals

    for kind in (Suppressions, BlanketSuppressions, TypeAssertions):
        assert counts(kind, counts_only=True) == counts(kind, counts_only=False)


@st.composite
def literals(draw):
    quote = draw(st.sampled_from(["'", '"', "'''", '"""']))
    other = "'" if quote[0] == '"' else '"'
    pieces = ["#", other, "\\\\", "\\" + quote[0], "{{", "}}", "{a}", "{a:#>{b}}", f"{{a[{other}k{other}]}}", "\\\n"]
    body = draw(st.lists(st.sampled_from(pieces + ["\n"] * (len(quote) == 3)), max_size=5))
    return draw(st.sampled_from(["", "r", "b", "f", "Rf"])) + quote + "".join(body) + quote


@seeded
@given(
    st.lists(filled(["a = §  # '", "f(§, §)", '# " {', "a if § else b #"], literals()), max_size=4), st.integers(1, 80)
)
def test_the_python_lexer_finds_the_comments_of_tokenize(lines, window):
    text = "\n".join(lines) + "\n"
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    source = Source("a.py", text.encode())
    with mock.patch.object(lexer, "_WINDOW", window):
        assert [text[a:b] for a, b in source.comments] == [t.string for t in tokens if t.type == tokenize.COMMENT]


@seeded
@given(st.lists(st.sampled_from([0, 1, 700, 2047, 2048, 5000]), min_size=1, max_size=8))
def test_lines_are_found_as_a_split_finds_them(lengths):
    lines = ["a" * length for length in lengths]
    source = Source("a.txt", "\n".join(lines).encode())
    start = 0
    for number, line in enumerate(lines, 1):
        assert source.line(number) == line
        assert source.position(start) == (number, 1)
        assert source.position(start + len(line)) == (number, len(line) + 1)
        start += len(line) + 1
    assert source.line_count == len(lines)
