"""A JavaScript file's code: its blocks, its statements, its chains of calls and its imports."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages.ecmascript import lexer
from ratchets.languages.masks import closed_at
from ratchets.languages.testing.code import MAX_NESTING, Code
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_MAX_LINKS = 50
_LONGEST_TYPE = 2000

_DOTTED_NAME = re.compile(r"(?:(?<!\.)\.)?[\w$]++(?:\s*+\??\.[\w$]++)*+")
_LINK = re.compile(r"""\s*+(?:!?\??\.\s*+([\w$]++)|\[("++)\]|(\()|("++)|(<))""")
_STATEMENT_END = r";|(?<=[\w$)\]}\">])(?<!=>)[ \t]*+\n(?=\s*+[\w$])"
_IMPORT = re.compile(r"import\s++([^;()\"]{1,2000}?)\bfrom\s*(\"+)")
_REQUIRE = re.compile(
    r"(?:const|let|var)\s*+([\w$]++|\{[^{};]*+\})\s*=\s*(?:require|await\s+import)\(\s*(\"+)\s*\)(?:\.([\w$]+))?"
)
_MEMBER = re.compile(r"([\w$]+|\*)(?:(?:\s+as\s+|\s*:\s*)([\w$]+))?")

WHOLE = "*"
"""In place of a member's name: the module itself, or its default export."""


class Link(NamedTuple):
    """One name in a chain such as `test.each(rows)("title", run)`, with the brackets that follow it."""

    name: str
    calls: list[Span]
    """A tagged template is one too."""


class Origin(NamedTuple):
    module: str
    member: str


class Script:
    def __init__(self, source: Source) -> None:
        self.path = source.path
        self.code = Code(source.text, lexer.tokens(source).code, _DOTTED_NAME)
        self.whole: Span = (-1, len(source.text))
        self._read_so_far = 0
        """The summed lengths of the statements whose ends were looked for."""
        self._edges: list[int] = [-1]
        self._block_from_edge: list[Span] = [self.whole]
        self._read_blocks()
        self.imports: dict[str, Origin] = {}
        self._read_imports()

    def block_around(self, offset: int) -> Span:
        """The offsets of the innermost pair of braces. For the offset of an opening one, the pair around that."""
        return self._block_from_edge[bisect_right(self._edges, offset) - 1]

    def statement_end(self, start: int) -> int:
        """Of a simple statement, or an expression: at a semicolon, or a line break between two operands."""
        end = self.code.find(_STATEMENT_END, start, self.whole[1])[0]
        self._read_so_far += end - start
        if self._read_so_far > MAX_NESTING * self.whole[1]:
            raise Unmeasurable(f"it nests more than {MAX_NESTING} statements without braces; simplify or exclude it")
        return end

    def body(self, at: int) -> Span:
        """The block, or else the one statement, that starts at an offset."""
        start = self.code.after_space(at)
        if self.code.mask.startswith("{", start):
            return start, self.block_around(start + 1)[1] + 1
        return start, self.statement_end(start)

    def chain(self, name: str, end: int) -> list[Link]:
        """The links from a mention of a dotted name, which ends at `end`, onwards."""
        code = self.code
        links = [Link(part, []) for part in name.split(".")]
        for _ in range(_MAX_LINKS):
            link = _LINK.match(code.mask, end)
            if link is None:
                break
            end = link.end()
            if link[1] or link[2]:
                links.append(Link(link[1] or code.written(link.span(2))[1:-1], []))
            elif link[3]:
                end = closed_at(code.mask, link.start(3))
                links[-1].calls.append((link.start(3), end))
            elif link[4]:
                end = self._template_end(end)
                links[-1].calls.append((link.start(4), end))
            elif not (end := self.after_type_arguments(link.start(5))):
                break
        return links

    def after_type_arguments(self, start: int) -> int:
        """The offset after the `<...>` at `start`. Zero if that sign is a comparison."""
        opened, at = 0, start
        while True:
            found, at = self.code.find(r"=>|[<>;]", at, start + _LONGEST_TYPE)
            sign = self.code.mask[found:at]
            if sign in ("", ";"):
                return 0
            opened += {"<": 1, ">": -1, "=>": 0}[sign]
            if not opened:
                return at

    def _template_end(self, at: int) -> int:
        """In the mask, round brackets stand around each substitution."""
        mask = self.code.mask
        while mask.startswith('"', at) or (mask.startswith("(", at) and self.code.text[at] == "{"):
            at = closed_at(mask, at) if mask[at] == "(" else at + 1
        return at

    def _read_blocks(self) -> None:
        braces = [brace.start() for brace in re.finditer("[{}]", self.code.mask)]
        ends: dict[int, int] = {self.whole[0]: self.whole[1]}
        opened = [self.whole[0]]
        innermost = []
        for at in braces:
            if self.code.mask[at] == "{":
                opened.append(at)
            elif len(opened) > 1:
                ends[opened.pop()] = at
            innermost.append(opened[-1])
        self._edges += [at + 1 for at in braces]
        self._block_from_edge += [(start, ends.get(start, self.whole[1])) for start in innermost]

    def _read_imports(self) -> None:
        code = self.code
        for start, _ in code.places("import"):
            if statement := _IMPORT.match(code.mask, start):
                self._bind(statement, WHOLE)
        if "require" in code.mentions or "await import" in code.mask:
            for statement in _REQUIRE.finditer(code.mask):
                self._bind(statement, statement[3] or WHOLE)

    def _bind(self, statement: re.Match[str], member: str) -> None:
        module = self.code.written(statement.span(2))[1:-1]
        plain, _, listed = statement[1].partition("{")
        for name, alias in _MEMBER.findall(plain):
            self.imports[alias or name] = Origin(module, member)
        for name, alias in _MEMBER.findall(listed):
            self.imports[alias or name] = Origin(module, name)
