"""LibCST, the authority on Python. It is a hundred times slower than the scanner, so it is asked rarely."""

from __future__ import annotations

import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider, QualifiedNameSource, ScopeProvider

from ratchets.errors import Unmeasurable
from ratchets.languages.base import MAX_DEPTH
from ratchets.languages.python import lexer
from ratchets.sites import Span

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from ratchets.languages.source import Source

    T = TypeVar("T")

_STACK_BYTES, _RECURSION = 255 * 2**20, 10 * MAX_DEPTH
_TOO_DEEP = f"it nests more than {lexer.MAX_NESTING} brackets or {MAX_DEPTH} operators; simplify or exclude it"
_LAZY = re.compile(r"((?:^|[;:])[ \t]*)lazy([ \t]+)(import|from)\b", re.MULTILINE)


class Meaning(NamedTuple):
    """What a name refers to at one place."""

    imported: frozenset[str]
    """Dotted names; built-ins stand in `builtins`."""
    local: bool


class Opinion:
    """LibCST's reading of one file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        _refuse_deep_nesting(source.once(lexer.tokens).skeleton)
        # LibCST binds no name for a lazy import, so it gets the plain one, of the same length.
        self._text = _LAZY.sub(r"\1\3\2    ", source.text)
        try:
            self._wrapper = MetadataWrapper(_deeply(lambda: cst.parse_module(self._text)), unsafe_skip_copy=True)
        except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError) as error:
            line = min(getattr(error, "raw_line", 1), len(source.lines))
            cause = re.sub(
                r"^parser error: error at \S+ |^tokenizer error: ", "", getattr(error, "message", str(error))
            )
            raise Unmeasurable(f"it is not valid Python ({cause[:80]}); fix it or exclude it", line) from error
        self._positions = _deeply(lambda: self._wrapper.resolve(PositionProvider))

    @cached_property
    def flat_text(self) -> str:
        """The simple statements and the expressions of compound ones, at their own offsets, on one logical line."""
        spans, pending = [], list[cst.CSTNode]([self._wrapper.module])
        while pending:
            node = pending.pop()
            if isinstance(node, cst.BaseSmallStatement | cst.BaseExpression) and not isinstance(node, cst.TypeAlias):
                spans.append(self._span(node))
            else:
                pending += node.children
        found = self._source.once(lexer.tokens)
        text = list(re.sub(r"\\?\n", lambda match: " " * len(match[0]), self._text))
        for start, end in found.strings:
            text[start:end] = self._text[start:end]
        for start, end in found.comments:
            text[start:end] = " " * (end - start)
        flat = [" "] * (len(text) + 1)
        for start, end in spans:
            flat[start : end + 1] = [*text[start:end], ";"]
        return "".join(flat)

    def meaning(self, offset: int) -> Meaning:
        """Of the name that starts at this offset."""
        node = self._names.get(offset)
        scope = self._scopes.get(node) if node else None
        if not node or not scope:
            return Meaning(frozenset(), True)
        found = scope.get_qualified_names_for(node)
        imported = {name.name for name in found if name.source != QualifiedNameSource.LOCAL}
        return Meaning(frozenset(imported), any(name.source == QualifiedNameSource.LOCAL for name in found))

    @cached_property
    def _names(self) -> dict[int, cst.Name]:
        return {self._span(node)[0]: node for node in self._positions if isinstance(node, cst.Name)}

    @cached_property
    def _scopes(self) -> dict[cst.CSTNode, cst.metadata.Scope | None]:
        return dict(_deeply(lambda: self._wrapper.resolve(ScopeProvider)))

    def _span(self, node: cst.CSTNode) -> Span:
        extent, starts = self._positions[node], self._source.line_starts
        return starts[extent.start.line - 1] + extent.start.column, starts[extent.end.line - 1] + extent.end.column


def consult(source: Source) -> Opinion:
    return Opinion(source)


def _refuse_deep_nesting(skeleton: str) -> None:
    """LibCST's native parser would overflow its stack, which no handler can catch."""
    chains = [0]
    for mark in re.findall(
        r"[-+*/%&|^@~.,\n()\[\]{}]|\b(?:and|or|not|if|lambda|await)\b|<<|>>", skeleton.replace("\\\n", "")
    ):
        if mark in "([{":
            chains[-1] += 1
            chains.append(chains[-1])
        elif mark in ")]}":
            del chains[max(len(chains) - 1, 1) :]
        elif mark == "," or (mark == "\n" and len(chains) == 1):
            chains[-1] = chains[-2] if len(chains) > 1 else 0
        elif mark != "\n":
            chains[-1] += 1
        if len(chains) > lexer.MAX_NESTING + 1 or chains[-1] > MAX_DEPTH:
            raise Unmeasurable(_TOO_DEEP)


def _deeply(work: Callable[[], T]) -> T:
    """Run with room for LibCST's recursion: a chain of a few hundred operators passes Python's default limit."""
    limit, stack = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(max(limit, _RECURSION))
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(work).result()
    except RecursionError as error:
        raise Unmeasurable(_TOO_DEEP) from error
    finally:
        sys.setrecursionlimit(limit)
        threading.stack_size(stack)
