"""Pylint."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import NamedTuple

from ratchets.folders import folder_of, name_of
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.model import ByPath, Configuration, Place, Role, Scope, Setting, Tool, flag
from ratchets.tool_settings.python import PYPROJECT, globs
from ratchets.tool_settings.python.meanings import Allows, AtLeast, AtMost, Demands, Lax, Meaning, interpret
from ratchets.tool_settings.python.options import (
    PYTHON,
    Option,
    entries_of,
    first_readable,
    ini_sections,
    rule_table,
    toml_section,
)

_OWN_FILES = ("pylintrc", "pylintrc.toml", ".pylintrc", ".pylintrc.toml")
_EXTENSIONS = "pylint.extensions."
_KEPT_BY_DISABLE_ALL = (
    "F0001",
    "F0002",
    "F0010",
    "F0011",
    "E0001",
    "E0011",
    "W0012",
    "R0022",
    "E0013",
    "E0014",
    "E0015",
)
_SILENT = """
    enable disable ignore ignore-paths ignore-patterns load-plugins enable-all-extensions jobs persistent py-version
    recursive source-roots reports score output* msg-template verbose suggestion-mode *-hint *-hint-* missing-member-*
    *import-graph known-* indent-* expected-line-ending-format *-naming-style logging-* extension-pkg-*
    unsafe-load-any-extension limit-inference-results clear-cache-post-run prefer-stubs spelling-* max-spelling-*
