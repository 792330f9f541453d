"""Formats that the scanner has no grammar for, and whose comments and strings one regex tells apart."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.languages.base import Language
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_DOUBLE, _BLOCK = r'"(?:[^"\\\n]|\\.)*+"', r"/\*(?s:.*?)(?:\*/|\Z)"
_TOML = (r"#.*", rf"""\"{{3}}(?s:\\.|.)*?(?:\"{{3,5}}|\Z)|'{{3}}(?s:.*?)(?:'{{3,5}}|\Z)|{_DOUBLE}|'[^'\n]*+'""")
_HASH = (r"(?<!\S)#.*", rf"{_DOUBLE}|'[^'\n]*+'")

FORMATS = {
    ".toml": _TOML,
    ".sql": (rf"--.*|{_BLOCK}", r"""'[^']*+'|"[^"]*+\""""),
    ".jsonc": (rf"//.*|{_BLOCK}", _DOUBLE),
    **dict.fromkeys((".ini", ".cfg", ".conf", ".mk", "Dockerfile", "Makefile"), _HASH),
}
"""By the end of a file's name: a comment, and a string."""


class Plain(Language):
    def __init__(self, ending: str) -> None:
        super().__init__(None)
        self._tokens = "(?P<comment>{})|(?P<string>{})".format(*FORMATS[ending])

    def comments(self, source: Source) -> list[Span]:
        return [token.span() for token in re.finditer(self._tokens, source.text) if token.lastgroup == "comment"]

    def strings(self, source: Source) -> list[Span]:
        return [token.span() for token in re.finditer(self._tokens, source.text) if token.lastgroup == "string"]
