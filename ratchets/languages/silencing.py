"""What a file's directives silence: one suppression for each rule, with every block paired with its closer."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.directives import BLOCK, CLOSE, FILE, LINE, OPEN, OPEN_INSIDE, Directive, Lines

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_BLANKS = re.compile(r"\}?\s*")
"""JSX wraps a comment in braces."""


class Suppression(NamedTuple):
    directive: Directive
    rule: str
    """Empty for a blanket one."""
    extent: str
    """`LINE`, `NEXT`, `BLOCK` or `FILE`."""
    reach: Lines | None


class _Opened(NamedTuple):
    position: int
    """In the list of suppressions."""
    last: int
    """The line on which it ends if nothing closes it."""


def suppressions(source: Source) -> list[Suppression]:
    """In order. A comment that says the same thing twice counts once."""
    found: list[Suppression] = []
    seen: set[tuple[str, str, str, int]] = set()
    opened: dict[tuple[str, str], dict[str, list[_Opened]]] = defaultdict(dict)
    for directive in source.language.directives(source):
        if directive.extent == CLOSE:
            _close(source, directive, opened[directive.tool, directive.pair], found)
            continue
        extent, reach = _unclosed(source, directive)
        for rule in directive.rules or ("",):
            identity = (directive.tool, rule, directive.extent, directive.start)
            if identity in seen:
                continue
            seen.add(identity)
            if reach and directive.extent in (OPEN, OPEN_INSIDE):
                opened[directive.tool, directive.pair].setdefault(rule, []).append(_Opened(len(found), reach[1]))
            found.append(Suppression(directive, rule, extent, reach))
    return found


def _unclosed(source: Source, directive: Directive) -> tuple[str, Lines | None]:
    """The extent and the reach, as they are if no closer follows."""
    if directive.extent == OPEN:
        return FILE, _limits(source, directive)
    if directive.extent == OPEN_INSIDE:
        return BLOCK, _limits(source, directive)
    if directive.reach:
        return directive.extent, directive.reach(source, (directive.start, directive.end))
    return directive.extent, None


def _limits(source: Source, directive: Directive) -> Lines:
    """The lines on which an opener or a closer can act: by default, the rest of the file."""
    if directive.reach:
        return directive.reach(source, (directive.start, directive.end))
    return source.line_of(directive.end), len(source.lines)


def _close(source: Source, closer: Directive, opened: dict[str, list[_Opened]], found: list[Suppression]) -> None:
    """A closer in an inner block does not end what was opened outside it."""
    line, (_, last) = source.line_of(closer.start), _limits(source, closer)
    for rule in closer.rules or list(opened):
        pending = opened.get(rule, [])
        while pending and pending[-1].last <= last:
            position, end = pending.pop()
            first, _ = found[position].reach or (line, line)
            found[position] = found[position]._replace(extent=BLOCK, reach=(first, min(line, end)))
        if not pending:
            opened.pop(rule, None)


def silenced_code(source: Source, suppression: Suppression) -> str:
    """The code that a directive trails or, for the forms that stand above it, the next code."""
    directive = suppression.directive
    if suppression.extent == LINE and (code := source.statement_at(directive.start)):
        return code
    following = _past_blanks(source, directive.end)
    return source.statement_at(source.once(_code_after_comments).get(following, following))


def _code_after_comments(source: Source) -> dict[int, int]:
    """For the start of each comment, where the next code starts."""
    starts: dict[int, int] = {}
    for start, end in reversed(source.comments):
        following = _past_blanks(source, end)
        starts[start] = starts.get(following, following)
    return starts


def _past_blanks(source: Source, offset: int) -> int:
    blanks = _BLANKS.match(source.text, offset)
    return blanks.end() if blanks else offset
