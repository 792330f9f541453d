"""Tells comments and literals from code without a parse. It is the only source of both for JavaScript and TypeScript.

Only where the token before a slash does not settle what it is does the lexer ask the grammar.
"""

from __future__ import annotations

import re
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages.ecmascript import jsx, literals, operands
from ratchets.languages.ecmascript.operands import OPERATOR_WORDS
from ratchets.languages.masks import LITERAL, Scan, Tokens, checked
from ratchets.languages.trees import is_too_large, of_kinds, parse, span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_ENDS_OF_OPERATOR_WORDS = "|".join(sorted({word[-2:] for word in OPERATOR_WORDS}))
ANGLE = rf"<(?:(?<![\w$]<)|(?<=[a-z]<)(?<=(?:{_ENDS_OF_OPERATOR_WORDS})<))"
"""A `<` that does not plainly follow a name."""

_TEMPLATE_PART = re.compile(rf"{literals.TEMPLATE_TEXT}(?:`|\$\{{)", re.DOTALL)
_REGEX = re.compile(literals.REGEX)
_BRACES = {"{": 1, "}": -1}


def tokens(source: Source) -> Tokens:
    """Raises `Unmeasurable` for source that is plainly broken."""
    return checked(source, source.once(_read))


def _read(source: Source) -> Tokens:
    text = source.text
    scan = Scan(text)
    start = 0
    if text.startswith("#!"):
        start = _line_end(text, 0)
        scan.add_comment(0, start)
    _Lexer(scan, source.language.grammar or "").code(start)
    return scan.tokens(brackets_pair=True)


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


@cache
def _token(with_jsx: bool, with_braces: bool) -> re.Pattern[str]:
    """Code, and then as a group a whole comment or string, or one character that needs a closer look."""
    marks = "/`\"'"
    if with_braces:
        marks += "{}"
    code = f"[^{marks}]*+"
    if with_jsx:
        marks += "<"
        code = f"[^{marks}]*+(?:(?!{ANGLE}(?![<=])(?<!<<))<[^{marks}]*+)*+"
    whole = f"{literals.COMMENT}|{literals.STRING}|`{literals.TEMPLATE_TEXT}`"
    return re.compile(f"{code}({whole}|.)", re.DOTALL)


class _Regexes(NamedTuple):
    """What the grammar finds."""

    starts: set[int]
    has_errors: bool


class _Lexer:
    def __init__(self, scan: Scan, grammar: str) -> None:
        self._scan, self._text, self._grammar = scan, scan.text, grammar
        self._with_jsx = grammar != "typescript" and ("</" in scan.text or "/>" in scan.text)
        self._elements = jsx.Elements(scan)

    def code(self, at: int, depth: int = 0) -> int | None:
        """Read to the end or, with a depth, past the brace that closes the code. `None` if there is none."""
        if depth > jsx.MAX_NESTING:
            raise Unmeasurable(f"its templates or JSX nest more than {jsx.MAX_NESTING} deep; simplify or exclude it")
        text, scan = self._text, self._scan
        next_token = _token(self._with_jsx, depth > 0).match
        braces = 0
        while match := next_token(text, at):
            start, at = match.span(1)
            mark = text[start]
            if at - start > 1:
                add = scan.add_comment if mark == "/" else scan.add_string
                add(start, at)
            elif mark in _BRACES:
                braces += _BRACES[mark]
                if braces < 0:
                    return at
            elif mark == "<":
                at = self._elements.read(start, depth, self.code) or at
            else:
                at = self._past_literal(start, depth)
        return None

    def _past_literal(self, start: int, depth: int) -> int:
        """Where to go on after a slash, a template with substitutions, or the quote of a string that does not end."""
        text = self._text
        end = None
        if text[start] == "`":
            end = self._template(start, depth)
        elif text[start] == "/" and not text.startswith("/*", start):
            end = self._slash(start)
        if end:
            return end
        self._scan.unended.append(start)
        may_span_lines = text.startswith(("`", "/*"), start)
        return len(text) if may_span_lines else _line_end(text, start)

    def _template(self, start: int, depth: int) -> int | None:
        """Each stretch of text is a string of its own. In the mask, round brackets stand around a substitution."""
        text = self._text
        while part := _TEMPLATE_PART.match(text, start + 1):
            end = part.end()
            is_last = text[end - 1] == "`"
            left = LITERAL if text[start] == "`" else ")"
            right = LITERAL if is_last else "("
            self._scan.add_string(start, end, left + LITERAL * (end - start - 2) + right)
            if is_last:
                return end
            closed = self.code(end, depth + 1)
            if not closed:
                break
            start = closed - 1
        return None

    def _slash(self, start: int) -> int | None:
        """The end of the division sign or regex literal. `None` for a regex that does not end."""
        expected = operands.is_expected(self._scan, start)
        literal = None if expected is False else _REGEX.match(self._text, start)
        if not literal:
            return None if expected else start + 1
        if expected is None and not self._is_regex(start):
            return start + 1
        self._scan.add_literal(start, literal.end())
        return literal.end()

    def _is_regex(self, start: int) -> bool:
        """By the grammar. Where that stumbles, by the space that people put after a division sign."""
        if self._is_too_large:
            return operands.is_likely(self._scan, start)
        if start in self._regexes.starts:
            return True
        return self._regexes.has_errors and self._text[start + 1] not in " =>"

    @cached_property
    def _is_too_large(self) -> bool:
        return is_too_large(self._text)

    @cached_property
    def _regexes(self) -> _Regexes:
        nodes = parse(self._text, self._grammar).find_all(any=of_kinds("regex", "ERROR"))
        starts = {span(node)[0] for node in nodes if node.kind() == "regex"}
        return _Regexes(starts, has_errors=len(starts) < len(nodes))
