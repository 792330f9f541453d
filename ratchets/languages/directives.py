"""Suppression comments: what they have in common, and the forms that every language has."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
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
    text: str
    alone: bool
    """No code stands before it on its line."""
    indented: bool
    leading: bool
    """No code stands before it in the file."""

    @property
    def extent(self) -> str:
        """For forms that trail their line or stand above it."""
        return NEXT if self.alone else LINE


Reader = Callable[[Comment], Iterable[Directive]]


def names(text: str | None) -> tuple[str, ...]:
    """The distinct words of a list that commas or spaces divide."""
    return tuple(dict.fromkeys(re.findall(r"[^\s,\"']+", text or "")))


def _everywhere(comment: Comment) -> Iterator[Directive]:
    for match in re.finditer(ALLOW, comment.text):
        if rules := names(match[1]):
            yield Directive("ratchet", rules, comment.extent)
    if semgrep := re.search(r" nosem(?:grep)?(?:[:=]\s?((?:[^,\s*]+(?:,\s*)?)+))?", comment.text, re.IGNORECASE):
        yield Directive("semgrep", names(semgrep[1]), comment.extent)


def in_comments(source: Source, read: Reader | None = None, words: str = "") -> Iterator[Directive]:
    """The directives of a file's comments. `read` sees only those in whose lower case the regex `words` is found."""
    trigger = re.compile("|".join(filter(None, (words, "ratchet:", "nosem"))))
    text = source.text
    if not trigger.search(source.language.comment_candidates(text).lower()):
        return
    previous_end, leading, alone = 0, True, True
    for start, end in source.comments:
        gap, previous_end = text[previous_end:start], end
        _, newline, indent = gap.rpartition("\n")
        leading = leading and not gap.strip()
        alone = (alone or bool(newline)) and not indent.strip()
        if trigger.search(text[start:end].lower()):
            comment = Comment(text[start:end], alone, bool(indent), leading)
            for directive in (*(read(comment) if read else ()), *_everywhere(comment)):
                yield directive._replace(start=start, end=end)
