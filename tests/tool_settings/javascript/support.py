"""A small JavaScript project, and where the guard has something to say of a branch."""

import json

import pytest

from tests.tool_settings.support import said

SOURCES = ("src/cart.js", "src/cart.test.js", "src/tax.ts", "src/tax.test.ts", "web/page.ts", "web/page.js")
CODE = {path: f"export const name = {path!r};\n" for path in SOURCES}


def places(repo, before, after):
    """`path:line` of each finding, and `?path:line` of each notice."""
    return [line.replace("? ", "?", 1).split()[0] for line in said(repo, CODE | before, after)]


def messages(repo, before, after):
    said(repo, CODE | before, after)
    return [finding["message"] for finding in repo.check().findings()]


def edits(path, render):
    """Makes the files of an edit from two values that `render` turns into the file's text."""
    return lambda before, after: ({path: render(before)}, {path: render(after)})


def pretty(value):
    """JSON with one key or item to a line."""
    return json.dumps(value, indent=1)


def cases(**named):
    """Each case is the files of an edit and then its expected places."""
    return pytest.mark.parametrize(
        ("before", "after", "expected"),
        [pytest.param(*files, expected, id=name) for name, (files, *expected) in named.items()],
    )
