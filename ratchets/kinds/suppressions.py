"""Comments that silence other tools."""

from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase

from ratchets import strictness
from ratchets.compare.counting.base import Counting
from ratchets.kinds.base import Example, Kind, strings
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.directives import BLOCK, FILE, Lines
from ratchets.languages.silencing import Suppression, silenced_code, suppressions
from ratchets.languages.source import Source
from ratchets.sites import Site

_ALSO_SILENCED = {"type-ignore": ["type-ignore", "pyright", "ty", "pyrefly"]}
"""The tools whose named forms narrow a blanket one."""
_WITH_LEVELS = ("eslint", "pyright", "pragma")
"""The tools whose rules can be relaxed, as well as turned off."""
_SUFFIXES = {BLOCK: "-block", FILE: "-file"}


def _prefix(suppression: Suppression) -> str:
    """The part of a key before the rule."""
    return suppression.directive.tool + _SUFFIXES.get(suppression.extent, "")


def _covered_keys(suppression: Suppression) -> list[str]:
    """What silences less, and so may take a suppression's place. A key that ends in a colon stands for all below it."""
    tool, rule, suffix = suppression.directive.tool, suppression.rule, _SUFFIXES.get(suppression.extent, "")
    if not rule:
        suffixes = [suffix, "-block", ""] if suppression.extent == FILE else [suffix]
        return [f"{silenced}{each}:" for silenced in _ALSO_SILENCED.get(tool, [tool]) for each in suffixes]
    keys = [f"{tool}{suffix}:{stricter}" for stricter in suppression.directive.stricter]
    if suppression.extent == FILE:
        keys += [f"{tool}-block:{rule}", f"{tool}:{rule}"]
    if suppression.extent == FILE and tool in _WITH_LEVELS:
        keys.append(f"{tool}-file:{rule}:")
    return keys


def _found(source: Source) -> list[tuple[Suppression, Site]]:
    """Each suppression with its site, which has no key yet."""
    return source.once(_summed if source.counts_only else _placed)


def _summed(source: Source) -> list[tuple[Suppression, Site]]:
    """One suppression stands for all that have the same key, and its site has their number as its weight."""
    alike: dict[tuple[str, str, str], list[Suppression]] = defaultdict(list)
    for suppression in suppressions(source, with_reaches=False):
        alike[suppression.directive.tool, suppression.rule, suppression.extent].append(suppression)
    return [(group[0], Site(source.path, "", weight=len(group))) for group in alike.values()]


def _placed(source: Source) -> list[tuple[Suppression, Site]]:
    """The rules of one comment share the work."""
    placed = []
    sites: dict[tuple[int, str, Lines | None], Site] = {}
    for suppression in suppressions(source):
        place = (suppression.directive.start, suppression.extent, suppression.reach)
        if place not in sites:
            sites[place] = _keyless_site(source, suppression)
        placed.append((suppression, sites[place]))
    return placed


def _keyless_site(source: Source, suppression: Suppression) -> Site:
    """A file-wide one has no fingerprint, so it moves only with its file."""
    start, end = suppression.directive.start, suppression.directive.end
    if suppression.extent == FILE:
        return source.site("", start, end, "")._replace(fingerprint="", reach=suppression.reach)
    code = silenced_code(source, suppression).removeprefix("export ")  # A definition that moves is often exported.
    site = source.site("", start, end, code)
    return site._replace(reach=suppression.reach) if suppression.reach else site


def _is_wanted(only: list[str] | None, suppression: Suppression) -> bool:
    """A key in `only` stands for its wider forms and its levels too, or they would be ways out."""
    if not only:
        return True
    tool, rule = suppression.directive.tool, suppression.rule or "*"
    rules = [rule, rule.partition(":")[0]]
    for prefix in (tool, _prefix(suppression)):
        for pattern in only:
            if fnmatchcase(prefix, pattern) or any(_matches(prefix, name, pattern) for name in rules):
                return True
    return False


