"""A snapshot's files, as the comparison asks for them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from ratchets.compare.edits import Piece
from ratchets.errors import Unmeasurable
from ratchets.git.snapshots import Snapshot
from ratchets.kinds.base import Kind
from ratchets.languages.source import Source
from ratchets.measure.scanner import Scanner
from ratchets.sites import Site

T = TypeVar("T")

_KEPT_BYTES = 3_000_000
"""The steps of a comparison ask about the same files in turn, so this much of them stays lexed."""
_MOST_FOLLOWED_LINES = 300_000
"""A longer file is not searched for a formatter's work or for parts that were split off, so it brings no allowance."""
_LARGEST_INVENTORY = 1_000_000
"""In bytes. A larger file may hold hundreds of thousands of small functions."""


class SnapshotTexts:
    def __init__(self, scanner: Scanner, snapshot: Snapshot | None, kind: Kind, measured: Collection[str]) -> None:
        """Only the `measured` files have a size. Any other is out of scope, and so brings no allowance."""
        self._scanner = scanner
        self._snapshot, self._kind, self._measured = snapshot, kind, measured
        self._recent: dict[str, Source] = {}
        self._recent_bytes = 0

    def exists(self, path: str) -> bool:
        return self._snapshot is not None and path in self._snapshot.ids([path])

    def lines(self, path: str) -> Sequence[str]:
        return self.ask(path, lambda source: source.lines, [])

    def line(self, path: str, number: int) -> str:
        """Empty where the file has no such line."""
        return self.ask(path, lambda source: source.line(number) if 0 < number <= source.line_count else "", "")

    def pieces(self, path: str) -> list[Piece]:
        if path not in self._measured:
            return []
        return self.ask(path, self._pieces, [])

    def _pieces(self, source: Source) -> list[Piece]:
        is_too_long = source.data.count(b"\n") > _MOST_FOLLOWED_LINES
        return [] if is_too_long else _shared(self._kind.pieces(source))

    def packed(self, path: str) -> int:
        return self.ask(path, self._kind.packed, 0) if path in self._measured else 0

    def every_site(self, path: str) -> list[Site]:
        if path not in self._measured:
            return []
        return self.ask(path, self._inventory, [])

    def _inventory(self, source: Source) -> list[Site]:
        return list(self._kind.inventory(source)) if source.size <= _LARGEST_INVENTORY else []

    def code_in(self, site: Site) -> str:
        return self.ask(site.path, lambda source: self._kind.code_in(source, site), "")

    def pieces_in(self, site: Site) -> list[Piece]:
        return self.ask(site.path, lambda source: _shared(self._kind.pieces_in(source, site)), [])

    def packed_in(self, site: Site) -> int:
        return self.ask(site.path, lambda source: self._kind.packed_in(source, site), 0)

    def ask(self, path: str, question: Callable[[Source], T], otherwise: T) -> T:
        """`otherwise` is the answer for a file that is absent or cannot be read."""
        try:
            source = self._source(path)
            return question(source) if source else otherwise
        except Unmeasurable:
            return otherwise

    def _source(self, path: str) -> Source | None:
        if self._snapshot is None or not path:
            return None
        if path not in self._recent and (source := self._scanner.source(self._snapshot, path)):
            source.lenient = True  # So that a long file which the base holds broken can be repaired.
            self._keep(source)
        return self._recent.get(path)

    def _keep(self, source: Source) -> None:
        if self._recent_bytes > _KEPT_BYTES:
            for old in self._recent.values():
                old.close()
            self._recent, self._recent_bytes = {}, 0
        self._recent[source.path] = source
        self._recent_bytes += source.size


def _shared(lines: Iterable[Piece]) -> list[Piece]:
    """Equal lines share one piece, which keeps a long, repetitive file small."""
    first: dict[Piece, Piece] = {}
    return [first.setdefault(piece, piece) for piece in lines]
