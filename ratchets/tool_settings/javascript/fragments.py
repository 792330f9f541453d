"""Whether a changed file of any name may be a part of some tool's settings. Every check asks, so this is cheap."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.languages.source import MAX_BYTES

if TYPE_CHECKING:
    from ratchets.kinds.base import Change
    from ratchets.trees import Tree

SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_DOCUMENTS = (".json", ".jsonc", ".yaml", ".yml")
_NEVER = ("package.json", "-lock.json", "-lock.yaml", ".d.ts")
_TELLING_NAMES = ("eslint", "oxlint", "biome", "tsconfig", "jest.", "jest-", "vitest.", "vitest-", "ignores.")

_DOCUMENT_WORDS = (
    b"compilerOptions",
    b"extends",
    b"rules",
    b"linter",
    b"categories",
    b"clude",
    b"Patterns",
    b"overage",
)
_DOCUMENT_KEY = (
    rb'"(?:compilerOptions|extends|rules|linter|categories|includes?|exclude|\w+Patterns|coverageThreshold)"\s*:'
    rb"|\n(?:rules|extends):"
)
_GIVEN_A_LITERAL = rb"\s*[:=]\s*[\[{]"
_SCRIPT_KEYS = {
    b"ules": rb"ules(?<=[rR]ules)" + _GIVEN_A_LITERAL,
    b"RULES": rb"RULES" + _GIVEN_A_LITERAL,
    b"gnore": rb"gnore(?<=[iI]gnore)(?:[sd]|(?<=Ignore)Patterns)" + _GIVEN_A_LITERAL,
    b"IGNORE": rb"IGNORE[SD]" + _GIVEN_A_LITERAL,
    b"xclude": rb"xclude(?<=[eE]xclude)[sd]?" + _GIVEN_A_LITERAL,
    b"hreshold": rb"hreshold(?<=[tT]hreshold)s?" + _GIVEN_A_LITERAL,
}
"""By a word that it needs, each regex. It starts with that word, which makes the search many times quicker."""
_LEVELS = (b'"off"', b"'off'", b"warn'", b'warn"')
_RULE_AT_A_LEVEL = rb"""-\w+["']\s*:[\s\[]*["'](?:off|warn)["']"""
_LITERAL_EXPORT = rb"(?:export default|export const \w+[^=\n]{0,80}=|exports(?:\.\w+)? *=)\s*[\[{]"
_CODE_FOLDERS = frozenset({"src", "app", "lib", "test", "tests", "__tests__", "fixtures"})


def has_fragment(change: Change) -> bool:
    return any(_is_fragment(change, path) for path in change.paths if not path.endswith(_NEVER))


def _is_fragment(change: Change, path: str) -> bool:
    if not path.endswith((*SCRIPTS, *_DOCUMENTS)):
        return False
    if any(name in path for name in _TELLING_NAMES):
        return True
    if not path.endswith(SCRIPTS):
        return any(_holds(_data(tree, path), _DOCUMENT_WORDS, _DOCUMENT_KEY) for tree in (change.head, change.base))
    data = _data(change.head, path)
    has_key = any(_holds(data, (word,), key) for word, key in _SCRIPT_KEYS.items())
    return has_key or _holds(data, _LEVELS, _RULE_AT_A_LEVEL) or _is_shared_data(path, data)


def _data(tree: Tree, path: str) -> bytes:
    source = tree.source(path)
    return source.data if source and source.size <= MAX_BYTES else b""


def _holds(data: bytes, words: tuple[bytes, ...], key: bytes) -> bool:
    """The regex is compiled only for a file that has one of the words."""
    return any(word in data for word in words) and bool(re.search(key, data))


def _is_shared_data(path: str, data: bytes) -> bool:
    """Whether a script outside the product's code exports a list or a table, and has no function."""
    if not _CODE_FOLDERS.isdisjoint(path.split("/")) or b"=>" in data or b"function" in data:
        return False
    return _holds(data, (b"export",), _LITERAL_EXPORT)
