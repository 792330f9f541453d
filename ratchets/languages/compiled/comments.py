"""The suppression comments of the compiled languages' tools."""

import re
from collections.abc import Iterator

from ratchets.languages.compiled import reaches
from ratchets.languages.directives import CLOSE, FILE, LINE, NEXT, OPEN, Comment, Directive, Form, Forms, Meaning, names

_START = r"\A/[/*]+\s*"
_LIST = r"[\w./-]+(?:\s*,\s*[\w./-]+)*"
_CPPCHECK_LIST = r"[\w*]+(?:[^\],;\n]*,\s*[\w*]+(?=[^\n]*\]))*"
_SWITCH = {"off": OPEN, "on": CLOSE, "disable": OPEN, "enable": CLOSE}


def _listing(tool: str, extents: dict[str, str], only_rule: str = "") -> Meaning:
    """For a regex with the groups `verb` and `rules`. With a verb that `extents` lacks, the place decides."""

    def meaning(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
        groups = match.groupdict("")
        listed = names(groups.get("rules", only_rule))
        extent = extents.get(groups.get("verb", "").lower(), comment.extent)
        rules = tuple(rule for rule in listed if rule != "all" and "*" not in rule)
        if not listed or rules != listed:
            yield Directive(tool, (), extent)
        if rules:
            yield Directive(tool, rules, extent)

    return meaning


def _over_item(tool: str, rules: tuple[str, ...], comment: Comment) -> Directive:
    """Above a declaration or a statement, the comment covers all of it."""
    return Directive(tool, rules, comment.extent, reach=reaches.following if comment.alone else reaches.trailed)


def _golangci(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """Above the package clause, it covers the file."""
    listed = names((match[1] or "").lower())
    rules = () if "all" in listed else listed
    yield Directive("nolint", rules, FILE) if comment.leading else _over_item("nolint", rules, comment)


def _gosec(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield _over_item("nosec", names(match[1]), comment)


def _noinspection(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    listed = names(match[1])
    if "all" in listed or "ALL" in listed:
        yield _over_item("noinspection", (), comment)
    if rules := tuple(rule for rule in listed if rule.lower() != "all"):
        yield _over_item("noinspection", rules, comment)


_SONAR = Form("nosonar", r"NOSONAR(?:\((?P<rules>[^)]*)\))?", _listing("sonar", {"": LINE}))
_FORMATTER = Form("@formatter:", r"@formatter:(?P<verb>off|on)\b", _listing("fmt", _SWITCH, "off"))
_C = Forms(
    Form(
        "nolint",
        r"NOLINT(?P<verb>NEXTLINE|BEGIN|END|)(?![A-Za-z0-9])(?:\((?P<rules>[^)]*)\))?",
        _listing("nolint", {"": LINE, "nextline": NEXT, "begin": OPEN, "end": CLOSE}),
    ),
    Form(
        "cppcheck-",
        rf"{_START}cppcheck-suppress(?P<verb>-begin|-end|-file|-macro|)(?:\s*\[\s*|\s+)(?P<rules>{_CPPCHECK_LIST})",
        _listing("cppcheck", {"-begin": OPEN, "-end": CLOSE, "-file": FILE, "-macro": NEXT}),
    ),
    Form("clang-format", rf"{_START}clang-format (?P<verb>off|on)(?::|\s*(?:\*/)?\Z)", _listing("fmt", _SWITCH, "off")),
    _SONAR,
)

FORMS = {
    "c": _C,
    "cpp": _C,
    "go": Forms(
        Form("nolint", rf"\A//[/ ]*nolint(?::\s*({_LIST})|(?= |\Z))", _golangci),
        Form(
            "lint:",
            r"\A//lint:(?P<verb>ignore|file-ignore) +(?P<rules>\S+) +\S",
            _listing("staticcheck", {"file-ignore": FILE}),
        ),
        Form("sec", r"(?m)(?:^[\s/*]*+|//\s*)(?:#nosec|gosec:disable)\b((?:[\s,]*G\d{3})*)", _gosec),
        _SONAR,
    ),
    "java": Forms(
        Form("nopmd", r"NOPMD", _listing("pmd", {"": LINE}, "nopmd")),
        Form(
            "checkstyle", r"CHECKSTYLE[:.](?P<verb>OFF|ON)\b(?:\s*:\s*(?P<rules>\w+))?", _listing("checkstyle", _SWITCH)
        ),
        Form("noinspection", rf"\A//\s*noinspection\s+({_LIST})", _noinspection),
        _SONAR,
        _FORMATTER,
    ),
    "kotlin": Forms(
        Form("ktlint-", r"\A//\s*ktlint-disable(?!\S)(?P<rules>.*)", _listing("ktlint", {"": LINE})),
        Form(
            "ktlint-", r"\A/\*\s*ktlint-(?P<verb>disable|enable)(?![\w-])(?P<rules>[^*]*)", _listing("ktlint", _SWITCH)
        ),
        _SONAR,
        _FORMATTER,
    ),
    "rust": Forms(_SONAR),
    "swift": Forms(
        Form(
            "swiftlint:",
            r"swiftlint:(?P<verb>disable(?::(?:next|this|previous))?|enable)(?P<rules>(?:[ \t]+\w+)+)",
            _listing("swiftlint", {**_SWITCH, "disable:next": NEXT, "disable:this": LINE, "disable:previous": LINE}),
        ),
        _SONAR,
    ),
}
