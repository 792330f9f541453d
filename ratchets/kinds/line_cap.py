"""Long files."""

from collections.abc import Iterable, Iterator

from ratchets import strictness
from ratchets.compare.counting.amounts import SizeOfCode
from ratchets.fingerprints import squeeze
from ratchets.kinds.base import CLOSE_TO_CAP, Example, Kind, Settings, strings
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.base import Language
from ratchets.languages.masks import overwritten
from ratchets.languages.source import Source
from ratchets.patterns import Patterns
from ratchets.sites import Cell, Site
from ratchets.strictness import Effect, Samples

_MAX = {"type": "integer", "minimum": 1, "description": "The lines that a file may have."}
_UNIT = "lines"
_LARGEST_NAMED = 3


def _unformatted(code: str, language: Language) -> str:
    """The same for any formatter's output, line breaks aside. An empty tuple is a value, like an empty string."""
    return squeeze(language.without_respellings(code).replace("()", '""'), keep_quotes=True)


class LineCap(Kind):
    summary = "Lines that hold code, in files above a cap."
    explanation = """
        A long file is hard to read, review and merge. One that is above its cap may shrink, and may not grow.

        Blank lines (in strings too), comment-only lines and Python docstrings are free. Running a formatter is not
        growth, and a part that is split off may take the excess that its source shed. No comment exempts a file.

        Statements that a branch packs onto one line count as a line each: `a; b`, Python's `if a: b`, and a
        statement after a block's `}`. The count that `ratchet report` gives stays that of the lines.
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
    stricter = {"count": strictness.first_of("all", "code")}
    defaults = {"ci": "warn", "baseline": False}
    revision = 2
    endings = endings_of(PYTHON, ECMASCRIPT, COMPILED)
    exemptible = False
    examples = (
        Example(
            "max = 2",
            passes={"a.py": '"""Free."""\n\n# Free too.\na = 1\nb = 2\n'},
            fails={"a.py": "a = 1\nb = 2\nc = 3\n"},
        ),
    )

    def __init__(self, settings: Settings, folder: str) -> None:
        super().__init__(settings, folder)
        self._overrides = [(Patterns(each["include"], folder), each["max"]) for each in settings.get("overrides", ())]
        self._lowest = min([settings["max"], *(cap for _, cap in self._overrides)])

    def counting(self) -> SizeOfCode:
        return SizeOfCode(_UNIT, self.cap)

    def effect(self, key: str, former: Kind, samples: Samples) -> Effect:
        """Overrides are looser if some file gets a higher cap from one than it had."""
        if key != "overrides" or not isinstance(former, LineCap):
            return super().effect(key, former, samples)
        old_patterns, new_patterns = former._override_patterns(), self._override_patterns()
        for old_path, new_path in samples(old_patterns, new_patterns):
            cap, old_cap = self.cap((new_path, _UNIT)), former.cap((old_path, _UNIT))
            is_plain_rise = (cap, old_cap) == (self.settings["max"], former.settings["max"])  # That is `max`'s own.
            if cap > old_cap and not is_plain_rise and cap > former.cap((new_path, _UNIT)):
                return Effect.LOOSER
        return Effect.AS_STRICT

    def _override_patterns(self) -> list[str]:
        return [pattern for override in self.settings.get("overrides", ()) for pattern in override["include"]]

    def cap(self, cell: Cell) -> float:
        path, _ = cell
        for matches, cap in reversed(self._overrides):
            if matches(path):
                return float(cap)
        return float(self.settings["max"])

    def scan(self, source: Source) -> Iterable[Site]:
        most = source.language.most_lines(source.text)
        if most < CLOSE_TO_CAP * self._lowest or most < CLOSE_TO_CAP * self.cap((source.path, _UNIT)):
            return ()
        return self.inventory(source)

    def inventory(self, source: Source) -> Iterable[Site]:
        return [Site(source.path, _UNIT, weight=len(self._lines(self._counted(source))))]

    def packed(self, source: Source) -> int:
        return source.language.packed(self._counted(source))

    def pieces(self, source: Source) -> list[tuple[str, int]]:
        source, language = self._counted(source), source.language
        if self.settings["count"] == "code":
            code = _unformatted("\n".join(self._lines(source)), language)
            return [(line, 1) for line in code.split("\n")]
        # The blank lines that formatters add become layout. Any other blank line is a line like the rest.
        lines = language.with_blanks_marked(source.text).removesuffix("\n").split("\n")
        return [(_unformatted(line, language) if line.strip() else " ", 1) for line in lines]

    def advice(self, source: Source, site: Site) -> str:
        sizes = sorted(self._definition_sizes(self._counted(source)), reverse=True)
        largest = [f"{name} ({lines:,} lines)" for lines, name in sizes[:_LARGEST_NAMED] if lines > 1]
        return f"{self.fix}; its largest definitions are {', '.join(largest)}" if largest else self.fix

    def _definition_sizes(self, source: Source) -> Iterator[tuple[int, str]]:
        """The lines and the name of each. Lines are counted as the file's are."""
        code = source.once(source.language.without_prose).split("\n")
        for name, start, end in source.language.definitions(source):
            lines = code[source.line_of(start) - 1 : source.line_of(end - 1)]
            if self.settings["count"] == "code":
                lines = [line for line in lines if line.strip()]
            yield len(lines), name

    def _counted(self, source: Source) -> Source:
        """With `tests = false`, the file less the lines of the tests that it holds."""
        tests = [] if self.settings["tests"] else source.once(source.language.tests)
        if not tests:
            return source
        return Source(source.path, overwritten(source.text, ((start, end, "") for start, end in tests)).encode())

    def _lines(self, source: Source) -> list[str]:
        if self.settings["count"] == "code":
            return source.language.code_lines(source)
        return source.lines if source.lines[-1] else source.lines[:-1]
