"""What the options of a lint rule mean, as far as their names tell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ratchets.tool_settings.javascript.reading.reader import place_of
from ratchets.tool_settings.javascript.reading.values import Value, texts
from ratchets.tool_settings.model import ERROR, Role, Setting, check, exemption, maximum, unknown

LIMITS = {
    "complexity": 20,
    "max-classes-per-file": 1,
    "max-depth": 4,
    "max-len": 80,
    "max-lines": 300,
    "max-lines-per-function": 50,
    "max-nested-callbacks": 10,
    "max-params": 3,
    "max-statements": 10,
    "max-statements-per-line": 1,
    "import/max-dependencies": 10,
    "jest/max-expects": 5,
    "jest/max-nested-describe": 5,
    "react/jsx-max-depth": 2,
    "sonarjs/cognitive-complexity": 15,
    "vitest/max-expects": 5,
    "vitest/max-nested-describe": 5,
    "complexity/noExcessiveCognitiveComplexity": 15,
    "complexity/noExcessiveLinesPerFunction": 50,
    "complexity/useMaxParams": 4,
}
"""The rules that have a maximum, with its default."""
_LIMIT_KEYS = ("max", "maximum", "code", "maxAllowedComplexity", "maxLines")
_ALLOWING = re.compile(r"allow|ignore|except|exclude")
"""How the key of a list of things that a rule lets pass starts."""
_BANNING = re.compile(r"no-restricted-(?:globals|imports|modules|properties|syntax)")
_NO_EFFECT = ("message", "fixStyle", "fixToUnknown", "fixMixedExportsWithInlineTypeSpecifier", "enableAutofixRemoval")

_OF = " of "
"""Joins an option to its rule in a setting's name: `maximum of max-params`."""


def option_name(option: str, rule: str) -> str:
    return option + _OF + rule


def _has_limit(rule: str) -> bool:
    """Another plugin's rule may tell by its name."""
    return rule in LIMITS or bool(re.search(r"(?:^|[/-])(?:max|complexity)(?:-|$)", rule))


def rule_of(setting: Setting) -> str | None:
    """The rule that a setting is an option of."""
    _, joint, rule = setting.name.rpartition(_OF)
    return rule if joint and re.fullmatch(r"[@\w/-]+", rule) else None


def is_default(setting: Setting) -> bool:
    return setting.place is None


def unknown_before(new: Setting) -> Setting | None:
    """What to compare an option with, where the rule came from a preset."""
    if new.role is Role.LIMIT:
        default = LIMITS.get(str(rule_of(new)), 0)
        return maximum(new.name, default, None)._replace(certain=False)
    if new.role is Role.EXEMPTION:
        return exemption(new.name, None, 0)._replace(certain=False)
    return None


def settings(rule: str, given: Value | None) -> Iterator[Setting]:
    """The settings of a rule that is on. A later one overrides an earlier one."""
    if rule in LIMITS:
        yield maximum(option_name("maximum", rule), LIMITS[rule], None)
    elif _has_limit(rule):
        yield maximum(option_name("maximum", rule), 0, None, "its default")._replace(certain=False)
    listed = given.items if given else []
    if listed and _has_limit(rule) and listed[0].number is not None:
        yield _limit(rule, listed[0])
        listed = listed[1:]
    others: list[Value] = []
    for option in listed:
        yield from _option(rule, option, others)
    where = place_of(given, f"{rule}: {texts(given.items)}") if given and others else None
    yield unknown(option_name("options", rule), texts(others), where)


def _option(rule: str, option: Value, others: list[Value]) -> Iterator[Setting]:
    """What has no known meaning is added to `others`."""
    if _BANNING.fullmatch(rule) and not option.unknown:
        yield from _bans(rule, option)
    elif isinstance(option.data, dict):
        yield from _keyed(rule, option, others)
    else:
        others.append(option)


def _is_allow_list(key: str, value: Value) -> bool:
    return bool(_ALLOWING.match(key)) and isinstance(value.data, list) and all(item.string for item in value.items)


def _limit(rule: str, value: Value) -> Setting:
    return maximum(option_name("maximum", rule), value.number or 0, place_of(value, f"{rule}: {value.text}"))


def _keyed(rule: str, option: Value, others: list[Value]) -> Iterator[Setting]:
    rest = {}
    for key, value in option.table.items():
        if _has_limit(rule) and key in _LIMIT_KEYS and value.number is not None:
            yield _limit(rule, value)
        elif _is_allow_list(key, value):
            for item in value.items:
                yield exemption(
                    option_name(f"{item.text} in `{key}`", rule), place_of(item, f"{rule}: {key}: {item.text}")
                )
        elif key not in _NO_EFFECT:
            rest[key] = value
    if rest:
        others.append(option.holding(rest))


def _bans(rule: str, option: Value) -> Iterator[Setting]:
    """Each thing that a `no-restricted-*` rule bans is a check. Another selector or pattern may ban as much."""
    if not option.table.keys() & {"paths", "patterns", "globals"}:
        yield _ban(rule, option, is_exact=rule != "no-restricted-syntax")
    for entry in option.listed("paths") + option.listed("globals"):
        yield _ban(rule, entry, is_exact=True)
    for entry in option.listed("patterns"):
        yield _ban(rule, entry, is_exact=False)


def _ban(rule: str, entry: Value, is_exact: bool) -> Setting:
    kept = {key: value for key, value in entry.table.items() if key not in _NO_EFFECT}
    banned = entry.holding(kept) if kept else entry
    if list(kept) in (["name"], ["selector"]):
        (banned,) = kept.values()
    ban = check(option_name(banned.text, rule), ERROR, place_of(entry, f"{rule}: {banned.text}"))
    return ban._replace(certain=is_exact and banned.string is not None)
