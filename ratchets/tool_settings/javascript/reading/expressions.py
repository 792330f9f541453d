"""The value of a JavaScript expression, as far as it is literal."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING, Protocol

from ratchets.errors import Unmeasurable
from ratchets.tool_settings.javascript.reading import operations
from ratchets.tool_settings.javascript.reading.values import SPREAD, Data, Function, Unknown, Value, refuse_large

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_WORDS: dict[str, Data] = {"true": True, "false": False, "null": None, "undefined": None}
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_DECLARATIONS = ("lexical_declaration", "variable_declaration")
_NAMES = ("identifier", "shorthand_property_identifier")
_LAYOUT = ("comment", ",", ";", "type_annotation")
_CODE_KEYS = ("create", "parser", "resolve", "transform")
"""What stands under these keys is no setting that is compared, and may bring in much code. It is not worked out."""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


class Script(Protocol):
    """The file in which an expression stands."""

    path: str

    def line_of(self, node: SgNode) -> int: ...

    def required(self, specifier: str, node: SgNode) -> Value: ...

    def step(self) -> None:
        """Raises `Unmeasurable` when too much has been worked out."""


def parts(node: SgNode) -> list[SgNode]:
    return [part for part in node.named_children() if part.kind() != "comment"]


def child(node: SgNode, field: str) -> SgNode:
    """A field that the grammar demands of the node."""
    found = node.field(field)
    if found is None:
        raise Unmeasurable(f"its `{node.kind()}` is of a form that cannot be read; simplify it")
    return found


def expression_of(statement: SgNode) -> SgNode:
    return parts(statement)[0] if statement.kind() == "expression_statement" else statement


def unquoted(node: SgNode) -> str:
    return _unescaped(node.text()[1:-1])


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else _ESCAPES.get(escape[3], escape[3])

    return re.sub(r"\\(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", character, text, flags=re.DOTALL)


def _is_list_of_strings(node: SgNode) -> bool:
    return node.kind() == "array" and all(part.kind() == "string" for part in parts(node))


def _steps(target: SgNode) -> list[str]:
    """`a.b["c"]` as `a`, `b` and `c`. Where a key is not literal, the first step is no name."""
    steps = []
    while target.kind() in ("member_expression", "subscript_expression"):
        key = target.field("property") or child(target, "index")
        if key.kind() not in ("property_identifier", "string", "number"):
            break
        steps.append(unquoted(key) if key.kind() == "string" else key.text())
        target = child(target, "object")
    return [target.text(), *reversed(steps)]


class Scope:
    """The names of a file or of a function's body. A name is worked out when it is first used."""

    def __init__(self, script: Script, outer: Scope | None = None) -> None:
        self._script, self._outer = script, outer
        self._pending: dict[str, Callable[[], Value]] = {}
        self._values: dict[str, Value | None] = {}
        """`None` while a name is being worked out, so that a circle ends."""

    def define(self, name: str, work: Callable[[], Value]) -> None:
        self._pending[name] = work

    def declare(self, statement: SgNode) -> list[str] | None:
        """The names that a statement declares. `None` if it is no declaration."""
        if statement.kind() == "function_declaration":
            return self._bind(child(statement, "name"), partial(self.value, statement))
        if statement.kind() not in _DECLARATIONS:
            return None
        names = []
        for declarator in parts(statement):
            if initial := declarator.field("value"):
                names += self._bind(child(declarator, "name"), partial(self.value, initial))
        return names

    def _bind(self, pattern: SgNode, work: Callable[[], Value]) -> list[str]:
        kind = pattern.kind()
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            self.define(pattern.text(), work)
            return [pattern.text()]
        if kind in ("assignment_pattern", "object_assignment_pattern"):
            return self._bind(child(pattern, "left"), partial(self._or_default, work, child(pattern, "right")))
        if kind in ("required_parameter", "optional_parameter"):
            return self._bind(child(pattern, "pattern"), partial(self._or_default, work, pattern.field("value")))
        if kind == "object_pattern":
            return [name for part in parts(pattern) for name in self._bind_key(part, work)]
        if kind == "rest_pattern":
            return self._bind(parts(pattern)[0], lambda: operations.member(work(), "rest"))
        return []

    def _bind_key(self, part: SgNode, work: Callable[[], Value]) -> list[str]:
        key = part.field("key") or part.field("left") or part
        return self._bind(part.field("value") or part, lambda: operations.member(work(), key.text()))

    def _or_default(self, work: Callable[[], Value], default: SgNode | None) -> Value:
        given = work()
        return self.value(default) if default and given.data is None else given

    def change(self, expression: SgNode) -> bool:
        """Follow `name.key = value` or `name.push(...)`. False for any other expression."""
        is_push = expression.kind() == "call_expression" and child(expression, "function").text().endswith(".push")
        if not is_push and expression.kind() != "assignment_expression":
            return False
        target = child(child(expression, "function"), "object") if is_push else child(expression, "left")
        name, *keys = _steps(target)
        if name not in self._pending:
            return False
        self.define(name, partial(self._changed, name, self._pending[name], keys, expression))
        return True

    def _changed(self, name: str, before: Callable[[], Value], keys: list[str], expression: SgNode) -> Value:
        old = self._values[name] = before()
        if expression.kind() == "assignment_expression":
            new = self.place(expression, self.value(child(expression, "right")).data)
        else:
            pushed_to = reduce(operations.member, keys, old)
            new = pushed_to.holding(pushed_to.items + self._array(child(expression, "arguments")).items)
        return operations.replaced(old, keys, new)

    def doubt(self, name: str, statement: SgNode) -> None:
        """A statement that is not followed names a constant, and so may change it."""
        if name in self._pending:
            self.define(name, partial(self._doubted, name, self._pending[name], statement))

    def _doubted(self, name: str, before: Callable[[], Value], statement: SgNode) -> Value:
        old = before()
        text = Scope(self._script).source(statement)
        is_assigned = bool(re.search(rf"(?<![\w$.]){re.escape(name)}[-+*/|&?]*=(?![=>])", text))
        return operations.in_doubt(old, self.place(statement, Unknown(text)), is_assigned)

    def lookup(self, name: str) -> Value | None:
        if name not in self._pending:
            return self._outer.lookup(name) if self._outer else None
        if name not in self._values:
            self._values[name] = None
            self._values[name] = self._pending[name]()
        return self._values[name]

    def value(self, node: SgNode) -> Value:
        self._script.step()
        kind = node.kind()
        if kind in _WORDS:
            return self.place(node, _WORDS[kind])
        if kind in _WRAPPERS or kind == "await_expression":
            return self.value(parts(node)[0])
        read = _READERS.get(kind)
        found = read(self, node) if read else None
        return found or self.place(node, Unknown(self.source(node)))

    def place(self, node: SgNode, data: Data) -> Value:
        return Value(data, self._script.path, self._script.line_of(node))

    def source(self, node: SgNode) -> str:
        """A node's tokens with its constants written out, so that the text changes when one of those does."""
        tokens, size, pending = [], 0, [node]
        while pending:
            self._script.step()
            current = pending.pop()
            if current.kind() in _LAYOUT:
                continue
            if current.is_leaf() or current.kind() in ("string", "regex"):
                tokens.append(self._token(current))
                size += len(tokens[-1])
                refuse_large(size)
            else:
                pending += reversed(current.children())
        return operations.spaced(tokens)

    def _token(self, node: SgNode) -> str:
        if node.kind() == "string" or node.kind() in _NAMES:
            return self.value(node).text
        return node.text()

    def _name(self, node: SgNode) -> Value:
        if node.text() == "Infinity":
            return self.place(node, float("inf"))
        return self.lookup(node.text()) or self.place(node, Unknown(node.text()))

    def _string(self, node: SgNode) -> Value:
        return self.place(node, unquoted(node))

    def _template(self, node: SgNode) -> Value | None:
        joined = self.place(node, "")
        for part in parts(node):
            is_field = part.kind() == "template_substitution"
            piece = self.value(parts(part)[0]) if is_field else joined.holding(_unescaped(part.text()))
            if piece.string is None:
                return None
            joined = joined.holding(f"{joined.data}{piece.string}")
        return joined

    def _number(self, node: SgNode) -> Value | None:
        number = operations.number(node.text())
        return None if number is None else self.place(node, number)

    def _regex(self, node: SgNode) -> Value:
        return self.place(node, operations.regex(node.text()))

    def _array(self, node: SgNode) -> Value:
        items: list[Value] = []
        size = 0
        for part in parts(node):
            is_spread = part.kind() == "spread_element"
            found = self.value(parts(part)[0] if is_spread else part)
            if found.unknown:
                found = self.place(part, found.data)
            size += found.size
            refuse_large(size)
            items += found.items if is_spread else [found]
        return self.place(node, items)

    def _object(self, node: SgNode) -> Value:
        table: dict[str, Value] = {}
        for part in parts(node):
            operations.assign(table, self._property(part))
        return self.place(node, table)

    def _property(self, part: SgNode) -> Value:
        """A table of one key, or what is spread. A plain value stands at its key, even if a constant holds it."""
        if part.kind() == "spread_element":
            spread = self.value(parts(part)[0])
            return self.place(part, spread.data)
        if part.kind() == "shorthand_property_identifier":
            return self.place(part, {part.text(): self.place(part, self.value(part).data)})
        key = self._key(part.field("key") or child(part, "name"))
        if key is None:
            return self.place(part, Unknown(self.source(part)))
        node = part.field("value") or part
        is_code = key in _CODE_KEYS or (key == "plugins" and not _is_list_of_strings(node))
        return self.place(part, {key: self.place(part, Unknown(key) if is_code else self.value(node).data)})

    def _key(self, node: SgNode) -> str | None:
        if node.kind() == "computed_property_name":
            return self.value(parts(node)[0]).string
        key = unquoted(node) if node.kind() == "string" else node.text()
        return None if key.startswith(SPREAD) else key

    def _member(self, node: SgNode) -> Value | None:
        index = node.field("index")
        key = self.value(index).data if index else child(node, "property").text()
        if not isinstance(key, str | int):
            return None
        owner = self.value(child(node, "object"))
        found = operations.member(owner, str(key))
        return self.place(node, found.data) if owner.unknown else found

    def _call(self, node: SgNode) -> Value | None:
        callee, listed = node.field("function") or child(node, "constructor"), node.field("arguments")
        if listed is None or listed.kind() != "arguments":
            return None
        arguments = self._array(listed).items
        if callee.text() in ("require", "import", "require.resolve") and arguments and arguments[0].string:
            is_path = callee.text() == "require.resolve"
            return arguments[0] if is_path else self._script.required(arguments[0].string, node)
        if callee.kind() != "member_expression":
            return operations.called(self.value(callee), arguments, self.place(node, None))
        owner, name = self.value(child(callee, "object")), child(callee, "property").text()
        known = operations.method(owner, name, arguments)
        return known or operations.called(operations.member(owner, name), arguments, self.place(node, None))

    def _unary(self, node: SgNode) -> Value | None:
        return operations.unary(child(node, "operator").text(), self.value(child(node, "argument")))

    def _binary(self, node: SgNode) -> Value | None:
        return operations.binary(
            self.value(child(node, "left")), child(node, "operator").text(), self.value(child(node, "right"))
        )

    def _ternary(self, node: SgNode) -> Value | None:
        condition = self.value(child(node, "condition"))
        if not condition.unknown:
            return self.value(child(node, "consequence" if operations.is_true(condition) else "alternative"))
        first, second = self.value(child(node, "consequence")), self.value(child(node, "alternative"))
        if first.text == second.text:
            return first
        return self.place(node, Unknown(f"{condition.text} ? {first.text} : {second.text}"))

    def _function(self, node: SgNode) -> Value:
        return self.place(node, Function(self.source(node), partial(self._returned, node)))

    def _returned(self, function: SgNode, arguments: list[Value]) -> Value | None:
        inner = Scope(self._script, self)
        single = function.field("parameter")
        parameters = [single] if single else parts(child(function, "parameters"))
        for index, parameter in enumerate(parameters):
            if parameter.text().startswith(SPREAD):
                rest = self.place(parameter, arguments[index:])
                inner.define(re.split(r"[\s:]", parameter.text()[len(SPREAD) :])[0], partial(rest.at, rest))
            else:
                given = arguments[index] if index < len(arguments) else self.place(parameter, None)
                inner._bind(parameter, partial(given.at, given))
        return inner._body(child(function, "body"))

    def _body(self, body: SgNode) -> Value | None:
        if body.kind() != "statement_block":
            return self.value(body)
        for statement in parts(body):
            if statement.kind() == "return_statement" and parts(statement):
                return self.value(parts(statement)[0])
            if self.declare(statement) is None and not self.change(expression_of(statement)):
                break
        return None


_READERS: dict[str, Callable[[Scope, SgNode], Value | None]] = {
    **dict.fromkeys(_NAMES, Scope._name),
    **dict.fromkeys(_FUNCTIONS, Scope._function),
    "string": Scope._string,
    "template_string": Scope._template,
    "number": Scope._number,
    "regex": Scope._regex,
    "array": Scope._array,
    "object": Scope._object,
    "member_expression": Scope._member,
    "subscript_expression": Scope._member,
    "call_expression": Scope._call,
    "new_expression": Scope._call,
    "unary_expression": Scope._unary,
    "binary_expression": Scope._binary,
    "ternary_expression": Scope._ternary,
}
"""By the kind of node. A reader gives `None` where the expression is not literal."""
