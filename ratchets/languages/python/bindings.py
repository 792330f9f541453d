"""The names that import statements bind, and the dotted names that those stand for."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from ratchets.languages.base import span
from ratchets.languages.python import syntax

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

SCOPES = ("function_definition", "lambda", "module")


class Binding(NamedTuple):
    local: str
    written: str
    """The dotted name as the statement has it, with the dots of a relative one."""
    targets: list[str]
    """What that may be in full."""
    at_top: bool


def holding(source: Source, words: Collection[str]) -> list[Binding]:
    """What the imports that hold one of the words bind."""
    wanted = re.compile("|".join([*map(re.escape, words), r"[^\x00-\x7f]"]))
    return [
        Binding(local, written, absolute(written, source.path), scope_of(statement).kind() == "module")
        for statement in source.once(syntax.analyse).imports
        if wanted.search(statement.text())
        for local, written in _bound_by(statement)
    ]


def absolute(name: str, path: str) -> list[str]:
    """Any folder above the file may be the root of its package, but an inner `typing/` is not the standard one."""
    rest = name.lstrip(".")
    if rest == name:
        return [name]
    folders = path.split("/")[: len(rest) - len(name)]
    return [
        ".".join(filter(None, (*folders[root:], rest)))
        for root, top in enumerate(folders)
        if not root or folders[root - 1] == "src" or top not in sys.stdlib_module_names
    ] or [name]


def all_imported(reads: list[SgNode]) -> bool:
    """Whether a function around each read imports the name itself."""
    imported: dict[tuple[int, int], bool] = {}

    def imports(function: SgNode, name: str) -> bool:
        if span(function) not in imported:
            statements = function.find_all(any=[{"kind": kind} for kind in syntax.IMPORTS])
            own = [s for s in statements if span(scope_of(s)) == span(function)]
            imported[span(function)] = any(local == name for s in own for local, _ in _bound_by(s))
        return imported[span(function)]

    return all(
        any(up.kind() == "function_definition" and imports(up, name_of(read)) for up in read.ancestors())
        for read in reads
    )


def _bound_by(statement: SgNode) -> Iterator[tuple[str, str]]:
    """Each local name, with the dotted one as it is written."""
    origin = statement.field("module_name")
    module = name_of(origin) if origin else ""
    lead = f"{module}." if module.strip(".") else module
    items = statement.field_children("name")
    for item in items:
        name, alias = name_of(item.field("name") or item), item.field("alias")
        first = name.partition(".")[0]
        yield name_of(alias) if alias else first, lead + (name if alias else first)
    if not items:
        yield "*", module


def scope_of(node: SgNode) -> SgNode:
    return next((up for up in node.ancestors() if up.kind() in SCOPES), node)


def name_of(node: SgNode) -> str:
    """Python compares identifiers in NFKC form, and lets a dotted name hold spaces."""
    text = node.text()
    return text if text.isascii() and " " not in text else re.sub(r"[\s\\]", "", normalize("NFKC", text))
