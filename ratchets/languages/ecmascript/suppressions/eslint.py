"""The comments of ESLint and oxlint. oxlint reads ESLint's too, and takes more spellings of them."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import CLOSE, FILE, LINE, NEXT, OPEN, Comment, Directive, Form, names
from ratchets.languages.masks import closed_at

_REASON = r"\s--+\s"
_STRING = r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?"""
_SETTING = r"""(?<![@\w/-])([@\w/-]++)["']?\s*:\s*(\[\s*)?["']?(off|warn|error|[012])\b["']?"""
_HAS_CEILING = r"(?:.*/)?(?:max-.*|.*complexity)"
"""The rules that are laxer the higher their number is."""
_STRICTEST = ("", "all", "always")
"""Options that relax no rule."""
_CEILING = r"\A([0-9]{1,15})\b|\b(?:max|maximum|code):([0-9]{1,15})\b"


def _rules(listed: tuple[str, ...]) -> tuple[str, ...]:
    """oxlint also writes ESLint's own rules with a prefix."""
    return tuple(dict.fromkeys(name.removeprefix("eslint/") or name for name in listed))


def _switch(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """oxlint also divides rules by spaces, and takes a reason after one dash."""
    verb, rest = match["verb"], match["rest"].removesuffix("*/")
    listed = names(re.split(r"--|\s-\s", rest)[0])
    if verb == "disable-next-line":
        yield Directive("eslint", _rules(listed), NEXT)
    elif verb == "disable-line":
        if "\n" not in match[0]:
            yield Directive("eslint", _rules(listed), LINE)
    else:
        by_commas = (name.strip().strip("\"'") for name in re.split(_REASON, rest)[0].split(","))
        is_for_eslint = match[0].startswith("/*") and match["tool"] == "es" and set(by_commas) - {""} == set(listed)
        yield from _block(listed, OPEN if verb == "disable" else CLOSE, is_for_eslint)


def _block(listed: tuple[str, ...], extent: str, is_for_eslint: bool) -> Iterator[Directive]:
    """What ESLint has opened, only a closer that it reads can end. oxlint pairs names as they are written."""
    if is_for_eslint and extent == OPEN:
        yield Directive("eslint", _rules(listed), OPEN, pair="eslint")
        return
    for name in listed or ("",):
        yield Directive("eslint", _rules(names(name)), extent, pair=f"oxlint {name}")
    if is_for_eslint:
        yield Directive("eslint", listed, CLOSE, pair="eslint")


def _settings(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """`/* eslint a: "off", b: ["error", 5] */` sets rules for the whole file."""
    text = re.split(_REASON, match[1].removesuffix("*/"))[0]
    without_strings = re.sub(_STRING, lambda string: " " * len(string[0]), text)
    at = 0
    while setting := re.compile(_SETTING).search(text, at):
        rule, has_list, level = setting.groups()
        at = setting.end()
        options = ""
        if has_list and without_strings[setting.start(2)] == "[":
            at = max(closed_at(without_strings, setting.start(2)), at)
            options = text[setting.end() : at].removesuffix("]")
        yield from _setting(rule, level, re.sub(r"""[\s"']""", "", options).strip(","))


def _setting(rule: str, level: str, options: str) -> Iterator[Directive]:
    """Options may relax a rule in any way, so they are part of the key. A ceiling may be lowered."""
    if level in ("off", "0"):
        yield Directive("eslint", (rule,), FILE)
        return
    if level in ("warn", "1"):
        yield Directive("eslint", (f"{rule}:warn",), FILE)
    ceiling = re.search(_CEILING, options) if re.fullmatch(_HAS_CEILING, rule) else None
    if ceiling:
        most = int(ceiling[1] or ceiling[2])
        yield Directive("eslint", (f"{rule}:max={most}",), FILE, stricter=(f"{rule}:max<={most}",))
        options = options[: ceiling.start()] + options[ceiling.end() :]
    others = re.sub(r",+", ",", re.sub(r"[{}]", "", options)).strip(",")
    if others not in _STRICTEST:
        yield Directive("eslint", (f"{rule}:{others}",), FILE)


def _globals(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """`/* global a */` takes a name from `no-undef`, and `/* exported a */` one from `no-unused-vars`."""
    listed = re.split(_REASON, match[2].removesuffix("*/"))[0]
    for item in names(re.sub(r" ?: ?", ":", " ".join(listed.split())).replace('"', "").replace("'", "")):
        name, _, access = item.partition(":")
        if not re.fullmatch(r"[\w$]+", name) or access == "off":
            continue
        rule = "no-unused-vars" if match[1] == "exported" else "no-undef"
        yield Directive("eslint", (f"{rule}:{name}",), FILE)
        if access in ("writable", "writeable", "true"):
            yield Directive("eslint", (f"no-global-assign:{name}",), FILE)


_VERB = r"(?P<verb>disable-next-line|disable-line|disable|enable)"
_OPENS_BLOCK = r"/\*\s*+(?:eslint\s|global|exported)"
FORMS = (
    Form(
        "lint", rf"(?s)\A/[/*]\s*(?P<tool>es|ox)lint-{_VERB}(?=\s|\*/|\Z)(?P<rest>.*)", _switch, hint="-(?<=lint-)[de]"
    ),
    Form("lint", r"(?s)\A/\*\s*eslint\s(.*)", _settings, hint=_OPENS_BLOCK),
    Form("global", r"(?s)\A/\*\s*(globals?)\s(.*)", _globals, hint=_OPENS_BLOCK),
    Form("exported", r"(?s)\A/\*\s*(exported)\s(.*)", _globals, hint=_OPENS_BLOCK),
)
