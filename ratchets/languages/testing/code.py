"""A file's code, taken apart by its brackets."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from ratchets.errors import Unmeasurable
from ratchets.languages.masks import closed_at
from ratchets.sites import Span

MAX_NESTING = 200
"""Of brackets. It is CPython's own limit."""

_ONE_SORT_OF_BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_ALL_BUT_BRACKETS = bytes(range(256)).translate(None, b"()[]{}\n")
_SPACE = re.compile(r"\s*+")
_ASSIGNED = re.compile(r"[ \t]*+(?::[^=\n;]{1,200}+)?=(?![=>])\s*+")


@cache
def _outside_brackets(separator: str) -> re.Pattern[str]:
    return re.compile(rf"[()\[\]{{}}]|{separator}")


def brackets_of(mask: str) -> bytes:
    """Only the line breaks and the brackets, all of them round."""
    return mask.encode(errors="replace").translate(_ONE_SORT_OF_BRACKETS, _ALL_BUT_BRACKETS)


def _refuse_deep_nesting(mask: str) -> None:
    """Each level of brackets has its content read once more."""
    brackets = brackets_of(mask).replace(b"\n", b"")
    for _ in range(MAX_NESTING):
        if b"()" not in brackets:
            return
        brackets = brackets.replace(b"()", b"")
    raise Unmeasurable(f"it nests {MAX_NESTING} brackets or more; simplify or exclude it")


class Spans:
    """Like a list of them, in a tenth of the memory: a file of data mentions millions of names and numbers."""

    __slots__ = ("edges",)

    def __init__(self) -> None:
        self.edges = array("i")

    def __len__(self) -> int:
        return len(self.edges) // 2

    def __getitem__(self, index: int) -> Span:
        return self.edges[2 * index], self.edges[2 * index + 1]

    def __iter__(self) -> Iterator[Span]:
        edges = iter(self.edges)
        return zip(edges, edges, strict=True)


class Code:
    def __init__(self, text: str, mask: str, dotted_name: re.Pattern[str]) -> None:
        """`mask` is as long as `text`, with spaces for comments and a `"` for each character of a literal."""
        _refuse_deep_nesting(mask)
        self.text, self.mask = text, mask
        self.mentions: dict[str, Spans] = {}
        """Where each keyword and each dotted name stands. A name after a call starts with its dot: `.then`."""
        spelled: dict[str, Spans] = defaultdict(Spans)
        for match in dotted_name.finditer(mask):
            if not match[0].isdigit():
                spelled[match[0]].edges.extend(match.span())
        for name, spans in spelled.items():
            known = self.mentions.setdefault("".join(name.split()).replace("?", ""), spans)
            if known is not spans:
                known.edges += spans.edges

    @cached_property
    def quoted_words(self) -> set[str]:
        return set(re.findall(r"""(?<=["'])\w++(?=["'])""", self.text))

    def places(self, name: str) -> Spans:
        return self.mentions.get(name) or Spans()

    def after_space(self, at: int) -> int:
        space = _SPACE.match(self.mask, at)
        return space.end() if space else at

    def before_space(self, at: int) -> int:
        while at and self.mask[at - 1].isspace():
            at -= 1
        return at

    def follows(self, at: int, *words: str) -> bool:
        """Whether one of the words is the last thing before an offset."""
        return self.mask.endswith(words, 0, self.before_space(at))

    def trimmed(self, start: int, end: int) -> Span:
        part = self.mask[start:end]
        start = end - len(part.lstrip())
        return start, start + len(part.strip())

    def masked(self, part: Span) -> str:
        return self.mask[part[0] : part[1]]

    def written(self, part: Span) -> str:
        return self.text[part[0] : part[1]]

    def find(self, separator: str, start: int, end: int) -> Span:
        """The first match of a regex outside brackets. Without one, the empty span where the search had to stop."""
        if len(separator) == 1 and self.mask.find(separator, start, end) < 0:
            return end, end
        search = _outside_brackets(separator).search
        while match := search(self.mask, start, end):
            if match[0] in (")", "]", "}"):
                return match.start(), match.start()
            if match[0] not in ("(", "[", "{"):
                return match.span()
            start = closed_at(self.mask, match.start())
        return end, end

    def split(self, separator: str, start: int, end: int) -> list[Span]:
        """The parts between the matches of a regex outside brackets, trimmed, and without the empty ones."""
        parts = []
        while True:
            found, after = self.find(separator, start, end)
            part = self.trimmed(start, found)
            if part[0] < part[1]:
                parts.append(part)
            if found == after:
                return parts
            start = after

    def brackets(self, at: int) -> Span | None:
        """The round brackets that open at an offset, after any space, with what they hold."""
        start = self.after_space(at)
        return (start, closed_at(self.mask, start)) if self.mask.startswith("(", start) else None

    def items(self, brackets: Span) -> list[Span]:
        """The arguments of a call, or the items of a list."""
        return self.split(",", brackets[0] + 1, brackets[1] - 1)

    def is_bracketed(self, part: Span, openers: str) -> bool:
        start, end = part
        return start < end and self.mask[start] in openers and closed_at(self.mask, start) == end

    def assigned_at(self, mention: Span) -> int | None:
        """Where the value starts, if this mention of a name is followed by `=`, or by a type and `=`."""
        assigned = _ASSIGNED.match(self.mask, mention[1])
        return assigned.end() if assigned else None
