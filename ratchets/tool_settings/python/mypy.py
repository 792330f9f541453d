"""mypy."""

import re
from collections.abc import Hashable, Iterator
from fnmatch import fnmatchcase
from functools import cache, partial

from ratchets.folders import folder_of
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.model import STAND_IN, ByPath, Configuration, Place, Role, Scope, Setting, Tool, flag
from ratchets.tool_settings.python import PYPROJECT, globs
from ratchets.tool_settings.python.meanings import Allows, Lax, Meaning, Ranked, Strict, interpret
from ratchets.tool_settings.python.options import (
    PYTHON,
    Options,
    entries_of,
    first_readable,
    for_override,
    ini_sections,
    listed,
    tables_of,
    toml_section,
)

STRICT = listed("""
    disallow_any_generics disallow_subclassing_any disallow_untyped_calls disallow_untyped_defs disallow_incomplete_defs
    check_untyped_defs disallow_untyped_decorators warn_redundant_casts warn_unused_ignores warn_return_any
    strict_equality extra_checks
""")
"""What `strict` turns on. It also turns `implicit_reexport` off."""
_BEYOND_STRICT = listed("""
    disallow_any_decorated disallow_any_explicit disallow_any_expr disallow_any_unimported warn_unreachable
    warn_incomplete_stub strict_concatenate strict_equality_for_none check_unreachable
""")
_ON_BY_DEFAULT = ("strict_optional", "warn_no_return", "local_partial_types", "strict_bytes")
_LAX = listed("""
    implicit_optional allow_redefinition allow_redefinition_old allow_untyped_globals allow_empty_bodies
    ignore_missing_imports report_deprecated_as_note
""")
_IMPLIES = {"disallow_untyped_defs": "disallow_incomplete_defs", "extra_checks": "strict_concatenate"}
_ONLY_GLOBAL = listed("""
    warn_redundant_casts warn_incomplete_stub strict_bytes allow_empty_bodies report_deprecated_as_note
    untyped_calls_exclude deprecated_calls_exclude
""")
MEANINGS: dict[str, Meaning] = {
    **dict.fromkeys((*STRICT, *_BEYOND_STRICT), Strict()),
    **dict.fromkeys(_ON_BY_DEFAULT, Strict(True)),
    **dict.fromkeys(_LAX, Lax()),
    "implicit_reexport": Lax(True),
    "follow_imports": Ranked("skip silent normal error", "normal"),
    "untyped_calls_exclude": Allows(),
    "deprecated_calls_exclude": Allows(),
}
_SILENT = """
    strict ignore_errors *able_error_code exclude files packages modules module overrides python_* platform mypy_path
    namespace_packages explicit_package_bases scripts_are_modules show_* hide_* pretty color_output *cache*
    error_summary incremental verbosity junit_* *_report warn_unused_configs install_types non_interactive num_workers
    follow_untyped_imports enable_incomplete_feature native_parser x_* pdb raise_exceptions
"""
OPTIONAL_CODES = listed("""
    possibly-undefined redundant-expr truthy-bool truthy-iterable ignore-without-code unused-awaitable redundant-self
    unused-ignore explicit-override unimported-reveal mutable-override exhaustive-match deprecated
""")
PARENT_CODES = {"method-assign": "assignment", "typeddict-unknown-key": "typeddict-item", "prop-decorator": "misc"}
PARENT_CODES |= {"import-not-found": "import", "import-untyped": "import"}
PARENT_CODES |= {"overload-cannot-match": "misc", "overload-overlap": "misc"}
_TARGETS = ("files", "packages", "modules")


