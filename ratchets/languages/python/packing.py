"""Statements that share a line with an earlier one. Black and ruff leave none."""

import re

from ratchets.languages.python.lexer import STRING

_BRACKET = re.compile(r"[()\[\]{}]")
_INNERMOST = re.compile(r"[(\[{][^()\[\]{}]*+[)\]}]")
_AFTER_SEMICOLON = re.compile(r";[ \t]*+[^\s\\]")
_KEYWORD = r"(?:if|elif|else|for|while|try|except|finally|with|def|class|async)\b|case[ \t](?![ \t]*+[=:])"
_REST_OF_HEADER = r"(?:\blambda\b[^:\n]*+:|:=|\\\n|[^:\n])*+"
_AFTER_HEADER = re.compile(rf"(?m)^(?<!\\\n)[ \t]*+(?:{_KEYWORD}){_REST_OF_HEADER}:[ \t]*+(?!\.\.\.[ \t]*+$)[^\s\\]")
"""A body on the line of its header. Formatters put a lone `...` there."""


def count(skeleton: str) -> int:
    flatter = _INNERMOST.sub(STRING, skeleton)  # Most brackets go in this one quick pass.
    code = _with_empty_brackets(flatter)
    return len(_AFTER_SEMICOLON.findall(code)) + len(_AFTER_HEADER.findall(code))


def _with_empty_brackets(skeleton: str) -> str:
    """That takes out the colons of slices, tables and parameters, and the line breaks between them."""
    kept = []
    depth = at = 0
    for bracket in _BRACKET.finditer(skeleton):
        if not depth:
            kept.append(skeleton[at : bracket.end()])
        depth = depth + 1 if bracket[0] in "([{" else max(depth - 1, 0)
        at = bracket.start() if bracket[0] in ")]}" else bracket.end()
    return "".join(kept) + skeleton[at:]
