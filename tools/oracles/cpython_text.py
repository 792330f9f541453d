"""Python source, as CPython's own `ast` and `tokenize` place things in it."""

import ast
import io
import re
import tokenize
from itertools import accumulate

Span = tuple[int, int]


class Text:
    """Turns the positions of `ast` and `tokenize` into offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def span(self, node: ast.expr | ast.stmt) -> Span:
        return self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno or 1, node.end_col_offset or 0)

    def offset(self, line: int, byte: int) -> int:
        return self.starts[line - 1] + len(self.lines[line - 1].encode()[:byte].decode())

    def comments(self) -> list[Span]:
        tokens = tokenize.generate_tokens(io.StringIO(self.text).readline)
        comments = [token for token in tokens if token.type == tokenize.COMMENT]
        starts = [self.starts[comment.start[0] - 1] + comment.start[1] for comment in comments]
        return [(start, start + len(comment.string)) for start, comment in zip(starts, comments, strict=True)]

    def lines_without(self, holes: list[Span]) -> int:
        return sum(bool(line.strip()) for line in self.without(holes).split("\n"))

    def without(self, holes: list[Span]) -> str:
        code = list(self.text)
        for start, end in holes:
            code[start:end] = re.sub(".", " ", self.text[start:end])
        return "".join(code)