class MypySettings(Configuration):
    def __init__(self, files: Files, path: str, top: Options, overrides: dict[str, Options]) -> None:
        """`overrides` is by module pattern."""
        super().__init__(path)
        self._paths, self._folder = files.paths, folder_of(path)
        self._top = _with_strict(top, overrides)
        self._overrides = {pattern: _per_module(for_override(table, pattern)) for pattern, table in overrides.items()}
        self._excluded = ByPath((place, self._regex(place, regex)) for regex, place in _regexes(top).items())
        self._targets = [self._target(name, entry) for name in _TARGETS for entry in entries_of(top, name)]
        self._loose = [pattern for pattern in overrides if "*" in pattern.removesuffix(".*")]
        self._patterns_for = cache(self._matching)
        self.scopes = [Scope(partial(self._has, pattern), self._sample(pattern)) for pattern in overrides]
        self.scopes += self._excluded.scopes

    def _regex(self, place: Place, regex: str) -> Scope:
        search = globs.searcher(place, regex)

        def matches(path: str) -> bool:
            relative = path.removeprefix(self._folder)
            return search(relative) or any(search(f"{up}/") for up in globs.with_folders(folder_of(relative)[:-1], ""))

        return Scope(matches, globs.regex_sample(self._folder, regex))

    def _target(self, option: str, entry: str) -> Scope:
        """mypy follows imports, so a named file is taken to reach the package that holds it."""
        if option != "files":
            package = entry.partition(".")[0]
            return Scope(lambda path: any(name.partition(".")[0] == package for name in self._names(path)), "")
        entry = entry.removeprefix("$MYPY_CONFIG_FILE_DIR").lstrip("/")
        if f"{self._folder}{folder_of(entry)}__init__.py" in self._paths and entry.endswith(PYTHON):
            entry = folder_of(entry)
        return globs.anchored(self._folder, entry)

    def _names(self, path: str) -> list[str]:
        """The module names that a file may have, the shortest first. The command line decides among them."""
        parts = path.removeprefix(self._folder).rpartition(".")[0].split("/")
        folders = [self._folder + "/".join(parts[: depth + 1]) for depth in range(len(parts) - 1)]
        top = next(
            (depth for depth, folder in enumerate(folders) if f"{folder}/__init__.py" in self._paths), len(folders)
        )
        if parts[-1] == "__init__" and folders:
            parts.pop()
        return [".".join(parts[start:]) for start in range(min(top, len(parts) - 1), -1, -1)]

    def _sample(self, pattern: str) -> str:
        return f"{self._folder}{pattern.replace('*', STAND_IN).replace('.', '/')}.py"

    def _has(self, pattern: str, path: str) -> bool:
        return pattern in self._patterns_for(path)

    def _matching(self, path: str) -> tuple[str, ...]:
        """The patterns that apply to a file, the weakest first."""
        names = self._names(path)
        plain = [pattern for name in names for pattern in _plain_patterns(name) if pattern in self._overrides]
        matching = plain + [pattern for pattern in self._loose if any(_fits(name, pattern) for name in names)]
        return tuple(sorted(matching, key=_precedence))

    def variant(self, path: str) -> Hashable:
        return self._patterns_for(path)

    def _layers(self, path: str) -> list[Options]:
        return [self._top, *(self._overrides[pattern] for pattern in self._patterns_for(path))]

    def skips(self, path: str) -> Place | None:
        ignoring = [layer["ignore_errors"] for layer in self._layers(path) if "ignore_errors" in layer]
        if ignoring and ignoring[-1].boolean:
            return ignoring[-1].place
        if self._targets and not globs.any_match(self._targets, path):
            return next(self._top[name].place for name in _TARGETS if name in self._top)
        return self._excluded.first(path)

    def is_sure_of(self, skipped_by: Place) -> bool:
        return bool(self._targets) or skipped_by.steps[-1] not in _TARGETS

    def settings(self, path: str) -> Iterator[Setting]:
        options = {name: option for layer in self._layers(path) for name, option in layer.items()}
        for name, implied in _IMPLIES.items():
            if name in options and options[name].boolean:
                options[implied] = options[name]
        yield from interpret(options, MEANINGS, _SILENT)
        switches = self._switches(path)
        for code in (*switches, *PARENT_CODES):
            yield _code(code, switches)

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        return _code(other.name, self._switches(path)) if other.role is Role.CHECK else None

    def _switches(self, path: str) -> dict[str, Setting]:
        switches: dict[str, Setting] = {}
        for layer in self._layers(path):
            for name, is_on in (("disable_error_code", False), ("enable_error_code", True)):
                switches |= {code: flag(code, is_on, place) for code, place in entries_of(layer, name).items()}
        return switches


