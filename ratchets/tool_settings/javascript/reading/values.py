"""A value of a settings file, with the place where it is written."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ratchets.errors import PastLimit

MAX_SIZE = 2_000_000
"""Of a value with its constants written out, in characters. A few lines can double a list again and again."""

SPREAD = "..."
"""Starts the key under which a table holds an unknown value that is spread into it."""


class Unknown(NamedTuple):
    """What only running the script would tell."""

    text: str
    """Its source without layout. Constants are written out, and an import is named by its package."""
    callee: str = ""
    """The text of the function, if this is a call."""
    arguments: tuple[Value, ...] = ()

    @property
    def function(self) -> str:
        """The last name of the callee: `config` in `tseslint.config(...)`."""
        return self.callee.rpartition(".")[2]


class Function(NamedTuple):
    text: str
    call: Callable[[list[Value]], Value | None]
    """Gives `None` if the body does more than name constants and return."""


class Regex(NamedTuple):
    source: str


class Value:
    __slots__ = ("data", "line", "path", "size")

    def __init__(self, data: Data, path: str, line: int) -> None:
        self.data, self.path, self.line = data, path, line
        self.size = size_of(data)
        refuse_large(self.size)

    def holding(self, data: Data) -> Value:
        """Other data at the same place."""
        return Value(data, self.path, self.line)

    def at(self, place: Value) -> Value:
        """The same data at another place."""
        return place.holding(self.data)

    @property
    def table(self) -> dict[str, Value]:
        """Empty for anything but a table."""
        return self.data if isinstance(self.data, dict) else {}

    @property
    def items(self) -> list[Value]:
        """The items of a list. Any other value stands for a list of itself, and `null` for an empty one."""
        if isinstance(self.data, list):
            return self.data
        return [] if self.data is None else [self]

    @property
    def string(self) -> str | None:
        return self.data if isinstance(self.data, str) else None

    @property
    def number(self) -> float | None:
        is_number = isinstance(self.data, int | float) and not isinstance(self.data, bool)
        return self.data if is_number and isinstance(self.data, int | float) else None

    @property
    def unknown(self) -> Unknown | None:
        if isinstance(self.data, Function):
            return Unknown(self.data.text)
        return self.data if isinstance(self.data, Unknown) else None

    @property
    def spreads(self) -> list[Value]:
        """The unknown values that may add keys to this table, or the value itself if it is unknown."""
        if self.unknown:
            return [self]
        return [value for key, value in self.table.items() if key.startswith(SPREAD)]

    def get(self, *keys: str) -> Value | None:
        """The value under nested keys."""
        found = self
        for key in keys:
            if key not in found.table:
                return None
            found = found.table[key]
        return found

    def listed(self, *keys: str) -> list[Value]:
        """The items under nested keys."""
        found = self.get(*keys)
        return found.items if found else []

    def entries(self, *keys: str) -> dict[str, Value]:
        """The table under nested keys."""
        found = self.get(*keys)
        return found.table if found else {}

    def says(self, *keys: str) -> Data:
        """The data under nested keys, `None` if there is none."""
        found = self.get(*keys)
        return found.data if found else None

    @property
    def text(self) -> str:
        """One spelling for equal values, whatever their quotes, layout and order of keys."""
        data = self.data
        if isinstance(data, Unknown | Function):
            return data.text
        if isinstance(data, Regex):
            return f"/{data.source}/"
        if isinstance(data, list):
            return f"[{texts(data)}]"
        if isinstance(data, dict):
            pairs = (key if key.startswith(SPREAD) else f"{key}: {data[key].text}" for key in sorted(data))
            return "{" + ", ".join(pairs) + "}"
        return json.dumps(data, ensure_ascii=False)


Data = bool | int | float | str | list[Value] | dict[str, Value] | Unknown | Function | Regex | None


def texts(values: Iterable[Value]) -> str:
    return ", ".join(value.text for value in values)


def strings(values: Iterable[Value]) -> list[str]:
    return [value.data for value in values if isinstance(value.data, str)]


def refuse_large(size: int) -> None:
    if size > MAX_SIZE:
        raise PastLimit(f"its values come to more than {MAX_SIZE:,} characters; simplify it")


def size_of(data: object) -> int:
    """About the characters that it takes to write a value, or plain data."""
    if isinstance(data, Value):
        return data.size
    if isinstance(data, list):
        return 1 + sum(map(size_of, data))
    if isinstance(data, dict):
        return 1 + sum(len(key) + size_of(item) for key, item in data.items())
    if isinstance(data, Unknown | Function):
        return 1 + len(data.text)
    return 1 + len(data) if isinstance(data, str) else 1
