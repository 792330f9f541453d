"""The calls that declare tests, suites and hooks, and which of them are skipped."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ratchets.languages.ecmascript.assertions.script import Link, Script
from ratchets.languages.masks import outside
from ratchets.languages.testing.outcomes import truth
from ratchets.languages.testing.outline import Repeat
from ratchets.languages.testing.tables import Tables
from ratchets.sites import Span

_HOOKS = frozenset(("before", "beforeAll", "beforeEach", "after", "afterAll", "afterEach"))
_SUITES = frozenset(("describe", "suite", "context"))
_TESTS = frozenset(("it", "test", "specify"))
_PREFIXED = {f"{letter}{name}": name for letter in "xf" for name in (*_SUITES, *_TESTS)}
_DECLARING = {*_HOOKS, *_SUITES, *_TESTS, *_PREFIXED}
_SKIPPING = frozenset(("skip", "todo", "fixme", "failing", "fails", "fail", "ignore"))
_SKIPS_WHEN = {"skipIf": True, "todoIf": True, "runIf": False, "if": False}
_MODIFIERS = {"only", "each", "for", "concurrent", "sequential", "serial", "parallel", "shuffle", "step"}
_KNOWN_LINKS = {*_DECLARING, *_SKIPPING, *_SKIPS_WHEN, *_MODIFIERS}
_OPTION = re.compile(r"(skip|todo|fails|ignore|only)\s*:")
_CALLBACK = re.compile(r"(?:async\b\s*)?(?:function\b[\s\w$]*)?(?:\(\s*(\{[^{}]*\}|[\w$]*)|([\w$]+)\s*=>)")
_ALIAS = re.compile(r"(?:const|let|var)\s+([\w$]+)\s*=\s*\Z")
_LONGEST_DECLARATION = 100


class Declared(NamedTuple):
    """A test, a suite or a hook."""

    start: int
    end: int
    role: str
    """`test`, `suite` or `hook`."""
    times: int
    is_only: bool


class Suites:
    def __init__(self, script: Script) -> None:
        self._script, self._code = script, script.code
        self._tables = Tables(script.code)
        self.contexts = {"t"}
        """The names that callbacks give to their first parameter, or take from it."""
        self.declared: list[Declared] = []
        self._aliases: dict[str, str] = {}
        for name in self._code.mentions:
            self._read(name, self._unaliased(name))
        for name in self._code.mentions:
            first, dot, rest = name.partition(".")
            if first in self._aliases:
                self._read(name, self._aliases[first] + dot + rest)
        self.declared.sort()

    def has_own_tests(self, functions: list[Span]) -> bool:
        """Whether it declares tests as it loads, and not only in functions for other files."""
        tests = [(test.start, test.end) for test in self.declared if test.role != "hook"]
        return any(outside(tests, functions))

    def repeats(self) -> Iterator[Repeat]:
        left_out = self._left_out()
        for test in self.declared:
            times = 0 if (test.start, test.end) in left_out else test.times
            if times != 1:
                yield Repeat(test.start, test.end, times)

    def _left_out(self) -> set[Span]:
        """With an `.only` in the file, a test or a suite runs only if it is inside one or holds one."""
        chosen = [(test.start, test.end) for test in self.declared if test.is_only and test.times]
        if not chosen:
            return set()
        starts = [start for start, _ in chosen]
        others = outside([(test.start, test.end) for test in self.declared if test.role != "hook"], chosen)
        return {(start, end) for start, end in others if bisect_left(starts, start) == bisect_left(starts, end)}

    def _unaliased(self, name: str) -> str:
        """The name as it would be with the runner's own globals: `t.test`, `Deno.test` and `myTest` are `test`."""
        first, dot, rest = name.partition(".")
        origin = self._script.imports.get(first)
        if origin and origin.member in _DECLARING:
            return origin.member + dot + rest
        if first in ("t", "Deno", "QUnit", "tap") and rest:
            return rest if rest.partition(".")[0] in _DECLARING else f"test.{rest}"
        if rest.partition(".")[0] in ("skip", "only", "fixme") and first.endswith("Test"):
            return f"test.{rest}"
        return name

    def _read(self, spelled: str, name: str) -> None:
        first, *rest = name.split(".")
        if first not in _DECLARING or not _KNOWN_LINKS.issuperset(rest):
            return
        for start, end in self._code.places(spelled):
            links = self._script.chain(name, end)
            if any(link.calls for link in links):
                self._declare(start, links)
            elif self._script.statement_end(end) <= self._code.after_space(end):
                alias = _ALIAS.search(self._code.mask, max(start - _LONGEST_DECLARATION, 0), start)
                if alias:
                    self._aliases[alias[1]] = name

    def _declare(self, start: int, links: list[Link]) -> None:
        while links and (links[-1].name not in _KNOWN_LINKS or not links[-1].calls):
            links = links[:-1]  # Such as Mocha's `.timeout(500)`.
        if not links:
            return
        brackets = links[-1].calls[-1]
        arguments = self._code.items(brackets)
        if not self._has_callback(arguments):
            return
        names = {_PREFIXED.get(link.name, link.name) for link in links} | self._options(arguments)
        is_skipped = links[0].name.startswith("x") or not names.isdisjoint(_SKIPPING)
        is_only = links[0].name.startswith("f") or "only" in names
        times = 0 if is_skipped else self._times(links)
        self.declared.append(Declared(start, brackets[1], _role(names), times, is_only))

    def _has_callback(self, arguments: list[Span]) -> bool:
        """It also notes the names of the callback's context."""
        code = self._code
        for start, end in reversed(arguments):
            callback = _CALLBACK.match(code.mask, start, end)
            if callback:
                self.contexts.update(re.findall(r"[\w$]+", callback[1] or callback[2] or ""))
                return True
        return len(arguments) > 1 and code.mask[arguments[0][0]] == '"' and code.mask[arguments[-1][0]] != '"'

    def _options(self, arguments: list[Span]) -> set[str]:
        """The keys that are set in `test("title", { skip: true }, run)`."""
        code, found = self._code, set()
        for argument in arguments:
            if code.mask[argument[0]] != "{":
                continue
            for start, end in code.items(argument):
                option = _OPTION.match(code.mask, start, end)
                if option and truth(code, (option.end(), end)):
                    found.add(option[1])
        return found

    def _times(self, links: list[Link]) -> int:
        code, times = self._code, 1
        for link in links:
            if not link.calls:
                continue
            start, end = link.calls[0]
            if link.name in _SKIPS_WHEN and truth(code, (start, end)) is _SKIPS_WHEN[link.name]:
                return 0
            if link.name in ("each", "for") and code.mask[start] == '"':
                rows = [line for line in code.text[start:end].split("\n") if "${" in line]
                times = len(rows)
            elif link.name in ("each", "for"):
                times = self._tables.cases((start + 1, end - 1))
        return times


def _role(names: set[str]) -> str:
    if names & _HOOKS:
        return "hook"
    return "suite" if names & _SUITES else "test"
