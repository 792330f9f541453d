"""Holds what ratchet finds in a file against an oracle's answer."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ratchets.errors import Unmeasurable
from ratchets.languages.source import Source
from tools.oracles.answers import Facts


def compare(path: str, expected: Facts | None, measure: Callable[[Source], Facts]) -> Counter[str]:
    """`expected` is `None` for a file that the oracle rejects. Each difference goes to standard error."""
    if expected is None:
        return Counter(rejected=1)
    source = Source(path, Path(path).read_bytes())
    tally = Counter(files=1)
    try:
        measured = measure(source)
    except Unmeasurable as error:
        print(f"{path}:{error.line}: refused: {error}", file=sys.stderr)
        return tally + Counter(differences=1)
    for fact, theirs in expected.items():
        tally[fact] = theirs if fact == "lines" else len(measured[fact])
        for difference in _differences(source, fact, measured[fact], theirs):
            print(f"{path}:{difference}", file=sys.stderr)
            tally["differences"] += 1
    source.close()
    return tally


def _differences(source: Source, fact: str, ours: Any, theirs: Any) -> Iterator[str]:
    """Each starts with its line. `lines` is a number, `imports` holds specifiers, and every other fact spans."""
    if fact in ("lines", "imports"):
        if ours != theirs:
            yield f"1: {fact}: {ours}, and the oracle has {theirs}"
        return
    for start, end in sorted(set(map(tuple, theirs)) ^ set(ours)):
        side = "only ratchet" if (start, end) in ours else "only the oracle"
        yield f"{source.line_of(start)}: {fact}: {side} has {source.text[start:end][:120]!r}"
