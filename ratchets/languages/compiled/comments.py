"""The suppression comments of the compiled languages' tools."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import CLOSE, FILE, LINE, NEXT, OPEN, Comment, Directive, Form, Meaning, names

_START = r"\A/[/*]+\s*"
_LIST = r"[\w./-]+(?:\s*,\s*[\w./-]+)*"
_TRAILING_OR_ABOVE = ""


def _form(tool: str, extents: dict[str, str], fixed: str = "") -> Meaning:
    """The regex's first group picks the extent, and its second lists the rules, unless the form has one `fixed`."""

    def meaning(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
        rules = (fixed,) if fixed else names(match[2])
        extent = extents.get((match[1] or "").lower(), _TRAILING_OR_ABOVE) or comment.extent
        named = tuple(rule for rule in rules if rule != "all" and "*" not in rule)
        if not rules or named != rules:
            yield Directive(tool, (), extent)
        if named:
            yield Directive(tool, named, extent)

    return meaning


def _golangci(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """Above the package clause, it covers the file."""
    rules = names((match[1] or "").lower())
    yield Directive("nolint", () if "all" in rules else rules, FILE if comment.leading else comment.extent)


_SWITCH = {"off": OPEN, "on": CLOSE, "disable": OPEN, "enable": CLOSE}
_SONAR: Form = ("nosonar", r"NOSONAR()(?:\(([^)]*)\))?", _form("sonar", {"": LINE}))
_FORMATTER: Form = ("@formatter:", r"@formatter:(off|on)\b", _form("fmt", _SWITCH, "off"))
_C: tuple[Form, ...] = (
    (
        "nolint",
        r"NOLINT(NEXTLINE|BEGIN|END|)(?![A-Za-z0-9])(?:\(([^)]*)\))?",
        _form("nolint", {"": LINE, "nextline": NEXT, "begin": OPEN, "end": CLOSE}),
    ),
    (
        "cppcheck-",
        rf"{_START}cppcheck-suppress(-begin|-end|-file|-macro|)(?:\s*\[\s*|\s+)([\w*]+(?:[^\],;\n]*,\s*[\w*]+(?=[^\n]*\]))*)",
        _form("cppcheck", {"-begin": OPEN, "-end": CLOSE, "-file": FILE, "-macro": NEXT}),
    ),
    ("clang-format", rf"{_START}clang-format (off|on)(?::|\s*(?:\*/)?\Z)", _form("fmt", _SWITCH, "off")),
    _SONAR,
)

FORMS: dict[str, tuple[Form, ...]] = {
    "c": _C,
    "cpp": _C,
    "go": (
        ("nolint", rf"\A//[/ ]*nolint(?::\s*({_LIST})|(?= |\Z))", _golangci),
        ("lint:", r"\A//lint:(ignore|file-ignore) +(\S+) +\S", _form("staticcheck", {"file-ignore": FILE})),
        ("sec", r"(?m)(?:^[\s/*]*+|//\s*)(#nosec|gosec:disable)\b((?:[\s,]*G\d{3})*)", _form("nosec", {})),
        _SONAR,
    ),
    "java": (
        ("nopmd", r"NOPMD()", _form("pmd", {"": LINE}, "nopmd")),
        (
            "checkstyle",
            r"CHECKSTYLE[:.](OFF|ON)\b(?:\s*:\s*(\w+))?",
            _form("checkstyle", _SWITCH),
        ),
        ("noinspection", rf"\A//\s*noinspection()\s+({_LIST})", _form("noinspection", {})),
        _SONAR,
        _FORMATTER,
    ),
    "kotlin": (
        ("ktlint-", r"\A//\s*ktlint-disable()(?!\S)(.*)", _form("ktlint", {"": LINE})),
        ("ktlint-", r"\A/\*\s*ktlint-(disable|enable)(?![\w-])([^*]*)", _form("ktlint", _SWITCH)),
        _SONAR,
        _FORMATTER,
    ),
    "rust": (_SONAR,),
    "swift": (
        (
            "swiftlint:",
            r"swiftlint:(disable(?::(?:next|this|previous))?|enable)((?:[ \t]+\w+)+)",
            _form("swiftlint", {**_SWITCH, "disable:next": NEXT, "disable:this": LINE, "disable:previous": LINE}),
        ),
        _SONAR,
    ),
}
