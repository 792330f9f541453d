"""The scanner's tree, with the valid TypeScript that its grammar stumbles on respelled."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages import masks
from ratchets.languages.base import ERRORS, of_kinds, parse
from ratchets.languages.ecmascript import lexer

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

Edit = tuple[int, int, str]

_RESPELLINGS = {
    # Variance marks: `<in out A>`.
    r"[<,]\s*(?:const\s+)?(in\s+out|in|out)\s+(?!(?:as|in|of|extends|instanceof|satisfies)\b)[\w$]": " ",
    # `export type * from "x"`.
    r"\bexport\s+(type)\s*\*": " ",
    # An imported type as a type argument, or before one: `f<typeof import("x")>()`, `import("x").Box<A>`.
    r'\btypeof\s+(import\s*\(\s*"+\s*\))': "_",
    r'\b(import\s*\(\s*"+\s*\))(?=(?:\.[\w$]+)+\s*[<>\[,|&])(?!\.(?:then|catch)\b)': "_",
}
"""The first group is filled with the character."""
_SIGNATURE_START = r'[\w$>\])}"]\s*?(?:\n|  )\s*+(?=<)'
_ANGLES = r"=>|[<>;(\[{]"
_LONGEST_PARAMETERS = 5000


class Syntax(NamedTuple):
    root: SgNode
    wanted: list[SgNode]
    errors: list[SgNode]


def analyse(source: Source) -> Syntax:
    """Raises `Unmeasurable` for source that is plainly broken."""
    found = read(source, source.text, lexer.tokens(source).code)
    remark(source, found)
    return found


def read(source: Source, text: str, code: str, *kinds: str) -> Syntax:
    """Parse `text`, whose mask is `code`, and collect the nodes of some kinds in the same pass as the errors."""
    grammar = source.language.grammar or ""
    found = _parsed(text, grammar, kinds)
    if found.errors and grammar != "javascript" and (edits := sorted(_repairs(code))):
        return _parsed(masks.overwritten(text, edits), grammar, kinds)
    return found


def remark(source: Source, found: Syntax) -> None:
    if found.errors:
        line = source.position(found.errors[0].range().start.index)[0]
        source.note = f"the scanner's grammar reports an error on line {line}; the code around it was counted"


def after_signature(code: str, start: int) -> str:
    """What follows `<...>(...)` at `start`: `=>` or `:` if that can be a generic signature, and otherwise nothing."""
    at, angles, marks = start, 0, re.compile(_ANGLES)
    while (mark := marks.search(code, at, start + _LONGEST_PARAMETERS)) and mark[0] != ";":
        at = masks.closed_at(code, mark.start()) if mark[0] in "([{" else mark.end()
        angles += {"<": 1, ">": -1}.get(mark[0], 0)
        if not angles:
            bracket = re.compile(r"\s*\(").match(code, at)
            after = bracket and re.compile(r"\s*(=>|:)").match(code, masks.closed_at(code, bracket.end() - 1))
            return after[1] if after else ""
    return ""


def _parsed(text: str, grammar: str, kinds: tuple[str, ...]) -> Syntax:
    root = parse(text, grammar)
    nodes = root.find_all(any=of_kinds(*kinds) + ERRORS)
    errors = [node for node in nodes if node.kind() not in (*kinds, "program")]
    return Syntax(root, [node for node in nodes if node.kind() in kinds], errors)


def _repairs(code: str) -> Iterator[Edit]:
    """Edits that keep every offset."""
    respelled = {match.span(1): fill for form, fill in _RESPELLINGS.items() for match in re.finditer(form, code)}
    for (start, end), fill in respelled.items():
        yield start, end, fill * (end - start)
    for gap in re.finditer(_SIGNATURE_START, code):
        # A call signature with no semicolon before it. The semicolon goes where it cannot land in a comment.
        if code[gap.end() - 1].isspace() and "\n" in gap[0] and after_signature(code, gap.end()) == ":":
            yield gap.start() + 1, gap.end(), ";" + gap[0][2:]
