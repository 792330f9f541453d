"""Finds the configuration in a snapshot, and turns it into rules."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ratchets import validation
from ratchets.errors import BadSetting, RatchetError
from ratchets.folders import upwards
from ratchets.kinds import find_kind, kind_names
from ratchets.kinds.base import Kind, Schema
from ratchets.rules import BASELINES, Rule, Shared

OWN_FILE, PYPROJECT = "ratchet.toml", "pyproject.toml"
LINE_CAP, TEST_LINE_CAP = 700, 1000

_PATTERN_KEYS = ("include", "exclude", "test-files", "artifacts")

Reader = Callable[[str], bytes | None]


class Config(NamedTuple):
    shared: Shared
    table: dict[str, Any]
    """As it was written."""
    rules: dict[str, Rule]
    """The enabled ones."""

    @property
    def path(self) -> str | None:
        return self.shared.path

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

    def choose(self, names: Sequence[str], also_known: Sequence[str] = ()) -> list[Rule]:
        """The named rules; with no names, all."""
        for name in names:
            if name not in self.rules and name not in also_known:
                if name in self.table.get("rules", {}):
                    raise RatchetError(f"the rule {name} is disabled in {self.path}; remove its `enabled = false`")
                raise RatchetError(f"there is no rule {name}; {validation.nearest(name, self.rules)}")
        return [rule for rule in self.rules.values() if not names or rule.name in names]


def places(start: str) -> list[str]:
    """Where a configuration at or above the folder `start`, and its baselines, can be."""
    return [folder + name for folder in upwards(start) for name in (OWN_FILE, PYPROJECT, BASELINES)]


def locate(read: Reader, start: str) -> tuple[str, dict[str, Any]] | None:
    """The path and the table of the nearest configuration at or above the folder `start`."""
    for folder in upwards(start):
        if (data := read(path := folder + OWN_FILE)) is not None:
            return path, validation.read_toml(path, data, "correct that line")
        if b"ratchet" in (data := read(path := folder + PYPROJECT) or b"").replace(b"\0", b""):
            tools = validation.read_toml(path, data, "correct that line").get("tool")
            if isinstance(tools, dict) and "ratchet" in tools:
                return path, tools["ratchet"]
    return None


def load(read: Reader, start: str) -> Config:
    """With no configuration, the first five kinds run as `init` would set them, with no baselines."""
    if found := locate(read, start):
        return build(*found, read)
    shared = Shared(None, {})
    tables = {name: table | {"baseline": False} for name, table in starter_rules(shared).items()}
    return Config(shared, {"rules": tables}, {name: Rule(name, table, shared) for name, table in tables.items()})


def starter_rules(shared: Shared, cap: int = LINE_CAP) -> dict[str, dict[str, Any]]:
    tests = {"include": shared.settings["test-files"], "max": max(cap, TEST_LINE_CAP)}
    others = ("suppressions", "blanket-suppressions", "env-vars", "type-assertions")
    return {"line-cap": {"max": cap, "overrides": [tests]}} | {name: {} for name in others}


def rule_schema(kind: type[Kind]) -> Schema:
    common = validation.schema("config")["definitions"]["rule"]["properties"]
    properties = common | kind.options
    return {"type": "object", "properties": properties, "required": [*kind.required], "additionalProperties": False}


def build(path: str, table: Any, read: Reader) -> Config:
    """Raises one error that lists every mistake."""
    top = validation.schema("config")
    outline = {key: top[key] for key in ("type", "additionalProperties")}
    outline["properties"] = top["properties"] | {
        "rules": {"type": "object", "additionalProperties": {"type": "object"}}
    }
    where = "tool.ratchet" if path.endswith(PYPROJECT) else ""
    problems = validation.mistakes(table, outline, where) or [*_unusable(table, where)]
    shared = Shared(path, {} if problems else table)
    tables = table.get("rules") if isinstance(table, dict) else None
    rules: dict[str, Rule] = {}
    for name, settings in tables.items() if isinstance(tables, dict) else ():
        if isinstance(settings, dict):
            key = f"{where}.rules.{name}".lstrip(".")
            found = _mistakes(name, settings, key, rules)
            try:
                if not found:
                    rules[name] = Rule(name, _attach(name, settings, shared, read), shared)
            except BadSetting as error:
                found = [f"{key}.{error}"]
            problems += found
    if problems:
        raise RatchetError("\n".join(f"{path}: {problem}" for problem in problems))
    enabled = {name: rule for name, rule in rules.items() if rule.settings["enabled"]}
    for rule in enabled.values():
        if rule.kind_name == "suppressions":
            rule.others = [other for other in enabled.values() if other.honours_exemptions and not other.artifacts]
    return Config(shared, table, enabled)


def _mistakes(name: str, settings: dict[str, Any], key: str, earlier: dict[str, Rule]) -> list[str]:
    found = []
    if not re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII):
        found.append(f"{key}: a rule's name is also a file's; use only letters, digits, `-`, `_` and `.`")
    if name.lower() in map(str.lower, earlier):
        found.append(f"{key}: another rule's name differs only in case, so their baselines would clash; rename one")
    kind_name = str(settings.get("kind", name))
    if kind := find_kind(kind_name):
        found += validation.mistakes(settings, rule_schema(kind), key) or _unusable(settings, key)
        if not found and settings.get("min", 0) > settings.get("max", settings.get("min", 0)):
            found.append(f"{key}.min: it is above `max`, so nothing can pass; lower it")
        if not found and "max" in settings and "min" not in settings and kind.floor:
            found.append(f"{key}.max: a floor has no cap; remove this key, or add `min`")
        if not found and "artifacts" in settings and settings.get("baseline") is False:
            found.append(f"{key}.baseline: artifacts are compared with the base's baseline; remove this key")
        return found
    advice = validation.nearest(kind_name, kind_names())
    if "kind" in settings:
        return [*found, f"{key}.kind: there is no kind `{kind_name}`; {advice}"]
    return [*found, f"{key}: a rule with a name of its own needs `kind`; {advice}"]


def _unusable(table: dict[str, Any], where: str) -> Iterator[str]:
    """Values that fit the schema and can only be mistakes: patterns that match nothing, and `nan`."""
    for name, value in table.items():
        key = f"{where}.{name}".lstrip(".")
        if isinstance(value, float) and value != value:
            yield f"{key}: nan is not a number"
        elif name in _PATTERN_KEYS:
            for pattern in value:
                if re.search(r"\\(?:\w|$)", pattern):
                    yield f"{key}: in `{pattern}` a backslash escapes what follows it; write `/` between folders"
                elif ".." in pattern.removeprefix("!").split("/"):
                    yield f"{key}: `{pattern}` cannot leave the configuration's folder; move the configuration up"
        elif name in ("overrides", "same-as"):
            for nested in value if isinstance(value, list) else [value]:
                yield from _unusable(nested, key)


def _attach(name: str, settings: dict[str, Any], shared: Shared, read: Reader) -> dict[str, Any]:
    """A file that a rule names is policy too, so the branch that changes it answers to law 6."""
    kind = find_kind(settings.get("kind", name))
    attached = {}
    for file in kind.attachments(settings) if kind else ():
        path = posixpath.normpath(shared.folder + file)
        data = None if path.startswith(("/", "..")) or "://" in file else read(path)
        if data is None:
            key = next(key for key, value in settings.items() if value == file)
            raise BadSetting(key, f"{file} is not a file in this repository, and nothing is fetched; commit a copy")
        attached[file] = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return settings | {"attached": attached} if attached else settings
