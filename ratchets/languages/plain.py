"""Formats that the scanner has no grammar for, and whose comments and strings one regex tells apart."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.base import Language
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source


class _Format(NamedTuple):
    """Two regexes."""

    comment: str
    string: str


_DOUBLE_QUOTED, _SINGLE_QUOTED = r'"(?:[^"\\\n]|\\.)*+"', r"'[^'\n]*+'"
_BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"
_LONG_TOML_STRING = r"""\"{3}(?s:\\.|.)*?(?:\"{3,5}|\Z)|'{3}(?s:.*?)(?:'{3,5}|\Z)"""
_WITH_HASHES = _Format(r"(?<!\S)#.*", f"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}")

FORMATS = {
    ".toml": _Format(r"#.*", f"{_LONG_TOML_STRING}|{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}"),
    ".sql": _Format(f"--.*|{_BLOCK_COMMENT}", r"""'[^']*+'|"[^"]*+\""""),
    ".jsonc": _Format(f"//.*|{_BLOCK_COMMENT}", _DOUBLE_QUOTED),
    **dict.fromkeys((".ini", ".cfg", ".conf", ".mk", "Dockerfile", "Makefile"), _WITH_HASHES),
}
"""By the end of a file's name."""


class Plain(Language):
    def __init__(self, ending: str) -> None:
        super().__init__(None)
        comment, string = FORMATS[ending]
        self._tokens = f"(?P<comment>{comment})|(?P<string>{string})"

    def comments(self, source: Source) -> list[Span]:
        return [token.span() for token in re.finditer(self._tokens, source.text) if token.lastgroup == "comment"]

    def strings(self, source: Source) -> list[Span]:
        return [token.span() for token in re.finditer(self._tokens, source.text) if token.lastgroup == "string"]
