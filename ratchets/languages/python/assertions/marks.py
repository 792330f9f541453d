"""Decorators and `pytestmark`: which tests they skip, and how many cases they give them."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ratchets.languages.python.assertions.blocks import Block
from ratchets.languages.python.assertions.module import Module
from ratchets.languages.testing.outcomes import truth
from ratchets.languages.testing.outline import Repeat
from ratchets.languages.testing.tables import Tables
from ratchets.sites import Span

_ALWAYS = frozenset(("pytest.mark.skip", "unittest.skip", "unittest.expectedFailure"))
_SKIPS_WHEN = {
    "pytest.mark.skipif": True,
    "pytest.mark.xfail": True,
    "unittest.skipIf": True,
    "unittest.skipUnless": False,
}
"""The value of the condition at which each skips. A skip under a real condition still runs somewhere."""
_TABLE_ARGUMENT = {"parametrize": 1, "expand": 0}
_ALIAS = re.compile(r"(\w+)\s*=\s*")
_KEYWORD = re.compile(r"(\w+)\s*=(?!=)")


class Marks:
    def __init__(self, module: Module) -> None:
        self._module, self._code = module, module.code
        self.skips = sorted(self._skips())
        """Where a mark that always skips, or a name for one, stands."""

    def repeats(self, tables: Tables) -> Iterator[Repeat]:
        for block in self._module.blocks.all:
            marks = block.decorators
            if block.keyword in ("module", "class"):
                marks = marks + self._pytestmarks(block)
            for mark in marks:
                if (times := self._times(mark, tables)) != 1:
                    yield Repeat(block.header[0], block.end, times)

    def _pytestmarks(self, scope: Block) -> list[Span]:
        code, marks = self._code, []
        for value in self._module.assignments("pytestmark", scope):
            trimmed = code.trimmed(*value)
            marks += code.items(trimmed) if code.is_bracketed(trimmed, "([") else [trimmed]
        return marks

    def _times(self, mark: Span, tables: Tables) -> int:
        start = self._code.after_space(mark[0])
        index = bisect_left(self.skips, start)
        if self.skips[index : index + 1] == [start]:
            return 0
        name = self._module.name_at(start)
        position = _TABLE_ARGUMENT.get(name.rpartition(".")[2])
        table = None if position is None else self._argument(start + len(name), position, "argvalues")
        return tables.cases(table) if table else 1

    def _skips(self) -> Iterator[int]:
        code, module = self._code, self._module
        aliases = set()
        for name, mentions in code.mentions.items():
            full_name = self._unaliased(name)
            if full_name not in _ALWAYS and full_name not in _SKIPS_WHEN:
                continue
            for start, end in mentions:
                if module.is_use((start, end)) and self._always_skips(full_name, end):
                    yield start
                    aliases.add(self._alias_of(start))
        for alias in aliases:
            yield from (start for start, _ in code.places(alias))

    def _unaliased(self, name: str) -> str:
        """`mark.skip` is pytest's, however `mark` was bound."""
        return f"pytest.{name}" if name.startswith("mark.") else self._module.full_name(name)

    def _alias_of(self, value: int) -> str:
        """`later`, given the value in `later = pytest.mark.skip(...)`. Empty for a mark that is not assigned."""
        alias = _ALIAS.fullmatch(self._code.mask, self._module.line_start(value), value)
        return alias[1] if alias else ""

    def _always_skips(self, full_name: str, name_end: int) -> bool:
        if full_name in _ALWAYS:
            return True
        if not self._code.mask.startswith("(", name_end):
            return full_name == "pytest.mark.xfail"
        condition = self._argument(name_end, 0, "condition")
        if condition is None:
            return True
        if self._code.mask.startswith('"', condition[0]):  # pytest evaluates a string.
            return self._code.written(condition).strip("\"'") in ("True", "1")
        return truth(self._code, condition) is _SKIPS_WHEN[full_name]

    def _argument(self, name_end: int, position: int, keyword: str) -> Span | None:
        brackets = self._code.brackets(name_end)
        if brackets is None:
            return None
        for index, (start, end) in enumerate(self._code.items(brackets)):
            label = _KEYWORD.match(self._code.mask, start, end)
            if label and label[1] == keyword:
                return self._code.trimmed(label.end(), end)
            if not label and index == position:
                return start, end
        return None
