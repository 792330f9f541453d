"""Type assertions. The lexer says where one may be, and the grammar is asked about as little text as settles it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages import masks
from ratchets.languages.ecmascript import lexer, operands, syntax
from ratchets.languages.ecmascript.excerpts import Excerpts, Token
from ratchets.languages.masks import outside
from ratchets.languages.trees import span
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
_IN_TYPES = frozenset(("_", "<", ">", ",", ".", "|", "&", "?", ":", "=", "-"))
_LONGEST_TYPE = 500


class _Cast(NamedTuple):
    start: int
    end: int
    operator_start: int
    """Of the `as`, or of the `<T>`."""
    operator_end: int


def find(source: Source) -> list[Span]:
    return [(cast.start, cast.end) for cast in source.once(_read)]


def operators(source: Source) -> dict[Span, int]:
    """For each cast, the offset of its `as`, or of its `<T>`."""
    return {(cast.start, cast.end): cast.operator_start for cast in source.once(_read)}


def without_shortcuts(source: Source) -> list[Span]:
    """What `find` gives, from a parse of the whole file."""
    casts = _unchecked(lexer.tokens(source).code, _in_file(source, []).values())
    return [(cast.start, cast.end) for cast in casts]


def _read(source: Source) -> list[_Cast]:
    if not _may_hold_one(source):
        return []
    excerpts = Excerpts(lexer.tokens(source).code)
    is_sure = dict.fromkeys(_keywords(excerpts.code), True)
    if source.language.grammar == "typescript":
        is_sure.update(_angles(excerpts))
    casts = _in_excerpts(excerpts, [at for at in sorted(is_sure) if is_sure[at]])
    unsettled = [at for at in is_sure if at not in casts]
    if unsettled:
        parsed = _in_statements(source, sorted(unsettled))
        casts = (_in_file(source, unsettled) if parsed is None else parsed) | casts
    return _unchecked(excerpts.code, [casts[at] for at in is_sure if at in casts])


def _may_hold_one(source: Source) -> bool:
    grammar = source.language.grammar
    if grammar not in _KINDS:
        return False
    return bool(_AS.search(source.text) or (grammar == "typescript" and _ANGLE.search(source.text)))


def _keywords(code: str) -> list[int]:
    """Each `as` that follows an operand on its line, outside imports, exports and the keys of mapped types."""
    words = [match.span() for match in _AS.finditer(code)]
    if not words:
        return []
    holes = [match.span() for match in _CLAUSE.finditer(code)]
    holes.extend(_mapped_keys(code))
    return [start for start, _ in outside(words, holes) if _follows_operand(code, start)]


def _mapped_keys(code: str) -> Iterator[Span]:
    """The brackets of `{ [K in Keys as Name]: T }`."""
    for key in _MAPPED_TYPE.finditer(code):
        end = masks.closed_at(code, key.start())
        inside = code[key.start() : end]
        is_value = "?" in inside and "extends" not in inside
        if not is_value and re.compile(r"\s*[-+?:;}]").match(code, end):
            yield key.start(), end


def _follows_operand(code: str, at: int) -> bool:
    while at and code[at - 1] != "\n" and code[at - 1].isspace():
        at -= 1
    if not at or code.endswith(("=>", " return", " await"), 0, at):
        return False
    return code[at - 1].isalnum() or code[at - 1] in _BEFORE_AS


def _angles(excerpts: Excerpts) -> Iterator[tuple[int, bool]]:
    """Each `<` that may open a cast, and whether it surely stands where an expression starts."""
    code = excerpts.code
    for match in _ANGLE.finditer(code):
        at = match.start()
        last = excerpts.previous(at)
        may_start = _may_start_expression(excerpts, last, at)
        if not may_start and "\n" not in code[last.end : at]:
            continue
        bracket = syntax.parameters_after(code, at)
        follower = syntax.after_parameters(code, bracket)
        if _is_signature(code, bracket, follower):
            continue
        if follower and not (may_start and excerpts.in_condition(at)):
            continue
        if _closes(excerpts, at):
            yield at, not follower and _surely_starts_expression(code, last, bool(bracket))


def _may_start_expression(excerpts: Excerpts, last: Token, at: int) -> bool:
    code = excerpts.code
    if last.shape == ")":
        opener = excerpts.opened_at(last.start)
        return operands.CONDITION.search(code, max(opener - 20, 0), opener) is not None
    return last.shape not in ("_", "``", "]", "new", "function", "class") and not code.endswith("?.", 0, at)


def _is_signature(code: str, bracket: int, follower: str) -> bool:
    """Whether the brackets after `<T>` hold parameters, or a function's body follows them."""
    return follower in ("=>", "{") or bool(bracket and re.compile(_DECLARES).match(code, bracket))


def _surely_starts_expression(code: str, last: Token, has_brackets: bool) -> bool:
    if has_brackets and (last.shape == "," or last.shape.isalpha()):
        return False  # After a comma or a keyword, `<T>(x)` may also be a member of a type.
    return last.shape in _BEFORE_OPERAND or last.shape == "return" or code.endswith("=>", 0, last.end)


def _closes(excerpts: Excerpts, at: int) -> bool:
    """Whether a type and a `>` can follow the `<`. A very long one is taken to close."""
    angles = 0
    for count, (shape, start, _) in enumerate(excerpts.tokens(at)):
        if count == _LONGEST_TYPE:
            return True
        if (len(shape) == 1 and shape not in _IN_TYPES) or excerpts.code.startswith("&&", start):
            return False
        if shape == "<":
            angles += 1
        elif shape == ">" and excerpts.code[start - 1] != "=":
            angles -= 1
        if not angles:
            return True
    return False


