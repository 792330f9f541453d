"""What flat and legacy configurations have in common."""

from __future__ import annotations

from typing import NamedTuple

from ratchets.tool_settings.javascript.eslint import presets
from ratchets.tool_settings.javascript.globs import Ignores
from ratchets.tool_settings.javascript.options import option_name
from ratchets.tool_settings.javascript.reading.reader import doubt, doubts
from ratchets.tool_settings.javascript.reading.values import Value
from ratchets.tool_settings.javascript.rules import Layer, level_of
from ratchets.tool_settings.model import OFF, WARNING, check, exemption, flag


class Found(NamedTuple):
    path: str
    layers: list[Layer]
    ignores: Ignores
    is_root: bool = True


def of_rules(rules: Value | None, outer: Layer) -> list[Layer]:
    """The layers for a `rules` table, into which presets may be spread."""
    if rules is None:
        return []
    if rules.unknown:
        return presets.layers(rules, outer)
    layers = [Layer().within(outer)]
    spreads = rules.spreads
    for name, value in rules.table.items():
        if value in spreads:
            layers += [*presets.layers(value, outer), Layer().within(outer)]
        else:
            layers[-1].add_rule(name, value)
    return layers


def add_globals(layer: Layer, declared: dict[str, Value]) -> None:
    """A declared name may be a real global, or a way to silence `no-undef`."""
    for name, value in declared.items():
        if not value.unknown and value.data != "off":
            place = layer.place(value, f"globals: {name}")
            layer.settings.append(exemption(option_name(name, "no-undef"), place)._replace(certain=False))


def add_linter_options(layer: Layer, options: Value | None) -> None:
    if options is None:
        return
    layer.settings += doubts("linterOptions", options.spreads)
    if value := options.get("noInlineConfig"):
        place = layer.place(value, f"noInlineConfig: {value.text}")
        layer.settings.append(flag("option noInlineConfig", value.data is not False, place))
    for key in ("reportUnusedDisableDirectives", "reportUnusedInlineConfigs"):
        if value := options.get(key):
            level = {"true": WARNING, "false": OFF}.get(value.text, level_of(value))
            place = layer.place(value, f"{key}: {value.text}")
            layer.settings.append(doubt(key, value) if level is None else check(f"option {key}", level, place))
