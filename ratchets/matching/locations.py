"""Where a value of a JSON, YAML or TOML document is written."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from ratchets.sites import Span

Steps = Sequence[str | int]

_KEY = r"""(?:"([^"\n]*+)"|'([^'\n]*+)'|(?<![\w$@-])([\w$@-]++))(?=[ \t]*+[:=.\]])"""


class ByKeys:
    """A good guess in any format: each key at its first place after the one before."""

    def __init__(self, text: str) -> None:
        self._places: dict[str, list[Span]] = {}
        for key in re.finditer(_KEY, text):
            self._places.setdefault(key[1] or key[2] or key[3] or "", []).append(key.span())

    def __call__(self, steps: Steps) -> Span:
        found, skipped = (0, 0), 0
        for step in steps:
            if isinstance(step, int):
                skipped = step  # The items of a list mostly have the same keys.
                continue
            places = self._places.get(step, [])
            at = bisect_left(places, (found[1], 0))
            if at < len(places):
                found = places[min(at + skipped, len(places) - 1)]
            skipped = 0
        return found


def locator(form: str, text: str) -> Callable[[Steps], Span]:
    """For a text that has been read without error. The first step is the index of the document."""
    if form == "yaml":
        from ratchets.matching.yaml_outline import YamlOutline

        return YamlOutline(text).locate
    if form == "json":
        from ratchets.matching.outlines import JsonOutline

        return JsonOutline(text).locate
    return ByKeys(text)
