"""Statements that share a line with an earlier one. Prettier leaves none."""

import re

from ratchets.languages.masks import end_before
from ratchets.languages.packing import Joint, joints

_CONTINUES = r"(?:else|catch|finally|while|from|as|satisfies|in|of|instanceof|extends|implements)(?![\w$])"
"""After a `}`, these words start no statement."""
_BEFORE_TYPE = r"[=<,(|&\[?]|\.\.\.|\b(?:as|satisfies|extends|is|keyof|readonly)|\binterface\s[^{};]*"
"""No block starts after these, so a `;` in the braces divides the members of a type."""
_BEFORE_TYPE_OR_BLOCK = ":|=>"
_NAME = r'(?:(?:readonly|new|get|set)\s++)?(?:[\w$]++|"++|\[[^\[\]]*+\])?\??'
_PARAMETERS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_MEMBER = rf"{_NAME}\s*+(?::|<|{_PARAMETERS}\s*+:)"


def count(text: str, code: str) -> int:
    """`code` is the text's mask."""
    return sum(map(_starts_statement, joints(text, code)))


def _starts_statement(joint: Joint) -> bool:
    if not joint.is_semicolon:
        is_attribute = joint.brace_follows("=") or joint.brace_holds(re.escape("..."))
        return not is_attribute and not joint.is_followed_by(_CONTINUES)
    if _starts_line(joint) or joint.brace_follows(_BEFORE_TYPE):
        return False
    return not (joint.brace_follows(_BEFORE_TYPE_OR_BLOCK) and joint.is_followed_by(_MEMBER))


def _starts_line(joint: Joint) -> bool:
    """Code without semicolons still has one before a line that starts with a bracket."""
    end = end_before(joint.code, joint.at)
    return not end or "\n" in joint.code[end : joint.at]
