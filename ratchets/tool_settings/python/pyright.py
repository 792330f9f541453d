"""pyright and basedpyright, which read the same files."""

from collections.abc import Hashable, Iterator
from functools import cache

from ratchets.folders import folder_of
from ratchets.tool_settings.files import Files, resolve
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
    unknown,
)
from ratchets.tool_settings.python import PYPROJECT, globs
from ratchets.tool_settings.python.meanings import Allows, Lax, Meaning, Strict, interpret
from ratchets.tool_settings.python.options import (
    PYTHON,
    Option,
    Options,
    for_override,
    rule_table,
    tables_of,
    toml_section,
)

MODES = ("off", "basic", "standard", "strict", "recommended", "all")
_BASED_MODES = ("recommended", "all")
_LEVELS = {"error": ERROR, "true": ERROR, "warning": WARNING, "information": WARNING / 2}
_LEVELS |= dict.fromkeys(("none", "false", "hint", "unused", "unreachable", "deprecated"), OFF)
_EXCLUDED = ["**/node_modules", "**/__pycache__", "**/.*"]
_SILENT = """
    report* typeCheckingMode include exclude ignore strict extends executionEnvironments root baseline* $schema venv*
    python* extraPaths stubPath typeshedPath typingsPath verboseOutput useLibraryCodeForTypes autoImport* indexing
    enableExperimentalFeatures enableBasedFeatures functionSignatureDisplay //*
"""


@cache
def known_rules() -> dict[str, dict[str, str]]:
    """Each rule's level by mode. Under `"tool"` stands `based` if only basedpyright has it."""
    return {name: dict(zip(("tool", *MODES), row, strict=True)) for name, *row in rule_table("pyright")}


def _scopes(option: Option | None) -> globs.Exclusions:
    if not option:
        return {}
    return {place: globs.anchored(option.folder, pattern) for pattern, place in option.entries().items()}


def _included(option: Option | None) -> list[Scope]:
    """Without `**`, pyright enters no folder through a wildcard."""
    scopes = _scopes(option).items()
    return [
        scope if "**" in place.item or "*" not in folder_of(place.item) else globs.NOTHING for place, scope in scopes
    ]


class PyrightSettings(Configuration):
    def __init__(self, path: str, options: Options, is_based: bool) -> None:
        super().__init__(path)
        self.options = options
        written = options.get("typeCheckingMode")
        self._mode = "recommended" if is_based else "standard"
        self._mode_place = None
        if written and written.word in MODES:
            self._mode, self._mode_place = written.word, written.place
        self.is_based = is_based or self._mode in _BASED_MODES
        self._included = _included(options.get("include"))
        self._strict = ByPath(_scopes(options.get("strict")).items())
        default = Option("exclude", _EXCLUDED, path, ())
        excluded = _scopes(options.get("exclude", default)) | _scopes(options.get("ignore"))
        self._excluded = ByPath(excluded.items())
        self._environments = {
            globs.below(table["root"].folder, table["root"].word): for_override(table, table["root"].word)
            for table in tables_of(options, "executionEnvironments")
            if "root" in table
        }
        self.scopes = [*self._environments, *(scope for place, scope in excluded.items() if place.steps)]

    def skips(self, path: str) -> Place | None:
        if self._included and not globs.any_match(self._included, path):
            return self.options["include"].place
        return self._excluded.first(path)

    def _environment(self, path: str) -> Options | None:
        return next((options for root, options in self._environments.items() if root.matches(path)), None)

    def variant(self, path: str) -> Hashable:
        return id(self._environment(path)), self._strict.first(path)

    def settings(self, path: str) -> Iterator[Setting]:
        options = self.options | (self._environment(path) or {})
        is_newest = self._mode in _BASED_MODES
        fails = options["failOnWarnings"].boolean if "failOnWarnings" in options else is_newest
        for rule in self._rules(options, self._strict.first(path)):
            yield rule._replace(strictness=ERROR) if fails and rule.strictness == WARNING else rule
        meanings: dict[str, Meaning] = {
            "enableTypeIgnoreComments": Lax(not is_newest),
            "failOnWarnings": Strict(is_newest),
            "allowedUntypedLibraries": Allows(),
        }
        yield from interpret(
            {name: one for name, one in options.items() if name not in known_rules()}, meanings, _SILENT
        )
        if "extends" in options:
            yield unknown("extends", options["extends"].word, options["extends"].place)

    def _rules(self, options: Options, strict: Place | None) -> Iterator[Setting]:
        written = _with_levels(options)
        for name, levels in known_rules().items():
            if name in written:
                rule = _rule(name, written[name].word, written[name].place)
            elif self.is_based or levels["tool"] != "based":
                rule = _rule(name, self._level_by_mode(levels), self._mode_place)
            else:
                continue
            yield _raised(rule, strict) if strict else rule
        for name, option in written.items():
            if name.startswith("report") and name not in known_rules():
                yield _rule(name, option.word, option.place)

    def _level_by_mode(self, levels: dict[str, str]) -> str:
        """In the mode `off` pyright still warns of a few things, and basedpyright of none."""
        return (
            "none" if self.is_based and levels[self._mode] == "warning" and self._mode == "off" else levels[self._mode]
        )

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        """A rule that is newer than the table, or basedpyright's. Who writes it off shows that it was on."""
        is_written = other.place is not None and other.place.steps[-1] == other.name
        if other.role is Role.CHECK and is_written and not other.strictness:
            return check(other.name, ERROR, None)
        return None


