"""The tables `exports` and `imports` of a `package.json`."""

from collections.abc import Collection
from typing import Any, NamedTuple

from ratchets.imports.ecmascript.files import best_match

_ALWAYS = ("default", "types")


class _Branch(NamedTuple):
    value: object
    is_types: bool


def exported(table: object, inside: str, conditions: Collection[str] | None) -> list[str]:
    """The targets in `exports` for a path inside the package, which is empty for the package itself."""
    return mapped(table, f"./{inside}".rstrip("/"), conditions)


def mapped(table: object, key: str, conditions: Collection[str] | None) -> list[str]:
    """The target of a key. Without `conditions`, those of every branch that holds code."""
    by_key = _by_key(table)
    match = best_match(by_key, key)
    if match is None:
        return []
    targets = [match.filled(target) for target in _targets(by_key[match.pattern], conditions)]
    return list(dict.fromkeys(targets)) if conditions is None else targets[:1]


def _by_key(table: object) -> dict[str, Any]:
    """`exports` may leave out the key of the package itself."""
    if isinstance(table, dict) and any(name.startswith((".", "#")) for name in table):
        return table
    return {".": table}


def _targets(value: object, conditions: Collection[str] | None) -> list[str]:
    """In the order in which they are written. Declarations serve only where there is no code."""
    code: list[str] = []
    types: list[str] = []
    pending = [_Branch(value, is_types=False)]
    while pending:
        branch = pending.pop()
        if not isinstance(branch.value, str):
            pending += reversed(_below(branch, conditions))
        elif branch.is_types:
            types.append(branch.value)
        else:
            code.append(branch.value)
    return code or types


def _below(branch: _Branch, conditions: Collection[str] | None) -> list[_Branch]:
    if isinstance(branch.value, list):
        return [_Branch(item, branch.is_types) for item in branch.value]
    if not isinstance(branch.value, dict):
        return []
    met = [name for name in branch.value if conditions is None or name in conditions or name in _ALWAYS]
    return [_Branch(branch.value[name], branch.is_types or name.startswith("types")) for name in met]
