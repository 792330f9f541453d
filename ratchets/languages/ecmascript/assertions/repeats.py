"""The stretches of a file that never run, whose failure is swallowed, or that run once for each case."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from ratchets.languages.ecmascript.assertions.script import Script
from ratchets.languages.ecmascript.assertions.suites import Suites
from ratchets.languages.masks import closed_at
from ratchets.languages.testing.outcomes import truth
from ratchets.languages.testing.outline import Repeat
from ratchets.languages.testing.tables import Tables
from ratchets.sites import Span

_JUMPS = ("return", "throw", "break", "continue")
_SKIPS = ("skip", "todo", "fixme")
_CONTEXTS = frozenset(("this", "test", "ctx", "context", "testInfo"))
_NO_VALUE = re.compile(r"[ \t]*+[;\n]")
_NEXT_CASE = r"(?<![.\w$])(?:case\b|default\s*:)"
_FINALLY = re.compile(r"\s*+finally\b")
_CATCH = re.compile(r"\s*+catch\s*+(?:\(\s*([\w$]*)[^()]*\))?\s*+(?=\{)")
_HANDLER = re.compile(r"\(\s*(?:async\s*)?(?:function\s*)?\(?\s*([\w$]*)[^(){}=]*\)?\s*(?:=>|(?=\{))")
_ELSE = re.compile(r"[\s;]*+else\b")
_PASSES_ON = re.compile(r"\b(?:throw|reject|exit|push)\b|\+[+=]|=\s*(?:true|false)\b")
_LOGGED = re.compile(r"\b(?:console|log|logger)\.\w+\(.*|\bvoid\s+\w+")


class Repeats:
    def __init__(self, script: Script, suites: Suites, checks: list[int]) -> None:
        """`checks` are the starts of the assertions and of the calls of helpers, in order."""
        self._script, self._code, self._suites, self._checks = script, script.code, suites, checks
        self._tables = Tables(script.code)
        self._conditional: set[int] = set()
        """The starts of the bodies of `if`, `for` and `while`."""
        self._always_taken: set[int] = set()
        """Those of them whose condition is always true."""
        self._last_rest: dict[Span, Repeat] = {}
        """For each block, the latest stretch found after a stop. Further stops in it need no search."""

    def find(self) -> list[Repeat]:
        repeats = [*self._suites.repeats(), *self._branches(), *self._loops(), *self._each_of()]
        return [*repeats, *self._swallowed(), *self._caught_promises(), *self._after_jumps(), *self._after_skips()]

    def _holds_checks(self, start: int, end: int) -> bool:
        return bisect_left(self._checks, start) < bisect_left(self._checks, end)

    def _headers(self, keyword: str) -> Iterator[Span]:
        for _, end in self._code.places(keyword):
            if header := self._code.brackets(end):
                self._conditional.add(self._code.after_space(header[1]))
                yield header

    def _branches(self) -> Iterator[Repeat]:
        for keyword in ("if", "while"):
            for header in self._headers(keyword):
                outcome = truth(self._code, header)
                if outcome is False:
                    yield Repeat(*self._script.body(header[1]))
                elif outcome and keyword == "if":
                    start, end = self._script.body(header[1])
                    self._always_taken.add(start)
                    if otherwise := _ELSE.match(self._code.mask, end):
                        yield Repeat(*self._script.body(otherwise.end()))

    def _loops(self) -> Iterator[Repeat]:
        for start, end in self._headers("for"):
            after_of = self._code.find(r"\bof\b", start + 1, end - 1)[1]
            if (times := self._tables.cases((after_of, end - 1))) != 1:
                yield Repeat(*self._script.body(end), times)

    def _each_of(self) -> Iterator[Repeat]:
        """`rows.forEach(...)` and `[...].forEach(...)`."""
        code = self._code
        for name, mentions in code.mentions.items():
            if not name.endswith(".forEach"):
                continue
            for start, end in mentions:
                table = self._list_before(start) if name == ".forEach" else (start, end - len(".forEach"))
                callback = code.brackets(end)
                if table and callback and (times := self._tables.cases(table)) != 1:
                    yield Repeat(*callback, times)

    def _list_before(self, at: int) -> Span | None:
        end = self._code.before_space(at)
        if not self._code.mask.endswith("]", 0, end):
            return None
        size = len(self._code.mask)
        start = size - closed_at(self._reversed, size - end)
        is_index = re.match(r"[\w$)\]]", self._code.mask[start - 1 : start]) is not None
        return None if is_index else (start, end)

    @cached_property
    def _reversed(self) -> str:
        return self._code.mask[::-1]

    def _swallowed(self) -> Iterator[Repeat]:
        for _, end in self._code.places("try"):
            tried = self._script.body(end)
            catch = _CATCH.match(self._code.mask, tried[1])
            if catch and self._is_silent(self._script.body(catch.end()), catch[1]) and not self._is_retried(tried):
                yield Repeat(*tried)
            elif last := _FINALLY.match(self._code.mask, self._script.body(catch.end())[1] if catch else tried[1]):
                yield from self._discarded_by_finally(tried[0], self._script.body(last.end()))

    def _discarded_by_finally(self, start: int, block: Span) -> Iterator[Repeat]:
        """A `return` in a `finally` drops whatever was thrown since `start`."""
        returns = self._code.places("return")
        for index in range(bisect_left(returns, (block[0],)), bisect_left(returns, (block[1],))):
            at, _ = returns[index]
            if self._script.block_around(at)[0] == block[0] and self._is_unconditional(at):
                yield Repeat(start, block[0])

    def _is_retried(self, tried: Span) -> bool:
        """In a loop that a success leaves, the failure is thrown after the last attempt."""
        around = self._script.block_around(tried[0])
        return around[0] in self._conditional and bool(re.search(r"\b(?:return|break)\b", self._code.masked(tried)))

    def _caught_promises(self) -> Iterator[Repeat]:
        """`.then(check).catch(() => {})`, and the same after `expect(promise).resolves...`."""
        code = self._code
        if ".catch" not in code.mentions:
            return
        for name, mentions in code.mentions.items():
            if name == "expect" or name.endswith(".then"):
                for start, end in mentions:
                    last = self._script.chain(name, end)[-1]
                    handler = _HANDLER.match(code.mask, *last.calls[0]) if last.name == "catch" and last.calls else None
                    if handler and self._is_silent((handler.end(), last.calls[0][1]), handler[1]):
                        yield Repeat(start, last.calls[0][0])

    def _is_silent(self, handler: Span, error: str | None) -> bool:
        """Whether a handler neither throws the error nor keeps it, and asserts nothing of its own."""
        body = _LOGGED.sub("", self._code.masked(handler))
        return not (self._holds_checks(*handler) or _PASSES_ON.search(body) or error in re.findall(r"[\w$]+", body))

    def _after_jumps(self) -> Iterator[Repeat]:
        mask = self._code.mask
        for keyword in _JUMPS:
            for start, end in self._code.places(keyword):
                if self._is_unconditional(start) and not mask.startswith((":", "("), end):
                    after = end if _NO_VALUE.match(mask, end) else self._script.statement_end(end)
                    yield from self._rest(start, after)

    def _is_unconditional(self, start: int) -> bool:
        """Whether a statement starts here that runs whenever its block gets this far."""
        code = self._code
        if start in self._conditional:
            return start in self._always_taken
        before = code.before_space(start)
        if before == 0 or code.mask[before - 1] in "{};":
            return True
        return "\n" in code.mask[before:start] and not code.follows(start, "else", "=>", *"=&|?:,(")

    def _rest(self, stop: int, after: int) -> Iterator[Repeat]:
        """The rest of each block that a statement is sure to leave. In a `switch`, that is up to the next case."""
        block = self._script.block_around(stop)
        earlier = self._last_rest.get(block)
        if earlier and earlier.start <= stop < earlier.end:
            return
        if self._holds_checks(after, block[1]):
            self._last_rest[block] = Repeat(after, self._code.find(_NEXT_CASE, after, block[1])[0])
            yield self._last_rest[block]
        while block[0] in self._always_taken:
            after, block = block[1] + 1, self._script.block_around(block[0])
            yield Repeat(after, block[1])

    def _after_skips(self) -> Iterator[Repeat]:
        """`pending()`, `this.skip()` and their like. In a hook, one takes the whole suite."""
        code = self._code
        for name, mentions in code.mentions.items():
            if not self._skips(name):
                continue
            for start, end in mentions:
                brackets = code.brackets(end)
                statement = code.before_space(start) - len("return") if code.follows(start, "return") else start
                if brackets and self._is_unconditional(statement) and self._always_skips(brackets):
                    yield from self._rest(start, brackets[1])
                    yield from self._suite_of_hook(start)

    def _skips(self, name: str) -> bool:
        receiver, _, last = name.rpartition(".")
        if name == "test.fail":  # Playwright then expects the test to fail.
            return True
        if name == "pending":
            return not re.search(r"\b(?:const|let|var|function)\s+pending\b", self._code.mask)
        return last in _SKIPS and (receiver in _CONTEXTS or (receiver or last) in self._suites.contexts)

    def _always_skips(self, brackets: Span) -> bool:
        """With no condition, or a true one. A title and a callback declare a skipped test instead."""
        code = self._code
        arguments = code.items(brackets)
        if not arguments:
            return True
        if code.mask[arguments[0][0]] == '"':
            return len(arguments) == 1
        return code.masked(arguments[0]) == "true"

    def _suite_of_hook(self, stop: int) -> Iterator[Repeat]:
        script = self._script
        index = bisect_left(self._suites.declared, (stop,))
        hook = self._suites.declared[index - 1] if index else None
        if hook and hook.role == "hook" and stop < hook.end:
            suite = script.block_around(hook.start)
            if script.block_around(script.block_around(stop)[0]) == suite:
                yield Repeat(max(suite[0], 0), suite[1])
