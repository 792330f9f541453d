"""Whether an operand or an operator comes next, which tells a regex from a division and an element from a `<`."""

import re

from ratchets.languages.masks import Scan

OPERATOR_WORDS = frozenset(
    ("await", "case", "default", "delete", "do", "else", "in", "instanceof", "new", "of", "return", "throw", "typeof")
) | {"void", "yield"}
"""The words that an operand follows."""

CONDITION = re.compile(r"(?<![\w$.#])(?:if|while|with|for|for\s+await)\s*\Z")
"""What stands before the round brackets that a statement follows."""

_ALSO_NAMES = ("of", "await", "yield", "void")
"""Operator words that may be a variable or a type."""
_BEFORE_PREFIX = (" ", "(", "&", "|", "=", ",", "?", ":", "!")
_LAST_WORD = re.compile(r"(?:\.\.\.|[.#])?[\w$]+\Z")
_LONGEST_WORD, _LONGEST_CONDITION = 14, 300
_DEPTH_BACKWARDS = {")": 1, "(": -1}


def is_expected(scan: Scan, start: int) -> bool | None:
    """Whether an operand starts here, and not an operator. `None` where the token before does not settle it."""
    text = scan.text
    end = _end_of_code_before(scan, start)
    last = text[end - 1] if end else ";"
    if last in "(,=:[{;?&|*%^~<" or text.endswith(("=>", "..."), 0, end):
        return True
    if last in "+-!":
        return _follows_prefix(text, end, start)
    word = _word_before(text, end)
    if word in OPERATOR_WORDS:
        return None if word in _ALSO_NAMES else True
    if last in "}>/" or "\n" in text[end:start]:  # A line break may have ended a statement.
        return None
    return _closes_condition(scan, end) if last == ")" else False


def is_likely(scan: Scan, start: int) -> bool:
    """A guess where `is_expected` gives none, for a file that is too large to parse. Nobody divides a block."""
    text = scan.text
    end = _end_of_code_before(scan, start)
    if text.endswith(("++", "--"), 0, end):
        return False
    return text[end - 1] in "}>+-!" or _word_before(text, end) in _ALSO_NAMES


def _end_of_code_before(scan: Scan, at: int) -> int:
    comments = scan.comments
    index = len(comments) - 1
    while at:
        if index >= 0 and comments[index][1] >= at:
            at = comments[index][0]
            index -= 1
        elif scan.text[at - 1].isspace():
            at -= 1
        else:
            break
    return at


def _word_before(text: str, end: int) -> str:
    """A property keeps its dot, so that it is no keyword."""
    word = _LAST_WORD.search(text, max(end - _LONGEST_WORD, 0), end)
    return word[0].removeprefix("...") if word else ""


def _follows_prefix(text: str, end: int, start: int) -> bool | None:
    """The `+`, `-` or `!` before `end` may also close an operand: `i++`, `size!`."""
    is_prefix = text[end - 2 : end - 1] in _BEFORE_PREFIX and (text[end - 1] != "!" or end == start)
    return True if is_prefix else None


def _closes_condition(scan: Scan, end: int) -> bool | None:
    """Whether the bracket before `end` is that of `if (...)` or a loop."""
    opener = _opening_bracket(scan, end)
    if opener is None:
        return None
    before = scan.text[max(opener - 2 * _LONGEST_WORD, 0) : opener]
    if before.rstrip().endswith("*/"):
        return None
    return CONDITION.search(before) is not None


def _opening_bracket(scan: Scan, end: int) -> int | None:
    """Of the round bracket before `end`. `None` if it is far away."""
    holes = scan.holes
    index = len(holes) - 1
    at, depth = end, 0
    while at > max(end - _LONGEST_CONDITION, 0):
        while index >= 0 and holes[index][0] >= at:
            index -= 1
        if index >= 0 and holes[index][1] >= at:
            at = holes[index][0]
            continue
        at -= 1
        depth += _DEPTH_BACKWARDS.get(scan.text[at], 0)
        if not depth:
            return at
    return None
