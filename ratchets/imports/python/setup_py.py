"""What a `setup.py` tells setuptools, as far as literals say it. The script is parsed and never run."""

from __future__ import annotations

import ast
import warnings
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.imports.python.files import REQUIREMENTS_ENDINGS
from ratchets.imports.python.requirements import names_in

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_REQUIRED, _EXTRAS = "install_requires", "extras_require"


class _Strings(NamedTuple):
    found: list[str]
    are_all: bool
    """Whether the values hold nothing else."""

    def distributions(self) -> list[str]:
        return names_in(line for text in self.found for line in text.splitlines())


class SetupPy:
    def __init__(self, source: Source) -> None:
        self._variables: dict[str, list[ast.expr]] = defaultdict(list)
        """All that is ever assigned or added to each."""
        self._arguments: dict[str, list[ast.expr]] = defaultdict(list)
        """The values of keywords and of keys in dictionaries, wherever they stand: `setup(**options)` is common."""
        self._names: list[ast.expr] = []
        self._unpacks_options = False
        self._mentioned: list[str] = []
        nodes = _nodes(source)
        for node in nodes:
            self._note(node)
        required = self._strings(self._arguments[_REQUIRED])
        may_hide_them = not nodes or (self._unpacks_options and not self._arguments[_REQUIRED])
        self.required = required.distributions()
        self.is_literal = required.are_all and not may_hide_them
        """Whether `required` is all that the script requires."""
        self.files = [] if self.is_literal else self._mentioned
        """The text files that it may take requirements from, as they are written."""
        self.extras = self._strings(self._arguments[_EXTRAS]).distributions()
        names = self._strings(self._names)
        self.name = names.found[0] if names.are_all and len(names.found) == 1 else ""

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._note_assignment(target, value)
            case ast.AugAssign(target=target, value=value) | ast.AnnAssign(target=target, value=ast.expr() as value):
                self._note_assignment(target, value)
            case ast.Call():
                self._note_call(node)
            case ast.Dict(keys=keys, values=values):
                for key, value in zip(keys, values, strict=True):
                    self._note_key(key, value)
            case ast.Constant(value=str(text)) if _is_requirements_file(text):
                self._mentioned.append(text)

    def _note_assignment(self, target: ast.expr, value: ast.expr) -> None:
        match target:
            case ast.Name(id=name):
                self._variables[name].append(value)
            case ast.Subscript(value=ast.Name(id=name), slice=key):
                self._variables[name].append(value)
                self._note_key(key, value)

    def _note_key(self, key: ast.expr | None, value: ast.expr) -> None:
        if isinstance(key, ast.Constant) and isinstance(key.value, str):
            self._arguments[key.value].append(value)

    def _note_call(self, call: ast.Call) -> None:
        for keyword in call.keywords:
            self._arguments[keyword.arg or ""].append(keyword.value)
        match call.func:
            case ast.Attribute(value=ast.Name(id=name), attr="append" | "extend" | "update"):
                self._variables[name] += call.args
            case ast.Name(id="setup") | ast.Attribute(attr="setup"):
                self._names += [keyword.value for keyword in call.keywords if keyword.arg == "name"]
                self._unpacks_options |= any(keyword.arg is None for keyword in call.keywords)

    def _strings(self, values: list[ast.expr]) -> _Strings:
        """Those that these values hold on any platform."""
        strings, is_literal = [], True
        pending, followed, seen = list(values), set(), set()
        while pending:
            node = pending.pop()
            if node in seen:  # `a = b = [...]` gives two variables one value.
                continue
            seen.add(node)
            match node:
                case ast.Constant(value=str(text)):
                    strings.append(text)
                case ast.Name(id=name) if name in self._variables:
                    if name not in followed:
                        followed.add(name)
                        pending += self._variables[name]
                case _:
                    parts = _parts(node)
                    is_literal &= parts is not None
                    pending += parts or []
        return _Strings(strings, is_literal)


def _parts(node: ast.expr) -> list[ast.expr] | None:
    """The values that a literal is put together from. `None` for anything that has to be run."""
    match node:
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts) | ast.Dict(values=parts):
            return parts
        case ast.BinOp(left=first, op=ast.Add(), right=second) | ast.IfExp(body=first, orelse=second):
            return [first, second]
        case ast.Starred(value=value):
            return [value]
        case ast.Call(func=ast.Name(id="dict"), args=[], keywords=keywords):
            return [keyword.value for keyword in keywords]
    return None


def _nodes(source: Source) -> list[ast.AST]:
    """None if the script cannot be parsed. It may be for another version of Python, so that is no fault."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(source.text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError, Unmeasurable):
        return []


def _is_requirements_file(text: str) -> bool:
    """By its name, since a script reads its description and its version from text files too."""
    return text.endswith(REQUIREMENTS_ENDINGS) and any(word in text.lower() for word in ("req", "dep"))
