"""What a preset from outside the repository adds to a layer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from ratchets.imports.ecmascript import specifiers
from ratchets.tool_settings.javascript.eslint import known
from ratchets.tool_settings.javascript.eslint.names import CORE, EXTENDED, TYPESCRIPT, plugin_named, plugin_of
from ratchets.tool_settings.javascript.reading.reader import doubts
from ratchets.tool_settings.javascript.reading.values import Unknown, Value
from ratchets.tool_settings.javascript.rules import Layer, Preset, Rule, anything
from ratchets.tool_settings.model import ERROR, OFF, Place, Setting, condition

TYPESCRIPT_PACKAGES = ("typescript-eslint", "@typescript-eslint/eslint-plugin")
_PREFIX = "preset "
COMPUTED = _PREFIX + "that is computed"
_LEGACY = re.compile(r"plugin:(.+)/([^/]+)|(eslint):(\w+)")
_FLAT = re.compile(r"([@\w/-]+?)(?:\.plugin)?(?:[./](?:configs|flatConfigs)\.|/(?:configs/)?(?=recommended))([\w./-]+)")
_SHARED = re.compile(r"[@\w][@\w./-]*")
_NO_CHECKS = re.compile(r"prettier(?:/.*)?|.*/(?:skip-formatting|base)")
"""Presets that set up a parser, or leave layout to a formatter."""
_ADDING = re.compile(r"recommended|strict|stylistic|\ball\b|essential|errors|warnings|core-web-vitals")
"""In the name of a plugin's preset that is taken only to add checks."""
_WIDER = {
    "recommended": ("strict", "all", "strict-type-checked", "recommended-type-checked"),
    "essential": ("strongly-recommended", "recommended"),
    "strongly-recommended": ("recommended",),
    "strict": ("all",),
}
"""By preset, those of the same plugin that hold all of it."""


def is_preset(name: str) -> bool:
    return name.startswith(_PREFIX)


def is_doubt(setting: Setting) -> bool:
    return setting.name.startswith("preset: ")


def is_of_plugin(name: str, plugin: str) -> bool:
    return name.rpartition("/")[0] == _PREFIX + plugin


def packages_of(name: str) -> list[str]:
    """The packages that a preset may come from."""
    preset = name.removeprefix(_PREFIX)
    package = specifiers.split(preset.partition(".")[0])[0]
    scope, _, scoped = preset.rpartition("/")[0].partition("/")
    if preset.startswith("@"):
        return [f"{scope}/eslint-plugin-{scoped}".removesuffix("-"), package]
    return [f"eslint-plugin-{package}", f"eslint-config-{package}", package]


def includes(wide: str, narrow: str) -> bool:
    wide_plugin, _, wide_name = wide.rpartition("/")
    narrow_plugin, _, narrow_name = narrow.rpartition("/")
    return wide_plugin == narrow_plugin and wide_name in _WIDER.get(narrow_name, ())


def layers(value: Value, outer: Layer) -> list[Layer]:
    """For a name in `extends`, or for an unknown value that stands for configurations or rules."""
    written = value.string or _imported_name(value)
    layer = Layer().within(outer)
    place = layer.place(value, value.string or value.text)
    if of_plugin := _of_plugin(written):
        return _plugin_layers(layer, value, place, *of_plugin)
    name = re.sub(r"eslint-config-|/flat$|\.c?js$", "", written)
    if name.startswith("@") and "/" not in name:
        name += "/eslint-config"
    if _NO_CHECKS.fullmatch(name):
        return []
    if _SHARED.fullmatch(name):
        layer.presets.append(Preset(_PREFIX + name, ERROR, place, certain=layer.certain))
        layer.settings += doubts("preset", [value.holding(Unknown(name))])
    else:
        layer.presets.append(Preset(COMPUTED, ERROR, place, _named_in(value.text), certain=False))
        layer.settings += doubts("configuration", [value.holding(Unknown(value.text))])
    return [layer]


def _imported_name(value: Value) -> str:
    """A preset that is a function has one name, whatever it is called with."""
    name = value.unknown.callee if value.unknown and value.unknown.callee else value.text
    return name.removesuffix(".rules")


def _of_plugin(written: str) -> tuple[str, str] | None:
    """The plugin and the preset, spelled as a legacy configuration would."""
    if legacy := _LEGACY.fullmatch(written):
        plugin, name = legacy[1] or legacy[3], legacy[2] or legacy[4]
    elif (flat := _FLAT.fullmatch(written)) and "eslint-config" not in written:
        plugin, name = flat[1], flat[2]
    else:
        return None
    dashed = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return plugin_named(plugin), re.sub(r"^(?:flat|legacy)[./-]|[./-](?:flat|legacy)$", "", dashed)


def _plugin_layers(layer: Layer, value: Value, place: Place, plugin: str, preset: str) -> list[Layer]:
    name = f"{plugin}/{preset}"
    if name == known.WITHOUT_TYPES:
        _set(layer, known.NEED_TYPES, OFF, place)
        return [layer]
    if name in known.ERRORS:
        layer.settings.append(condition(_PREFIX + name))
        return _known_layers(layer, place, plugin, known.ERRORS[name])
    if _NO_CHECKS.fullmatch(name) and plugin != "prettier":
        return []
    layer.presets.append(Preset(_PREFIX + name, ERROR, place, _rules_of(plugin), layer.certain))
    if not _ADDING.search(preset):
        layer.settings += doubts("preset", [value.holding(Unknown(name))])
    return [layer]


def _rules_of(plugin: str) -> Callable[[str], bool]:
    """Two plugins have rules that go by the names of ESLint's own."""
    if plugin == "@stylistic":
        return lambda rule: plugin_of(rule) == CORE
    return lambda rule: plugin_of(rule) == plugin or (plugin == TYPESCRIPT and rule in EXTENDED)


def _named_in(text: str) -> Callable[[str], bool]:
    """What an expression may turn on. One that chooses among plugins' presets has only the rules of those."""
    tests = [_rules_of(plugin_named(plugin)) for plugin in re.findall(r"(?<![@\w/-])([@\w/-]++)\.configs\b", text)]
    if not tests or "{" in text:
        return anything
    return lambda rule: any(test(rule) for test in tests)


def _known_layers(layer: Layer, place: Place, plugin: str, rules: list[str]) -> list[Layer]:
    replaced = [name for name in EXTENDED if f"{TYPESCRIPT}/{name}" in rules]
    _set(layer, replaced, OFF, place)
    _set(layer, rules, ERROR, place)
    may_hold = known.IN_OTHER_RELEASES[plugin].__contains__
    layer.presets.append(
        Preset(f"other releases' rules in {plugin}", ERROR, place, may_hold, certain=False, is_listed=False)
    )
    if plugin == CORE:
        return [layer]
    in_typescript = Layer(lambda path: path.endswith((".ts", ".tsx", ".mts", ".cts"))).within(layer)
    _set(in_typescript, known.IN_TYPESCRIPT_ON, ERROR, place)
    for name in known.IN_TYPESCRIPT_OFF:
        in_typescript.rules[name] = Rule(OFF, place, certain=False)
    return [layer, in_typescript]


def _set(layer: Layer, rules: Iterable[str], level: int, place: Place) -> None:
    layer.rules.update(dict.fromkeys(rules, Rule(level, place, certain=layer.certain)))
