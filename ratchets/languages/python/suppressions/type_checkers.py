"""The comments of mypy, pyright, ty and pyrefly, and the decorator that they all obey."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.directives import BLOCK, FILE, Comment, Directive, Form, names
from ratchets.languages.masks import outside
from ratchets.languages.python.lexer import Tokens
from ratchets.languages.python.suppressions import outline

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_IGNORE = r":\s*ignore"
_BRACKETS = r"(?:\s*\[([^\]#]*)\])?"
_MYPY_BOOLEANS = {
    "1": True,
    "yes": True,
    "true": True,
    "on": True,
    "0": False,
    "no": False,
    "false": False,
    "off": False,
}
_MYPY_CHECKS = ("warn-", "strict-", "check-", "extra-checks", "local-partial-types")
"""How the flags start that check less when they are off."""
_MYPY_LICENCES = ("allow-", "ignore-", "implicit-")
"""How the flags start that check less when they are on."""
_PYRIGHT_LEVELS = ("warning", "information", "hint", "unused", "unreachable", "deprecated")
"""Below an error, from the most visible to the least."""
_PYRIGHT_OFF = (
    r"standard|report\w+=(?:false|none)|(?:strict\w+|analyzeUnannotatedFunctions)=false|enableTypeIgnoreComments=true"
)


def _ignore(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """`type: ignore` and each checker's own spelling of it. Before any code, most of them cover the file."""
    prefix, rules = match[1], names(match[2])
    tool = "type-ignore" if prefix in ("type", "mypy") else prefix
    if not comment.leading or prefix == "pyright" or (prefix == "pyrefly" and rules):
        yield Directive(tool, rules, comment.extent)
    elif tool == "type-ignore" and rules:
        yield Directive(tool, (), FILE, detail="at the top, it skips the whole file, whatever codes follow")
    else:
        yield Directive(tool, rules, FILE)


def _pyrefly_file(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.alone:
        yield Directive("pyrefly", names(match[1]), FILE)


def _mypy_settings(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if not comment.alone:
        return
    for setting in re.findall(r'(?:[^,"]|"[^"]*")+', match[1].partition("#")[0]):
        key, has_value, value = setting.replace('"', "").partition("=")
        key = key.strip().lower().replace("_", "-")
        yield from _mypy_setting(key, value.strip() if has_value else "true")


def _mypy_setting(key: str, value: str) -> Iterator[Directive]:
    if key == "disable-error-code":
        rules = names(value)
    elif key in ("always-true", "always-false"):  # The branches that this makes unreachable go unchecked.
        rules = tuple(f"{key}:{name}" for name in names(value))
    else:
        rules = names(_laxer_mypy_flag(key, value))
    if rules == ("ignore-errors",):
        yield Directive("type-ignore", (), FILE)
    elif rules:
        yield Directive("type-ignore", rules, FILE)


def _laxer_mypy_flag(key: str, value: str) -> str:
    """One spelling for all that turn the same check off, as on mypy's command line. Empty for any other setting."""
    is_on = _MYPY_BOOLEANS.get(value.lower())
    if is_on is None or not re.fullmatch(r"[a-z-]+", key):
        return ""
    if key.startswith("no-"):
        key, is_on = key.removeprefix("no-"), not is_on
    if key.startswith("disallow-"):
        key, is_on = key.removeprefix("dis"), not is_on
    if is_on:
        return key if key.startswith(_MYPY_LICENCES) else ""
    return f"no-{key}" if key.startswith(_MYPY_CHECKS) else ""


def _pyright_settings(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """pyright reads them at the end of a line too."""
    for item in match[1].split(","):
        setting = "".join(item.split())
        rule, _, level = setting.partition("=")
        if setting == "basic":
            yield Directive("pyright", ("basic",), FILE, stricter=("standard",))
        elif re.fullmatch(_PYRIGHT_OFF, setting):
            yield Directive("pyright", (rule,), FILE)
        elif rule.startswith("report") and level in _PYRIGHT_LEVELS:
            higher = _PYRIGHT_LEVELS[: _PYRIGHT_LEVELS.index(level)]
            yield Directive("pyright", (f"{rule}:{level}",), FILE, stricter=tuple(f"{rule}:{each}" for each in higher))


def no_type_checks(source: Source, tokens: Tokens) -> Iterator[Directive]:
    """`@no_type_check`, from any module and under any name that an import gives it."""
    aliases = re.findall(r"no_type_check(?<!\wno_type_check)[\s\\]+as[\s\\]+(\w+)", tokens.code)
    spellings = "|".join(dict.fromkeys(["no_type_check", *aliases]))
    decorator = rf"(?m)^[ \t]*+(@[ \t(]*(?:\w+[ \t]*\.[ \t]*)*(?:{spellings})\b(?:[ \t]*+\))*+)[ \t]*+(?:#.*)?$"
    found = [match.span(1) for match in re.finditer(decorator, source.text)]
    for start, end in outside(found, tokens.each_string()):
        yield Directive("type-ignore", ("no-type-check",), BLOCK, start, end, reach=outline.statement_with_body)


FORMS = (
    Form("ignore", rf"#\s*(type|mypy|pyright|ty|pyrefly)\s*:\s*ignore(?![\w-]){_BRACKETS}", _ignore, hint=_IGNORE),
    Form("ignore", rf"#\s*pyrefly\s*:\s*ignore-errors{_BRACKETS}\s*(?=#|\Z)", _pyrefly_file, hint=_IGNORE),
    Form("ignore", r"#\s*type\s*:\s*ignore-errors()\s*(?=#|\Z)", _pyrefly_file, hint=_IGNORE),
    Form("mypy:", r"\A# mypy: (.*)", _mypy_settings),
    Form("pyright:", r"\A#\s*pyright:(?!\s*ignore\b)([^#]*)", _pyright_settings),
)
