"""What ESLint, oxlint and Biome share: layers of rules, of which a later one overrides an earlier one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from ratchets.tool_settings.javascript import options
from ratchets.tool_settings.javascript.globs import Ignores, any_choice, first_sample, globs, in_any_folder, selects
from ratchets.tool_settings.javascript.reading.reader import doubt, doubts, is_rewritten, place_of
from ratchets.tool_settings.javascript.reading.values import Value, strings
from ratchets.tool_settings.model import (
    ERROR,
    OFF,
    WARNING,
    ByPath,
    Configuration,
    Place,
    Role,
    Scope,
    Setting,
    Settings,
    check,
)

LEVELS = {
    **dict.fromkeys(("off", "allow", "0"), OFF),
    **dict.fromkeys(("warn", "1"), WARNING),
    **dict.fromkeys(("error", "deny", "2"), ERROR),
}


def anything(_: str) -> bool:
    return True


def level_of(value: Value | None) -> int | None:
    """`None` for what is no level."""
    return LEVELS.get(str(value.data).lower()) if value else None


class Rule(NamedTuple):
    level: float
    place: Place
    options: Value | None = None
    """A list. Without one, the options of earlier layers stay."""
    certain: bool = True


class Preset(NamedTuple):
    """A set of rules whose members are not known."""

    name: str
    level: float
    """The highest that it can give a rule."""
    place: Place | None
    may_hold: Callable[[str], bool] = anything
    certain: bool = True
    is_listed: bool = True
    """False for the few rules that other releases of a known preset hold. Losing those is not reported."""


class Layer:
    def __init__(
        self, matches: Callable[[str], bool] = anything, sample: str = "", files: str = "", start: str = ""
    ) -> None:
        self.scope = Scope(matches, sample, start)
        self.files = files
        """Its globs, in words."""
        self.certain = True
        """False where those are not literal."""
        self.rules: dict[str, Rule] = {}
        self.presets: list[Preset] = []
        self.settings: list[Setting] = []

    def within(self, outer: Layer) -> Layer:
        """Narrow this layer to the files of another."""
        inner_matches, outer_matches = self.scope.matches, outer.scope.matches
        sample = self.scope.sample or outer.scope.sample
        start = max(self.scope.start, outer.scope.start, key=len)
        self.scope = Scope(lambda path: outer_matches(path) and inner_matches(path), sample, start)
        self.files = self.files or outer.files
        self.certain = self.certain and outer.certain
        return self

    def place(self, value: Value, says: str) -> Place:
        return place_of(value, f"{says} for {self.files}" if self.files else says)

    def add_rule(self, name: str, value: Value) -> None:
        """A rule as ESLint writes it: a level, or a list of a level and options."""
        items = value.items or [value]
        level = level_of(items[0])
        place = self.place(value, f"{name}: {items[0].text}")
        given = value.holding(items[1:]) if len(items) > 1 else None
        if level is None:
            self.settings.append(doubt(name, items[0]))
            self.rules[name] = Rule(ERROR, place, given, certain=False)
        else:
            self.rules[name] = Rule(level, place, given, self.certain)


def override(table: Value, excluding: str, folder: str) -> Layer:
    """An empty layer for an entry of `overrides`: its `files`, less those under the key `excluding`."""
    files, excluded = table.listed("files"), table.listed(excluding)
    wanted, unwanted = globs(files, folder, in_any_folder), globs(excluded, folder, in_any_folder)
    is_literal = len(wanted) == len(files) and not table.unknown
    listed = any_choice([[glob] for glob in wanted])

    def matches(path: str) -> bool:
        return (bool(listed.matches(path)) or not is_literal) and not selects(unwanted, path)

    layer = Layer(matches, first_sample(wanted), ", ".join(strings(files)), listed.start if is_literal else "")
    layer.settings += doubts("files", files) + doubts(excluding, excluded)
    layer.certain = is_literal and not layer.settings
    return layer


class Linter(Configuration):
    """One linter's settings for a folder."""

    def __init__(self, path: str, layers: list[Layer], ignores: Ignores) -> None:
        super().__init__(path)
        self.layers, self.ignores = layers, ignores
        self.scopes = [*(layer.scope for layer in layers), *ignores.scopes]
        self._layers_by_path = ByPath((layer, layer.scope) for layer in layers)
        self._layers: dict[str, list[Layer]] = {}
        self._presets: dict[str, list[Preset]] = {}
        self._rules: dict[str, dict[str, Rule]] = {}

    def same_rule(self, name: str) -> str:
        """One name for rules that stand in for each other."""
        return name

    def skips(self, path: str) -> Place | None:
        return self.ignores(path)

    def variant(self, path: str) -> Hashable:
        return tuple(self._layers_for(path))

    def _layers_for(self, path: str) -> list[Layer]:
        if path not in self._layers:
            self._layers[path] = list(self._layers_by_path.matching(path))
        return self._layers[path]

    def presets(self, path: str) -> list[Preset]:
        if path not in self._presets:
            by_name = {preset.name: preset for layer in self._layers_for(path) for preset in layer.presets}
            self._presets[path] = list(by_name.values())
        return self._presets[path]

    def rules(self, path: str) -> dict[str, Rule]:
        if path not in self._rules:
            self._rules[path] = self._folded(path)
        return self._rules[path]

    def _folded(self, path: str) -> dict[str, Rule]:
        """Of rules that stand in for each other, the strictest counts."""
        written: dict[str, Rule] = {}
        for layer in self._layers_for(path):
            for name, rule in layer.rules.items():
                earlier = written.pop(name, rule)
                written[name] = rule._replace(options=rule.options or earlier.options)
        rules: dict[str, Rule] = {}
        for name, rule in written.items():
            shared = self.same_rule(name)
            if shared not in rules or rule.level >= rules[shared].level:
                rules[shared] = rule
        return rules

    def settings(self, path: str) -> Iterable[Setting]:
        for layer in self._layers_for(path):
            yield from layer.settings
        for preset in self.presets(path):
            if preset.is_listed:
                yield self.listed(preset)
        for name, rule in self.rules(path).items():
            yield check(name, rule.level, rule.place)._replace(certain=rule.certain)
            if rule.level > OFF:
                yield from options.settings(name, rule.options)

    def listed(self, preset: Preset) -> Setting:
        return check(preset.name, preset.level, preset.place)._replace(certain=preset.certain)

    def _holders(self, path: str, name: str) -> list[Preset]:
        """The presets that may turn a rule on, the strictest first."""
        holders = [preset for preset in self.presets(path) if preset.level > OFF and preset.may_hold(name)]
        return sorted(holders, key=lambda preset: (-preset.level, not preset.certain))

    def level_in(self, preset: Preset, rule: str) -> float | None:
        """The level that a preset gives a rule in the measured release of the tool. `None` if that is not known."""
        return None

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A rule that the head turns off is taken to have been on, if a preset may hold it.

        It may also have come with a new release of that preset.
        """
        if rule := options.rule_of(new):
            return self._option_at_base(path, rule, new)
        holders = self._holders(path, new.name)
        if new.role is not Role.CHECK or not is_rule(new.name) or not holders:
            return None
        for preset in holders:
            known = self.level_in(preset, new.name)
            if known is not None and known > new.strictness:
                return check(new.name, known, preset.place)._replace(certain=preset.certain)
        return self._assumed(holders[0], new, head)

    def _assumed(self, holder: Preset, new: Setting, head: Settings) -> Setting:
        now = head.get((Role.CHECK, holder.name))
        is_upgraded = now is not None and now.strictness == holder.level and now.shown != self.listed(holder).shown
        assumed = check(new.name, holder.level, holder.place)
        return assumed._replace(certain=new.strictness == OFF and holder.certain and not is_upgraded)

    def _option_at_base(self, path: str, rule: str, new: Setting) -> Setting | None:
        """The options of a rule that was off loosen nothing. Under a preset, the earlier options are not known."""
        before = self.rules(path).get(rule)
        if before:
            return None if before.level > OFF else new
        if options.is_default(new) or not self._holders(path, rule):
            return new
        return options.unknown_before(new)

    def at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        """The options of a rule that is off are not reported beside it."""
        if rule := options.rule_of(old):
            return self._option_at_head(path, rule, old)
        if old.role is Role.CHECK and is_rule(old.name):
            return self._rule_at_head(path, old, base)
        return old if is_rewritten(old, self.settings(path), base) else None

    def _option_at_head(self, path: str, rule: str, old: Setting) -> Setting | None:
        """A layer whose files are computed may not be for this one, which then keeps its bans."""
        after = self.rules(path).get(rule)
        if after is None or after.level == OFF:
            return old
        if old.role is Role.CHECK and not after.certain:
            return check(old.name, OFF, None)._replace(certain=False)
        return None

    def _rule_at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        """A rule that the head no longer names may still be on, by another name or through a preset."""
        if renamed := self._renamed(path, old.name, base):
            return check(old.name, renamed.level, renamed.place)
        listed = [preset for preset in self._holders(path, old.name) if preset.is_listed]
        holders = [preset for preset in listed if self.level_in(preset, old.name) != OFF]
        if holders and holders[0].level >= old.strictness:
            return check(old.name, OFF, None)._replace(certain=False)
        return None

    def _renamed(self, path: str, name: str, base: Settings) -> Rule | None:
        """A rule that is new in the head and has the same name in another plugin or group."""
        short = name.rpartition("/")[2]
        for other, rule in self.rules(path).items():
            if other.rpartition("/")[2] == short and (Role.CHECK, other) not in base:
                return rule
        return None


def is_rule(name: str) -> bool:
    """The names of other checks, such as presets, have a space."""
    return " " not in name
