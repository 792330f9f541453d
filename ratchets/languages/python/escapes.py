"""Uses of `typing.Any`: in code, in quoted types and in type comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages import abridging
from ratchets.languages.base import Named
from ratchets.languages.masks import closed_at
from ratchets.languages.python import bindings, cuts, lexer, names, nodes, quoted, variables
from ratchets.languages.python.spellings import mentions
from ratchets.languages.trees import parent_of, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_ANY = ("typing.Any", "typing_extensions.Any")
_TYPE_COMMENT = re.compile(r"#\s*+type:(?!\s*+ignore\b)(?P<type>[^#]*+)")
_PROSE = re.compile(r"\w\s+\w")
"""No type has two words in a row."""
_VALUES = r"(?P<values>Literal|Annotated)\s*+\["


def find(source: Source) -> list[Span]:
    if not mentions(source, "Any") or not re.search(r"typing(?:_extensions)?\b", source.text):
        return []
    return [(start, end) for _, start, end in abridging.find(source, {"Any", "typing"}, _uses, cuts.find)]


def _uses(source: Source) -> list[Named]:
    spellings = bindings.spellings(source, _ANY)
    pending = [use.node for use in names.find(source, _ANY)]
    found = set()
    while pending:
        node = pending.pop()
        if not _is_compared(node):
            found.add(nodes.extent(node))
        alias = _alias_of(source, node)
        if alias and alias not in spellings:
            spellings.add(alias)
            pending += _module_reads(source, alias)
    return [Named("Any", *place) for place in sorted(found.union(_in_written_types(source, spellings)))]


def _is_compared(node: SgNode) -> bool:
    """As in `kind is Any` and `kind in (Any, object)`, which give nothing that type."""
    _, parent = nodes.outermost(node)
    if parent.kind() in ("tuple", "list", "set"):
        parent = parent_of(parent)
    return parent.kind() == "comparison_operator"


def _alias_of(source: Source, value: SgNode) -> str | None:
    """The name in the module's `Name = value` or `type Name = value`, where nothing else gives it a meaning."""
    node, statement = nodes.outermost(value)
    if statement.kind() == "type":
        node, statement = statement, parent_of(statement)
    if statement.kind() not in ("assignment", "type_alias_statement"):
        return None
    target, right = statement.field("left"), statement.field("right")
    if not target or not right or span(right) != span(node):
        return None
    name = nodes.name_of(target)
    return name if name.isidentifier() and _is_only_binding(source, name, statement) else None


def _is_only_binding(source: Source, name: str, statement: SgNode) -> bool:
    """Not so where `Any` only stands in at run time: `try: from big import Model`, `except: Model = Any`."""
    if any(up.kind() in ("function_definition", "class_definition") for up in statement.ancestors()):
        return False
    if any(binding.local == name for binding in bindings.holding(source, [name])):
        return False
    return len(variables.binders(source, name).get(span(nodes.scope_of(statement)), [])) == 1


def _module_reads(source: Source, name: str) -> Iterator[SgNode]:
    binding = variables.binders(source, name).keys()
    for node in filter(nodes.is_read, variables.identifiers(source, name)):
        functions = nodes.scopes_around(node)[:-1]
        if binding.isdisjoint(functions):
            yield node


def _in_written_types(source: Source, spellings: set[str]) -> Iterator[Span]:
    """In the types that are text to the grammar: those in quotes, and those in comments."""
    if not spellings:
        return
    words = "|".join(map(re.escape, sorted(spellings)))
    spelled = re.compile(rf"(?<![\w.])(?:{words})(?![\w.])")
    text, tokens = source.text, source.once(lexer.tokens)
    types = _type_comments(text, tokens.comments)
    if any(spelled.search(text, start, end) for start, end in tokens.each_string()):
        types += quoted.types(source, holding=words)
    for start, end in types:
        written = _without_values(text[start:end])
        yield from ((start + match.start(), start + match.end()) for match in spelled.finditer(written))


def _type_comments(text: str, comments: list[Span]) -> list[Span]:
    matches = (_TYPE_COMMENT.match(text, start, end) for start, end in comments)
    return [match.span("type") for match in matches if match and not _PROSE.search(match["type"])]


def _without_values(written: str) -> str:
    """With spaces for the strings that are no types: those from a `Literal[` or an `Annotated[` to its end."""
    kept = ""
    while opener := re.compile(_VALUES).search(written, len(kept)):
        end = closed_at(written, opener.end() - 1)
        inner = re.sub(r"""(["']).*?\1""", lambda string: " " * len(string[0]), written[opener.end() : end])
        kept += written[len(kept) : opener.end()] + inner
    return kept + written[len(kept) :]
