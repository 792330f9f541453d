"""A component's code as one program, in which everything stands at the offset that it has in the file.

The markup becomes spaces, and each of its expressions a block:

    <p :title="row as Row">{{ name }}</p>
              {row as Row}  { name }
"""

from io import StringIO
from typing import NamedTuple

BEFORE_OBJECT = "{0,"
"""Opens a block whose expression is an object, which right after the brace would be read as another block."""


class Code(NamedTuple):
    """A stretch of JavaScript or TypeScript, and what must stand around it to make it part of the program."""

    start: int
    end: int
    opener: str = "{"
    closer: str = "}"
    respelled: str = ""
    """Stands in its place where the markup spells it otherwise, as `&amp;` for `&`. It is no longer than that."""


class Program:
    def __init__(self, component: str) -> None:
        self._component = component
        self._written = StringIO()
        self.last = Code(0, 0, "", "")
        """What was added last. Its closer is not written yet."""

    def add(self, code: Code) -> None:
        """In the order of the file."""
        text = code.respelled or self._component[code.start : code.end]
        self._written.write(self._joint(code.start, code.opener) + text.ljust(code.end - code.start))
        self.last = code

    def text(self) -> str:
        return self._written.getvalue() + self._joint(len(self._component), "")

    def _joint(self, end: int, opener: str) -> str:
        """Blanks from the last code up to `end`, with the closer of that code and the opener of the next.

        Where those do not fit, an object joins the block before it. Other code gets a bare brace, or joins it as well.
        """
        markup, closer = self._component[self.last.end : end], self.last.closer
        gap = "\n".join([" " * len(line) for line in markup.split("\n")])
        shorter = (",", "") if (closer, opener) == ("}", BEFORE_OBJECT) else (closer, opener[:1])
        for left, right in ((closer, opener), shorter, (";", "")):
            left_start, right_start = gap.find(" " * len(left)), gap.rfind(" " * len(right))
            left_end, right_end = left_start + len(left), right_start + len(right)
            if left_start >= 0 and left_end <= right_start:
                return gap[:left_start] + left + gap[left_end:right_start] + right + gap[right_end:]
        return gap
