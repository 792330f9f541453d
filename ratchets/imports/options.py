"""The keys of a rule that steer resolution, as JSON Schema."""

from typing import Any

_NAMES = {"type": "array", "items": {"type": "string", "minLength": 1}}
OPTIONS: dict[str, dict[str, Any]] = {
    "roots": {**_NAMES, "description": "More folders that hold top-level Python modules, as `PYTHONPATH` would."},
    "aliases": {
        "type": "object",
        "additionalProperties": {"type": "string", "minLength": 1},
        "description": 'Aliases that only a bundler knows, each with its path: `{ "@" = "src" }`.',
    },
    "conditions": {
        **_NAMES,
        "description": "The conditions of `exports` and `imports` that hold. By default every branch is followed.",
    },
    "provides": {
        "type": "object",
        "additionalProperties": _NAMES,
        "description": 'The modules of Python distributions whose names differ: `{ pillow = ["PIL"] }`.',
    },
}
