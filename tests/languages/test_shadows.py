"""Parameters and methods that are named like an import."""

from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from ratchets.languages.python import shadows
from ratchets.languages.source import Source
from tests.support import CASTS

SOURCE = """from typing import cast
class Query:
    early = cast(int, 1)
    def cast(self, to=cast(int, 2)):
        return cast(int, 3)
    def visit(self, cast: Node = cast(int, 4)):
        return cast(int, 5), lambda: cast(int, 6)
    late = cast(int, 7)
"""
HEADERS = ["def f(cast):", "def f(x, cast: T = cast(int, 0)):", "def cast(s):", "def g():", "class C:", "if x:"]
STATEMENTS = ["cast(int, 1)", "lambda cast: cast(int, 2)", "lambda y=cast(int, 3): y", "[cast(int, z) for z in y]"]


def test_each_read_gets_its_own_scope(repo):
    assert [line for line, _ in repo.sites(CASTS, {"a.py": SOURCE})] == [3, 4, 5]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(HEADERS), st.sampled_from(STATEMENTS), st.integers(0, 3)), max_size=6))
def test_the_scanner_agrees_with_libcst(blocks):
    text, depth = "from typing import cast\n", 0
    for header, statement, wanted in blocks:
        depth = min(depth, wanted)
        text += f"{' ' * depth}{header}\n{' ' * (depth := depth + 1)}{statement}\n"

    def casts():
        source = Source("a.py", text.encode())
        return source.language.casts(source)

    quick = casts()
    with mock.patch.object(shadows, "holders", lambda binders: None):
        assert quick == casts()
