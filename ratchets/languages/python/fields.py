"""The text of formatted strings, apart from the code in their fields."""

from collections.abc import Iterator

from ratchets.languages.masks import between
from ratchets.languages.python import strings
from ratchets.languages.trees import parse, span
from ratchets.sites import Span


def without(text: str, string: Span) -> list[Span]:
    """The stretches of a string that are no code. A string inside a field is one of them."""
    start, end = string
    if "{" not in text[start:end] or not strings.is_formatted(text, start):
        return [string]
    prefix = "fr" if "r" in strings.prefix(text, start) else "f"
    shift = start - len(prefix)
    stretches = [(first + shift, last + shift) for first, last in _stretches(prefix + text[start:end]) if first < last]
    return stretches or [string]


def _stretches(literal: str) -> Iterator[Span]:
    """There are none where the grammar cannot read the literal."""
    root = parse(literal, "python")
    if root.find(kind="ERROR"):
        return
    for node in root.find_all(kind="string"):
        _, end = span(node)
        quote = end - len(node.text().lstrip("bBfFrRtTuU"))
        yield from between(quote, end, (span(child) for child in node.children() if child.kind() == "interpolation"))
