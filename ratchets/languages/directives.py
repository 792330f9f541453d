"""Suppression comments: what they have in common, and the forms that every language has."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

LINE, NEXT, BLOCK, FILE = "line", "next", "block", "file"
OPEN = "open"
"""A block if a `CLOSE` ends it, and otherwise counted as file-wide."""
OPEN_INSIDE = "open inside"
"""As `OPEN`, but a block even if nothing closes it, since it stands inside one."""
CLOSE = "close"
"""Ends the open directives of its tool and `pair`: those of its rules or, if it names none, all of them."""

ALLOW = r"ratchet:\s*allow\s*\[([^\]\n]*)\]"

Lines = tuple[int, int]
"""A first and a last line."""
Reach = Callable[["Source", Span], Lines]
"""The lines that a directive at this place silences."""


class Directive(NamedTuple):
    """A suppression of some rules of one tool. With no rules it is a blanket one."""

    tool: str
    rules: tuple[str, ...]
    """A rule that is only relaxed has its level after a colon: `no-eval:warn`."""
    extent: str
    start: int = 0
    end: int = 0
    detail: str = ""
    reach: Reach | None = None
    """For forms that can silence more than a statement. On an opener or closer: the lines past which it cannot act."""
    pair: str = ""
    """Where a tool ignores some closers, an opener and the closers that end it have the same."""
    stricter: tuple[str, ...] = ()
    """The rules, with their levels, that may take its place since they silence less."""

    def at(self, start: int, end: int) -> Directive:
        """The same at these offsets, without the cost of `_replace`."""
        return Directive(
            self.tool, self.rules, self.extent, start, end, self.detail, self.reach, self.pair, self.stricter
        )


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


class Form(NamedTuple):
    """One way to write a directive."""

    word: str
    """A comment that has the form holds this, in lower case. Only then is the pattern compiled."""
    pattern: str
    meaning: Meaning
    hint: str = ""
    """For a word that is common in code: a regex to search the file for instead, in lower case. Forms may share it."""


def names(text: str | None) -> tuple[str, ...]:
    """The distinct words of a list that commas or spaces divide."""
    return tuple(dict.fromkeys(re.findall(r"[^\s,\"']+", text or "")))


def _allow(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if rules := names(match[1]):
        yield Directive("ratchet", rules, comment.extent)


def _semgrep(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """A space must come before the word, except at the start of a line of its own."""
    if comment.alone or match["before"].endswith(" "):
        yield Directive("semgrep", names(match["rules"]), comment.extent)


_EVERYWHERE = (
    Form("ratchet:", ALLOW, _allow),
    Form(
        "nosem",
        r"(?im)(?P<before>^[^a-z0-9\n]*+| )nosem(?:grep)?(?:[:=]\s?(?P<rules>(?:[^,\s*]++(?:,\s*)?)+))?",
        _semgrep,
    ),
)


class _Placements:
    """Says where comments stand. They are asked about in order."""

    def __init__(self, text: str, comments: list[Span]) -> None:
        self._text, self._comments = text, comments
        self._leading = next((index for index in range(len(comments)) if self._gap(index).strip()), len(comments))
        """How many comments stand before all code."""
        self._last_index, self._last_is_alone = -1, True

    def of(self, index: int) -> Comment:
        _, newline, indent = self._gap(index).rpartition("\n")
        is_alone = not indent.strip() and (bool(newline) or self._is_alone(index - 1))
        self._last_index, self._last_is_alone = index, is_alone
        return _comment(is_alone, bool(indent), index < self._leading)

    def _is_alone(self, index: int) -> bool:
        """Go back along the line, from comment to comment."""
        while index > self._last_index:
            _, newline, indent = self._gap(index).rpartition("\n")
            if newline or indent.strip():
                return not indent.strip()
            index -= 1
        return self._last_is_alone

    def _gap(self, index: int) -> str:
        """The text between a comment and the one before it."""
        return self._text[self._comments[index - 1][1] if index else 0 : self._comments[index][0]]


_comment = cache(Comment)
"""There are only a few, and they are slow to make."""


class Forms:
    """The forms of one language, together with those that every language has."""

    def __init__(self, *forms: Form) -> None:
        self._forms = (*forms, *_EVERYWHERE)
        self._plain_words = {form.word for form in self._forms if not form.hint}
        self._words_by_hint: dict[str, set[str]] = {}
        for form in self._forms:
            if form.hint:
                self._words_by_hint.setdefault(form.hint, set()).add(form.word)
        self.read = lru_cache(maxsize=1024)(self._read)
        """The directives of one comment. Remembered, since a file with many suppressions mostly repeats a few."""

    def in_comments(self, source: Source) -> list[Directive]:
        """The directives of a file's comments, in order."""
        words = source.once(self.words_in)
        if not words:
            return []
        text, has_word = source.text, _any_of(words).search
        placements = _Placements(text, source.comments)
        found = []
        for index, (start, end) in enumerate(source.comments):
            own = text[start:end]
            if has_word(own.lower()):
                for directive in self.read(own, placements.of(index)):
                    found.append(directive.at(start, end))
        return found

    def words_in(self, source: Source) -> frozenset[str]:
        """The words of the forms that a file may hold, found without the lexer."""
        text = source.language.comment_candidates(source.text).lower()
        if not text:
            return frozenset()
        present = [word for word in self._plain_words if word in text]
        for hint, words in self._words_by_hint.items():
            if _compiled(hint).search(text):
                present += words
        return frozenset(present)

    def _read(self, text: str, comment: Comment) -> list[Directive]:
        lower = text.lower()
        found: list[Directive] = []
        for form in self._forms:
            if form.word in lower:
                for match in re.finditer(form.pattern, text):
                    found.extend(form.meaning(match, comment))
        return found


_compiled = cache(re.compile)
"""Quicker to ask than the cache of `re`."""


@cache
def _any_of(words: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, words)))


COMMON = Forms()
"""For a language with no tools of its own."""
