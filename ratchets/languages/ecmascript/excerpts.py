"""The expression around a place, cut down to its shape: every name is `_`, and every bracket is empty.

Shapes are short and they repeat, so parsing them costs next to nothing, and they hold none of the declarations that
the grammar stumbles on.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ratchets.languages.ecmascript import operands
from ratchets.languages.masks import LITERAL, closed_at
from ratchets.sites import Span

_TOKEN = re.compile(r'[\w$#]++(?:\.[\w$#]++)*+|"++|\S')
"""The same from both ends, so that it reads reversed code too."""
_LITERAL_RUN = re.compile(f"{LITERAL}+")
_EMPTIED = {"(": "(_)", "[": "[_]", "{": "{}"}
_BOUNDARY_WORDS = frozenset(("case", "default", "do", "else", "return", "throw", "yield"))
_TYPE_PREFIXES = frozenset(("abstract", "asserts", "infer", "keyof", "readonly", "unique"))
_INFIXES = frozenset(("as", "extends", "implements", "in", "instanceof", "is", "satisfies"))
_KEYWORDS = {"async", "class", "const", "for", "function", "if", "import", "let", "var", "while", "with"}.union(
    operands.OPERATOR_WORDS, _TYPE_PREFIXES, _INFIXES
)
_OPERAND_ENDS = frozenset(("_", "``", ">", "!", "const", "void", "[]", *_EMPTIED.values()))
_STATEMENT_STARTS = ("const", "let", "var", "return", ";")
_LOOSER_OPERATORS = ("&&", "||", "==", "!=", "??")
_ANGLES = {"<": 1, ">": -1}
_LONGEST_CONDITION, _LONGEST_KEYWORDS = 2000, 20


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
        size = len(self.code)
        if backward:
            for start, end in _stretches(self._reversed, size - at, openers=")]}", closers="([{"):
                yield self._token(size - end, size - start)
        else:
            for start, end in _stretches(self.code, at, openers="([{", closers=")]}"):
                yield self._token(start, end)

    def before(self, at: int) -> list[Token] | None:
        """The operand that ends at an offset, and any operators that bind as tightly. `None` if that is not sure."""
        found: list[Token] = []
        angles = 0  # Each `>` that was passed may close type arguments, or compare.
        kept: int | None = None  # How many of the tokens are the operand's, if it compares.
        for token in self.tokens(at, backward=True):
            if token.shape == "in":  # It may be the head of a loop.
                return None
            if _is_outside_operand(token, in_doubt=kept is not None):
                break
            if not self._is_boundary(token, found):
                angles = max(angles - _ANGLES.get(token.shape, 0), 0)
                if not angles:
                    kept = None
            elif not angles:
                break
            elif kept is None:
                kept = len(found)
            found.append(token)
        return found[:kept][::-1]

    def after(self, at: int) -> list[Token]:
        """From an `as` or a `<`, to the end of the expression or to an operator that binds less tightly."""
        found: list[Token] = []
        angles = 0
        is_conditional_type = False
        for token in self.tokens(at):
            if token.shape == ";":
                break
            if found and not angles and self._ends_cast(found, token, is_conditional_type):
                break
            if token.shape == "extends" and not angles:
                is_conditional_type = True
            if token.shape in _ANGLES and not self.code.startswith("=>", token.start - 1):
                angles = max(angles + _ANGLES[token.shape], 0)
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
        return Token(match[0], start, end) if match[0] in "()[]{}" else self._token(start, end)

    def follows_operand(self, at: int) -> bool:
        """Whether a name, a literal, an index or a call ends before the offset. The brackets of an `if` are none."""
        last = self.previous(at)
        if last.shape != ")":
            return last.shape in ("_", "``", "]")
        opener = self.opened_at(last.start)
        return not operands.CONDITION.search(self.code, max(opener - _LONGEST_KEYWORDS, 0), opener)

    def opened_at(self, closer: int) -> int:
        """The offset of the bracket that this one closes."""
        return len(self.code) - closed_at(self._reversed, len(self.code) - 1 - closer)

    def _token(self, start: int, end: int) -> Token:
        return Token(self._shape(start, end), start, end)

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

    def _ends_cast(self, found: list[Token], following: Token, is_conditional_type: bool) -> bool:
        """Whether the token that follows those of a cast is no part of it."""
        if following.shape == "," or self.code.startswith(_LOOSER_OPERATORS, following.start):
            return True
        if following.shape in ("?", ":"):
            return not is_conditional_type and not self.code.startswith("?.", following.start)
        awaits_operand = found[0].shape == "<" and found[-1].shape == ">"
        return not awaits_operand and self._ends_statement(found[-1], following)

    def _is_boundary(self, token: Token, later: list[Token]) -> bool:
        """Whether the operand of `as`, read backwards as far as `later`, stops here, outside type arguments."""
        if self._divides(token):
            return True
        return bool(later) and token.shape != ">" and self._ends_statement(token, later[-1])

    def _divides(self, token: Token) -> bool:
        """Whether the token binds less tightly than `as`."""
        code = self.code
        shape, start, end = token
        if shape == "of":  # Of a loop, and not a name.
            return self.previous(start).shape in ("_", "]", "}")
        if shape == "=":  # Not that of `<=` or `>=`, but that of `<<=` or `>>=`.
            return code[start - 1] not in "<>" or code[start - 2] in "<>"
        if shape == "?":  # Not that of `?.`.
            return code[end : end + 1] != "."
        if shape == ">":  # That of `=>`.
            return code[start - 1] == "="
        if shape == ".":  # That of `...`.
            return code[start - 1] == "."
        return shape in (",", ":", "&", "|", "^") or shape in _BOUNDARY_WORDS


def _stretches(text: str, at: int, openers: str, closers: str) -> Iterator[Span]:
    """The tokens of a mask, or of a reversed one, up to a bracket that closes."""
    while (match := _TOKEN.search(text, at)) and match[0][0] not in closers:
        start, at = match.span()
        if text[start] in openers:
            at = closed_at(text, start)
        elif text[start] == LITERAL:
            at = _template_end(text, at, openers[0])
        yield start, at


def _template_end(text: str, at: int, opener: str) -> int:
    """Step over each substitution that follows a literal, and over the text after it."""
    while text.startswith(opener, at):
        rest = _LITERAL_RUN.match(text, closed_at(text, at))
        if not rest:
            break
        at = rest.end()
    return at


def _is_outside_operand(token: Token, in_doubt: bool) -> bool:
    """`in_doubt` is past a boundary, where only type arguments can go on, and those hold no `as` and no `const`."""
    if token.shape in ("as", "const"):
        return in_doubt
    return token.shape in _STATEMENT_STARTS
