"""Words that should not be written."""

from collections.abc import Iterable
from contextlib import suppress

from ratchets.errors import Unmeasurable
from ratchets.kinds.base import Example, Kind, Settings, brief
from ratchets.languages import WITH_COMMENTS, language
from ratchets.languages.source import Source
from ratchets.matching.regexes import Regex
from ratchets.sites import Site

_AROUND = 200


def _as_plain_text(source: Source) -> Source:
    """Words can be searched for in a file that is no valid source, such as one in UTF-16 or in Latin-1."""
    if source.is_utf16:
        text = source.data.decode("utf-16", "replace")
        plain = Source(source.path, b"\0" if "\0" in text or "\ufffd" in text else text.encode())
    else:
        with suppress(Unmeasurable):
            if source.is_binary or source.text:
                return source
        plain = Source(source.path, source.data)
    plain.language = language(None)
    return plain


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
    required = ("regex",)
    skips_policy = True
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
        where = self.settings.get("in")
        if not where:
            source = _as_plain_text(source)
        if source.is_binary and not source.is_utf16:
            return
        text = source.text
        if not where:
            regions = [(0, len(text))]
        elif self._regex.is_local and not self._regex.matches(text):
            regions = []
        else:
            regions = source.comments if where == "comments" else source.language.strings(source)
        for offset, limit in regions:
            for match in self._regex.matches(text[offset:limit]):
                start, end = offset + match.start(), offset + match.end()
                lead, rest = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
                line = lead.rpartition("\n")[2] + text[start:end] + rest.partition("\n")[0]
                yield source.site("match", start, end, line, f"match `{brief(text, start, end)}`")
