"""The comparison by itself, on files in memory."""

from ratchets.compare import accepting
from ratchets.compare.baseline import Baseline, Reason, Record
from ratchets.compare.comparison import compare
from ratchets.compare.edits import Edits
from ratchets.compare.inputs import Baselines, BaseSide, HeadSide, Inputs
from ratchets.compare.pruning import pruned
from ratchets.languages.source import Source
from ratchets.rules import Rule, Shared
from ratchets.sites import Site

OLD, NEW = Reason("old", "an old reason", "old.toml"), Reason("new", "a new reason", "new.toml")


class Files:
    def __init__(self, kind, texts):
        self._kind = kind
        self._sources = {path: Source(path, text.encode()) for path, text in texts.items() if text is not None}
        self.sites = [site for source in self._sources.values() for site in kind.inventory(source)]

    def exists(self, path):
        return path in self._sources

    def lines(self, path):
        return self._sources[path].lines if self.exists(path) else []

    def pieces(self, path):
        return self._kind.pieces(self._sources[path]) if self.exists(path) else []

    def packed(self, path):
        return self._kind.packed(self._sources[path]) if self.exists(path) else 0


def recorded(entries=None, *records):
    """Entries are given as `{"path key": count}`."""
    return Baseline({cell(name): count for name, count in (entries or {}).items()}, records)


def cell(name):
    path, _, key = name.rpartition(" ")
    return path, key


def record(reason, name, added=0, inherited=0, **marks):
    return Record(reason, cell(name), added, inherited, **marks)


def named(counts):
    return {" ".join(filter(None, place)): count for place, count in counts.items()}


class Branch:
    """`changes` are laid over `base`. With a `baseline`, the rule keeps one, and by default the head has the same."""

    def __init__(self, kind, base, changes, renames=None, baseline=None, head_baseline=None, settings=None, **more):
        rule = Rule(kind, settings or {}, Shared(None, {}))
        old, new = Files(rule.kind, base), Files(rule.kind, base | changes)
        at_base = baseline or Baseline()
        is_kept = more.pop("is_kept", baseline is not None)
        self.inputs = Inputs(
            rule.counting,
            Edits(old, new, changes.keys(), renames or {}),
            BaseSide(old.sites),
            HeadSide(new.sites, lambda cell: True),
            Baselines(at_base, head_baseline or at_base, is_kept, **more),
            rule.admits_reasons,
        )

    def replacing(self, **fields):
        self.inputs = self.inputs._replace(**fields)
        return self

    def with_head_baseline(self, baseline):
        return self.replacing(baselines=self.inputs.baselines._replace(head=baseline))

    @property
    def comparison(self):
        return compare(self.inputs)

    def results(self, code):
        return [result for result in self.comparison.results if result.code == code]

    @property
    def growth(self):
        return [f"{result.site.path}:{result.site.line}" for result in self.results("growth")]

    @property
    def figures(self):
        """The count and the allowance of each cell that grows."""
        return {result.counts.cell[0]: (result.current, result.allowed) for result in self.results("growth")}

    @property
    def codes(self):
        return [f"{result.code} {' '.join(filter(None, result.counts.cell))}" for result in self.comparison.results]

    @property
    def entries(self):
        return named(pruned(self.comparison).entries)

    @property
    def records(self):
        """After pruning: `(id, "path key", added, inherited)`."""
        found = pruned(self.comparison).records
        return [(r.reason.id, " ".join(filter(None, r.cell)), r.added, r.inherited) for r in found]

    def accepted(self):
        """The same branch, after `accept` has taken its growth or else its unrecorded debt."""
        comparison = self.comparison
        cells = accepting.growing_cells(comparison, bool) or accepting.unrecorded_cells(comparison, bool)
        head = accepting.without_replaced_records(comparison, cells)
        head = accepting.with_records(lambda each: self.with_head_baseline(each).comparison, head, cells, NEW)
        return self.with_head_baseline(pruned(self.with_head_baseline(head).comparison))


def measured(counting, old, new, **more):
    """A branch that is given by its sites alone. It touched every file that has one."""
    changes = {site.path: "" for site in [*old, *new]}
    branch = Branch("type-assertions", {}, changes, **more)
    return branch.replacing(counting=counting, base=BaseSide(old), head=HeadSide(new, lambda cell: True))


def sites(path, fingerprints, key="k", **fields):
    """One site to a line."""
    return [Site(path, key, line, fingerprint=mark, **fields) for line, mark in enumerate(fingerprints, 1)]
