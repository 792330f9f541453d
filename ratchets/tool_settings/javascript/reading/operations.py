"""What JavaScript's operators and a few well-known functions make of literal values."""

from __future__ import annotations

import re

from ratchets.tool_settings.javascript.reading.values import (
    SPREAD,
    Function,
    Regex,
    Unknown,
    Value,
    refuse_large,
    strings,
    texts,
)

_DEFINING = ("defineConfig", "defineProject", "defineWorkspace", "defineVitestConfig", "getViteConfig")
"""Functions that give back their argument, and are there for its type."""


def number(text: str) -> int | float | None:
    try:
        found = float(text)
    except ValueError:
        return None
    return int(found) if found.is_integer() else found


def regex(text: str) -> Regex:
    return Regex(text[1 : text.rindex("/")])


def spaced(tokens: list[str]) -> str:
    """Tokens as one text, with a space only between two words."""
    pieces = [""]
    for token in filter(None, tokens):
        if re.match(r"\w\w", pieces[-1][-1:] + token[0]):
            pieces.append(" ")
        pieces.append(token)
    return "".join(pieces)


def is_true(value: Value) -> bool:
    return value.data not in (None, False, "")


def assign(table: dict[str, Value], source: Value) -> None:
    """Spread `source` into a table. A key that is set again goes last, behind any unknown spread."""
    added = {SPREAD + source.text: source} if source.unknown else source.table
    for key, value in added.items():
        table.pop(key, None)
        table[key] = value


def member(owner: Value, key: str) -> Value:
    if key in owner.table:
        return _doubted_entry(owner, key)
    if _is_index(owner, key):
        return owner.items[int(key)]
    if isinstance(owner.data, dict) and not owner.spreads and key != "rest":
        return owner.holding(None)
    if owner.unknown and key == "default":
        return owner
    return owner.holding(Unknown(f"{owner.text}.{key}"))


def _doubted_entry(owner: Value, key: str) -> Value:
    """An unknown value that is spread into a table last may replace what any key holds."""
    last = next(reversed(owner.table))
    entry = owner.table[key]
    return in_doubt(entry, owner.table[last], is_assigned=False) if last.startswith(SPREAD) and last != key else entry


def _is_index(owner: Value, key: str) -> bool:
    return isinstance(owner.data, list) and key.isdecimal() and float(key) < len(owner.data)


def replaced(owner: Value, keys: list[str], new: Value) -> Value:
    """A copy of `owner` with `new` under nested keys."""
    if not keys:
        return new
    key = keys[0]
    inner = replaced(member(owner, key), keys[1:], new)
    if _is_index(owner, key):
        items = list(owner.items)
        items[int(key)] = inner
        return owner.holding(items)
    table: dict[str, Value] = {}
    assign(table, owner)
    assign(table, owner.holding({key: inner}))
    return owner.holding(table)


def unary(operator: str, operand: Value) -> Value | None:
    if operator == "-" and operand.number is not None:
        return operand.holding(-operand.number)
    if operator == "!" and not operand.unknown:
        return operand.holding(not is_true(operand))
    return None


def binary(left: Value, operator: str, right: Value) -> Value:
    if not left.unknown and operator in ("&&", "||", "??"):
        is_settled = {"&&": not is_true(left), "||": is_true(left), "??": left.data is not None}[operator]
        return left if is_settled else right
    if operator == "+" and left.string is not None and right.string is not None:
        return left.holding(left.string + right.string)
    return left.holding(Unknown(f"{left.text} {operator} {right.text}"))


def called(callee: Value, arguments: list[Value], place: Value) -> Value:
    if isinstance(callee.data, Function) and (returned := callee.data.call(arguments)):
        return returned
    call = Unknown(f"{callee.text}({texts(arguments)})", callee.text, tuple(arguments))
    if call.function in _DEFINING and len(arguments) == 1:
        return settled(arguments[0])
    if call.function == "mergeConfig" and len(arguments) > 1:
        return merged(settled(arguments[0]), settled(arguments[1]))
    return place.holding(call)


