"""What resolution gives."""

from enum import IntEnum, auto
from typing import NamedTuple

from ratchets.languages import ECMASCRIPT, PYTHON, endings_of
from ratchets.sites import Site

DOT, SLASH = ".", "/"
"""What stands between the parts of a module's name: `app.db`, or `lodash/fp`."""
_READABLE = endings_of(PYTHON, ECMASCRIPT)
_UNREADABLE = (".mdx",)


class Origin(IntEnum):
    FILE = auto()
    """A first-party file."""
    INERT = auto()
    """First party, with no code to follow: a namespace package, or an asset that is not there."""
    MISSING = auto()
    """First party by its name, but no file answers to it."""
    DOUBTFUL = auto()
    """Missing or outside: a folder with no `__init__.py` has its first name, and no manifest declares it."""
    OUTSIDE = auto()
    BUILT_IN = auto()


FOREIGN = (Origin.OUTSIDE, Origin.DOUBTFUL)
UNRESOLVED = (Origin.MISSING, Origin.DOUBTFUL)


class Target(NamedTuple):
    """One module that an import loads."""

    origin: Origin
    names: tuple[str, ...]
    """What it is called. The first is for messages."""
    separator: str
    """`DOT` or `SLASH`."""
    path: str = ""
    """Its file or, where it is first party and has none, the path that it would have."""
    package: str = ""
    """The package that the import asks for by name, where that is not the importer's own."""
    members: tuple[str, ...] = ()
    """Names taken from it, which may be modules that cannot be seen."""

    @property
    def label(self) -> str:
        return self.path if self.origin is Origin.FILE else self.names[0]

    def by_member(self) -> list["Target"]:
        """What it would be if each member had an import of its own."""
        if len(self.members) < 2:
            return [self]
        return [self._replace(members=(member,)) for member in self.members]


Targets = tuple[Target, ...]


class Resolved:
    """What one import loads. Equal imports share an instance, so what is worked out from it can be kept by it."""

    __slots__ = ("blind", "files", "targets")

    def __init__(self, targets: Targets) -> None:
        self.targets = targets
        self.files: tuple[str, ...] = ()
        """Those whose own imports can be read."""
        self.blind: Targets = ()
        """Those that may have imports which cannot be."""
        for target in targets:
            if target.origin is not Origin.FILE:
                if target.origin in UNRESOLVED:
                    self.blind += (target,)
            elif target.path.endswith(_READABLE):
                self.files += (target.path,)
            elif target.path.endswith(_UNREADABLE):
                self.blind += (target,)


Imported = list[tuple[Site, Resolved]]
"""A file's imports, each with what it loads."""
