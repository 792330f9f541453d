"""Which way a setting is stricter. A kind declares that for each of its settings, with one of these functions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import Any, NamedTuple


class Effect(IntEnum):
    """Of several effects, the highest counts."""

    AS_STRICT = 0
    UNKNOWN = 1
    """The change has no direction, so the base's rule checks the head too."""
    LOOSER = 2


class Sample(NamedTuple):
    """A file, real or made up, under its path at the base and at the head."""

    old_path: str
    new_path: str


Samples = Callable[[Sequence[str], Sequence[str]], Iterable[Sample]]
"""Gives files on which a change from some path patterns to others may show."""

Direction = Callable[[Any, Any], Effect]
"""Judges an old and a new value that differ. An absent one is `None`."""


def looser_if(condition: bool) -> Effect:
    return Effect.LOOSER if condition else Effect.AS_STRICT


def lower(old: Any, new: Any) -> Effect:
    """For a number, a share such as `"2%"`, or a table of numbers. An absent one is zero."""
    if isinstance(old, Mapping) or isinstance(new, Mapping):
        keys = {key for value in (old, new) if isinstance(value, Mapping) for key in value}
        return max(lower(_part(old, key), _part(new, key)) for key in [*keys, None])
    old_figure, new_figure = _figure(old), _figure(new)
    if new_figure and isinstance(old, str) != isinstance(new, str):
        return Effect.UNKNOWN if old_figure else Effect.LOOSER
    return looser_if(new_figure > old_figure)


def _part(value: Any, key: str | None) -> Any:
    return value.get(key) if isinstance(value, Mapping) else value


def _figure(value: float | str | None) -> float:
    return float(value.rstrip("% \n")) if isinstance(value, str) else value or 0


def first_of(*strictest_first: object) -> Direction:
    def direction(old: Any, new: Any) -> Effect:
        return looser_if(strictest_first.index(new) > strictest_first.index(old))

    return direction


def true(old: bool | None, new: bool | None) -> Effect:
    return looser_if(bool(old) and not new)


def longer(old: Sequence[str] | None, new: Sequence[str] | None) -> Effect:
    """For a list of what is watched. An item that gives way to a wider one, or to a `!`, has no direction."""
    old, new = old or [], new or []
    dropped = set(old) - set(new)
    if _exceptions(new) - _exceptions(old):
        return Effect.LOOSER
    if not all(_is_covered(item, new) for item in dropped - _exceptions(old)):
        return Effect.LOOSER
    return Effect.UNKNOWN if dropped or _exceptions(new) else Effect.AS_STRICT


def _exceptions(items: Sequence[str]) -> set[str]:
    return {item for item in items if item.startswith("!")}


def shorter(old: Sequence[str] | None, new: Sequence[str] | None) -> Effect:
    """For a list of what is free."""
    return longer(new, old)


def _is_covered(item: str, others: Sequence[str]) -> bool:
    """`noqa:*` and `noqa` both cover `noqa:E501`. Brackets around an item do not change what it names."""
    item = item.strip("()")
    for other in (other.strip("()") for other in others):
        parts_below = tuple(other.rstrip("/") + separator for separator in ":./")
        if fnmatchcase(item, other) or item.startswith(parts_below):
            return True
    return False


def absent_or(direction: Direction) -> Direction:
    """For a setting that is strictest when it is left out."""

    def with_absence(old: Any, new: Any) -> Effect:
        if old is None or new is None:
            return looser_if(old is None)
        return direction(old, new)

    return with_absence


def present_and(direction: Direction) -> Direction:
    """For a setting that is loosest when it is left out."""

    def with_absence(old: Any, new: Any) -> Effect:
        if old is None or new is None:
            return looser_if(new is None)
        return direction(old, new)

    return with_absence


def looser_if_added(old: Any, new: Any) -> Effect:
    """For a setting that makes a rule count less, and whose other changes have no direction."""
    return Effect.LOOSER if old is None else Effect.UNKNOWN


def none(old: Any, new: Any) -> Effect:
    """For a setting without a direction, such as a regex."""
    return Effect.UNKNOWN
