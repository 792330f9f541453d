"""A file's imports as sites, which is how they are cached and exempted before anything is resolved."""

from collections.abc import Collection, Iterator

from ratchets.imports.targets import PYTHON_FILES
from ratchets.languages.source import Source
from ratchets.sites import Site

TYPE_ONLY, LAZY = "type-only", "lazy"


def statements(source: Source, without: Collection[str] = ()) -> Iterator[Site]:
    """The imports in order, less some forms. `key` is what a resolver reads, and `detail` may be `TYPE_ONLY`."""
    if source.path.endswith(PYTHON_FILES):
        from ratchets.languages.python import imports as python

        found = python.find(source)
    else:
        from ratchets.languages.ecmascript import imports as ecmascript

        found = ecmascript.find(source, timed=LAZY in without)
    for (name, start, end), type_only, lazy in sorted(found, key=lambda item: item[0].start):
        if not ((type_only and TYPE_ONLY in without) or (lazy and LAZY in without)):
            yield source.site(name, start, end, "", TYPE_ONLY if type_only else "")._replace(fingerprint="")
