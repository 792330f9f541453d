"""Words that should not be written."""

from collections.abc import Iterable

from ratchets import strictness
from ratchets.errors import Unmeasurable
from ratchets.kinds.base import Example, Kind, Settings, brief
from ratchets.languages import WITH_COMMENTS, language
from ratchets.languages.source import Source
from ratchets.matching.regexes import Regex
from ratchets.sites import Site, Span

_AROUND = 200


def _as_plain_text(source: Source) -> Source:
    """Words can be searched for in a file that is no valid source, such as one in UTF-16 or in Latin-1."""
    if not source.is_utf16 and _is_binary_or_decodes(source):
        return source
    plain = Source(source.path, _from_utf16(source.data) if source.is_utf16 else source.data)
    plain.language = language(None)
    return plain


def _is_binary_or_decodes(source: Source) -> bool:
    try:
        return source.is_binary or bool(source.text)
    except Unmeasurable:
        return False


def _from_utf16(data: bytes) -> bytes:
    """The text in UTF-8. Binary data that only starts like UTF-16 stays binary."""
    text = data.decode("utf-16", "replace")
    is_binary = "\0" in text or "\ufffd" in text
    return b"\0" if is_binary else text.encode()


def _lines_around(text: str, start: int, end: int) -> str:
    """A match with the rest of its first and last line, as far as that is near."""
    before = text[max(start - _AROUND, 0) : start].rpartition("\n")[2]
    after = text[end : end + _AROUND].partition("\n")[0]
    return before + text[start:end] + after


class Text(Kind):
    summary = "Matches of a regex in text files, or only in their comments or strings."
    explanation = """
        The syntax is Python's; `^` and `$` match at every line, and `(?i)` ignores case. Binary files, the
        configuration and the baselines are skipped. With `in`, only the languages that the scanner has are read, and
        TOML, SQL, JSONC, INI, Dockerfiles and Makefiles. Each comment or string is searched by itself, with its marks.

        A regex has two seconds for a file, and one more per megabyte. After that the file is unmeasured.
    """
    fix = "remove or reword it"
    options = {
        "regex": {"type": "string", "minLength": 1, "description": "What to find."},
        "in": {"enum": ["comments", "strings"], "description": "Look only there."},
    }
    stricter = {"in": strictness.absent_or(lambda old, new: strictness.Effect.LOOSER)}
    required = ("regex",)
    skips_policy = True
    revision = 2
    examples = (
        Example(
            "regex = '\\bFIXME\\b'\nin = \"comments\"",
            passes={"a.py": 'LABEL = "FIXME"\n'},
            fails={"a.py": "size = 1  # FIXME\n"},
        ),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        self._regex = Regex("regex", settings["regex"]).refuse_empty()
        self.endings = WITH_COMMENTS if "in" in settings else ("",)

    def scan(self, source: Source) -> Iterable[Site]:
        if "in" not in self.settings:
            source = _as_plain_text(source)
        if source.is_binary and not source.is_utf16:
            return
        text = source.text
        for offset, limit in self._regions(source):
            for match in self._regex.matches(text[offset:limit]):
                start, end = offset + match.start(), offset + match.end()
                detail = f"match `{brief(text, start, end)}`"
                yield source.site("match", start, end, _lines_around(text, start, end), detail)

    def _regions(self, source: Source) -> list[Span]:
        """The stretches to search, each by itself."""
        if "in" not in self.settings:
            return [(0, len(source.text))]
        if self._regex.is_local and not self._regex.matches(source.text):
            return []  # This spares most files the search for their comments and strings.
        return source.comments if self.settings["in"] == "comments" else source.language.strings(source)
