"""Ruff's linter."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ratchets.folders import folder_of, name_of, upwards
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.gitignore import Gitignore
from ratchets.tool_settings.model import (
    ByPath,
    Configuration,
    Place,
    Role,
    Scope,
    Setting,
    Settings,
    Tool,
    condition,
    flag,
    unknown,
)
from ratchets.tool_settings.python import PYPROJECT, globs
from ratchets.tool_settings.python.meanings import interpret
from ratchets.tool_settings.python.options import PYTHON, Option, Options, children_of, toml_section
from ratchets.tool_settings.python.ruff_options import EXCLUDED, MEANINGS, SILENT
from ratchets.tool_settings.python.ruff_rules import (
    Rule,
    Selection,
    Verdict,
    current,
    known_rules,
    rules_with,
    selectors_of,
)

_PER_FILE = ("per-file-ignores", "extend-per-file-ignores")


class _PerFile(NamedTuple):
    scope: Scope
    ignored: dict[str, Place]


class RuffSettings(Configuration):
    def __init__(self, files: Files, path: str, top: Options) -> None:
        super().__init__(path)
        self.folder = folder_of(path)
        self._layers, self._missing = _extended(files, top)
        self._options = {name: option for layer in self._layers for name, option in layer.items()}
        if "line-length" in self._options:
            self._options.setdefault("pycodestyle.max-line-length", self._options["line-length"])
        self._selection = Selection(self._layers, self._options, self._missing is None)
        tables = [*self._last("per-file-ignores"), *self._every("extend-per-file-ignores")]
        self._per_file = [_per_file(table, entry) for table in tables for entry in table.children.values()]
        self._entry_numbers = ByPath(enumerate(entry.scope for entry in self._per_file))
        self.excluded = ByPath(self._exclusions().items())
        self._not_linted = ByPath(_scopes(self._last("lint.exclude")).items())
        self._included = _scopes([*self._last("include"), *self._every("extend-include")])
        self.scopes = [*self._entry_numbers.scopes, *self.excluded.scopes, *self._not_linted.scopes]
        respects = self._options.get("respect-gitignore")
        self.respects_gitignore = not respects or respects.boolean is not False
        self.ignore_files: list[Gitignore] = []
        self.hidden_by: Place | None = None
        """What keeps ruff out of the whole folder, in the settings of one above."""

    def _last(self, name: str) -> list[Option]:
        return self._every(name)[-1:]

    def _every(self, name: str) -> list[Option]:
        return [layer[name] for layer in self._layers if name in layer]

    def _exclusions(self) -> globs.Exclusions:
        found = _scopes([*self._last("exclude"), *self._every("extend-exclude")])
        if "exclude" not in self._options:
            found[Place(self.path, "the default exclude")] = Scope(lambda path: name_of(path) in EXCLUDED, "")
        return {place: globs.or_folder(scope, self.folder) for place, scope in found.items()}

    def skips(self, path: str) -> Place | None:
        if "include" in self._options and not globs.any_match(self._included.values(), path):
            return self._options["include"].place
        for ignore_file in self.ignore_files:
            if place := ignore_file.hides(path):
                return place
        return self.hidden_by or self.excluded.first(path) or self._not_linted.first(path)

    def variant(self, path: str) -> Hashable:
        return tuple(self._entry_numbers.matching(path))

    @cached_property
    def verdicts(self) -> dict[Rule, Verdict]:
        named = self._selection.named().union(*(entry.ignored for entry in self._per_file))
        return {rule: self._selection.verdict(rule) for rule in rules_with(named)}

    @cached_property
    def _maybe_on(self) -> dict[Rule, Verdict]:
        """The rules that an entry of `per-file-ignores` can change."""
        return {rule: verdict for rule, verdict in self.verdicts.items() if verdict.is_on is not False}

    @cached_property
    def _off_everywhere(self) -> list[Setting]:
        off = [rule for rule in self.verdicts if rule not in self._maybe_on]
        return [setting for rule in off for setting in self._listed(rule, self.verdicts[rule])]

    def _ignored_in(self, path: str) -> dict[str, Place]:
        entries = [self._per_file[number] for number in self._entry_numbers.matching(path)]
        return {selector: place for entry in entries for selector, place in entry.ignored.items()}

    def settings(self, path: str) -> Iterator[Setting]:
        """A rule that may be on or off is left to `unlisted`."""
        ignored, maybe_on = self._ignored_in(path), set()
        yield from self._off_everywhere
        for rule, verdict in self._maybe_on.items():
            verdict = _after_ignores(rule, verdict, ignored)
            if verdict.is_on is not False:
                maybe_on.add(rule.code)
            yield from self._listed(rule, verdict)
        yield from interpret(self._options, MEANINGS, SILENT, maybe_on.__contains__)
        if self._missing:
            yield unknown("extend", self._missing.word, self._missing.place)

    def _listed(self, rule: Rule, verdict: Verdict) -> Iterator[Setting]:
        if verdict.is_on or verdict.place:
            yield flag(rule.code, bool(verdict.is_on), verdict.place)
        if verdict.is_on is not False:
            return
        if verdict.place and self._selection.asks_for(rule):
            yield condition(rule.code)
        elif not verdict.place and self._selection.by_default(rule).is_on is None:
            select = self._options.get("select")
            yield flag(rule.code, False, select.place if select else None)._replace(certain=False)

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A branch that selects a family and ignores a part of it does not show that the part was on before."""
        old = self.unlisted(path, new)
        if old and (Role.CONDITION, new.name) in head and self._verdict(path, new.name).is_on is None:
            return old._replace(certain=False)
        return old

    def _verdict(self, path: str, code: str) -> Verdict:
        rule = known_rules().get(code) or Rule(code)
        return _after_ignores(rule, self._selection.verdict(rule), self._ignored_in(path))

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        if other.role is not Role.CHECK or " " in other.name or other.name in MEANINGS:
            return None
        verdict = self._verdict(path, other.name)
        if verdict.is_on is not None:
            return flag(other.name, verdict.is_on, verdict.place)
        # Who names a rule to turn it off shows that it was on. Any other difference stays a doubt.
        if other.strictness:
            return flag(other.name, False, None)._replace(certain=False)
        return flag(other.name, True, None)


