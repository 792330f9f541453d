"""Reads a JSON list of paths on standard input, and prints what `tokenize`, `ast` and LibCST find in each.

A file that this interpreter rejects is `null`. It imports nothing of ratchet, so that any Python with LibCST runs it.
"""

import ast
import json
import sys
import warnings
from importlib.util import decode_source
from pathlib import Path

import libcst as cst
from libcst.metadata import (
    ExpressionContext,
    ExpressionContextProvider,
    MetadataWrapper,
    ParentNodeProvider,
    PositionProvider,
    QualifiedNameProvider,
)

from tools.oracles.cpython_any import ANY, any_in_types, assigned_any, imported_as_any
from tools.oracles.cpython_text import Span, Text

CASTS = {"typing.cast", "typing_extensions.cast"}
MAPPINGS = {"os.environ", "os.environb"}
GETTERS = {"os.getenv", "os.getenvb"} | {
    f"{mapping}.{method}" for mapping in MAPPINGS for method in ("get", "pop", "setdefault")
}


class Uses(cst.CSTVisitor):
    """Casts, unquoted uses of `Any`, and reads of a variable that a literal names.

    `short = typing.cast` makes an alias.
    """

    METADATA_DEPENDENCIES = (ExpressionContextProvider, ParentNodeProvider, PositionProvider, QualifiedNameProvider)

    def __init__(self, starts: list[int], any_aliases: set[str]) -> None:
        super().__init__()
        self.any_aliases = any_aliases
        self.starts = starts
        self.aliases: dict[str, set[str]] = {}
        self.casts: list[Span] = []
        self.environment: list[Span] = []
        self.escapes: list[Span] = []

    def names(self, node: cst.CSTNode) -> set[str]:
        if not isinstance(node, cst.Name | cst.Attribute):  # LibCST gives a call the name of its function.
            return set()
        found = {name.name for name in self.get_metadata(QualifiedNameProvider, node, set())}
        if isinstance(node, cst.Attribute):
            found |= {f"{owner}.{node.attr.value}" for owner in self.names(node.value)}
        return found.union(*(self.aliases.get(name, ()) for name in found))

    def span(self, node: cst.CSTNode) -> Span:
        start, end = (extent := self.get_metadata(PositionProvider, node)).start, extent.end
        return self.starts[start.line - 1] + start.column, self.starts[end.line - 1] + end.column

    def visit_Import(self, node: cst.Import) -> bool:
        return False

    def visit_ImportFrom(self, node: cst.ImportFrom) -> bool:
        return False

    def visit_Name(self, node: cst.Name) -> None:
        self.escape(node)

    def visit_Attribute(self, node: cst.Attribute) -> None:
        self.escape(node)

    def escape(self, node: cst.Name | cst.Attribute) -> None:
        names = {name.name for name in self.get_metadata(QualifiedNameProvider, node, set())}
        is_read = self.get_metadata(ExpressionContextProvider, node, None) == ExpressionContext.LOAD
        if not is_read or not (names & ANY or names & self.any_aliases):
            return
        parent = self.get_metadata(ParentNodeProvider, node)
        if isinstance(parent, cst.Element):
            parent = self.get_metadata(ParentNodeProvider, self.get_metadata(ParentNodeProvider, parent))
        if not isinstance(parent, cst.Comparison | cst.ComparisonTarget):
            self.escapes.append(self.span(node))

    def visit_Assign(self, node: cst.Assign) -> None:
        target = node.targets[-1].target
        if isinstance(target, cst.Name) and isinstance(node.value, cst.Name | cst.Attribute):
            for name in self.get_metadata(QualifiedNameProvider, target, set()):
                self.aliases.setdefault(name.name, set()).update(self.names(node.value))

    def visit_Call(self, node: cst.Call) -> None:
        names, first = self.names(node.func), node.args[0].value if node.args else None
        if names & CASTS and not (first and cst.Module([]).code_for_node(first).strip("\"'") == "object"):
            self.casts.append(self.span(node))
        if names & GETTERS:
            self.read(node, first)

    def visit_Subscript(self, node: cst.Subscript) -> None:
        index, parent = node.slice[0].slice, self.get_metadata(ParentNodeProvider, node)
        written = isinstance(parent, cst.AssignTarget | cst.Del)
        if isinstance(index, cst.Index) and not written and self.names(node.value) & MAPPINGS:
            self.read(node, index.value)

    def visit_Comparison(self, node: cst.Comparison) -> None:
        test = node.comparisons[0]
        if isinstance(test.operator, cst.In | cst.NotIn) and self.names(test.comparator) & MAPPINGS:
            self.read(node, node.left)

    def read(self, node: cst.CSTNode, key: cst.CSTNode | None) -> None:
        if isinstance(key, cst.SimpleString) and key.raw_value:
            self.environment.append(self.span(node))


def docstrings(tree: ast.Module, text: Text) -> list[Span]:
    owners = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    documented = [node for node in ast.walk(tree) if isinstance(node, owners) and ast.get_docstring(node) is not None]
    return [text.span(node.body[0]) for node in documented]


def facts(path: str) -> dict[str, object] | None:
    try:
        text = Text(decode_source(Path(path).read_bytes()))
        tree = ast.parse(text.text)
        has_names = any(word in text.text for word in ("cast", "environ", "getenv", "Any"))
        module = cst.parse_module(text.text) if has_names else None
    except (SyntaxError, ValueError, cst.ParserSyntaxError):
        return None
    spellings = imported_as_any(tree)
    aliases = assigned_any(tree, spellings) if spellings else set()
    uses = Uses(text.starts, aliases)
    if module:
        MetadataWrapper(module, unsafe_skip_copy=True).visit(uses)
    comments = text.comments()
    return {
        "lines": text.lines_without(comments + docstrings(tree, text)),
        "comments": comments,
        "casts": uses.casts,
        "environment": uses.environment,
        "escapes": sorted({*uses.escapes, *any_in_types(tree, text, spellings | aliases)}),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    print(json.dumps([facts(path) for path in json.load(sys.stdin)]))
