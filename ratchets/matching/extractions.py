"""Takes names out of a file: by a regex, by a syntax pattern, or as the paths of its settings."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.languages.base import Named, span
from ratchets.languages.source import Source
from ratchets.matching import documents, syntax
from ratchets.matching.locations import ByKeys
from ratchets.matching.regexes import Regex
from ratchets.options import Schema, Settings
from ratchets.sites import Span

MAX_SETTINGS = 100_000

_SIMPLE: dict[str, Schema] = {
    "regex": {"type": "string", "minLength": 1, "description": "Its group `name`, else its groups, else all of it."},
    **syntax.OPTIONS,
    "capture": {
        "type": "string",
        "description": "The metavariable that holds the name: by default `$NAME`, or the only one.",
    },
}
OPTIONS: dict[str, Schema] = {
    **_SIMPLE,
    "settings": {
        "enum": ["schema", "document"],
        "description": "The setting paths of a JSON Schema, or of a document.",
    },
    "within": {
        "type": "object",
        "description": "An outer extraction. Its names count too, and those inside its matches become `outer.inner`.",
        "properties": _SIMPLE,
        "additionalProperties": False,
    },
}

_Found = tuple[Named, Span]
"""A name, and the whole match that it was taken from."""


class Extraction:
    def __init__(self, settings: Settings, where: str = "") -> None:
        """`where` is the dotted key of a nested table, with its dot."""
        ways = ("regex" in settings, "pattern" in settings or "rule" in settings, "settings" in settings)
        if sum(ways) != 1:
            raise BadSetting(f"{where}regex", "give exactly one of `regex`, `pattern` or `rule`, and `settings`")
        self._regex = Regex(f"{where}regex", settings["regex"]).refuse_empty() if ways[0] else None
        self._query = syntax.SyntaxQuery(settings, where) if ways[1] else None
        self._of_schema = settings.get("settings") == "schema"
        self._outer = Extraction(settings["within"], f"{where}within.") if "within" in settings else None
        self.endings = self._query.endings if self._query else ("",) if self._regex else documents.ENDINGS
        if self._query:
            variables = [name for name in self._query.variables if not name.startswith("_")]
            self._capture = settings.get("capture", variables[0] if len(variables) == 1 else "NAME").lstrip("$")
            if self._capture not in variables:
                raise BadSetting(
                    f"{where}capture", f"the pattern has no ${self._capture}; say which variable is the name"
                )

    def names(self, source: Source) -> list[Named]:
        if not source.path.endswith(self.endings) or (self._regex and source.is_binary and not source.is_utf16):
            return []
        inner = sorted((named for named, _ in self._find(source)), key=lambda named: named.start, reverse=True)
        if not self._outer:
            return inner[::-1]
        found = []
        for outer, (start, end) in sorted(self._outer._find(source), key=lambda match: match[1]):
            found.append(outer)
            while inner and inner[-1].start < end:
                if (named := inner.pop()).start >= start and named.start != outer.start:
                    found.append(named._replace(name=f"{outer.name}.{named.name}"))
        return found

    def _find(self, source: Source) -> Iterator[_Found]:
        if self._regex:
            for match in self._regex.matches(source.text):
                groups: list[Any] = ["name"] if "name" in match.groupdict() else [*range(1, len(match))] or [0]
                if taken := [group for group in groups if match[group]]:
                    yield Named(".".join(match[group] for group in taken), *match.span(taken[0])), match.span()
        elif self._query:
            for node in self._query.matches(source):
                single = node.get_match(self._capture)
                for part in [single] if single else node.get_multiple_matches(self._capture):
                    if part.is_named() and (name := part.text().strip("\"'`")):
                        yield Named(name, *span(part)), span(node)
        else:
            locate = ByKeys(source.text)
            for document in documents.read(source.path, source.text):
                for steps in _schema_settings(document) if self._of_schema else _leaves(document, ()):
                    place = locate(steps)
                    yield Named(".".join(steps), *place), place


def _leaves(value: Any, steps: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _leaves(item, (*steps, key))
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value:
            yield from _leaves(item, (*steps, "*"))
    elif steps:
        yield steps


def _schema_settings(root: Any) -> list[tuple[str, ...]]:
    """The paths that have no setting below them. `*` stands for any item or free key."""
    paths: dict[tuple[str, ...], None] = {}
    pending: list[tuple[Any, tuple[str, ...], frozenset[str]]] = [(root, (), frozenset())]
    for _ in range(10 * MAX_SETTINGS):
        if not pending:
            inner = {steps[:length] for steps in paths for length in range(len(steps))}
            return [steps for steps in paths if steps not in inner]
        schema, steps, entered = pending.pop()
        if steps and steps[-1] != "*":
            paths[steps] = None
        if isinstance(schema, dict):
            pending += [(part, (*steps, *step), entered) for step, part in _parts(schema)]
            reference = schema.get("$ref")
            if isinstance(reference, str) and reference.startswith("#") and reference not in entered:
                try:
                    pending.append((documents.follow(root, unquote(reference[1:])), steps, entered | {reference}))
                except LookupError as error:
                    raise Unmeasurable(f"its `$ref` {reference} leads nowhere; correct it") from error
        if len(paths) > MAX_SETTINGS:
            break
    raise Unmeasurable(f"it describes more than {MAX_SETTINGS:,} settings; exclude it")


def _parts(schema: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each subschema, with the step of the path that leads to it, if any."""
    for keyword, value in schema.items():
        members = value if isinstance(value, list) else [value]
        if keyword in ("allOf", "anyOf", "oneOf", "then", "else"):
            yield from (((), member) for member in members)
        elif keyword in ("items", "prefixItems", "additionalProperties"):
            yield from ((("*",), member) for member in members)
        elif keyword in ("properties", "patternProperties", "dependentSchemas") and isinstance(value, dict):
            steps = {"patternProperties": ("*",), "dependentSchemas": ()}
            yield from ((steps.get(keyword, (name,)), member) for name, member in value.items())
