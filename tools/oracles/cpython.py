"""Reads a JSON list of paths on standard input, and prints what `tokenize`, `ast` and LibCST find in each.

A file that this interpreter rejects is `null`. It imports nothing of ratchet, so that any Python with LibCST runs it.
"""

import ast
import io
import json
import sys
import tokenize
import warnings
from importlib.util import decode_source
from itertools import accumulate
from pathlib import Path

import libcst as cst
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider, QualifiedNameProvider

Span = tuple[int, int]

CASTS = {"typing.cast", "typing_extensions.cast"}
MAPPINGS = {"os.environ", "os.environb"}
GETTERS = {"os.getenv", "os.getenvb"} | {
    f"{mapping}.{method}" for mapping in MAPPINGS for method in ("get", "pop", "setdefault")
}


class Uses(cst.CSTVisitor):
    """Casts, and reads of a variable that a literal names. `short = typing.cast` makes an alias."""

    METADATA_DEPENDENCIES = (ParentNodeProvider, PositionProvider, QualifiedNameProvider)

    def __init__(self, starts: list[int]) -> None:
        super().__init__()
        self.starts = starts
        self.aliases: dict[str, set[str]] = {}
        self.casts: list[Span] = []
        self.environment: list[Span] = []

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


def docstrings(tree: ast.Module, lines: list[str], starts: list[int]) -> list[Span]:
    def offset(line: int | None, column: int | None) -> int:
        index = (line or 1) - 1
        return starts[index] + len(lines[index].encode()[:column].decode())

    owners = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    firsts = [n.body[0] for n in ast.walk(tree) if isinstance(n, owners) and ast.get_docstring(n) is not None]
    return [(offset(n.lineno, n.col_offset), offset(n.end_lineno, n.end_col_offset)) for n in firsts]


def facts(path: str) -> dict[str, object] | None:
    try:
        text = decode_source(Path(path).read_bytes())
        tree = ast.parse(text)
        module = cst.parse_module(text) if any(word in text for word in ("cast", "environ", "getenv")) else None
    except (SyntaxError, ValueError, cst.ParserSyntaxError):
        return None
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    found = [token for token in tokenize.generate_tokens(io.StringIO(text).readline) if token.type == tokenize.COMMENT]
    comments = [(starts[t.start[0] - 1] + t.start[1], starts[t.end[0] - 1] + t.end[1]) for t in found]
    code = list(text)
    for start, end in comments + docstrings(tree, lines, starts):
        code[start:end] = [character if character == "\n" else " " for character in text[start:end]]
    uses = Uses(starts)
    if module:
        MetadataWrapper(module, unsafe_skip_copy=True).visit(uses)
    count = sum(bool(line.strip()) for line in "".join(code).split("\n"))
    return {"lines": count, "comments": comments, "casts": uses.casts, "environment": uses.environment}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    print(json.dumps([facts(path) for path in json.load(sys.stdin)]))
