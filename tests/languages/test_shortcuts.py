"""No shortcut changes a result. These read sources directly, since the command cannot turn a shortcut off."""

import io
import tokenize
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from ratchets.languages.ecmascript import casts
from ratchets.languages.python import abridged
from ratchets.languages.source import Source
from ratchets.languages.trees import span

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
    "from typing import cast as force\n",
    "def forced():\n    return force(int, a)\n",
    "env = os.environ\n",
    "def aliased():\n    return env['D']\n",
]


@seeded
@given(st.lists(st.sampled_from(BLOCKS), max_size=7))
def test_an_abridged_module_gives_the_sites_of_the_whole(blocks):
    def sites(worthwhile):
        source = Source("a.py", "".join(["import os\nfrom typing import cast\n", *blocks]).encode())
        with mock.patch.object(abridged, "WORTHWHILE", worthwhile):
            return list(source.language.casts(source)), list(source.language.environment(source, ()))

    assert sites(0) == sites(10**9)


@st.composite
def literals(draw):
    quote = draw(st.sampled_from(["'", '"', "'''", '"""']))
    other = "'" if quote[0] == '"' else '"'
    pieces = ["#", other, "\\\\", "\\" + quote[0], "{{", "}}", "{a}", "{a:#>{b}}", f"{{a[{other}k{other}]}}", "\\\n"]
    body = draw(st.lists(st.sampled_from(pieces + ["\n"] * (len(quote) == 3)), max_size=5))
    return draw(st.sampled_from(["", "r", "b", "f", "Rf"])) + quote + "".join(body) + quote


@seeded
@given(st.lists(filled(["a = §  # '", "f(§, §)", '# " {', "a if § else b #"], literals()), max_size=4))
def test_the_python_lexer_finds_the_comments_of_tokenize(lines):
    text = "\n".join(lines) + "\n"
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    source = Source("a.py", text.encode())
    assert [text[a:b] for a, b in source.comments] == [t.string for t in tokens if t.type == tokenize.COMMENT]
