"""LibCST, the authority on Python. It is a hundred times slower than the scanner, so it is asked rarely."""

from __future__ import annotations

import re
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider, QualifiedNameSource, ScopeProvider

from ratchets.errors import Unmeasurable
from ratchets.languages.masks import LITERAL
from ratchets.languages.python import lexer
from ratchets.languages.python.strings import MAX_NESTING
from ratchets.languages.trees import MAX_DEPTH, is_too_large
from ratchets.sites import Span

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    from ratchets.languages.source import Source

    T = TypeVar("T")

_STACK_BYTES, _RECURSION = 255 * 2**20, 10 * MAX_DEPTH
_TOO_DEEP = f"it nests more than {MAX_NESTING} brackets or {MAX_DEPTH} operators; simplify or exclude it"
_MAX_MARKS = 120_000
"""LibCST takes up to 2,700 bytes for each punctuation mark."""
_TOO_LARGE = f"it needs a closer look, and has over {_MAX_MARKS:,} punctuation marks; fix it, split it or exclude it"
_LAZY = re.compile(r"((?:^|[;:])[ \t]*)lazy([ \t]+)(import|from)\b", re.MULTILINE)
_NESTING_MARK = re.compile(r"[-+*/%&|^@~.,\n()\[\]{}]|\b(?:and|or|not|if|lambda|await)\b|<<|>>")
_PARSER_TALK = re.compile(r"^(?:parser|tokenizer) error: (?:error at \S+ )?| at byte range \d+\.\.\d+|\.$")
_LONGEST_CAUSE = 80


class Meaning(NamedTuple):
    """What a name refers to at one place."""

    imported: frozenset[str]
    """Dotted names; built-ins stand in `builtins`."""
    local: bool


class Opinion:
    """LibCST's reading of one file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        code = source.once(lexer.tokens).code
        if is_too_large(code.replace(LITERAL, ""), _MAX_MARKS):
            raise Unmeasurable(_TOO_LARGE)
        _refuse_deep_nesting(code)
        # LibCST binds no name for a lazy import, so it gets the plain one, of the same length.
        self._text = _LAZY.sub(r"\1\3\2    ", source.text)
        try:
            self._wrapper = MetadataWrapper(_deeply(lambda: cst.parse_module(self._text)), unsafe_skip_copy=True)
        except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError) as error:
            line = min(getattr(error, "raw_line", 1), source.line_count)
            raise Unmeasurable(f"it is not valid Python ({_cause(error)}); fix it or exclude it", line) from error
        self._positions = _deeply(lambda: self._wrapper.resolve(PositionProvider))

    @cached_property
    def flat_text(self) -> str:
        """The simple statements and the expressions of compound ones, at their own offsets, on one logical line."""
        found = self._source.once(lexer.tokens)
        text = list(re.sub(r"\\?\n", lambda match: " " * len(match[0]), self._text))
        for start, end in found.strings:
            text[start:end] = self._text[start:end]
        for start, end in found.comments:
            text[start:end] = " " * (end - start)
        flat = [" "] * (len(text) + 1)
        for start, end in self._simple_parts():
            flat[start : end + 1] = [*text[start:end], ";"]
        return "".join(flat)

    def _simple_parts(self) -> Iterator[Span]:
        pending: list[cst.CSTNode] = [self._wrapper.module]
        while pending:
            node = pending.pop()
            if isinstance(node, cst.BaseSmallStatement | cst.BaseExpression) and not isinstance(node, cst.TypeAlias):
                yield self._span(node)
            else:
                pending += node.children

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


def _cause(error: Exception) -> str:
    """LibCST's words, without its offsets and the names of its parts."""
    words = _PARSER_TALK.sub("", getattr(error, "message", str(error)))
    return textwrap.shorten(words[:1].lower() + words[1:], _LONGEST_CAUSE, placeholder="...")


def _refuse_deep_nesting(code: str) -> None:
    """LibCST's native parser would overflow its stack, which no handler can catch."""
    at_brackets: list[int] = []  # The depth of the tree at each open bracket.
    depth = 0
    for mark in _NESTING_MARK.findall(code.replace("\\\n", "")):
        if mark in ")]}":
            depth = at_brackets.pop() if at_brackets else depth
        elif mark in ",\n":
            depth = _depth_after(mark, depth, at_brackets)
        else:
            depth += 1
            if mark in "([{":
                at_brackets.append(depth)
        if len(at_brackets) > MAX_NESTING or depth > MAX_DEPTH:
            raise Unmeasurable(_TOO_DEEP)


def _depth_after(separator: str, depth: int, at_brackets: list[int]) -> int:
    """A comma ends a chain of operators, and so does a line break outside brackets."""
    if not at_brackets:
        return 0
    return at_brackets[-1] if separator == "," else depth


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
