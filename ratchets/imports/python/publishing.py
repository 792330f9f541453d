"""Which Python projects of a workspace are published, and what those need from an index."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.folders import folder_of, name_of
from ratchets.imports.layout import Layout, is_sample
from ratchets.imports.python import pyproject
from ratchets.imports.python.distributions import normal
from ratchets.imports.python.files import PYPROJECT

if TYPE_CHECKING:
    from ratchets.languages.source import Source
    from ratchets.sites import Site, Span

_FIRST_LIST = re.compile(r"^(?:dependencies *=|\[(?:project\.optional-|tool\.poetry\.)dependencies)", re.MULTILINE)
_NAME = re.compile(r"""#.*|["'](?P<quoted>[\w.-]+)|^(?P<key>[\w.-]++)[ \t]*=""", re.MULTILINE)
"""A comment, a name at the start of a string, or a key."""


def requirements(source: Source) -> Iterator[Site]:
    """What a published project needs at run time, each at its own line."""
    try:
        project = pyproject.PyProject(source.path, pyproject.parse(source))
        needed = project.runtime() if project.is_published else []
    except (ValueError, RecursionError, Unmeasurable):  # It is reported for the files whose imports depend on it.
        return
    places = _places(source.text)
    for name in dict.fromkeys(needed):
        start, end = places.get(name, (0, 0))
        yield source.site(normal(name), start, end, normal(name))


def _places(text: str) -> dict[str, Span]:
    """Where each name first stands, from the first list of dependencies on."""
    first = _FIRST_LIST.search(text)
    places: dict[str, Span] = {}
    for match in _NAME.finditer(text, first.start() if first else 0):
        if match.lastgroup:
            places.setdefault(match[match.lastgroup], match.span(match.lastgroup))
    return places


def private_projects(layout: Layout) -> dict[str, str]:
    """The manifest of each, by its normal name."""
    found = {}
    manifests = [path for path in layout.paths if name_of(path) == PYPROJECT and not is_sample(folder_of(path))]
    for path in sorted(manifests):
        with suppress(Unmeasurable):
            project = pyproject.PyProject(path, layout.document(path, pyproject.parse))
            if project.is_private:
                found[normal(project.name)] = path
    return found
