"""Which file a path without its ending, or with the ending of its output, stands for."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

SVELTE_CONFIGS = ("svelte.config.js", "svelte.config.ts", "svelte.config.mjs")
NUXT_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs", "nitro.config.ts", "nitro.config.js")
"""Nitro, Nuxt's server, has the same aliases where it is used alone."""

_CODE = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_IMPLIED = (*_CODE, ".d.ts", ".json", ".vue", ".node")
_SOURCES = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".ts", ".jsx", ".d.ts"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
}
_PLATFORMS = (".native", ".ios", ".android", ".web")
_PLATFORM_CODE = (".ts", ".tsx", ".js", ".jsx")
_CODE_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
LONGEST_PATH = 4096
"""No system has a longer one."""


def file_at(paths: Collection[str], path: str, compiled: bool) -> str | None:
    """Where the importer is `compiled` TypeScript, `x.js` means `x.ts` even if both exist."""
    stem, _, ending = path.rpartition(".")
    sources = [stem + source for source in _SOURCES.get(ending, ())]
    exact = [*sources, path] if compiled else [path, *sources]
    return first_of(paths, exact) or _with_ending(paths, path)


def without_code_ending(path: str) -> str:
    return _CODE_ENDING.sub("", path)


def index_in(paths: Collection[str], folder: str) -> str | None:
    return _with_ending(paths, folder + "index")


def _with_ending(paths: Collection[str], stem: str) -> str | None:
    plain = first_of(paths, (stem + ending for ending in _IMPLIED))
    return plain or first_of(paths, (stem + platform + ending for platform in _PLATFORMS for ending in _PLATFORM_CODE))


def first_of(paths: Collection[str], candidates: Iterable[str]) -> str | None:
    return next((candidate for candidate in candidates if candidate in paths), None)


class Match(NamedTuple):
    """A key of `paths`, `exports` or `imports`, and what its `*` stands for."""

    pattern: str
    wildcard: str

    def filled(self, target: str) -> str:
        """One of the key's targets, with the same in place of its own `*`."""
        return target[:LONGEST_PATH].replace("*", self.wildcard)[:LONGEST_PATH]


def best_match(patterns: Collection[str], name: str) -> Match | None:
    """The key that is the name itself, or else the one with most text before its `*`, and then after it."""
    if name in patterns:
        return Match(name, "")
    found = []
    for pattern in patterns:
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            found.append(Match(pattern, name[len(before) : len(name) - len(after)]))
    return max(found, key=lambda match: (match.pattern.index("*"), len(match.pattern)), default=None)
