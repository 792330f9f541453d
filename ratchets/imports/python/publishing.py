"""Which Python projects of a workspace are published, and what those need from an index."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.folders import folder_of
from ratchets.imports.layout import Layout, field, is_sample
from ratchets.imports.python.distributions import normal
from ratchets.imports.python.projects import about, is_private, parse_toml, requirement_names, runtime_requirements

if TYPE_CHECKING:
    from ratchets.languages.source import Source
    from ratchets.sites import Site

FILE = "pyproject.toml"


def is_project(path: str) -> bool:
    return path.rpartition("/")[2] == FILE


def requirements(source: Source) -> Iterator[Site]:
    """What a published project needs at run time, each at its own line."""
    path = source.path
    try:
        document = parse_toml(source.text)
        is_built = field(path, document, "tool.uv", dict).get("package") is not False
        is_published = is_built and field(path, about(path, document), "name", str) and not is_private(path, document)
        needed = requirement_names(runtime_requirements(path, document)) if is_published else []
    except (ValueError, RecursionError, Unmeasurable):  # It is reported for the files whose imports depend on it.
        return
    for name in dict.fromkeys(needed):
        spelled = rf"""(?m)^[^#\n]*?["']({re.escape(name)})(?![\w.-])|^({re.escape(name)})\s*="""
        place = re.compile(spelled).search(source.text, source.text.rfind("\n", 0, _lists_start(source.text)) + 1)
        yield source.site(normal(name), *(place.span(place.lastindex or 0) if place else (0, 0)), normal(name))


def _lists_start(text: str) -> int:
    first = re.search(r"(?m)^(?:dependencies\s*=|\[(?:project\.optional-|tool\.poetry\.)dependencies)", text)
    return first.start() if first else 0


def private_projects(layout: Layout) -> dict[str, str]:
    """The manifest of each, by its normal name."""
    found = {}
    for path in sorted(path for path in layout.paths if is_project(path) and not is_sample(folder_of(path))):
        with suppress(Unmeasurable):
            document = layout.document(path, parse_toml)
            if is_private(path, document):
                found[normal(field(path, about(path, document), "name", str))] = path
    return found
