"""Names that a project defines: as a budget, or held against a second list, or kept unique."""

from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ratchets import strictness
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.names import DistinctNames
from ratchets.compare.counting.sites import OverScope
from ratchets.errors import BadSetting
from ratchets.kinds.base import Example, Kind, Settings, strings
from ratchets.languages.source import Source
from ratchets.matching import extractions
from ratchets.patterns import Patterns
from ratchets.sites import Cell, Measured, Site
from ratchets.trees import Tree

_OTHER_BUCKET = "other"
_HERE, _THERE = "the rule's own extraction", "`same-as`"
_UNMATCHED = "unmatched:"
_UNIQUE = {"type": "boolean", "description": "A name that is found twice is a site."}


class _Side(NamedTuple):
    extraction: extractions.Extraction
    includes: Patterns
    is_unique: bool


class Names(Kind):
    summary = "Distinct names that a regex or a pattern captures, or the setting paths of a schema or document."
    explanation = """
        Alone it is a budget, as `env-vars` is: the names of each bucket may not pass the base's total or `budget`.

        With `same-as`, a second extraction, a site is a name that one side lacks. With `unique`, a name may be found
        once on each side.
    """
    noun = "name"
    fix = "use a name that exists, or retire another"
    options = {
        **extractions.OPTIONS,
        "ignore-case": {"type": "boolean", "default": False, "description": "Compare names in lower case."},
        "buckets": {
            "type": "object",
            "additionalProperties": strings("The names of this bucket. `*` matches any text."),
            "description": f"Separate totals. The first match wins, and the rest are `{_OTHER_BUCKET}`.",
        },
        "budget": {
            "type": ["integer", "object"],
            "minimum": 0,
            "additionalProperties": {"type": "integer", "minimum": 0},
            "description": "The number of names that is free: in each bucket, or by bucket.",
        },
        "same-as": {
            "type": "object",
            "description": "A second extraction, which must give the same names.",
            "properties": {"include": strings("Its files; by default the rule's."), "unique": _UNIQUE}
            | extractions.OPTIONS,
            "additionalProperties": False,
        },
        "unique": _UNIQUE | {"default": False},
    }
    stricter = {
        "budget": strictness.lower,
        "unique": strictness.true,
        "same-as": strictness.present_and(strictness.none),
    }
    revision = 3
    examples = (
        Example(
            "regex = 'flag\\(\"(\\w+)\"\\)'",
            base={"a.py": 'flag("dark")\n'},
            passes={"b.py": 'flag("dark")\n'},
            fails={"b.py": 'flag("beta")\n'},
        ),
        Example(
            "regex = 'emit\\(\"(\\w+)\"\\)'\nsame-as = { regex = 'on\\(\"(\\w+)\"\\)', unique = true }",
            passes={"a.js": 'emit("saved");\non("saved");\n'},
            fails={"a.js": 'emit("saved");\non("save");\n'},
        ),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        self._sides = {_HERE: self._side(settings, "")}
        if "same-as" in settings:
            self._sides[_THERE] = self._side(settings["same-as"], "same-as.")
        self._has_unique = any(side.is_unique for side in self._sides.values())
        self._is_budget = _THERE not in self._sides and not self._has_unique
        endings = [ending for side in self._sides.values() for ending in side.extraction.endings]
        self.endings = tuple(dict.fromkeys(endings))
        self.skips_policy = "include" not in settings
        if not self._is_budget:
            self.fix = "add it to the other side, or remove it"
        self._check_budget()

    def _side(self, table: Settings, where: str) -> _Side:
        """What its table leaves out, a side takes from the rule."""
        includes = Patterns(table.get("include", self.settings.get("include", ["*"])), self.folder)
        return _Side(extractions.Extraction(table, where), includes, table.get("unique", self.settings["unique"]))

    def _check_budget(self) -> None:
        if not self._is_budget and self.settings.keys() & {"budget", "buckets"}:
            raise BadSetting("budget", "a budget does not go with `same-as` or `unique`; make it a rule of its own")
        budget = self.settings.get("budget", 0)
        if isinstance(budget, dict):
            unknown = budget.keys() - {*self.settings.get("buckets", ()), _OTHER_BUCKET}
            if unknown:
                raise BadSetting("budget", f"there is no bucket `{min(unknown)}`; add it to `buckets`")

    def also_reads(self, path: str) -> bool:
        return any(side.includes(path) for side in self._sides.values())

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        if self._is_budget:
            return False
        return any(self.reads(path) and self.also_reads(path) for path in (*edited, *added_or_deleted))

    def bucket(self, name: str) -> str:
        buckets = self.settings.get("buckets", {})
        matching = (bucket for bucket, globs in buckets.items() if any(fnmatchcase(name, glob) for glob in globs))
        return next(matching, _OTHER_BUCKET if buckets else "")

    def counting(self) -> Counting:
        if not self._is_budget:
            return OverScope(self._free_sites)
        budget = self.settings.get("budget", self.settings.get("max", 0))
        if isinstance(budget, dict) and not self.settings.get("buckets"):
            budget = budget.get(_OTHER_BUCKET, 0)
        return DistinctNames(budget, self.bucket)

    def _free_sites(self, cell: Cell) -> float:
        """A unique name may stand once."""
        return 1 if self._has_unique and not cell[1].startswith(_UNMATCHED) else 0

    def scan(self, source: Source) -> Iterable[Site]:
        """Under `same-as` or `unique`, a site's detail is its side until `link`."""
        for label, side in self._sides.items():
            if not side.includes(source.path) and "artifacts" not in self.settings:
                continue
            for name, start, end in side.extraction.names(source):
                key = name.lower() if self.settings["ignore-case"] else name
                detail = f"name {key}" if self._is_budget else label
                yield source.site(key, start, end, key, detail)

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        scanned = tree.scanned(paths)
        if self._is_budget:
            return scanned
        found = [site for path in sorted(scanned.sites) for site in scanned.sites[path]]
        linked: dict[str, list[Site]] = {path: [] for path in scanned.sites}
        for site in (*self._of_unique_sides(found), *self._unmatched(found)):
            linked[site.path].append(site)
        return scanned._replace(sites=linked)

    def _of_unique_sides(self, found: list[Site]) -> Iterator[Site]:
        """Every place of a name is a site, of which one is free."""
        for site in found:
            if self._sides[site.detail].is_unique:
                key = site.key if site.detail == _HERE else f"same-as:{site.key}"
                yield site._replace(key=key, detail=f"repeat of the name {site.key}")

    def _unmatched(self, found: list[Site]) -> Iterator[Site]:
        """The first place of each name that the other side lacks."""
        if _THERE not in self._sides:
            return
        first: dict[tuple[str, str], Site] = {}
        for site in found:
            first.setdefault((site.detail, site.key), site)
        prefix = _UNMATCHED if self._has_unique else ""
        for (label, name), site in first.items():
            other = _THERE if label == _HERE else _HERE
            if (other, name) not in first:
                yield site._replace(key=prefix + name, detail=f"name {name}, which {other} does not find")
