"""The comments that cannot name a rule: those of coverage, the formatters and isort."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import CLOSE, FILE, LINE, OPEN, Comment, Directive, Form
from ratchets.languages.python.suppressions import outline


def _coverage(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """`no branch` on a header leaves the branches of the body measured."""
    if match[1].lower() == "cover":
        yield Directive("coverage", ("no-cover",), LINE, reach=outline.statement_with_body)
    else:
        yield Directive("coverage", ("no-branch",), LINE, reach=outline.statement)


def _formatter(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """A trailing `off` skips one line, in ruff. Only black reads a switch that shares its comment."""
    closes = match[1] in ("on", "enable")
    if not comment.alone:
        if not closes:
            yield Directive("fmt", ("skip",), LINE)
        return
    is_plain = re.fullmatch(r"#\s*\w+:\s*\w+\s*", match.string)
    switch = Directive("fmt", ("off",), CLOSE if closes else OPEN, reach=outline.rest_of_block)
    if match[1] != "skip":
        yield switch._replace(pair="plain" if is_plain else "black")
    if closes and is_plain:
        yield switch._replace(pair="black")


def _isort_skip(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if match[1] == "skip_file":
        yield Directive("isort", ("skip",), FILE)
    elif not comment.alone:
        yield Directive("isort", ("skip",), LINE)


def _isort_switch(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """isort takes a switch only as a whole line. ruff takes more."""
    is_plain = comment.alone and match.string.rstrip() == f"# {match[0]}"
    if match[1] == "off":
        yield Directive("isort", ("off",), OPEN, pair="plain" if is_plain else "ruff")
        return
    yield Directive("isort", ("off",), CLOSE, pair="ruff")
    if is_plain:
        yield Directive("isort", ("off",), CLOSE, pair="plain")


FORMS = (
    Form("pragma", r"(?i)#\s*pragma[:\s]?\s*no\s*(cover|branch)", _coverage),
    Form("fmt", r"[#;]\s*fmt\s*:\s*(skip|off|on)\s*(?=[#;]|\Z)", _formatter, hint=r"fmt\s*:"),
    Form("yapf", r"#\s*yapf\s*:\s*(disable|enable)\s*(?=#|\Z)", _formatter),
    Form("isort:", r"isort: ?(skip_file|skip)\b", _isort_skip),
    Form("isort:", r"isort: (off|on)\b", _isort_switch),
)
