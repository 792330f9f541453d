"""A component's code as one program, in which everything stands at the offset that it has in the file.

The markup becomes spaces, and each of its expressions a block:

    <p :title="row as Row">{{ name }}</p>
              {row as Row}  { name }
"""

from collections.abc import Iterable

from ratchets.languages.components.parts import BEFORE_OBJECT, Code


def program(text: str, code: Iterable[Code]) -> str:
    blank = "\n".join(" " * len(line) for line in text.split("\n"))
    pieces = []
    at, closer = 0, ""
    for stretch in code:
        pieces.append(_joint(blank[at : stretch.start], closer, stretch.opener))
        written = stretch.respelled or text[stretch.start : stretch.end]
        pieces.append(written.ljust(stretch.end - stretch.start))
        at, closer = stretch.end, stretch.closer
    pieces.append(_joint(blank[at:], closer, ""))
    return "".join(pieces)


def _joint(gap: str, closer: str, opener: str) -> str:
    """The blanks between two stretches, with the closer of the first and the opener of the second.

    Where those do not fit, an object joins the block before it. Other code gets a bare brace, or joins it as well.
    """
    shorter = (",", "") if (closer, opener) == ("}", BEFORE_OBJECT) else (closer, opener[:1])
    for left, right in ((closer, opener), shorter, (";", "")):
        left_start, right_start = gap.find(" " * len(left)), gap.rfind(" " * len(right))
        left_end, right_end = left_start + len(left), right_start + len(right)
        if left_start >= 0 and left_end <= right_start:
            return gap[:left_start] + left + gap[left_end:right_start] + right + gap[right_end:]
    return gap
