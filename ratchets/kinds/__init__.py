"""The table of kinds. Each is imported when a rule needs it."""

import re
from functools import cache
from importlib import import_module

from ratchets.errors import RatchetError
from ratchets.kinds.base import Kind

ENTRY_POINTS = "ratchet.kinds"

BUILT_IN = {
    "line-cap": "line_cap:LineCap",
    "suppressions": "suppressions:Suppressions",
    "blanket-suppressions": "suppressions:BlanketSuppressions",
    "env-vars": "env_vars:EnvVars",
    "type-assertions": "type_assertions:TypeAssertions",
    "type-escapes": "type_escapes:TypeEscapes",
    "references": "references:References",
    "pattern": "pattern:Pattern",
    "text": "text:Text",
    "paths": "paths:Paths",
    "file-size": "file_size:FileSize",
    "imports": "imports:Imports",
    "dependencies": "dependencies:Dependencies",
    "schema": "schema:SchemaKind",
    "names": "names:Names",
    "test-assertions": "test_assertions:TestAssertions",
    "metric": "metric:Metric",
    "lint": "lint:Lint",
    "function-length": "functions:FunctionLength",
    "complexity": "functions:Complexity",
    "tool-settings": "tool_settings:ToolSettings",
}

OF_REPORTS = "lint"
"""The kind under which `ratchet run` compares a tool's findings."""
LOOKS_BEYOND_ITS_FOLDER = re.compile(rb"""(?:transitive|cycles)["']?\s*=\s*true|schema["']?\s*=\s*["']\.\.""")
"""Finds, without parsing, the settings with which a package's rule can depend on a file outside its folder."""


def kind_names() -> list[str]:
    """Every kind, those of installed packages too."""
    from importlib.metadata import entry_points

    return [*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names - BUILT_IN.keys())]


@cache
def find_kind(name: str) -> type[Kind] | None:
    if name in BUILT_IN:
        module, _, attribute = BUILT_IN[name].partition(":")
        built_in: type[Kind] = getattr(import_module(f"{__name__}.{module}"), attribute)
        return built_in
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS, name=name):
        try:
            found = point.load()
        except Exception as error:
            raise RatchetError(f"the kind {name} ({point.value}) does not load: {error}; reinstall it") from error
        if not (isinstance(found, type) and issubclass(found, Kind)):
            raise RatchetError(f"the kind {name} ({point.value}) must be a subclass of ratchets.Kind")
        return found
    return None
