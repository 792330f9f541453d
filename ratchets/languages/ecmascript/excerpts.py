"""The expression around a place, cut down to its shape: every name is `_`, and every bracket is empty.

Shapes are short and they repeat, so parsing them costs next to nothing, and they hold none of the declarations that
the grammar stumbles on.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ratchets.languages.ecmascript import lexer
from ratchets.languages.masks import LITERAL, closed_at

_TOKEN = re.compile(r'[\w$#]++(?:\.[\w$#]++)*+|"++|\S')
"""The same from both ends, so that it reads reversed code too."""
_EMPTIED = {"(": "(_)", "[": "[_]", "{": "{}"}
_BOUNDARY_WORDS = frozenset(("case", "default", "do", "else", "return", "throw", "yield"))
_TYPE_PREFIXES = frozenset(("abstract", "asserts", "infer", "keyof", "readonly", "unique"))
_INFIXES = frozenset(("as", "extends", "implements", "in", "instanceof", "is", "satisfies"))
_KEYWORDS = {"async", "class", "const", "for", "function", "if", "import", "let", "var", "while", "with"}.union(
    lexer.OPERATOR_WORDS, _TYPE_PREFIXES, _INFIXES
)
_OPERAND_ENDS = frozenset(("_", "``", ">", "!", "const", "void", "[]", *_EMPTIED.values()))
_STATEMENT_STARTS = ("const", "let", "var", "return", ";")
_LONGEST_CONDITION = 2000


class Token(NamedTuple):
    shape: str
    start: int
    end: int


class Excerpts:
    def __init__(self, code: str) -> None:
        self.code = code

    @cached_property
    def _reversed(self) -> str:
        return self.code[::-1]

    def tokens(self, at: int, backward: bool = False) -> Iterator[Token]:
        """From an offset to the bracket that encloses it. A pair of brackets is one token, and so is a template."""
        code, size = self.code, len(self.code)
        text, at = (self._reversed, size - at) if backward else (code, at)
        openers, closers = (")]}", "([{") if backward else ("([{", ")]}")
        while (match := _TOKEN.search(text, at)) and (first := match[0][0]) not in closers:
            at = closed_at(text, match.start()) if first in openers else match.end()
            while (
                first == LITERAL and text[at : at + 1] == openers[0] and text.startswith(LITERAL, closed_at(text, at))
            ):
                at = (_TOKEN.match(text, closed_at(text, at)) or match).end()
            start, end = (size - at, size - match.start()) if backward else (match.start(), at)
            yield Token(self._shape(start, end), start, end)

    def before(self, at: int) -> list[Token] | None:
        """The operand that ends at an offset, and any operators that bind as tightly. `None` if that is not sure."""
        found: list[Token] = []
        angles, boundary = 0, None
        for token in self.tokens(at, backward=True):
            if token.shape == "in":  # It may be the head of a loop.
                return None
            if token.shape in _STATEMENT_STARTS and (token.shape != "const" or boundary is not None):
                break
            if token.shape == "as" and boundary is not None:  # No type argument holds one: the `>` compares.
                break
            if self._divides(token) or (found and token.shape != ">" and self._ends_statement(token, found[-1])):
                if not angles:
                    break
                boundary = len(found) if boundary is None else boundary
            elif token.shape == ">":
                angles += 1
            elif token.shape == "<" and angles:
                angles -= 1
                boundary = boundary if angles else None
            found.append(token)
        return found[:boundary][::-1]

    def after(self, at: int) -> list[Token]:
        """From an `as` or a `<`, to the end of the expression or to an operator that binds less tightly."""
        code, found = self.code, list[Token]()
        angles, conditional = 0, False
        for token in self.tokens(at):
            shape, start, _ = token
            if shape == ";":
                break
            if found and not angles:
                last = found[-1]
                if (
                    (self._ends_statement(last, token) and not (last.shape == ">" and found[0].shape == "<"))
                    or shape == ","
                    or (shape in "?:" and not conditional and not code.startswith("?.", start))
                    or (code.startswith(("&&", "||", "==", "!=", "??"), start))
                ):
                    break
            conditional |= shape == "extends" and not angles
            if shape == "<" or (shape == ">" and angles and code[start - 1] != "="):
                angles += 1 if shape == "<" else -1
            found.append(token)
        return found

    def in_condition(self, at: int) -> bool:
        """Whether a `?` or a `case` before the offset may be waiting for its colon."""
        for shape, start, end in self.tokens(at, backward=True):
            if shape in _STATEMENT_STARTS or at - start > _LONGEST_CONDITION:
                return shape not in _STATEMENT_STARTS
            if shape == "case" or (shape == "?" and self.code[end : end + 1] not in ".:"):
                return True
        return False

    def previous(self, at: int) -> Token:
        """The token before an offset, or the bracket that encloses it."""
        match = _TOKEN.search(self._reversed, len(self.code) - at)
        if not match:
            return Token(";", 0, 0)
        start, end = len(self.code) - match.end(), len(self.code) - match.start()
        return Token(match[0] if match[0] in "()[]{}" else self._shape(start, end), start, end)

    def opened_at(self, closer: int) -> int:
        return len(self.code) - closed_at(self._reversed, len(self.code) - 1 - closer)

    def _shape(self, start: int, end: int) -> str:
        code, first = self.code, self.code[start]
        if first in _EMPTIED:
            return "[]" if first == "[" and end - start == 2 else _EMPTIED[first]
        if first == LITERAL:
            return "``"
        if not (first.isalnum() or first in "_$#"):
            return first
        word = code[start:end]
        is_property = code[start - 1 : start] == "." and not code.endswith("...", 0, start)
        return word if word in _KEYWORDS and not is_property else "_"

    def _ends_statement(self, last: Token, following: Token) -> bool:
        """Whether a line break stands between the two, and the second cannot go on from the first."""
        ended = last.shape in _OPERAND_ENDS and not self.code.startswith("=>", last.start - 1)
        starts = (following.shape.isalpha() and following.shape not in _INFIXES) or following.shape in ("_", "@")
        return ended and starts and "\n" in self.code[last.end : following.start]

    def _divides(self, token: Token) -> bool:
        """Whether no operand of `as` reaches back over this token, outside type arguments."""
        code, (shape, start, end) = self.code, token
        if shape == "of":
            return self.previous(start).shape in ("_", "]", "}")
        if shape == "=":
            return code[start - 1] not in "<>" or code[start - 2] in "<>"
        if shape in ("?", ">", "."):
            return {"?": code[end : end + 1] != ".", ">": code[start - 1] == "=", ".": code[start - 1] == "."}[shape]
        return shape in (",", ":", "&", "|", "^") or shape in _BOUNDARY_WORDS
