"""Functions with their complexity, as ESLint counts it. Only the statements that may hold a large one are parsed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchets.languages.ecmascript import lexer, syntax
from ratchets.languages.ecmascript.functions import reading, statements
from ratchets.languages.ecmascript.functions.reading import Scope
from ratchets.languages.functions import Function, filled_lines, nested_name
from ratchets.languages.source import Source
from ratchets.sites import Span

_MAY_BE_FUNCTION = re.compile(r"=>|\)\s*+[:{]|class\b")
_MAY_BRANCH = re.compile(r"if\b|for\b|while\b|case\b|catch\b|&&|\|\||\?\??(?![:,)])|=(?![=>])(?<![=!<+*|&?-]=)")
"""Each branch has one of these. The `=` may be that of a default value."""
_DECLARATION = re.compile(r"(?:const|let|var) [\w$]++ =(?![=>])")
"""Its `=` is no branch."""


class _Open(NamedTuple):
    """A scope whose end is not yet reached."""

    scope: Scope
    names: tuple[str, ...]
    branches: list[int]


def find(source: Source, least_lines: int, least_complexity: int) -> list[Function]:
    """In order. Raises `Unmeasurable` for source that is plainly broken."""
    code = lexer.tokens(source).code
    functions: list[Function] = []
    for start, end in source.once(_with_functions):
        if _may_have_lines(source, start, end, least_lines) and _may_have_complexity(code[start:end], least_complexity):
            functions += _in_statement(source, code, start, end)
    return sorted(functions, key=lambda function: function.start)


def _with_functions(source: Source) -> list[Span]:
    """The top-level statements that may hold a function."""
    code = lexer.tokens(source).code
    return [span for span in statements.split(code, 0, len(code)) if _MAY_BE_FUNCTION.search(code, *span)]


def _may_have_lines(source: Source, start: int, end: int, lines: int) -> bool:
    if lines <= 1:
        return True
    if source.text.count("\n", start, end) + 1 < lines:
        return False
    return filled_lines(source.code(start, end)) >= lines


def _may_have_complexity(code: str, complexity: int) -> bool:
    if complexity <= 1:
        return True
    return 1 + len(_MAY_BRANCH.findall(code)) - len(_DECLARATION.findall(code)) >= complexity


def _in_statement(source: Source, code: str, start: int, end: int) -> Iterator[Function]:
    scopes: list[Scope] = []
    branches: list[int] = []
    for part in statements.parts(source.text, code, start, end):
        found = reading.read(part.text, part.code, source.language.grammar or "")
        scopes += [scope._replace(start=part.start + scope.start, end=part.start + scope.end) for scope in found.scopes]
        branches += [part.start + branch for branch in found.branches]
        if found.error is not None:
            syntax.note_error(source, part.start + found.error)
    return _functions(scopes, branches)


def _functions(scopes: list[Scope], branches: list[int]) -> Iterator[Function]:
    """A branch counts for the innermost function around it, and for no other."""
    waiting = sorted(branches, reverse=True)
    opened: list[_Open] = []
    for scope in sorted(scopes, key=_outer_first):
        yield from _closed_before(scope.start, opened, waiting)
        names = opened[-1].names if opened else ()
        if scope.name:
            names = nested_name(names, scope.name)
        if scope.sort == reading.NAMESPACE and opened:
            opened.append(_Open(scope, names, opened[-1].branches))
        else:
            opened.append(_Open(scope, names, []))
    if opened:
        yield from _closed_before(opened[0].scope.end, opened, waiting)


def _outer_first(scope: Scope) -> tuple[int, int, bool]:
    """A field's initializer stands around the arrow function that is all of it."""
    return scope.start, -scope.end, scope.sort != reading.INITIALIZER


def _closed_before(offset: int, opened: list[_Open], waiting: list[int]) -> Iterator[Function]:
    """Hand out the branches before an offset, and give the functions that end there or earlier."""
    while opened:
        scope, names, branches = opened[-1]
        while waiting and waiting[-1] < min(offset, scope.end):
            branches.append(waiting.pop())
        if scope.end > offset:
            return
        opened.pop()
        if scope.sort == reading.FUNCTION:
            yield Function(names, scope.start - scope.lead, scope.end, 1 + len(branches))
        elif scope.sort == reading.INITIALIZER and branches:
            yield Function(names, scope.start, scope.end, 1 + len(branches), is_initializer=True)
    while waiting and waiting[-1] < offset:
        waiting.pop()
