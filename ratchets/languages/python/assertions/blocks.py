"""The compound statements of a file, found by their indentation."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from ratchets.errors import Unmeasurable
from ratchets.languages.testing.code import Code, brackets_of
from ratchets.sites import Span

MAX_INDENTS = 100
"""CPython's own limit."""

_LINE = re.compile(
    r"^([ \t\f]*+)(?:(@)|(?:async\s++)?"
    r"(def|class|if|elif|else|for|while|with|try|except|finally|(?:match|case)(?=[^\n]*:[ \t]*$))\b[ \t]*+|\S)",
    re.MULTILINE,
)
_NAME = re.compile(r"\w*")


def with_joined_lines(mask: str) -> str:
    """The mask with a space for each line break inside a statement."""
    mask = mask.replace("\\\n", "  ")
    brackets = brackets_of(mask).split(b"\n")
    depths = accumulate([2 * line.count(b"(") - len(line) for line in brackets])
    return "".join([line + (" " if depth > 0 else "\n") for line, depth in zip(mask.split("\n"), depths, strict=True)])


class Block:
    """One clause: a `def`, an `if`, its `else`. The whole file is one too, with the keyword `module`."""

    __slots__ = ("children", "decorators", "end", "header", "indent", "keyword", "name", "parent", "previous", "start")

    def __init__(self, keyword: str, indent: int, start: int, header: Span, parent: Block | None) -> None:
        self.keyword, self.indent, self.parent = keyword, indent, parent
        self.start, self.end = start, start
        """From its first decorator to the next statement that is not in it."""
        self.header = header
        """What stands between the keyword and the colon."""
        self.name = ""
        self.decorators: list[Span] = []
        self.children: list[Block] = []
        self.previous: Block | None = None
        """The block before it in the same parent, such as the `try` of an `except`."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_scope(self) -> bool:
        return self.keyword in ("def", "class", "module")

    @property
    def scope(self) -> Block:
        """The function, class or module in whose body it stands. The module is its own."""
        block = self.parent or self
        while block.parent and not block.is_scope:
            block = block.parent
        return block


class Blocks:
    def __init__(self, code: Code) -> None:
        """The mask has its lines joined."""
        self._code = code
        self.module = Block("module", -1, 0, (0, 0), None)
        self.all = [self.module]
        self._read()
        self._starts = [block.start for block in self.all]

    def around(self, offset: int) -> Block:
        """The innermost block."""
        block = self.all[bisect_right(self._starts, offset) - 1]
        while block.parent and block.end <= offset:
            block = block.parent
        return block

    def scope_at(self, offset: int) -> Block:
        block = self.around(offset)
        return block if block.is_scope else block.scope

    def _read(self) -> None:
        mask = self._code.mask
        opened = [self.module]
        decorators: list[Span] = []
        for line in _LINE.finditer(mask):
            indent = len(line[1])
            while opened[-1].indent >= indent:
                opened.pop().end = line.start()
            if line[2]:
                decorators.append((line.end(), mask.index("\n", line.end())))
            elif line[3]:
                opened.append(self._open(line, opened[-1], decorators))
                decorators = []
                if len(opened) > MAX_INDENTS + 1:
                    raise Unmeasurable(f"it has more than {MAX_INDENTS} levels of indentation; fix it or exclude it")
        for block in opened:
            block.end = len(mask)

    def _open(self, line: re.Match[str], parent: Block, decorators: list[Span]) -> Block:
        mask = self._code.mask
        line_end = self._code.before_space(mask.index("\n", line.end()))
        colon = line_end - 1 if mask[line_end - 1] == ":" else self._code.find(":(?!=)", line.end(), line_end)[0]
        start = decorators[0][0] - 1 if decorators else line.end(1)
        block = Block(line[3], len(line[1]), start, (line.end(), colon), parent)
        block.decorators = decorators
        if block.is_scope and (name := _NAME.match(mask, line.end())):
            block.name = name[0]
        block.previous = parent.children[-1] if parent.children else None
        parent.children.append(block)
        self.all.append(block)
        return block
