"""Suppressions that are code: attributes, annotations and pragmas."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ratchets.languages import masks
from ratchets.languages.compiled import lexer
from ratchets.languages.directives import BLOCK, CLOSE, FILE, NEXT, OPEN, Directive, names

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_PRAGMA = r'(?m)^[ \t]*#[ \t]*pragma\b(?:\\\n|.)*|\b_Pragma\s*\(\s*"+\s*\)|\b__pragma\s*\([^()]*\([^()]*\)'
_RUST_GROUPS = ("warnings", "clippy::all")


def find(source: Source) -> Iterator[Directive]:
    words, read = _READERS.get(source.language.grammar or "", ((), _pragmas))
    if any(word in source.text for word in words):
        yield from read(source, lexer.tokens(source).code)


def _attributes(source: Source, code: str) -> Iterator[Directive]:
    """Rust's `#[allow(...)]` and `#[expect(...)]`, inside `cfg_attr` too."""
    counted_to = depth = 0
    for opener in re.finditer(r"#\s*(!?)\s*(?=\[\s*(?:allow|expect|cfg_attr|rustfmt)\b)", code):
        start, end = opener.start(), masks.closed_at(code, opener.end())
        depth, counted_to = depth + code.count("{", counted_to, start) - code.count("}", counted_to, start), start
        extent = NEXT if not opener[1] else BLOCK if depth else FILE
        for listed in re.findall(r"[\[,]\s*(?:allow|expect)\s*\(([^()]*)\)", code[start:end]):
            lints = names(re.sub(r'reason\s*=\s*"+', "", listed))
            if any(lint in _RUST_GROUPS for lint in lints):
                yield Directive("allow", (), extent, start, end)
            if rules := tuple(lint for lint in lints if lint not in _RUST_GROUPS):
                yield Directive("allow", rules, extent, start, end)
        if re.search(r"rustfmt(?:\s*::\s*|_)skip", code[start:end]):
            yield Directive("fmt", ("skip",), extent, start, end)


def _annotations(source: Source, code: str) -> Iterator[Directive]:
    """Java's `@SuppressWarnings` and Kotlin's `@Suppress`, and those of Android's lint and of SpotBugs."""
    for opener in re.finditer(r"@(file:)?(?:\w+[.:])*Suppress(?:Warnings|Lint|FBWarnings)?\s*(?=\()", code):
        start, end = opener.start(), masks.closed_at(code, opener.end())
        arguments = re.compile(r'justification\s*=[\s"+]*|("+)|([\w.]++)(?!\s*[=(])').finditer(code, opener.end(), end)
        rules = [source.text[slice(*match.span())].strip('"') for match in arguments if match[1] or match[2]]
        extent = FILE if opener[1] else NEXT
        blanket = [rule for rule in rules if re.fullmatch(r"(?i)(?:\w+[:.])?all|warnings|pmd|ktlint", rule)]
        if blanket:
            yield Directive("suppress", (), extent, start, end)
        if named := tuple(dict.fromkeys(rule for rule in rules if rule and rule not in blanket)):
            yield Directive("suppress", named, extent, start, end)


def _pragmas(source: Source, code: str) -> Iterator[Directive]:
    """GCC's and Clang's `diagnostic ignored`, and MSVC's `warning(disable: ...)`. A `pop` ends a block."""
    for pragma in re.finditer(_PRAGMA, code):
        start, end = pragma.end() - len(pragma[0].lstrip()), pragma.start() + len(pragma[0].rstrip())
        text = source.code(start, end)
        if re.search(r"\b(?:diagnostic\s+|warning\s*\(\s*)pop\b", text):
            yield Directive("pragma", (), CLOSE, start, end)
        if ignored := re.search(r'\bdiagnostic\s+ignored\s*\\?"(-W[^"\\]+)', text):
            everything = ignored[1] in ("-Weverything", "-Wall")
            yield Directive("pragma", () if everything else (ignored[1],), OPEN, start, end)
        if re.search(r"\bwarning\s*\(", text):
            for verb, numbers in re.findall(r"\b(disable|suppress|default)\s*:([\d\s,]+)", text):
                extent = {"disable": OPEN, "suppress": NEXT, "default": CLOSE}[verb]
                yield from [Directive("pragma", names(numbers), extent, start, end)] * bool(names(numbers))


_READERS: dict[str, tuple[tuple[str, ...], Callable[[Source, str], Iterator[Directive]]]] = {
    "rust": (("allow", "expect", "rustfmt"), _attributes),
    **dict.fromkeys(("java", "kotlin"), (("Suppress",), _annotations)),
    **dict.fromkeys(("c", "cpp"), (("diagnostic", "warning"), _pragmas)),
}
"""With the words without which a file holds none."""
