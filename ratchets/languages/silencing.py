"""What a file's directives silence: one suppression for each rule, with every block paired with its closer."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.directives import BLOCK, CLOSE, FILE, LINE, OPEN, OPEN_INSIDE, Directive, Lines

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_BLANKS = r"\}?\s*"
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
    first: int
    last: int
    """The line on which it ends if nothing closes it."""


class _Blocks:
    """The blocks that are open at some point of a file."""

    def __init__(self) -> None:
        self._stacks: dict[tuple[str, str, str | None], list[_Opened]] = defaultdict(list)
        """By tool, pair and rule. Each block also stands under the rule `None`, for closers that name none."""
        self._closed: set[int] = set()

    def open(self, directive: Directive, rule: str, block: _Opened) -> None:
        self._stacks[directive.tool, directive.pair, rule].append(block)
        self._stacks[directive.tool, directive.pair, None].append(block)

    def close(self, closer: Directive, last: int) -> Iterator[_Opened]:
        """What a closer ends that can act up to the line `last`. In an inner block, it ends nothing from outside."""
        for rule in closer.rules or (None,):
            stack = self._stacks[closer.tool, closer.pair, rule]
            while stack and stack[-1].last <= last:
                block = stack.pop()
                if block.position not in self._closed:
                    self._closed.add(block.position)
                    yield block


def suppressions(source: Source, with_reaches: bool = True) -> list[Suppression]:
    """In order. A comment that says the same thing twice counts once.

    Without `with_reaches`, only openers have a reach, since it decides which closer ends them.
    """
    found: list[Suppression] = []
    seen: set[tuple[str, str, str, int]] = set()
    blocks = _Blocks()
    for directive in source.language.directives(source):
        if directive.extent == CLOSE:
            for block in blocks.close(directive, _limits(source, directive)[1]):
                lines = (block.first, min(source.line_of(directive.start), block.last))
                found[block.position] = found[block.position]._replace(extent=BLOCK, reach=lines)
            continue
        extent, reach = _unclosed(source, directive, with_reaches)
        for rule in directive.rules or ("",):
            identity = (directive.tool, rule, directive.extent, directive.start)
            if identity in seen:
                continue
            seen.add(identity)
            if reach and directive.extent in (OPEN, OPEN_INSIDE):
                blocks.open(directive, rule, _Opened(len(found), *reach))
            found.append(Suppression(directive, rule, extent, reach))
    return found


def _unclosed(source: Source, directive: Directive, with_reaches: bool) -> tuple[str, Lines | None]:
    """The extent and the reach, as they are if no closer follows."""
    if directive.extent == OPEN:
        return FILE, _limits(source, directive)
    if directive.extent == OPEN_INSIDE:
        return BLOCK, _limits(source, directive)
    if directive.reach and with_reaches:
        return directive.extent, directive.reach(source, (directive.start, directive.end))
    return directive.extent, None


def _limits(source: Source, directive: Directive) -> Lines:
    """The lines on which an opener or a closer can act: by default, the rest of the file."""
    if directive.reach:
        return directive.reach(source, (directive.start, directive.end))
    return source.line_of(directive.end), source.line_count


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
    blanks = re.compile(_BLANKS).match(source.text, offset)
    return blanks.end() if blanks else offset
