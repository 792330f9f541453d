"""The imports of a Python file: its statements, and its calls of `import_module` and `__import__`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages import abridging
from ratchets.languages.base import Import
from ratchets.languages.python import cuts, names, syntax
from ratchets.languages.python.import_timing import Timing
from ratchets.languages.python.nodes import call_of, literal, name_of
from ratchets.languages.trees import field_text, items_of, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_LOADERS = ("importlib.import_module", "importlib.__import__", "__import__")
_WORDS = {"importlib", "import_module", "__import__", "TYPE_CHECKING"}
_MODULE = re.compile(r"\.*\w+(?:\.\w+)*|\.+")


def find(source: Source) -> list[Import]:
    """Each is called `module`, or `module member member`."""
    if "import" not in source.text:
        return []
    return abridging.find(source, _WORDS, _imports, cuts.find)


def _imports(source: Source) -> Iterator[Import]:
    timing = Timing(source)
    for statement in source.once(syntax.analyse).imports:
        start, end = span(statement)
        type_only, lazy = timing.of(statement, start, end)
        for name in _stated(statement):
            yield Import(name, start, end, type_only, lazy)
    for use in names.find(source, _LOADERS, aliases=True):
        call = call_of(use.node)
        if call and (loaded := _loaded(source, call, use.name)):
            start, end = span(call)
            yield Import(loaded, start, end, *timing.of(call, start, end))


def _stated(statement: SgNode) -> list[str]:
    """`import a, b` is two imports, and `from m import a, b` is one."""
    imported = [name_of(item.field("name") or item) for item in statement.field_children("name")]
    module = statement.field("module_name")
    return [" ".join([name_of(module), *imported])] if module else imported


def _loaded(source: Source, call: SgNode, loader: str) -> str | None:
    """What a call loads, where literals say so."""
    name = _literal_argument(call, 0, "name")
    if not name or not _MODULE.fullmatch(name):
        return None
    if loader.endswith("__import__"):
        return _by_built_in(call, name)
    return _from_package(source, call, name) if name.startswith(".") else name


def _by_built_in(call: SgNode, name: str) -> str:
    """`__import__(name, globals, locals, fromlist, level)`."""
    level = _argument(call, 4, "level")
    if level and re.fullmatch(r"\d", level.text()):
        name = name.rjust(len(name) + int(level.text()), ".")
    members = [literal(item) for item in items_of(_argument(call, 3, "fromlist"))]
    return " ".join([name, *(member for member in members if member and member.isidentifier())])


def _from_package(source: Source, call: SgNode, name: str) -> str | None:
    """`import_module(".name", package)`."""
    package = _argument(call, 1, "package")
    if package is None:
        return None
    if anchor := literal(package):
        rest = name.lstrip(".")
        levels_up = len(name) - len(rest) - 1
        above = anchor.rsplit(".", levels_up)[0]
        return ".".join(filter(None, (above, rest)))
    if package.text() in ("__package__", "__spec__.parent"):
        return name
    if package.text() != "__name__":
        return None
    if source.path.endswith("__init__.py"):
        return name
    # In a plain module, `__name__` is one level below the package.
    return name[1:] if name.startswith("..") else None


def _argument(call: SgNode, position: int, keyword: str) -> SgNode | None:
    for index, node in enumerate(items_of(call.field("arguments"))):
        if node.kind() != "keyword_argument":
            if index == position:
                return node
        elif field_text(node, "name") == keyword:
            return node.field("value")
    return None


def _literal_argument(call: SgNode, position: int, keyword: str) -> str | None:
    node = _argument(call, position, keyword)
    return literal(node) if node else None
