"""A file's imports as sites, which is how they are cached and exempted before anything is resolved."""

from collections.abc import Collection, Iterator

from ratchets.languages.base import Import
from ratchets.languages.source import Source
from ratchets.sites import Site

TYPE_ONLY, LAZY = "type-only", "lazy"
"""The forms that a rule may allow."""
TYPE_NAMES = "type-names"
"""Type-only unless the compiler is set to keep the import. The file does not say, so its resolver must."""


def statements(source: Source, without: Collection[str] = ()) -> Iterator[Site]:
    """The imports in order, less some forms. `key` is what a resolver reads, and `detail` is a form or empty."""
    imports = source.language.imports(source, timed=LAZY in without)
    for found in sorted(imports, key=lambda found: found.start):
        form = _form(found)
        is_left_out = form in without or (found.lazy and LAZY in without)
        if not is_left_out:
            yield source.site(found.name, found.start, found.end, "", form)._replace(fingerprint="")


def _form(found: Import) -> str:
    if found.type_only:
        return TYPE_ONLY
    return TYPE_NAMES if found.names_only_types else ""