def _matches(prefix: str, rule: str, pattern: str) -> bool:
    """oxlint takes `b/c`, or `c` alone, for the rule `a/c`. So a pattern without `*` is held to the last part."""
    if fnmatchcase(f"{prefix}:{rule}", pattern):
        return True
    wanted_prefix, _, wanted_rule = pattern.partition(":")
    return prefix == wanted_prefix and rule.rpartition("/")[2] == wanted_rule.rpartition("/")[2] != "*"


class Suppressions(Kind):
    summary = "Comments that silence a named rule of a linter, type checker, formatter or coverage tool."
    explanation = """
        Every suppression is a finding that someone chose not to fix.

        There is one site for each rule that a real comment silences, keyed `tool:rule`. Block and file-wide forms are
        keyed `tool-block:rule` and `tool-file:rule`, so widening one is growth. Forms that cannot name a rule
        (`pragma: no cover`, `fmt: off`, `@ts-expect-error`) count here, and so does `ratchet: allow[...]`.
        A comment that only relaxes a rule has the level in its key: `eslint-file:max-lines:max=900`.

        A suppression that is stretched over old code has grown. Narrowing a blanket suppression, in place, to named
        rules is not growth, nor is a stricter level.
    """
    noun = "suppression"
    fix = "fix what the tool reports, and remove the comment"
    options = {"only": strings("Count only these keys or tools. `*` matches any text.", minItems=1)}
    stricter = {"only": strictness.absent_or(strictness.longer)}
    defaults = {"ci": "warn"}
    revision = 3
    counts_exemptions = True
    endings = endings_of(PYTHON, ECMASCRIPT, COMPILED)
    exemptible = False
    can_only_count = True
    examples = (
        Example(
            "",
            base={"a.py": "import os  # noqa: F401\n"},
            passes={"a.py": 'import os  # noqa: F401\n\nHINT = "# noqa: E501"\n'},
            fails={"a.py": "import os  # noqa: F401, E501\n"},
        ),
    )

    def scan(self, source: Source) -> Iterable[Site]:
        only = self.settings.get("only")
        for suppression, site in _found(source):
            if suppression.rule:
                if not _is_wanted(only, suppression):
                    continue
                yield self._keyed(site, suppression, f"{_prefix(suppression)}:{suppression.rule}")
            if not source.counts_only:
                for key in _covered_keys(suppression):
                    yield site._replace(key=key, covers=True)

    def _keyed(self, site: Site, suppression: Suppression, key: str) -> Site:
        detail = suppression.directive.detail
        return site._replace(key=key, detail=f"{self.noun} {key}: {detail}" if detail else f"{self.noun} {key}")


class BlanketSuppressions(Suppressions):
    summary = "Comments that could name a rule and name none, so that they silence all."
    explanation = """
        A blanket suppression also hides the mistakes that nobody has made yet.

        Bare `noqa`, `noqa E501` (no colon), bare `type: ignore`, `pylint: disable=all`, bare `eslint-disable` and
        `@ts-nocheck` are the common ones. Block and file-wide forms have keys of their own. They are not counted
        under `suppressions` as well.
    """
    noun = "blanket suppression"
    fix = "name the rules that it should silence, or fix them"
    defaults = {}
    counts_exemptions = False
    examples = (Example("", passes={"a.py": "import os  # noqa: F401\n"}, fails={"a.py": "import os  # noqa F401\n"}),)

    def counting(self) -> Counting:
        """One blanket that goes does not pay for another."""
        return Counting(self.settings.get("max", 0), swaps_grow=True)

    def scan(self, source: Source) -> Iterable[Site]:
        for suppression, site in _found(source):
            if suppression.rule or not _is_wanted(self.settings.get("only"), suppression):
                continue
            yield self._keyed(site, suppression, _prefix(suppression))
            if suppression.extent == FILE and not source.counts_only:  # One block or one line may take its place.
                yield site._replace(key=f"{suppression.directive.tool}-block", covers=True)
                yield site._replace(key=suppression.directive.tool, covers=True)
