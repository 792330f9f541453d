"""Who owns a file, by GitHub's rules for CODEOWNERS.

The library `codeowners` says what a pattern matches. Lines are read here, because its reader takes the names in a
comment for owners, and keeps lines that GitHub skips.
"""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from codeowners import path_to_regex

from ratchets.errors import BadSetting, RatchetError, Unmeasurable
from ratchets.findings import plural
from ratchets.folders import folder_of, upwards
from ratchets.git.snapshots import Snapshot
from ratchets.matching.regexes import Regex

LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
"""The first that exists is the only one that counts."""
_TOO_MANY_BYTES = 3_000_000
_SKIPPED_LINES_NAMED = 5
_WORD = re.compile(r"(?:\\.|\S)+")
"""A backslash keeps a space in a pattern."""
_OWNER = re.compile(r"@[\w-]+(?:/[\w.-]+)?|[^@]+@[\w-]+(?:\.[\w-]+)+")
"""A user, a team or an email address."""


class _Line(NamedTuple):
    number: int
    pattern: str
    owners: list[str]


class Owners:
    def __init__(self, snapshot: Snapshot) -> None:
        self.path = next((path for path in LOCATIONS if path in snapshot.files), None)
        self.notes: list[str] = []
        """What is wrong with the file."""
        self._lines: dict[str, list[_Line]] = defaultdict(list)
        """By `_fixed_start` of the pattern, so that a file is held only against the lines that can match it."""
        self._spellings: dict[str, str] = {}
        self._regex = cache(_regex)
        self.of = cache(self._owners_of)
        """A file's owners. It has none if no line matches it, or if the last that does names none."""
        source = snapshot.source(self.path) if self.path else None
        if source is None:
            self.notes.append("No file has an owner: there is no CODEOWNERS in .github/, at the root or in docs/.")
        elif source.size >= _TOO_MANY_BYTES:
            self.notes.append(f"No file has an owner: GitHub loads {self.path} only if it is under 3 MB.")
        elif source.is_utf16:
            raise RatchetError(f"{self.path} is UTF-16; save it as UTF-8")
        else:
            self._read(source.data.decode("utf-8-sig", "surrogateescape"))

    def _read(self, text: str) -> None:
        skipped = []
        for number, line in enumerate(text.split("\n"), 1):
            words = _words(line)
            if not words:
                continue
            pattern, *owners = words
            if fault := _fault(pattern, owners):
                skipped.append(f"{self.path}:{number} is skipped, as it is on GitHub: {fault}.")
            else:
                self._lines[_fixed_start(pattern)].append(_Line(number, pattern, self._distinct(owners)))
        self.notes += skipped[:_SKIPPED_LINES_NAMED]
        if others := skipped[_SKIPPED_LINES_NAMED:]:
            self.notes.append(f"{self.path} has {plural(len(others), 'more such line')}.")

    def _distinct(self, owners: list[str]) -> list[str]:
        """Case does not matter in a name, so each is spelled as it first was."""
        spelled = [self._spellings.setdefault(owner.lower(), owner) for owner in owners]
        return list(dict.fromkeys(spelled))

    def _owners_of(self, path: str) -> list[str]:
        candidates = [line for start in upwards(f"{path}/") for line in self._lines.get(start, ())]
        for line in sorted(candidates, reverse=True):
            if self._matches(line, path):
                return line.owners
        return []

    def _matches(self, line: _Line, path: str) -> bool:
        try:
            return bool(self._regex(line.pattern).matches(path))
        except (BadSetting, Unmeasurable) as error:
            cause = "its pattern takes too long to match; use fewer `*`"
            raise RatchetError(f"{self.path}:{line.number}: {cause}") from error


def _regex(pattern: str) -> Regex:
    return Regex("CODEOWNERS", path_to_regex(pattern).pattern, multiline=False)


def _words(line: str) -> list[str]:
    """Those before any comment."""
    words = []
    for word in _WORD.findall(line):
        if word.startswith("#"):
            break
        words.append(word)
    return words


def _fault(pattern: str, owners: list[str]) -> str | None:
    """Why a line is not valid."""
    if pattern.startswith("!"):
        return "`!` does not negate a pattern"
    if pattern.startswith("\\#"):
        return "a pattern cannot start with `#`"
    without_escapes = re.sub(r"\\.", "", pattern)
    if "[" in without_escapes or "]" in without_escapes:
        return "`[` and `]` each need a `\\` before them"
    for owner in owners:
        if not _OWNER.fullmatch(owner):
            return f"`{owner}` is no @user, @org/team or email address"
    return None


def _fixed_start(pattern: str) -> str:
    """The folder or file that holds all that a pattern matches, with a slash after it: `src/` for `/src/*.py`."""
    if "/" not in pattern.removesuffix("/"):
        return ""  # It matches at any depth.
    before_wildcard = re.split(r"[*?\\]", f"{pattern.strip('/')}/")[0]
    return folder_of(before_wildcard)
