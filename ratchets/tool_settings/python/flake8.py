"""flake8, with pycodestyle, pyflakes and mccabe. A plugin's codes are known only as far as the settings name them."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ratchets.folders import folder_of, name_of
from ratchets.languages.source import Source
from ratchets.tool_settings.files import Files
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
)
from ratchets.tool_settings.python import globs
from ratchets.tool_settings.python.meanings import Allows, AtMost, Demands, Meaning, Strict, interpret
from ratchets.tool_settings.python.options import (
    WORDS,
    Option,
    Options,
    entries_of,
    first_readable,
    ini_sections,
    rule_table,
)

CODES = [code for row in rule_table("flake8") for code in row]
_IGNORED = ("E121", "E123", "E126", "E226", "E24", "E704", "W503", "W504", "B9")
"""By default. The last is flake8-bugbear's."""
_NEEDS_LIMIT = {"C901": "max-complexity", "W505": "max-doc-length"}
_EXCLUDED = ".svn,CVS,.bzr,.hg,.git,__pycache__,.tox,.nox,.eggs,*.egg"
_INSTALLERS = (".pre-commit-config.yaml", "pyproject.toml", "setup.cfg", "tox.ini", "requirements-dev.txt")
_CODE = re.compile(r"[A-Z]+[0-9]*")
_SILENT = """
    select ignore extend-select extend-ignore exclude extend-exclude per-file-ignores filename count format jobs quiet
    verbose color *show-* statistics tee output-file benchmark indent-size hang-closing *quotes *import-names
    import-order-style min-*version
"""
_MEANINGS: dict[str, Meaning] = {
    "max-line-length": AtMost(79).under("E501 B950"),
    "max-doc-length": AtMost().under("W505"),
    "max-complexity": AtMost().under("C901"),
    "max-cognitive-complexity": AtMost(7),
    "builtins": Allows(separator=WORDS).under("F821"),
    "doctests": Strict(),
    "disable-noqa": Strict(),
    "enable-extensions": Demands(separator=WORDS),
    "require-plugins": Demands(separator=WORDS),
}


class _PerFile(NamedTuple):
    pattern: str
    scope: Scope
    ignored: dict[str, Place]


