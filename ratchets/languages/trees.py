"""The scanner's syntax trees: how to get one, and how to read its nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ratchets.errors import PastLimit
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_DEPTH = 3000
"""Of a syntax tree. CPython's compiler gives up near the same depth."""

MAX_MARKS = 800_000
"""Of the punctuation marks, and of the lines, in a text that is parsed. A tree takes up to 400 bytes for each."""
_NO_MARKS = bytes(byte for byte in range(256) if chr(byte).isalnum() or chr(byte) in "_ \t\n" or byte > 127)

ERRORS: list[Any] = [{"kind": "ERROR"}, {"regex": "^$"}]
"""Rules for a grammar's errors: a token that the parser made up has no text. An empty root matches too."""


def is_too_large(text: str, most_marks: int = MAX_MARKS) -> bool:
    if len(text) <= most_marks:
        return False
    marks = text.encode(errors="replace").translate(None, _NO_MARKS)
    return max(len(marks), text.count("\n")) > most_marks


def parse(text: str, grammar: str) -> SgNode:
    """Raises `Unmeasurable` where the tree would not fit in memory."""
    from ast_grep_py import SgRoot

    if is_too_large(text):
        raise PastLimit(f"it needs a parse, and has over {MAX_MARKS:,} punctuation marks; split it or exclude it")
    return SgRoot(text, grammar).root()


def span(node: SgNode) -> Span:
    edit = node.replace("")  # `range()` also counts columns, which takes as long as the line is long.
    return edit.start_pos, edit.end_pos


def of_kinds(*kinds: str) -> list[Any]:
    """The rules that `find_all(any=...)` takes. A kind that the grammar lacks is an error there."""
    return [{"kind": kind} for kind in kinds]


def parent_of(node: SgNode) -> SgNode:
    """The root is its own parent."""
    return node.parent() or node


def items_of(node: SgNode | None) -> list[SgNode]:
    """The named children, less the comments among them. A missing node has none."""
    if node is None:
        return []
    return [child for child in node.named_children() if child.kind() != "comment"]


def field_text(node: SgNode, field: str) -> str:
    """Empty where the node lacks the field."""
    child = node.field(field)
    return child.text() if child else ""


def is_field(parent: SgNode, field: str, node: SgNode) -> bool:
    child = parent.field(field)
    return child is not None and span(child) == span(node)


def shallow(nodes: list[SgNode]) -> list[SgNode]:
    """Refuse nodes that stand very deep, since each step to a parent takes as long as the way from the root."""
    step = max(len(nodes) // 16, 50)
    for sample in nodes[::step] + nodes[-1:]:
        if len(sample.ancestors()) > MAX_DEPTH:
            raise PastLimit(f"it nests more than {MAX_DEPTH} brackets or operators; simplify or exclude it")
    return nodes
