"""Which packages the globs of `workspaces` in `package.json`, or of `pnpm-workspace.yaml`, take in."""

import re
import time
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from typing import NamedTuple

MAX_GLOBS, LONGEST_GLOB, MAX_SECONDS = 10_000, 500, 5
"""The number is that after braces are expanded, and the time is the processor's, for one workspace."""
_ANY_FOLDERS = "**"
_WILD = re.compile(r"[*?[(\\]")
_EXTENDED = re.compile(r"[(\[\\]")


class Globs(NamedTuple):
    """Without braces, and from the workspace's folder. An excluded package is out wherever its glob stands."""

    included: list[str]
    excluded: list[str]


class _Entry(NamedTuple):
    text: str
    """As it is written, but for `!`."""
    globs: list[str]


class Matcher:
    """Serves one workspace. Raises `ValueError` past a limit."""

    def __init__(self) -> None:
        self._deadline = time.process_time() + MAX_SECONDS
        self._globs_left = MAX_GLOBS
        self._extended: dict[tuple[str, bool], Callable[[str], object]] = {}

    def as_npm(self, written: list[str]) -> Globs:
        """Where an exclusion matches the text of another glob, the later of the two cancels the earlier."""
        included: list[_Entry] = []
        excluded: list[_Entry] = []
        for text in written:
            glob = text.lstrip("!")
            is_exclusion = (len(text) - len(glob)) % 2 == 1
            if is_exclusion:
                excluded.append(_Entry(glob, self._expanded(glob)))
            else:
                included.append(_Entry(glob, self._expanded(glob.replace("\\", "/"))))
                excluded = [exclusion for exclusion in excluded if not self._matches_text(exclusion, glob)]
        for exclusion in excluded:
            included = [entry for entry in included if not self._matches_text(exclusion, entry.text)]
        return Globs(_globs_of(included), _globs_of(excluded))

    def _matches_text(self, exclusion: _Entry, text: str) -> bool:
        """Text is not known to be a folder, so `lib/` and `lib/**` match it only if it is `lib/` and not `lib`."""
        globs = exclusion.globs
        if not text.endswith("/"):
            if exclusion.text.endswith("/"):
                return False
            globs = [f"{glob}/*" if glob.endswith(_ANY_FOLDERS) else glob for glob in globs]
        return self._matches_any(globs, _tidied(text))

    def as_pnpm(self, written: list[str]) -> Globs:
        """A glob that starts with a slash is outside the workspace."""
        globs = Globs([], [])
        for text in written:
            if text.startswith(("/", "!/")):
                continue
            if text.startswith("!") and not text.startswith("!("):
                globs.excluded.extend(self._expanded(text[1:]))
            else:
                globs.included.extend(self._expanded(text))
        return globs

    def members(self, globs: Globs, folders: Collection[str]) -> set[str]:
        """Those of the folders, which have no slash at their ends, that the globs take in."""
        plain = {glob for glob in globs.included if not _WILD.search(glob)}
        wild = [glob for glob in globs.included if glob not in plain]
        found = (folder for folder in folders if folder in plain or self._matches_any(wild, folder))
        return {folder for folder in found if not self._matches_any(globs.excluded, folder, hidden_too=True)}

    def _expanded(self, glob: str) -> list[str]:
        if len(glob) > LONGEST_GLOB:
            raise ValueError(f"a glob of its workspace has more than {LONGEST_GLOB} characters")
        choices = _without_braces(glob) if "{" in glob else [glob]
        self._globs_left -= len(choices)
        if self._globs_left < 0:
            raise _too_many()
        return [_tidied(choice) for choice in choices]

    def _matches_any(self, globs: list[str], folder: str, hidden_too: bool = False) -> bool:
        """Without `hidden_too`, no wildcard matches the dot that starts a hidden folder's name."""
        names = folder.split("/")
        return any(self._matches(glob, names, hidden_too) for glob in globs)

    def _matches(self, glob: str, names: list[str], hidden_too: bool) -> bool:
        """Keeps the numbers of names that the parts so far can have used, so `**` needs no backtracking."""
        if time.process_time() > self._deadline:
            raise _too_slow()
        used = {0}
        for part in glob.split("/"):
            if part == _ANY_FOLDERS:
                used = _after_any_folders(used, names, hidden_too)
            else:
                used = {count + 1 for count in used - {len(names)} if self._fits(part, names[count], hidden_too)}
            if not used:
                return False
        return len(names) in used

    def _fits(self, part: str, name: str, hidden_too: bool) -> bool:
        if not _WILD.search(part):
            return part == name
        if not _EXTENDED.search(part):
            return fnmatchcase(name, part) and (hidden_too or part.startswith(".") or not name.startswith("."))
        if (part, hidden_too) not in self._extended:
            self._extended[part, hidden_too] = _compiled(part, hidden_too, self._deadline)
        return bool(self._extended[part, hidden_too](name))


def _globs_of(entries: list[_Entry]) -> list[str]:
    return [glob for entry in entries for glob in entry.globs]


def _tidied(glob: str) -> str:
    """`./a//b/` is `a/b`."""
    return "/".join(part for part in glob.split("/") if part not in ("", "."))


def _after_any_folders(used: set[int], names: list[str], hidden_too: bool) -> set[int]:
    reached = set(used)
    for count, name in enumerate(names):
        if count in reached and (hidden_too or not name.startswith(".")):
            reached.add(count + 1)
    return reached


def _without_braces(glob: str) -> list[str]:
    import bracex

    try:
        return bracex.expand(glob, keep_escapes=True, limit=MAX_GLOBS)
    except bracex.ExpansionLimitException as error:
        raise _too_many() from error
    except RecursionError as error:
        raise ValueError("the braces in a glob of its workspace nest too deeply") from error


def _compiled(part: str, hidden_too: bool, deadline: float) -> Callable[[str], object]:
    """A part with sets of characters, or with groups such as `@(a|b)`. Those can backtrack, so they are timed."""
    import regex
    from wcmatch import fnmatch

    flags = fnmatch.EXTMATCH | fnmatch.FORCEUNIX
    if hidden_too:
        flags |= fnmatch.DOTMATCH
    try:
        patterns, _ = fnmatch.translate(part, flags=flags)
        compiled = regex.compile(patterns[0])
    except (regex.error, RecursionError) as error:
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
