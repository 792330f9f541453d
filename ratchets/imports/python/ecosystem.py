"""What holds for Python in every snapshot. The rest is imported when it is needed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ratchets.folders import folder_of, name_of
from ratchets.imports.ecosystem import Ecosystem, Interest, Modules, Settings
from ratchets.imports.layout import Layout, is_content
from ratchets.imports.python.distributions import covers, normal, provided
from ratchets.imports.python.files import PROJECT_FILES, PYPROJECT, REQUIREMENTS_ENDINGS
from ratchets.imports.targets import DOT, Origin, Target
from ratchets.languages import PYTHON, endings_of

if TYPE_CHECKING:
    from ratchets.languages.source import Source
    from ratchets.sites import Site

_NEVER_FIRST_PARTY = frozenset(
    {"abc", "asyncio", "collections", "contextlib", "dataclasses", "datetime", "enum", "functools", "itertools"}
    | {"logging", "os", "re", "sys", "time", "typing"}
)
"""The standard library needs these itself, so no project can put its own in their place."""


class Python(Ecosystem):
    endings = endings_of(PYTHON)
    manifest_name = PYPROJECT
    where_to_map = "`roots` or the manifest"
    undeclared_advice = "; `provides` maps distributions to modules"
    private_advice = "publish that package, or bundle it"

    def modules(self, layout: Layout, settings: Settings) -> Modules:
        from ratchets.imports.python.modules import PythonModules

        return PythonModules(layout, settings)

    def may_read(self, path: str) -> bool:
        """`-r` and `file:` can name a text file of any name."""
        if path.endswith(REQUIREMENTS_ENDINGS):
            return "require" in path or not is_content(path)
        return name_of(path) in PROJECT_FILES

    def may_be_top_level(self, path: str, folder: str) -> bool:
        """In the usual layouts."""
        above = folder_of(path.removesuffix("/__init__.py"))
        return above in ("", folder) or f"/{above}".endswith(("/src/", "/lib/"))

    def may_import_itself(self, path: str) -> bool:
        """A package does so with `from . import name`."""
        return path.endswith(("__init__.py", "__init__.pyi"))

    def of_interest(self, source: Source, statements: Iterable[Site], interest: Interest) -> Iterable[Site]:
        """An import of `app.db` spells `db`, unless it is a relative one in a file whose path does."""
        words = interest.words
        if words is None or _spells(source.path, words):
            return [site for site in statements if not _is_harmless(site.key, interest)]
        # Most files then have nothing to resolve, and a branch check need not list the repository.
        if source.text.isascii() and not _spells(source.text, words):
            return ()
        return [site for site in statements if _spells(site.key, words)]

    def not_declared_inline(self, source: Source, statements: Iterable[Site], settings: Settings) -> Iterable[Site]:
        from ratchets.imports.python.requirements import of_script

        names = provided(of_script(source.text), settings.get("provides", {}))
        if not names:
            return statements
        return [site for site in statements if not covers(names, site.key.partition(" ")[0])]

    def is_among(self, names: frozenset[str], target: Target) -> bool:
        return normal(target.package) in names or covers(names, target.names[0], target.members)

    def requirements(self, manifest: Source) -> Iterable[Site]:
        from ratchets.imports.python import publishing

        return publishing.requirements(manifest)


def _spells(text: str, words: list[str]) -> bool:
    return any(word in text for word in words)


def _is_harmless(key: str, interest: Interest) -> bool:
    """Whether an import need not even be cached."""
    module, *members = key.split(" ")
    top = module.partition(DOT)[0]
    if top not in _NEVER_FIRST_PARTY:
        return False
    return not interest.forbids(Target(Origin.BUILT_IN, (module,), DOT, package=top, members=tuple(members)))
