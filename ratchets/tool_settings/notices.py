"""One notice for a change that was made alike in many packages."""

from collections.abc import Iterable

from ratchets.sites import Site


def one_for_each_cause(doubts: Iterable[Site]) -> list[Site]:
    """The key of a notice names the tool, the setting and its value. Each unreadable file is a cause of its own."""
    by_cause: dict[str, list[Site]] = {}
    for doubt in sorted(doubts, key=lambda site: (site.path, site.line)):
        cause = doubt.detail if doubt.key == "unreadable" else doubt.key
        by_cause.setdefault(cause, []).append(doubt)
    return [_merged(alike) for alike in by_cause.values()]


def _merged(alike: list[Site]) -> Site:
    first = alike[0]
    others = sorted({doubt.path for doubt in alike} - {first.path})
    if not others:
        return first
    more = f" and {len(others) - 1} more" if len(others) > 1 else ""
    return first._replace(detail=f"{first.detail} (likewise in {others[0]}{more})")
