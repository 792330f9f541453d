"""Finds a configuration in a snapshot, and turns it into rules."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ratchets import validation
from ratchets.errors import BadSetting, RatchetError
from ratchets.folders import upwards
from ratchets.kinds import find_kind, kind_names
from ratchets.kinds.base import Kind
from ratchets.kinds.defaults import default_rules
from ratchets.options import Schema
from ratchets.rules import BASELINES, OWN_FILE, PYPROJECT, Rule, Shared

_PATTERN_KEYS = ("include", "exclude", "test-files", "artifacts")

Reader = Callable[[str], bytes | None]


class Located(NamedTuple):
    """A configuration that has been read, and not yet validated."""

    path: str
    table: Any


class Config(NamedTuple):
    shared: Shared
    table: dict[str, Any]
    """As it was written."""
    rules: dict[str, Rule]
    """The enabled ones."""

    @property
    def path(self) -> str | None:
        """`None` for the default rules."""
        return self.shared.path

    @property
    def folder(self) -> str:
        return self.shared.folder

    @property
    def base(self) -> list[str]:
        refs = self.table.get("base", [])
        return [refs] if isinstance(refs, str) else list(refs)

    @property
    def has_attachments(self) -> bool:
        return any("attached" in rule.table for rule in self.rules.values())

    @property
    def stale_is_notice(self) -> bool:
        return self.table.get("stale") == "notice"

    def lacking_defaults(self) -> list[str]:
        """The default rules whose kind none of its rules has."""
        kinds = {rule.kind_name for rule in self.rules.values()}
        return [name for name in default_rules(()) if name not in kinds]


def places(start: str) -> list[str]:
    """Where a configuration at or above the folder `start`, and its baselines, can be."""
    return [place for folder in upwards(start) for place in places_in(folder)]


def places_in(folder: str) -> list[str]:
    return [folder + OWN_FILE, folder + PYPROJECT, folder + BASELINES]


def locate(read: Reader, start: str) -> Located | None:
    """The nearest configuration at or above the folder `start`."""
    for folder in upwards(start):
        if located := in_folder(read, folder):
            return located
    return None


def in_folder(read: Reader, folder: str) -> Located | None:
    path = folder + OWN_FILE
    data = read(path)
    if data is not None:
        return Located(path, validation.read_toml(path, data, "correct that line"))
    path = folder + PYPROJECT
    data = read(path) or b""
    if b"ratchet" not in data.replace(b"\0", b""):  # Without its NULs, UTF-16 is found too, and then refused.
        return None
    tools = validation.read_toml(path, data, "correct that line").get("tool")
    if isinstance(tools, dict) and "ratchet" in tools:
        return Located(path, tools["ratchet"])
    return None


def defaults(governed: frozenset[str] = frozenset()) -> Config:
    """The rules as `init` would set them, with no baselines, for all but the `governed` folders."""
    shared = Shared(None, {}, governed)
    tables = {name: table | {"baseline": False} for name, table in default_rules(shared.settings["test-files"]).items()}
    return Config(shared, {"rules": tables}, {name: Rule(name, table, shared) for name, table in tables.items()})


def rule_schema(kind: type[Kind]) -> Schema:
    common = validation.schema("config")["definitions"]["rule"]["properties"]
    properties = common | kind.options
    return {"type": "object", "properties": properties, "required": [*kind.required], "additionalProperties": False}


def build(located: Located, read: Reader) -> Config:
    """Raises one error that lists every mistake."""
    path, table = located
    where = "tool.ratchet" if path.endswith(PYPROJECT) else ""
    problems = _mistakes(table, _outline(), where)
    shared = Shared(path, {} if problems else table)
    rules: dict[str, Rule] = {}
    for name, settings in _rule_tables(table).items():
        key = f"{where}.rules.{name}".lstrip(".")
        found = _bad_name(name, key, rules) + _rule_mistakes(name, settings, key)
        problems += found
        try:
            if not found:
                rules[name] = Rule(name, _attach(name, settings, shared, read), shared)
        except BadSetting as error:
            problems.append(f"{key}.{error}")
    if problems:
        raise RatchetError("\n".join(f"{path}: {problem}" for problem in problems))
    return Config(shared, table, _enabled(rules))


def _outline() -> Schema:
    """The schema of the top level. Each rule is held to its own kind's afterwards."""
    top = validation.schema("config")
    rules = {"type": "object", "additionalProperties": {"type": "object"}}
    return {"type": "object", "additionalProperties": False, "properties": top["properties"] | {"rules": rules}}


