"""Comments that silence other tools."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from ratchets.kinds.base import Example, Kind, strings
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.directives import BLOCK, CLOSE, FILE, LINE, OPEN, Directive
from ratchets.languages.source import Source
from ratchets.sites import Site

_ALSO_SILENCED = {"type-ignore": ["type-ignore", "pyright", "ty", "pyrefly"]}
"""The tools whose named forms narrow a blanket one."""
_BLANKS = re.compile(r"\}?\s*")


def _directives(source: Source) -> list[Directive]:
    """One directive for each rule, with every `OPEN` settled as a block or as the whole file."""
    closed: set[tuple[str, tuple[str, ...]]] = set()
    settled = []
    for directive in reversed(list(source.language.directives(source))):
        if len(directive.rules) < 2 and directive.extent not in (OPEN, CLOSE):
            settled.append(directive)
            continue
        each: list[tuple[str, ...]] = [(rule,) for rule in reversed(directive.rules)]
        for rules in each or [()]:
            if directive.extent == CLOSE:
                closed.add((directive.tool, rules))
            elif directive.extent == OPEN:
                ends = (directive.tool, rules) in closed or (directive.tool, ()) in closed
                settled.append(directive._replace(rules=rules, extent=BLOCK if ends else FILE))
            else:
                settled.append(directive._replace(rules=rules))
    return list(dict.fromkeys(reversed(settled)))


def _tool(directive: Directive) -> str:
    return f"{directive.tool}-{directive.extent}" if directive.extent in (BLOCK, FILE) else directive.tool


def _code_after_comments(source: Source) -> dict[int, int]:
    """For the start of each comment, where the next code starts."""
    starts: dict[int, int] = {}
    for start, end in reversed(source.comments):
        following = _past_blanks(source, end)
        starts[start] = starts.get(following, following)
    return starts


def _past_blanks(source: Source, offset: int) -> int:
    """JSX wraps a comment in braces."""
    blanks = _BLANKS.match(source.text, offset)
    return blanks.end() if blanks else offset


def _silenced(source: Source, directive: Directive) -> str:
    """The code that a directive trails or, for the forms that stand above it, the next code."""
    if directive.extent == LINE and (code := source.statement_at(directive.start)):
        return code
    following = _past_blanks(source, directive.end)
    return source.statement_at(source.once(_code_after_comments).get(following, following))


class Suppressions(Kind):
    summary = "Comments that silence a named rule of a linter, type checker, formatter or coverage tool."
    explanation = """
        Every suppression is a finding that someone chose not to fix.

        There is one site for each rule that a real comment silences, keyed `tool:rule`. Block and file-wide forms are
        keyed `tool-block:rule` and `tool-file:rule`, so widening one is growth. Forms that cannot name a rule
        (`pragma: no cover`, `fmt: off`, `@ts-expect-error`) count here, and so does `ratchet: allow[...]`.
        Narrowing a blanket suppression, in place, to named rules is not growth.
    """
    noun = "suppression"
    fix = "fix what the tool reports, and remove the comment"
    options = {"only": strings("Count only these keys or tools. `*` matches any text.", minItems=1)}
    defaults = {"ci": "warn"}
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
        for directive in source.once(_directives):
            yield from self._sites(source, directive)

    def _sites(self, source: Source, directive: Directive) -> Iterator[Site]:
        rule = "".join(directive.rules)
        if not rule:
            for tool in _ALSO_SILENCED.get(directive.tool, [directive.tool]):
                yield self._site(source, directive, f"{_tool(directive._replace(tool=tool))}:")._replace(covers=True)
        elif self._wanted(directive, rule):
            yield self._site(source, directive, f"{_tool(directive)}:{rule}")
            if directive.extent == FILE:
                closed = directive._replace(extent=BLOCK)
                yield self._site(source, closed, f"{_tool(closed)}:{rule}")._replace(covers=True)

    def _site(self, source: Source, directive: Directive, key: str) -> Site:
        detail = f"{self.noun} {key}" + (f": {directive.detail}" if directive.detail else "")
        if directive.extent == FILE:
            return source.site(key, directive.start, directive.end, "", detail)._replace(fingerprint="")
        code = _silenced(source, directive).removeprefix("export ")  # A definition that moves is often exported.
        return source.site(key, directive.start, directive.end, code, detail)

    def _wanted(self, directive: Directive, rule: str) -> bool:
        """A key in `only` stands for its wider forms too, or widening would be a way out."""
        if not (only := self.settings.get("only")):
            return True
        spellings = [name for tool in (directive.tool, _tool(directive)) for name in (tool, f"{tool}:{rule}")]
        return any(fnmatchcase(name, pattern) for pattern in only for name in spellings)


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
    examples = (Example("", passes={"a.py": "import os  # noqa: F401\n"}, fails={"a.py": "import os  # noqa F401\n"}),)

    def _sites(self, source: Source, directive: Directive) -> Iterator[Site]:
        if not directive.rules and self._wanted(directive, "*"):
            yield self._site(source, directive, _tool(directive))
