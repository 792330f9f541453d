"""`typing.Any` in annotations, quoted types and type comments, by CPython's `ast`."""

import ast
import re
import symtable
from collections.abc import Iterator

from tools.oracles.cpython_text import Span, Text

ANY = {"typing.Any", "typing_extensions.Any"}


def imported_as_any(tree: ast.Module) -> set[str]:
    """How the file's imports spell `Any`."""
    return {spelling for node in ast.walk(tree) for spelling in spelled_by(node)}


def spelled_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [f"{name.asname or name.name}.Any" for name in node.names if f"{name.name}.Any" in ANY]
    if isinstance(node, ast.ImportFrom) and not node.level and f"{node.module}.Any" in ANY:
        return [name.asname or "Any" for name in node.names if name.name in ("Any", "*")]
    return []


def assigned_any(tree: ast.Module, spellings: set[str]) -> set[str]:
    """The module's variables that get `Any` and nothing else."""
    table = symtable.symtable(ast.unparse(tree), "module", "exec")
    names = {name for name, values in module_values(tree).items() if len(values) == 1 and values[0] in spellings}
    return {name for name in names if not table.lookup(name).is_imported() and not table.lookup(name).is_namespace()}


def module_values(tree: ast.Module) -> dict[str, list[str]]:
    """The code of each value that a variable of the module gets."""
    values: dict[str, list[str]] = {}
    for node in module_statements(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[-1] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name):
                values.setdefault(target.id, []).append(ast.unparse(node.value))
    return values


def module_statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
            yield child
            yield from module_statements(child)


def type_expressions(tree: ast.Module) -> Iterator[ast.expr]:
    """Annotations, aliases, generics, and the types that `cast` and `TypeVar` take."""
    for node in module_statements(tree):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Subscript):
            yield node.value
    for node in ast.walk(tree):
        yield from filter(None, (getattr(node, "annotation", None), getattr(node, "returns", None)))
        if isinstance(node, ast.AnnAssign) and node.value and last_word(node.annotation) == "TypeAlias":
            yield node.value
        elif isinstance(node, ast.ClassDef):
            yield from node.bases
        elif isinstance(node, ast.Call):
            yield from type_arguments(node)


def type_arguments(call: ast.Call) -> list[ast.expr]:
    if last_word(call.func) == "TypeVar":
        return call.args[1:] + [keyword.value for keyword in call.keywords]
    return call.args[:1] if last_word(call.func) == "cast" else []


def last_word(node: ast.expr) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def parts_of_type(node: ast.AST) -> Iterator[ast.expr]:
    """Its names and its strings, less those that are values."""
    if isinstance(node, ast.Name | ast.Attribute | ast.Constant):
        yield node
    elif isinstance(node, ast.Subscript) and last_word(node.value) == "Annotated":
        yield from parts_of_type(getattr(node.slice, "elts", [node.slice])[0])
    elif isinstance(node, ast.Subscript) and last_word(node.value) == "Literal":
        return
    elif not isinstance(node, ast.Call):
        for child in ast.iter_child_nodes(node):
            yield from parts_of_type(child)


def any_in_text(written: str, start: int, spellings: set[str]) -> Iterator[Span]:
    """`written` is a type, or the signature in a type comment, and stands at `start`."""
    wrapped = Text("(" + written.replace("->", ", ").replace("*", " ") + ")")
    try:
        tree = ast.parse(wrapped.text, mode="eval")
    except SyntaxError:
        return
    yield from any_in_type(tree.body, wrapped, start - 1, spellings)


def any_in_type(node: ast.expr, text: Text, shift: int, spellings: set[str]) -> Iterator[Span]:
    for part in parts_of_type(node):
        start, end = text.span(part)
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield from any_in_text(part.value, text.text.find(part.value, start) + shift, spellings)
        elif ast.unparse(part) in spellings:
            yield start + shift, end + shift


def any_in_types(tree: ast.Module, text: Text, spellings: set[str]) -> Iterator[Span]:
    """Quoted ones and those in type comments are among them."""
    for node in type_expressions(tree):
        yield from any_in_type(node, text, 0, spellings)
    for comment in text.comments():
        if typed := re.compile(r"#\s*type:([^#]*)").match(text.text, *comment):
            yield from any_in_text(typed[1], typed.start(1), spellings)
