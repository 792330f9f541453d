"""The line of the head on which a finding stands."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from ratchets.errors import Unmeasurable
from ratchets.languages.source import Source
from ratchets.matching import documents
from ratchets.matching.locations import Steps, locator
from ratchets.sites import Span
from ratchets.tool_settings.files import Files, read_table
from ratchets.tool_settings.model import Place


class Lines:
    def __init__(self, head: Files) -> None:
        self._head = head

    def of(self, path: str, place: Place | None, is_gone: bool) -> int:
        """For a place that is gone, the line of the nearest key that is left."""
        source = self._head.source(path)
        if source is None or place is None or (place.path != path and not is_gone):
            return 1
        if place.line:
            return 1 if is_gone else place.line
        with suppress(Unmeasurable):
            offset = _key_offset(source, place.steps)
            if place.item and not is_gone:
                offset = _item_offset(source.once(_without_comments), place.item, offset)
            return source.position(offset)[0]
        return 1

    def end(self, path: str, line: int) -> int:
        """The column after a line's last character."""
        source = self._head.source(path)
        with suppress(Unmeasurable, IndexError):
            return len(source.lines[line - 1].rstrip()) + 1 if source else 1
        return 1


def _key_offset(source: Source, steps: Steps) -> int:
    if not source.path.endswith(documents.ENDINGS) and re.search(r"(?m)^\[.+\]", source.text):
        return _ini_offset(source.text, steps)
    if source.path.endswith(".toml"):
        return source.once(_locator)(steps)[0]
    return source.once(_locator)([0, *steps])[0]


def _locator(source: Source) -> Callable[[Steps], Span]:
    source.once(read_table)
    form = documents.form_of(source.path, source.text)
    return locator(form, source.once(_without_comments) if form == "toml" else source.text)


def _without_comments(source: Source) -> str:
    return re.sub(r"(?m)(?:^|(?<=\s))#.*", lambda comment: " " * len(comment[0]), source.text)


def _ini_offset(text: str, steps: Steps) -> int:
    if not steps or not (header := re.search(rf"(?m)^[ \t]*\[{re.escape(str(steps[0]))}\]", text)):
        return 0
    body = text[header.end() :].partition("\n[")[0]
    name = "[-_]".join(map(re.escape, re.split("[-_]", str(steps[-1]))))
    option = re.search(rf"(?mi)^[ \t]*{name}[ \t]*[=:]", body)
    return header.end() + option.start() if option else header.start()


def _item_offset(text: str, item: str, start: int) -> int:
    """The item may stand as it is, or with the escapes of a quoted string."""
    spellings = {item, json.dumps(item, ensure_ascii=False)[1:-1]}
    offsets = [_find_whole(text, spelling, start) for spelling in spellings]
    return min((offset for offset in offsets if offset >= 0), default=start)


def _find_whole(text: str, item: str, start: int) -> int:
    """As `str.find`, but not within a longer name or path."""
    offset = text.find(item, start)
    while offset >= 0:
        end = offset + len(item)
        neighbours = text[max(offset - 1, 0) : offset] + text[end : end + 1]
        if not re.search(r"[\w./*-]", neighbours):
            break
        offset = text.find(item, offset + 1)
    return offset
