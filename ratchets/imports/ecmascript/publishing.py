"""What an installation of an npm package must get from a registry."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ratchets.errors import Unmeasurable
from ratchets.imports.ecmascript.packages import RUNTIME_SECTIONS
from ratchets.imports.manifests import field, strings_in
from ratchets.languages.source import Source
from ratchets.sites import Site, Span

_STRING = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+"?)\s*+(?P<colon>:)?')


def requirements(source: Source) -> Iterator[Site]:
    """Each at its own line of the `package.json`."""
    document = _document(source)
    for section in RUNTIME_SECTIONS:
        places = _places(source.text, section)
        for name in _fetched(source.path, document, section):
            start, end = places.get(name, (0, 0))
            yield source.site(name, start, end, name, section)


def _document(source: Source) -> dict[str, Any]:
    try:
        document = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise Unmeasurable(f"it is not valid JSON ({error}); fix it or exclude it", line) from error
    if not isinstance(document, dict):
        raise Unmeasurable("it holds no table of keys; fix it or exclude it")
    return document


def _fetched(path: str, document: dict[str, Any], section: str) -> list[str]:
    """The names of a section, less the optional peers and what the package bundles."""
    names = field(path, document, section, dict)
    if section == "peerDependencies":
        peers = field(path, document, "peerDependenciesMeta", dict)
        spared = {name for name, meta in peers.items() if isinstance(meta, dict) and meta.get("optional")}
    else:
        bundled = document.get("bundleDependencies") or document.get("bundledDependencies")
        spared = set(names if bundled is True else strings_in(bundled))
    return [name for name in names if name not in spared]


def _places(text: str, section: str) -> dict[str, Span]:
    """Where each key of a section stands."""
    places: dict[str, Span] = {}
    for table in re.finditer(rf'"{section}"\s*:\s*\{{([^{{}}]*)', text):
        for match in _STRING.finditer(text, *table.span(1)):
            if match["colon"]:
                places.setdefault(match["string"][1:-1], match.span("string"))
    return places
