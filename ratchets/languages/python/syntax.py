"""The scanner's tree of a Python file, with LibCST's verdict where the grammar reports an error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.languages.masks import Edit, closed_at, overwritten
from ratchets.languages.python import lexer
from ratchets.languages.trees import of_kinds, parse

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

IMPORTS = ("import_statement", "import_from_statement")
USUAL_NAMES = ("cast", "environ", "getenv", "os", "typing")
"""Those that the default rules ask for. They are collected in the walk that looks for errors."""

_WANTED: list[Any] = [*of_kinds(*IMPORTS, "ERROR"), {"regex": f"^(?:|{'|'.join(USUAL_NAMES)})$"}]
"""The regex also takes nodes without text: tokens that the parser made up to get past an error."""
_DEFAULT_SIGN = r"(?<![=!<>:])=(?!=)"
_TYPE_PARAMETERS = r"(?m)^[ \t]*(?:class|type|(?:async )?def) \w+(?=\[)"


class Syntax(NamedTuple):
    root: SgNode
    """The file's own tree. Where `recovered`, its structure is the grammar's guess."""
    expressions: SgNode
    """A tree with every simple statement and expression, right, and at its own offset. Normally `root`."""
    imports: list[SgNode]
    """The import statements in `expressions`."""
    usual: list[SgNode]
    """The identifiers in `expressions` that are one of `USUAL_NAMES`."""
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
    imports, usual = [], []
    has_errors = False
    for node in root.find_all(any=_WANTED):
        kind = node.kind()
        if kind in IMPORTS:
            imports.append(node)
        elif kind == "ERROR" or (kind != "module" and not node.text()):
            has_errors = True
        elif kind == "identifier":
            usual.append(node)
    return Syntax(root, root, imports, usual, has_errors)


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
