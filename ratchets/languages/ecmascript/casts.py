"""Type assertions. The lexer says where one may be, and the grammar is asked about as little text as settles it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages import masks
from ratchets.languages.base import outside, span
from ratchets.languages.ecmascript import lexer, syntax
from ratchets.languages.ecmascript.excerpts import Excerpts, Token
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_AS = re.compile(r"as(?<![\w$#.]as)(?![\w$])(?!\s*+(?:[=:,;?)\]}>.]|const\b|unknown\s*+(?:[,;)\]}]|as\b)))")
_DECLARES = r"\(\s*+(?:\)|\.\.\.|[\w$]++\??:)"
"""Brackets that can hold parameters, and no expression."""
_ANGLE = re.compile(rf"{lexer.ANGLE}(?<!<<)(?![=<]|\s*+[\w$]++(?:,|>{_DECLARES}))")
_CLAUSE = re.compile(
    r"port(?<![\w$.]..port)(?<=import|export)\b\s*+(?:type\b\s*+)?(?:[\w$]++\s*+,\s*+)?"
    r'(?:\{[\w$\s,"]*+\}|\*\s*as\b|as\s+namespace\b)'
)
_MAPPED_TYPE = re.compile(r"\[\s*+[\w$]++\s++in\b")
_INNER_DOT = re.compile(r"\.(?<=[\w$]\.)(?=[\w$]+\.[\w$])")
_CHECKED = re.compile(r"[(\s]*(?:const|unknown)[)\s]*")
_KINDS = {"typescript": ("as_expression", "type_assertion"), "tsx": ("as_expression",)}
_BEFORE_AS = frozenset('_$)]}"!>+-')
_BEFORE_OPERAND = frozenset("(,=:[?&|*/%^~+-.") | {"await", "case", "else", "instanceof", "typeof", "yield"}
_IN_TYPES = frozenset(("<", ">", ",", ".", "|", "&", "?", ":", "=", "-"))
_LONGEST_TYPE = 500


class _Cast(NamedTuple):
    start: int
    end: int
    operator_start: int
    """Of the `as`, or of the `<T>`."""
    operator_end: int


def find(source: Source) -> list[Span]:
    grammar, text = source.language.grammar, source.text
    if grammar not in _KINDS or not (_AS.search(text) or (grammar == "typescript" and _ANGLE.search(text))):
        return []
    excerpts = Excerpts(lexer.tokens(source).code)
    places = dict.fromkeys(_keywords(excerpts.code), True) | dict(_angles(excerpts) if grammar == "typescript" else ())
    casts: dict[int, _Cast] = {}
    for at in sorted(places):
        if places[at] and at not in casts:
            casts |= {cast.operator_start: cast for cast in _in_excerpt(excerpts, at)}
    if unsettled := [at for at in places if at not in casts]:
        casts = _in_file(source, unsettled) | casts
    return _unchecked(excerpts.code, (casts[at] for at in places if at in casts))


def without_shortcuts(source: Source) -> list[Span]:
    """What `find` gives, from a parse of the whole file."""
    return _unchecked(lexer.tokens(source).code, _in_file(source, []).values())


def _keywords(code: str) -> Iterator[int]:
    """Each `as` that follows an operand on its line, outside imports, exports and the keys of mapped types."""
    words = [match.span() for match in _AS.finditer(code)]
    if not words:
        return
    holes = [match.span() for match in _CLAUSE.finditer(code)]
    for key in _MAPPED_TYPE.finditer(code):
        end = masks.closed_at(code, key.start())
        is_value = "?" in code[key.start() : end] and "extends" not in code[key.start() : end]
        if not is_value and re.compile(r"\s*[-+?:;}]").match(code, end):
            holes.append((key.start(), end))
    for start, _ in outside(words, holes):
        at = start
        while at and code[at - 1] != "\n" and code[at - 1].isspace():
            at -= 1
        ends_operand = at and (code[at - 1].isalnum() or code[at - 1] in _BEFORE_AS)
        if ends_operand and not code.endswith(("=>", " return", " await"), 0, at):
            yield start


def _angles(excerpts: Excerpts) -> Iterator[tuple[int, bool]]:
    """Each `<` that may open a cast, and whether it surely stands where an expression starts."""
    code = excerpts.code
    for match in _ANGLE.finditer(code):
        at = match.start()
        last = excerpts.previous(at)
        if last.shape == ")":
            opener = excerpts.opened_at(last.start)
            may_start = lexer.CONDITION.search(code, max(opener - 20, 0), opener) is not None
        else:
            ends_operand = last.shape in ("_", "``", "]", "new", "function", "class") or code.endswith("?.", 0, at)
            may_start = not ends_operand
        if not may_start and "\n" not in code[last.end : at]:
            continue
        bracket = syntax.parameters_after(code, at)
        follower = syntax.after_parameters(code, bracket)
        declares = bracket and re.compile(_DECLARES).match(code, bracket)
        if declares or follower in ("=>", "{") or (follower and not (may_start and excerpts.in_condition(at))):
            continue
        if _closes(excerpts, at):
            sure = last.shape in _BEFORE_OPERAND or code.endswith("=>", 0, last.end) or last.shape == "return"
            # After a comma or a keyword, `<T>(x)` may also be a member of a type.
            yield at, sure and not follower and not (bracket and (last.shape == "," or last.shape.isalpha()))


def _closes(excerpts: Excerpts, at: int) -> bool:
    """Whether a type and a `>` can follow the `<`."""
    angles = 0
    for shape, start, _ in islice(excerpts.tokens(at), _LONGEST_TYPE):
        if (len(shape) == 1 and shape not in _IN_TYPES and shape != "_") or excerpts.code.startswith("&&", start):
            return False
        angles += (shape == "<") - (shape == ">" and excerpts.code[start - 1] != "=")
        if not angles:
            return True
    return next(islice(excerpts.tokens(at), _LONGEST_TYPE, None), None) is not None


def _in_excerpt(excerpts: Excerpts, at: int) -> Iterator[_Cast]:
    operand = excerpts.before(at) if excerpts.code[at] == "a" else []
    if operand is None:
        return
    tokens = operand + excerpts.after(at)
    for indexes in _in_shape(_spelled(tokens)):
        start, end, first, last = (tokens[index] for index in indexes)
        yield _Cast(start.start, end.end, first.start, last.end)


def _spelled(tokens: list[Token]) -> tuple[str, ...]:
    """One word for each token. What the grammar misreads beside a cast gets a stand-in that binds alike."""
    shapes = ["", "", *(token.shape for token in tokens), ""]
    words: list[str] = []
    for index, token in enumerate(tokens):
        earlier, last, shape, following = shapes[index : index + 4]
        if shape in ("import", "of") or last == "import" or (earlier == "import" and shape == "."):
            shape = "_"
        if shape.isalpha() and following == "as" and (shape != "as" or not words):
            shape = "_"
        elif shape == "!" and last in ("_", "(_)", "[_]") and following != "=":
            shape = "[_]"
        touches = index + 1 < len(tokens) and token.end == tokens[index + 1].start
        words.append("void " if shape == "await" else shape if touches else f"{shape} ")
    return tuple(words)


@lru_cache(maxsize=4096)
def _in_shape(words: tuple[str, ...]) -> list[list[int]]:
    """For each cast, the indexes of its first and last words, and of its operator's."""
    lead = "_="
    owners = [0] * len(lead) + [index for index, word in enumerate(words) for _ in word]
    found = syntax.parsed(lead + "".join(words), "typescript", _KINDS["typescript"])
    casts = () if found.errors else map(_cast, found.wanted)
    return [[owners[offset - index % 2] for index, offset in enumerate(cast)] for cast in casts]


