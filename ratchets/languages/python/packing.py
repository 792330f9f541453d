"""Statements that share a line with an earlier one. Black and ruff leave none."""

import re

from ratchets.languages.masks import LITERAL

_NO_BRACKET = r"[^()\[\]{}]*+"
_SHALLOW = rf"[(\[{{]{_NO_BRACKET}(?:[(\[{{]{_NO_BRACKET}[)\]}}]{_NO_BRACKET})*+[)\]}}]"
_UP_TO_BRACKETS = re.compile(rf"({_NO_BRACKET})(?:{_SHALLOW}|(.)|\Z)")
"""Code, and then a pair of brackets with at most one more level in it, or else a single bracket."""
_AFTER_SEMICOLON = re.compile(r";[ \t]*+[^\s\\]")
_KEYWORD = r"(?:if|elif|else|for|while|try|except|finally|with|def|class|async)\b|case[ \t](?![ \t]*+[=:])"
_REST_OF_HEADER = r"(?:\blambda\b[^:\n]*+:|:=|\\\n|[^:\nl\\]++|[l\\])*+"
_AFTER_HEADER = re.compile(rf"(?m)\n(?<!\\\n)[ \t]*+(?:{_KEYWORD}){_REST_OF_HEADER}:[ \t]*+(?!\.\.\.[ \t]*+$)[^\s\\]")
"""A body on the line of its header. Formatters put a lone `...` there."""


def count(mask: str) -> int:
    code = "\n" + _outside_brackets(mask)
    return len(_AFTER_SEMICOLON.findall(code)) + len(_AFTER_HEADER.findall(code))


def _outside_brackets(mask: str) -> str:
    """With a literal for each pair of brackets, and so without the colons of slices, tables and parameters."""
    kept = []
    depth = 0
    for code, bracket in _UP_TO_BRACKETS.findall(mask):
        if not depth:
            kept.append(code)
        if bracket:
            depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
    return LITERAL.join(kept[:-1])  # The last is the empty match at the end.
