"""The source files that no rule reads, so that a clean verdict is not taken to cover them."""

from collections import Counter
from collections.abc import Collection

from ratchets.findings import plural
from ratchets.git.snapshots import Snapshot
from ratchets.rules import Rule, Shared

_ENDINGS = {
    "notebooks": "ipynb",
    "MDX": "mdx svx",
    "Cython": "pyx pxd",
    "CoffeeScript": "coffee",
    "Ember templates": "gjs gts",
    "Marko": "marko",
    "Riot": "riot",
    "C#": "cs",
    "Clojure": "clj cljs cljc",
    "CUDA": "cu cuh",
    "Dart": "dart",
    "Elixir": "ex exs",
    "Elm": "elm",
    "Erlang": "erl",
    "F#": "fs fsx",
    "Groovy": "groovy",
    "Haskell": "hs",
    "Julia": "jl",
    "Lua": "lua",
    "Objective-C or MATLAB": "m mm",
    "OCaml": "ml",
    "Perl": "pl pm",
    "PHP": "php",
    "R": "r R",
    "ReScript": "res",
    "Ruby": "rb",
    "Scala": "scala",
    "shell": "sh bash",
    "Solidity": "sol",
    "Zig": "zig",
}
"""The kinds of source that the default rules cannot read."""
_KINDS = {f".{ending}": kind for kind, endings in _ENDINGS.items() for ending in endings.split()}


def counts(head: Snapshot, rules: Collection[Rule]) -> dict[str, int]:
    """How many files of each kind the rules' configurations govern, and no rule reads as code. The most come first."""
    configurations = {rule.shared for rule in rules}
    of_code = [rule for rule in rules if "" not in rule.kind.endings and not rule.kind.skips_policy]
    found: Counter[str] = Counter()
    for path in sorted(head.ending_with(tuple(_KINDS))):
        if _is_governed(path, configurations) and not any(_reads(rule, path) for rule in of_code):
            found[_KINDS[path[path.rindex(".") :]]] += 1
    return dict(found.most_common())


def _is_governed(path: str, configurations: Collection[Shared]) -> bool:
    above = [shared for shared in configurations if shared.is_inside(path)]
    return bool(above) and not any(shared.is_excluded(path) for shared in above)


def _reads(rule: Rule, path: str) -> bool:
    """For its own sites, and not only for the exemptions of other rules."""
    return rule.kind.reads(path) and rule.covers(path)


def notes(unread: dict[str, int]) -> list[str]:
    """A sentence about what `counts` gives, or none if that is empty."""
    if not unread:
        return []
    kinds = ", ".join(f"{kind} ({plural(count, 'file')})" for kind, count in unread.items())
    return [f"No rule reads these as code: {kinds}."]
