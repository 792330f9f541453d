"""The names of the distributions in requirements, in pip's requirements files, and in a script's inline metadata."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ratchets.folders import name_of
from ratchets.imports.manifests import strings_in

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_NAME = r"[A-Za-z0-9][\w.-]*+"
_REQUIREMENT = re.compile(rf"\s*+({_NAME})(?:[\s\[(<>=!~;@,]|$)")
_NAME_AT_URL = re.compile(rf"(?!git@){_NAME}\s*+(?:\[[^\]]*+\])?\s*+@")
_EGG = re.compile(rf"[#&]egg=({_NAME})")
_ARCHIVE_ENDINGS = (".whl", ".tar.gz", ".tgz", ".tar.bz2", ".zip")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_OPTION = re.compile(r"(?P<name>--[\w-]+|-\w)=?(?P<value>.*)")
_LONGEST_OPTIONS = 10_000
_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",  # It starts as that of UTF-16 does, so it comes first.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SCRIPT_START, _SCRIPT_END = "# /// script\n", "# ///"


def names_in(requirements: Iterable[str]) -> list[str]:
    """The distribution that each requirement, such as `pyyaml[c] >=6 ; os_name == "nt"`, asks for."""
    return [match[1] for match in map(_REQUIREMENT.match, requirements) if match]


def of_script(text: str) -> list[str]:
    """The distributions that a script's inline metadata names (PEP 723)."""
    start = f"\n{text}".find(f"\n{_SCRIPT_START}") if _SCRIPT_START in text else -1
    if start < 0:
        return []
    import tomli

    block: list[str] = []
    for line in text[start + len(_SCRIPT_START) :].split("\n"):
        if line == _SCRIPT_END:
            break
        if line != "#" and not line.startswith("# "):
            return []
        block.append(line[2:])
    try:
        return names_in(strings_in(tomli.loads("\n".join(block)).get("dependencies")))
    except (ValueError, RecursionError):
        return []


class RequirementsFile:
    """One file, as pip reads it. Raises `ValueError`."""

    def __init__(self, source: Source) -> None:
        self.names: list[str] = []
        self.folders: list[str] = []
        """Of the local projects that it installs, as they are written."""
        self.included: list[str] = []
        """The files after `-r`."""
        self.constraints: list[str] = []
        """The files after `-c`, which limit versions and install nothing."""
        for line in _lines(_decoded(source.data)):
            if line.startswith("-"):
                self._add_options(line)
            else:
                self._add(line)

    def _add_options(self, line: str) -> None:
        for name, value in _options(line):
            if name in ("-r", "--requirement"):
                self.included.append(value)
            elif name in ("-c", "--constraint"):
                self.constraints.append(value)
            elif name in ("-e", "--editable"):
                self._add(value, is_editable=True)

    def _add(self, requirement: str, is_editable: bool = False) -> None:
        first_word = re.split(r"[\s\[;#]", requirement, maxsplit=1)[0]
        is_place = "/" in first_word or first_word.startswith(".") or first_word.endswith(_ARCHIVE_ENDINGS)
        if _NAME_AT_URL.match(requirement) or not (is_place or is_editable):
            self.names += names_in([requirement])
        elif egg := _EGG.search(requirement):
            self.names.append(egg[1])
        else:
            self._add_place(first_word)

    def _add_place(self, place: str) -> None:
        """A path or a URL that is given without a name."""
        if place.endswith(_ARCHIVE_ENDINGS):
            self.names.append(re.split(r"-\d", name_of(place))[0])
        elif "://" in place and not place.startswith("file:"):
            # Only a build could tell, but a repository is nearly always called after its project.
            self.names.append(name_of(place.rstrip("/")).partition("@")[0].removesuffix(".git"))
        else:
            self.folders.append(place.removeprefix("file:"))


def _decoded(data: bytes) -> str:
    """pip obeys a byte order mark. Names are ASCII, so no other declaration of an encoding matters."""
    encoding = next((name for mark, name in _ENCODINGS.items() if data.startswith(mark)), "utf-8-sig")
    return data.decode(encoding, "replace")


def _lines(text: str) -> Iterator[str]:
    """Without comments and empty lines. A backslash joins a line to the next, unless the line is a comment."""
    parts: list[str] = []
    for line in [*text.splitlines(), ""]:
        is_comment = line.lstrip().startswith("#")
        if not is_comment:
            parts.append(line.removesuffix("\\"))
        if is_comment or not line.endswith("\\"):
            if whole := _COMMENT.sub("", "".join(parts)).strip():
                yield whole
            parts = []


def _options(line: str) -> Iterator[tuple[str, str]]:
    """The name of each option, and the value that is joined to it or else the word after it."""
    import shlex

    words = shlex.split(line[:_LONGEST_OPTIONS])
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if option := _OPTION.fullmatch(word):
            yield option["name"], option["value"] or following
