"""Which packages the globs of `workspaces` in `package.json`, or of `pnpm-workspace.yaml`, take in."""

import re
import time
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from typing import NamedTuple

from ratchets.imports.layout import joined

MAX_GLOBS, LONGEST_GLOB, MAX_SECONDS = 10_000, 500, 5
"""The number is that after braces are expanded, and the time is the processor's, for one workspace."""
_ANY_FOLDERS = "**"
_WILD = re.compile(r"[*?[(\\]")
_EXTENDED = re.compile(r"[(\[\\]")


class Globs(NamedTuple):
    """Without braces, and from the workspace's folder. An excluded package is out wherever its glob stands."""

    included: list[str]
    excluded: list[str]


class Matcher:
    """Serves one workspace. Raises `ValueError` past a limit."""

    def __init__(self) -> None:
        self._deadline = time.process_time() + MAX_SECONDS
        self._globs_left = MAX_GLOBS
        self._extended: dict[str, Callable[[str], object]] = {}

    def as_npm(self, written: list[str]) -> Globs:
        """A backslash is a slash, and a later glob cancels an exclusion that matches its text."""
        included: list[str] = []
        excluded: list[list[str]] = []
        for entry in written:
            glob = entry.lstrip("!")
            if (len(entry) - len(glob)) % 2:
                excluded.append(self._expanded(glob))
                continue
            included += self._expanded(glob.replace("\\", "/"))
            excluded = [globs for globs in excluded if not self._matches_any(globs, joined("", glob))]
        return Globs(included, [glob for globs in excluded for glob in globs])

    def as_pnpm(self, written: list[str]) -> Globs:
        globs = Globs([], [])
        for entry in written:
            if entry.startswith("!") and not entry.startswith("!("):
                globs.excluded.extend(self._expanded(entry[1:]))
            else:
                globs.included.extend(self._expanded(entry))
        return globs

    def members(self, globs: Globs, folders: Collection[str]) -> set[str]:
        """Those of the folders, which have no slash at their ends, that the globs take in."""
        plain = {glob for glob in globs.included if not _WILD.search(glob)}
        wild = [glob for glob in globs.included if glob not in plain]
        found = (folder for folder in folders if folder in plain or self._matches_any(wild, folder))
        return {folder for folder in found if not self._matches_any(globs.excluded, folder)}

    def _expanded(self, glob: str) -> list[str]:
        if len(glob) > LONGEST_GLOB:
            raise ValueError(f"a glob of its workspace has more than {LONGEST_GLOB} characters")
        choices = _without_braces(glob) if "{" in glob else [glob]
        self._globs_left -= len(choices)
        if self._globs_left < 0:
            raise _too_many()
        return ["/".join(part for part in choice.split("/") if part not in ("", ".")) for choice in choices]

    def _matches_any(self, globs: list[str], folder: str) -> bool:
        if globs and time.process_time() > self._deadline:
            raise _too_slow()
        names = folder.split("/")
        return any(self._matches(glob, names) for glob in globs)

    def _matches(self, glob: str, names: list[str]) -> bool:
        """Keeps the numbers of names that the parts so far can have used, so `**` needs no backtracking."""
        used = {0}
        for part in glob.split("/"):
            if part == _ANY_FOLDERS:
                used = _after_any_folders(used, names)
            else:
                used = {count + 1 for count in used if count < len(names) and self._fits(part, names[count])}
            if not used:
                return False
        return len(names) in used

    def _fits(self, part: str, name: str) -> bool:
        """A wildcard does not match the dot that starts a hidden folder's name."""
        if not _WILD.search(part):
            return part == name
        if not _EXTENDED.search(part):
            return fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
        if part not in self._extended:
            self._extended[part] = _compiled(part, self._deadline)
        return bool(self._extended[part](name))


def _after_any_folders(used: set[int], names: list[str]) -> set[int]:
    reached = set(used)
    for count, name in enumerate(names):
        if count in reached and not name.startswith("."):
            reached.add(count + 1)
    return reached


def _without_braces(glob: str) -> list[str]:
    import bracex

    try:
        return bracex.expand(glob, keep_escapes=True, limit=MAX_GLOBS)
    except bracex.ExpansionLimitException as error:
        raise _too_many() from error


def _compiled(part: str, deadline: float) -> Callable[[str], object]:
    """A part with sets of characters, or with groups such as `@(a|b)`. Those can backtrack, so they are timed."""
    import regex
    from wcmatch import fnmatch

    patterns, _ = fnmatch.translate(part, flags=fnmatch.EXTMATCH | fnmatch.FORCEUNIX)
    try:
        compiled = regex.compile(patterns[0])
    except regex.error as error:
        raise ValueError(f"`{part}` in its workspace is no valid glob") from error

    def matches(name: str) -> object:
        seconds = deadline - time.process_time()
        if seconds <= 0:
            raise _too_slow()
        try:
            return compiled.fullmatch(name, timeout=seconds)
        except TimeoutError as error:
            raise _too_slow() from error

    return matches


def _too_many() -> ValueError:
    return ValueError(f"its workspace has more than {MAX_GLOBS:,} globs")


def _too_slow() -> ValueError:
    return ValueError(f"the globs of its workspace take more than {MAX_SECONDS} seconds")
