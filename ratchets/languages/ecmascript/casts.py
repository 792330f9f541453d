"""Type assertions. The lexer says where one may be, and only the code around those places is parsed."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.languages import masks
from ratchets.languages.base import outside, span
from ratchets.languages.ecmascript import lexer, syntax
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_AS = re.compile(r"as(?<![\w$#]as)(?![\w$])(?!\s*(?:[=:,;?)\]}>]|const\b|unknown\s*(?:[,;)\]}]|as\b)))")
_ANGLE = re.compile(lexer.ANGLE + r"(?!=)")
_CLAUSE = re.compile(
    r"port(?<![\w$.]..port)(?<=import|export)\b\s*(?:type\b\s*)?(?:[\w$]+\s*,\s*)?"
    r'(?:\{[\w$\s,"]*\}|\*\s*as\b|as\s+namespace\b)'
)
_LAST_TOKEN = re.compile(r"(?:(?:\.\.\.|[.#])?[\w$]+|\S)\Z")
_DECLARATION = re.compile(r"\n(?=(?:export|import|const|let|var|function|class|interface|type|async|declare) +[\w${*])")
_BRACE = re.compile(r"[{}]")
_CHECKED = re.compile(r"[(\s]*(?:const|unknown)[)\s]*")
_LONG_LINE, _LOOK_BACK = 2000, 200


def find(source: Source) -> list[Span]:
    grammar, text = source.language.grammar, source.text
    if grammar == "javascript" or not (_AS.search(text) or (grammar == "typescript" and _ANGLE.search(text))):
        return []
    code = lexer.tokens(source).code
    places = candidates(code, angles=grammar == "typescript")
    if not places:
        return []
    holes = [(start, end, " " * (end - start)) for start, end in _irrelevant(code, places)]
    found = _read(source, masks.overwritten(text, holes), masks.overwritten(code, holes), places)
    return _spans(found, code) if not found.errors else in_whole_file(source, places)


def in_whole_file(source: Source, places: list[int]) -> list[Span]:
    """The result with no shortcut. Raises `Unmeasurable` where an error may have swallowed a cast."""
    code = lexer.tokens(source).code
    found = _read(source, source.text, code, places)
    syntax.remark(source, found)
    if found.errors and not source.lenient:
        read = {span(_operator(node))[0] for node in found.wanted}
        unread = {(at, at) for at in places if at not in read}
        if lost := unread - set(outside(unread, map(_reach, found.errors))):
            cause = "a cast may be lost in a syntax error; fix the code, or exclude the file if it is valid"
            raise Unmeasurable(cause, source.position(min(lost)[0])[0])
    return _spans(found, code)


def candidates(code: str, angles: bool) -> list[int]:
    """The offset of the `as` or `<` of every cast, and of a few things that look like one."""
    words = [match.span() for match in _AS.finditer(code)]
    places = [start for start, _ in outside(words, (m.span() for m in _CLAUSE.finditer(code)))] if words else []
    if angles:
        places += [match.start() for match in _ANGLE.finditer(code) if _may_open_cast(code, match.start())]
    return sorted(places)


def _may_open_cast(code: str, start: int) -> bool:
    before = code[max(start - _LOOK_BACK, 0) : start]
    stripped = before.rstrip()
    last = match[0].removeprefix("...") if (match := _LAST_TOKEN.search(stripped, len(stripped) - 14)) else ""
    ends_operand = last[-1:].isalnum() or last[-1:] in ("_", "$", "]", masks.LITERAL)
    if ends_operand and last not in lexer.OPERATOR_WORDS and "\n" not in before[len(stripped) :]:
        return False
    if (last == ")" and code[start + 1 : start + 2] == " " and ">" not in code[start : start + _LOOK_BACK]) or (
        before.endswith("<") and not before[:-1].rstrip().endswith("<") and code[start + 1 : start + 2] == " "
    ):
        return False
    after = syntax.after_signature(code, start)
    if after == ":":  # `a ? <T>(b) : c` is a cast. After a statement or a member, it is a call signature.
        return not (ends_operand and last not in lexer.OPERATOR_WORDS) and last not in (";", "{", "}")
    return after != "=>"


def _irrelevant(code: str, places: list[int]) -> Iterator[Span]:
    """The top-level declarations that hold none of the places, and the insides of such braces in the others."""
    starts, counted_to, depth = [0], 0, 0
    for declaration in _DECLARATION.finditer(code):
        depth += code.count("{", counted_to, declaration.end()) - code.count("}", counted_to, declaration.end())
        counted_to = declaration.end()
        if not depth:
            starts.append(counted_to)
    for start, end in pairwise([*starts, len(code) + 1]):
        if bisect_left(places, start) == bisect_left(places, end):
            yield start, end - 1
            continue
        opened: list[int] = []
        hollow: list[Span] = []
        for brace in _BRACE.finditer(code, start, end):
            if brace[0] == "{":
                opened.append(brace.end())
            elif opened and bisect_left(places, first := opened.pop()) == bisect_left(places, brace.start()):
                while hollow and hollow[-1][0] > first:
                    hollow.pop()
                hollow.append((first, brace.start()))
        yield from hollow


def _read(source: Source, text: str, code: str, places: list[int]) -> syntax.Syntax:
    if len(text) > _LONG_LINE * (text.count("\n") + 1) or len(places) > _LONG_LINE:
        # The scanner takes as long to give a node's position as its line is long.
        breaks = [(at + 2, at + 3, "\n") for at in places if text.startswith("as ", at)]
        text = masks.overwritten(text, breaks)
    kinds = ("as_expression", "type_assertion") if source.language.grammar == "typescript" else ("as_expression",)
    return syntax.read(source, text, code, *kinds)


def _operator(cast: SgNode) -> SgNode:
    """The `as`, or the `<T>`."""
    return next(child for child in cast.children() if child.kind() in ("as", "type_arguments"))


def _reach(error: SgNode) -> Span:
    """The parser may have skipped the type, or the operand, and so left the `as` just outside."""
    before, after = error.prev() or error, error.next() or error
    return span(before if before.is_leaf() else error)[0], span(after if after.is_leaf() else error)[1]


def _spans(found: syntax.Syntax, code: str) -> list[Span]:
    spans = []
    for node in found.wanted:
        (start, end), (first, last) = span(node), span(_operator(node))
        target = (last, end) if node.kind() == "as_expression" else (first + 1, last - 1)
        if not _CHECKED.fullmatch(code, *target):
            spans.append((start, end))
    return sorted(spans)
