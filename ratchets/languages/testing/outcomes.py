"""Conditions and assertions whose outcome is plain from their text."""

import operator
import re
from collections.abc import Callable

from ratchets.languages.testing.code import Code
from ratchets.sites import Span

_MAX_NESTING = 10

_FIRST_VARIABLE = re.compile(
    r"\s*+(?:(?:not|await)\s++|!)?(?!(?:[Tt]rue|[Ff]alse|None|null|undefined|not|lambda)\b)([^\W\d][\w$]*+)(?!\")"
)
_MAY_BE_SETTLED = re.compile(r"or\b|and\b|\|\||&&|>|object|OrEqual")

_OR, _AND = r"\bor\b|\|\|", r"\band\b|&&"
_NOT = re.compile(r"not\b|!")
_COMPARISON = r"[=!]==?|[<>]=?|\bis\b(?:\s+not\b)?"
_OTHER_OPERATORS = r"\bif\b|\?|=>"
_VARIABLE = re.compile(r"(?<![\w.])(?!(?:[Tt]rue|[Ff]alse|None|null|undefined|not|and|or|in|is)\b)(?!\d)[\w$]")
_FALSY = re.compile(r"[Ff]alse|None|null|undefined|0|0\.0|\"\"|\(\)")
_TRUTHY = re.compile(r"[Tt]rue|-?[1-9][\d.]*|\.\.\.|[rbfRBF]{0,2}\"{3,}|lambda\b.*|isinstance\(.*,\s*object\)")
_LENGTH = re.compile(r"len\([^()]*\)|[\w$.]+\.(?:length|size)")
_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d+)?")
_ORDERINGS: dict[str, Callable[[float, float], bool]] = {
    "==": operator.eq,
    "===": operator.eq,
    "is": operator.eq,
    "!=": operator.ne,
    "!==": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

_WANTS_TRUE = frozenset(("", "ok", "true", "istrue", "isok", "truthy"))
_WANTS_FALSE = frozenset(("false", "isfalse", "notok", "isnotok", "falsy"))
_OF_ONE_VALUE = frozenset(("isnone", "isnotnone", "isnull", "isnotnull", "isdefined", "exists", "iferror"))
_WANTS_SAME = re.compile(r"(?:deep|strict|almost|list|dict|set|tuple|count|sequence|greater|less)*(?:equals?|same)|is")
_OF_TWO_VALUES = re.compile(r"(?:is)?not(?:deep|strict|almost)*(?:equals?|same|in)?|in|greater|less")


def plainly_depends(code: Code, start: int, end: int) -> bool:
    """A quick test that most assertions pass: it starts with a variable, has it once, and has no `or` or its like."""
    first = _FIRST_VARIABLE.match(code.mask, start, end)
    if first is None:
        return False
    rest = code.mask[first.end() : end]
    return first[1] not in rest and not _MAY_BE_SETTLED.search(rest)


def is_constant(code: Code, part: Span) -> bool:
    """Whether it is made of literals alone."""
    return _VARIABLE.search(code.mask, *part) is None


def is_same(code: Code, left: Span, right: Span) -> bool:
    """Two calls may give different values, so they are never the same."""
    return "(" not in code.masked(left) and code.written(left).split() == code.written(right).split()


def is_length(code: Code, part: Span) -> bool:
    return _LENGTH.fullmatch(code.mask, *part) is not None


def always_holds(code: Code, condition: Span) -> bool:
    """Whether asserting it tests nothing. Asserting `False` does: it fails wherever it is reached."""
    if plainly_depends(code, *condition):
        return False
    outcome = truth(code, condition)
    return is_constant(code, condition) if outcome is None else outcome


def cannot_fail(code: Code, method: str, arguments: list[Span]) -> bool:
    """For a method of unittest, of node's `assert` and their like, such as `assertEqual` or `strictEqual`."""
    if not arguments:
        return False
    method = method.lower().removeprefix("assert").replace("_", "")
    if method in _WANTS_TRUE:
        return always_holds(code, arguments[0])
    if method in _WANTS_FALSE:
        return truth(code, arguments[0]) is False
    if method in _OF_ONE_VALUE:
        return is_constant(code, arguments[0])
    return len(arguments) > 1 and _compares_nothing(code, method, arguments[0], arguments[1])


def _compares_nothing(code: Code, method: str, left: Span, right: Span) -> bool:
    if is_constant(code, (left[0], right[1])):
        return bool(_WANTS_SAME.fullmatch(method) or _OF_TWO_VALUES.fullmatch(method))
    if method == "greaterequal" and code.masked(right) == "0":
        return is_length(code, left)
    if method == "isinstance":
        return code.masked(right) == "object"
    return is_same(code, left, right) and _WANTS_SAME.fullmatch(method) is not None


def truth(code: Code, condition: Span, depth: int = 0) -> bool | None:
    """Whether a condition is always true or always false. `None` where that depends on something."""
    start, end = code.trimmed(*condition)
    if depth > _MAX_NESTING or start == end:
        return None
    masked = code.mask[start:end]
    if "or" in masked or "||" in masked or "and" in masked or "&&" in masked:
        if code.find(_OTHER_OPERATORS, start, end)[0] < end:
            return None
        for separator, decisive in ((_OR, True), (_AND, False)):
            operands = code.split(separator, start, end)
            if len(operands) > 1:
                return _truth_of_chain(code, operands, decisive, depth)
    return _truth_of_operand(code, start, end, depth)


def _truth_of_chain(code: Code, operands: list[Span], decisive: bool, depth: int) -> bool | None:
    """One true operand decides an `or`, and one false operand an `and`. So does an operand beside its negation."""
    outcomes = {truth(code, operand, depth + 1) for operand in operands}
    texts = {code.written(operand) for operand in operands}
    if decisive in outcomes or any(f"not {text}" in texts or f"!{text}" in texts for text in texts):
        return decisive
    return None if None in outcomes else not decisive


def _truth_of_operand(code: Code, start: int, end: int, depth: int) -> bool | None:
    if negation := _NOT.match(code.mask, start, end):
        outcome = truth(code, (negation.end(), end), depth + 1)
        return None if outcome is None else not outcome
    sign = code.find(_COMPARISON, start, end)
    if sign[0] < end:
        return _truth_of_comparison(code, code.trimmed(start, sign[0]), code.masked(sign), code.trimmed(sign[1], end))
    if _FALSY.fullmatch(code.mask, start, end):
        return False
    if _TRUTHY.fullmatch(code.mask, start, end):
        return True
    return _truth_of_brackets(code, start, end, depth) if code.is_bracketed((start, end), "([{") else None


def _truth_of_brackets(code: Code, start: int, end: int, depth: int) -> bool | None:
    """A tuple, a list or a table with something in it is true, and so is a generator."""
    is_round = code.mask[start] == "("
    if code.find(r"\bfor\b", start + 1, end - 1)[0] < end - 1:
        return True if is_round else None
    if is_round and code.find(",", start + 1, end - 1)[0] == end - 1:
        return truth(code, (start + 1, end - 1), depth + 1)
    items = code.items((start, end))
    return True if any(code.mask[item] not in "*." for item, _ in items) else None


def _truth_of_comparison(code: Code, left: Span, sign: str, right: Span) -> bool | None:
    compare = _ORDERINGS.get(sign)
    if compare is None:
        return None
    if is_same(code, left, right):
        return compare(0, 0) or None  # `x != x` is a test for NaN.
    if not _NUMBER.fullmatch(code.mask, *right):
        return None
    if _NUMBER.fullmatch(code.mask, *left):
        return compare(float(code.masked(left)), float(code.masked(right)))
    return True if (sign, code.masked(right)) in ((">=", "0"), (">", "-1")) and is_length(code, left) else None
