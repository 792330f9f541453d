"""`eslint.config.js` and its like."""

from __future__ import annotations

from ratchets.folders import folder_of
from ratchets.imports.layout import as_folder
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.javascript.eslint import legacy, presets
from ratchets.tool_settings.javascript.eslint.layers import Found, add_globals, add_linter_options, of_rules
from ratchets.tool_settings.javascript.fragments import SCRIPTS
from ratchets.tool_settings.javascript.globs import Ignores, any_choice, first_sample, globs, selects
from ratchets.tool_settings.javascript.reading.reader import Reader, doubt, doubts, reading
from ratchets.tool_settings.javascript.reading.values import Unknown, Value, strings
from ratchets.tool_settings.javascript.rules import Layer
from ratchets.tool_settings.model import WARNING, check

NAMES = tuple(f"eslint.config{ending}" for ending in SCRIPTS)

_LISTING = ("defineConfig", "defineFlatConfig", "config", "defineConfigWithVueTs", "composer", "concat")
"""Functions that make one list of their arguments."""
_FROM_GITIGNORE = ("includeIgnoreFile", "eslint-config-flat-gitignore")
_KEYS = frozenset(
    {"name", "basePath", "files", "ignores", "extends", "language", "languageOptions", "linterOptions"}
    | {"processor", "plugins", "rules", "settings"}
)


def read(files: Files, path: str) -> Found:
    with reading(path):
        config = _FlatConfig(Reader(files), path)
    return Found(path, config.layers, config.ignores)


class _FlatConfig:
    def __init__(self, reader: Reader, path: str) -> None:
        self._reader, self._folder = reader, folder_of(path)
        self._everywhere = Layer()
        self._everywhere.settings.append(check("option reportUnusedDisableDirectives", WARNING, None))
        self.layers = [self._everywhere]
        self.ignores = Ignores()
        self._ignore([Value("**/node_modules/", path, 1)], self._folder)
        self._add(reader.load(path), self._everywhere)

    def _add(self, value: Value, outer: Layer) -> None:
        """Anything that may stand in the exported list, or in `extends`."""
        self._reader.step()
        if isinstance(value.data, list):
            for item in value.data:
                self._add(item, outer)
        elif value.table:
            self._add_table(value, outer)
        elif value.unknown and value.unknown.callee:
            self._add_call(value, value.unknown, outer)
        elif value.unknown:
            self.layers += presets.layers(value, outer)
        elif value.string:
            self.layers += presets.layers(value.holding(_as_legacy(value.string)), outer)

    def _add_call(self, value: Value, call: Unknown, outer: Layer) -> None:
        arguments = value.holding(list(call.arguments))
        if call.function == "globalIgnores":
            self._ignore(call.arguments[0].items if call.arguments else [], self._folder)
        elif "FlatCompat(" in call.callee:
            self._add_compatible(arguments, call.function, outer)
        elif call.function in _LISTING or call.function == "fixupConfigRules":
            self._add(arguments, outer)
        elif call.function not in _FROM_GITIGNORE:
            self._add_factory(value, call, outer)

    def _add_compatible(self, arguments: Value, method: str, outer: Layer) -> None:
        """A method of `FlatCompat`, which takes the parts of a legacy configuration."""
        tables = {"extends": [arguments.holding({"extends": arguments})], "config": arguments.items}
        for table in tables.get(method, []):
            self.layers += legacy.Cascade(self._reader, self.ignores).layers(table, self._folder, outer)

    def _add_factory(self, value: Value, call: Unknown, outer: Layer) -> None:
        """A shared configuration that is a function. By custom it takes its options, and then more configurations."""
        self.layers += presets.layers(value, outer)
        for argument in call.arguments:
            if argument.string:
                self._everywhere.settings.append(doubt(f"argument of {call.callee}", argument))
            elif argument.table and not argument.get("files"):
                self._ignore(argument.listed("ignores"), self._folder)
                self._add(argument.holding({k: v for k, v in argument.table.items() if k != "ignores"}), outer)
            else:
                self._add(argument, outer)

    def _ignore(self, patterns: list[Value], folder: str) -> None:
        self.ignores.add("ignores", globs(patterns, folder))
        self._everywhere.settings += doubts("ignores", patterns)

    def _add_table(self, table: Value, outer: Layer) -> None:
        base_path = table.says("basePath")
        folder = as_folder(resolve(self._folder, base_path) or "") if isinstance(base_path, str) else self._folder
        if table.table.keys() - {"name", "basePath"} == {"ignores"}:
            self._ignore(table.listed("ignores"), folder)
            return
        layer = _scoped(table, folder).within(outer)
        for inherited in table.listed("extends") + table.spreads:
            self._add(inherited, layer)
        add_linter_options(layer, table.get("linterOptions"))
        add_globals(layer, table.entries("languageOptions", "globals"))
        for key, value in table.table.items():
            is_own_processor = key == "processor" and value.table
            if is_own_processor or (key not in _KEYS and value not in table.spreads):
                layer.settings.append(doubt(key, value))
        self.layers += [layer, *of_rules(table.get("rules"), layer)]


def _as_legacy(name: str) -> str:
    """A string in `extends` names a plugin and one of its presets."""
    plugin, _, preset = name.replace("/flat/", "/").rpartition("/")
    return f"eslint:{preset}" if plugin == "js" else f"plugin:{plugin}/{preset}"


def _scoped(table: Value, folder: str) -> Layer:
    """An empty layer for the files of one configuration object. A nested list in `files` is met by all of its globs."""
    files, ignores = table.listed("files"), table.listed("ignores")
    written = [pattern for choice in files for pattern in choice.items]
    choices = [globs(choice.items, folder) for choice in files]
    listed = any_choice(choices)
    excepted = globs(ignores, folder)

    def matches(path: str) -> bool:
        is_listed = not table.get("files") or bool(listed.matches(path))
        return is_listed and path.startswith(folder) and not selects(excepted, path)

    sample = first_sample(pattern for choice in choices for pattern in choice)
    layer = Layer(matches, sample, ", ".join(strings(written)), listed.start)
    layer.settings += doubts("files", written) + doubts("ignores", ignores)
    layer.certain = not layer.settings
    return layer
