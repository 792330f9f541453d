"""What the comparisons of import edges share."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.imports.resolver import Resolver
from ratchets.imports.statements import statements
from ratchets.imports.targets import Target
from ratchets.languages.source import Source
from ratchets.sites import Measured, Site


class Edge(NamedTuple):
    importer: str
    imported: str
    type_only: bool


class Edges(NamedTuple):
    """Of one language in one folder."""

    files: int
    ours: set[Edge]
    theirs: set[Edge]
    beyond: set[Edge]
    """Those that the oracle cannot judge."""


class Folder:
    """A folder on disk, as the `Tree` of a kind."""

    def __init__(self, root: Path) -> None:
        self.root, self.paths = root, set[str]()
        for folder, children, names in os.walk(root):
            children[:] = [name for name in children if name not in (".git", "node_modules", ".venv")]
            self.paths.update(Path(folder, name).relative_to(root).as_posix() for name in names)

    @property
    def links(self) -> dict[str, str]:
        return {}

    def resolved(self, path: str) -> str | None:
        return path

    def source(self, path: str) -> Source:
        return Source(path, (self.root / path).read_bytes())

    def scanned(self, paths: Iterable[str]) -> Measured:
        return Measured({path: list(statements(self.source(path))) for path in paths}, {}, {})

    def imports(self, paths: Iterable[str]) -> Iterator[tuple[Site, Target]]:
        resolver = Resolver(self, {"conditions": ["import"]}, "")
        for path in paths:
            try:
                for site, found in resolver.imports(path, self.scanned([path]).sites[path]):
                    yield from ((site, target) for target in found.targets)
            except Unmeasurable as error:
                print(f"{path}:{error.line}: refused: {error}", file=sys.stderr)
