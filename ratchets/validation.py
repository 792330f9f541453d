"""Reads TOML and holds it to the schemas that ship with the package."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import fastjsonschema
import tomli

from ratchets.errors import RatchetError
from ratchets.options import Schema

_PACKAGE = os.path.dirname(__file__)
_WORDS = ("description", "title", "default", "$schema")


@cache
def schema(name: str) -> Schema:
    """A wheel has the schemas inside the package, and a checkout has them beside it."""
    inside = os.path.join(_PACKAGE, "schemas")
    folder = inside if os.path.isdir(inside) else os.path.join(_PACKAGE, os.pardir, "schemas")
    with open(os.path.join(folder, f"{name}.schema.json"), "rb") as file:
        loaded: Schema = json.load(file)
    return loaded


def read_toml(path: str, data: bytes, remedy: str) -> dict[str, Any]:
    try:
        return tomli.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise RatchetError(f"{path} is not UTF-8 (byte {error.start}); save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise RatchetError(f"{path} is not valid TOML: {error}; {remedy}") from error


def mistakes(value: Any, wanted: Schema, where: str = "") -> list[str]:
    """Every way in which `value`, found at the dotted key `where`, breaks a schema.

    Importing jsonschema takes longer than a small check, so it is asked only once a quicker validator has objected.
    """
    try:
        _compiled(json.dumps(_needed(wanted, [value])))(value)
    except fastjsonschema.JsonSchemaValueException:
        from jsonschema import Draft7Validator

        return sorted(text for error in Draft7Validator(wanted).iter_errors(value) for text in _explain(error, where))
    return []


def nearest(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    choices = sorted(choices)
    close = get_close_matches(word.lower().replace("_", "-").strip(), choices, n=1, cutoff=0.5)
    return f"did you mean `{close[0]}`?" if close else f"expected one of {', '.join(choices)}"


def _needed(wanted: Any, values: list[Any]) -> Any:
    """A schema without its words, and without the properties that none of these values has: it compiles sooner."""
    if not isinstance(wanted, dict):
        return wanted
    lean = {key: part for key, part in wanted.items() if key not in _WORDS}
    if "properties" in lean:
        lean["properties"] = _needed_properties(lean, values)
    if "items" in lean:
        items = [item for value in values if isinstance(value, list) for item in value]
        lean["items"] = _needed(lean["items"], items)
    return lean


def _needed_properties(wanted: Schema, values: list[Any]) -> dict[str, Any]:
    tables = [value for value in values if isinstance(value, dict)]
    required = wanted.get("required", ())
    needed = {}
    for name, part in wanted["properties"].items():
        found = [table[name] for table in tables if name in table]
        if found or name in required:
            needed[name] = _needed(part, found)
    return needed


@cache
def _compiled(wanted: str) -> Any:
    """Without details in its errors it compiles in half the time, but fastjsonschema cannot leave out a `const`'s."""
    has_const = '"const"' in wanted
    return fastjsonschema.compile(
        json.loads(wanted), use_default=False, use_formats=False, detailed_exceptions=has_const
    )


def _dotted(where: str, steps: Iterable[str | int]) -> str:
    """A key as people write it, such as `rules.line-cap.overrides[0].max`."""
    key = where + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    return key.lstrip(".")


def _explain(error: Any, where: str) -> Iterator[str]:
    key = _dotted(where, error.absolute_path)
    if error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        for name in error.instance.keys() - known.keys():
            yield f"{_dotted(key, [name])}: unknown key; {nearest(name, known)}"
    elif error.validator == "enum" and isinstance(error.instance, str):
        yield f"{key}: `{error.instance}` is not allowed; {nearest(error.instance, map(str, error.validator_value))}"
    elif error.validator == "type" and error.validator_value == "array" and isinstance(error.instance, str):
        yield f"{key}: must be a list; write [{json.dumps(error.instance)}]"
    else:
        meaning = error.schema.get("description", "")
        yield f"{key or 'the top level'}: {error.message[:200]}. {meaning}".strip()
