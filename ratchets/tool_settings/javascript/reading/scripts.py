"""What a JavaScript or TypeScript file exports."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.languages.ecmascript import syntax
from ratchets.languages.trees import span
from ratchets.tool_settings.javascript.reading import operations
from ratchets.tool_settings.javascript.reading.expressions import Scope, child, expression_of, parts, unquoted
from ratchets.tool_settings.javascript.reading.values import Unknown, Value

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source
    from ratchets.tool_settings.javascript.reading.reader import Reader

DEFAULT = "default"
_EXPORTED = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")
_CHANGING = re.compile(r"=\s*([\w$]++)[\w$.\[\]]{0,200}\.(?:pop|push|shift|splice|unshift)\(")
"""In a declaration that changes a list on the side."""
_ONLY_TYPES = ("type_alias_declaration", "interface_declaration", "ambient_declaration", "hash_bang_line")


class Script:
    def __init__(self, source: Source, reader: Reader) -> None:
        self.path, self._source, self._reader = source.path, source, reader
        self.step = reader.step
        self._scope = Scope(self)
        self._exports = Scope(self)
        self._names: list[str] = []
        self._stars: list[Callable[[], Value]] = []
        tree = source.once(syntax.analyse)
        if tree.errors:
            raise Unmeasurable("it has a syntax error; correct it", self.line_of(tree.errors[0]))
        for statement in parts(tree.root):
            self._read(statement)

    def line_of(self, node: SgNode) -> int:
        return self._source.position(span(node)[0])[0]

    def required(self, specifier: str, node: SgNode) -> Value:
        return self._imported(specifier, None, node)

    def exported(self, name: str | None) -> Value:
        """One export. Without a name, what `require` gives: the default export, or else a table of all."""
        found = self._exports.lookup(name or DEFAULT)
        if found:
            return found
        if (name or DEFAULT) in self._names:  # It is being worked out, so the imports form a circle.
            return Value(Unknown(f"{self.path} itself"), self.path, 1)
        whole = self._exports.lookup(DEFAULT) or self._all_exports()
        return whole if name in (None, DEFAULT) else operations.member(whole, str(name))

    def _all_exports(self) -> Value:
        table: dict[str, Value] = {}
        for star in self._stars:
            operations.assign(table, star())
        for name in self._names:
            table[name] = self._exports.lookup(name) or Value(Unknown(name), self.path, 1)
        return Value(table, self.path, 1)

    def _read(self, statement: SgNode) -> None:
        kind = statement.kind()
        if kind == "import_statement":
            self._read_import(statement)
        elif kind == "export_statement":
            self._read_export(statement)
        elif self._scope.declare(statement) is None and kind not in _ONLY_TYPES:
            self._read_other(statement)
        else:
            for changing in _CHANGING.finditer(statement.text()):
                self._scope.doubt(changing[1], statement)

    def _read_import(self, statement: SgNode) -> None:
        source = statement.field("source")
        clauses = [part for part in parts(statement) if part.kind() == "import_clause"]
        if source is None or not clauses:
            return
        load = partial(self._imported, unquoted(source), node=statement)
        for part in parts(clauses[0]):
            if part.kind() == "identifier":
                self._scope.define(part.text(), partial(load, DEFAULT))
            elif part.kind() == "namespace_import":
                self._scope.define(parts(part)[0].text(), partial(load, None))
            else:
                for specifier in parts(part):
                    local = specifier.field("alias") or child(specifier, "name")
                    self._scope.define(local.text(), partial(load, child(specifier, "name").text()))

    def _read_export(self, statement: SgNode) -> None:
        declaration, source = statement.field("declaration"), statement.field("source")
        content = statement.field("value") or parts(statement)[0]
        if declaration:
            is_default = any(word.kind() == DEFAULT for word in statement.children())
            for name in self._scope.declare(declaration) or []:
                self._export(DEFAULT if is_default else name, partial(self._local, name, statement))
        elif content.kind() == "export_clause":
            self._read_clause(content, source)
        elif source:
            self._stars.append(partial(self._imported, unquoted(source), None, statement))
        else:
            self._export(DEFAULT, partial(self._scope.value, content))

    def _read_clause(self, clause: SgNode, source: SgNode | None) -> None:
        load = partial(self._imported, unquoted(source)) if source else self._local
        for specifier in parts(clause):
            public = specifier.field("alias") or child(specifier, "name")
            self._export(public.text(), partial(load, child(specifier, "name").text(), specifier))

    def _read_other(self, statement: SgNode) -> None:
        expression = expression_of(statement)
        if expression.kind() == "assignment_expression":
            target = _EXPORTED.fullmatch(child(expression, "left").text())
            if target and not (target[1] and DEFAULT in self._names):
                self._export(target[1] or DEFAULT, partial(self._scope.value, child(expression, "right")))
                return
        if self._scope.change(expression):
            return
        names = {name.text() for name in statement.find_all(kind="identifier")}
        for name in names:
            self._scope.doubt(name, statement)
        if names & {"module", "exports"}:
            self._exports.doubt(DEFAULT, statement)

    def _export(self, name: str, work: Callable[[], Value]) -> None:
        self._names.append(name)
        self._exports.define(name, work)

    def _local(self, name: str, node: SgNode) -> Value:
        return self._scope.lookup(name) or self._scope.place(node, Unknown(name))

    def _imported(self, specifier: str, name: str | None, node: SgNode) -> Value:
        return self._reader.imported(self._scope.place(node, specifier), name)
