"""The assertions of a file that can fail."""

import re
from collections.abc import Collection

from ratchets.languages.ecmascript.assertions.script import WHOLE, Link, Script
from ratchets.languages.testing import outcomes
from ratchets.sites import Span

ASSERTING = re.compile(r"(?:assert|expect)(?:[A-Z_]|$)")
"""How the name of a function that asserts starts."""

_TYPE_CHECKS = re.compile(
    r"expectTypeOf|assertType|attest|expect(?:Not)?(?:Type|Assignable|Deprecated)|expectError|expectNever|Expect"
)
_EXPECT = re.compile(r"(?:[\w$]+\.)?expect(?:\.(?:soft|poll|element))?|expectAsync")
_EXPECT_RECEIVERS = ("expect", "expectAsync", "chai")
_FAILURE = re.compile(r"(?:[\w$.]+\.)?(?:fail|unreachable)")
_OF_CONTEXT = re.compile(
    r"(?:not)?(?:strict|deep|loose)*(?:(?:not)?(?:equals?|same)|has|match|type|like)(?:strict|only|snapshot)?"
    r"|ok|notok|is|not|true|false|truthy|falsy|error|iferror|(?:not)?regex|snapshot|resolves|rejects|resolvematch"
    r"|(?:not|doesnot)?throws?(?:async)?|doesnotmatch",
    re.IGNORECASE,
)
"""The assertions that tap, tape and AVA give a test."""
_ALWAYS_ASSERT = frozenset(("strictEqual", "deepStrictEqual", "notStrictEqual", "notDeepStrictEqual"))
_ASSERT_MODULE = re.compile(r"(?:node:)?assert(?:/strict)?|uvu/assert|power-assert|(?:jsr:)?@std/assert")
_NO_MATCHER = re.compile(r"not|resolves|rejects|to|be|to[A-Z]\w*")
_WANTS_SAME = re.compile(r"toBe|to(?:Strict)?Equal|toMatchObject|toBeCloseTo|to\w+OrEqual|eql?|equals?")
_WANTS_TRUE = frozenset(("toBeTruthy", "toBeTrue", "toBeDefined", "true", "ok", "exist"))
_SHOULD = re.compile(r"(?:^|\.)should(?:\.|$)")


class Checks:
    def __init__(self, script: Script, contexts: Collection[str], helper_calls: Collection[int]) -> None:
        """A call of a helper is left to count as what it holds."""
        self._script, self._code, self._contexts = script, script.code, contexts
        self.assertions: list[Span] = []
        self.type_assertions: list[Span] = []
        self.failures: list[int] = []
        """Where a call such as `fail()` stands, counted or not."""
        for spelled, mentions in self._code.mentions.items():
            name = self._unaliased(spelled)
            if self._asserts(name):
                for start, end in mentions:
                    if start not in helper_calls:
                        self._add(name, start, end)

    def _unaliased(self, name: str) -> str:
        """`eq` is `assert.equal` after `import { equal as eq } from "node:assert"`."""
        first, dot, rest = name.partition(".")
        origin = self._script.imports.get(first)
        if origin is None:
            return name
        if origin.member in ("assert", "expect"):
            return origin.member + dot + rest
        if not _ASSERT_MODULE.fullmatch(origin.module) or origin.member == "AssertionError":
            return name
        return f"assert{dot}{rest}" if origin.member in (WHOLE, "strict") else f"assert.{origin.member}{dot}{rest}"

    def _asserts(self, name: str) -> bool:
        *receivers, last = name.split(".")
        if "assert" in receivers:
            return last[:1].islower()
        if ASSERTING.match(last) or _EXPECT.fullmatch(name) or _TYPE_CHECKS.fullmatch(name) or _SHOULD.search(name):
            return True
        if len(receivers) == 1 and receivers[0] in self._contexts:
            return last == "fail" or _OF_CONTEXT.fullmatch(last) is not None
        return name in _ALWAYS_ASSERT or name in ("fail", "expect.fail", "expect.unreachable")

    def _add(self, name: str, start: int, end: int) -> None:
        links = self._script.chain(name, end)[name.count(".") :]
        head = links[0]
        if not head.calls:
            self._add_uncalled(name, start, end)
        elif self._is_definition(start, head.calls[0]):
            return
        elif _TYPE_CHECKS.fullmatch(name):
            if name != "expectTypeOf" or self._has_matcher(start, links):
                self.type_assertions.append((start, head.calls[0][1]))
        elif len(links) > 1 and links[1].name == "type":  # TSTyche's `expect(x).type.toBe<T>()`.
            self.type_assertions.append((start, head.calls[0][1]))
        elif self._can_fail(name, start, links):
            self.assertions.append((start, head.calls[0][1]))

    def _add_uncalled(self, name: str, start: int, end: int) -> None:
        """Chai's `a.should.be.true`, and the type `Expect<Equal<A, B>>`."""
        if ".should." in name:
            self.assertions.append((start, end))
        elif name == "Expect" and self._code.mask.startswith("<", end):
            self.type_assertions.append((start, self._script.after_type_arguments(end) or end))

    def _is_definition(self, start: int, parameters: Span) -> bool:
        """A method or a function with a name such as `expectLoaded`."""
        code = self._code
        return code.mask.startswith((" {", "{", ": "), parameters[1]) or code.follows(start, "function", "async")

    def _can_fail(self, name: str, start: int, links: list[Link]) -> bool:
        code = self._code
        if _FAILURE.fullmatch(name):
            self.failures.append(start)
            return not code.follows(self._script.block_around(start)[0], "try")
        brackets = links[0].calls[0]
        receiver = name.partition(".")[0]
        is_expect = _EXPECT.fullmatch(name) and (receiver in _EXPECT_RECEIVERS or receiver in self._contexts)
        if is_expect and not self._has_matcher(start, links):
            return False
        end = links[-1].calls[-1][1] if links[-1].calls else brackets[1]
        if outcomes.plainly_depends(code, brackets[0] + 1, end):
            return True
        if is_expect:
            return not self._is_settled(code.items(brackets), links[1:])
        return not outcomes.cannot_fail(code, links[0].name, code.items(brackets))

    def _has_matcher(self, start: int, links: list[Link]) -> bool:
        """`expect(x)` holds nothing until a matcher is called on it, which may be done through a variable."""
        if len(links) == 1:
            return self._code.follows(start, "=", "return")
        return bool(links[-1].calls) or not _NO_MATCHER.fullmatch(links[-1].name)

    def _is_settled(self, subjects: list[Span], matchers: list[Link]) -> bool:
        """Whether the text of `expect(subject).matcher(wanted)` alone gives its outcome."""
        if not subjects or not matchers:
            return False
        code, subject, last = self._code, subjects[0], matchers[-1]
        wanted = code.items(last.calls[0]) if last.calls else []
        if outcomes.is_constant(code, subject):
            return all(outcomes.is_constant(code, argument) for argument in wanted)
        if any(link.name == "not" for link in matchers):
            return False
        if not wanted:
            return last.name in _WANTS_TRUE and outcomes.truth(code, subject) is True
        return self._is_sure_match(subject, last.name, wanted[0])

    def _is_sure_match(self, subject: Span, matcher: str, wanted: Span) -> bool:
        code = self._code
        if matcher == "toBeGreaterThanOrEqual" and code.masked(wanted) == "0":
            return outcomes.is_length(code, subject)
        if not _WANTS_SAME.fullmatch(matcher):
            return False
        if code.masked(wanted) == "true":
            return outcomes.truth(code, subject) is True
        return outcomes.is_same(code, subject, wanted)
