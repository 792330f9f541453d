"""Which import a read of a variable refers to. LibCST is asked only where the scanner cannot be sure."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.python import bindings, shadows, syntax
from ratchets.languages.python.bindings import Binding
from ratchets.languages.python.nodes import is_read, name_of
from ratchets.languages.trees import span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source


class Variable(NamedTuple):
    """One name of a file."""

    identifiers: list[SgNode]
    imports: list[Binding]
    """Those that bind it."""
    implied: set[str]
    """What it stands for where nothing binds it: a built-in, or what `import *` brings."""

    @property
    def targets(self) -> set[str]:
        return {target for binding in self.imports for target in binding.targets}


def of_reads(source: Source, variable: Variable) -> Iterator[tuple[SgNode, set[str]]]:
    """Each read of the variable, with the dotted names that it may stand for."""
    reads: list[SgNode] = []
    binders: list[SgNode] = []
    for node in variable.identifiers:
        (reads if is_read(node) else binders).append(node)
    usual = variable.targets or variable.implied
    for read, is_hidden in zip(reads, _hidden(source, variable.imports, reads, binders), strict=True):
        if is_hidden is None:
            yield read, _ask_libcst(source, read, variable)
        elif not is_hidden:
            yield read, usual


def _hidden(source: Source, imports: list[Binding], reads: list[SgNode], binders: list[SgNode]) -> list[bool | None]:
    """For each read, whether something local hides the import from it. `None` where the scanner cannot tell."""
    if _is_one_import(source, imports, reads):
        if not binders:
            return [False for _ in reads]
        holders = shadows.holders(binders) if all(binding.at_top for binding in imports) else None
        if holders:
            return [shadows.is_hidden(read, holders) for read in reads]
    return [None for _ in reads]


def _is_one_import(source: Source, imports: list[Binding], reads: list[SgNode]) -> bool:
    """Whether the imports, if there are any, all bind the same thing, and every read is in reach of one."""
    if source.once(syntax.analyse).recovered or len({binding.written for binding in imports}) > 1:
        return False
    return not imports or any(binding.at_top for binding in imports) or bindings.all_imported(reads)


def _ask_libcst(source: Source, read: SgNode, variable: Variable) -> set[str]:
    from ratchets.languages.python.authority import consult

    start, _ = span(read)
    meaning = source.once(consult).meaning(start)
    found = {target for name in meaning.imported for target in bindings.absolute(name, source.path)}
    if found or meaning.local:
        return found
    # `import a.b` binds `a`, which LibCST names only where `a.b` follows.
    return variable.targets & {name_of(read)} or variable.implied
