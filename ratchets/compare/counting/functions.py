"""A figure for each function. Its site has its name as the key, its figure as the weight, and its whole extent."""

from collections.abc import Collection, Sequence

from ratchets.compare.allowance import Step
from ratchets.compare.causes import Cause
from ratchets.compare.counting.amounts import Size
from ratchets.compare.counting.base import Followed
from ratchets.compare.edits import Edits, Texts
from ratchets.compare.results import Result
from ratchets.compare.steps import function_splits, functions
from ratchets.compare.successors import Pair, changed, pair_up, plain_cell
from ratchets.findings import plural
from ratchets.sites import Cell, Site, number


class PerFunction(Size):
    """Each function is a cell, which follows it to another name or file."""

    gained_words = {**Size.gained_words, Cause.SPLIT: "split off another function"}

    def group(self, cell: Cell) -> str:
        return ""

    def lines_of(self, sites: list[Site]) -> range:
        return range(sites[0].line, sites[0].end_line + 1) if sites else range(1, 1)

    def follow(self, base: Sequence[Site], head: Sequence[Site], edits: Edits) -> Followed:
        """A scan leaves out the functions far below the cap. They are read if another has no partner without them."""
        old, new = changed(base, head, edits)
        pairs = pair_up(old, new, edits, self._is_above_cap)
        if 2 * len(pairs) < len(old) + len(new):
            paths = {site.path for site in new} | {edits.new_path(site.path) for site in old}
            base = _completed(base, edits.base, {edits.old_path(path) for path in paths})
            head = _completed(head, edits.head, paths)
            old, new = changed(base, head, edits)
            pairs = pair_up(old, new, edits, self._is_above_cap)
        return Followed(base, head, _successors(old, new, pairs, edits))

    def _is_above_cap(self, site: Site) -> bool:
        return site.weight > (self.cap((site.path, site.key)) or 0)

    def steps(self, is_frozen: bool) -> list[Step]:
        return [functions.exemptions, function_splits.splits]

    def marked(self, site: Site) -> Site:
        return site._replace(end_line=site.line, end_column=site.column + 1)

    def held(self, result: Result) -> str:
        if not result.current:
            return f"`{result.key}` is gone or within the cap"
        return f"`{result.key}` has {self._figure(number(result.current))}"

    def _figure(self, figure: float) -> str:
        return f"a complexity of {figure:,}"

    def growth(self, result: Result, what: str, mode: str) -> str:
        cap = f"(the cap is {number(result.counts.cap or 0):,})"
        if not result.causes:
            return f"{self.held(result)}, and counts as new{mode} {cap}"
        if len(result.causes) == 1 and result.causes.keys() <= {Cause.BASE, Cause.BASELINE}:
            return f"{self.held(result)}, up from {self.causes(result)}{mode} {cap}"
        return f"{self.held(result)}, {self.limit(result)}{mode} {cap}"

    def untrue(self, result: Result, baseline: str) -> str:
        if not result.allowed:
            return f"{self.held(result)}, but {baseline} lacks it"
        return super().untrue(result, baseline)

    def raised(self, result: Result, baseline: str) -> str:
        return f"{baseline} has `{result.key}` at {number(result.current):,}, and may have {number(result.allowed):,}"

    def accepted(self, result: Result) -> str:
        return f"`{result.key}` with {self._figure(number(result.current))}"


class LinesPerFunction(PerFunction):
    """A figure that a formatter can change without adding any code."""

    def steps(self, is_frozen: bool) -> list[Step]:
        return [functions.exemptions, functions.packing, functions.reformatting, function_splits.reformatted_splits]

    def _figure(self, figure: float) -> str:
        return plural(figure, "line")


def _completed(sites: Sequence[Site], texts: Texts, paths: Collection[str]) -> list[Site]:
    """With the other functions of these files."""
    known = {(site.path, site.key) for site in sites}
    others = [site for path in sorted(paths) for site in texts.every_site(path) if (path, site.key) not in known]
    return [*sites, *others]


def _successors(old: list[Site], new: list[Site], pairs: list[Pair], edits: Edits) -> dict[Cell, Cell]:
    """A function whose key another one took gets a cell of its own, so that the other inherits nothing."""
    taken = {(site.path, site.key) for site in new}
    successors = {}
    for site in old:
        path, key = plain_cell(edits, site)
        if (path, key) in taken:
            successors[site.path, site.key] = (path, f"{key} (replaced)")
    for pair in pairs:
        successors[pair.old.path, pair.old.key] = (pair.new.path, pair.new.key)
    return successors
