"""Suppressions that are code: attributes, annotations and pragmas."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages import masks
from ratchets.languages.compiled import lexer, reaches
from ratchets.languages.directives import BLOCK, CLOSE, FILE, NEXT, OPEN, Directive, names

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_RUST_GROUP = (
    r"warnings|unused|(?:bad|nonstandard)_style|future_incompatible|rust_\d+_(?:idioms|compatibility)|let_underscore"
    r"|keyword_idents|refining_impl_trait|deprecated_safe|unknown_or_malformed_diagnostic_attributes|rustdoc::all"
    r"|clippy::(?:all|cargo|complexity|correctness|nursery|pedantic|perf|restriction|style|suspicious)"
)
_SUPPRESS = r"@\s*(file:)?(?:\w+[.:])*Suppress(?:Warnings|Lint|FBWarnings)?\s*(?=\()"
_SUPPRESS_ARGUMENT = r'justification\s*=[\s"+]*|(?P<string>"+)|(?P<constant>[\w.]++)(?!\s*[=(])'
_SUPPRESS_GROUP = r"(?i)(?:\w+[:.])?all|warnings|pmd|ktlint"
_PRAGMA = r'(?m)^[ \t]*#[ \t]*pragma\b(?:\\\n|.)*|\b_Pragma\s*\(\s*"+\s*\)|\b__pragma\s*\([^()]*\([^()]*\)'
_COMPILER = r"\b(GCC|clang)\s+diagnostic\b|\b(warning)\s*\("
_MSVC_EXTENTS = {"disable": OPEN, "suppress": NEXT, "default": CLOSE}


def find(source: Source) -> Iterator[Directive]:
    reader = _READERS.get(source.language.grammar or "")
    if reader and any(word in source.text for word in reader.words):
        yield from reader.read(source, lexer.tokens(source).code)


def _by_group(placed: Directive, listed: tuple[str, ...], group: str) -> Iterator[Directive]:
    """A blanket directive if one of the names is a group, and one for the other names."""
    groups = [name for name in listed if re.fullmatch(group, name)]
    if groups:
        yield placed._replace(detail=f"`{groups[0]}` is a whole group of rules")
    if rules := tuple(name for name in listed if name not in groups):
        yield placed._replace(rules=rules)


def _attributes(source: Source, code: str) -> Iterator[Directive]:
    """Rust's `#[allow(...)]` and `#[expect(...)]`, inside `cfg_attr` too."""
    counted_to = depth = 0
    for opener in re.finditer(r"#\s*(!?)\s*(?=\[\s*(?:allow|expect|cfg_attr|rustfmt)\b)", code):
        start, end = opener.start(), masks.closed_at(code, opener.end())
        depth += code.count("{", counted_to, start) - code.count("}", counted_to, start)
        counted_to = start
        if not opener[1]:
            placed = Directive("allow", (), NEXT, start, end, reach=reaches.following)
        elif depth:
            placed = Directive("allow", (), BLOCK, start, end, reach=reaches.rest_of_block)
        else:
            placed = Directive("allow", (), FILE, start, end)
        for listed in re.findall(r"[\[,]\s*(?:allow|expect)\s*\(([^()]*)\)", code[start:end]):
            lints = re.sub(r'reason\s*=\s*"+|\br#', "", re.sub(r" ?:: ?", "::", " ".join(listed.split())))
            yield from _by_group(placed, names(lints), _RUST_GROUP)
        if re.search(r"rustfmt(?:\s*::\s*|_)skip", code[start:end]):
            yield placed._replace(tool="fmt", rules=("skip",))


def _annotations(source: Source, code: str) -> Iterator[Directive]:
    """Java's `@SuppressWarnings` and Kotlin's `@Suppress`, and those of Android's lint and of SpotBugs."""
    for opener in re.finditer(_SUPPRESS, code):
        start, end = opener.start(), masks.closed_at(code, opener.end())
        arguments = re.compile(_SUPPRESS_ARGUMENT).finditer(code, opener.end(), end)
        listed = [source.text[match.start() : match.end()].strip('"') for match in arguments if match.lastgroup]
        if opener[1]:
            placed = Directive("suppress", (), FILE, start, end)
        else:
            placed = Directive("suppress", (), NEXT, start, end, reach=reaches.following)
        yield from _by_group(placed, tuple(dict.fromkeys(filter(None, listed))), _SUPPRESS_GROUP)


def _pragmas(source: Source, code: str) -> Iterator[Directive]:
    """GCC's and Clang's `diagnostic`, and MSVC's `warning`. A `pop` ends what was set since its own `push`."""
    depths = Counter[str]()
    for pragma in re.finditer(_PRAGMA, code):
        start, end = pragma.end() - len(pragma[0].lstrip()), pragma.start() + len(pragma[0].rstrip())
        text = source.code(start, end).replace("\\\n", "")
        named = re.search(_COMPILER, text)
        if not named:
            continue
        compiler, rest = named[1] or named[2], text[named.end() :].lstrip()
        if rest.startswith("push"):
            depths[compiler] += 1
        if compiler == "clang" and not depths["clang"] and depths["GCC"]:
            compiler = "GCC"  # Clang has one stack for both.
        placed = Directive("pragma", (), OPEN, start, end, pair=f"{compiler} {depths[compiler]}")
        if rest.startswith("pop"):
            yield placed._replace(extent=CLOSE)
            depths[compiler] = max(depths[compiler] - 1, 0)
        elif compiler == "warning":
            yield from _msvc_warnings(placed, rest)
        else:
            yield from _diagnostic(placed, rest)


def _diagnostic(placed: Directive, setting: str) -> Iterator[Directive]:
    """`warning` overrides `-Werror`."""
    match = re.match(r'(ignored|warning)\s*\\?"(-W[^"\\]+)', setting)
    if not match:
        return
    level, option = match.groups()
    if level == "warning":
        yield placed._replace(rules=(f"{option}:warning",))
    elif option in ("-Weverything", "-Wall"):
        yield placed
    else:
        yield placed._replace(rules=(option,), stricter=(f"{option}:warning",))


def _msvc_warnings(placed: Directive, setting: str) -> Iterator[Directive]:
    for verb, numbers in re.findall(r"\b(disable|suppress|default)\s*:([\d\s,]+)", setting):
        if rules := names(numbers):
            yield placed._replace(rules=rules, extent=_MSVC_EXTENTS[verb])


class _Reader(NamedTuple):
    words: tuple[str, ...]
    """A file that holds none of these has no such suppression."""
    read: Callable[[Source, str], Iterator[Directive]]


_READERS = {
    "rust": _Reader(("allow", "expect", "rustfmt"), _attributes),
    "java": _Reader(("Suppress",), _annotations),
    "kotlin": _Reader(("Suppress",), _annotations),
    "c": _Reader(("diagnostic", "warning"), _pragmas),
    "cpp": _Reader(("diagnostic", "warning"), _pragmas),
}
