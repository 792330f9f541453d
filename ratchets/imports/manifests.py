"""What a package says of itself, and how the values of its manifest are read."""

from typing import NamedTuple, TypeVar

from ratchets.errors import Unmeasurable

V = TypeVar("V")

_SHAPES: dict[type, str] = {dict: "table", list: "list", str: "string"}


class Manifest(NamedTuple):
    """Its sets hold the names under which the declared packages are imported."""

    path: str
    name: str
    private: bool
    runtime: frozenset[str]
    development: frozenset[str]
    types: frozenset[str]
    """The packages whose types it declares, as `@types/node` or `types-requests` do."""
    is_complete: bool = True
    """False where a program works out more dependencies when the package is built."""


class BrokenManifest(Unmeasurable):
    """A file that resolution needs cannot be used. The message is for a source file whose imports depend on it."""

    def __init__(self, path: str, fault: str) -> None:
        super().__init__(f"its imports depend on {path}, which cannot be used ({fault}); fix that file")
        self.path, self.fault = path, fault


class OversizedManifest(BrokenManifest):
    """One that is past a limit of size or nesting."""


def field(path: str, table: object, keys: str, shape: type[V]) -> V:
    """The value under dotted keys of the manifest at `path`, empty if it is absent."""
    value = table
    for key in keys.split("."):
        if value is None:
            break
        if not isinstance(value, dict):
            raise BrokenManifest(path, f"`{keys}` is not in a table")
        value = value.get(key)
    if value is None:
        return shape()
    if not isinstance(value, shape):
        raise BrokenManifest(path, f"`{keys}` must be a {_SHAPES[shape]}")
    return value


def strings_in(value: object) -> list[str]:
    """The strings of a value that may be one string, or a list or table of them."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    return [value] if isinstance(value, str) else []
