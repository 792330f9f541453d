"""Tells comments and literals from code without a parse. It is the only source of both for JavaScript and TypeScript.

Only where the token before a slash does not settle what it is does the lexer ask the grammar.
"""

from __future__ import annotations

import re
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from ratchets.errors import Unmeasurable
from ratchets.languages.base import of_kinds, parse, span
from ratchets.languages.masks import LITERAL, Tokens, checked, fault, overwritten
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

MAX_NESTING = 200
"""Of templates and JSX expressions."""

OPERATOR_WORDS = frozenset(
    ("await", "case", "default", "delete", "do", "else", "in", "instanceof", "new", "of", "return", "throw", "typeof")
) | {"void", "yield"}
"""The words that an operand follows."""
ANGLE = r"<(?:(?<![\w$]<)|(?<=[a-z]<)(?<=(?:" + "|".join(sorted({word[-2:] for word in OPERATOR_WORDS})) + ")<))"
"""A `<` that does not plainly follow a name."""

_COMMENT = r"//[^\n\u2028\u2029]*+|/\*[^*]*+(?:\*(?!/)[^*]*+)*+\*/"
_STRING = r""""[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"|'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"""
_TEMPLATE_TEXT = r"[^`\\$]*+(?:(?:\\.|\$(?!\{))[^`\\$]*+)*+"
_TEMPLATE_PART = re.compile(rf"{_TEMPLATE_TEXT}(?:`|\$\{{)", re.DOTALL)
_REGEX = re.compile(r"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/\w*+")
_LAST_WORD = re.compile(r"(?:\.\.\.|[.#])?[\w$]+\Z")
_LONGEST_WORD, _LONGEST_CONDITION = 14, 300
CONDITION = re.compile(r"(?<![\w$.#])(?:if|while|with|for|for\s+await)\s*\Z")
_IN_TAG = re.compile(rf"""(?:[\s\w$.:=-]++|[^\x00-\x7f])*+("[^"]*+"|'[^']*+'|{_COMMENT}|/\s*>|[{{<>])""")
_TAG_START = re.compile(r"<(?:\s*(?:[^\W\d]|[$>])|\s*/[/*])")
_CHILD = re.compile(r"([^{}<>]*+)(?:<\s*/[\s\w$.:-]*+>|[{<])")


@cache
def _token(jsx: bool, nested: bool) -> re.Pattern[str]:
    """Every branch starts with a literal, which lets the regex engine skip the text between tokens."""
    branches = [_COMMENT, _STRING, f"`{_TEMPLATE_TEXT}`", "/", "`", '"', "'"]
    return re.compile("|".join(branches + [ANGLE + "(?![<=])(?<!<<)"] * jsx + [r"\{", r"\}"] * nested), re.DOTALL)


