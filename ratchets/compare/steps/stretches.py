"""Law 3: a suppression that now silences old code which it did not silence before has grown."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import compress

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts
from ratchets.compare.diff import Diff
from ratchets.compare.edits import Edits
from ratchets.compare.steps.narrowing import is_within
from ratchets.fingerprints import squeeze
from ratchets.sites import Site, any_between

_Flags = bytearray
"""For each line, by its number, whether a suppression reaches it."""

_CODE = re.compile(r"(?!#|//|/\*|\*|<!--)\W*\w")
"""A line with a word on it, which does not start as a comment does."""
_DISTINCTIVE = 12
"""From this length on, layout aside, a line that stands once in each version is the same line, wherever it stands."""
_MOST_RECOUNTED = 200
"""How many different lines are searched for in the whole file. Any further one is taken to be newly silenced."""


def stretches(allowance: Allowance) -> list[Credit]:
    counts = allowance.counts
    covers: dict[str, list[Site]] = defaultdict(list)
    for site in counts.base_sites:
        if site.covers:
            covers[counts.edits.new_path(site.path)].append(site)
    code_of = cache(partial(_code_diff, counts.edits))  # A file may have many keys.
    credits = []
    for changed in counts.changed:
        path = changed.cell[0]
        if path not in counts.edits.touched or not changed.new:
            continue
        if not _has_reach(changed) or not allowance.allowed(changed.cell):
            continue
        wider = [cover for cover in covers[path] if is_within(changed.cell[1], cover.key)]
        stretched = _stretched(changed.new, [*changed.old, *wider], code_of(path))
        if stretched:
            credits += _take_back(allowance, changed, stretched)
    return credits


def _has_reach(counts: CellCounts) -> bool:
    return any(site.reach for site in counts.new) or any(site.reach for site in counts.old)


def _take_back(allowance: Allowance, counts: CellCounts, stretched: list[Site]) -> list[Credit]:
    """A stretched site that is growth anyway, as one site more, loses nothing further."""
    unrelated = set(allowance.unrelated(counts.cell).new)
    old = [site for site in stretched if site not in unrelated]
    new = [site for site in stretched if site in unrelated]
    missing = max(counts.current - allowance.allowed(counts.cell), 0)
    debited = old + new[int(missing) :]
    room = max(allowance.allowed(counts.cell) - counts.current, 0)
    credits = [Credit(counts.cell, -site.weight, Cause.STRETCHED, blames=site) for site in debited]
    if debited and room:
        credits.append(Credit(counts.cell, -room, Cause.STRETCHED))  # Two blocks that become one pay for no code.
    return credits


def _code_diff(edits: Edits, path: str) -> Diff:
    return Diff(_code(edits.base.lines(edits.old_path(path))), _code(edits.head.lines(path)))


def _stretched(sites: list[Site], old_sites: list[Site], code: Diff) -> list[Site]:
    """The sites that reach a line of code which the base has too, and which none of `old_sites` reached."""
    silenced, reached = _reached(old_sites, len(code.old)), _reached(sites, len(code.new))
    candidates = _not_silenced_before(code, silenced, reached)
    if not candidates:
        return []
    texts = _rarer_outside({code.new[line] for line in candidates}, code, silenced, reached)
    newly_silenced = [line for line in candidates if code.new[line] in texts]
    reaches = ((site, _reach(site, len(code.new))) for site in sites)
    return [site for site, reach in reaches if any_between(newly_silenced, reach.start, reach.stop)]


def _not_silenced_before(code: Diff, silenced: _Flags, reached: _Flags) -> list[int]:
    """Those of the head's `reached` lines that stand in the base too, outside its `silenced` lines."""
    with_code = (line for line in compress(range(len(reached)), reached) if code.new[line])
    if not code.is_complete:
        return list(with_code)  # Any of them may be old.
    moved = _moved_lines(code)
    lines = []
    for line in with_code:
        old_line = code.old_line(line) or moved.get(line)
        if old_line and not silenced[old_line]:
            lines.append(line)
    return lines


def _code(lines: Sequence[str]) -> list[str]:
    """Each line without its layout. Comments become empty, so that the diff moves them and not the code."""
    return [squeeze(line) if _CODE.match(line.lstrip()) else "" for line in lines]


def _rarer_outside(texts: set[str], code: Diff, silenced: _Flags, reached: _Flags) -> set[str]:
    """The texts that the unsilenced code now holds less often, as lines and also however it is wrapped.

    Without this, a line that the diff takes for its twin, or for a piece of a rewrapped statement, would count.
    """
    before = [text for line, text in enumerate(code.old) if not silenced[line]]
    after = [text for line, text in enumerate(code.new) if not reached[line]]
    fewer = sorted(texts.intersection(Counter(before) - Counter(after)))
    all_before, all_after = "".join(before), "".join(after)
    rewrapped = {text for text in fewer[:_MOST_RECOUNTED] if all_after.count(text) >= all_before.count(text)}
    return set(fewer) - rewrapped


def _reach(site: Site, line_count: int) -> range:
    """Without a reach, a site silences its own lines, or the whole file if it has no fingerprint."""
    if site.reach:
        return range(site.reach[0], min(site.reach[1] + 1, line_count))
    if site.fingerprint:
        return range(site.line, min(site.end_line + 1, line_count))
    return range(1, line_count)


def _reached(sites: list[Site], line_count: int) -> _Flags:
    lines = bytearray(line_count)
    end = 0
    for reach in sorted((_reach(site, line_count) for site in sites), key=lambda reach: reach.start):
        further = range(max(reach.start, end), reach.stop)
        lines[further.start : further.start + len(further)] = b"\1" * len(further)
        end = max(end, reach.stop)
    return lines


def _moved_lines(diff: Diff) -> dict[int, int]:
    """The old number of each distinctive line, by its new one."""
    old_counts, new_counts = Counter(diff.old), Counter(diff.new)
    old_lines = {text: line for line, text in enumerate(diff.old) if old_counts[text] == new_counts[text] == 1}
    return {
        line: old_lines[text] for line, text in enumerate(diff.new) if text in old_lines and len(text) >= _DISTINCTIVE
    }
