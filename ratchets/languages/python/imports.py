"""The imports of a Python file, and when each of them runs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING
from unicodedata import normalize

from ratchets.languages.base import Named, of_kinds, span
from ratchets.languages.python import names, syntax, uses

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_FLAG = "TYPE_CHECKING"
_TYPING = ("typing", "typing_extensions")
_LOADERS = ("importlib.import_module", "importlib.__import__", "__import__")
_MODULE = re.compile(r"\.*\w+(?:\.\w+)*|\.+")


def find(source: Source) -> Iterator[tuple[Named, bool, bool]]:
    """Each import as `module` or `module member member`, whether it is type-only, and whether it is lazy."""
    if "import" not in source.text:
        return
    timing = _Timing(source)
    for statement in source.once(syntax.analyse).imports:
        start, end = span(statement)
        type_only, lazy = timing.of(statement, start, end)
        imported = [_text(item.field("name") or item) for item in statement.field_children("name")]
        origin = statement.field("module_name")
        for name in [" ".join([_text(origin), *imported])] if origin else imported:
            yield Named(name, start, end), type_only, lazy
    for use in names.find(source, _LOADERS, aliases=True):
        call = names.outermost(use.node)[1]
        if call.kind() == "call" and (loaded := _loaded(source, call, use.name)):
            yield Named(loaded, *span(call)), *timing.of(call, *span(call))


class _Timing:
    def __init__(self, source: Source) -> None:
        self._source, self._syntax = source, source.once(syntax.analyse)
        self._stub = source.path.endswith(".pyi")

    def of(self, node: SgNode, start: int, end: int) -> tuple[bool, bool]:
        """Whether the statement or call is type-only, and whether it is lazy."""
        type_only, lazy = self._stub, self._source.text.startswith("lazy", start) and node.kind() in syntax.IMPORTS
        if self._syntax.recovered:
            node = self._in_place.get(end, node)
        while parent := node.parent():
            kind = parent.kind()
            if kind in ("function_definition", "lambda"):
                lazy = lazy or node.kind() not in ("parameters", "lambda_parameters")
            elif kind in ("if_statement", "elif_clause") and self._flags:
                type_only = type_only or self._never_runs(parent, node)
            node = parent
        return type_only, lazy

    @cached_property
    def _in_place(self) -> dict[int, SgNode]:
        """The nodes of a recovered file in the tree that has its blocks, by their ends."""
        return {span(node)[1]: node for node in self._syntax.root.find_all(any=of_kinds(*syntax.IMPORTS, "call"))}

    @cached_property
    def _flags(self) -> set[str]:
        """The spellings of `TYPE_CHECKING`. A file may define its own, as false."""
        text = self._source.text
        if _FLAG not in text:
            return set()
        flags = {_FLAG, *(f"{module}.{_FLAG}" for module in _TYPING)}
        for statement in self._syntax.imports:
            for item in statement.field_children("name"):
                name, alias = _text(item.field("name") or item), item.field("alias")
                if alias and name in (_FLAG, *_TYPING):
                    flags.add(_text(alias) if name == _FLAG else f"{_text(alias)}.{_FLAG}")
        assigned = re.findall(rf"^[ \t]*(\w+)(?: *: *bool)? *= *((?:\w+\.)?{_FLAG}|True)[ \t]*(?:#|$)", text, re.M)
        flags |= {name for name, value in assigned if value in flags}
        return flags - {name for name, value in assigned if value == "True"}

    def _never_runs(self, statement: SgNode, part: SgNode) -> bool:
        """Whether a part of an `if` or `elif` is reached only by a type checker."""
        if part.kind() == "block":
            return self._value(statement.field("condition")) is False
        if part.kind() not in ("elif_clause", "else_clause"):
            return False
        earlier = [statement, *(clause for clause in part.prev_all() if clause.kind() == "elif_clause")]
        return any(self._value(clause.field("condition")) for clause in earlier)

    def _value(self, condition: SgNode | None) -> bool | None:
        """What a condition gives at run time, where the flag settles that."""
        pending, operators, found = [(condition, False)], set(), set()
        while pending:
            node, negated = pending.pop()
            if node is None:
                continue
            if node.kind() in ("not_operator", "parenthesized_expression"):
                pending += [(child, negated != (node.kind() == "not_operator")) for child in node.named_children()]
            elif node.kind() == "boolean_operator":
                operators.add(((node.field("operator") or node).kind() == "or") != negated)
                pending += [(node.field("left"), negated), (node.field("right"), negated)]
            elif _text(node) in self._flags:
                found.add(negated)
        # One false operand settles a chain of `and`, and one true operand a chain of `or`.
        return next((value for value in found if operators <= {value}), None)


def _loaded(source: Source, call: SgNode, loader: str) -> str | None:
    """What a call of `import_module` or `__import__` loads, where literals say so."""
    name = _literal(_argument(call, 0, "name"))
    if not name or not _MODULE.fullmatch(name):
        return None
    if loader.endswith("__import__"):
        listed, level = _argument(call, 3, "fromlist"), _argument(call, 4, "level")
        dots = "." * int(level.text()) if level and re.fullmatch(r"\d", level.text()) else ""
        members = [_literal(item) for item in listed.named_children()] if listed else []
        return " ".join([dots + name, *(member for member in members if member and member.isidentifier())])
    rest = name.lstrip(".")
    if rest == name:
        return name
    package = _argument(call, 1, "package")
    if anchor := _literal(package):
        return ".".join(filter(None, (anchor.rsplit(".", len(name) - len(rest) - 1)[0], rest)))
    if package and package.text() == "__name__":
        return name if source.path.endswith("__init__.py") else name[1:] if name.startswith("..") else None
    return name if package and package.text() in ("__package__", "__spec__.parent") else None


def _argument(call: SgNode, position: int, keyword: str) -> SgNode | None:
    given = [node for node in (call.field("arguments") or call).named_children() if node.kind() != "comment"]
    named = {_text(node.field("name") or node): node for node in given if node.kind() == "keyword_argument"}
    if keyword in named:
        return named[keyword].field("value")
    return given[position] if position < len(given) - len(named) else None


def _literal(node: SgNode | None) -> str | None:
    return uses.literal(node) if node else None


def _text(node: SgNode) -> str:
    return "".join(normalize("NFKC", node.text()).replace("\\", "").split())
