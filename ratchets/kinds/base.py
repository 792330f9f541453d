"""What a kind is: its description, and how it turns files into sites."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ratchets import strictness
from ratchets.compare.counting.base import Counting
from ratchets.languages import ECMASCRIPT, PYTHON, endings_of
from ratchets.options import Schema as Schema
from ratchets.options import Settings as Settings
from ratchets.options import strings as strings
from ratchets.sites import Measured, Site
from ratchets.strictness import Direction, Effect, Samples
from ratchets.trees import Tree

if TYPE_CHECKING:
    from ratchets.languages.source import Source

SOURCE = endings_of(PYTHON, ECMASCRIPT)
_LONGEST_QUOTE = 60
CLOSE_TO_CAP = 0.9
"""From this share of its cap on, an amount is measured for `ratchet status` although it cannot fail."""


class Example(NamedTuple):
    """Shown by `ratchet explain` and in the reference, and run as a test: one branch for each set of files."""

    settings: str
    """The body of the rule's table, without `kind`."""
    passes: dict[str, str]
    fails: dict[str, str]
    base: dict[str, str] = {}
    """Files that the base holds."""


class Change(Protocol):
    """What a branch did, as a kind that compares the two snapshots itself sees it."""

    @property
    def base(self) -> Tree: ...

    @property
    def head(self) -> Tree: ...

    @property
    def paths(self) -> Collection[str]:
        """The files that were added, edited or deleted, in scope or not."""

    @property
    def renames(self) -> Mapping[str, str]:
        """Old path to new path. Finding them reads files, so ask only when they matter."""


class Differences(NamedTuple):
    """What `Kind.compare` gives. Sites outside the rule's scope are dropped afterwards."""

    sites: list[Site]
    """Each is growth."""
    doubts: list[Site]
    """Changes whose effect cannot be told. Each is a notice, with its `detail` as the message."""


def brief(text: str, start: int, end: int) -> str:
    """A stretch of text, short enough to quote in a finding."""
    quoted = " ".join(text[start : min(end, start + _LONGEST_QUOTE)].split())
    return f"{quoted}..." if end - start > _LONGEST_QUOTE else quoted


class Kind:
    """One instance serves one rule. A kind does no I/O and knows nothing of baselines or of the base."""

    summary = ""
    """What is counted, in one line."""
    explanation = ""
    """Why, and the exact rules, in Markdown."""
    noun = "site"
    """Completes "new ..." in a finding, unless the site has a `detail`."""
    fix = "remove it"
    examples: tuple[Example, ...] = ()

    options: dict[str, Schema] = {}
    """The JSON Schema of each key of its own. Defaults stand there and are filled in."""
    stricter: dict[str, Direction] = {}
    """Which way each of those keys is stricter. A change to any other has no direction."""
    required: tuple[str, ...] = ()
    defaults: dict[str, Any] = {}
    """Where it differs from `ci = "block"`, `baseline = true`, `tests = true`."""

    revision = 1
    """Goes up when a release finds other sites in the same code. `prune` may then enter what the base holds."""

    endings: tuple[str, ...] = SOURCE
    """The files that it can read; `("",)` is all of them."""
    exemptible = True
    """Whether `ratchet: allow[...]` is honoured."""
    reads_content = True
    """False where a path says all. Such a rule may have an `include` that matches nothing."""
    tests_only = False
    """Without an `include`, its scope is the test files."""
    skips_policy = False
    """The configuration and the baselines are out of its scope."""
    counts_exemptions = False
    """Its sites include the exemptions of other rules, so it reads their files too."""
    reports = False
    """Its artifacts are about other files: a site's path is a URI, and the rule's scope applies to that."""
    follows = False
    """Its sites depend on chains of files, so one that cannot be measured may hide the sites of others."""
    can_only_count = False
    """Its sites add up to the same counts under `Source.counts_only`."""
    compares = False
    """Its sites come from `compare`, and not from `scan`."""

    def __init__(self, settings: Settings, folder: str) -> None:
        """Raises `BadSetting`. `folder` holds the configuration: `""` or `"a/b/"`."""
        self.settings, self.folder = settings, folder

    @classmethod
    def defaults_for(cls, table: Settings) -> dict[str, Any]:
        """`defaults`, with those that follow from the rule's own keys."""
        return cls.defaults

    @classmethod
    def attachments(cls, table: Settings) -> list[str]:
        """Files, from the configuration's folder, that are part of the policy. `settings["attached"]` has them."""
        return []

    def reads(self, path: str) -> bool:
        return path.endswith(self.endings)

    def also_reads(self, path: str) -> bool:
        """Whether a file outside the rule's `include` is in scope all the same."""
        return False

    def scan(self, source: Source) -> Iterable[Site]:
        """One file's sites, from nothing but its path, its bytes and the settings. Raises `Unmeasurable`."""
        raise NotImplementedError

    def clues(self, paths: Collection[str]) -> Collection[str] | None:
        """A file in ASCII has a site only if it holds one of these words. `None` if any of the files may have one."""
        return None

    def inventory(self, source: Source) -> Iterable[Site]:
        """As `scan`, with the sites that it leaves out because they cannot matter to a check."""
        return self.scan(source)

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        """The sites of `paths`, for kinds that look across files. A file that failed may still have some."""
        return tree.scanned(paths)

    def compare(self, change: Change) -> Differences:
        """The sites that exist only as a difference between the base and the head."""
        raise NotImplementedError

    def packed(self, source: Source) -> int:
        """For amounts: how much more the file would hold with one statement to a line."""
        return 0

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        """Whether changing these files, in scope or not, can change the sites of others."""
        return False

    def is_plainly_kept(self, before: Source, after: Source) -> bool:
        """For floors: a quick proof that an edit lost no site, which may spare the file its `scan`."""
        return False

    def counting(self) -> Counting:
        """How its sites add up to counts."""
        return Counting(self.settings.get("max", 0))

    def effect(self, key: str, former: Kind, samples: Samples) -> Effect:
        """Which way a setting changed, where `former` has it as it was at the base."""
        direction = self.stricter.get(key) or (strictness.lower if key == "max" else strictness.none)
        return direction(former.settings.get(key), self.settings.get(key))

    def doubts(self, tree: Tree) -> list[str]:
        """What looks wrong in its settings, such as a path that matches no file. Each is a warning."""
        return []

    def pieces(self, source: Source) -> list[tuple[str, int]]:
        """For amounts: the squeezed text and the weight of each line, so that code can be followed."""
        return []

    def code_in(self, source: Source, site: Site) -> str:
        """For functions: the code of one, by which it is followed."""
        return ""

    def pieces_in(self, source: Source, site: Site) -> Iterable[tuple[str, int]]:
        """As `pieces`, for one function."""
        return []

    def packed_in(self, source: Source, site: Site) -> int:
        """As `packed`, for one function."""
        return 0

    def advice(self, source: Source, site: Site) -> str:
        """What to do about one finding."""
        return self.fix
