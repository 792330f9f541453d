"""oxlint."""

from __future__ import annotations

from collections.abc import Callable

from ratchets.folders import folder_of, upwards
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.javascript import ENDINGS, members
from ratchets.tool_settings.javascript.eslint.legacy import IGNORE_FILE, add_ignore_file
from ratchets.tool_settings.javascript.eslint.names import EXTENDED
from ratchets.tool_settings.javascript.globs import Ignores, from_gitignore, globs
from ratchets.tool_settings.javascript.reading.reader import Reader, doubt, doubts, first_of, place_of, reading
from ratchets.tool_settings.javascript.reading.values import Unknown, Value, strings
from ratchets.tool_settings.javascript.rules import Layer, Linter, Preset, level_of, override
from ratchets.tool_settings.model import ERROR, OFF, WARNING, Configuration, Setting, Tool, check, flag, maximum

NAMES = (".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.ts", "oxlint.config.mts")
DEFAULT_PLUGINS = ("unicorn", "typescript", "oxc")
_PLUGINS = {
    "eslint": "",
    "@typescript-eslint": "typescript",
    "typescript-eslint": "typescript",
    "import-x": "import",
    "react-hooks": "react",
    "@next/next": "nextjs",
    "@next": "nextjs",
    "n": "node",
}
"""Other names of its plugins."""
_SWITCHES = ("denyWarnings", "typeAware", "typeCheck")


def _plugin(written: str) -> str:
    name = written.removeprefix("eslint-plugin-").replace("_", "-")
    return _PLUGINS.get(name, name)


def rule_named(written: str) -> str:
    prefix, _, name = written.rpartition("/")
    plugin = _plugin(prefix)
    return name if not plugin or (plugin == "typescript" and name in EXTENDED) else f"{plugin}/{name}"


class OxlintSettings(Linter):
    def level_in(self, preset: Preset, rule: str) -> float | None:
        category = members.table("oxlint").get(rule)
        if category is None or not preset.name.startswith("category "):
            return None
        return preset.level if preset.name == f"category {category}" else OFF


class Oxlint(Tool):
    name = "oxlint"
    endings = ENDINGS

    def load(self, files: Files, folder: str) -> Configuration | None:
        homes = upwards(folder) if files.has(folder + IGNORE_FILE) else [folder]
        path = next(filter(None, (first_of(files, home, NAMES) for home in homes)), None)
        if path is None:
            return None
        reader, ignores = Reader(files), Ignores()
        with reading(path):
            chain = _chain(reader, reader.load(path))
            patterns = chain[-1].listed("ignorePatterns")
            ignores.add("ignorePatterns", globs(patterns, folder_of(path), from_gitignore))
            add_ignore_file(reader, folder, ignores)
            layers = _layers(chain, folder_of(path))
            layers[0].settings += doubts("ignorePatterns", patterns)
        return OxlintSettings(path, layers, ignores)


def _chain(reader: Reader, config: Value) -> list[Value]:
    """All that a configuration extends, and then itself. One that the repository does not hold is unknown."""
    reader.step()
    chain = []
    for parent in config.listed("extends"):
        if parent.string is None:
            chain += _chain(reader, parent)
        elif path := reader.find(parent.holding(f"./{parent.string}")):
            chain += _chain(reader, reader.load(path))
        else:
            chain.append(parent.holding(Unknown(parent.string)))
    return [*chain, config]


def _layers(chain: list[Value], folder: str) -> list[Layer]:
    """Rules override categories, and `overrides` override rules, wherever in the chain they stand."""
    top = Layer()
    plugins = _enabled_plugins(chain)
    may_hold = _rules_of(set(plugins))
    top.settings += [
        flag(f"plugin {name}", True, place_of(value, f"plugins: {name}")) for name, value in plugins.items()
    ]
    top.presets.append(Preset("category correctness", WARNING, None, may_hold))
    overrides = []
    for config in chain:
        for outside in config.spreads:
            top.presets.append(Preset(f"preset {outside.text}", ERROR, place_of(outside, f"extends: {outside.text}")))
        top.settings += doubts("extends", config.spreads) + _options(config.entries("options"))
        _add_categories(top, config, may_hold)
        _add_rules(top, config)
        for table in config.listed("overrides"):
            overrides.append(override(table, "excludeFiles", folder))
            _add_rules(overrides[-1], table)
    return [top, *overrides]


def _enabled_plugins(chain: list[Value]) -> dict[str, Value]:
    """Each file of the chain brings the plugins that it lists, or else the default ones."""
    plugins = {}
    for config in chain:
        listed = config.get("plugins")
        if listed is None or len(strings(listed.items)) != len(listed.items):
            listed = config.holding([config.holding(name) for name in DEFAULT_PLUGINS])
        for value in listed.items:
            plugins[_plugin(str(value.data))] = value
    plugins.pop("", None)
    return plugins


def _rules_of(plugins: set[str]) -> Callable[[str], bool]:
    return lambda rule: "/" not in rule or rule.rpartition("/")[0] in plugins


def _add_categories(layer: Layer, config: Value, may_hold: Callable[[str], bool]) -> None:
    for name, value in config.entries("categories").items():
        level = level_of(value)
        place = place_of(value, f"categories: {name}: {value.text}")
        if level is None:
            layer.settings.append(doubt(f"category {name}", value))
        layer.presets.append(Preset(f"category {name}", level or OFF, place, may_hold, certain=level is not None))


def _add_rules(layer: Layer, config: Value) -> None:
    rules = config.get("rules")
    if rules is None:
        return
    for outside in rules.spreads:
        layer.presets.append(Preset("rules that are computed", ERROR, None, certain=False))
        layer.settings += doubts("rules", [outside])
    for name, value in rules.table.items():
        if value not in rules.spreads:
            layer.add_rule(rule_named(name), value)


def _options(options: dict[str, Value]) -> list[Setting]:
    settings = []
    for key, value in options.items():
        place = place_of(value, f"{key}: {value.text}")
        level = level_of(value)
        if key in _SWITCHES and isinstance(value.data, bool):
            settings.append(flag(f"option {key}", value.data, place))
        elif key == "maxWarnings" and value.number is not None:
            settings += [flag("option maxWarnings", True, place), maximum(key, value.number, place)]
        elif key == "reportUnusedDisableDirectives" and level is not None:
            settings.append(check(f"option {key}", level, place))
        else:
            settings.append(doubt(key, value))
    return settings
