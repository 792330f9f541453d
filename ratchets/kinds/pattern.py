"""Code of a given shape."""

from collections.abc import Iterable

from ratchets.errors import BadSetting
from ratchets.kinds.base import Example, Kind, Settings, brief
from ratchets.languages.source import Source
from ratchets.languages.trees import span
from ratchets.matching import syntax
from ratchets.sites import Site


class Pattern(Kind):
    summary = "Matches of an ast-grep pattern or rule."
    explanation = """
        Matches code by its syntax tree, so layout, comments and strings do not matter. `$X` stands for one node and
        `$$$` for any number, none too. A pattern does not follow import aliases; `references` does.
    """
    fix = "write it another way"
    options = syntax.OPTIONS
    required = ("language",)
    revision = 3
    examples = (
        Example(
            'language = "rust"\npattern = "$X.unwrap()"',
            passes={"a.rs": "fn size() -> u8 {\n    read().unwrap_or(0) // not read().unwrap()\n}\n"},
            fails={"a.rs": "fn size() -> u8 {\n    read().unwrap()\n}\n"},
        ),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        if "pattern" not in settings and "rule" not in settings:
            raise BadSetting("pattern", "give `pattern` or `rule`")
        self._query = syntax.SyntaxQuery(settings)
        self.endings = self._query.endings

    def scan(self, source: Source) -> Iterable[Site]:
        for start, end in dict.fromkeys(map(span, self._query.matches(source))):
            yield source.site("match", start, end, detail=f"match `{brief(source.text, start, end)}`")
