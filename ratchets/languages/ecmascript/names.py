"""The places that spell a dotted name, through imports, `require`, the global object and local aliases."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.languages.base import is_field, of_kinds, span
from ratchets.languages.ecmascript import lexer
from ratchets.languages.ecmascript.scopes import Scopes
from ratchets.languages.masks import LITERAL

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_ANY = ""
"""The name of a module or of the global object, whose members go by their bare names."""
_GLOBAL_OBJECTS = ("globalThis", "window", "global", "self")
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "await_expression", "type_assertion")
_TYPED = ("as_expression", "satisfies_expression")
_MEMBERS = ("member_expression", "nested_identifier", "nested_type_identifier", "subscript_expression")
_IN_LIST = re.compile(r"\s*(?:[,}:=]|as\b)")
_LOADS: Any = {"kind": "call_expression", "has": {"field": "function", "regex": "^(require|import)$"}}
_BINDERS = {
    "variable_declarator": ("name", "value"),
    "assignment_expression": ("left", "right"),
    "assignment_pattern": ("left", "right"),
    "object_assignment_pattern": ("left", "right"),
    "required_parameter": ("pattern", "value"),
}


class Use(NamedTuple):
    name: str
    node: SgNode
    """An expression, or the part of a destructuring pattern that takes the value."""
    imported: bool = False
    """It is a module, or is taken from one by `const { a } = require("m")`, which is an import and no use."""


def mentions(source: Source, word: str, unless: str = "(?!)") -> bool:
    """Whether the word stands outside the comments, where the regex `unless` does not follow.

    A file without it need not be parsed.
    """
    return next(_places(source, word, unless), None) is not None


def _is_taken(source: Source, word: str) -> bool:
    """Whether the word stands where it may be taken from an object: after a dot, in a string or in a pattern."""
    for start in _places(source, word):
        code, at = lexer.tokens(source).code, start - 1
        while at > 0 and code[at].isspace():
            at -= 1
        listed = (code[at] in "{," or code.endswith("type", 0, at + 1)) and _IN_LIST.match(code, start + len(word))
        if listed or code[at] == "." or code[start] == LITERAL:
            return True
    return False


def _places(source: Source, word: str, unless: str = "(?!)") -> Iterator[int]:
    escaped = re.escape(word)
    for match in re.finditer(rf"{escaped}(?![\w$])(?<![\w$]{escaped})(?!{unless})", source.text):
        if lexer.tokens(source).code[match.start()] != " ":
            yield match.start()


def find(source: Source, names: Collection[str], aliases: bool = False, local_heads: bool = False) -> list[Use]:
    """The uses of dotted names, in order. With `aliases`, also those through `const short = the.name`.

    With `local_heads`, a name with a dot may start at a parameter or a local variable.
    """
    names = [name for name in names if (_is_taken if "." in name else mentions)(source, name.rpartition(".")[2])]
    if not names:
        return []
    leading = {name[: dot.start()] for name in names for dot in re.finditer(r"\.|$", name)}
    leading |= {_ANY for name in leading if "." not in name and _is_taken(source, name)}
    scopes = source.once(Scopes)
    pending = [use for use in _roots(source, scopes, leading) if use.name in leading]
    for head in {name.partition(".")[0] for name in names if local_heads and "." in name}:
        taken = (
            use for read in scopes.local_reads(head) for use in _further(Use(head, read), scopes, head not in names)
        )
        pending += [use for use in taken if use.name in leading]
    seen: dict[tuple[tuple[int, int], str], Use] = {}
    while pending:
        use = pending.pop()
        if (place := (span(use.node), use.name)) not in seen:
            seen[place] = use
            follows = aliases or use.imported or use.name not in names
            pending += [further for further in _further(use, scopes, follows) if further.name in leading]
    found = (seen[place] for place in sorted(seen))
    return [use for use in found if use.name in names and (aliases or not use.imported) and not _closes_tag(use.node)]


def members(node: SgNode) -> Iterator[tuple[SgNode, SgNode]]:
    """Each key that is taken from a value, with the expression or the part of a pattern that takes it."""
    node, parent = outermost(node)
    if (target := _target(node, parent)) and target.kind() == "object_pattern":
        for part in target.named_children():
            key = part.field("key") or part.field("left") or part
            if part.kind() not in ("rest_pattern", "comment"):
                yield key.named_children()[0] if key.kind() == "computed_property_name" else key, part
    elif parent.kind() in _MEMBERS and node.prev() is None:
        yield parent.field("index") or parent.named_children()[-1], parent


def spelled(key: SgNode) -> str | None:
    """The name that a property or a plain string spells."""
    if key.kind() in ("string", "template_string"):
        return None if "${" in key.text() or "\\" in key.text() else key.text()[1:-1]
    return key.text() if "property_identifier" in key.kind() or key.kind() == "type_identifier" else None


def outermost(node: SgNode) -> tuple[SgNode, SgNode]:
    """The node with the brackets, casts and `!` around it, and the parent of that."""
    while parent := node.parent():
        if parent.kind() not in _WRAPPERS and not (parent.kind() in _TYPED and node.prev() is None):
            return node, parent
        node = parent
    return node, node


def _target(node: SgNode, parent: SgNode) -> SgNode | None:
    """The variable or pattern that gets the node's value."""
    if parent.kind() == "object_pattern":
        inner = node.field("value") or node
        return inner.field("left") or inner
    if parent.kind() == "member_expression":
        return _receiver(parent) if node.kind() == "call_expression" and node.matches(**_LOADS) else None
    target, value = _BINDERS.get(parent.kind(), ("", ""))
    return parent.field(target) if target and is_field(parent, value, node) else None


