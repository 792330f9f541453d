"""The suppressions of Python's tools. Where tools disagree, the reading that silences more wins."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ratchets.languages.directives import FILE, Comment, Directive, Forms
from ratchets.languages.python import docstrings
from ratchets.languages.python.lexer import Tokens
from ratchets.languages.python.suppressions import linters, ruleless, type_checkers

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_FORMS = Forms(*linters.FORMS, *type_checkers.FORMS, *ruleless.FORMS)
_WHOLE_LINE = r"# (?:mypy: |(?i:flake8[:=]\s*noqa)).*"
"""What flake8, and mypy's old parser, look for at the start of every line."""
_SKIP_FILE = r"isort: ?skip_file"
_ALONE = Comment(alone=True, indented=False, leading=False)


def find(source: Source, tokens: Callable[[Source], Tokens]) -> list[Directive]:
    """In order. `tokens` is asked only if the text may hold a directive."""
    text = source.text
    found = _FORMS.in_comments(source)
    if any(directive.tool == "pyrefly" for directive in found):
        found = _without_late_skips(source, found, tokens(source))
    elsewhere = list(_in_docstrings(source, tokens))
    if "no_type_check" in text:
        elsewhere.extend(type_checkers.no_type_checks(source, tokens(source)))
    if not elsewhere:
        return found
    return sorted(found + elsewhere, key=lambda directive: directive.start)


def _without_late_skips(source: Source, found: list[Directive], tokens: Tokens) -> list[Directive]:
    """pyrefly skips a file only if nothing but the module's docstring stands before the comment."""
    preamble = sorted(tokens.comments + list(islice(tokens.each_string(), 1)))
    code_start = 0
    for start, end in preamble:
        if source.text[code_start:start].strip() not in ("", "r", "R", "u", "U"):
            break
        code_start = end
    return [each for each in found if each.start < code_start or (each.tool, each.extent) != ("pyrefly", FILE)]


def _in_docstrings(source: Source, tokens: Callable[[Source], Tokens]) -> Iterator[Directive]:
    """Some tools search the lines of a file, and so obey a docstring too."""
    text = source.text
    if "skip_file" not in text and not _has_whole_lines_in_strings(source):
        return
    for docstring in docstrings.find(tokens(source)):
        if skip := re.compile(_SKIP_FILE).search(text, *docstring):
            yield Directive("isort", ("skip",), FILE, *skip.span())
        for line in re.compile(rf"(?m)^[ \t]*({_WHOLE_LINE})").finditer(text, *docstring):
            comment = line[1].removesuffix('"""').removesuffix("'''")
            for directive in _FORMS.read(comment, _ALONE):
                if directive.extent == FILE:
                    yield directive._replace(start=line.start(1), end=line.end(1))


def _has_whole_lines_in_strings(source: Source) -> bool:
    if source.once(_FORMS.words_in).isdisjoint(("mypy:", "flake8")):
        return False
    return any(not source.in_comment(match.start()) for match in re.finditer(_WHOLE_LINE, source.text))
