"""The named functions of a file, their calls, and the calls of helpers from other files."""

import posixpath
import re
from collections.abc import Iterator

from ratchets.folders import folder_of
from ratchets.languages.ecmascript.assertions.checks import ASSERTING
from ratchets.languages.ecmascript.assertions.script import WHOLE, Script
from ratchets.languages.masks import closed_at
from ratchets.languages.testing.outline import Call, Imported
from ratchets.sites import Span

_MAX_SCOPES = 100
_LONGEST_HEAD = 40

_DECLARED = re.compile(r"function[\s*]++([\w$]++)")
_ASSIGNED = re.compile(r"\s++([\w$]++)\s*+(?::[^=;\n]{1,200}+)?=\s*+")
_EXPORTED = re.compile(r"(?:module\.)?exports\.([\w$]+)")
_FUNCTION_START = re.compile(r"(?:async\b\s*+)?(?:(function\b[\s*]*+[\w$]*+\s*+)|([\w$]++\s*+=>)|(?=[(<]))")
_MODIFIERS = re.compile(r"(?:\bexport\s+(?:default\s+)?)?(?:\basync\s+)?\Z")
_REMOVES_LISTENER = re.compile(r"\.(?:off|remove(?:Event)?Listener)\([^(),]*,\s*\Z")
_FOR_TESTS = re.compile(r"(?<![a-z])(?:test|spec|e2e)|Test|(?:[hH]elper|support|assert)[^/]*$")
_ENDINGS = (".ts", ".js", ".tsx", ".jsx", ".mts", ".mjs", ".cts", ".cjs")