def _receiver(method: SgNode) -> SgNode | None:
    """The parameter that gets the module in `import("m").then((m) => ...)`."""
    arguments = (method.parent() or method).field("arguments")
    callback = _first(arguments) if (method.field("property") or method).text() == "then" else None
    parameter = (callback.field("parameter") or _first(callback.field("parameters"))) if callback else None
    return (parameter.field("pattern") or parameter) if parameter else None


def _first(listed: SgNode | None) -> SgNode | None:
    return next((node for node in listed.named_children() if node.kind() != "comment"), None) if listed else None


def _further(use: Use, scopes: Scopes, follows: bool) -> Iterator[Use]:
    for key, taker in members(use.node):
        if name := spelled(key):
            bound = taker.kind() not in _MEMBERS or _target(*outermost(taker)) is not None
            yield Use(_joined(use.name, name), taker, use.imported and bound)
    node, parent = outermost(use.node)
    if parent.kind() == "binary_expression" and (parent.field("operator") or parent).kind() in ("??", "||"):
        yield from _further(use._replace(node=parent), scopes, follows)
    alias = _target(node, parent)
    if follows and alias and alias.kind() in ("identifier", "shorthand_property_identifier_pattern"):
        reads = scopes.reads(alias.text(), scopes.scope_of(alias))
        yield from (Use(use.name, read) for read in reads if span(read) != span(alias))


def _roots(source: Source, scopes: Scopes, leading: set[str]) -> Iterator[Use]:
    """Globals and top-level variables by their own names, and what is imported by its name in its module."""
    renamed = set()
    for node in source.tree.find_all(any=[*of_kinds("import_statement", "meta_property"), _LOADS]):
        if node.kind() == "meta_property":
            yield Use("".join(node.text().split()), node)
        elif node.kind() == "call_expression":
            yield from (Use(name, node, True) for name in _module_names(node.find(kind="string")))
        else:
            for local, names in _imported(node):
                yield from (Use(name, read) for name in names if name in leading for read in scopes.reads(local))
                renamed |= {local} - set(names)
    for name in (leading | set(_GLOBAL_OBJECTS)) - renamed:
        yield from (Use(name, read) for read in scopes.reads(name))
        if name in _GLOBAL_OBJECTS:
            yield from (Use(_ANY, read) for read in scopes.reads(name))


def _imported(statement: SgNode) -> Iterator[tuple[str, list[str]]]:
    """Each local name, with the names that it stands for."""
    modules = _module_names(statement.field("source") or statement.find(kind="string"))
    for node in statement.find_all(kind="identifier"):
        parent, original = node.parent() or node, "default"
        if parent.kind() == "import_specifier":
            if node.next():  # It is the name before `as`.
                continue
            original = (parent.field("name") or node).text().strip("\"'")
        members = [_joined(module, original) for module in modules]
        yield node.text(), [node.text(), *modules] if original == "default" else members


def _module_names(specifier: SgNode | None) -> list[str]:
    """`node:fs/promises` is `fs.promises`."""
    return [_ANY, specifier.text()[1:-1].removeprefix("node:").replace("/", ".")] if specifier else []


def _joined(owner: str, member: str) -> str:
    return f"{owner}.{member}" if owner else member


def _closes_tag(node: SgNode) -> bool:
    return (node.parent() or node).kind() == "jsx_closing_element"
