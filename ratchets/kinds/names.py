"""Names that a project defines: as a budget, or held against a second list, or kept unique."""

from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase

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
        tables = {_HERE: settings} | ({_THERE: settings["same-as"]} if "same-as" in settings else {})
        self._sides = {
            side: (
                extractions.Extraction(table, "same-as." * (side == _THERE)),
                Patterns(table.get("include", settings.get("include", ["*"])), folder),
            )
            for side, table in tables.items()
        }
        self._unique = [side for side, table in tables.items() if table.get("unique", settings["unique"])]
        self.endings = tuple({ending: 0 for extraction, _ in self._sides.values() for ending in extraction.endings})
        self.skips_policy = "include" not in settings
        self.scoped = len(tables) > 1 or bool(self._unique)
        if self.scoped:
            self.fix = "add it to the other side, or remove it"
        budget = settings.get("budget", 0)
        if self.scoped and settings.keys() & {"budget", "buckets"}:
            raise BadSetting("budget", "a budget does not go with `same-as` or `unique`; make it a rule of its own")
        if isinstance(budget, dict) and (unknown := budget.keys() - {*settings.get("buckets", ()), _OTHER_BUCKET}):
            raise BadSetting("budget", f"there is no bucket `{min(unknown)}`; add it to `buckets`")

    def also_reads(self, path: str) -> bool:
        return any(includes(path) for _, includes in self._sides.values())

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        return self.scoped and any(self.reads(p) and self.also_reads(p) for p in (*edited, *added_or_deleted))

    def bucket(self, name: str) -> str:
        buckets = self.settings.get("buckets", {})
        matching = (bucket for bucket, globs in buckets.items() if any(fnmatchcase(name, glob) for glob in globs))
        return next(matching, _OTHER_BUCKET if buckets else "")

    def counting(self) -> Counting:
        if self.scoped:
            return OverScope(self._free_sites)
        budget = self.settings.get("budget", self.settings.get("max", 0))
        if isinstance(budget, dict) and not self.settings.get("buckets"):
            budget = budget.get(_OTHER_BUCKET, 0)
        return DistinctNames(budget, self.bucket)

    def _free_sites(self, cell: Cell) -> float:
        """A unique name may stand once."""
        return 1 if self._unique and not cell[1].startswith(_UNMATCHED) else 0

    def scan(self, source: Source) -> Iterable[Site]:
        """Until `link`, a scoped site's detail is its side."""
        for side, (extraction, includes) in self._sides.items():
            for name, start, end in (
                extraction.names(source) if includes(source.path) or "artifacts" in self.settings else ()
            ):
                key = name.lower() if self.settings["ignore-case"] else name
                yield source.site(key, start, end, key, side if self.scoped else f"name {key}")

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        scanned = tree.scanned(paths)
        if not self.scoped:
            return scanned
        linked: dict[str, list[Site]] = {path: [] for path in scanned.sites}
        for site in self._breaches([site for path in sorted(scanned.sites) for site in scanned.sites[path]]):
            linked[site.path].append(site)
        return scanned._replace(sites=linked)

    def _breaches(self, sites: list[Site]) -> Iterator[Site]:
        first: dict[tuple[str, str], Site] = {}
        for site in sites:
            first.setdefault((site.detail, site.key), site)
            if site.detail in self._unique:
                key = site.key if site.detail == _HERE else f"same-as:{site.key}"
                yield site._replace(key=key, detail=f"repeat of the name {site.key}")
        for (side, name), site in first.items() if len(self._sides) > 1 else ():
            if (other := _THERE if side == _HERE else _HERE, name) not in first:
                key = _UNMATCHED * bool(self._unique) + name
                yield site._replace(key=key, detail=f"name {name}, which {other} does not find")