class Functions:
    def __init__(self, script: Script) -> None:
        self._script, self._code = script, script.code
        self.spans: list[Span] = []
        self.exports: dict[str, list[Span]] = {}
        self._exported: list[Span] = []
        self._by_name: dict[str, dict[Span, Span]] = {}
        """For each name, the function that it stands for in each block that declares it."""
        self._declarations: set[int] = set()
        self._read_declarations()
        self._read_assignments()
        self.calls = [call for name in self._code.mentions for call in self._calls_of(name)]
        called = {call.target for call in self.calls}
        self.only_exported = [function for function in self._exported if function not in called]

    def _read_declarations(self) -> None:
        code = self._code
        for start, _ in code.places("function"):
            declared = _DECLARED.match(code.mask, start)
            modifiers = _MODIFIERS.search(code.mask, max(start - _LONGEST_HEAD, 0), start)
            if not declared or not modifiers or code.follows(modifiers.start(), *"(,=:?[|&!", "=>", "return"):
                continue
            self._declarations.add(declared.start(1))
            if end := self._function_end(start):
                self._add(declared[1], (start, end), modifiers[0])

    def _read_assignments(self) -> None:
        code = self._code
        for start, end in (*code.places("const"), *code.places("let"), *code.places("var")):
            assigned = _ASSIGNED.match(code.mask, end)
            if assigned and (function_end := self._function_end(assigned.end())):
                self._declarations.add(assigned.start(1))
                self._add(assigned[1], (start, function_end), "export" if code.follows(start, "export") else "")
        for name, mentions in code.mentions.items():
            if exported := _EXPORTED.fullmatch(name):
                value = code.assigned_at(mentions[0])
                if value and (function_end := self._function_end(value)):
                    self._add(exported[1], (mentions[0][0], function_end), "export")

    def _add(self, name: str, function: Span, modifiers: str) -> None:
        block = self._script.block_around(function[0])
        self.spans.append(function)
        self._by_name.setdefault(name, {})[block] = function
        if block == self._script.whole:
            self.exports[WHOLE if "default" in modifiers else name] = [function]
        if modifiers.startswith("export"):
            self._exported.append(function)

    def _function_end(self, start: int) -> int:
        """Of the function that starts at an offset. Zero if none does, or if it has no body."""
        code, script = self._code, self._script
        head = _FUNCTION_START.match(code.mask, start)
        if head is None:
            return 0
        at = head.end()
        if not head[2]:
            at = script.after_type_arguments(at) if code.mask.startswith("<", at) else at
            parameters = code.brackets(at) if at else None
            at = self._after_signature(parameters[1], is_arrow=not head[1]) if parameters else 0
        return script.body(at)[1] if at else 0

    def _after_signature(self, at: int, is_arrow: bool) -> int:
        """Where the body starts, given the end of the parameters. A return type may stand between them."""
        code = self._code
        at = code.after_space(at)
        if code.mask.startswith(":", at):
            end = self._script.statement_end(at)
            at = code.find("=>", at, end)[0] if is_arrow else self._body_after_type(at, end)
        if is_arrow:
            return at + 2 if code.mask.startswith("=>", at) else 0
        return at if code.mask.startswith("{", at) else 0

    def _body_after_type(self, at: int, end: int) -> int:
        """The first brace that does not open an object type."""
        code = self._code
        while (brace := code.mask.find("{", at, end)) >= 0:
            if not code.follows(brace, *":<|&,([", "=>", " is"):
                return brace
            at = closed_at(code.mask, brace)
        return end

    def _calls_of(self, name: str) -> Iterator[Call]:
        first, _, member = name.partition(".")
        if first in self._by_name and member in ("", "call", "apply", "bind"):
            yield from self._local_calls(name, self._by_name[first])
        elif first in self._script.imports and (helper := self._imported(first, member)):
            for start, end in self._code.places(name):
                if brackets := self._code.brackets(end):
                    yield Call(start, brackets[1], helper)

    def _local_calls(self, name: str, declared: dict[Span, Span]) -> Iterator[Call]:
        for start, end in self._code.places(name):
            function = self._visible(declared, start)
            if function and self._is_use(start, end):
                brackets = self._code.brackets(end)
                yield Call(start, brackets[1] if brackets else end, function)

    def _is_use(self, start: int, end: int) -> bool:
        """Not its declaration, a key of the same name, or its removal as a listener."""
        if start in self._declarations or (self._code.mask.startswith(":", end) and self._code.follows(start, *"{,")):
            return False
        return not _REMOVES_LISTENER.search(self._code.mask, max(start - _LONGEST_HEAD * 2, 0), start)

    def _visible(self, declared: dict[Span, Span], at: int) -> Span | None:
        block = self._script.block_around(at)
        for _ in range(_MAX_SCOPES):
            if block in declared or block == self._script.whole:
                break
            block = self._script.block_around(block[0])
        return declared.get(block)

    def _imported(self, first: str, member: str) -> Imported | None:
        """The helper that `first` or `first.member` stands for."""
        origin = self._script.imports[first]
        name = member or origin.member
        is_whole_function = not member or (origin.member == WHOLE and "." not in member)
        if not is_whole_function or {name, first} & {"assert", "expect"}:
            return None
        paths = self._paths(origin.module)
        guess = 1 if ASSERTING.match(member or first) else 0
        return Imported(name, paths, guess) if paths else None

    def _paths(self, module: str) -> tuple[str, ...]:
        """The files that a module may be. The code under test is left out, since reading it would only cost time."""
        stem = posixpath.normpath(folder_of(self._script.path) + module)
        if not module.startswith(".") or stem.startswith("..") or not _FOR_TESTS.search(stem):
            return ()
        bare, ending = posixpath.splitext(stem)
        if ending in _ENDINGS:  # TypeScript imports `a.ts` as `a.js`.
            return tuple(dict.fromkeys((stem, bare + ending.replace("j", "t"), f"{bare}.tsx")))
        own = posixpath.splitext(self._script.path)[1]
        files = [stem + ending for ending in dict.fromkeys((own, ".ts", ".js", ".tsx"))]
        return (*files, f"{stem}/index.ts", f"{stem}/index.js")
