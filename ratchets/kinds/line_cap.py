"""Long files."""

import re
from collections.abc import Iterable

from ratchets.fingerprints import squeeze
from ratchets.kinds.base import CLOSE_TO_CAP, Example, Kind, Settings, strings
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.source import Source
from ratchets.patterns import Patterns
from ratchets.sites import Cell, Site

_MAX = {"type": "integer", "minimum": 1, "description": "The lines that a file may have."}
_LARGEST_NAMED = 3
_BLANKS_BEFORE_DEFINITION = re.compile(r"(?<=\n)(?:[ \t]*\n){1,2}(?=[ \t]*(?:def |async def |class |@))")
_RESPELLED = r"""[rRbBfFuU](?<!\w.)[rRbBfF]?(?=\\?["'])|\{["'] ["']\}|\.(?<=\d.)0*(?!\d)|0(?<![\w.]0)(?=\.\d)"""
_RESPELLED += r"|\+(?<=[\d.][eE].)"
"""What formatters add or reorder besides layout: string prefixes, JSX's spaces, and the zeros and signs of numbers."""


def _plain(text: str, path: str) -> str:
    """rustfmt also puts braces around a closure or an arm that it wraps."""
    text = re.sub(r"[{}]" if path.endswith(".rs") else _RESPELLED, "", text)
    return squeeze(text.replace("()", '""'), keep_quotes=True)


class LineCap(Kind):
    summary = "Lines that hold code, in files above a cap."
    explanation = """
        A long file is hard to read, review and merge. One that is above its cap may shrink, and may not grow.

        Blank lines (in strings too), comment-only lines and Python docstrings are free. Running a formatter is not
        growth, and a part that is split off may take the excess that its source shed. No comment exempts a file.
    """
    noun = "long file"
    fix = "move a part of it to a file of its own"
    options = {
        "max": {**_MAX, "default": 700},
        "count": {"enum": ["code", "all"], "default": "code", "description": "Count lines of code, or every line."},
        "overrides": {
            "type": "array",
            "description": "Other caps for some files. The last match wins.",
            "items": {
                "type": "object",
                "properties": {"include": strings("The files that get this cap."), "max": _MAX},
                "required": ["include", "max"],
                "additionalProperties": False,
            },
        },
    }
    defaults = {"ci": "warn", "baseline": False}
    endings = endings_of(PYTHON, ECMASCRIPT, COMPILED)
    exemptible = False
    unit = "lines"
    reflows = True
    examples = (
        Example(
            "max = 2",
            passes={"a.py": '"""Free."""\n\n# Free too.\na = 1\nb = 2\n'},
            fails={"a.py": "a = 1\nb = 2\nc = 3\n"},
        ),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        self._overrides = [(Patterns(o["include"], folder), o["max"]) for o in settings.get("overrides", ())][::-1]
        self._lowest = min([settings["max"], *(cap for _, cap in self._overrides)])

    def cap(self, cell: Cell) -> float:
        return float(next((cap for matches, cap in self._overrides if matches(cell[0])), self.settings["max"]))

    def scan(self, source: Source) -> Iterable[Site]:
        most = source.language.most_lines(source.text)
        if most < CLOSE_TO_CAP * self._lowest or most < CLOSE_TO_CAP * self.cap((source.path, self.unit)):
            return ()
        return self.inventory(source)

    def inventory(self, source: Source) -> Iterable[Site]:
        return [Site(source.path, self.unit, weight=len(self._lines(source)))]

    def pieces(self, source: Source) -> list[tuple[str, int]]:
        if self.settings["count"] == "code":
            return [(text, 1) for text in _plain("\n".join(self._lines(source)), source.path).split("\n")]
        # Formatters set definitions apart with blank lines. Any other blank line is a line like the rest.
        marked = _BLANKS_BEFORE_DEFINITION.sub(lambda blanks: ";\n" * blanks[0].count("\n"), source.text)
        return [
            (_plain(line, source.path) if line.strip() else " ", 1) for line in marked.removesuffix("\n").split("\n")
        ]

    def advice(self, source: Source, site: Site) -> str:
        sizes = [(source.text.count("\n", a, b) + 1, name) for name, a, b in source.language.definitions(source)]
        largest = [f"{name} ({n} lines)" for n, name in sorted(sizes, reverse=True)[:_LARGEST_NAMED] if n > 1]
        return f"{self.fix}; its largest definitions are {', '.join(largest)}" if largest else self.fix

    def _lines(self, source: Source) -> list[str]:
        if self.settings["count"] == "code":
            return source.language.code_lines(source)
        return source.lines if source.lines[-1] else source.lines[:-1]
