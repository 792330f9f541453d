"""`.eslintrc` in all its forms, `eslintConfig` in `package.json`, and `.eslintignore`."""

from __future__ import annotations

from ratchets.folders import name_of, upwards
from ratchets.tool_settings.files import Files
from ratchets.tool_settings.javascript.eslint import presets
from ratchets.tool_settings.javascript.eslint.layers import Found, add_globals, add_linter_options, of_rules
from ratchets.tool_settings.javascript.globs import Ignores, from_gitignore, globs
from ratchets.tool_settings.javascript.reading.reader import Reader, doubts, first_of, reading
from ratchets.tool_settings.javascript.reading.values import Value
from ratchets.tool_settings.javascript.rules import Layer, override

NAMES = (".eslintrc.js", ".eslintrc.cjs", ".eslintrc.yaml", ".eslintrc.yml", ".eslintrc.json", ".eslintrc")
IGNORE_FILE = ".eslintignore"


def read(files: Files, folder: str) -> Found | None:
    """The configurations from the nearest with `root` down to this folder, if that has one or an ignore file."""
    reader = Reader(files)
    if _own(reader, folder) is None and not files.has(folder + IGNORE_FILE):
        return None
    configs = []
    for above in upwards(folder):
        if config := _own(reader, above):
            configs.append((above, config))
            if config.says("root") is True:
                break
    if not configs:
        return None
    outermost, nearest = configs[-1][1], configs[0][1]
    path = first_of(files, configs[0][0], NAMES) or nearest.path
    everywhere, ignores = Layer(), Ignores()
    cascade, layers = Cascade(reader, ignores), [everywhere]
    with reading(path):
        ignores.add("ignored by default", globs(map(nearest.holding, ("node_modules/", ".*")), folder, from_gitignore))
        for above, config in reversed(configs):
            layers += cascade.layers(config, above, everywhere)
        add_ignore_file(reader, folder, ignores)
    return Found(path, layers, ignores, outermost.says("root") is True and configs[-1][0] == folder)


def _own(reader: Reader, folder: str) -> Value | None:
    path = first_of(reader.files, folder, NAMES)
    if path is None:
        return reader.section(folder, "eslintConfig")
    with reading(path):
        return reader.load(path)


def add_ignore_file(reader: Reader, folder: str, ignores: Ignores) -> None:
    """ESLint reads that of the folder in which it is run, which may be any that has one."""
    for above in reversed(list(upwards(folder))):
        path = above + IGNORE_FILE
        if reader.files.has(path):
            lines = enumerate(reader.files.read(path, lambda source: source.lines), 1)
            entries = [Value(line.strip(), path, number) for number, line in lines if not line.startswith("#")]
            ignores.add(IGNORE_FILE, globs(entries, above, from_gitignore))
        elif listed := reader.section(above, "eslintIgnore"):
            ignores.add("eslintIgnore", globs(listed.items, above, from_gitignore))


class Cascade:
    """Turns legacy configurations into layers, and adds their `ignorePatterns` to a list."""

    def __init__(self, reader: Reader, ignores: Ignores) -> None:
        self._reader, self._ignores = reader, ignores

    def layers(self, config: Value, folder: str, outer: Layer) -> list[Layer]:
        """Globs start at `folder`, also in the files that the configuration extends."""
        self._reader.step()
        own = Layer().within(outer)
        layers = []
        for inherited in config.spreads + config.listed("extends"):
            layers += self._extended(inherited, folder, outer)
        patterns = config.listed("ignorePatterns")
        self._ignores.add("ignorePatterns", globs(patterns, folder, from_gitignore))
        own.settings += doubts("ignorePatterns", patterns)
        add_linter_options(own, config if config.table else None)
        add_globals(own, config.entries("globals"))
        layers += [own, *of_rules(config.get("rules"), outer)]
        for table in config.listed("overrides"):
            scope = override(table, "excludedFiles", folder).within(outer)
            layers += [scope, *self.layers(table, folder, scope)]
        return layers

    def _extended(self, name: Value, folder: str, outer: Layer) -> list[Layer]:
        for package in _packages(name.string or ""):
            if path := self._reader.find(name.holding(package)):
                with reading(path):
                    layers = self.layers(self._reader.load(path), folder, outer)
                return _without_samples(layers) if name_of(path) in NAMES else layers
        return presets.layers(name, outer)


def _without_samples(layers: list[Layer]) -> list[Layer]:
    """The globs of another folder's configuration are meant for that folder, so no file is imagined for them here."""
    for layer in layers:
        layer.scope = layer.scope._replace(sample="")
    return layers


def _packages(name: str) -> list[str]:
    """What a name in `extends` may be short for."""
    if not name or ":" in name:
        return []
    if name.startswith(".") or "eslint-config" in name:
        return [name]
    if not name.startswith("@"):
        return [f"eslint-config-{name}"]
    scope, _, rest = name.partition("/")
    return [f"{scope}/eslint-config-{rest}" if rest else f"{scope}/eslint-config", name]