def _rule(name: str, word: str, place: Place | None) -> Setting:
    return check(name, _LEVELS[word], place, {"true": "error", "false": "none"}.get(word, word))


def _with_levels(options: Options) -> Options:
    return {name: option for name, option in options.items() if option.word in _LEVELS}


def _raised(rule: Setting, strict: Place) -> Setting:
    """A path under `strict` gets at least the levels of that mode."""
    raised = _rule(rule.name, known_rules()[rule.name]["strict"], strict)
    return raised if raised.strictness > rule.strictness and rule.name != "reportMissingModuleSource" else rule


def _options_in(files: Files, path: str) -> Options | None:
    if not path.endswith(".toml"):
        return toml_section(files, path)
    based = toml_section(files, path, "tool.basedpyright")
    return toml_section(files, path, "tool.pyright") if based is None else based


def _is_part_of_mode(name: str) -> bool:
    """Whether a mode sets it, and so discards what an extended file says."""
    return name in known_rules() or name in ("enableTypeIgnoreComments", "failOnWarnings", "allowedUntypedLibraries")


def _extended(files: Files, options: Options) -> Options:
    """With the options of the files that it extends. `extends` stays only if it leads to no file."""
    seen = set()
    while extends := options.get("extends"):
        seen.add(extends.path)
        path = resolve(extends.folder, extends.word)
        if not path or path in seen or not path.endswith((".json", ".toml")) or not files.has(path):
            break
        del options["extends"]
        inherited = _options_in(files, path) or {}
        if "typeCheckingMode" in options:
            inherited = {name: option for name, option in inherited.items() if not _is_part_of_mode(name)}
        options = inherited | options
    return options


def pyright_settings(files: Files, folder: str) -> PyrightSettings | None:
    """A project whose `pyproject.toml` names basedpyright anywhere is taken to run it."""
    for path in (f"{folder}pyrightconfig.json", folder + PYPROJECT):
        if (options := _options_in(files, path)) is not None:
            project = folder_of(path) + PYPROJECT
            is_based = files.has(project) and "basedpyright" in files.read(project, lambda source: source.text)
            return PyrightSettings(path, _extended(files, options), is_based)
    return None


class Pyright(Tool):
    name = "pyright"
    endings = PYTHON
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        return pyright_settings(files, folder)
