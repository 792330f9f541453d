"""Long functions and tangled ones."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from math import ceil

from ratchets.compare.counting.functions import LinesPerFunction, PerFunction
from ratchets.compare.successors import RANK
from ratchets.kinds.base import CLOSE_TO_CAP, Example
from ratchets.kinds.capped import Capped, cap_options
from ratchets.kinds.line_cap import code_pieces
from ratchets.languages import is_declaration_file
from ratchets.languages.functions import Function, filled_lines
from ratchets.languages.source import Source
from ratchets.sites import Site, Span

_UP_TO_PARAMETERS = re.compile(r"[\w$#*\s]*+(?=[(<\[])")
"""The keywords and the name, which a fingerprint leaves out."""
_FOLLOWING = """
        A function's allowance follows it through a rename, a move to another file and a split. A copy inherits
        nothing, and neither does another function in its place.
"""


def _code(source: Source, start: int, end: int) -> str:
    """Without comments and docstrings."""
    prose = source.once(source.language.prose)
    return source.without(prose[bisect_left(prose, (start, 0)) : bisect_left(prose, (end, 0))], start, end)


def _span(source: Source, site: Site) -> Span:
    starts = source.line_starts
    return starts[site.line - 1] + site.column - 1, starts[site.end_line - 1] + site.end_column - 1


class _OfFunctions(Capped):
    """A site is a whole function."""

    def reads(self, path: str) -> bool:
        return super().reads(path) and not is_declaration_file(path)

    def scan(self, source: Source) -> Iterable[Site]:
        return self._sites(source, least=ceil(CLOSE_TO_CAP * self.cap((source.path, ""))))

    def inventory(self, source: Source) -> Iterable[Site]:
        return self._sites(source, least=0)

    def _figures(self, source: Source, least: int) -> dict[Function, int]:
        """At least of the functions whose figure is `least` or more."""
        raise NotImplementedError

    def _sites(self, source: Source, least: int) -> list[Site]:
        """Functions of one name are ranked by their figures, so that no key depends on their order or on small ones."""
        figures = {function: figure for function, figure in self._figures(source, least).items() if figure >= least}
        namesakes: Counter[str] = Counter()
        sites = []
        for function in sorted(figures, key=figures.__getitem__, reverse=True):
            name = function.name.replace(RANK, "#")
            namesakes[name] += 1
            key = name if namesakes[name] == 1 else f"{name}{RANK}{namesakes[name]}"
            code = _code(source, function.start, function.end)
            header = _UP_TO_PARAMETERS.match(code)
            identity = code[header.end() :] if header else code
            site = source.site(key, function.start, function.end, identity, detail=f"function `{key}`")
            sites.append(site._replace(weight=figures[function]))
        return sorted(sites, key=lambda site: (site.line, site.column))

    def code_in(self, source: Source, site: Site) -> str:
        return _code(source, *_span(source, site))


class FunctionLength(_OfFunctions):
    summary = "Lines that hold code, in functions above a cap."
    explanation = f"""
        A long function is hard to read and to test. One that is above its cap may shrink, and may not grow.

        Functions, methods and arrow functions count, each with those inside it, as in ESLint's
        `max-lines-per-function`. Blank lines, comment-only lines, Python's docstrings and its decorators are free.
        Running a formatter is not growth. In a function that is or was near or above its cap, statements that a branch
        packs onto one line count as a line each.
        {_FOLLOWING}"""
    noun = "long function"
    fix = "move a part of it to a function of its own"
    options = cap_options(60, "The lines that a function may have.")
    examples = (
        Example(
            "max = 2",
            passes={"a.py": 'def load():\n    """Free."""\n    return read()\n'},
            fails={"a.py": "def load():\n    rows = read()\n    return rows\n"},
        ),
    )

    def counting(self) -> LinesPerFunction:
        return LinesPerFunction("lines", self.cap, entry_tolerance=self.entry_tolerance)

    def _figures(self, source: Source, least: int) -> dict[Function, int]:
        if source.language.most_lines(source.text) < least:
            return {}
        figures = {}
        for function in source.language.functions(source, least_lines=least):
            if not function.is_initializer and source.text.count("\n", function.start, function.end) + 1 >= least:
                figures[function] = filled_lines(_code(source, function.start, function.end))
        return figures

    def pieces_in(self, source: Source, site: Site) -> Iterable[tuple[str, int]]:
        without_blanks = re.sub(r"\n\s*", "\n", self.code_in(source, site)).strip()
        return code_pieces(without_blanks, source.language)

    def packed_in(self, source: Source, site: Site) -> int:
        return source.language.packed_in(source, *_span(source, site))


class Complexity(_OfFunctions):
    summary = "Cyclomatic complexity, in functions above a cap."
    explanation = f"""
        Each branch is one more path to understand and to test. A function that is above its cap may get simpler, and
        may not get more complex.

        Python is counted as ruff's C901 counts it: statements that branch, with those of inner functions. JavaScript
        and TypeScript are counted as ESLint's `complexity` does: also `&&`, `||`, `??`, `?.`, `?:` and default
        values, and each inner function by itself.
        {_FOLLOWING}"""
    noun = "complex function"
    fix = "move some of its branches to a function of their own"
    options = cap_options(10, "The complexity that a function may have.")
    examples = (
        Example(
            "max = 2",
            passes={"a.ts": "const name = (user) => user.name ?? 'guest';\n"},
            fails={"a.ts": "const name = (user) => user?.name ?? 'guest';\n"},
        ),
    )

    def counting(self) -> PerFunction:
        return PerFunction("branches", self.cap, entry_tolerance=self.entry_tolerance)

    def _figures(self, source: Source, least: int) -> dict[Function, int]:
        return {function: function.complexity for function in source.language.functions(source, least_complexity=least)}
