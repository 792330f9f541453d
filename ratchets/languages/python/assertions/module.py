"""A Python file's code, its blocks, and what its names stand for."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.languages.python import lexer
from ratchets.languages.python.assertions.blocks import Block, Blocks, with_joined_lines
from ratchets.languages.testing.code import Code
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

DOTTED_NAME = re.compile(r"[\w.]++")
_MAX_STARRED = 20
"""So many modules of `from module import *` are searched for helpers."""
_FROM = re.compile(r"\bfrom\s+([\w.]+)\s*$")


def _mask(source: Source) -> str:
    return with_joined_lines(lexer.checked(source).code) + "\n"


class Module:
    def __init__(self, source: Source) -> None:
        self.path = source.path
        self.code = Code(source.text, _mask(source), DOTTED_NAME)
        self.blocks = Blocks(self.code)
        self.imports: dict[str, str] = {}
        """The dotted name that each imported name stands for. A relative one starts with dots."""
        self.starred: dict[str, Span] = {}
        """The modules of `from module import *`, each with the place of its star."""
        self._assignments: dict[str, dict[Block, list[Span]]] = {}
        self._import_lines: set[int] = set()
        for start, end in self.code.places("import"):
            self._read_import(start, end)
        self.deleted = {(self.name_at(end), self.blocks.around(start)) for start, end in self.code.places("del")}
        """The name after each `del`, with the block that it stands in."""
        self.definitions: dict[Block, dict[str, list[Block]]] = {}
        """The functions and classes of each scope, by name. One that a later one replaces is left out."""
        for block in self.blocks.all:
            if block.name:
                self._define(block)

    def full_name(self, name: str) -> str:
        first, dot, rest = name.partition(".")
        return self.imports.get(first, first) + dot + rest

    def name_at(self, offset: int) -> str:
        name = DOTTED_NAME.match(self.code.mask, self.code.after_space(offset))
        return name[0] if name else ""

    def line_start(self, offset: int) -> int:
        return self.code.mask.rfind("\n", 0, offset) + 1

    def statement_end(self, offset: int) -> int:
        mask = self.code.mask
        line_end = mask.index("\n", offset)
        semicolon = mask.find(";", offset, line_end)
        return line_end if semicolon < 0 else semicolon

    def starts_statement(self, offset: int) -> bool:
        before = self.code.before_space(offset)
        if before == 0 or "\n" in self.code.mask[before:offset] or self.code.mask[before - 1] == ";":
            return True
        return before - 1 == self.blocks.around(offset).header[1]

    def is_use(self, mention: Span) -> bool:
        """Whether a mention reads the name, and does not define, import or assign it, or label an argument."""
        start, end = mention
        code = self.code
        if code.follows(start, "def", "class", "del") and not self.starts_statement(start):
            return False
        is_assigned = code.mask.startswith(("=", " ="), end) and not code.mask.startswith(("==", " =="), end)
        return not is_assigned and self.line_start(start) not in self._import_lines

    def assignments(self, name: str, scope: Block) -> list[Span]:
        """The values that statements right in a scope's body give to a name."""
        if name not in self._assignments:
            by_block = self._assignments[name] = {}
            for mention in self.code.places(name):
                start = self.code.assigned_at(mention)
                if start and self.starts_statement(mention[0]):
                    by_block.setdefault(self.blocks.around(start), []).append((start, self.statement_end(start)))
        return self._assignments[name].get(scope, [])

    def _read_import(self, start: int, end: int) -> None:
        code = self.code
        line_start, line_end = self.line_start(start), self.statement_end(end)
        self._import_lines.add(line_start)
        origin = _FROM.search(code.mask, line_start, start)
        prefix = ""
        if origin:
            prefix = origin[1] if origin[1].endswith(".") else f"{origin[1]}."
        for item in code.mask[end:line_end].replace("(", " ").replace(")", " ").split(","):
            words = item.split()
            if words == ["*"]:
                self._star(prefix, (start, line_end))
            elif words and (origin or len(words) > 1):
                self.imports[words[-1]] = prefix + words[0]
            elif words:
                package = words[0].partition(".")[0]
                self.imports[package] = package

    def _star(self, prefix: str, place: Span) -> None:
        if len(self.starred) < _MAX_STARRED:
            self.starred[prefix] = place

    def _define(self, block: Block) -> None:
        """Definitions in the branches of an `if` or a `try` stand side by side."""
        scope = block.scope
        named = self.definitions.setdefault(scope, {}).setdefault(block.name, [])
        if block.parent is scope:
            named.clear()
        elif named and named[-1].parent is block.parent:
            named.pop()
        named.append(block)
