"""The scanner's tree, with the valid TypeScript that its grammar stumbles on respelled."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages import masks
from ratchets.languages.ecmascript import lexer
from ratchets.languages.trees import ERRORS, of_kinds, parse, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_RESPELLINGS = {
    # Variance marks: `<in out A>`.
    r"[<,]\s*(?:const\s+)?(in\s+out|in|out)\s+(?!(?:as|in|of|extends|instanceof|satisfies)\b)[\w$]": " ",
    # `export type * from "x"`.
    r"export\s+(type)\s*\*": " ",
    # An imported type as a type argument, or before one: `f<typeof import("x")>()`, `import("x").Box<A>`.
    r'typeof\s+(import\s*\(\s*"+\s*\))': "_",
    r'(import\s*\(\s*"+\s*\))(?=(?:\.[\w$]+)+\s*[<>\[,|&])(?!\.(?:then|catch)\b)': "_",
}
"""The first group is filled with the character."""
_SIGNATURE_START = r'[\w$>\])}"](?<!=>)\s++(?=<)'
_IN_ANGLES = re.compile(r"=>|[<>;(\[{]")
_ANGLES = {"<": 1, ">": -1}
_PARAMETERS, _AFTER_PARAMETERS = re.compile(r"\s*\("), re.compile(r"\s*(=>|:|\{)")
_LONGEST_PARAMETERS = 20_000


class Syntax(NamedTuple):
    root: SgNode
    wanted: list[SgNode]
    errors: list[SgNode]


def analyse(source: Source) -> Syntax:
    """Raises `Unmeasurable` for source that is plainly broken."""
    found = repaired(source.text, lexer.tokens(source).code, source.language.grammar or "")
    remark(source, found)
    return found


def repaired(text: str, code: str, grammar: str, kinds: tuple[str, ...] = ()) -> Syntax:
    """Parse `text`, whose mask is `code`, and again if there are errors that respelling may mend."""
    found = parsed(text, grammar, kinds)
    if found.errors and grammar != "javascript" and (edits := sorted(_repairs(text, code))):
        return parsed(masks.overwritten(text, edits), grammar, kinds)
    return found


def remark(source: Source, found: Syntax) -> None:
    """Mark the file in the report if its tree has errors."""
    if found.errors:
        start, _ = span(found.errors[0])
        source.has_doubtful_tree = True
        note_error(source, start)


def note_error(source: Source, offset: int) -> None:
    line = source.line_of(offset)
    source.note = f"the scanner's grammar reports an error on line {line}; the code around it was counted"


def parameters_after(code: str, start: int) -> int:
    """The offset of the round bracket in a `<...>(` at `start`. Zero if that is not what stands there."""
    at, angles = start, 0
    while (mark := _IN_ANGLES.search(code, at, start + _LONGEST_PARAMETERS)) and mark[0] != ";":
        at = masks.closed_at(code, mark.start()) if mark[0] in "([{" else mark.end()
        angles += _ANGLES.get(mark[0], 0)
        if not angles:
            bracket = _PARAMETERS.match(code, at)
            return bracket.end() - 1 if bracket else 0
    return 0


def after_parameters(code: str, bracket: int) -> str:
    """The `=>`, `:` or `{` that follows the parameters, if one does."""
    if not bracket:
        return ""
    after = _AFTER_PARAMETERS.match(code, masks.closed_at(code, bracket))
    return after[1] if after else ""


def parsed(text: str, grammar: str, kinds: tuple[str, ...]) -> Syntax:
    """The nodes of some kinds are collected in the same pass as the errors."""
    root = parse(text, grammar)
    nodes = root.find_all(any=of_kinds(*kinds) + ERRORS)
    errors = [node for node in nodes if node.kind() not in (*kinds, "program")]
    return Syntax(root, [node for node in nodes if node.kind() in kinds], errors)


def _repairs(text: str, code: str) -> Iterator[masks.Edit]:
    """Edits that keep every offset."""
    respelled = {match.span(1): fill for form, fill in _RESPELLINGS.items() for match in re.finditer(form, code)}
    for (start, end), fill in respelled.items():
        yield start, end, fill * (end - start)
    for escape in re.finditer(r"\\.", text):  # The grammar allows none in a template literal type.
        if escape[0][1] in "`$" and code[escape.start()] == masks.LITERAL:
            yield *escape.span(), "__"
    for gap in re.finditer(_SIGNATURE_START, code):  # A call signature with no semicolon before it.
        if "\n" in gap[0] and after_parameters(code, parameters_after(code, gap.end())) == ":":
            yield gap.start() + 1, gap.end(), ";" + gap[0][2:]
