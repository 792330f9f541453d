"""What formatters change besides line breaks, where several languages have it in common."""

import re

from ratchets.languages.masks import overwritten

_PREFIXES = ("[rRbBfFuU]", "[rRbBfFuU][rRbBfF]")
_BEFORE_QUOTE = "|".join(rf"(?<=(?<!\w)({prefix}){escape}.)" for prefix in _PREFIXES for escape in ("", r"\\"))
STRING_PREFIX = (f'"(?:{_BEFORE_QUOTE})', f"'(?:{_BEFORE_QUOTE})")
NUMBER_PADDING = (r"\.(?<=\d.)0*(?!\d)", r"0(?<![\w.]0)(?=\.\d)", r"\+(?<=[\d.][eE].)", r"\.\d*[1-9](0++)(?!\d)")
"""The ends of `1.0` and `1.50`, the start of `0.5` and the sign in `1e+3`."""


def without(code: str, *respellings: str | tuple[str, ...]) -> str:
    """The code less the matches of these regexes. Of a match with groups, only the last group goes.

    Each is searched for by itself: one that starts with a literal is ten times quicker than a choice of several.
    """
    spans = []
    for respelling in respellings:
        for regex in (respelling,) if isinstance(respelling, str) else respelling:
            spans += [match.span(match.lastindex or 0) for match in re.finditer(regex, code)]
    return overwritten(code, ((start, end, "") for start, end in sorted(spans)))


def with_blanks_marked(text: str, definition: str) -> str:
    """With a `;` on the last two blank lines before each line that starts with the regex `definition`."""
    blank_lines = rf"(?<=\n)(?:[ \t]*\n){{1,2}}(?=[ \t]*(?:{definition}))"
    return re.sub(blank_lines, lambda blanks: ";\n" * blanks[0].count("\n"), text)
