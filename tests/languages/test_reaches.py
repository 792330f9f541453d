"""The lines that each suppression reaches. `tests/law` has what the comparison makes of them."""

import re
from textwrap import dedent

import pytest

from ratchets.errors import Unmeasurable
from ratchets.kinds.suppressions import BlanketSuppressions, Suppressions
from ratchets.languages.source import Source
from ratchets.sites import counted

# A letter before the bar stands on each line of code that the nth suppression reaches: `a` for the first.
SOURCES = {
    "coverage.py": '''
        a |total = add(
        a |    "(",  # pragma: no cover
        a |)
        b |@cached
        b |@other(1)
        b |def load(
        b |    size,
        b |):  # pragma: no cover
        b |    text = """
        b |at the margin
        b |"""
          |# a comment at the margin
        b |    return text + \\
        b |"more"
        c |if ready:  # pragma: no branch
          |    start()
        d |else:  # pragma: no cover
        d |    stop()
        e |@no_type_check
        e |class Loose:
        e |    size = 1
          |finish()
    ''',
    "pylint.py": """
        a |class Cart:  # pylint: disable=a-a
        ab|    def add(self):
        ab|        "A docstring."
          |        # pylint: disable=b-b
        ab|        first()
          |        # pylint: enable=b-b
        a |        second()
        c |with lock:  # pylint: disable=c-c
          |    first()
          |    # pylint: disable=d-d
        d |    second()
          |# pylint: disable-next=e-e
        e |third(
        e |)
          |# pylint: disable=f-f
        f |def last():
          |    # pylint: enable=f-f
        f |    pass
        f |fourth()
    """,
    "blocks.py": """
          |def first():
          |    # fmt: off
        a |    one = [1,  2]
        a |    if one:
          |        # fmt: on
        a |        two()
        a |    one()
          |table = [
          |    # fmt: off
        b |    1, 2,
          |    # fmt: on
          |    3,
          |]
          |# ruff: disable[E501]
        c |three()
          |# ruff: enable[E501]
          |four()  # noqa: E501
    """,
    "nodes.tsx": """
          |// prettier-ignore
        a |export class Cart<
        a |  A,
        a |> extends Base<A, B>
        a |{
        a |  size = "}"
        a |}
          |/* istanbul ignore next */
        b |const total = first(1)
        b |.then(second) ??
        b |third
          |fourth()
        c |const table = [
        c |  1,   2,
        c |]; // prettier-ignore
          |const list = [
          |  // biome-ignore format: why
        d |  { a: 1 },
          |  { b: 2 },
          |];
          |const view = <ul>
        e |  {/* prettier-ignore */}
        e |  <li
        e |    a="1"
        e |  >
        e |    it's; text
        e |  </li>
          |  <li />
          |</ul>;
    """,
    "branches.js": """
          |/* istanbul ignore if */
        a |if (ready)
        a |  start();
          |else
          |  stop();
          |/* istanbul ignore else */
          |if (ready) {
          |  start();
          |}
        b |else if (late) {
        b |  stop();
        b |}
          |/* istanbul ignore else */
        c |if (ready) {
          |  start();
          |}
          |switch (size) {
          |/* istanbul ignore next */
        d |case 1:
        d |first();
        d |second();
          |default:
          |/* c8 ignore next 2 */
        e |third(
        e |  1,
          |);
          |}
          |/* eslint-disable no-eval */
        f |eval(text);
    """,
    "a.rs": """
          |#[allow(dead_code)]
          |#[derive(Debug)]
        a |struct Cart<A, B>
        a |where
        a |    A: Clone,
        a |{
          |    #[allow(unused_mut)]
        ab|    size: Map<A, B>,
        a |    other: A,
        a |}
          |mod inner {
        c |    #![allow(unused_mut)]
        c |    fn first() {}
        c |}
          |fn second() {}
    """,
    "A.java": """
          |class A {
          |  @SuppressWarnings("unchecked")
          |  @Override
        a |  void first()
        a |      throws Exception {
        a |    run();
        a |  }
        b |  void second(@SuppressWarnings("unused") int size) {
          |    run();
          |  }
          |}
    """,
    "a.go": """
          |package a
          |//nolint:errcheck
        a |func first() {
        a |    run()
        a |}
        b |func second() { //nolint:errcheck
          |    run()
          |}
    """,
}


def reaches(path, text):
    source = Source(path, text.encode())
    sites = counted([*Suppressions({}, "").scan(source), *BlanketSuppressions({}, "").scan(source)])
    return [site.reach for site in sorted(sites, key=lambda site: site.line) if site.reach]


@pytest.mark.parametrize("path", SOURCES)
def test_reach(path):
    marks, lines = zip(*(line.split("|", 1) for line in dedent(SOURCES[path]).strip("\n").split("\n")), strict=True)
    with_code = [number for number, line in enumerate(lines, 1) if not re.match(r"\s*(# |//|/\*|#\[)", line)]
    letters = sorted(set("".join(marks)) - {" "})
    expected = [[number for number in with_code if letter in marks[number - 1]] for letter in letters]
    found = reaches(path, "\n".join(lines) + "\n")
    assert [[number for number in with_code if first <= number <= last] for first, last in found] == expected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "# ruff: noqa: E501\n# pylint: skip-file\na = 1  # noqa: E501\n"),
        ("a.js", "/* eslint a: off */\n/* istanbul ignore file */\n// eslint-disable-next-line a\nrun();\n"),
    ],
)
def test_file_wide_and_one_line_forms_have_none(path, text):
    assert reaches(path, text) == []


@pytest.mark.parametrize("comment", ["# pragma: no cover", "# pylint: disable=a-b", "# fmt: off", "// prettier-ignore"])
def test_a_file_may_hold_nothing_else(comment):
    assert reaches("a.py" if comment.startswith("#") else "a.js", comment) == [(1, 1)]


def test_suppressions_that_overlap_without_end_are_refused():
    with pytest.raises(Unmeasurable, match="overlap more than 200 deep"):
        reaches("a.js", "first\n" + "/* c8 ignore next */\n.next()\n" * 600)
