"""ESLint: flat and legacy configurations, and the file of suppressed findings."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from ratchets.folders import folder_of, name_of, upwards
from ratchets.tool_settings.catalog import is_settings_file
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.javascript import ENDINGS
from ratchets.tool_settings.javascript.eslint import flat, known, legacy, names, presets, suppressions
from ratchets.tool_settings.javascript.eslint.layers import Found
from ratchets.tool_settings.javascript.fixtures import is_fixture
from ratchets.tool_settings.javascript.globs import Ignores
from ratchets.tool_settings.javascript.reading.reader import first_of
from ratchets.tool_settings.javascript.releases import Release, release
from ratchets.tool_settings.javascript.rules import Linter, Preset, Rule, anything
from ratchets.tool_settings.model import (
    ERROR,
    OFF,
    STAND_IN,
    Configuration,
    Place,
    Role,
    Scope,
    Setting,
    Settings,
    Tool,
    check,
)

_COMPONENTS = ("vue", "svelte", "astro")


def _no_settings_for(ending: str) -> str:
    return f"no settings for .{ending} files"


class ESLintSettings(Linter):
    def __init__(self, found: Found, suppressed: suppressions.ByFile, files: Files) -> None:
        super().__init__(found.path, found.layers, found.ignores)
        self._suppressed, self._files = suppressed, files
        self._names: dict[str, set[str]] = {}

    def same_rule(self, name: str) -> str:
        return names.same_rule(name)

    def _release(self, packages: Iterable[str]) -> Release | None:
        return next(filter(None, (release(self._files, folder_of(self.path), name) for name in packages)), None)

    def listed(self, preset: Preset) -> Setting:
        """A plugin's preset gains rules in a major release, and a shared configuration in a minor one too."""
        found = self._release(presets.packages_of(preset.name))
        if found is None:
            return super().listed(preset)._replace(shown="on")
        number = f"{found.major}.{found.minor}" if preset.may_hold is anything else found.series
        return super().listed(preset)._replace(shown=f"release {number}")

    def rules(self, path: str) -> dict[str, Rule]:
        """The presets of typescript-eslint may lack, in an earlier release, what they have in the known one."""
        rules = super().rules(path)
        found = self._release(presets.TYPESCRIPT_PACKAGES)
        if found is None or found.major >= known.TYPESCRIPT_RELEASE:
            return rules
        doubted = [name for name in known.NEW_IN_RELEASE if name in rules and name not in rules[name].place.says]
        return rules | {name: rules[name]._replace(certain=False) for name in doubted}

    def skips(self, path: str) -> Place | None:
        """Its own files are not compared. It reads a `.vue` file or the like only if it is set up for those."""
        if name_of(path) in (*flat.NAMES, *legacy.NAMES):
            return Place(self.path, "its own configuration", line=1)
        ending = path.rpartition(".")[2]
        if ending in _COMPONENTS and not self._may_read(path, ending) and path not in self._suppressed:
            return Place(self.path, _no_settings_for(ending), line=1)
        return super().skips(path)

    def is_sure_of(self, skipped_by: Place) -> bool:
        """A shared configuration from outside may never have set ESLint up for components."""
        unread = [ending for ending in _COMPONENTS if skipped_by.says == _no_settings_for(ending)]
        return all(map(self._names_ending, unread))

    def _names_ending(self, ending: str) -> bool:
        preset_names = [preset.name for layer in self.layers for preset in layer.presets]
        return any(ending in text for text in (*preset_names, *(layer.files for layer in self.layers)))

    def _may_read(self, path: str, ending: str) -> bool:
        is_named = any(ending in layer.files for layer in self.layers)
        return is_named or any(preset.may_hold(f"{ending}/rule") for preset in self.presets(path))

    def variant(self, path: str) -> Hashable:
        return path if path in self._suppressed else super().variant(path)

    def settings(self, path: str) -> Iterable[Setting]:
        yield from super().settings(path)
        yield from self._suppressed.get(path, [])

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A branch that turns a rule on may suppress its findings. One that adds a preset may turn its rules off."""
        if rule := suppressions.rule_of(new):
            return new if self._is_turned_on(path, head, rule) or self._is_newly_named(path, head, rule) else None
        if rule := suppressions.rule_of_summary(new):
            is_doubtful = self._is_newly_named(path, head, rule) and not self._is_turned_on(path, head, rule)
            return None if is_doubtful else new
        assumed = super().at_base(path, new, head)
        if assumed and self._gains_preset(path, head, new.name):
            return assumed._replace(certain=False)
        return assumed

    def _is_turned_on(self, path: str, head: Settings, rule: str) -> bool:
        """Whether a rule is an error in the head, and surely was none here."""
        before = self.rules(path).get(rule)
        may_have_been_on = before.level == ERROR if before else any(each.may_hold(rule) for each in self.presets(path))
        if may_have_been_on:
            return False
        after = head.get((Role.CHECK, rule))
        return after.strictness == ERROR if after else self._gains_preset(path, head, rule)

    def _is_newly_named(self, path: str, head: Settings, rule: str) -> bool:
        """Whether the head makes an error of a rule that only a preset of unknown rules may have had on here."""
        after = head.get((Role.CHECK, rule))
        return after is not None and after.strictness == ERROR and rule not in self.rules(path)

    def _gains_preset(self, path: str, head: Settings, rule: str) -> bool:
        """Whether the head brings a preset of the rule's plugin."""
        if path not in self._names:
            self._names[path] = {setting.name for setting in self.settings(path)}
        arrived = (name for _, name in head if name not in self._names[path])
        return any(presets.is_of_plugin(name, names.plugin_of(rule)) for name in arrived)

    def at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        if suppressions.rule_of_summary(old):
            return old
        if presets.is_doubt(old):
            return old  # The preset is a check too, and the loss of that is reported.
        if old.role is not Role.CHECK or not presets.is_preset(old.name):
            return super().at_head(path, old, base)
        if any(presets.includes(preset.name, old.name) for preset in self.presets(path)):
            return old
        return check(old.name, OFF, None)._replace(certain=not self._may_replace(path, old.name, base))

    def _may_replace(self, path: str, gone: str, base: Settings) -> bool:
        """Whether a preset may be part of a new one or a computed one, or have been written out as rules."""
        for preset in self.presets(path):
            is_new = preset.is_listed and (Role.CHECK, preset.name) not in base
            if (is_new and not presets.includes(gone, preset.name)) or preset.name == presets.COMPUTED:
                return True
        new_rules = [name for name, rule in self.rules(path).items() if rule.level and (Role.CHECK, name) not in base]
        return any(presets.is_of_plugin(gone, names.plugin_of(name)) for name in new_rules)


