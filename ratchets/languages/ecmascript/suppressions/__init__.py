"""The suppression comments of JavaScript's and TypeScript's tools."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import CLOSE, FILE, NEXT, OPEN, Comment, Directive, Form, Forms, names
from ratchets.languages.ecmascript.suppressions import coverage, eslint, nodes

_BIOME_EXTENTS = {"": NEXT, "-all": FILE, "-start": OPEN, "-end": CLOSE}
_BIOME = r"(?m)^(?:[^\S\n]|[/*])*+biome-ignore(-all|-start|-end|)(?:\s++|(?=lint|format|assist|syntax))([^:\n]+)"
_BIOME_REASON = r":[^\S\n]*+(?!\*/)\S"
_DASH_IGNORE = "-ignore"
_LAST_LINE = r"(?:\A//+\s*|(?:\A(?=/\*)|\n)[^\S\n]*+[/*]*+[^\S\n]*+)"
"""What stands before the words of a line comment, or before those on the last line of a block comment."""


def _typescript(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("ts", (match[1],), NEXT)


def _nocheck(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.leading:
        yield Directive("ts", (), FILE, detail="`@ts-nocheck` turns the type checker off for the file")


def _biome(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """A closer ends only what it names. A lint rule is silenced on the next line, and the formatter for a node."""
    extent = _BIOME_EXTENTS[match[1]]
    if extent == FILE and not comment.leading:
        return
    for name in names(re.sub(r"\([^()]*\)", "", match[2])):
        if re.fullmatch(r"lint(?:/\w+)?", name) and name != "lint/plugin":
            yield Directive("biome", (), extent, detail=f"`{name}` is a whole group of rules", pair=name)
        elif name == "format" and extent == NEXT:
            yield Directive("biome", (name,), extent, reach=nodes.formatted)
        else:
            yield Directive("biome", (name,), extent, pair=name)


def _prettier(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("prettier", ("ignore",), comment.extent, reach=nodes.formatted)


FORMS = Forms(
    *eslint.FORMS,
    Form("@ts-", rf"{_LAST_LINE}@ts-(ignore|expect-error)[^\n]*\Z", _typescript),
    Form("@ts-", r"(?i)\A///?\s*@ts-nocheck(?![a-z-])", _nocheck),
    Form("ignore", _BIOME + _BIOME_REASON, _biome, hint=_DASH_IGNORE),
    Form("ignore", r"\A/[/*]\s*prettier-ignore\s*(?:\*/)?\Z", _prettier, hint=_DASH_IGNORE),
    *coverage.FORMS,
)
