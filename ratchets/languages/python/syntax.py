"""The scanner's tree of a Python file, with LibCST's verdict where the grammar reports an error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.masks import Edit, closed_at, overwritten
from ratchets.languages.python import lexer
from ratchets.languages.trees import ERRORS, of_kinds, parse

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

IMPORTS = ("import_statement", "import_from_statement")
_DEFAULT_SIGN = r"(?<![=!<>:])=(?!=)"
_TYPE_PARAMETERS = r"(?m)^[ \t]*(?:class|type|(?:async )?def) \w+(?=\[)"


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
    found = _read(source.text)
    if found.recovered and (defaults := list(_type_defaults(source))):
        found = _read(overwritten(source.text, defaults))
    if not found.recovered:
        return found
    from ratchets.languages.python import authority

    flat = _read(source.once(authority.consult).flat_text)
    source.note = "the scanner's grammar reports an error; LibCST accepts the file and supplied its names"
    return flat._replace(root=found.root, recovered=True)


def _read(text: str) -> Syntax:
    root = parse(text, "python")
    nodes = root.find_all(any=of_kinds(*IMPORTS) + ERRORS)
    imports = [node for node in nodes if node.kind() in IMPORTS]
    has_errors = any(node.kind() not in (*IMPORTS, "module") for node in nodes)
    return Syntax(root, root, imports, has_errors)


def _type_defaults(source: Source) -> Iterator[Edit]:
    """The grammar lacks `class A[T = int]`, and takes `T | int`. That spares a common kind of file the slow way."""
    brackets = [header.end() for header in re.finditer(_TYPE_PARAMETERS, source.text)]
    if not brackets:
        return
    code = source.once(lexer.tokens).code
    for bracket in brackets:
        if code[bracket] == "[":
            for sign in re.compile(_DEFAULT_SIGN).finditer(code, bracket, closed_at(code, bracket)):
                yield sign.start(), sign.end(), "|"
