"""Which file a path without its ending, or with the ending of its output, stands for."""

from collections.abc import Collection, Iterable

_CODE = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_IMPLIED = (*_CODE, ".d.ts", ".json", ".vue", ".node")
_SOURCES = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".ts", ".jsx", ".d.ts"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
}
_PLATFORMS = (".native", ".ios", ".android", ".web")


def file_at(paths: Collection[str], path: str, compiled: bool) -> str | None:
    """Where the importer is `compiled` TypeScript, `x.js` means `x.ts` even if both exist."""
    stem, _, ending = path.rpartition(".")
    sources = [stem + source for source in _SOURCES.get(ending, ())]
    exact = [*sources, path] if compiled else [path, *sources]
    return _first(paths, exact) or _with_ending(paths, path)


def index_in(paths: Collection[str], folder: str) -> str | None:
    return _with_ending(paths, folder + "index")


def _with_ending(paths: Collection[str], stem: str) -> str | None:
    plain = _first(paths, (stem + ending for ending in _IMPLIED))
    return plain or _first(paths, (stem + platform + ending for platform in _PLATFORMS for ending in _CODE[:4]))


def _first(paths: Collection[str], candidates: Iterable[str]) -> str | None:
    return next((candidate for candidate in candidates if candidate in paths), None)


def best_match(patterns: Iterable[str], name: str) -> tuple[str, str] | None:
    """The key of `paths`, `exports` or `imports` that applies, and what its `*` stands for."""
    found = []
    for pattern in patterns:
        before, star, after = pattern.partition("*")
        if pattern == name:
            return pattern, ""
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            found.append((len(before), len(after), pattern, name[len(before) : len(name) - len(after)]))
    return max(found)[2:] if found else None
