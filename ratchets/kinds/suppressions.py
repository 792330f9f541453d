"""Comments that silence other tools."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from ratchets import strictness
from ratchets.compare.counting.base import Counting
from ratchets.kinds.base import Example, Kind, strings
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.directives import BLOCK, FILE
from ratchets.languages.silencing import Suppression, silenced_code, suppressions
from ratchets.languages.source import Source
from ratchets.sites import Site

_ALSO_SILENCED = {"type-ignore": ["type-ignore", "pyright", "ty", "pyrefly"]}
"""The tools whose named forms narrow a blanket one."""


def _prefix(tool: str, extent: str) -> str:
    """The part of a key before the rule."""
    return f"{tool}-{extent}" if extent in (BLOCK, FILE) else tool


def _site(source: Source, suppression: Suppression, key: str, noun: str) -> Site:
    """A file-wide one has no fingerprint, so it moves only with its file."""
    directive = suppression.directive
    detail = f"{noun} {key}: {directive.detail}" if directive.detail else f"{noun} {key}"
    if suppression.extent == FILE:
        site = source.site(key, directive.start, directive.end, "", detail)._replace(fingerprint="")
    else:
        code = silenced_code(source, suppression).removeprefix("export ")  # A definition that moves is often exported.
        site = source.site(key, directive.start, directive.end, code, detail)
    return site._replace(reach=suppression.reach) if suppression.reach else site


def _is_wanted(only: list[str] | None, suppression: Suppression) -> bool:
    """A key in `only` stands for its wider forms and its levels too, or they would be ways out."""
    if not only:
        return True
    tool, rule = suppression.directive.tool, suppression.rule or "*"
    rules = [rule, rule.partition(":")[0]]
    for prefix in (tool, _prefix(tool, suppression.extent)):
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
    revision = 2
    counts_exemptions = True
    endings = endings_of(PYTHON, ECMASCRIPT, COMPILED)
    exemptible = False
    examples = (
        Example(
            "",
            base={"a.py": "import os  # noqa: F401\n"},
            passes={"a.py": 'import os  # noqa: F401\n\nHINT = "# noqa: E501"\n'},
            fails={"a.py": "import os  # noqa: F401, E501\n"},
        ),
    )

    def scan(self, source: Source) -> Iterable[Site]:
        for suppression in source.once(suppressions):
            if not suppression.rule:
                yield from self._blanket_covers(source, suppression)
            elif _is_wanted(self.settings.get("only"), suppression):
                yield from self._site_and_covers(source, suppression)

    def _blanket_covers(self, source: Source, suppression: Suppression) -> Iterator[Site]:
        """Any named rule may take the place of a blanket suppression."""
        tool = suppression.directive.tool
        site = _site(source, suppression, tool, self.noun)
        for silenced in _ALSO_SILENCED.get(tool, [tool]):
            yield site._replace(key=f"{_prefix(silenced, suppression.extent)}:", covers=True)

    def _site_and_covers(self, source: Source, suppression: Suppression) -> Iterator[Site]:
        """A stricter level may take a suppression's place, and a block that of a file-wide one."""
        tool, rule = suppression.directive.tool, suppression.rule
        prefix = _prefix(tool, suppression.extent)
        site = _site(source, suppression, f"{prefix}:{rule}", self.noun)
        yield site
        for stricter in suppression.directive.stricter:
            yield site._replace(key=f"{prefix}:{stricter}", covers=True)
        if suppression.extent == FILE:
            yield site._replace(key=f"{prefix}:{rule}:", covers=True)
            block = suppression._replace(extent=BLOCK, reach=suppression.reach or (1, len(source.lines)))
            yield _site(source, block, f"{_prefix(tool, BLOCK)}:{rule}", self.noun)._replace(covers=True)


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
        for suppression in source.once(suppressions):
            if not suppression.rule and _is_wanted(self.settings.get("only"), suppression):
                yield _site(source, suppression, _prefix(suppression.directive.tool, suppression.extent), self.noun)