def settled(value: Value) -> Value:
    """What a function that stands for a configuration returns. Any other value is itself."""
    if isinstance(value.data, Function):
        return value.data.call([value.holding(Unknown("environment"))]) or value
    return value


def merged(first: Value, second: Value) -> Value:
    """As Vite's `mergeConfig`: tables are merged, lists are joined, and another value replaces."""
    if isinstance(first.data, list) or isinstance(second.data, list):
        return second.holding(first.items + second.items)
    if not isinstance(first.data, dict) and not isinstance(second.data, dict):
        return second
    table: dict[str, Value] = {}
    assign(table, first)
    assign(table, second)
    for key in first.table.keys() & second.table.keys():
        table[key] = merged(first.table[key], second.table[key])
    return second.holding(table)


def in_doubt(value: Value, statement: Value, is_assigned: bool) -> Value:
    """A value that an unknown statement may have changed. A list or a table gets that statement as one more part."""
    if isinstance(value.data, list):
        return value.holding([*value.data, statement])
    if isinstance(value.data, dict) or (isinstance(value.data, Unknown) and value.data.arguments):
        table: dict[str, Value] = {}
        assign(table, value)
        assign(table, statement)
        return value.holding(table)
    return statement.holding(Unknown(f"{value.text}; {statement.text}")) if is_assigned else value


def method(owner: Value, name: str, arguments: list[Value]) -> Value | None:
    """The result of a method of lists or of `Object`. `None` if it cannot be told."""
    if isinstance(owner.data, list):
        return _list_method(owner, name, arguments)
    if owner.unknown and name in ("append", "concat"):
        return owner.holding([owner, *_flattened(arguments)])
    if owner.data == Unknown("Object") and arguments:
        return _object_method(name, arguments)
    return None


def _object_method(name: str, arguments: list[Value]) -> Value | None:
    first = arguments[0]
    if name == "freeze":
        return first
    if name == "fromEntries":
        return _from_entries(first)
    if name == "keys" and isinstance(first.data, dict) and not first.spreads:
        return first.holding([value.holding(key) for key, value in first.data.items()])
    if name != "assign":
        return None
    table: dict[str, Value] = {}
    for argument in arguments:
        assign(table, argument)
    return first.holding(table)


def _from_entries(pairs: Value) -> Value | None:
    table = {}
    for pair in pairs.items:
        if len(pair.items) != 2 or pair.items[0].string is None:
            return None
        key, value = pair.items
        table[str(key.data)] = value.at(key)
    return pairs.holding(table)


def _list_method(owner: Value, name: str, arguments: list[Value]) -> Value | None:
    if name == "concat":
        return owner.holding(owner.items + _flattened(arguments))
    if name == "flat":
        return owner.holding(_flattened(owner.items))
    if len(arguments) != 1:
        return None
    if name == "filter" and arguments[0].text == "Boolean":
        return owner.holding(list(filter(is_true, owner.items)))
    if name == "map":
        return _mapped(owner, arguments[0])
    return _joined(owner, arguments[0]) if name == "join" else None


def _flattened(values: list[Value]) -> list[Value]:
    return [item for value in values for item in value.items]


def _joined(owner: Value, separator: Value) -> Value | None:
    words = strings(owner.items)
    if separator.string is None or len(words) < len(owner.items):
        return None
    refuse_large(separator.size * len(words))
    return owner.holding(separator.string.join(words))


def _mapped(owner: Value, function: Value) -> Value | None:
    """An unknown item is taken for one item, although it may be a list that was spread."""
    if not isinstance(function.data, Function):
        return None
    results, size = [], 0
    for item in owner.items:
        result = function.data.call([item])
        if result is None:
            return None
        size += result.size
        refuse_large(size)
        results.append(result)
    return owner.holding(results)
