"""Imports that break a boundary: forbidden modules, layers and cycles."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.fingerprints import fingerprint
from ratchets.imports.boundaries import Boundary
from ratchets.imports.cycles import Cycles
from ratchets.imports.graph import Graph
from ratchets.imports.layout import is_manifest
from ratchets.imports.members import is_insider, is_vacant, may_vacate
from ratchets.imports.resolver import OPTIONS, Imported, Resolver, each_file, may_be_top_level
from ratchets.imports.selectors import ANY_OUTSIDE, Layers, Selectors
from ratchets.imports.statements import LAZY, TYPE_ONLY, statements
from ratchets.imports.targets import PYTHON_FILES, Origin, Resolved, Target
from ratchets.kinds.base import SOURCE, Example, Kind, Settings, strings
from ratchets.patterns import Patterns
from ratchets.sites import Measured, Problem, Site
from ratchets.trees import Tree

if TYPE_CHECKING:
    from ratchets.languages.source import Source

CYCLE = "cycle"
_LAYER = "layer:"
_CONFIGURATION = "ratchet.toml"
_NEVER_FIRST_PARTY = frozenset(
    {"abc", "asyncio", "collections", "contextlib", "dataclasses", "datetime", "enum", "functools", "itertools"}
    | {"logging", "os", "re", "sys", "time", "typing"}
)
"""The standard library needs these itself, so no project can put its own in their place."""
_identity = lru_cache(maxsize=None)(fingerprint)


class Imports(Kind):
    summary = "Imports of forbidden modules, against layers, or on a cycle."
    explanation = """
        Keeps parts of a code base apart, and heavy modules out of start-up. A site is one import in a file in scope.

        An entry of `forbid` is a Python module, an npm or workspace package, a glob on those, a path in gitignore
        syntax, or `*` for any outside package. `layers` go from highest to lowest, and none may import one above or
        beside it. With `transitive`, an import also counts for everything that it reaches, and the finding prints the
        chain. An exempted import is no part of any chain or cycle. The files of a forbidden module may import each
        other. A layer must match a file, unless it stands in brackets: `(app.plugins)`.

        Imports are resolved as the language does it, from the repository's files alone. Where chains or cycles are
        followed, a first-party import that resolves to no file is unmeasured, unless `generated` lists it.
    """
    noun = "forbidden import"
    fix = "move what is needed to a module that this file may import"
    options = {
        "forbid": strings("Modules, packages or paths that files in scope may not import. `*` is any outside package."),
        "layers": {
            "type": "array",
            "items": {"type": ["string", "array"], "minLength": 1, "minItems": 1, "items": {"type": "string"}},
            "description": "Modules or paths, highest first. A nested list, or `a | b`, holds independent siblings.",
        },
        "cycles": {"type": "boolean", "default": False, "description": "Count each import that is on a cycle."},
        "transitive": {
            "type": "boolean",
            "default": False,
            "description": "Count what an import reaches through other files too.",
        },
        "allow": {
            "type": "array",
            "items": {"enum": [TYPE_ONLY, LAZY]},
            "default": [],
            "description": "Forms of import that are free, and that no chain follows.",
        },
        "generated": strings("First-party modules or paths at which chains end, and that need not exist."),
        **OPTIONS,
    }
    examples = (
        Example(
            'forbid = ["src/server/"]\ninclude = ["src/browser/"]\nallow = ["type-only"]',
            base={"src/server/db.ts": "export const db = {};\nexport type Row = {};\n"},
            passes={"src/browser/page.ts": 'import type { Row } from "../server/db.js";\n'},
            fails={"src/browser/page.ts": 'import { db } from "../server/db.js";\n'},
        ),
        Example(
            'forbid = ["torch"]\ninclude = ["cli.py"]\ntransitive = true\nallow = ["lazy"]',
            base={"cli.py": "import model\n", "model.py": ""},
            passes={"model.py": "def train():\n    import torch\n"},
            fails={"model.py": "import torch\n"},
        ),
        Example(
            'layers = ["app.web", "app.core"]',
            base={"app/__init__.py": "", "app/web.py": "", "app/core.py": ""},
            passes={"app/web.py": "from app import core\n"},
            fails={"app/core.py": "from app import web\n"},
        ),
        Example(
            "cycles = true",
            base={"a.ts": 'import "./b";\n', "b.ts": "", "c.ts": ""},
            passes={"b.ts": 'import "./c";\n'},
            fails={"b.ts": 'import "./a";\n'},
        ),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        self.forbid = Selectors("forbid", settings.get("forbid", ()), folder)
        self.layers = Layers(settings.get("layers", ()), folder)
        self._generated = Selectors("generated", settings.get("generated", ()), folder)
        self._entries = self.forbid.entries + self.layers.entries
        if not (self._entries or settings["cycles"]):
            raise BadSetting("forbid", "the rule forbids nothing; give it `forbid`, `layers` or `cycles = true`")
        self.is_transitive: bool = settings["transitive"] and bool(self._entries)
        self.follows = self.is_transitive or settings["cycles"]
        self.forbidden, self.layered = Boundary(self.forbid.key), Boundary(self.layers.key)
        self._words = [entry.word for entry in self._entries]
        self.included = Patterns(settings["include"], folder) if "include" in settings else None
        self._former: Resolver | None = None

    def scan(self, source: Source) -> Iterable[Site]:
        found = statements(source, self.settings["allow"])
        if not source.path.endswith(PYTHON_FILES):
            return found
        words = [word for word in self._words if word and word not in source.path]
        if self.follows or len(words) < len(self._words):
            return [site for site in found if not self._is_harmless(site.key)]
        # Most files then have nothing to resolve, and a branch check need not list the repository.
        if source.text.isascii() and not any(word in source.text for word in words):
            return ()
        return [site for site in found if any(word in site.key for word in words)]

    def _is_harmless(self, key: str) -> bool:
        """Whether a Python import need not even be cached."""
        module, *members = key.split(" ")
        target = Target(Origin.BUILT_IN, (module,), ".", "", module.partition(".")[0], (*members,))
        return target.package in _NEVER_FIRST_PARTY and not self.forbid.key(target)

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        changed = [*edited, *added_or_deleted]
        if any(map(is_manifest, changed)) or (self.layers.required and self.folder + _CONFIGURATION in changed):
            return True
        if any(may_vacate(entry, added_or_deleted) for entry in self.layers.required):
            return True
        if self.follows:
            # Any file can be imported, so one that comes or goes can end or mend a chain.
            return bool(added_or_deleted) or any(path.endswith((*SOURCE, ".toml")) for path in edited)
        return any(
            may_be_top_level(path, self.folder) if entry.text == ANY_OUTSIDE else entry.turns_on(path)
            for entry in self._entries
            for path in added_or_deleted
        )

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        resolver = Resolver(tree, self.settings, self.folder)
        found = self._link(tree, paths, resolver)
        if not paths or not (vacant := [entry.text for entry in self.layers.required if is_vacant(entry, resolver)]):
            return found
        # The fault is the configuration's, so a branch answers for it only if it caused it or touches that file.
        name = _CONFIGURATION if self.folder + _CONFIGURATION in tree.paths else "pyproject.toml"
        cause = f"the layer `{vacant[0]}` matches no file; correct it, or write `({vacant[0]})` if it may be empty"
        return found._replace(failed=found.failed | {self.folder + name: Problem(cause)})

    def _link(self, tree: Tree, paths: list[str], resolver: Resolver) -> Measured:
        judge = _Judge(self, resolver)
        if not self.follows:
            return each_file(
                tree.scanned(paths), paths, lambda path, raw: judge.sites(path, resolver.imports(path, raw))
            )
        if self._former:
            resolver.inherit(self._former)
        self._former = resolver
        graph = Graph(resolver, self.is_transitive, self._generated)
        graph.explore(tree, paths)
        judge.follow(graph, set(paths))
        # A file with one import that leads nowhere still answers for its others.
        unread = {path: problem for path, problem in graph.failed.items() if not graph.imports[path]}
        found = each_file(Measured({}, unread, graph.notes), paths, lambda p, _: judge.sites(p, graph.imports[p]))
        return found._replace(failed=graph.failed | found.failed)


class _Judge:
    """Turns one snapshot's resolved imports into sites."""

    def __init__(self, rule: Imports, resolver: Resolver) -> None:
        self._rule, self._resolver = rule, resolver
        self._forbidden, self._layered = rule.forbidden, rule.layered
        self._cycles: Cycles | None = None
        self._package: dict[str, str] = {}
        self._scope: Collection[str] = ()

    def follow(self, graph: Graph, scope: Collection[str]) -> None:
        self._package, self._scope = graph.package, scope
        if self._rule.settings["cycles"]:
            self._cycles = Cycles(graph)
        if self._rule.is_transitive and self._rule.forbid.entries:
            self._forbidden.follow(graph)
        if self._rule.is_transitive and self._rule.layers.entries:
            # A file in a layer answers for its own imports.
            closed = set()
            for path in scope:
                with suppress(Unmeasurable):  # `sites` reports it.
                    if path not in graph.failed and self._layer_of(path):
                        closed.add(path)
            self._layered.follow(graph, closed)

    def sites(self, path: str, imports: Imported) -> list[Site]:
        return [*self._against_forbid(path, imports), *self._against_layers(path, imports), *self._on_cycles(imports)]

    def _against_forbid(self, path: str, imports: Imported) -> Iterator[Site]:
        if not self._rule.forbid.entries:
            return
        loaded = self._loaded_with(path)
        for site, key, chain in self._forbidden.crossings(imports, loaded, None):
            if not self._is_inside(path, key):
                yield _site(site, key, chain, f"import of {chain[-1]}")
        if len(loaded) > 1 and loaded[1] not in self._scope:
            # Python loads a file's package first. Where that is in scope, it has the site.
            package = Resolved((Target(Origin.FILE, ("",), ".", loaded[1]),))
            for site, key, chain in self._forbidden.crossings([(Site(path, ""), package)], (path,), None):
                if len(chain) > 1 and not self._is_inside(path, key):
                    yield _site(site, key, chain, f"import of {chain[-1]}, through this file's package")

    def _is_inside(self, path: str, key: str) -> bool:
        entries = (entry for entry in self._rule.forbid.entries if entry.text == key)
        return any(is_insider(path, entry, self._resolver, self._rule.included) for entry in entries)

    def _against_layers(self, path: str, imports: Imported) -> Iterator[Site]:
        if imports and self._rule.layers.entries and (own := self._layer_of(path)):
            closed = self._rule.layers.closed_to(own)
            for site, key, chain in self._layered.crossings(imports, self._loaded_with(path), closed):
                yield _site(site, _LAYER + key, chain, f"import of {chain[-1]}, against the layers ({own} to {key})")

    def _on_cycles(self, imports: Imported) -> Iterator[Site]:
        for site, found in imports if self._cycles else ():
            cycles = (self._cycles.through(site.path, file) for file in found.files if self._cycles)
            if cycle := next(filter(None, cycles), None):
                yield _site(site, CYCLE, cycle[1:], "import on a cycle", always=True)

    def _layer_of(self, path: str) -> str | None:
        return self._rule.layers.key(self._resolver.language(path).describe(path))

    def _loaded_with(self, path: str) -> list[str]:
        """The file and its packages, innermost first."""
        loaded = [path]
        while loaded[-1] in self._package:
            loaded.append(self._package[loaded[-1]])
        return loaded


def _site(statement: Site, key: str, chain: list[str], words: str, always: bool = False) -> Site:
    """It is known by what it loads first, so neither its spelling nor the rest of its chain matters."""
    detail = f"{words}: {' -> '.join([statement.path, *chain])}" if always or len(chain) > 1 else words
    return statement._replace(key=key, fingerprint=_identity(chain[0]), detail=detail)
