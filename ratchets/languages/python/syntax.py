"""The scanner's tree of a Python file, with LibCST's verdict where the grammar reports an error."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.languages.base import parse

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

IMPORTS = ("import_statement", "import_from_statement")
_ERRORS: list[Any] = [{"kind": "ERROR"}, {"regex": "^$"}]  # A token that the parser made up has no text.


class Syntax(NamedTuple):
    root: SgNode
    """The file's own tree. Where `recovered`, its structure is the grammar's guess."""
    expressions: SgNode
    """A tree with every simple statement and expression, right, and at its own offset. Normally `root`."""
    imports: list[SgNode]
    """The import statements in `expressions`."""
    recovered: bool


def analyse(source: Source) -> Syntax:
    """Raises `Unmeasurable` for a file that LibCST rejects as well."""
    root = parse(source.text, "python")
    wanted: list[Any] = [{"kind": kind} for kind in IMPORTS]
    found = root.find_all(any=wanted + _ERRORS)
    if all(node.kind() in (*IMPORTS, "module") for node in found):
        return Syntax(root, root, [node for node in found if node.kind() in IMPORTS], False)
    from ratchets.languages.python import authority

    flat = parse(source.once(authority.consult).flat_text, "python")
    source.note = "the scanner's grammar reports an error; LibCST accepts the file and supplied its names"
    return Syntax(root, flat, flat.find_all(any=wanted), True)
