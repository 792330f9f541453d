"""Comments that exempt the sites on their line, or below them, for a stated reason."""

import re
from collections.abc import Iterable
from functools import cache, partial

from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.directives import ALLOW, names
from ratchets.languages.source import Source
from ratchets.sites import Site

_NO_CODE = ("", "{}")


def exempt(source: Source, sites: Iterable[Site], marker: str) -> list[Site]:
    """Exempt the sites that start or end on a line to which a comment with `marker` and a reason applies."""
    sites = list(sites)
    return _exempted(sites, _reasons(source, marker) if sites else {})


def allowed(source: Source, sites: Iterable[Site], rule: str) -> list[Site]:
    """As `exempt`. A comment with no site on its line serves those that a formatter has wrapped away from it."""
    sites = list(sites)
    reasons = _reasons(source, ALLOW, rule) if sites else {}
    spare = reasons.keys() - {line for site in sites for line in (site.line, site.end_line)} if reasons else set()
    if spare and source.path.endswith(endings_of(PYTHON, ECMASCRIPT, COMPILED)):
        from ratchets.languages.wrapping import Wrapping

        for line in sorted(line for line in spare if source.code_on(line) not in _NO_CODE):
            reasons = dict.fromkeys(source.once(Wrapping).joined_with(line), reasons[line]) | reasons
    return _exempted(sites, reasons)


def _exempted(sites: list[Site], reasons: dict[int, str]) -> list[Site]:
    if not reasons:
        return sites
    return [
        site._replace(exemption=site.exemption or reasons.get(site.line) or reasons.get(site.end_line))
        for site in sites
    ]


def _reasons(source: Source, marker: str, rule: str | None = None) -> dict[int, str]:
    """By the line to which each applies. With `rule`, the marker's first group lists names, and must hold that one."""
    if not re.search(marker, source.text):
        return {}
    reasons: dict[int, str] = {}
    below, is_comment_only = 0, cache(partial(_is_comment_only, source))
    for start, end in source.comments:
        for match in re.finditer(marker, source.text[start:end]):
            reason = _reason(source.text[start + match.end() : end])
            if reason and (rule is None or rule in names(match[1])):
                first, last = source.position(start)[0], source.position(end)[0]
                reasons[first] = reasons[last] = reason
                if is_comment_only(first):
                    below = max(below, last)
                    while below < len(source.lines) and is_comment_only(below):
                        below += 1
                    reasons[below] = reason
    return reasons


def _reason(rest: str) -> str:
    """The words after a marker, up to another comment's opener."""
    words = " ".join(re.split(r"\s#\s|\*/|-->|ratchet:", rest)[0].replace("\n *", " ").split()).strip(":- ")
    return words if any(character.isalnum() for character in words) else ""


def _is_comment_only(source: Source, line: int) -> bool:
    """JSX wraps a comment in braces. A blank line inside a block comment belongs to that comment."""
    if source.lines[line - 1].strip():
        return source.code_on(line) in _NO_CODE
    start = source.line_starts[line - 1]
    return source.in_comment(start)
