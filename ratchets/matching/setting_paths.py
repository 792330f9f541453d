"""The paths of the settings that a document has, or that a JSON Schema describes."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from ratchets.errors import Unmeasurable
from ratchets.matching import documents

MAX_SETTINGS = 100_000

Path = tuple[str, ...]
"""`*` stands for any item or free key."""


_STEPS: dict[str, Path] = {
    **dict.fromkeys(("allOf", "anyOf", "oneOf", "then", "else"), ()),
    **dict.fromkeys(("items", "prefixItems", "additionalProperties"), ("*",)),
}
"""For the keywords that hold a schema, or a list of them."""
_STEPS_TO_VALUES: dict[str, Path] = {"patternProperties": ("*",), "dependentSchemas": (), "dependencies": ()}
"""For those that hold a table of schemas."""


class _Part(NamedTuple):
    schema: Any
    path: Path
    references: frozenset[str]
    """Those that were followed on the way here."""


def of_document(value: Any, path: Path = ()) -> Iterator[Path]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from of_document(item, (*path, key))
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value:
            yield from of_document(item, (*path, "*"))
    elif path:
        yield path


def of_schema(root: Any) -> list[Path]:
    """The paths that have no setting below them."""
    paths: dict[Path, None] = {}
    pending = [_Part(root, (), frozenset())]
    visited = 0
    while pending:
        part = pending.pop()
        if part.path and part.path[-1] != "*":
            paths[part.path] = None
        pending += _parts_of(part, root)
        visited += 1
        if len(paths) > MAX_SETTINGS or visited > 10 * MAX_SETTINGS:
            raise Unmeasurable(f"it describes more than {MAX_SETTINGS:,} settings; exclude it")
    inner = {path[:length] for path in paths for length in range(len(path))}
    return [path for path in paths if path not in inner]


def _parts_of(part: _Part, root: Any) -> Iterator[_Part]:
    if not isinstance(part.schema, dict):
        return
    for keyword, value in part.schema.items():
        for steps, schema in _subschemas(keyword, value):
            yield _Part(schema, part.path + steps, part.references)
    reference = part.schema.get("$ref")
    if isinstance(reference, str) and reference.startswith("#") and reference not in part.references:
        try:
            target = documents.follow(root, unquote(reference[1:]))
        except LookupError as error:
            raise Unmeasurable(f"its `$ref` {reference} leads nowhere; correct it") from error
        yield _Part(target, part.path, part.references | {reference})


def _subschemas(keyword: str, value: Any) -> Iterator[tuple[Path, Any]]:
    """The schemas under one keyword, each with the steps that lead to it."""
    if keyword == "properties" and isinstance(value, dict):
        yield from (((name,), schema) for name, schema in value.items())
    elif keyword in _STEPS_TO_VALUES and isinstance(value, dict):
        yield from ((_STEPS_TO_VALUES[keyword], schema) for schema in value.values())
    elif keyword in _STEPS:
        schemas = value if isinstance(value, list) else [value]
        yield from ((_STEPS[keyword], schema) for schema in schemas)