class ESLint(Tool):
    name = "ESLint"
    endings = ENDINGS

    def load(self, files: Files, folder: str) -> Configuration | None:
        nearest = _configured(files, folder)
        if nearest is None and not files.has(folder + suppressions.NAME):
            return None
        if _is_test_data(files, folder):
            return None
        for above in upwards(folder):
            nearest = nearest or _configured(files, above)
        suppressed = suppressions.above(files, folder)
        settings = ESLintSettings(nearest or Found(folder + suppressions.NAME, [], Ignores()), suppressed, files)
        absent = [path for path in suppressed if path not in files.paths]
        settings.scopes = [*settings.scopes, *(Scope(path.__eq__, path) for path in absent)]
        return settings


def _is_test_data(files: Files, folder: str) -> bool:
    """A fixture's configuration counts only where a run from above would obey it for some file."""
    return is_fixture(folder) and (_is_ignored_from_above(files, folder) or not _has_source(files, folder))


def _has_source(files: Files, folder: str) -> bool:
    below = (path for path in files.paths if path.startswith(folder))
    return any(path.endswith(ENDINGS) and not is_settings_file(path) for path in below)


def _is_ignored_from_above(files: Files, folder: str) -> bool:
    outer = (_configured(files, above) for above in list(upwards(folder))[1:])
    return any(found.ignores(folder + STAND_IN + ".js") for found in outer if found)


def _configured(files: Files, folder: str) -> Found | None:
    """Below a flat configuration, ESLint reads no legacy one. A legacy one with `root` is taken for its own project."""
    if path := first_of(files, folder, flat.NAMES):
        return flat.read(files, path)
    found = legacy.read(files, folder)
    if found and not found.is_root and any(first_of(files, above, flat.NAMES) for above in upwards(folder)):
        return None
    return found
