"""The stretches of a file that never run, whose failure is swallowed, or that run once for each case."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ratchets.languages.python.assertions import roles
from ratchets.languages.python.assertions.blocks import Block
from ratchets.languages.python.assertions.marks import Marks
from ratchets.languages.python.assertions.module import Module
from ratchets.languages.testing.outcomes import truth
from ratchets.languages.testing.outline import Repeat
from ratchets.languages.testing.tables import Tables
from ratchets.sites import Span

_JUMPS = ("return", "raise", "continue", "break")
_SKIPS = frozenset(("pytest.skip", "pytest.xfail", "pytest.exit", "self.skipTest", "sys.exit"))
_RAISED_SKIP = re.compile(r"\s+[\w.]*(?:SkipTest|skip\.Exception)\b")
_SET_UP = re.compile(r"(?:async)?set_?up_?(?:class|method|function|module|testdata)?", re.IGNORECASE)
_CATCHES_FAILURE = re.compile(r"\b(?:AssertionError|Exception|BaseException|failureException)\b")
_SUPPRESSOR = re.compile(r"\b(?:suppress|raises|assertRaises\w*)\(")
_PASSES_ON = re.compile(r"\b(?:raise|fail|exit|append|set_exception|print_exc|exc_info)\b|[+|]=|= *(?:True|False)\b")
_LOGGED = re.compile(r"\b(?:print|debug|info|warn|warning|error|exception|skip|xfail|skipTest)\(.*")
_ONLY_AS_SCRIPT = re.compile(r"""__name__\s*==\s*["']__main__["']""")


class Repeats:
    def __init__(self, module: Module, checks: list[int]) -> None:
        """`checks` are the starts of the assertions and of the calls of helpers, in order."""
        self._module, self._code, self._checks = module, module.code, checks
        self._exits = sorted([*module.code.places("return"), *module.code.places("break")])
        self._marks = Marks(module)
        self._tables = Tables(module.code, self._marks.skips)

    def find(self) -> list[Repeat]:
        repeats = [*self._after_stops(), *self._marks.repeats(self._tables)]
        for block in self._module.blocks.all:
            if not block.is_scope and self._holds_checks(block) and (times := self._times(block)) != 1:
                repeats.append(Repeat(block.header[1], block.end, times))
            elif block.keyword == "except" and (tried := self._swallowed_by(block)):
                repeats.append(Repeat(*tried.span))
        return repeats + list(self._discarded_by_finally())

    def _discarded_by_finally(self) -> Iterator[Repeat]:
        """A `return` in a `finally` drops whatever the clauses before it raised."""
        for start, _ in self._code.places("return"):
            last = first = self._module.blocks.around(start)
            if last.keyword == "finally":
                while first.previous and first.keyword != "try":
                    first = first.previous
                yield Repeat(first.start, last.start)

    def _holds_checks(self, block: Block) -> bool:
        """A block that defines tests holds their checks too."""
        return bisect_left(self._checks, block.header[1]) < bisect_left(self._checks, block.end)

    def _times(self, block: Block) -> int:
        """How often the body of a clause runs so that a failure in it counts."""
        if block.keyword == "for":
            return self._tables.cases((self._code.find(r"\bin\b", *block.header)[1], block.header[1]))
        if block.keyword == "with":
            return 0 if self._suppresses_failure(block) else 1
        if block.keyword in ("elif", "else") and block.previous and self._is_always_taken(block.previous):
            return 0
        if block.keyword in ("if", "elif", "while") and self._is_never_true(block.header):
            return 0
        return 1

    def _is_never_true(self, condition: Span) -> bool:
        only_as_script = _ONLY_AS_SCRIPT.fullmatch(self._code.text, *self._code.trimmed(*condition))
        return only_as_script is not None or truth(self._code, condition) is False

    def _is_always_taken(self, block: Block) -> bool:
        return block.keyword == "if" and truth(self._code, block.header) is True

    def _suppresses_failure(self, block: Block) -> bool:
        suppressor = _SUPPRESSOR.search(self._code.mask, *block.header)
        brackets = suppressor and self._code.brackets(suppressor.end() - 1)
        return bool(brackets and _CATCHES_FAILURE.search(self._code.mask, *brackets))

    def _swallowed_by(self, handler: Block) -> Block | None:
        """The `try` whose failed assertions an `except` takes silently."""
        if not self._catches_failure(handler) or not self._is_silent(handler):
            return None
        tried = handler.previous
        while tried and tried.keyword == "except":
            if self._catches_failure(tried):
                return None  # That clause comes first.
            tried = tried.previous
        return None if tried is None or self._is_retried(tried) else tried

    def _catches_failure(self, handler: Block) -> bool:
        caught = self._code.masked(handler.header)
        return not caught.strip() or _CATCHES_FAILURE.search(caught) is not None

    def _is_silent(self, handler: Block) -> bool:
        """Whether it neither raises the error nor keeps it, and asserts nothing of its own."""
        error = self._code.masked(handler.header).partition(" as ")[2].strip()
        body = _LOGGED.sub("", self._code.mask[handler.header[1] : handler.end])
        return not (self._holds_checks(handler) or _PASSES_ON.search(body) or error in re.findall(r"\w+", body))

    def _is_retried(self, tried: Block) -> bool:
        """In a loop that a success leaves, the failure is raised after the last attempt."""
        loop = tried.parent
        if loop is None or loop.keyword not in ("for", "while"):
            return False
        return bisect_left(self._exits, (loop.start,)) < bisect_left(self._exits, (loop.end,))

    def _after_stops(self) -> Iterator[Repeat]:
        code, module = self._code, self._module
        for keyword in _JUMPS:
            for start, end in code.places(keyword):
                if keyword == "raise" and _RAISED_SKIP.match(code.mask, end):
                    yield from self._after_skip(start)
                else:
                    yield from self._after_stop(start, leaves_with=keyword != "raise")
        for name, mentions in code.mentions.items():
            if module.full_name(name) in _SKIPS:
                for start, end in mentions:
                    if code.brackets(end) and module.starts_statement(start):
                        yield from self._after_skip(start, leaves_with=name != "sys.exit")

    def _after_stop(self, stop: int, leaves_with: bool) -> Iterator[Repeat]:
        """The rest of each block that a statement is sure to leave. A `with` may catch what is raised."""
        start = self._module.statement_end(stop)
        for block in self._left_by(stop, leaves_with):
            yield Repeat(start, block.end)
            start = block.end

    def _after_skip(self, stop: int, leaves_with: bool = True) -> Iterator[Repeat]:
        """A skip at the top of a module, or in a set-up, also takes the tests that stand before it."""
        yield from self._after_stop(stop, leaves_with)
        outermost = self._left_by(stop, leaves_with)[-1]
        if outermost.keyword == "module" or (outermost.keyword == "def" and self._is_set_up(outermost)):
            yield Repeat(*outermost.scope.span)

    def _left_by(self, stop: int, leaves_with: bool) -> list[Block]:
        """From the innermost block outwards."""
        block = self._module.blocks.around(stop)
        left = [block]
        while block.parent and (self._is_always_taken(block) or (leaves_with and block.keyword == "with")):
            block = block.parent
            left.append(block)
        return left

    def _is_set_up(self, function: Block) -> bool:
        return bool(_SET_UP.fullmatch(function.name)) or roles.is_autouse(self._code, function)