class _Lexer:
    def __init__(self, text: str, grammar: str) -> None:
        self.text, self.grammar = text, grammar
        self.jsx = grammar != "typescript" and ("</" in text or "/>" in text)
        self.comments: list[Span] = []
        self.strings: list[Span] = []
        self.holes: list[tuple[int, int, str]] = []
        """Everything that is not code, with what stands for it in the mask."""
        self.unended: list[int] = []
        self.no_elements: set[int] = set()

    def code(self, at: int, depth: int = 0) -> int | None:
        """Read to the end or, with a depth, past the brace that closes the code. `None` if there is none."""
        if depth > MAX_NESTING:
            raise Unmeasurable(f"its templates or JSX nest more than {MAX_NESTING} deep; simplify or exclude it")
        text, search, braces = self.text, _token(self.jsx, depth > 0).search, 0
        while match := search(text, at):
            start, at = match.span()
            mark = text[start]
            if at - start > 1:
                (self.comments if mark == "/" else self.strings).append((start, at))
                self.holes.append((start, at, (" " if mark == "/" else LITERAL) * (at - start)))
            elif mark == "{":
                braces += 1
            elif mark == "}":
                if not braces:
                    return at
                braces -= 1
            elif mark == "<":
                at = self._try_element(start, depth) or at
            elif end := self._template(start, depth) if mark == "`" else self._slash(start) if mark == "/" else None:
                at = end
            else:
                self.unended.append(start)
                if mark == "`" or text.startswith("/*", start):
                    break
                at = text.find("\n", at) % (len(text) + 1)
        return None

    def comment(self, start: int, end: int) -> int:
        self.comments.append((start, end))
        self.holes.append((start, end, " " * (end - start)))
        return end

    def _template(self, start: int, depth: int) -> int | None:
        """Each stretch of text is a string of its own. In the mask, round brackets stand around a substitution."""
        while part := _TEMPLATE_PART.match(self.text, start + 1):
            end, last = part.end(), self.text[part.end() - 1] == "`"
            edges = (LITERAL if self.text[start] == "`" else ")", LITERAL if last else "(")
            self.strings.append((start, end))
            self.holes.append((start, end, (LITERAL * (end - start - 2)).join(edges)))
            if last:
                return end
            if not (closed := self.code(end, depth + 1)):
                break
            start = closed - 1
        return None

    def _slash(self, start: int) -> int | None:
        """The end of the division sign or regex literal."""
        if self.text.startswith("/*", start):
            return None
        expected = self._expects_operand(start)
        literal = None if expected is False else _REGEX.match(self.text, start)
        if not literal:
            return None if expected else start + 1
        if expected is None and not self._is_regex(start):
            return start + 1
        self.holes.append((start, literal.end(), LITERAL * len(literal[0])))
        return literal.end()

    def _is_regex(self, start: int) -> bool:
        """By the grammar. Where that stumbles, by the space that people put after a division sign."""
        regexes, sure = self._regexes
        return start in regexes or not (sure or self.text[start + 1] in " =>")

    @cached_property
    def _regexes(self) -> tuple[set[int], bool]:
        nodes = parse(self.text, self.grammar).find_all(any=of_kinds("regex", "ERROR"))
        starts = {span(node)[0] for node in nodes if node.kind() == "regex"}
        return starts, len(starts) == len(nodes)

    def _expects_operand(self, start: int) -> bool | None:
        """Whether an operand starts here, and not an operator. `None` where the token before does not settle it."""
        text, at, index = self.text, start, len(self.comments)
        while at and (text[at - 1].isspace() or (index and self.comments[index - 1][1] >= at)):
            if index and self.comments[index - 1][1] >= at:
                index -= 1
                at = self.comments[index][0]
            else:
                at -= 1
        last = text[at - 1] if at else ";"
        if last in "(,=:[{;?&|*%^~<" or text.endswith(("=>", "..."), 0, at):
            return True
        if last in "+-!":  # Each can also close an operand: `i++`, `size!`.
            prefix = text[at - 2 : at - 1] in (" ", "(", "&", "|", "=", ",", "?", ":", "!")
            return True if prefix and (last != "!" or at == start) else None
        if word := _LAST_WORD.search(text, max(at - _LONGEST_WORD, 0), at):
            name = word[0].removeprefix("...")
            if name in OPERATOR_WORDS:
                return None if name in ("of", "await", "yield", "void") else True
        if last in "}>/" or "\n" in text[at:start]:  # A line break may have ended a statement.
            return None
        return self._closes_condition(at) if last == ")" else False

    def _closes_condition(self, end: int) -> bool | None:
        """Whether the bracket before `end` is that of `if (...)` or a loop."""
        at, depth, index = end, 0, len(self.holes) - 1
        while at > max(end - _LONGEST_CONDITION, 0):
            while index >= 0 and self.holes[index][0] >= at:
                index -= 1
            if index >= 0 and self.holes[index][1] >= at:
                at = self.holes[index][0]
                continue
            at -= 1
            depth += {")": 1, "(": -1}.get(self.text[at], 0)
            if not depth:
                before = self.text[max(at - 2 * _LONGEST_WORD, 0) : at]
                return None if before.rstrip().endswith("*/") else CONDITION.search(before) is not None
        return None

    def _try_element(self, start: int, depth: int) -> int | None:
        """The end of the JSX element, if one starts here. A generic signature looks like one, and never closes."""
        if start in self.no_elements or not _TAG_START.match(self.text, start) or self._expects_operand(start) is False:
            return None
        records: tuple[list[Any], ...] = (self.comments, self.strings, self.holes, self.unended)
        sizes = [len(record) for record in records]
        if end := self._element(start, depth):
            return end
        self.no_elements.add(start)
        for record, size in zip(records, sizes, strict=True):
            del record[size:]
        return None

    def _element(self, start: int, depth: int) -> int | None:
        text, opened = self.text, [start]
        at = self._tag(start + 1, depth, opened)
        while at and opened and (child := _CHILD.match(text, at)):
            if child[1].strip():
                self.holes.append((at, child.end(1), " " * len(child[1])))
            at = child.end()
            if text[at - 1] == ">":
                opened.pop()
            elif text[at - 1] == "{":
                at = self.code(at, depth + 1)
            else:
                opened.append(at - 1)
                at = self._tag(at, depth, opened)
        self.no_elements.update(opened)
        return None if opened else at

    def _tag(self, at: int | None, depth: int, opened: list[int]) -> int | None:
        """Read the rest of an opening tag. One that closes itself leaves `opened`."""
        text = self.text
        while at and (part := _IN_TAG.match(text, at)):
            start, at = part.span(1)
            if text[start] in "\"'":
                self.strings.append((start, at))
                self.holes.append((start, at, LITERAL * (at - start)))
            elif text.startswith(("//", "/*"), start):
                self.comment(start, at)
            elif text[start] == "{":
                at = self.code(at, depth + 1)
            elif text[start] == "<":
                is_value = text[start - 1] == "="
                at = self._try_value(start, depth) if is_value else self._type_arguments(at)
            else:
                del opened[len(opened) - (text[start] == "/") :]
                return at
        return None

    def _try_value(self, start: int, depth: int) -> int | None:
        return self._element(start, depth + 1) if depth < MAX_NESTING else None

    def _type_arguments(self, at: int) -> int | None:
        """The end of those in `<List<Row> rows={rows} />`."""
        angles = 1
        for match in re.compile(rf"{_COMMENT}|{_STRING}|`[^`]*`|=>|[<>]", re.DOTALL).finditer(self.text, at):
            if match[0][0] == "/":
                self.comment(*match.span())
            elif match[0][0] in "\"'`":
                self.strings.append(match.span())
                self.holes.append((*match.span(), LITERAL * len(match[0])))
            elif not (angles := angles + {"<": 1, ">": -1}.get(match[0], 0)):
                return match.end()
        return None


def tokens(source: Source) -> Tokens:
    """Raises `Unmeasurable` for source that is plainly broken."""
    return checked(source, source.once(_read))


def _read(source: Source) -> Tokens:
    text = source.text
    lexer = _Lexer(text, source.language.grammar or "")
    lexer.code(lexer.comment(0, len(text.partition("\n")[0])) if text.startswith("#!") else 0)
    code = overwritten(text, lexer.holes)
    return Tokens(lexer.comments, lexer.strings, code, fault(code, lexer.unended, brackets=True))
