"""Law 6: what a branch changed in a rule, which way, and whether it gave a reason."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from ratchets import strictness
from ratchets.checking.changes import ChangedFiles
from ratchets.checking.samples import SampleFiles
from ratchets.errors import BadSetting
from ratchets.findings import has_a_word
from ratchets.former_configs import Succession
from ratchets.rules import ADVISE, FORBID, FROZEN, SHRINK, Rule, Shared
from ratchets.strictness import Effect

AT_THE_TOP = "at the top of the configuration"
_TOP_LEVEL = ("top-level exclude", "top-level test-files")
_OF_PATTERNS = ("include", "exclude", *_TOP_LEVEL)
_OF_SCOPE = (*_OF_PATTERNS, "folder")
"""These are compared by the files that they leave in scope."""


def _higher_minimum(old: float | None, new: float | None) -> Effect:
    """`min` turns debt into what is wanted, so each way of adding or dropping it frees something."""
    return strictness.looser_if(old is None or new is None or new < old)


def _more_artifacts(old: list[str] | None, new: list[str] | None) -> Effect:
    """A report that is written elsewhere now has no direction."""
    if old and new and set(new) - set(old) and set(old) - set(new):
        return Effect.UNKNOWN
    return strictness.longer(old, new) if old else Effect.LOOSER


_COMMON: dict[str, strictness.Direction] = {
    "ci": strictness.first_of("block", "warn"),
    "mode": strictness.first_of(FORBID, FROZEN, SHRINK, ADVISE),
    "baseline": strictness.true,
    "tests": strictness.true,
    "min": _higher_minimum,
    "artifacts": _more_artifacts,
}
"""Which way the keys of every rule are stricter."""


class Loosening(NamedTuple):
    what: str
    reason: str
    """The new reason in its place, if there is one."""
    place: str
    """Where a reason for it goes."""


class RuleChange(NamedTuple):
    """A rule of the base that may be stricter than what the head made of it."""

    former: Rule
    successor: Rule | None
    loosenings: list[Loosening]
    unexcused: Rule | None
    """`former`, with the changes that have a new reason. The growth that it finds blocks."""
    reason: str
    place: str


def _words(table: dict[str, Any]) -> list[str]:
    """Other case, spacing or punctuation does not make an old reason new."""
    return re.findall(r"\w+", table.get("reason", "").lower())


class PolicyChange:
    """From one configuration of the base to the one that stands in its place, as far as the folder `within` goes."""

    def __init__(self, succession: Succession, changes: ChangedFiles, within: str) -> None:
        self._former, self._current = succession.former, succession.current
        self._changes, self._within = changes, within
        self._at_base = [each.table for each in (succession.former, succession.current_at_base) if each]
        self.top_reason = self._new_reason(self._current.table, self._at_base)

    def _new_reason(self, table: dict[str, Any], old_tables: list[dict[str, Any]]) -> str:
        reason = " ".join(table.get("reason", "").split())
        is_old = _words(table) in map(_words, old_tables)
        return reason if has_a_word(reason) and not is_old else ""

    def _own_reason(self, old_name: str, new_name: str) -> str:
        """The new reason in a rule's table."""
        old_tables = [top.get("rules", {}).get(name, {}) for top in self._at_base for name in (old_name, new_name)]
        return self._new_reason(self._current.table["rules"][new_name], old_tables)

    def rule_changes(self) -> Iterator[RuleChange]:
        for old in self._former.rules.values():
            new = self._successor(old)
            change = self._edit(old, new) if new else self._removal(old)
            if change:
                yield change

    def _successor(self, old: Rule) -> Rule | None:
        """The rule of its name and kind, or else a new one of that kind which is at least as strict."""
        alike = [rule for rule in self._current.rules.values() if rule.kind_name == old.kind_name]
        for rule in alike:
            if rule.name == old.name:
                return rule
        new = (rule for rule in alike if rule.name not in self._former.rules)
        return next((rule for rule in new if not any(self._effects(old, rule).values())), None)

    def _removal(self, old: Rule) -> RuleChange:
        table = self._current.table.get("rules", {}).get(old.name) if self._current.path else None
        if table is None:
            loosening = Loosening("the rule was removed", self.top_reason, AT_THE_TOP)
        else:
            what = "replaced" if old.name in self._current.rules else "disabled"
            loosening = Loosening(
                f"the rule was {what}", self._own_reason(old.name, old.name), f"in [rules.{old.name}]"
            )
        unexcused = None if loosening.reason and old.admits_reasons else old
        return RuleChange(old, None, [loosening], unexcused, loosening.reason, loosening.place)

    def _edit(self, old: Rule, new: Rule) -> RuleChange | None:
        effects = self._effects(old, new)
        if max(effects.values(), default=Effect.AS_STRICT) == Effect.AS_STRICT:
            return None
        own_reason = self._own_reason(old.name, new.name)
        own_place = f"in [rules.{new.name}]" if self._current.path else AT_THE_TOP
        loosenings = []
        place = AT_THE_TOP
        for key, effect in effects.items():
            if effect != Effect.AS_STRICT and key not in _TOP_LEVEL:
                place = own_place
            if effect == Effect.LOOSER:
                loosenings.append(self._loosening(key, old, new, own_place))
        unexcused = self._unexcused(old, new, own_reason)
        return RuleChange(old, new, loosenings, unexcused, own_reason or self.top_reason, place)

    def _loosening(self, key: str, old: Rule, new: Rule, own_place: str) -> Loosening:
        edit = _edit_in_words(old.policy.get(key), new.policy.get(key))
        if key in _TOP_LEVEL:
            return Loosening(f"top-level `{key.removeprefix('top-level ')}` {edit}", self.top_reason, AT_THE_TOP)
        return Loosening(f"`{key}` {edit}", self._own_reason(old.name, new.name), own_place)

    def _unexcused(self, old: Rule, new: Rule, own_reason: str) -> Rule | None:
        if not old.admits_reasons or not (own_reason or self.top_reason):
            return old
        table = new.table if own_reason else old.table
        shared = new.shared if self.top_reason else old.shared
        try:
            blend = Rule(old.name, table, shared)
        except BadSetting:
            return old
        return None if blend.policy == new.policy else blend

    def _effects(self, old: Rule, new: Rule) -> dict[str, Effect]:
        """Of each key that changed."""
        keys = sorted(
            key for key in old.policy.keys() | new.policy.keys() if old.policy.get(key) != new.policy.get(key)
        )
        samples = SampleFiles(self._changes, old, new, self._within)
        effects = {key: _effect(key, old, new, samples) for key in keys if key not in _OF_SCOPE}
        of_scope = [key for key in keys if key in _OF_SCOPE]
        if of_scope and _drops_files(old, new, samples):
            effects |= dict.fromkeys(_to_blame(of_scope, old, new, samples), Effect.LOOSER)
        return effects


