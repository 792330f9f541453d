"""How a kind describes the keys of its rule's table."""

from collections.abc import Mapping
from typing import Any

Settings = Mapping[str, Any]
Schema = dict[str, Any]


def strings(description: str, **more: Any) -> Schema:
    """The schema of a list of strings."""
    return {"type": "array", "items": {"type": "string", "minLength": 1}, "description": description, **more}