def _after_ignores(rule: Rule, verdict: Verdict, ignored: dict[str, Place]) -> Verdict:
    if verdict.is_on is False:
        return verdict
    return next((Verdict(False, ignored[selector]) for selector in selectors_of(rule) if selector in ignored), verdict)


def _per_file(table: Option, entry: Option) -> _PerFile:
    scope = globs.shell(table.folder, entry.name.removeprefix("!"), braces=True)
    written = entry._replace(name=table.name, applies_to=entry.name).entries()
    ignored = {current(selector): place for selector, place in written.items()}
    if entry.name.startswith("!"):
        return _PerFile(Scope(lambda path: not scope.matches(path), ""), ignored)
    return _PerFile(scope, ignored)


def _scopes(options: list[Option]) -> globs.Exclusions:
    return {
        place: globs.shell(option.folder, pattern, braces=True)
        for option in options
        for pattern, place in option.entries().items()
    }


def _flat(top: Options) -> Options:
    """The options of `lint` win over their older spellings at the top. A plugin's become `plugin.option`."""
    lint = children_of(top, "lint")
    if "exclude" in lint:
        lint["lint.exclude"] = lint.pop("exclude")
    flat = {}
    for name, option in (*top.items(), *lint.items()):
        if not isinstance(option.value, dict) or name in _PER_FILE:
            flat[name] = option
        elif name != "lint":
            flat |= {f"{name}.{key.removeprefix('builtins-')}": child for key, child in option.children.items()}
    return flat


def _extended(files: Files, top: Options) -> tuple[list[Options], Option | None]:
    """The options of each file, the extended ones first, and an `extend` that leads to none."""
    layers, seen = [_flat(top)], set()
    while extend := layers[0].get("extend"):
        seen.add(extend.path)
        path = resolve(extend.folder, extend.word)
        if not path or path in seen or not path.endswith(".toml") or not files.has(path):
            return layers, extend
        layers.insert(0, _flat(_options_in(files, path) or {}))
    return layers, None


def _options_in(files: Files, path: str) -> Options | None:
    return toml_section(files, path, "tool.ruff" if path.endswith(PYPROJECT) else "")


def _own(files: Files, folder: str) -> RuffSettings | None:
    for name in (".ruff.toml", "ruff.toml", PYPROJECT):
        if (top := _options_in(files, folder + name)) is not None:
            return RuffSettings(files, folder + name, top)
    return None


def _ignore_files(files: Files, folder: str) -> list[str]:
    return [path for path in (f"{folder}.gitignore", f"{folder}.ignore") if files.has(path)]


def _hidden_by(nested: list[RuffSettings]) -> Place | None:
    """Ruff finds no settings in a folder that those above it exclude. The innermost come first."""
    for inner, outer in pairwise(nested):
        if place := outer.excluded.first(inner.folder.removesuffix("/")):
            return place
    return None


class Ruff(Tool):
    name = "ruff"
    endings = PYTHON

    def load(self, files: Files, folder: str) -> Configuration | None:
        """A folder with a `.gitignore` has settings of its own too: those from above, with more hidden."""
        if not _own(files, folder) and not _ignore_files(files, folder):
            return None
        found = list(filter(None, (_own(files, above) for above in upwards(folder))))
        if not found:
            return None
        nearest = found[0]
        nearest.hidden_by = _hidden_by(found)
        if nearest.respects_gitignore:
            paths = [path for above in upwards(folder) for path in _ignore_files(files, above)]
            nearest.ignore_files = [files.read(path, Gitignore) for path in paths]
        return nearest
