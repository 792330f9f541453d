"""From a specifier to the modules that it loads."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ratchets.folders import folder_of, upwards
from ratchets.imports.ecmascript import files, packages
from ratchets.imports.ecmascript.mappings import Mappings
from ratchets.imports.ecmascript.tsconfig import Tsconfigs
from ratchets.imports.layout import Layout, as_folder, joined, strings_in
from ratchets.imports.memo import Memo
from ratchets.imports.targets import Origin, Resolved, Target, Targets

_NODE = """
    _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _stream_duplex _stream_passthrough
    _stream_readable _stream_transform _stream_wrap _stream_writable _tls_common _tls_wrap assert assert/strict
    async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns dns/promises domain
    events fs fs/promises http http2 https inspector inspector/promises module net os path path/posix path/win32
    perf_hooks process punycode querystring readline readline/promises repl stream stream/consumers stream/promises
    stream/web string_decoder sys timers timers/promises tls trace_events tty url util util/types v8 vm wasi
    worker_threads zlib
"""
BUILT_INS = frozenset(_NODE.split())
_SCHEME = re.compile(r"[a-z][\w+-]*:")
_PACKAGE = re.compile(r"@[\w~.-]+/[\w~.-]+|\w[\w~.-]*")
_QUERY = re.compile(r"(?<=.)[?#].*")
_AS_DATA = re.compile(r"[?&](?:raw|url)(?:&|$)")
_ASSET = re.compile(
    r"\.(?:s?css|sass|less|styl|json|ya?ml|toml|txt|md|html|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf|mp[34]|wasm|node)$"
)
_OUTPUT = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_FORMAT = re.compile(r"[.-](?:esm?|cjs|mjs|umd|min|modern|module)$")
_BUILT = re.compile(r"(?:(?:dist|build|lib|out|output|esm?|cjs|mjs|commonjs|umd|types|src)(?:[-_]\w+|\d+)?/)*")
_COMPILED = (".ts", ".tsx", ".mts", ".cts")


class EcmaScriptResolver:
    def __init__(self, layout: Layout, settings: Mapping[str, Any]) -> None:
        self.packages = packages.Packages(layout)
        self._paths, self._tsconfigs = layout.paths, Mappings(Tsconfigs(layout, self.packages))
        self._folder, self._conditions = layout.folder, settings.get("conditions")
        self._is_built = "artifacts" in settings
        self._aliases: dict[str, list[str]] = {}
        for name, path in settings.get("aliases", {}).items():
            alias, target = name.removesuffix("*").removesuffix("/"), joined(layout.folder, path.removesuffix("*"))
            self._aliases |= {alias: [target], f"{alias}/*": [f"{as_folder(target)}*"]}
        self._readers = Memo[tuple[str, bool], Memo[str, Resolved]](
            lambda at: Memo(lambda key: Resolved(self._resolve(*at, key)))
        )
        self._owners = Memo(self.packages.nearest)
        self._entries = Memo[tuple[str, str], list[str]](lambda key: self._entry_files(*key))

    def reader(self, path: str) -> Callable[[str], Resolved]:
        """Resolves the specifiers of one file."""
        return self._readers[folder_of(path), path.endswith(_COMPILED)].__getitem__

    def inherit(self, former: EcmaScriptResolver) -> None:
        """`former` has the same paths and manifests."""
        for place, answers in former._readers.items():
            self._readers[place].update(answers)

    def describe(self, path: str) -> Target:
        """A first-party file, with the names that it has in its package and under aliases."""
        names = (*self._in_package(path), *self._under_aliases(folder_of(path), path))
        return Target(Origin.FILE, names or (path,), "/", path)

    def _under_aliases(self, folder: str, path: str) -> list[str]:
        """The specifiers with which the files of a folder could ask for a path, without its ending."""
        stem = _OUTPUT.sub("", path)
        return [
            pattern[:-1] + stem[len(place) - 1 :]
            for table in (self._aliases, *(config.paths for config in self._tsconfigs.above[folder]))
            for pattern, places in table.items()
            for place in places
            if pattern.endswith("/*") and place.endswith("*") and stem.startswith(place[:-1])
        ]

    def _in_package(self, path: str) -> tuple[str, ...]:
        owner = self._owners[folder_of(path)]
        return (f"{owner.name}/{path.removeprefix(folder_of(owner.path))}",) if owner and owner.name else ()

    def _resolve(self, folder: str, compiled: bool, written: str) -> Targets:
        specifier = _QUERY.sub("", written.rpartition("!")[2]) or written
        found = self._find(folder, compiled, specifier)
        if _AS_DATA.search(written) or _ASSET.search(specifier):
            inert = (Origin.MISSING, Origin.FILE) if _AS_DATA.search(written) else (Origin.MISSING,)
            return tuple(target._replace(origin=Origin.INERT) if target.origin in inert else target for target in found)
        return found

    def _find(self, folder: str, compiled: bool, specifier: str) -> Targets:
        if specifier in (".", "..") or specifier.startswith(("./", "../", "/")):
            places = self._places(folder, specifier)
            folder_only = specifier.rpartition("/")[2] in ("", ".", "..")
            return self._first_party(folder, specifier, self._first(places, compiled, folder_only), places[0])
        aliased, guessed = self._aliased(folder, specifier)
        if found := self._first(aliased + guessed, compiled):
            return self._first_party(folder, specifier, found, "")
        own = self._owners[folder]
        if specifier.startswith("#") and own:
            home = folder_of(own.path)
            targets = packages.mapped(self.packages.document(home).get("imports"), specifier, self._conditions)
            if found_by_key := [item for target in targets for item in self._imported(folder, home, specifier, target)]:
                return tuple(dict.fromkeys(found_by_key))
        if foreign := _foreign(specifier):
            return (foreign,)
        package, inside = packages.split(specifier)
        if not _PACKAGE.fullmatch(package):
            return self._first_party(folder, specifier, [], aliased[0] if aliased else "")
        home_folder = self.packages.folder_named(package, folder)
        if home_folder is not None:
            named = "" if own and folder_of(own.path) == home_folder else package
            would_be = joined(home_folder, inside or "index")
            found_by_name = self._first_party(folder, specifier, self._entries[home_folder, inside], would_be)
            return tuple(target._replace(package=named) for target in found_by_name)
        if aliased and not self._declares(folder, package) and "node_modules/" not in aliased[0]:
            return self._first_party(folder, specifier, [], aliased[0])
        return (Target(Origin.OUTSIDE, (specifier,), "/", "", package),)

    def _first_party(self, folder: str, specifier: str, found: list[str], would_be: str) -> Targets:
        targets = []
        for path in found or [would_be]:
            crosses = bool(path) and self._owners[folder_of(path)] is not self._owners[folder]
            names = (specifier, *(self._in_package(path) if crosses else ()), *self._top_folder(folder, path))
            names += (*self._under_aliases(folder, path),)
            targets.append(Target(Origin.FILE if found else Origin.MISSING, names, "/", path))
        return tuple(targets)

    def _top_folder(self, folder: str, path: str) -> tuple[str, ...]:
        """The folder at the top, or in `src/`, that holds a file. It lends its name, unless a package has that."""
        top, slash, _ = path.removeprefix(self._folder).removeprefix("src/").partition("/")
        is_named = slash and path.startswith(self._folder) and top not in BUILT_INS and not self._declares(folder, top)
        return (top,) if is_named else ()

    def _declares(self, folder: str, package: str) -> bool:
        own = self._owners[folder]
        return own is not None and (package in own.runtime or package in own.development)

    def _places(self, folder: str, specifier: str) -> list[str]:
        """Where a path may lead. Bundlers take an absolute one from the package's folder or its `public/`."""
        if specifier.startswith("/"):
            home = folder_of(own.path) if (own := self._owners[folder]) else ""
            return [joined(home, specifier), joined(home + "public/", specifier)]
        path = joined(folder, specifier)
        merged = [config.root_dirs for config in self._tsconfigs.above[folder]]
        others = [to + path[len(root) :] for roots in merged for root in roots if path.startswith(root) for to in roots]
        return [path, *others]

    def _aliased(self, folder: str, specifier: str) -> tuple[list[str], list[str]]:
        """The paths of an alias that claims the specifier, and paths at which any specifier is tried."""
        claimed: list[str] = []
        tried: list[str] = []
        # Node knows no aliases, and it is Node that loads an artifact.
        configs = [] if self._is_built else self._tsconfigs.above[folder]
        for table in (self._aliases, *(config.paths for config in configs)):
            if match := files.best_match(table, specifier):
                paths = [joined("", path.replace("*", match[1])) for path in table[match[0]]]
                (tried if match[0] == "*" else claimed).extend(paths)
        if specifier not in BUILT_INS:
            tried += [joined(config.base_url, specifier) for config in configs if config.base_url is not None]
        return claimed, tried

    def _imported(self, folder: str, home: str, specifier: str, target: str) -> Targets:
        """What one target of a key of `imports` stands for."""
        if target.startswith("."):
            return self._first_party(folder, specifier, self._sources(home, [target]), joined(home, target))
        return () if target.startswith("#") else self._find(folder, False, target)

    def _first(self, places: list[str], compiled: bool, folder_only: bool = False) -> list[str]:
        for place in places:
            if not folder_only and (file := files.file_at(self._paths, place, compiled)):
                return [file]
            inside = as_folder(place)
            if inside + packages.FILE in self._paths and (entries := self._entries[inside, ""]):
                return entries
            if file := files.index_in(self._paths, inside):
                return [file]
        return []

    def _entry_files(self, home: str, inside: str) -> list[str]:
        """The files behind a path of the package in `home`."""
        document = self.packages.document(home)
        exported = packages.mapped(document.get("exports"), f"./{inside}".rstrip("/"), self._conditions)
        if found := self._sources(home, exported):
            return found
        fields = [document.get(key) for key in ("source", "main", "module", "types", "typings")]
        fallbacks = [inside] if inside else [*strings_in(fields), "index"]
        return next(filter(None, (self._sources(home, [target]) for target in fallbacks)), [])

    def _sources(self, home: str, targets: list[str]) -> list[str]:
        """Each target's file or, where it is not built, the source that it would be built from."""
        found = []
        for target in targets:
            for place in self._origins(home, joined(home, target)):
                if file := files.file_at(self._paths, place, False) or files.index_in(self._paths, as_folder(place)):
                    found.append(file)
                    break
        return list(dict.fromkeys(found))

    def _origins(self, home: str, path: str) -> Iterator[str]:
        yield path
        stem = _OUTPUT.sub("", path)
        for config in self._tsconfigs.above[home]:
            if config.out_dir and config.root_dir is not None and stem.startswith(config.out_dir):
                yield config.root_dir + stem[len(config.out_dir) :]
        inside = stem.removeprefix(home)
        built = inside[: match.end()] if (match := _BUILT.match(inside)) else ""
        for skipped in reversed(list(upwards(built))):
            for name in dict.fromkeys((inside[len(skipped) :], _FORMAT.sub("", inside[len(skipped) :]))):
                yield from (f"{home}{sources}{name}" for sources in ("src/", "source/", "lib/", ""))


def _foreign(specifier: str) -> Target | None:
    """A built-in, or a specifier with a scheme: `npm:` and URLs are outside, and the rest comes from the platform."""
    bare = specifier.removeprefix("node:")
    if bare in BUILT_INS:
        return Target(Origin.BUILT_IN, (specifier, bare, f"node:{bare}"), "/", "", "node:" + bare.partition("/")[0])
    if not _SCHEME.match(specifier):
        return None
    if specifier.startswith(("npm:", "jsr:")):
        package, inside = packages.split(specifier[4:].lstrip("/"))
        package = re.sub(r"(?<=.)@.*", "", package)
        return Target(Origin.OUTSIDE, (f"{package}/{inside}".rstrip("/"), specifier), "/", "", package)
    if specifier.startswith(("http:", "https:")):
        return Target(Origin.OUTSIDE, (specifier,), "/", "", "/".join(specifier.split("/")[:3]))
    return Target(Origin.BUILT_IN, (specifier,), "/", "", specifier.partition("/")[0])
