"""Suppression comments: what they have in common, and the forms that every language has."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ratchets.languages.source import Source

LINE, NEXT, BLOCK, FILE = "line", "next", "block", "file"
OPEN, CLOSE = "open", "close"
"""`OPEN` reaches to a later `CLOSE` of its tool and rule, and without one it is file-wide."""

ALLOW = r"ratchet:\s*allow\s*\[([^\]\n]*)\]"


class Directive(NamedTuple):
    """A suppression of some rules of one tool. With no rules it is a blanket one."""

    tool: str
    rules: tuple[str, ...]
    extent: str
    start: int = 0
    end: int = 0
    detail: str = ""


class Comment(NamedTuple):
    """Where a comment stands."""

    alone: bool
    """No code stands before it on its line."""
    indented: bool
    leading: bool
    """No code stands before it in the file."""

    @property
    def extent(self) -> str:
        """For forms that trail their line or stand above it."""
        return NEXT if self.alone else LINE


Meaning = Callable[[re.Match[str], Comment], Iterable[Directive]]
Form = tuple[str, str, Meaning]
"""A word that the comment holds in lower case, a regex that is compiled only then, and what each match means."""


def names(text: str | None) -> tuple[str, ...]:
    """The distinct words of a list that commas or spaces divide."""
    return tuple(dict.fromkeys(re.findall(r"[^\s,\"']+", text or "")))


def _allow(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if rules := names(match[1]):
        yield Directive("ratchet", rules, comment.extent)


def _semgrep(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("semgrep", names(match[1]), comment.extent)


_EVERYWHERE: tuple[Form, ...] = (
    ("ratchet:", ALLOW, _allow),
    ("nosem", r"(?i) nosem(?:grep)?(?:[:=]\s?((?:[^,\s*]++(?:,\s*)?)+))?", _semgrep),
)


def in_comments(source: Source, forms: tuple[Form, ...] = ()) -> Iterator[Directive]:
    """The directives of a file's comments, in these forms and in those that every language has."""
    text = source.text
    candidates = source.language.comment_candidates(text).lower()
    words = [word for word in _words(forms) if word in candidates] if candidates else ()
    if not words:
        return
    present = [form for form in forms + _EVERYWHERE if form[0] in words]
    previous_end, leading, alone = 0, True, True
    for start, end in source.comments:
        gap, previous_end = text[previous_end:start], end
        _, newline, indent = gap.rpartition("\n")
        leading = leading and not gap.strip()
        alone = (alone or bool(newline)) and not indent.strip()
        for tool, rules, extent, _, _, detail in _read(text[start:end], alone, bool(indent), leading, *present):
            yield Directive(tool, rules, extent, start, end, detail)


@cache
def _words(forms: tuple[Form, ...]) -> set[str]:
    return {word for word, _, _ in forms + _EVERYWHERE}


@lru_cache(maxsize=1024)
def _read(text: str, alone: bool, indented: bool, leading: bool, *forms: Form) -> list[Directive]:
    """Remembered, since a file with many suppressions mostly repeats a few."""
    lower, comment = text.lower(), Comment(alone, indented, leading)
    matching = ((meaning, re.finditer(pattern, text)) for word, pattern, meaning in forms if word in lower)
    return [directive for meaning, matches in matching for match in matches for directive in meaning(match, comment)]
