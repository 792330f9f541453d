"""The aliases and modules of SvelteKit and Nuxt. Their `tsconfig.json` extends a file that is made by the build."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.folders import upwards
from ratchets.imports.ecmascript.files import NUXT_CONFIGS, SVELTE_CONFIGS, first_of
from ratchets.imports.layout import Layout, as_folder, joined
from ratchets.imports.memo import Memo

if TYPE_CHECKING:
    from ratchets.languages.source import Source

AliasTable = dict[str, list[str]]
"""As the `paths` of a `tsconfig.json`, but from the repository's root."""

_SVELTE_KIT = {"$lib": ["src/lib"]}
_NUXT = {"~": ["app", ".", "src"], "@": ["app", ".", "src"], "~~": ["."], "@@": ["."]}
_NUXT |= {"#shared": ["shared"], "#server": ["server"], "#layers": ["layers"]}
_MADE_ANYWHERE = (
    r"(?:\$app|\$env|\$service-worker|#app|#build|#components|#imports|~icons)(?:/.*)?|[./]+/\$types(?:\.js)?"
)
_ALIASES = r"\balias\s*+:\s*+\{([^{}]*+)\}"
_ALIAS = r"""["']?(?<![\w$@#~/*.-])([\w$@#~/*.-]++)["']?\s*+:[^"':]{0,100}+["']([^"'\n]++)["']"""
"""A key, and the first string of its value: `ui: "src/ui"`, or `"#ui": resolve("./ui")`."""


def add_alias(table: AliasTable, name: str, folder: str, paths: list[str]) -> None:
    """The name stands for each path from `folder`, and so does all below it."""
    alias = name.removesuffix("*").removesuffix("/")
    targets = [joined(folder, path.removesuffix("*")) for path in paths]
    table[alias] = targets
    table[f"{alias}/*"] = [f"{as_folder(target)}*" for target in targets]


class Frameworks:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._at = Memo(self._table_at)
        self.tables = Memo(self._tables_above)
        """By folder: the aliases of each project that it is in, nearest first."""

    def makes(self, folder: str, specifier: str) -> bool:
        """Whether a specifier that leads to no file is that of a module which the build makes."""
        if re.fullmatch(_MADE_ANYWHERE, specifier):
            return True
        is_aliased = specifier.startswith(tuple(_NUXT))
        return (
            specifier.startswith("#")
            and not is_aliased
            and any(self._config(up, NUXT_CONFIGS) for up in upwards(folder))
        )

    def _tables_above(self, folder: str) -> list[AliasTable]:
        return [table for up in upwards(folder) if (table := self._at[up])]

    def _table_at(self, folder: str) -> AliasTable:
        table: AliasTable = {}
        for names, defaults in ((SVELTE_CONFIGS, _SVELTE_KIT), (NUXT_CONFIGS, _NUXT)):
            if config := self._config(folder, names):
                for name, paths in (defaults | self._layout.read(config, _written_aliases)).items():
                    add_alias(table, name, folder, paths)
        return table

    def _config(self, folder: str, names: tuple[str, ...]) -> str | None:
        return first_of(self._layout.paths, (folder + name for name in names))


def _written_aliases(config: Source) -> AliasTable:
    """The file is read as text, since running it is not safe."""
    code = config.without(config.comments)
    return {name: [path] for entries in re.findall(_ALIASES, code) for name, path in re.findall(_ALIAS, entries)}
