"""Law 6: what a branch changed in its own configuration, and which of the base's rules still judge it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchets.config import Config
from ratchets.errors import BadSetting
from ratchets.rules import FORBID, FROZEN, SHRINK, Rule

_LOOSER_IF_HIGHER = ("max", "budget")
_LOOSER_IF_LONGER = ("exclude", "top-level exclude", "top-level test-files", "allow", "optional")
_LOOSER_IF_SHORTER = ("include", "only", "names", "forbid", "artifacts")
_STRICTEST_FIRST = {
    "ci": ("block", "warn"),
    "mode": (FORBID, FROZEN, SHRINK),
    "baseline": (True, False),
    "tests": (True, False),
    "transitive": (True, False),
    "cycles": (True, False),
    "count": ("all", "code"),
}


class Amendment(NamedTuple):
    """A rule of the base that the head does not have as it was."""

    former: Rule
    unexcused: Rule | None
    """That rule with the changes that have a new reason. The growth that it finds blocks."""
    loosened: list[str]
    """What changed, other than to be stricter."""
    drops_guard: bool
    reason: str
    """The new reason for dropping the rule or changing its table."""
    reason_goes: str


def amendments(former: Config, current: Config) -> Iterator[Amendment]:
    top_reason = _new_reason(former.table, current.table)
    for name, old in former.rules.items():
        added = (rule for rule in current.rules.values() if rule.name not in former.rules)
        new = current.rules.get(name) or next((rule for rule in added if rule.policy == old.policy), None)
        if new and new.policy == old.policy and new.name == name:
            continue
        table = current.table.get("rules", {}).get(name) if current.path else None
        reason = top_reason if table is None else _new_reason(old.table, table)
        is_deleted = table is None or (new and new.table == old.table)
        where = "at the top of the configuration" if is_deleted else f"in [rules.{name}]"
        if new is None or new.kind_name != old.kind_name:
            loosened = ["the rule was " + ("removed" if table is None else "disabled" if new is None else "replaced")]
            unexcused, drops_guard = None if reason else old, old.is_guard
        else:
            loosened = [_describe(key, old.policy.get(key), new.policy.get(key)) for key in _loosened(old, new)]
            unexcused, drops_guard = _with_excused(old, new, reason, top_reason), old.is_guard and not new.is_guard
        yield Amendment(old, unexcused if old.mode == SHRINK else old, loosened, drops_guard, reason, where)


def _new_reason(old: dict[str, Any], new: dict[str, Any]) -> str:
    reason = " ".join(new.get("reason", "").split())
    return reason if reason != " ".join(old.get("reason", "").split()) else ""


def _with_excused(old: Rule, new: Rule, reason: str, top_reason: str) -> Rule | None:
    if not reason and not top_reason:
        return old
    try:
        blend = Rule(old.name, (new if reason else old).table, (new if top_reason else old).shared)
    except BadSetting:
        return old
    return None if blend.policy == new.policy and old.name == new.name else blend


def _loosened(old: Rule, new: Rule) -> list[str]:
    keys = sorted(old.policy.keys() | new.policy.keys())
    return [key for key in keys if not _is_as_strict(key, old.policy.get(key), new.policy.get(key))]


def _is_as_strict(key: str, old: Any, new: Any) -> bool:
    if old == new:
        return True
    if order := _STRICTEST_FIRST.get(key):
        return order.index(new or False) <= order.index(old or False)
    if key in _LOOSER_IF_HIGHER:
        return bool((new or 0) <= (old or 0))
    if key == "min":
        return old is not None and new is not None and new >= old
    if key in _LOOSER_IF_LONGER:
        return set(new or ()) <= set(old or ()) and not _has_negation(old)
    if key in _LOOSER_IF_SHORTER:
        return new is None if old is None or new is None else set(old) <= set(new) and not _has_negation(new)
    return False


def _has_negation(patterns: list[str] | None) -> bool:
    return any(pattern.startswith("!") for pattern in patterns or ())


def _describe(key: str, old: Any, new: Any) -> str:
    if all(isinstance(value, str | int | float) for value in (old, new)):
        return f"`{key}` went from {str(old).lower()} to {str(new).lower()}"
    return "a file that it names changed" if key == "attached" else f"`{key}` changed"
