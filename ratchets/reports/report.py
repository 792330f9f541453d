"""What has been read from a tool's output."""

import re
from functools import lru_cache
from typing import NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.sites import Site

UNNAMED = "unnamed"
"""The key of a finding for which the tool names no rule."""
_LONGEST_MESSAGE = 300
_STOPS_SHOWN = 3

_ABSOLUTE_FOLDERS = re.compile(r"""(?<![^\s"'`(\[=])(?:file://)?(?:/?[A-Za-z]:)?(?:[\\/][^\s"'`\\/]+){2,}[\\/]""")
_QUOTED_FOLDERS = re.compile(r"""(?<=["'`])(?:[A-Za-z]:)?(?:[\\/][^"'`\\/]+){2,}[\\/]""")
_LINE_NUMBER = re.compile(
    r"\b([Ll]ines?:? |[Cc]olumn |[Cc]ol )\d+(?:-\d+)?"  # already defined on line 3
    r"|(\.[A-Za-z]{1,5}:)\d+(?::\d+)*"  # first seen at a.py:3:1
    r"|(\w@)\d+\b"  # mypy's name for a class in a function: Local@3
)


class Place(NamedTuple):
    """Where a finding is. Lines and columns start at 1, and the end is exclusive. 0 is for what the tool omits."""

    path: str
    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0

    @classmethod
    def of(cls, match: re.Match[str]) -> "Place":
        """From the groups `path`, `line` and `column`."""
        return cls(match["path"], int(match["line"] or 0), int(match["column"] or 0))


class Stop(NamedTuple):
    """A tool's own words for why it did not check a file, or did not go on."""

    path: str
    """Empty where they name no file."""
    words: str


class Report:
    def __init__(self) -> None:
        self.sites: list[Site] = []
        """Paths are as the tool wrote them. A site without a column ends where it starts."""
        self.stops: list[Stop] = []
        self.tools: set[str] = set()
        """The formats that were recognised."""
        self.other_lines: list[str] = []
        self.untotalled: dict[str, list[Site]] = {}
        """Each tool's findings since the last total that it printed."""
        self._counted_notes: dict[str, int] = {}
        self.owes_total: set[str] = set()
        """Tools that always print a total, and have not yet."""

    def add(self, tool: str, place: Place, rule: str | None, words: str, exemption: str | None = None) -> None:
        """Only the first line of `words` is kept: the rest explains it."""
        key = rule or UNNAMED
        if not isinstance(place.path, str) or not isinstance(key, str):
            raise TypeError("a path or a rule id is not text")
        detail, message = _detail_and_message(key, words)
        line, column = max(place.line, 1), max(place.column, 1)
        least_end = (line, column + 1) if place.column > 0 else (line, column)
        end_line, end_column = max((place.end_line, place.end_column), least_end)
        site = Site(
            place.path, key, line, column, end_line, end_column, detail=detail, exemption=exemption, message=message
        )
        self.tools.add(tool)
        self.sites.append(site)
        self.untotalled.setdefault(tool, []).append(site)

    def add_counted_note(self, tool: str) -> None:
        """A note is no finding, but this tool's total includes it."""
        self._counted_notes[tool] = self._counted_notes.get(tool, 0) + 1

    def stop(self, path: str, words: str) -> None:
        self.stops.append(Stop(path, shortened(words)))

    def stop_at(self, site: Site) -> None:
        """The finding is why the tool did not go on."""
        self.stop(site.path, f"{site.path}:{site.line}: {site.detail}")

    def total(self, tool: str, printed: int) -> list[Site]:
        """Hold the tool to a total that it printed. Gives the findings that the total is about."""
        self.tools.add(tool)
        self.owes_total.discard(tool)
        sites = self.untotalled.pop(tool, [])
        listed = len(sites) + self._counted_notes.pop(tool, 0)
        if listed != printed and not self.stops:
            raise Unmeasurable(
                f"its total is {printed}, but it lists {listed}; give ratchet the tool's whole output, unfiltered"
            )
        return sites

    def finish(self) -> None:
        if self.owes_total and not self.stops:
            raise Unmeasurable(f"it ends before {min(self.owes_total)}'s total, so it is cut short; run the tool again")

    def refuse_incomplete(self) -> None:
        """Raises `Unmeasurable` if the tool did not check everything."""
        if self.stops:
            shown = "; ".join(stop.words for stop in self.stops[:_STOPS_SHOWN])
            raise Unmeasurable(
                f"the tool did not check everything ({shown}); mend that, or have the tool leave the file out"
            )


@lru_cache(maxsize=1024)
def _detail_and_message(key: str, words: str) -> tuple[str, str]:
    """Most findings repeat the words of another."""
    headline = shortened(words.strip().partition("\n")[0])
    return f"{key}: {headline}" if headline else key, stable(words)


def shortened(words: str) -> str:
    """One line of bounded length. Both ends stay, since a long type is often followed by what is wrong with it."""
    line = " ".join(words.split())
    if len(line) <= _LONGEST_MESSAGE:
        return line
    half = _LONGEST_MESSAGE // 2 - 2
    return f"{line[:half]}...{line[-half:]}"


def stable(words: str) -> str:
    """A message that stays the same when its code moves up or down, or is checked out in another folder."""
    line = words.strip().partition("\n")[0]
    if "/" in line or "\\" in line:
        line = _ABSOLUTE_FOLDERS.sub(".../", _QUOTED_FOLDERS.sub(".../", line))
    line = _LINE_NUMBER.sub(r"\1\2\3N", line)
    return shortened(line).removesuffix(".")  # ESLint's text drops the full stop that its JSON has.
