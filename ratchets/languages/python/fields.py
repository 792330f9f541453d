"""The text of formatted strings, apart from the code in their fields."""

from collections.abc import Iterator

from ratchets.languages.base import parse, span
from ratchets.languages.python import lexer
from ratchets.sites import Span


def without(text: str, string: Span) -> Iterator[Span]:
    """The stretches of a string that are no code. A string inside a field is one of them."""
    start, end = string
    if "{" not in text[start:end] or not {"f", "t"}.intersection(lexer.prefix(text, start)):
        yield string
        return
    root = parse("f" + "r" * ("r" in lexer.prefix(text, start)) + text[start:end], "python")
    if root.find(kind="ERROR"):
        yield string
        return
    shift = end - span(root)[1]
    for node in root.find_all(kind="string"):
        first, last = span(node)
        first += len(node.text()) - len(node.text().lstrip("bBfFrRtTuU"))
        fields = (edge for child in node.children() if child.kind() == "interpolation" for edge in span(child))
        edges = [edge + shift for edge in (first, *fields, last)]
        yield from ((a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b)
