"""Unchecked casts."""

from collections.abc import Iterable

from ratchets.kinds.base import Example, Kind
from ratchets.kinds.exemptions import reasons_by_line
from ratchets.languages import is_declaration_file
from ratchets.languages.source import Source
from ratchets.sites import Site, Span

_SAFETY = r"SAFETY:(?<!\wSAFETY:)"


def _site(source: Source, cast: Span) -> Site:
    identity = "" if source.counts_only else source.language.cast_text(source.code(*cast))
    return source.site("cast", *cast, identity)


class TypeAssertions(Kind):
    summary = "Unchecked casts, outside tests and declaration files."
    explanation = """
        A cast tells the type checker to believe something that nothing checks.

        Python: `typing.cast` and `typing_extensions.cast` under any alias, but no other `cast`, and not to `object`.
        TypeScript: `x as T` and `<T>x`, but not to `const` or `unknown`.

        A comment `SAFETY: <why>` exempts the casts that start, end or have their `as` on its line, or on the line
        right below the comment-only lines that it stands in.
    """
    noun = "unchecked cast"
    fix = "narrow the type, or say why it holds in a `SAFETY: ...` comment"
    defaults = {"tests": False}
    revision = 3
    exemptible = False
    can_only_count = True
    examples = (
        Example(
            "",
            passes={"a.py": "from typing import cast\n\n# SAFETY: the column is NOT NULL\nsize = cast(int, row[0])\n"},
            fails={"a.py": "import typing as t\n\nsize = t.cast(int, row[0])\n"},
        ),
        Example("", passes={"a.ts": "const sizes = [1, 2] as const;\n"}, fails={"a.ts": "const n = row as Size;\n"}),
    )

    def reads(self, path: str) -> bool:
        return super().reads(path) and not is_declaration_file(path)

    def scan(self, source: Source) -> Iterable[Site]:
        casts = list(source.language.casts(source))
        sites = [_site(source, cast) for cast in casts]
        reasons = reasons_by_line(source, _SAFETY) if sites else {}
        if not reasons:
            return sites
        operators = source.language.cast_operators(source)
        for index, (cast, site) in enumerate(zip(casts, sites, strict=True)):
            operator_line = source.line_of(operators.get(cast, cast[0]))
            reason = reasons.get(site.line) or reasons.get(operator_line) or reasons.get(site.end_line)
            sites[index] = site._replace(exemption=reason)
        return sites
