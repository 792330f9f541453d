"""Writes what is derived from the kinds: their part of the configuration's schema, and their reference page.

Run `python -m tools.generate` after changing a kind. A test fails while these files are out of date.
"""

import json
from pathlib import Path
from typing import Any

from ratchets import config, validation
from ratchets.kinds import BUILT_IN, find_kind
from ratchets.kinds.base import Kind
from ratchets.renderers import reference

ROOT = Path(__file__).parent.parent


def files() -> dict[Path, str]:
    kinds = {name: kind for name in BUILT_IN if (kind := find_kind(name))}
    return {ROOT / "schemas/config.schema.json": _schema(kinds), ROOT / "docs/kinds.md": _page(kinds)}


def _schema(kinds: dict[str, type[Kind]]) -> str:
    """A rule's table follows its `kind`, or else its name. A kind from another package gets the common keys."""
    schema = validation.schema("config")
    common = schema["definitions"]["rule"]
    definitions = {"rule": common}
    for name, kind in kinds.items():
        shared = {key: {"$ref": f"#/definitions/rule/properties/{key}"} for key in common["properties"]}
        definitions[name] = {"description": kind.summary} | config.rule_schema(kind)
        definitions[name]["properties"] = shared | kind.options
    definitions["named"] = {
        "description": "A rule with a name of its own.",
        "required": ["kind"],
        "properties": {"kind": common["properties"]["kind"] | {"examples": list(kinds)}},
        "allOf": [_ref("rule"), *({"if": _is_kind(name), "then": _ref(name)} for name in kinds)],
    }
    by_name = {
        name: {"description": kind.summary, "if": {"required": ["kind"]}, "then": _ref("named"), "else": _ref(name)}
        for name, kind in kinds.items()
    }
    rules = schema["properties"]["rules"] | {"properties": by_name, "additionalProperties": _ref("named")}
    whole = schema | {"properties": schema["properties"] | {"rules": rules}, "definitions": definitions}
    return json.dumps(whole, indent=2) + "\n"


def _ref(name: str) -> dict[str, Any]:
    return {"$ref": f"#/definitions/{name}"}


def _is_kind(name: str) -> dict[str, Any]:
    return {"required": ["kind"], "properties": {"kind": {"const": name}}}


def _page(kinds: dict[str, type[Kind]]) -> str:
    lines = ["<!-- Written by `python -m tools.generate` from the kinds' own text. -->", "", "# Kinds", ""]
    lines += ["Every rule also takes the [common keys](configuration.md#keys-of-every-rule). See also the"]
    lines += ["[suppression forms](suppressions.md) and [how imports resolve](imports.md).", ""]
    lines += ["| kind | counts |", "|---|---|"]
    lines += [f"| [`{name}`](#{name}) | {kind.summary} |" for name, kind in kinds.items()]
    for name, kind in kinds.items():
        lines += ["", f"## {name}", "", *reference.describe(name, kind)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