def _effect(key: str, old: Rule, new: Rule, samples: SampleFiles) -> Effect:
    if key == "max" and "min" in old.table:
        return strictness.present_and(strictness.lower)(old.table.get(key), new.table.get(key))
    if key in _COMMON:
        return _COMMON[key](old.settings.get(key), new.settings.get(key))
    return new.kind.effect(key, old.kind, samples)


def _drops_files(old: Rule, new: Rule, samples: SampleFiles) -> bool:
    changed = [key for key in _OF_PATTERNS if old.policy.get(key) != new.policy.get(key)]
    by_key = [samples(old.policy.get(key, []), new.policy.get(key, [])) for key in changed]
    files = chain.from_iterable(by_key or [samples([], [])])
    return any(old.covers(file.old_path) and new.exclusion(file.new_path) for file in files)


def _to_blame(keys: list[str], old: Rule, new: Rule, samples: SampleFiles) -> list[str]:
    """Where both the top level and the rule's own table changed, each is tried by itself."""
    top_level = [key for key in keys if key in _TOP_LEVEL]
    own = [key for key in keys if key not in _TOP_LEVEL]
    if not top_level or not own:
        return keys
    halfway = Rule(old.name, old.table, Shared(old.shared.path, new.shared.settings))
    blamed = top_level if _drops_files(old, halfway, samples) else []
    if not blamed or _drops_files(halfway, new, samples):
        blamed += own
    return blamed


def _edit_in_words(old: Any, new: Any) -> str:
    if isinstance(old, list) or isinstance(new, list):
        return _list_edit(old or [], new or [])
    if old is None:
        return "was added"
    if new is None:
        return "was removed"
    if isinstance(old, dict) or isinstance(new, dict):
        return "changed"
    return f"went from {str(old).lower()} to {str(new).lower()}"


def _list_edit(old: list[Any], new: list[Any]) -> str:
    gained = [item for item in new if isinstance(item, str) and item not in old]
    lost = [item for item in old if isinstance(item, str) and item not in new]
    edits = [f"{verb} {', '.join(items[:5])}" for verb, items in (("gained", gained), ("lost", lost)) if items]
    return " and ".join(edits) or "changed"
