"""The scanner's tree of a Python file, with LibCST's verdict where the grammar reports an error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.languages.base import of_kinds, outside, parse
from ratchets.languages.masks import closed_at, overwritten
from ratchets.languages.python import lexer

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

IMPORTS = ("import_statement", "import_from_statement")
USUAL_NAMES = ("cast", "environ", "getenv", "os", "typing")
"""Those that the default rules ask for. They are collected in the walk that looks for errors."""

_ERRORS: list[Any] = [{"kind": "ERROR"}, {"regex": f"^(?:|{'|'.join(USUAL_NAMES)})$"}]
"""A token that the parser made up has no text."""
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
    imports, usual, errors = [], [], False
    for node in root.find_all(any=of_kinds(*IMPORTS) + _ERRORS):
        kind = node.kind()
        if kind in IMPORTS:
            imports.append(node)
        elif kind == "ERROR" or not node.text():
            errors |= kind != "module"
        elif kind == "identifier":
            usual.append(node)
    return Syntax(root, root, imports, usual, errors)


def _type_defaults(source: Source) -> Iterator[tuple[int, int, str]]:
    """The grammar lacks `class A[T = int]`, and takes `T | int`. That spares a common kind of file the slow way."""
    headers = list(re.finditer(_TYPE_PARAMETERS, source.text))
    if headers:
        tokens = source.once(lexer.tokens)
        code = overwritten(source.text, ((a, b, " " * (b - a)) for a, b in _outermost(tokens)))
        for header in (header for header in headers if code[header.end()] == "["):
            for sign in re.compile(r"(?<![=!<>:])=(?!=)").finditer(code, header.end(), closed_at(code, header.end())):
                yield *sign.span(), "|"


def _outermost(tokens: lexer.Tokens) -> list[tuple[int, int]]:
    """A comment may stand in a formatted string."""
    return sorted([*tokens.strings, *outside(tokens.comments, tokens.strings)])
