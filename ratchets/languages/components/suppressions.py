"""The suppression comments of a component: those of its scripts, and those that stand in its markup."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ratchets.languages.components.markup import SPACE, end_of
from ratchets.languages.components.parts import Parts
from ratchets.languages.directives import CLOSE, FILE, NEXT, OPEN, Comment, Directive, Form, Forms, Lines, Reach
from ratchets.languages.ecmascript.suppressions import FORMS as IN_SCRIPTS
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_SVELTE_CODE = r"[a-z][a-z0-9]*+(?:[_-][a-z0-9]++)++"
_IN_ALL_LANGUAGES = ("ratchet", "semgrep")
_VUE_SETTING = r"(?m)(?:\A<!--|^)[ \t]*@"
"""Starts a setting of vue-tsc for one file."""


def _vue(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("vue", (match[1],), NEXT)


def _vue_unchecked(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("vue", (), FILE, detail="`@skipTemplateCodegen` turns the type checker off for the template")


def _vue_setting(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("vue", (match[1],), FILE)


def _svelte(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """Prose may follow the codes. Svelte 4 wrote `a11y-autofocus` for `a11y_autofocus`."""
    later = [word for word in re.findall(r"[\w-]+", match["prose"]) if word.startswith(("a11y_", "a11y-"))]
    codes = [code.replace("-", "_") for code in re.findall(_SVELTE_CODE, match["codes"]) + later]
    if codes:
        yield Directive("svelte", tuple(dict.fromkeys(codes)), NEXT)


def _prettier(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    extents = {"-start": OPEN, "-end": CLOSE}
    yield Directive("prettier", ("ignore",), extents.get(match[1], NEXT))


_OWN = Forms(
    Form("@vue-", r"\A<!--\s*@vue-(ignore|expect-error|skip)(?![\w-])", _vue),
    Form("@skiptemplatecodegen", _VUE_SETTING + r"skipTemplateCodegen\s+true\b", _vue_unchecked),
    Form("@strict", _VUE_SETTING + r"(strict[A-Z]\w*+)\s+false\b", _vue_setting),
    Form("@check", _VUE_SETTING + r"(check[A-Z]\w*+)\s+false\b", _vue_setting),
    Form(
        "svelte-ignore",
        rf"(?s)\A(?:<!--|//|/\*)\s*svelte-ignore\s(?P<codes>(?:[\s,]*+{_SVELTE_CODE})*+)(?P<prose>.*)",
        _svelte,
    ),
    Form("prettier-ignore", r"\A<!--\s*prettier-ignore(?:-attribute\b|(-start|-end|)\s*-->\Z)", _prettier),
)


def may_hold_one(source: Source) -> bool:
    """Told without reading the markup."""
    return bool(source.once(_OWN.words_in) or source.once(IN_SCRIPTS.words_in))


def find(source: Source, parts: Parts, script: Source) -> list[Directive]:
    """`script` is the component's program."""
    in_script = [*script.language.directives(script), *_at_top_of_scripts(parts, script)]
    found = [_reaching_into(script, directive) for directive in in_script if directive.tool not in _IN_ALL_LANGUAGES]
    for directive in [*_OWN.in_comments(source), *_of_linters(source, parts)]:
        found.append(_over_element(parts, directive))
    return sorted(found, key=lambda directive: directive.start)


def _at_top_of_scripts(parts: Parts, script: Source) -> Iterator[Directive]:
    """`@ts-nocheck` acts at the top of any script, whatever stands before that script in the file."""
    comment_ends = dict(script.comments)
    for at, _ in parts.scripts:
        while (start := end_of(SPACE, script.text, at)) in comment_ends:
            at = comment_ends[start]
            directives = IN_SCRIPTS.read(script.text[start:at], Comment(alone=True, indented=False, leading=True))
            yield from (directive.at(start, at) for directive in directives if directive.extent == FILE)


def _reaching_into(script: Source, directive: Directive) -> Directive:
    if directive.reach is None:
        return directive
    return directive._replace(reach=partial(_lines_of_script, directive.reach, script))


def _lines_of_script(reach: Reach, script: Source, source: Source, place: Span) -> Lines:
    return reach(script, place)


def _of_linters(source: Source, parts: Parts) -> Iterator[Directive]:
    """ESLint's plug-ins and Biome read `<!-- ... -->` as they read `/* ... */`, but take no settings from it.

    A block that the markup opens, only the markup closes.
    """
    for start, end in parts.comments:
        text = source.text[start:end]
        if "lint" not in text and "biome-ignore" not in text:
            continue
        if text.startswith("<!--"):
            text = f"/* {text[len('<!--') : -len('-->')].strip()} */"
        for directive in IN_SCRIPTS.read(text, Comment(alone=True, indented=False, leading=True)):
            if directive.tool == "biome" or (directive.tool == "eslint" and directive.extent != FILE):
                yield directive._replace(start=start, end=end, reach=None, pair="markup")


def _over_element(parts: Parts, directive: Directive) -> Directive:
    """Some comments silence the next element with all that it holds."""
    covers_children = directive.tool in ("svelte", "prettier") or directive.rules == ("skip",)
    if directive.extent == NEXT and covers_children and directive.start in parts.following:
        return directive._replace(reach=partial(_lines_of_element, parts))
    return directive


def _lines_of_element(parts: Parts, source: Source, place: Span) -> Lines:
    element = parts.following[place[0]]
    return source.line_of(element.start), source.line_of(element.end)
