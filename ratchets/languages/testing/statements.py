"""A Python or JavaScript test file, cut into statements by its indentation alone.

The text is not lexed, so a cut may fall inside a long string. The pieces then do not end what they open, and are
not taken for tests.
"""

import re
from functools import cache
from typing import NamedTuple

from ratchets.languages.masks import is_paired

_MAX_INDENT = 24
"""What is indented further is not cut apart."""

_FIRST_LINE = re.compile(
    r"(?P<indent>[ \t]*+)(?P<decorators>(?:@.*+\n(?:(?P=indent)[ \t)\]#].*+\n|\n)*+(?P=indent))*+)"
    r"(?:(?P<group>class \w.*:|(?:test\.)?(?:describe|context|suite)\(.*\{)\n"
    r"|(?:async )?def (?P<name>test\w*+)|(?P<call>it|test)(?=\(|\.each\b))?"
)
_DEFINITION = r"(?:async )?(?:def|function|class) (\w++)"
_IMPORT = r"from (\S++) import\b|import\b"
_IMPORTED = r"[\w.]++(?: as \w++)?"
_BOUND = (
    r"(?m)\b(?:def|function|class|del|import|as)\b[ *]*+(\w++)|\b(?:const|let|var)\s*+(\{[^{}]*+\}|\w++)"
    r"|^[ \t]*+([\w.]++)[ \t]*+(?::[^=\n]{0,200}+)?="
)
_WORD = re.compile(r"\w++")


class Statement(NamedTuple):
    """The header of a class or a suite is a statement, and so is each one in its body."""

    text: str
    """From the start of its line to that of the next statement."""
    groups: str
    """The headers around it."""
    indent: str
    start: int
    """Where its first word stands in `text`, after any decorators."""
    test: str | None
    """The name of the test that it declares: `""` in JavaScript, and `None` if it is no test."""

    @property
    def is_whole(self) -> bool:
        """Whether it ends the long strings, the comments and the brackets that it opens."""
        text = self.text
        quotes = ('"""', "'''") if self.test else ("`",)
        if any(text.count(quote) % 2 for quote in quotes) or text.endswith("\\\n"):
            return False
        return is_paired(text) and (bool(self.test) or text.count("*/") == text.count(" /*"))

    def bindings(self) -> set[tuple[str, str]]:
        """Each name that it may define, with the text that says what the name stands for."""
        if self.test is not None:
            return {(self.test, self.text)} if self.test else set()
        code = self.text[self.start :]
        if definition := re.match(_DEFINITION, code):
            return {(definition[1], self.groups + self.text)}
        if keyword := re.match(_IMPORT, code):
            listed, _, quoted_module = code[keyword.end() :].partition(" from ")
            module = keyword[1] or quoted_module.strip()
            items = re.findall(_IMPORTED, listed)
            return {(name, f"{module} {item}") for item in items for name in _WORD.findall(item)}
        names = _WORD.findall(" ".join(map("".join, re.findall(_BOUND, code))))
        return {(name, self.groups + self.text) for name in names if name != "self"}


def statements(text: str) -> list[Statement]:
    """Their texts add up to `text`."""
    found = []
    opened = [(-1, "")]
    begin = 0
    while begin < len(text) and (line := _FIRST_LINE.match(text, begin)):
        indent, start = line["indent"], line.end("decorators")
        while opened[-1][0] >= len(indent):
            opened.pop()
        is_group = line["group"] and len(indent) < _MAX_INDENT
        following = _next_statement(_MAX_INDENT if is_group else min(len(indent), _MAX_INDENT)).search(text, start)
        end = following.start() + 1 if following else len(text)
        _, groups = opened[-1]
        found.append(Statement(text[begin:end], groups, indent, start - begin, "" if line["call"] else line["name"]))
        if is_group:
            opened.append((len(indent), groups + line[0]))
        begin = end
    return found


@cache
def _next_statement(indent: int) -> re.Pattern[str]:
    """A line of code that is indented less, or as much without starting with a closing bracket."""
    return re.compile(rf"\n(?![ \t]{{{indent}}}[\s)\]}}])[ \t]*+(?!#|//)\S")