class Flake8Settings(Configuration):
    def __init__(self, path: str, options: Options, plugins: set[str]) -> None:
        super().__init__(path)
        self._plugins = plugins
        self._options = {name.replace("_", "-"): option for name, option in options.items()}
        self._selected = self._codes("select", "extend-select")
        self._ignored = self._codes("ignore", "extend-ignore")
        per_file = _per_file(self._options["per-file-ignores"]) if "per-file-ignores" in self._options else []
        self._per_file = ByPath((entry, entry.scope) for entry in per_file)
        folder = folder_of(path)
        with_default = {"exclude": Option("exclude", _EXCLUDED, path, ())} | self._options
        patterns = entries_of(with_default, "exclude", "extend-exclude", separator=WORDS)
        excluded = {place: globs.or_folder(_glob(folder, pattern), folder) for pattern, place in patterns.items()}
        self._excluded = ByPath(excluded.items())
        self._names = [_glob(folder, name) for name in entries_of(self._options, "filename", separator=WORDS)]
        written = [scope for place, scope in excluded.items() if place.steps]
        self.scopes = [*self._per_file.scopes, *written]

    def _codes(self, *names: str) -> dict[str, Place]:
        entries = entries_of(self._options, *names, separator=WORDS)
        return {code: place for code, place in entries.items() if _CODE.fullmatch(code)}

    def skips(self, path: str) -> Place | None:
        if self._names and not globs.any_match(self._names, path):
            return self._options["filename"].place
        return self._excluded.first(path)

    def _entry(self, path: str) -> _PerFile | None:
        """Only the matching entry with the longest pattern counts. One with a slash is made absolute."""
        entries = self._per_file.matching(path)
        return max(
            entries, key=lambda entry: ("/" in entry.pattern, len(entry.pattern.removeprefix("./"))), default=None
        )

    def variant(self, path: str) -> Hashable:
        return id(self._entry(path))

    def _ignored_in(self, path: str) -> dict[str, Place]:
        entry = self._entry(path)
        return self._ignored | entry.ignored if entry else self._ignored

    def settings(self, path: str) -> Iterator[Setting]:
        ignored = self._ignored_in(path)
        of_plugins = [code for code in (*self._selected, *ignored) if not any(_covers(code, known) for known in CODES)]
        idle = [code for code, limit in _NEEDS_LIMIT.items() if limit not in self._options]
        for code in (*(code for code in CODES if code not in idle), *of_plugins):
            yield self._decide(code, ignored)
        yield from (condition(f"the plugin {plugin}") for plugin in self._plugins)
        yield from interpret(self._options, _MEANINGS, _SILENT, lambda code: self._decide(code, ignored).strictness > 0)

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A code that comes together with a new plugin may be that plugin's, and so was never checked."""
        old = self.unlisted(path, new)
        plugins = {name.removeprefix("the plugin ") for _, name in head if name.startswith("the plugin ")}
        if old and not old.place and old.name not in CODES and plugins - self._plugins:
            return old._replace(certain=False)
        return old

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        if other.name in _NEEDS_LIMIT:
            return other  # That its limit came or went says it all.
        is_code = other.role is Role.CHECK and _CODE.fullmatch(other.name)
        return self._decide(other.name, self._ignored_in(path)) if is_code else None

    def _decide(self, code: str, ignored: dict[str, Place]) -> Setting:
        """What is written wins over a default, and of two written prefixes the longer, or else the ignored one."""
        selecting = max(filter(code.startswith, self._selected), key=len, default="")
        ignoring = max(filter(code.startswith, ignored), key=len, default="")
        if len(selecting) > len(ignoring):
            return flag(code, True, self._selected[selecting])
        if ignoring:
            return flag(code, False, ignored[ignoring])
        if "select" in self._options:
            return flag(code, False, self._options["select"].place)
        return flag(code, "ignore" in self._options or not code.startswith(_IGNORED), None)


def _covers(prefix: str, code: str) -> bool:
    """`C` also stands for the codes of plugins, so it is no mere short form of `C901`."""
    return code.startswith(prefix) and prefix != "C"


def _glob(folder: str, pattern: str) -> Scope:
    """A pattern without a slash is matched against the name and against the absolute path."""
    scope = globs.shell(folder, pattern)
    if "/" in pattern or pattern.startswith("*"):
        return scope
    return Scope(lambda path: scope.matches(name_of(path)), scope.sample)


def _per_file(option: Option) -> list[_PerFile]:
    """Reads `a.py b.py: E1, E2 c.py: F4`."""
    entries: list[_PerFile] = []
    current: list[_PerFile] = []
    after_colon = False
    for token in re.findall(r"[^\s:,]+|:", option.word):
        if token == ":":
            after_colon = True
        elif after_colon and _CODE.fullmatch(token):
            for entry in current:
                place = option._replace(applies_to=entry.pattern).place_of(token)
                entry.ignored[token] = place._replace(item=entry.pattern)
        else:
            entries.append(_PerFile(token, _glob(option.folder, token), {}))
            current = entries[-1:] if after_colon else [*current, entries[-1]]
            after_colon = False
    return entries


def _plugins(files: Files, folder: str) -> set[str]:
    """The plugins that the project installs, as far as the usual files name them."""
    paths = [folder + name for name in _INSTALLERS if files.has(folder + name)]
    return {plugin for path in paths for plugin in files.read(path, _plugins_in)}


def _plugins_in(source: Source) -> list[str]:
    return re.findall(r"flake8-[a-z][\w-]*|pep8-naming", source.text)


def _settings_in(files: Files, path: str) -> Flake8Settings | None:
    sections = ini_sections(files, path, inline_comments=True)
    if "flake8" not in sections and "flake8:local-plugins" not in sections:
        return None
    return Flake8Settings(path, sections.get("flake8", {}), _plugins(files, folder_of(path)))


class Flake8(Tool):
    name = "flake8"
    endings = (".py",)
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        return first_readable(files, folder, ("setup.cfg", "tox.ini", ".flake8"), _settings_in)