def _in_file(source: Source, places: list[int]) -> dict[int, _Cast]:
    """Raises `Unmeasurable` where an error may have swallowed a cast at one of the places."""
    code, grammar = lexer.tokens(source).code, source.language.grammar or ""
    # The grammar ends `x as A.B.C` after the `B`, without an error.
    text = masks.overwritten(source.text, ((*dot.span(), "_") for dot in _INNER_DOT.finditer(code)))
    found = syntax.repaired(text, code, grammar, _KINDS[grammar])
    syntax.remark(source, found)
    casts = {cast.operator_start: cast for cast in map(_cast, found.wanted)}
    if found.errors and not source.lenient:
        unread = {(at, at) for at in places if at not in casts}
        harmless = outside((place for place in unread if code[place[0]] == "<"), map(span, found.errors))
        names = found.root.find_all(regex="^as$", any=[{"kind": "identifier"}, {"kind": "property_identifier"}])
        if lost := unread - set(harmless) - {(span(name)[0],) * 2 for name in names if _is_sound(name)}:
            cause = "a cast may be lost in a syntax error; fix the code, or exclude the file if it is valid"
            raise Unmeasurable(cause, source.position(min(lost)[0])[0])
    return casts


def _is_sound(node: SgNode) -> bool:
    parent = node.parent() or node
    return (parent.parent() or parent).find(kind="ERROR") is None


def _cast(node: SgNode) -> _Cast:
    operator = next(child for child in node.children() if child.kind() in ("as", "type_arguments"))
    return _Cast(*span(node), *span(operator))


def _unchecked(code: str, casts: Iterable[_Cast]) -> list[Span]:
    return sorted(
        (start, end)
        for start, end, first, last in casts
        if not _CHECKED.fullmatch(code, *((last, end) if code[first] == "a" else (first + 1, last - 1)))
    )
