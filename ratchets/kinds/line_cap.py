"""Long files."""

from collections.abc import Iterable, Iterator

from ratchets import strictness
from ratchets.compare.counting.amounts import SizeOfCode
from ratchets.fingerprints import squeeze
from ratchets.kinds.base import Example
from ratchets.kinds.capped import Capped, cap_options
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.languages.base import Language
from ratchets.languages.masks import overwritten
from ratchets.languages.source import Source
from ratchets.sites import Site

_UNIT = "lines"
_LARGEST_NAMED = 3


def _unformatted(code: str, language: Language) -> str:
    """The same for any formatter's output, line breaks aside. An empty tuple is a value, like an empty string."""
    return squeeze(language.without_respellings(code).replace("()", '""'), keep_quotes=True)


def code_pieces(code: str, language: Language) -> Iterator[tuple[str, int]]:
    """As `Kind.pieces`, for code without blank lines."""
    return ((line, 1) for line in _unformatted(code, language).split("\n"))


class LineCap(Capped):
    summary = "Lines that hold code, in files above a cap."
    explanation = """
        A long file is hard to read, review and merge. One that is above its cap may shrink, and may not grow.

        Blank lines (in strings too), comment-only lines and Python docstrings are free. Running a formatter is not
        growth, and a part that is split off may take the excess that its source shed. No comment exempts a file.

        In a file that is above its cap, statements that a branch packs onto one line count as a line
        each: `a; b`, Python's `if a: b`, and a statement after a block's `}`. The count that `ratchet report` gives
        stays that of the lines.

        With `tolerance`, a file may stand that far above its entry in the baseline. `prune` does not raise the entry,
        so small fixes pass and cannot add up. A file without an entry is held to the cap.
    """
    noun = "long file"
    fix = "move a part of it to a file of its own"
    options = {
        **cap_options(700, "The lines that a file may have."),
        "count": {"enum": ["code", "all"], "default": "code", "description": "Count lines of code, or every line."},
    }
    stricter = Capped.stricter | {"count": strictness.first_of("all", "code")}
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

    def counting(self) -> SizeOfCode:
        return SizeOfCode(_UNIT, self.cap, entry_tolerance=self.entry_tolerance)

    def scan(self, source: Source) -> Iterable[Site]:
        if self.is_far_below_cap(source.path, source.language.most_lines(source.text)):
            return ()
        return self.inventory(source)

    def inventory(self, source: Source) -> Iterable[Site]:
        return [Site(source.path, _UNIT, weight=len(self._lines(self._counted(source))))]

    def packed(self, source: Source) -> int:
        return source.language.packed(self._counted(source))

    def pieces(self, source: Source) -> list[tuple[str, int]]:
        source, language = self._counted(source), source.language
        if self.settings["count"] == "code":
            return list(code_pieces("\n".join(self._lines(source)), language))
        # The blank lines that formatters add become layout. Any other blank line is a line like the rest.
        text = language.with_blanks_marked(source.text).removesuffix("\n")
        lines = zip(text.split("\n"), _unformatted(text, language).split("\n"), strict=True)
        return [(piece if line.strip() else " ", 1) for line, piece in lines]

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
