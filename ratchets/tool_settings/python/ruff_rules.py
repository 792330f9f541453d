"""Which rules ruff's selectors turn on."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ratchets.tool_settings.model import Place
from ratchets.tool_settings.python.options import Options, entries_of, rule_table

_EARLIER_DEFAULT = ("E4", "E7", "E9", "F")
_RENAMED_PREFIXES = {"TCH": "TC", "U": "UP", "IC": "ICN", "PDV": "PD", "TRIO": "ASYNC"}
_RENAMED_RULES = {"PGH001": "S307", "PGH002": "G010", "TRY200": "B904", "TRY302": "TRY203", "RUF011": "B035"}
_RENAMED_RULES |= {"PLR1701": "SIM101", "PLW0117": "PLW0177", "RUF025": "C420", "RUF035": "S704", "SIM111": "SIM110"}
_RENAMED_RULES |= {"TCH006": "TC010", "M001": "RUF100", "T001": "T201"}
_LEFT_OUT_BY_CONVENTION = {
    "google": "D203 D204 D213 D215 D400 D401 D404 D406 D407 D408 D409 D413",
    "numpy": "D107 D203 D212 D213 D402 D413 D415 D416 D417",
    "pep257": "D203 D212 D213 D214 D215 D404 D405 D406 D407 D408 D409 D410 D411 D413 D415 D416 D417 D420",
}
_YIELDS_TO = {"D203": "D211", "D213": "D212"}
"""Of two rules that contradict each other, ruff drops the first."""


class Rule(NamedTuple):
    code: str
    name: str = ""
    category: str = ""
    status: str = "stable"


class Verdict(NamedTuple):
    is_on: bool | None
    """`None` where that depends on ruff's version, or on a file outside the repository."""
    place: Place | None = None


@cache
def known_rules() -> dict[str, Rule]:
    return {row[0]: Rule(*row) for row in rule_table("ruff")}


@cache
def _codes_by_name() -> dict[str, str]:
    return {rule.name: rule.code for rule in known_rules().values()}


def _letters(code: str) -> str:
    return code.rstrip("0123456789")


def current(selector: str) -> str:
    """A selector as today's ruff spells it."""
    if selector in _RENAMED_RULES:
        return _RENAMED_RULES[selector]
    letters = _letters(selector)
    if letters in _RENAMED_PREFIXES:
        return _RENAMED_PREFIXES[letters] + selector[len(letters) :]
    return _codes_by_name().get(selector, selector)


@cache
def selectors_of(rule: Rule) -> list[str]:
    """Every selector that covers a rule, the most specific first."""
    letters = _letters(rule.code)
    prefixes = [rule.code[:length] for length in range(len(rule.code), len(letters) - 1, -1)]
    linter = ["PL"] if re.fullmatch("PL[CERW]", letters) else []
    return [*prefixes, *linter, rule.category, "ALL"]


@cache
def _known_selectors() -> set[str]:
    return {selector for rule in known_rules().values() for selector in selectors_of(rule)}


def selectors_in(options: Options, *names: str) -> dict[str, Place]:
    return {current(selector): place for selector, place in entries_of(options, *names).items()}


class _Layer(NamedTuple):
    """The selectors of one file."""

    replaces: bool
    """Whether it has a `select`, which discards what the extended files chose."""
    selected: dict[str, Place]
    ignored: dict[str, Place]


class Selection:
    def __init__(self, layers: Sequence[Options], options: Options, is_complete: bool) -> None:
        """`layers` has each file's options, the extended ones first, and `options` what results from them."""
        self._layers: list[_Layer] = []
        self._is_complete = is_complete
        preview = options.get("preview")
        self._has_preview = bool(preview and preview.boolean)
        explicit = options.get("explicit-preview-rules")
        self._only_explicit = explicit if explicit and explicit.boolean else None
        self._convention = options.get("pydocstyle.convention")
        carried: dict[str, Place] = {}
        for layer in layers:
            selected = selectors_in(layer, "select", "extend-select")
            ignored = selectors_in(layer, "ignore", "extend-ignore")
            self._layers.append(_Layer("select" in layer, selected, carried | ignored))
            # A file with an empty `select` hands what it ignores to the file that extends it.
            carried = ignored if "select" in layer and not selected else {}

    def named(self) -> set[str]:
        return {selector for layer in self._layers for selector in (*layer.selected, *layer.ignored)}

    def asks_for(self, rule: Rule) -> bool:
        """Whether a selector covers the rule, whatever is ignored."""
        return any(selector in layer.selected for layer in self._layers for selector in selectors_of(rule))

    def verdict(self, rule: Rule) -> Verdict:
        """Whether the rule is on, and what decides it."""
        verdict = self._chosen(rule)
        if verdict.is_on is False:
            return verdict
        if rule.status == "preview" and (unready := self._kept_in_preview(rule)):
            return unready
        if self._convention and rule.code in _LEFT_OUT_BY_CONVENTION.get(self._convention.word, "").split():
            return verdict if self._is_named_with_select(rule) else Verdict(False, self._convention.place)
        if rule.code in _YIELDS_TO and (other := self.verdict(known_rules()[_YIELDS_TO[rule.code]])).is_on:
            return Verdict(False, other.place)
        return verdict

    def _kept_in_preview(self, rule: Rule) -> Verdict | None:
        if not self._has_preview:
            return Verdict(False)
        if self._only_explicit and not any(rule.code in layer.selected for layer in self._layers):
            return Verdict(False, self._only_explicit.place)
        return None

    def _is_named_with_select(self, rule: Rule) -> bool:
        """Whether it is selected by its code since the last `select`, which a convention does not overrule."""
        for layer in reversed(self._layers):
            if rule.code in layer.selected or layer.replaces:
                return rule.code in layer.selected
        return False

    def _chosen(self, rule: Rule) -> Verdict:
        for layer in reversed(self._layers):
            for selector in selectors_of(rule):
                if selector in layer.ignored:
                    return Verdict(False, layer.ignored[selector])
                if selector in layer.selected:
                    return Verdict(True, layer.selected[selector])
            if layer.replaces:
                return Verdict(False)
        return self.by_default(rule) if self._is_complete else Verdict(None)

    def by_default(self, rule: Rule) -> Verdict:
        """Ruff has had two default sets, and previews a third."""
        was_default = _was_default(rule)
        if self._has_preview and rule.status != "default":
            return Verdict(None)
        return Verdict(was_default if was_default == (rule.status == "default") else None)


@cache
def _was_default(rule: Rule) -> bool:
    return any(prefix in selectors_of(rule) for prefix in _EARLIER_DEFAULT)


def rules_with(selectors: set[str]) -> list[Rule]:
    """The rules that exist, and one for each selector that is newer than the table."""
    rules = [rule for rule in known_rules().values() if rule.status != "removed"]
    return rules + [Rule(selector) for selector in sorted(selectors - _known_selectors())]