"""
_CLASSES = "optparse.Values thread._local _thread._local argparse.Namespace"
_MEANINGS: dict[str, Meaning] = {
    "fail-under": AtLeast(10),
    "fail-on": Demands(),
    "exit-zero": Lax(),
    "errors-only": Lax(),
    "max-args": AtMost(5).under("too-many-arguments"),
    "max-positional-arguments": AtMost(5).under("too-many-positional-arguments"),
    "max-attributes": AtMost(7).under("too-many-instance-attributes"),
    "max-bool-expr": AtMost(5).under("too-many-boolean-expressions"),
    "max-branches": AtMost(12).under("too-many-branches"),
    "max-complexity": AtMost(10).under("too-complex"),
    "max-line-length": AtMost(100).under("line-too-long"),
    "max-locals": AtMost(15).under("too-many-locals"),
    "max-module-lines": AtMost(1000).under("too-many-lines"),
    "max-nested-blocks": AtMost(5).under("too-many-nested-blocks"),
    "max-parents": AtMost(7).under("too-many-ancestors"),
    "max-public-methods": AtMost(20).under("too-many-public-methods"),
    "max-returns": AtMost(6).under("too-many-return-statements"),
    "max-statements": AtMost(50).under("too-many-statements"),
    "min-public-methods": AtLeast(2).under("too-few-public-methods"),
    "min-similarity-lines": AtMost(4).under("duplicate-code"),
    "good-names": Allows("i j k ex Run _").under("invalid-name"),
    "good-names-rgxs": Allows().under("invalid-name"),
    "bad-names": Demands("foo bar baz toto tutu tata").under("disallowed-name"),
    "notes": Demands("FIXME XXX TODO").under("fixme"),
    "ignored-modules": Allows().under("no-member import-error no-name-in-module"),
    "ignored-classes": Allows(_CLASSES).under("no-member"),
    "generated-members": Allows().under("no-member"),
    "additional-builtins": Allows().under("undefined-variable"),
    "allowed-redefined-builtins": Allows().under("redefined-builtin"),
    "exclude-protected": Allows("_asdict _fields _replace _source _make os._exit").under("protected-access"),
    "allow-wildcard-with-all": Lax().under("wildcard-import"),
}


class Message(NamedTuple):
    symbol: str
    selectors: frozenset[str]
    """In lower case, every word that turns it on or off."""
    is_default: bool = True
    extension: str = ""


@cache
def known_messages() -> dict[str, Message]:
    messages = {}
    for identifier, symbol, checker, default, extension, *former in rule_table("pylint"):
        selectors = frozenset(word.lower() for word in (identifier, identifier[0], symbol, checker, *former))
        if identifier not in _KEPT_BY_DISABLE_ALL:
            selectors |= {"all"}
        messages[symbol] = Message(symbol, selectors, default == "on", extension.strip("-"))
    return messages


def _of_plugin(word: str) -> Message:
    return Message(word, frozenset((word, "all")))


class _Switch(NamedTuple):
    selector: str
    is_on: bool
    place: Place


class PylintSettings(Configuration):
    def __init__(self, files: Files, path: str, options: list[Option]) -> None:
        """Sections mean nothing to pylint, and `enable` and `disable` may stand in several."""
        super().__init__(path)
        self._paths, self._folder = files.paths, folder_of(path)
        self._options = {option.name: option for option in options}
        lists = [option for option in options if option.name in ("enable", "disable")]
        lists.sort(key=lambda option: "all" not in option.items())
        self._switches = [
            _Switch(word.strip().lower(), option.name == "enable", place)
            for option in lists
            for entry, place in option.entries().items()
            for word in entry.split(",")
        ]
        self._plugins = entries_of(self._options, "load-plugins")
        self._excluded = ByPath(self._exclusions().items())
        self.scopes = self._excluded.scopes

    def _exclusions(self) -> globs.Exclusions:
        scopes = {}
        for name, place in entries_of(self._options, "ignore").items():
            scopes[place] = _named(self._folder, name)
        for pattern, place in entries_of(self._options, "ignore-patterns").items():
            scopes[place] = _starting_with(self._folder, place, pattern, self._name_for_patterns)
        for pattern, place in entries_of(self._options, "ignore-paths").items():
            scopes[place] = _starting_with(self._folder, place, pattern, lambda path: path.removeprefix(self._folder))
        return {place: globs.or_folder(scope, self._folder) for place, scope in scopes.items()}

    def _name_for_patterns(self, path: str) -> str:
        """`ignore-patterns` does not apply to the folders within a package."""
        is_subpackage = not path.endswith(PYTHON) and f"{folder_of(path)}__init__.py" in self._paths
        return "/" if is_subpackage else name_of(path)

    def skips(self, path: str) -> Place | None:
        return self._excluded.first(path)

    def variant(self, path: str) -> Hashable:
        return None

    def settings(self, path: str) -> Iterator[Setting]:
        known = known_messages()
        words = {switch.selector for switch in self._switches}.difference(*(one.selectors for one in known.values()))
        decided = {message.symbol: self._decide(message) for message in (*known.values(), *map(_of_plugin, words))}
        yield from decided.values()
        for plugin, place in self._plugins.items():
            if not plugin.startswith(_EXTENSIONS):
                yield flag(f"the plugin {plugin}", True, place)
        yield from interpret(self._options, _MEANINGS, _SILENT, lambda symbol: decided[symbol].strictness > 0)

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        return self._decide(_of_plugin(other.name)) if other.role is Role.CHECK and " " not in other.name else None

    def _decide(self, message: Message) -> Setting:
        loaded_by = self._plugins.get(_EXTENSIONS + message.extension)
        if message.extension and not loaded_by and "enable-all-extensions" not in self._options:
            return flag(message.symbol, False, None)
        for switch in reversed(self._switches):
            if switch.selector in message.selectors:
                return flag(message.symbol, switch.is_on, switch.place)
        return flag(message.symbol, message.is_default, loaded_by if message.is_default else None)


def _named(folder: str, name: str) -> Scope:
    return Scope(lambda path: name_of(path) == name, globs.sample(folder, name))


def _starting_with(folder: str, place: Place, pattern: str, part: Callable[[str], str]) -> Scope:
    search = globs.searcher(place, f"^(?:{pattern})")
    return Scope(lambda path: search(part(path)), globs.regex_sample(folder, pattern))


def _within(top: Option) -> list[Option]:
    return list(top.children.values()) if isinstance(top.value, dict) else [top]


def _toml_options(files: Files, path: str) -> list[Option] | None:
    table = toml_section(files, path, "tool.pylint")
    return None if table is None else [option for top in table.values() for option in _within(top)]


def _ini_options(files: Files, path: str) -> list[Option] | None:
    sections = ini_sections(files, path, inline_comments=True)
    is_own = path.endswith("pylintrc") and files.has(path)
    own = [options for name, options in sections.items() if is_own or name.partition(".")[0] == "pylint"]
    return [option for options in own for option in options.values()] if is_own or own else None


def _settings_in(files: Files, path: str) -> PylintSettings | None:
    options = _toml_options(files, path) if path.endswith(".toml") else _ini_options(files, path)
    return None if options is None else PylintSettings(files, path, options)


class Pylint(Tool):
    name = "pylint"
    endings = PYTHON
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        return first_readable(files, folder, (*_OWN_FILES, PYPROJECT, "setup.cfg", "tox.ini"), _settings_in)
