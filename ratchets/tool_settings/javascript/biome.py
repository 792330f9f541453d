"""Biome's linter, in the settings of its releases 1 and 2."""

from __future__ import annotations

from collections.abc import Callable

from ratchets.folders import folder_of, upwards
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.javascript import ENDINGS, members
from ratchets.tool_settings.javascript.globs import Glob, Ignores, first_sample, globs, last_match
from ratchets.tool_settings.javascript.reading.reader import Reader, doubt, doubts, first_of, place_of, reading
from ratchets.tool_settings.javascript.reading.values import Unknown, Value, strings
from ratchets.tool_settings.javascript.releases import release
from ratchets.tool_settings.javascript.rules import Layer, Linter, Preset, Rule
from ratchets.tool_settings.model import (
    ERROR,
    OFF,
    WARNING,
    Configuration,
    Place,
    Setting,
    Settings,
    Tool,
    check,
    minimum,
)

NAMES = ("biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc")
GROUPS = ("a11y", "complexity", "correctness", "performance", "security", "style", "suspicious")
"""Those with recommended rules, which leaves out `nursery`."""
_LEVELS = {"off": OFF, "info": WARNING / 2, "warn": WARNING, "on": ERROR, "error": ERROR}
"""`on` is the rule's own default, which may be any of the others."""
_SELECTIONS = {"none": OFF, "recommended": WARNING, "all": ERROR}
_SWITCHES = ("recommended", "all", "preset")
_MAX_SIZE = 1024 * 1024


class BiomeSettings(Linter):
    def __init__(self, path: str, chain: list[Value], is_release_1: bool) -> None:
        folder = folder_of(path)
        self._recommended = {} if is_release_1 else members.table("biome")
        top = Layer()
        top.presets += [_recommended(group, True, None) for group in GROUPS]
        top.settings.append(minimum("files.maxSize", _MAX_SIZE, None))
        self._switches: list[tuple[Layer, Value]] = []
        self._selections = [_Selection(chain, ("files",), folder), _Selection(chain, ("linter",), folder)]
        layers, overrides = [top], []
        for config in chain:
            layers.append(self._filled(Layer(), config))
            for table in config.listed("overrides"):
                selection = _Selection([table], (), folder)
                overrides.append(self._filled(Layer(selection.holds, selection.sample, selection.words), table))
        super().__init__(path, layers + overrides, Ignores())

    def _filled(self, layer: Layer, config: Value) -> Layer:
        for outside in config.spreads:
            layer.presets.append(Preset(f"preset {outside.text}", ERROR, place_of(outside, f"extends: {outside.text}")))
        layer.settings += doubts("extends", config.spreads)
        for keys in (("linter", "enabled"), ("javascript", "linter", "enabled")):
            if switch := config.get(*keys):
                self._switches.append((layer, switch))
        if size := config.get("files", "maxSize"):
            layer.settings.append(_size_limit(size))
        for name, value in config.entries("linter", "domains").items():
            place = layer.place(value, f"domains: {name}: {value.text}")
            layer.settings.append(
                check(f"domain {name}", _SELECTIONS.get(str(value.data), OFF), place, str(value.data))
            )
        if rules := config.get("linter", "rules"):
            _add_rules(layer, rules)
        return layer

    def skips(self, path: str) -> Place | None:
        switches = [(layer, switch) for layer, switch in self._switches if layer.scope.matches(path)]
        if switches and switches[-1][1].data is False:
            layer, switch = switches[-1]
            return layer.place(switch, "linter.enabled: false")
        return next(filter(None, (selection.leaves_out(path) for selection in self._selections)), None)

    def level_in(self, preset: Preset, rule: str) -> float | None:
        if not preset.name.startswith("recommended ") or rule not in self._recommended:
            return None
        return min(preset.level, _LEVELS[self._recommended[rule]])

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A domain is on by itself where the project depends on its framework."""
        if new.name.startswith("domain "):
            return check(new.name, _SELECTIONS["recommended"], None, "recommended")
        return super().at_base(path, new, head)

    def at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        if old.name.startswith("domain "):
            return check(old.name, OFF, None)._replace(certain=False)
        return super().at_head(path, old, base)


def _size_limit(size: Value) -> Setting:
    """Biome skips larger files, so a lower limit is laxer."""
    if size.number is None:
        return doubt("files.maxSize", size)
    return minimum("files.maxSize", size.number, place_of(size, f"maxSize: {size.text}"))


def _recommended(group: str, is_on: bool, place: Place | None) -> Preset:
    return Preset(f"recommended {group} rules", ERROR if is_on else OFF, place, _rules_of(group))


def _rules_of(group: str) -> Callable[[str], bool]:
    return lambda rule: rule.startswith(f"{group}/")


def _add_rules(layer: Layer, rules: Value) -> None:
    for group in GROUPS:
        _add_switches(layer, group, rules)
    for group, table in rules.table.items():
        if group in _SWITCHES:
            continue
        if table.string:
            _add_group(layer, group, table)
        _add_switches(layer, group, table)
        for name, value in table.table.items():
            if name not in _SWITCHES:
                _add_rule(layer, f"{group}/{name}", value)


def _add_switches(layer: Layer, group: str, table: Value) -> None:
    for key in _SWITCHES:
        if value := table.get(key):
            place = layer.place(value, f"{key}: {value.text}")
            chosen = value.data if key == "preset" else {True: key, False: "none"}[value.data is True]
            if key != "all" or value.data is True:
                layer.presets.append(_recommended(group, chosen != "none", place))
            if key != "recommended":
                layer.presets.append(
                    Preset(f"all {group} rules", ERROR if chosen == "all" else OFF, place, _rules_of(group))
                )


def _add_group(layer: Layer, group: str, level: Value) -> None:
    """One level for all rules of a group."""
    place = layer.place(level, f"{group}: {level.text}")
    strictness = _LEVELS.get(str(level.data), OFF)
    layer.presets.append(_recommended(group, True, place)._replace(level=strictness))
    layer.presets.append(Preset(f"all {group} rules", strictness, place, _rules_of(group)))


def _add_rule(layer: Layer, name: str, value: Value) -> None:
    level, options = value.get("level") or value, value.get("options")
    place = layer.place(value, f"{name}: {level.text}")
    given = options.holding([options]) if options else None
    is_known = level.string in _LEVELS
    layer.rules[name] = Rule(_LEVELS.get(str(level.data), ERROR), place, given, is_known)
    if not is_known:
        layer.settings.append(doubt(name, level))


class _Selection:
    """`includes`, in which the last matching glob decides, or release 1's `include` and `ignore`."""

    def __init__(self, chain: list[Value], keys: tuple[str, ...], folder: str) -> None:
        def listed(key: str) -> list[Value]:
            return [value for config in chain for value in config.listed(*keys, key)]

        self._names_only_files = not keys and not listed("include")
        """In the `includes` of an override, a glob that names a folder does not stand for its files."""
        self._key = ".".join((*keys, "includes"))
        self._wanted = globs(listed("includes"), folder, _single_negation) + globs(listed("include"), folder, _anywhere)
        self._ignored = globs(listed("ignore"), folder, _anywhere)
        self._lists = [
            found for config in chain if (found := config.get(*keys, "includes") or config.get(*keys, "include"))
        ]
        self.sample = first_sample(self._wanted)
        self.words = ", ".join(strings(listed("includes") + listed("include")))

    def holds(self, path: str) -> bool:
        return self.leaves_out(path) is None

    def leaves_out(self, path: str) -> Place | None:
        if ignored := _last(self._ignored, path):
            return place_of(ignored.value, f"ignore: {ignored.value.data}")
        last = last_match(self._wanted, path) if self._names_only_files else _last(self._wanted, path)
        if last and last.is_negated:
            return place_of(last.value, f"{self._key}: {last.value.data}")
        if last is None and self._lists:
            return place_of(self._lists[-1], f"{self._key}: {self._lists[-1].text}")
        return None


