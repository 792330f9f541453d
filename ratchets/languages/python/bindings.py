"""The names that import statements bind, and the dotted names that those stand for."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.python import syntax
from ratchets.languages.python.nodes import name_of, scope_of
from ratchets.languages.trees import of_kinds, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source


class Binding(NamedTuple):
    """One name that an import binds."""

    local: str
    """The name in this file, or `*`."""
    written: str
    """The dotted name as the statement has it, with the dots of a relative one."""
    targets: list[str]
    """What that may be in full."""
    at_top: bool


def holding(source: Source, words: Collection[str]) -> list[Binding]:
    """What the imports that hold one of the words bind."""
    wanted = re.compile("|".join([*map(re.escape, words), r"[^\x00-\x7f]"]))  # Unicode has other spellings.
    return [
        Binding(local, written, absolute(written, source.path), scope_of(statement).kind() == "module")
        for statement in source.once(syntax.analyse).imports
        if wanted.search(statement.text())
        for local, written in _bound_by(statement)
    ]


def spellings(source: Source, names: Collection[str]) -> set[str]:
    """How the file's imports let it write these dotted names, whatever else it binds: `t.Any` for `typing.Any`."""
    found = set()
    for binding in holding(source, {word for name in names for word in name.split(".")}):
        for name in names:
            module, _, member = name.rpartition(".")
            if binding.local == "*":
                if binding.written == module:
                    found.add(member)
            elif f"{name}.".startswith(f"{binding.written}."):
                found.add(binding.local + name.removeprefix(binding.written))
    return found


def absolute(name: str, path: str) -> list[str]:
    """Any folder above the file may be the root of its package, but an inner `typing/` is not the standard one."""
    rest = name.lstrip(".")
    if rest == name:
        return [name]
    dots = len(name) - len(rest)
    folders = path.split("/")[:-dots]
    found = []
    for root, top in enumerate(folders):
        if root == 0 or folders[root - 1] == "src" or top not in sys.stdlib_module_names:
            found.append(".".join(filter(None, [*folders[root:], rest])))
    return found or [name]


def all_imported(reads: list[SgNode]) -> bool:
    """Whether a function around each read imports the name itself."""
    imported: dict[Span, set[str]] = {}

    def imports(function: SgNode, name: str) -> bool:
        if span(function) not in imported:
            imported[span(function)] = _imported_in(function)
        return name in imported[span(function)]

    return all(
        any(up.kind() == "function_definition" and imports(up, name_of(read)) for up in read.ancestors())
        for read in reads
    )


def _imported_in(function: SgNode) -> set[str]:
    """The names that the function's own imports bind, and not those of inner functions."""
    statements = function.find_all(any=of_kinds(*syntax.IMPORTS))
    own = [statement for statement in statements if span(scope_of(statement)) == span(function)]
    return {local for statement in own for local, _ in _bound_by(statement)}


def _bound_by(statement: SgNode) -> Iterator[tuple[str, str]]:
    """Each local name, with the dotted one as it is written."""
    origin = statement.field("module_name")
    module = name_of(origin) if origin else ""
    lead = f"{module}." if module.strip(".") else module
    items = statement.field_children("name")
    if not items:
        yield "*", module
    for item in items:
        name = name_of(item.field("name") or item)
        if alias := item.field("alias"):
            yield name_of(alias), lead + name
        else:
            first = name.partition(".")[0]  # `import a.b` binds `a`.
            yield first, lead + first