def _code(code: str, switches: dict[str, Setting]) -> Setting:
    parent = switches.get(PARENT_CODES.get(code, ""))
    if code not in switches and parent and not parent.strictness:
        return flag(code, False, parent.place)
    return switches.get(code) or flag(code, code not in OPTIONAL_CODES, None)


def _regexes(top: Options) -> dict[str, Place]:
    """A text is one regex, even over several lines."""
    return entries_of(top, "exclude", separator="(?!)")


def _plain_patterns(module: str) -> list[str]:
    """`a.b`, `a.*` and `a.b.*`."""
    parts = module.split(".")
    return [module, *(".".join((*parts[:length], "*")) for length in range(1, len(parts) + 1))]


def _fits(module: str, pattern: str) -> bool:
    """Each `.*` stands for any number of parts, none too."""
    return fnmatchcase(f".{module}.".replace(".", ".."), re.sub(r"\.\*\.", "*", f".{pattern}.".replace(".", "..")))


def _precedence(pattern: str) -> tuple[int, int]:
    """`a.*` yields to `a.b.*`, both to `a.*.c` (of which the later wins), and all to `a.b`."""
    if "*" not in pattern:
        return 2, 0
    if "*" in pattern[:-1]:
        return 1, 0
    return 0, len(pattern)


def _normalised(options: Options) -> Options:
    """`no_x`, `allow_x` and `disallow_x` are the inverse of `x`, `disallow_x` and `allow_x`."""
    found = {}
    for name, option in options.items():
        inverses = (name.removeprefix("no_"), f"dis{name}", name.removeprefix("dis"))
        inverse = next((other for other in inverses if other != name and other in (*MEANINGS, "ignore_errors")), None)
        if inverse and option.boolean is not None:
            found[inverse] = option.meaning(not option.boolean)
        else:
            found[name.replace("allow_redefinition_new", "allow_redefinition")] = option
    return found


def _per_module(options: Options) -> Options:
    return {name: option for name, option in _normalised(options).items() if name not in _ONLY_GLOBAL}


def _with_strict(top: Options, overrides: dict[str, Options]) -> Options:
    """`strict` yields to the flags beside it. In an override it holds for every module, and wins."""
    options = _strict_flags(top) | _normalised(top)
    for override in overrides.values():
        options |= _strict_flags(override)
    return options


def _strict_flags(options: Options) -> Options:
    strict = options.get("strict")
    if not strict or not strict.boolean:
        return {}
    return dict.fromkeys(STRICT, strict) | {"implicit_reexport": strict.meaning(False)}


def _from_toml(files: Files, path: str) -> MypySettings | None:
    top = toml_section(files, path, "tool.mypy")
    if top is None:
        return None
    overrides: dict[str, Options] = {}
    for table in tables_of(top, "overrides"):
        for pattern in entries_of(table, "module"):
            overrides[pattern] = overrides.get(pattern, {}) | table
    return MypySettings(files, path, top, overrides)


def _from_ini(files: Files, path: str) -> MypySettings | None:
    sections = ini_sections(files, path)
    if "mypy" not in sections and not (path.endswith("mypy.ini") and files.has(path)):
        return None
    overrides: dict[str, Options] = {}
    for name, options in sections.items():
        if name.startswith("mypy-"):
            overrides |= dict.fromkeys(name.removeprefix("mypy-").replace("/", ".").split(","), options)
    return MypySettings(files, path, sections.get("mypy", {}), overrides)


def _settings_in(files: Files, path: str) -> MypySettings | None:
    return _from_toml(files, path) if path.endswith(".toml") else _from_ini(files, path)


class Mypy(Tool):
    name = "mypy"
    endings = PYTHON
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        return first_readable(files, folder, ("mypy.ini", ".mypy.ini", PYPROJECT, "setup.cfg"), _settings_in)
