"""When a Python import runs: as its module loads, later, or only for a type checker."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.abridging import names_looked_up
from ratchets.languages.python import syntax
from ratchets.languages.python.nodes import name_of
from ratchets.languages.trees import field_text, of_kinds, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_FLAG = "TYPE_CHECKING"
_TYPING = ("typing", "typing_extensions")
_ASSIGNMENT = rf"(?m)^[ \t]*(\w+)(?: *: *bool)? *= *((?:\w+\.)?{_FLAG}|True)[ \t]*(?:#|$)"


class When(NamedTuple):
    type_only: bool
    lazy: bool


class Timing:
    def __init__(self, source: Source) -> None:
        self._source, self._syntax = source, source.once(syntax.analyse)
        self._is_stub = source.path.endswith(".pyi")

    def of(self, node: SgNode, start: int, end: int) -> When:
        """For a statement or a call, and its span."""
        type_only = self._is_stub
        lazy = self._source.text.startswith("lazy", start) and node.kind() in syntax.IMPORTS
        if self._syntax.recovered:
            node = self._in_place.get(end, node)
        while parent := node.parent():
            kind = parent.kind()
            if kind in ("function_definition", "lambda"):
                lazy = lazy or node.kind() not in ("parameters", "lambda_parameters")
            elif kind in ("if_statement", "elif_clause") and self._flags:
                type_only = type_only or self._never_runs(parent, node)
            node = parent
        return When(type_only, lazy)

    @cached_property
    def _in_place(self) -> dict[int, SgNode]:
        """The nodes of a recovered file in the tree that has its blocks, by their ends."""
        return {span(node)[1]: node for node in self._syntax.root.find_all(any=of_kinds(*syntax.IMPORTS, "call"))}

    @cached_property
    def _flags(self) -> set[str]:
        """The spellings of `TYPE_CHECKING`. A file may define its own, as false."""
        if _FLAG not in self._source.text:
            return set()
        flags = {_FLAG, *(f"{module}.{_FLAG}" for module in _TYPING), *self._imported_flags()}
        assigned = re.findall(_ASSIGNMENT, self._source.text)
        flags |= {name for name, value in assigned if value in flags}
        self._source.once(names_looked_up).update(flags)
        return flags - {name for name, value in assigned if value == "True"}

    def _imported_flags(self) -> list[str]:
        """`T` after `from typing import TYPE_CHECKING as T`, and `t.TYPE_CHECKING` after `import typing as t`."""
        flags = []
        for statement in self._syntax.imports:
            for item in statement.field_children("name"):
                if alias := item.field("alias"):
                    name = name_of(item.field("name") or item)
                    if name == _FLAG:
                        flags.append(name_of(alias))
                    elif name in _TYPING:
                        flags.append(f"{name_of(alias)}.{_FLAG}")
        return flags

    def _never_runs(self, statement: SgNode, part: SgNode) -> bool:
        """Whether a part of an `if` or `elif` is reached only by a type checker."""
        if part.kind() == "block":
            return self._value(statement.field("condition")) is False
        if part.kind() not in ("elif_clause", "else_clause"):
            return False
        earlier = [statement, *(clause for clause in part.prev_all() if clause.kind() == "elif_clause")]
        return any(self._value(clause.field("condition")) for clause in earlier)

    def _value(self, condition: SgNode | None) -> bool | None:
        """What a condition gives at run time, where the flag settles that.

        With every `not` moved inwards, one false operand settles a chain of `and`, and one true one a chain of `or`.
        """
        operators, values = set[str](), set[bool]()
        pending = [(condition, False)] if condition else []
        while pending:
            node, negated = pending.pop()
            kind = node.kind()
            if kind == "boolean_operator":
                is_or = field_text(node, "operator") == "or"
                operators.add("or" if is_or != negated else "and")
            if kind in ("boolean_operator", "not_operator", "parenthesized_expression"):
                pending += [(child, negated != (kind == "not_operator")) for child in node.named_children()]
            elif name_of(node) in self._flags:
                values.add(negated)  # The flag is false, so this operand is true just if it is negated.
        return _settled(operators, values)


def _settled(operators: set[str], values: set[bool]) -> bool | None:
    if False in values and "or" not in operators:
        return False
    if True in values and "and" not in operators:
        return True
    return None