def _in_excerpts(excerpts: Excerpts, places: list[int]) -> dict[int, _Cast]:
    casts: dict[int, _Cast] = {}
    for at in places:
        if at not in casts:
            casts.update(_in_excerpt(excerpts, at))
    return casts


def _in_excerpt(excerpts: Excerpts, at: int) -> dict[int, _Cast]:
    """The casts in the expression around an operator, by the offset of their own."""
    operand = excerpts.before(at) if excerpts.code[at] == "a" else []
    if operand is None:
        return {}
    tokens = operand + excerpts.after(at)
    casts = {}
    for words in _in_shape(_spelled(tokens)):
        operator = tokens[words.operator_start].start
        casts[operator] = _Cast(
            tokens[words.start].start, tokens[words.end].end, operator, tokens[words.operator_end].end
        )
    return casts


def _spelled(tokens: list[Token]) -> tuple[str, ...]:
    """One word for each token, with a space after it unless the next token touches it."""
    shapes = ["", "", *(token.shape for token in tokens), ""]
    words: list[str] = []
    for index, token in enumerate(tokens):
        shape = _stand_in(*shapes[index : index + 4])
        touches = index + 1 < len(tokens) and token.end == tokens[index + 1].start
        if shape == "await":
            words.append("void ")
        else:
            words.append(shape if touches else f"{shape} ")
    return tuple(words)


def _stand_in(earlier: str, last: str, shape: str, following: str) -> str:
    """What the grammar misreads beside a cast gets a stand-in that binds alike."""
    if shape == "of" or "import" in (last, shape) or (earlier, shape) == ("import", "."):
        return "_"
    if following == "as" and shape.isalpha():
        is_operator = shape == "as" and last != ""
        return shape if is_operator else "_"
    return "[_]" if _is_non_null_mark(last, shape, following) else shape


def _is_non_null_mark(last: str, shape: str, following: str) -> bool:
    return shape == "!" and last in ("_", "(_)", "[_]") and following != "="


@lru_cache(maxsize=4096)
def _in_shape(words: tuple[str, ...]) -> list[_Cast]:
    """The casts, with the indexes of their first and last words in place of offsets."""
    lead = "_="
    found = syntax.parsed(lead + "".join(words), "typescript", _KINDS["typescript"])
    if found.errors:
        return []
    word_at = [0] * len(lead) + [index for index, word in enumerate(words) for _ in word]
    return [
        _Cast(word_at[cast.start], word_at[cast.end - 1], word_at[cast.operator_start], word_at[cast.operator_end - 1])
        for cast in map(_cast, found.wanted)
    ]


def _in_statements(source: Source, places: list[int]) -> dict[int, _Cast] | None:
    """The casts in the statements around the places. `None` if the grammar finds an error there."""
    from ratchets.languages.abridging import Offsets
    from ratchets.languages.runs import Runs

    code = lexer.tokens(source).code
    edits = Runs(code, places).cuts(0, len(code))
    found = _parsed(source, masks.overwritten(source.text, edits), masks.overwritten(code, edits))
    if found.errors:
        return None
    offsets = Offsets(edits)
    casts = {}
    for start, end, operator_start, operator_end in map(_cast, found.wanted):
        operator = offsets.start(operator_start)
        casts[operator] = _Cast(offsets.start(start), offsets.end(end), operator, offsets.end(operator_end))
    return casts


def _parsed(source: Source, text: str, code: str) -> syntax.Syntax:
    """The grammar ends `x as A.B.C` after the `B`, without an error, so it gets `x as A_B.C`."""
    grammar = source.language.grammar or ""
    joined = masks.overwritten(text, ((*dot.span(), "_") for dot in _INNER_DOT.finditer(code)))
    return syntax.repaired(joined, code, grammar, _KINDS[grammar])


def _in_file(source: Source, places: list[int]) -> dict[int, _Cast]:
    """Raises `Unmeasurable` where an error may have swallowed a cast at one of the places."""
    code = lexer.tokens(source).code
    found = _parsed(source, source.text, code)
    syntax.remark(source, found)
    casts = {cast.operator_start: cast for cast in map(_cast, found.wanted)}
    if found.errors and not source.lenient:
        unread = {at for at in places if at not in casts}
        lost = unread - _harmless(code, unread, found.root, found.errors)
        if lost:
            cause = "a cast may be lost in a syntax error; fix the code, or exclude the file if it is valid"
            raise Unmeasurable(cause, source.line_of(min(lost)))
    return casts


def _harmless(code: str, places: set[int], root: SgNode, errors: list[SgNode]) -> set[int]:
    """Where the tree shows that there is no cast: a `<` outside every error, or a name that is spelled `as`."""
    angles = outside([(at, at) for at in places if code[at] == "<"], map(span, errors))
    names = root.find_all(regex="^as$", any=[{"kind": "identifier"}, {"kind": "property_identifier"}])
    return {at for at, _ in angles} | {span(name)[0] for name in names if _is_sound(name)}


def _is_sound(node: SgNode) -> bool:
    parent = node.parent() or node
    return (parent.parent() or parent).find(kind="ERROR") is None


def _cast(node: SgNode) -> _Cast:
    operator = next(child for child in node.children() if child.kind() in ("as", "type_arguments"))
    return _Cast(*span(node), *span(operator))


def _unchecked(code: str, casts: Iterable[_Cast]) -> list[_Cast]:
    return sorted(cast for cast in casts if not _CHECKED.fullmatch(code, *_target(code, cast)))


def _target(code: str, cast: _Cast) -> Span:
    """The type: after the `as`, or between the angles."""
    if code[cast.operator_start] == "a":
        return cast.operator_end, cast.end
    return cast.operator_start + 1, cast.operator_end - 1
