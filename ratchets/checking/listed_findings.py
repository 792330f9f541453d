"""The base's findings of another tool, inferred from those that its baseline lists and from the branch's diff."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping

from ratchets.compare.baseline import Baseline
from ratchets.compare.counting.base import Counting
from ratchets.compare.edits import Edits
from ratchets.compare.inputs import BaseSide
from ratchets.fingerprints import fingerprint
from ratchets.sites import Cell, Site, counted

Entries = Mapping[Cell, float]


class ListedFindings:
    """Each finding of the head takes one entry, if there is one for it. An entry that none takes allows nothing."""

    is_measured = False

    def __init__(self, counting: Counting, sites: list[Site], edits: Edits, has_base: bool) -> None:
        self._counting, self._edits, self._has_base = counting, edits, has_base
        self._exempt = [site for site in sites if site.exemption is not None and self._is_on_old_line(site)]
        self._sites = sorted(counted(sites), key=lambda site: not self._is_on_old_line(site))

    def side(self, entries: Entries) -> BaseSide:
        pairing, edits = self._paired(entries), self._edits
        sites = [self._at_base(site, cell) for site, cell in pairing.pairs]
        sites += [site._replace(path=edits.old_path(site.path)) for site in self._exempt]
        # Only in a touched file can the branch be the one that fixed a finding.
        fixed = {cell: n for cell, n in pairing.unused.items() if cell[0] in edits.touched or not self._has_base}
        return BaseSide(sites, leftovers=fixed)

    def _paired(self, entries: Entries) -> "_Pairing":
        """With the entries of a finding's own file, then of a file that its line left, then of one that is gone."""
        pairing = _Pairing(self._counting, entries, self._sites)
        edits = self._edits
        pairing.by_message(lambda site: [edits.old_path(site.path)])
        pairing.by_rule(lambda site: [edits.old_path(site.path)] if self._is_on_old_line(site) else [])
        if pairing.unpaired:
            moved_from = self._sources_of_moved_lines(entries)
            pairing.by_message(moved_from)
            pairing.by_rule(moved_from)
        if pairing.unpaired and self._has_base:
            gone = {path for path, _ in entries if path not in edits.touched and not edits.head.exists(path)}
            pairing.from_gone_files(gone, self._is_on_old_line)
        return pairing

    def _is_on_old_line(self, site: Site) -> bool:
        return self._edits.old_line(site.path, site.line) is not None

    def _at_base(self, site: Site, entry: Cell) -> Site:
        """Where the branch did not touch the entry's file, the base is taken to have had the finding as it is now."""
        path, key = entry
        line = self._edits.old_line(site.path, site.line) or 0
        if path not in self._edits.touched:
            return site._replace(path=self._edits.old_path(site.path), line=line)
        return site._replace(path=path, line=line, message=self._counting.message_in(key))

    def _sources_of_moved_lines(self, entries: Entries) -> Callable[[Site], list[str]]:
        """For a site on a line that the branch wrote, the listed files from which it removed such a line."""
        sources: dict[str, list[str]] = defaultdict(list)
        for path in sorted({path for path, _ in entries if path in self._edits.touched}):
            diff = self._edits.diff(self._edits.new_path(path))
            stayed = set(map(diff.old_line, range(len(diff.new))))
            for mark in {fingerprint(text) for line, text in enumerate(diff.old) if text and line not in stayed}:
                sources[mark].append(path)
        return lambda site: [] if self._is_on_old_line(site) else sources.get(site.fingerprint, [])


class _Pairing:
    def __init__(self, counting: Counting, entries: Entries, sites: list[Site]) -> None:
        self._counting = counting
        self.unused = Counter({cell: int(count) for cell, count in entries.items()})
        self.unpaired = sites
        self.pairs: list[tuple[Site, Cell]] = []

    def by_message(self, paths_of: Callable[[Site], list[str]]) -> None:
        self._pair(lambda cell: cell, lambda site: [(path, self._key(site)) for path in paths_of(site)])

    def by_rule(self, paths_of: Callable[[Site], list[str]]) -> None:
        self._pair(self._counting.family, lambda site: [(path, site.key) for path in paths_of(site)])

    def from_gone_files(self, gone: set[str], is_on_old_line: Callable[[Site], bool]) -> None:
        """Main may have renamed a file and not pruned. A baseline of counts has only the rule to go by."""

        def key_if_gone(cell: Cell) -> Hashable:
            return cell[1] if cell[0] in gone else None

        self._pair(key_if_gone, lambda site: [self._key(site), site.key] if is_on_old_line(site) else [])

    def _key(self, site: Site) -> str:
        return self._counting.cell_of(site)[1]

    def _pair(self, mark_of: Callable[[Cell], Hashable], wanted_by: Callable[[Site], Iterable[Hashable]]) -> None:
        """Give each site an unused entry that has one of the marks that it wants."""
        offers: dict[Hashable, list[Cell]] = defaultdict(list)
        for cell in reversed(self.unused):
            offers[mark_of(cell)].append(cell)
        left: list[Site] = []
        for site in self.unpaired:
            for mark in wanted_by(site):
                if entry := self._take(offers.get(mark, [])):
                    self.pairs.append((site, entry))
                    break
            else:
                left.append(site)
        self.unpaired = left

    def _take(self, cells: list[Cell]) -> Cell | None:
        while cells and self.unused[cells[-1]] <= 0:
            cells.pop()
        if not cells:
            return None
        self.unused[cells[-1]] -= 1
        return cells[-1]


def with_messages(counting: Counting, baseline: Baseline, sites: list[Site], edits: Edits, at_base: bool) -> Baseline:
    """What is recorded only as a count is given the messages of its file's findings, those on old lines first."""
    if all(counting.family(cell) != cell for cell in baseline.recorded()):
        return baseline
    cells = []
    for site in sorted(counted(sites), key=lambda site: edits.old_line(site.path, site.line) is None):
        path = edits.old_path(site.path) if at_base else site.path
        cells.append((path, counting.cell_of(site)[1]))
    return _spread(counting, baseline, cells)


def _spread(counting: Counting, baseline: Baseline, cells: list[Cell]) -> Baseline:
    """`cells` has one for each finding."""
    unlisted: dict[Cell, deque[Cell]] = defaultdict(deque)
    listed = baseline.recorded()
    for cell in cells:
        listed[cell] = listed.get(cell, 0) - 1
        if listed[cell] < 0:
            unlisted[counting.family(cell)].append(cell)
    first_of_family = {counting.family(cell): cell for cell in reversed(cells)}
    entries: Counter[Cell] = Counter()
    for cell, count in baseline.entries.items():
        entries.update(_named(cell, count, unlisted))
    records = []
    for record in baseline.records:
        if not record.amount:
            records.append(record._replace(cell=first_of_family.get(record.cell, record.cell)))
        for cell, count in _named(record.cell, record.amount, unlisted).items():
            records.append(record.lowered_to(count)._replace(cell=cell))
            record = record.without(count)
    return Baseline(entries, records)


def _named(cell: Cell, count: float, unlisted: dict[Cell, deque[Cell]]) -> Counter[Cell]:
    """The cells of the next unlisted findings. What they leave of the count stays where it was."""
    waiting = unlisted.get(cell, deque())
    named = Counter(waiting.popleft() for _ in range(min(int(count), len(waiting))))
    named[cell] += int(count) - named.total()
    return +named
