"""What formatters change besides line breaks, where several languages have it in common."""

import re

STRING_PREFIX = r"""[rRbBfFuU](?<!\w.)[rRbBfF]?(?=\\?["'])"""
NUMBER_PADDING = r"\.(?<=\d.)0*(?!\d)|0(?<![\w.]0)(?=\.\d)|\+(?<=[\d.][eE].)"
"""The end of `1.0`, the start of `0.5` and the sign in `1e+3`."""


def without(code: str, *respellings: str) -> str:
    """The code less the matches of these regexes."""
    return re.sub("|".join(respellings), "", code)


def with_blanks_marked(text: str, definition: str) -> str:
    """With a `;` on the last two blank lines before each line that starts with the regex `definition`."""
    blank_lines = rf"(?<=\n)(?:[ \t]*\n){{1,2}}(?=[ \t]*(?:{definition}))"
    return re.sub(blank_lines, lambda blanks: ";\n" * blanks[0].count("\n"), text)
