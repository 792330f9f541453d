"""ESLint: flat and legacy configurations, and the file of suppressed findings."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from ratchets.folders import folder_of, upwards
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.javascript import ENDINGS
from ratchets.tool_settings.javascript.eslint import flat, known, legacy, names, presets, suppressions
from ratchets.tool_settings.javascript.eslint.layers import Found
from ratchets.tool_settings.javascript.globs import Ignores
from ratchets.tool_settings.javascript.reading.reader import first_of
from ratchets.tool_settings.javascript.releases import release
from ratchets.tool_settings.javascript.rules import Linter, Preset, Rule
from ratchets.tool_settings.model import ERROR, OFF, Configuration, Place, Role, Scope, Setting, Settings, Tool, check

_COMPONENTS = ("vue", "svelte", "astro")


class ESLintSettings(Linter):
    def __init__(self, found: Found, suppressed: suppressions.ByFile, files: Files) -> None:
        super().__init__(found.path, found.layers, found.ignores)
        self._suppressed, self._files = suppressed, files

    def same_rule(self, name: str) -> str:
        return names.same_rule(name)

    def _major(self, packages: Iterable[str]) -> int | None:
        releases = (release(self._files, folder_of(self.path), package) for package in packages)
        return next((found.major for found in releases if found), None)

    def listed(self, preset: Preset) -> Setting:
        return super().listed(preset)._replace(shown=f"release {self._major(presets.packages_of(preset.name))}")

    def rules(self, path: str) -> dict[str, Rule]:
        """The presets of typescript-eslint may lack, in an earlier release, what they have in the known one."""
        rules = super().rules(path)
        if (self._major(presets.TYPESCRIPT_PACKAGES) or known.TYPESCRIPT_RELEASE) >= known.TYPESCRIPT_RELEASE:
            return rules
        doubted = [name for name in known.NEW_IN_RELEASE if name in rules and name not in rules[name].place.says]
        return rules | {name: rules[name]._replace(certain=False) for name in doubted}

    def skips(self, path: str) -> Place | None:
        """Its own files are not compared. It reads a `.vue` file or the like only if it is set up for those."""
        if path.rpartition("/")[2] in (*flat.NAMES, *legacy.NAMES):
            return Place(self.path, "its own configuration", line=1)
        ending = path.rpartition(".")[2]
        if ending in _COMPONENTS and not self._may_read(path, ending) and path not in self._suppressed:
            return Place(self.path, f"no settings for .{ending} files", line=1)
        return super().skips(path)

    def _may_read(self, path: str, ending: str) -> bool:
        is_named = any(ending in layer.files for layer in self.layers)
        return is_named or any(preset.may_hold(f"{ending}/rule") for preset in self.presets(path))

    def variant(self, path: str) -> Hashable:
        return path if path in self._suppressed else super().variant(path)

    def settings(self, path: str) -> Iterable[Setting]:
        yield from super().settings(path)
        yield from self._suppressed.get(path, [])

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A branch that turns a rule on may suppress what the rule finds."""
        rule = suppressions.rule_of(new)
        if rule is None:
            return super().at_base(path, new, head)
        before = self.rules(path).get(rule)
        if before and before.level == ERROR:
            return None
        if not before and any(preset.may_hold(rule) for preset in self.presets(path)):
            return None
        after = head.get((Role.CHECK, rule))
        is_turned_on = after.strictness == ERROR if after else self._gains_preset(path, head)
        return new if is_turned_on else None

    def _gains_preset(self, path: str, head: Settings) -> bool:
        before = {preset.name for preset in self.presets(path)}
        return any(presets.is_preset(name) and name not in before for _, name in head)

    def at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        """A preset that is gone may be part of one that has come."""
        if old.role is not Role.CHECK or not presets.is_preset(old.name):
            return super().at_head(path, old, base)
        after = [preset.name for preset in self.presets(path) if preset.is_listed]
        if any(presets.includes(name, old.name) for name in after):
            return old
        arrived = [name for name in after if (Role.CHECK, name) not in base]
        if any(not presets.includes(old.name, name) for name in arrived):
            return check(old.name, OFF, None)._replace(certain=False)
        return None


class ESLint(Tool):
    name = "ESLint"
    endings = ENDINGS

    def load(self, files: Files, folder: str) -> Configuration | None:
        found = _configured(files, folder)
        if found is None and not files.has(folder + suppressions.NAME):
            return None
        nearest = next(filter(None, (found or _configured(files, above) for above in upwards(folder))), None)
        suppressed = suppressions.above(files, folder)
        settings = ESLintSettings(nearest or Found(folder + suppressions.NAME, [], Ignores()), suppressed, files)
        absent = [path for path in suppressed if path.startswith(folder) and path not in files.paths]
        settings.scopes = [*settings.scopes, *(Scope(path.__eq__, path) for path in absent)]
        return settings


def _configured(files: Files, folder: str) -> Found | None:
    """Below a flat configuration, ESLint reads no legacy one. A legacy one with `root` is taken for its own project."""
    if path := first_of(files, folder, flat.NAMES):
        return flat.read(files, path)
    found = legacy.read(files, folder)
    if found and not found.is_root and any(first_of(files, above, flat.NAMES) for above in upwards(folder)):
        return None
    return found
