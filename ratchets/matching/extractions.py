"""Takes names out of a file: by a regex, by a syntax pattern, or as the paths of its settings."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from ratchets.errors import BadSetting
from ratchets.languages.base import Named
from ratchets.languages.masks import overwritten
from ratchets.languages.source import Source
from ratchets.languages.trees import span
from ratchets.matching import documents, setting_paths, syntax
from ratchets.matching.locations import ByKeys
from ratchets.matching.regexes import Regex
from ratchets.options import Schema, Settings
from ratchets.sites import Span

_SIMPLE: dict[str, Schema] = {
    "regex": {"type": "string", "minLength": 1, "description": "Its group `name`, else its groups, else all of it."},
    **syntax.OPTIONS,
    "capture": {
        "type": "string",
        "description": "The metavariable that holds the name: by default `$NAME`, or the only one.",
    },
}
OPTIONS: dict[str, Schema] = {
    **_SIMPLE,
    "skip-comments": {"type": "boolean", "description": "`regex`, also that of `within`, does not see comments."},
    "settings": {
        "enum": ["schema", "document"],
        "description": "The setting paths of a JSON Schema, or of a document.",
    },
    "within": {
        "type": "object",
        "description": "An outer extraction. Its names count too, and those inside its matches become `outer.inner`.",
        "properties": _SIMPLE,
        "additionalProperties": False,
    },
}


class _Found(NamedTuple):
    named: Named
    match: Span
    """All that was matched, of which the name is a part."""


class _ByRegex:
    endings: tuple[str, ...] = ("",)

    def __init__(self, settings: Settings, where: str) -> None:
        self._regex = Regex(f"{where}regex", settings["regex"]).refuse_empty()
        self._skips_comments = settings.get("skip-comments", False)
        compiled = self._regex.compiled
        numbered = range(1, compiled.groups + 1)
        self._groups = [compiled.groupindex["name"]] if "name" in compiled.groupindex else list(numbered or [0])

    def find(self, source: Source) -> Iterator[_Found]:
        if source.is_binary and not source.is_utf16:
            return
        text = source.once(_without_comments) if self._skips_comments else source.text
        for match in self._regex.matches(text):
            if taken := [group for group in self._groups if match[group]]:
                name = ".".join(match[group] for group in taken)
                yield _Found(Named(name, *match.span(taken[0])), match.span())


class _BySyntax:
    def __init__(self, settings: Settings, where: str) -> None:
        self._query = syntax.SyntaxQuery(settings, where)
        self.endings = self._query.endings
        variables = [name for name in self._query.variables if not name.startswith("_")]
        default = variables[0] if len(variables) == 1 else "NAME"
        self._capture = settings.get("capture", default).lstrip("$")
        if self._capture not in variables:
            raise BadSetting(f"{where}capture", f"the pattern has no ${self._capture}; say which variable is the name")

    def find(self, source: Source) -> Iterator[_Found]:
        for node in self._query.matches(source):
            single = node.get_match(self._capture)
            captured = [single] if single else node.get_multiple_matches(self._capture)
            for part in captured:
                name = part.text().strip("\"'`")
                if name and part.is_named():
                    yield _Found(Named(name, *span(part)), span(node))


class _BySettings:
    endings: tuple[str, ...] = documents.ENDINGS

    def __init__(self, settings: Settings) -> None:
        self._of_schema = settings["settings"] == "schema"

    def find(self, source: Source) -> Iterator[_Found]:
        locate = ByKeys(source.text)
        for document in documents.read(source.path, source.text):
            paths = setting_paths.of_schema(document) if self._of_schema else setting_paths.of_document(document)
            for path in paths:
                place = locate(path)
                yield _Found(Named(".".join(path), *place), place)


def _without_comments(source: Source) -> str:
    """With spaces in their place, so that offsets and lines stay."""
    text = source.text
    blanks = ((start, end, re.sub(".", " ", text[start:end])) for start, end in source.comments)
    return overwritten(text, blanks)


def _finder(settings: Settings, where: str) -> _ByRegex | _BySyntax | _BySettings:
    by_syntax = "pattern" in settings or "rule" in settings
    if ["regex" in settings, by_syntax, "settings" in settings].count(True) != 1:
        raise BadSetting(f"{where}regex", "give exactly one of `regex`, `pattern` or `rule`, and `settings`")
    if "regex" in settings:
        return _ByRegex(settings, where)
    return _BySyntax(settings, where) if by_syntax else _BySettings(settings)


class Extraction:
    def __init__(self, settings: Settings, where: str = "") -> None:
        """`where` is the dotted key of a nested table, with its dot."""
        self._inner = _finder(settings, where)
        self._outer = None
        if "within" in settings:
            outer = settings["within"] | {"skip-comments": settings.get("skip-comments", False)}
            self._outer = _finder(outer, f"{where}within.")
        self.endings = self._inner.endings

    def names(self, source: Source) -> list[Named]:
        if not source.path.endswith(self.endings):
            return []
        inner = sorted((found.named for found in self._inner.find(source)), key=lambda named: named.start)
        if self._outer is None:
            return inner
        return list(_nested(sorted(self._outer.find(source), key=lambda found: found.match), deque(inner)))


def _nested(outer: list[_Found], inner: deque[Named]) -> Iterator[Named]:
    """Each outer name, and then the inner ones in its match as `outer.inner`. Both lists are in order."""
    for named, (start, end) in outer:
        yield named
        while inner and inner[0].start < end:
            member = inner.popleft()
            if member.start >= start and member.start != named.start:
                yield member._replace(name=f"{named.name}.{member.name}")
