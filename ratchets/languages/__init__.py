"""The table of languages. Each is imported when its first file is read."""

import re
from functools import cache
from importlib import import_module

from ratchets.languages.base import Language
from ratchets.languages.plain import FORMATS, Plain

PYTHON, ECMASCRIPT, COMPILED, OTHER = "python", "ecmascript", "compiled", "other"

_FAMILIES = {
    PYTHON: "ratchets.languages.python:Python",
    ECMASCRIPT: "ratchets.languages.ecmascript:EcmaScript",
    COMPILED: "ratchets.languages.compiled:Compiled",
    OTHER: "ratchets.languages.other:Other",
}

GRAMMARS: dict[str, tuple[str, str]] = {
    "python": (PYTHON, "py pyi"),
    "typescript": (ECMASCRIPT, "ts mts cts"),
    "tsx": (ECMASCRIPT, "tsx"),
    "javascript": (ECMASCRIPT, "js jsx mjs cjs"),
    "go": (COMPILED, "go"),
    "rust": (COMPILED, "rs"),
    "java": (COMPILED, "java"),
    "kotlin": (COMPILED, "kt kts"),
    "swift": (COMPILED, "swift"),
    "c": (COMPILED, "c h"),
    "cpp": (COMPILED, "cc cpp cxx hh hpp hxx"),
    "bash": (OTHER, "sh bash"),
    "csharp": (OTHER, "cs"),
    "css": (OTHER, "css"),
    "dart": (OTHER, "dart"),
    "elixir": (OTHER, "ex exs"),
    "haskell": (OTHER, "hs"),
    "hcl": (OTHER, "hcl tf tfvars"),
    "html": (OTHER, "html htm"),
    "json": (OTHER, "json"),
    "lua": (OTHER, "lua"),
    "markdown": (OTHER, "md markdown"),
    "nix": (OTHER, "nix"),
    "php": (OTHER, "php"),
    "ruby": (OTHER, "rb"),
    "scala": (OTHER, "scala sc"),
    "solidity": (OTHER, "sol"),
    "yaml": (OTHER, "yml yaml"),
    "zig": (OTHER, "zig"),
}
"""Each grammar of the scanner, with its family and its file endings."""

COMPONENTS = {
    ".vue": "ratchets.languages.components.vue:Vue",
    ".svelte": "ratchets.languages.components.svelte:Svelte",
    ".astro": "ratchets.languages.components.astro:Astro",
}
"""Markup that holds JavaScript or TypeScript, by its ending. It belongs to their family, and has no grammar."""

_BY_ENDING = {ending: grammar for grammar, (_, endings) in GRAMMARS.items() for ending in endings.split()}
_DECLARATIONS = r"\.d\.(?:[mc]?ts|[^./]+\.ts)$"

TYPESCRIPT_ENDINGS = (".ts", ".tsx", ".mts", ".cts")
JAVASCRIPT_ENDINGS = (".js", ".jsx", ".mjs", ".cjs")

WITH_COMMENTS = (*(f".{ending}" for ending in _BY_ENDING), *COMPONENTS, *FORMATS)
"""The endings of the files whose comments and strings can be told from the rest."""


def endings_of(*families: str) -> tuple[str, ...]:
    """The file endings, dot included, of these families."""
    endings = tuple(f".{ending}" for ending, grammar in _BY_ENDING.items() if GRAMMARS[grammar][0] in families)
    return (*endings, *COMPONENTS) if ECMASCRIPT in families else endings


def grammar_of(path: str) -> str | None:
    _, dot, ending = path.rpartition(".")
    return _BY_ENDING.get(ending) if dot else None


def is_declaration_file(path: str) -> bool:
    """Whether the file holds types and no code: a Python stub, `a.d.ts` or `a.d.css.ts`."""
    return path.endswith(".pyi") or (".d." in path and re.search(_DECLARATIONS, path) is not None)


@cache
def language(grammar: str | None) -> Language:
    """The language of a grammar; for `None`, that of plain text."""
    if grammar is None:
        return Language(None)
    family, _ = GRAMMARS[grammar]
    return _loaded(_FAMILIES[family], grammar)


@cache
def _loaded(place: str, grammar: str | None) -> Language:
    module, _, name = place.partition(":")
    found: Language = getattr(import_module(module), name)(grammar)
    return found


def language_of(path: str) -> Language:
    if grammar := grammar_of(path):
        return language(grammar)
    for ending, place in COMPONENTS.items():
        if path.endswith(ending):
            return _loaded(place, None)
    for ending in FORMATS:
        if path.endswith(ending):
            return Plain(ending)
    return language(None)
