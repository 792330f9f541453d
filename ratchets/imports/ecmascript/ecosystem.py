"""What holds for JavaScript and TypeScript in every snapshot. The rest is imported when it is needed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ratchets.folders import name_of
from ratchets.imports.ecmascript.files import NUXT_CONFIGS, SVELTE_CONFIGS
from ratchets.imports.ecosystem import Ecosystem, Modules, Settings
from ratchets.imports.layout import Layout, is_content
from ratchets.languages import ECMASCRIPT, endings_of

if TYPE_CHECKING:
    from ratchets.imports.targets import Target
    from ratchets.languages.source import Source
    from ratchets.sites import Site

_WORDS_OF_SETTINGS = ("config", "base", "paths", "typescript")
_NEVER_EXTENDED = ("package-lock.json", "npm-shrinkwrap.json")


class EcmaScript(Ecosystem):
    endings = endings_of(ECMASCRIPT)
    manifest_name = "package.json"
    where_to_map = "`aliases` or tsconfig.json"
    private_advice = "publish that package, or bundle it and move it to `devDependencies`"

    def modules(self, layout: Layout, settings: Settings) -> Modules:
        from ratchets.imports.ecmascript.modules import EcmaScriptModules

        return EcmaScriptModules(layout, settings)

    def may_read(self, path: str) -> bool:
        """A `tsconfig.json` can extend a JSON file of any name."""
        name = name_of(path)
        if name in (self.manifest_name, "pnpm-workspace.yaml", *SVELTE_CONFIGS, *NUXT_CONFIGS):
            return True
        if not name.endswith((".json", ".jsonc")) or name in _NEVER_EXTENDED:
            return False
        return not is_content(path) or any(word in path for word in _WORDS_OF_SETTINGS)

    def is_among(self, names: frozenset[str], target: Target) -> bool:
        return target.package in names

    def requirements(self, manifest: Source) -> Iterable[Site]:
        from ratchets.imports.ecmascript import publishing

        return publishing.requirements(manifest)
