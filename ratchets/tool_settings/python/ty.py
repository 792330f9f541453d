"""ty."""

from collections.abc import Iterator
from functools import cache

from ratchets.patterns import Patterns
from ratchets.tool_settings.files import Files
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
    Tool,
    check,
)
from ratchets.tool_settings.python import PYPROJECT, globs
from ratchets.tool_settings.python.meanings import Allows, Lax, Meaning, Strict, interpret
from ratchets.tool_settings.python.options import (
    PYTHON,
    Option,
    Options,
    children_of,
    for_override,
    rule_table,
    tables_of,
    toml_section,
)

_LEVELS = {"error": ERROR, "warn": WARNING, "ignore": OFF}
_SILENT = "output-format"
_RENAMED = {
    "invalid-return-type": "invalid-explicit-return",
    "non-subscriptable": "not-subscriptable",
    "possibly-unbound-attribute": "possibly-missing-attribute",
    "possibly-unbound-implicit-call": "possibly-missing-implicit-call",
    "possibly-unbound-import": "possibly-missing-import",
}
_MEANINGS: dict[str, Meaning] = {
    "error-on-warning": Strict(True),
    "respect-type-ignore-comments": Lax(True),
    "allowed-unresolved-imports": Allows(),
    "replace-imports-with-any": Allows(),
}


@cache
def known_rules() -> dict[str, str]:
    return {row[0]: row[1] for row in rule_table("ty")}


class _Choice:
    """The files that an `include` and an `exclude` leave."""

    def __init__(self, table: Options) -> None:
        self._include, exclude = table.get("include"), table.get("exclude")
        self.included = _scopes(self._include)
        self.excluded = ByPath(_scopes(exclude).items())
        self._is_excluded = Patterns(map(_anchored, exclude.items()), exclude.folder) if exclude else Patterns([])

    def leaves_out(self, path: str) -> Place | None:
        if self._include and not globs.any_match(self.included.values(), path):
            return self._include.place
        return self.excluded.first(path) if self._is_excluded(path) else None


def _anchored(pattern: str) -> str:
    return f"!/{pattern[1:]}" if pattern.startswith("!") else f"/{pattern}"


def _scopes(option: Option | None) -> globs.Exclusions:
    if not option:
        return {}
    entries = option.entries().items()
    return {place: globs.anchored(option.folder, glob) for glob, place in entries if not glob.startswith("!")}


class TySettings(Configuration):
    def __init__(self, path: str, top: Options) -> None:
        super().__init__(path)
        self.options = top
        self._sources = _Choice(children_of(top, "src"))
        self._overrides = {_scope(table): for_override(table, _label(table)) for table in tables_of(top, "overrides")}
        self.scopes = [*self._overrides, *self._sources.excluded.scopes]

    def skips(self, path: str) -> Place | None:
        return self._sources.leaves_out(path)

    def _layers(self, path: str) -> list[Options]:
        return [self.options, *(table for scope, table in self._overrides.items() if scope.matches(path))]

    def settings(self, path: str) -> Iterator[Setting]:
        layers = self._layers(path)
        rules = list(map(_rules_of, layers))
        named = {name for table in rules for name in table} - {"all"}
        for name in {*known_rules(), *named}:
            yield _rule(name, rules)
        options = children_of(self.options, "terminal")
        for layer in layers:
            options |= children_of(layer, "analysis")
        yield from interpret(options, _MEANINGS, _SILENT)

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        if other.role is not Role.CHECK:
            return None
        return _rule(other.name, list(map(_rules_of, self._layers(path))))


def _rules_of(layer: Options) -> Options:
    return {_RENAMED.get(name, name): option for name, option in children_of(layer, "rules").items()}


def _rule(name: str, layers: list[Options]) -> Setting:
    """A rule that is not in the table is taken to be on."""
    for rules in reversed(layers):
        option = rules.get(name) or rules.get("all")
        if option and option.word in _LEVELS:
            return check(name, _LEVELS[option.word], option.place)
    return check(name, _LEVELS[known_rules().get(name, "warn")], None)


def _scope(table: Options) -> Scope:
    choice = _Choice(table)
    sample = next((scope.sample for scope in choice.included.values()), "")
    return Scope(lambda path: not choice.leaves_out(path), sample)


def _label(table: Options) -> str:
    included = ", ".join(table["include"].items()) if "include" in table else "all files"
    return f"{included} but {', '.join(table['exclude'].items())}" if "exclude" in table else included


def ty_settings(files: Files, folder: str) -> TySettings | None:
    for path, key in ((f"{folder}ty.toml", ""), (folder + PYPROJECT, "tool.ty")):
        if (top := toml_section(files, path, key)) is not None:
            return TySettings(path, top)
    return None


class Ty(Tool):
    name = "ty"
    endings = PYTHON
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        return ty_settings(files, folder)