def _last(patterns: list[Glob], path: str) -> Glob | None:
    return next((glob for glob in reversed(patterns) if glob.holds(path)), None)


def _single_negation(text: str) -> str:
    """`!!` keeps files from Biome's index as well."""
    return text[1:] if text.startswith("!!") else text


def _anywhere(text: str) -> str:
    """In release 1, a glob matches at any depth."""
    return "**/" + text.removeprefix("./")


class Biome(Tool):
    name = "Biome"
    endings = ENDINGS

    def load(self, files: Files, folder: str) -> Configuration | None:
        path = first_of(files, folder, NAMES)
        if path is None:
            return None
        found = release(files, folder, "@biomejs/biome")
        with reading(path):
            return BiomeSettings(path, _chain(Reader(files), path), found is not None and found.major == 1)


def _chain(reader: Reader, path: str) -> list[Value]:
    """The files that a configuration extends, and then itself. What those extend in turn, Biome does not read."""
    config = reader.load(path)
    chain = []
    for parent in config.listed("extends"):
        found = _root(reader.files, path) if parent.string == "//" else _extended(reader, parent)
        chain.append(reader.load(found) if found else parent.holding(Unknown(str(parent.data))))
    return [*chain, config]


def _extended(reader: Reader, name: Value) -> str | None:
    return reader.find(name.holding(f"./{name.data}")) or reader.find(name)


def _root(files: Files, path: str) -> str | None:
    above = list(upwards(folder_of(path)))[1:]
    return next(filter(None, (first_of(files, folder, NAMES) for folder in reversed(above))), None)