def _rule_tables(table: Any) -> dict[str, dict[str, Any]]:
    """Those that are tables at all."""
    if not isinstance(table, dict) or not isinstance(table.get("rules"), dict):
        return {}
    return {name: settings for name, settings in table["rules"].items() if isinstance(settings, dict)}


def _enabled(rules: dict[str, Rule]) -> dict[str, Rule]:
    enabled = {name: rule for name, rule in rules.items() if rule.settings["enabled"]}
    with_exemptions = [rule for rule in enabled.values() if rule.honours_exemptions and not rule.artifacts]
    for rule in enabled.values():
        if rule.kind.counts_exemptions:
            rule.others = with_exemptions
    return enabled


def _bad_name(name: str, key: str, earlier: dict[str, Rule]) -> list[str]:
    if not re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII):
        return [f"{key}: a rule's name is also a file's; use only letters, digits, `-`, `_` and `.`"]
    if name.lower() in map(str.lower, earlier):
        return [f"{key}: another rule's name differs only in case, so their baselines would clash; rename one"]
    return []


def _rule_mistakes(name: str, settings: dict[str, Any], key: str) -> list[str]:
    kind_name = str(settings.get("kind", name))
    kind = find_kind(kind_name)
    if kind:
        return _mistakes(settings, rule_schema(kind), key) or _contradictions(settings, key)
    advice = validation.nearest(kind_name, kind_names())
    if "kind" in settings:
        return [f"{key}.kind: there is no kind `{kind_name}`; {advice}"]
    return [f"{key}: a rule with a name of its own needs `kind`; {advice}"]


def _contradictions(settings: dict[str, Any], key: str) -> list[str]:
    if "max" in settings and settings.get("min", 0) > settings["max"]:
        return [f"{key}.min: it is above `max`, so nothing can pass; lower it"]
    if "artifacts" in settings and settings.get("baseline") is False:
        return [f"{key}.baseline: artifacts are compared with the base's baseline; remove this key"]
    return []


def _mistakes(table: Any, schema: Schema, where: str) -> list[str]:
    return validation.mistakes(table, schema, where) or list(_unusable(table, schema, where))


def _unusable(value: Any, schema: Schema, key: str) -> Iterator[str]:
    """Values that fit the schema and can only be mistakes: patterns that match nothing, and `nan`."""
    if isinstance(value, float) and value != value:
        yield f"{key}: nan is not a number"
    elif isinstance(value, list):
        for item in value:
            yield from _unusable(item, schema.get("items", {}), key)
    elif isinstance(value, dict):
        for name, part in schema.get("properties", {}).items():
            if name in value:
                yield from _unusable(value[name], part, f"{key}.{name}".lstrip("."))
    elif key.rpartition(".")[2] in _PATTERN_KEYS:
        yield from _bad_pattern(value, key)


def _bad_pattern(pattern: str, key: str) -> Iterator[str]:
    if re.search(r"\\(?:\w|$)", pattern):
        yield f"{key}: in `{pattern}` a backslash escapes what follows it; write `/` between folders"
    elif ".." in pattern.removeprefix("!").split("/"):
        yield f"{key}: `{pattern}` cannot leave the configuration's folder; move the configuration up"


def _attach(name: str, settings: dict[str, Any], shared: Shared, read: Reader) -> dict[str, Any]:
    """A file that a rule names is policy too, so the branch that changes it answers to law 6."""
    kind = find_kind(settings.get("kind", name))
    assert kind
    attached = {}
    for file in kind.attachments(settings):
        path = posixpath.normpath(shared.folder + file)
        is_elsewhere = path.startswith(("/", "..")) or "://" in file
        data = None if is_elsewhere else read(path)
        if data is None:
            key = next(key for key, value in settings.items() if value == file)
            raise BadSetting(key, f"{file} is not a file in this repository, and nothing is fetched; commit a copy")
        attached[file] = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return settings | {"attached": attached} if attached else settings
