"""The functions and the branches in the syntax tree of some statements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.ecmascript import syntax
from ratchets.languages.ecmascript.functions import flow, naming
from ratchets.languages.trees import parse, shallow, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

FUNCTION, INITIALIZER, NAMESPACE = "function", "initializer", "namespace"

_FUNCTIONS = (
    "function_declaration",
    "function_expression",
    "generator_function_declaration",
    "generator_function",
    "arrow_function",
    "method_definition",
)
_BRANCHES = (
    "if_statement",
    "for_statement",
    "for_in_statement",
    "while_statement",
    "do_statement",
    "catch_clause",
    "switch_case",
    "ternary_expression",
    "assignment_pattern",
    "object_assignment_pattern",
)
_CLASSES = ("class", "class_declaration", "abstract_class_declaration")
_PARAMETERS = ("required_parameter", "optional_parameter")
_EVERYWHERE = (*_FUNCTIONS, *_BRANCHES, "class", "class_declaration", "class_static_block")
_IN_JAVASCRIPT = (*_EVERYWHERE, "field_definition")
_IN_TYPESCRIPT = (*_EVERYWHERE, *_PARAMETERS, "abstract_class_declaration", "public_field_definition")
_OPERATOR = re.compile(r"&&|\|\|(?!\})|\?\?|\?\.(?!\d)")
"""The branches that a mask shows. `{||}` is a type of Flow."""
_BEFORE_FRACTION = r"\?\.(?=\d)"
"""The grammar takes the start of `a?.5:1` for an optional chain."""


class Scope(NamedTuple):
    sort: str
    """`FUNCTION`, `INITIALIZER`, or `NAMESPACE` for a class, which only lends its name."""
    name: str
    start: int
    end: int
    lead: int = 0
    """The length of a method's decorators and name, before `start`. Their branches are not the method's."""


class Found(NamedTuple):
    scopes: list[Scope]
    branches: list[int]
    """An offset in each."""
    error: int | None
    """Where the grammar first stumbled."""


@lru_cache(maxsize=128)
def read(text: str, code: str, grammar: str) -> Found:
    """`code` is the text's mask. Both rules and both sides of a branch mostly ask about the same statements."""
    parsed = _parsed(re.sub(_BEFORE_FRACTION, "? ", text), code, grammar)
    scopes: list[Scope] = []
    branches = [operator.start() for operator in _OPERATOR.finditer(code)]
    for node in shallow(parsed.wanted):
        kind = node.kind()
        if kind in _BRANCHES or kind in _PARAMETERS:
            branches += _branch(node, kind)
        else:
            scopes += _scope(node, kind)
    return Found(scopes, branches, span(parsed.errors[0])[0] if parsed.errors else None)


def _parsed(text: str, code: str, grammar: str) -> syntax.Syntax:
    """JavaScript in which the grammar finds errors may have Flow's types."""
    kinds = _IN_JAVASCRIPT if grammar == "javascript" else _IN_TYPESCRIPT
    root = parse(text, grammar)
    nodes = root.find_all(kind=", ".join((*kinds, "ERROR")))
    if not any(node.kind() == "ERROR" for node in nodes):
        return syntax.Syntax(root, nodes, [])
    if grammar != "javascript":
        return syntax.repaired(text, code, grammar, _IN_TYPESCRIPT)
    plain = syntax.parsed(text, grammar, _IN_JAVASCRIPT)
    typed = syntax.parsed(flow.as_typescript(text, code), "tsx", _IN_TYPESCRIPT)
    return typed if len(typed.errors) <= len(plain.errors) else plain


def _branch(node: SgNode, kind: str) -> Iterator[int]:
    """An offset in it that is in none of its own functions. A parameter is a branch if it has a default value."""
    if kind == "ternary_expression" and (condition := node.field("condition")):
        _, condition_end = span(condition)
        yield condition_end
    elif kind not in _PARAMETERS or node.field("value"):
        start, _ = span(node)
        yield start


def _scope(node: SgNode, kind: str) -> Iterator[Scope]:
    if kind == "method_definition":
        yield _method(node)
    elif kind in _FUNCTIONS:
        yield Scope(FUNCTION, naming.of_function(node), *span(node))
    elif kind in _CLASSES:
        yield Scope(NAMESPACE, naming.of_function(node), *span(node))
    elif kind == "class_static_block":
        yield Scope(INITIALIZER, "static", *span(node))
    elif kind in naming.CLASS_FIELDS and (value := node.field("value")):
        yield Scope(INITIALIZER, naming.of_field(node), *span(value))


def _method(node: SgNode) -> Scope:
    """In TypeScript's grammar, its decorators stand beside it."""
    first, end = span(node)
    start, _ = span(node.field("parameters") or node)
    previous = node.prev()
    while previous and previous.kind() in ("decorator", "comment"):
        if previous.kind() == "decorator":
            first, _ = span(previous)
        previous = previous.prev()
    return Scope(FUNCTION, naming.of_function(node), start, end, lead=start - first)
