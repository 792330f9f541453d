"""Imports that break a boundary: forbidden or unlisted modules, layers, independent parts and cycles."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from ratchets import strictness
from ratchets.imports import independence
from ratchets.imports.breaches import Breaches
from ratchets.imports.members import is_misspelt, is_vacant
from ratchets.imports.options import OPTIONS
from ratchets.imports.resolver import Resolver, ecosystem_of
from ratchets.imports.restrictions import Restrictions
from ratchets.imports.selectors import Selector
from ratchets.imports.statements import LAZY, TYPE_ONLY, statements
from ratchets.kinds.base import Example, Kind, Settings, strings
from ratchets.sites import Measured, Problem, Site
from ratchets.trees import Tree

if TYPE_CHECKING:
    from ratchets.imports.replay import ImportsReplay
    from ratchets.languages.source import Source

_CONFIGURATION = "ratchet.toml"


class Imports(Kind):
    summary = "Imports of forbidden or unlisted modules, against layers, between independent parts, or on a cycle."
    explanation = """
        Keeps parts of a code base apart, and heavy modules out of start-up. A site is one import in a file in scope.

        An entry of `forbid` is a Python module, an npm or workspace package, a glob on those, a path in gitignore
        syntax, or `*` for any outside package. `may-import` takes the same entries, and forbids all that they do not
        match, except for built-ins. `layers` go from highest to lowest, and none may import one above or beside it.
        Each module or folder that `independent` matches is a part, which may import itself and no other part.
        With `transitive`, an import also counts for everything that it reaches, and the finding prints the chain. An
        exempted import is no part of any chain or cycle. The files of a forbidden module may import each other. A
        layer or a forbidden path that matches no file is reported, unless it stands in brackets: `(app.plugins)`.

        Imports are resolved as the language does it, from the repository's files alone. Where chains or cycles are
        followed, a first-party import that resolves to no file is unmeasured, unless `generated` lists it.
    """
    revision = 3
    noun = "forbidden import"
    fix = "move what is needed to a module that this file may import"
    options = {
        "forbid": strings("Modules, packages or paths that files in scope may not import. `*` is any outside package."),
        "may-import": strings("All that files in scope may import besides built-ins. List their own folder too."),
        "layers": {
            "type": "array",
            "items": {"type": ["string", "array"], "minLength": 1, "minItems": 1, "items": {"type": "string"}},
            "description": "Modules or paths, highest first. A nested list, or `a | b`, holds independent siblings.",
        },
        "independent": strings("Modules or paths, such as `app.features.*`. No match may import another."),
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
    stricter = {
        "forbid": strictness.longer,
        "may-import": strictness.present_and(strictness.shorter),
        "layers": strictness.present_and(strictness.none),
        "independent": independence.direction,
        "cycles": strictness.true,
        "transitive": strictness.true,
        "allow": strictness.shorter,
        "generated": strictness.shorter,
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
            'may-import = ["src/core/", "zod"]\ninclude = ["src/core/"]',
            base={"src/core/money.ts": "", "src/log.ts": ""},
            passes={"src/core/tax.ts": 'import "./money";\nimport "zod";\nimport "node:util";\n'},
            fails={"src/core/tax.ts": 'import "../log";\n'},
        ),
        Example(
            'layers = ["app.web", "app.core"]',
            base={"app/__init__.py": "", "app/web.py": "", "app/core.py": ""},
            passes={"app/web.py": "from app import core\n"},
            fails={"app/core.py": "from app import web\n"},
        ),
        Example(
            'independent = ["src/features/*"]',
            base={"src/features/cart/tax.ts": "", "src/features/mail/send.ts": ""},
            passes={"src/features/cart/view.ts": 'import "./tax";\n'},
            fails={"src/features/cart/view.ts": 'import "../mail/send";\n'},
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
        self._restrictions = Restrictions(settings, folder)
        self.follows = self._restrictions.needs_graph
        self._former: Resolver | None = None
        """That of the snapshot that was linked last."""

    def scan(self, source: Source) -> Iterable[Site]:
        found = statements(source, self.settings["allow"])
        return ecosystem_of(source.path).of_interest(source, found, self._restrictions.interest)

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        configuration = self.folder + _CONFIGURATION
        if self._restrictions.layers.required and (configuration in edited or configuration in added_or_deleted):
            return True
        return self._restrictions.reach_other_files(edited, added_or_deleted)

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        resolver = self._resolver(tree)
        found = Breaches(self._restrictions, resolver).measure(tree, paths)
        if not paths:
            return found
        return found._replace(failed=found.failed | self._empty_layers(resolver))

    def replay(self, first: Tree) -> ImportsReplay | None:
        """For `ratchet history`, where `link` of the whole scope at each commit would cost too much."""
        if not self._restrictions.needs_graph:
            return None
        from ratchets.imports.replay import ImportsReplay

        return ImportsReplay(self._restrictions, self._resolver, first)

    def _resolver(self, tree: Tree) -> Resolver:
        resolver = Resolver(tree, self.settings, self.folder)
        if self._restrictions.needs_graph:
            if self._former:
                resolver.inherit(self._former)
            self._former = resolver
        return resolver

    def _empty_layers(self, resolver: Resolver) -> dict[str, Problem]:
        """The fault is the configuration's, so a branch answers for it only if it caused it or touches that file."""
        empty = [entry for entry in self._restrictions.layers.required if is_vacant(entry, resolver)]
        if not empty:
            return {}
        has_own_file = self.folder + _CONFIGURATION in resolver.layout.paths
        configuration = self.folder + (_CONFIGURATION if has_own_file else "pyproject.toml")
        return {configuration: Problem("; ".join(_matches_nothing("the layer", entry) for entry in empty))}

    def doubts(self, tree: Tree) -> list[str]:
        """A forbidden folder may be gone for good, so an entry without files fails no branch."""
        resolver = Resolver(tree, self.settings, self.folder)
        generated = self.settings.get("generated", ())
        entries = [entry for entry in self._restrictions.forbid.entries if entry.text not in generated]
        doubts = [_matches_nothing("the `forbid` entry", entry) for entry in entries if is_misspelt(entry, resolver)]
        for entry in self._restrictions.independent.named:
            if not entry.may_be_empty and is_vacant(entry, resolver):
                doubts.append(_matches_nothing("the `independent` entry", entry))
        return doubts


def _matches_nothing(what: str, entry: Selector) -> str:
    return f"{what} `{entry.text}` matches no file; correct it, or write `({entry.text})` if it may be empty"
