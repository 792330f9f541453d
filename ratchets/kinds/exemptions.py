"""Comments that exempt the sites on their line, or below them, for a stated reason."""

import re
from collections.abc import Iterable, Iterator

from ratchets.languages.directives import ALLOW, names
from ratchets.languages.source import Source
from ratchets.sites import Site

_NO_CODE = ("", "{}")
"""JSX wraps a comment in braces."""


def allowed(source: Source, sites: Iterable[Site], rule: str) -> list[Site]:
    """Exempt the sites that start or end on a line to which `ratchet: allow[rule] why` applies."""
    sites = list(sites)
    reasons = reasons_by_line(source, ALLOW, rule) if sites else {}
    if not reasons:
        return sites
    if source.language.is_wrapped:
        reasons = _wrapped_away(source, sites, reasons) | reasons
    return [
        site._replace(exemption=site.exemption or reasons.get(site.line) or reasons.get(site.end_line))
        for site in sites
    ]


def _wrapped_away(source: Source, sites: list[Site], reasons: dict[int, str]) -> dict[int, str]:
    """A comment with no site on its line serves the lines that a formatter has wrapped away from it."""
    from ratchets.languages.wrapping import Wrapping

    with_sites = {site.line for site in sites} | {site.end_line for site in sites}
    served: dict[int, str] = {}
    for line in sorted(reasons.keys() - with_sites):
        if source.code_on(line) not in _NO_CODE:
            for joined in source.once(Wrapping).joined_with(line):
                served.setdefault(joined, reasons[line])
    return served


def reasons_by_line(source: Source, marker: str, rule: str | None = None) -> dict[int, str]:
    """The reasons that follow `marker` in comments, by each line to which one applies.

    That is the comment's own line and, if it stands in comment-only lines, the line right below those.
    With `rule`, the marker's first group lists names, and must hold that one.
    """
    if not re.search(marker, source.text):
        return {}
    reasons: dict[int, str] = {}
    previous = below = 0
    stands_alone = False
    for start, end, reason in _marked(source, marker, rule):
        first, last = source.line_of(start), source.line_of(end)
        reasons[first] = reasons[last] = reason
        if first != previous:
            previous, stands_alone = first, _is_comment_only(source, first)
        if stands_alone:
            if last > below:
                below = _below_comments(source, last)
            reasons.update(dict.fromkeys(source.language.lines_tied_to(source, below), reason))
    return reasons


def _marked(source: Source, marker: str, rule: str | None) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the reason of each comment that gives one."""
    for start, end in source.comments:
        for match in re.finditer(marker, source.text[start:end]):
            reason = _reason(source.text[start + match.end() : end])
            if reason and (rule is None or rule in names(match[1])):
                yield start, end, reason


def _reason(rest: str) -> str:
    """The words after a marker, up to another comment's opener."""
    own = re.split(r"\s#\s|\*/|-->|ratchet:", rest, maxsplit=1)[0]
    words = " ".join(own.replace("\n *", " ").split()).strip(":- ")
    return words if any(character.isalnum() for character in words) else ""


def _below_comments(source: Source, line: int) -> int:
    """The first line from this one on that is not comment-only."""
    while line < source.line_count and _is_comment_only(source, line):
        line += 1
    return line


def _is_comment_only(source: Source, line: int) -> bool:
    """A blank line inside a block comment belongs to that comment."""
    if source.line(line).strip():
        return source.code_on(line) in _NO_CODE
    return source.in_comment(source.line_starts[line - 1])
