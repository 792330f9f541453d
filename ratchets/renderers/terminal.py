"""Writes styled lines: through rich on a terminal, and as they are where there is no colour to show."""

import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO, TypeVar

from ratchets.git.events import on_github

T = TypeVar("T")
Line = Sequence[tuple[str, str]]
"""Pieces of text, each with a rich style."""

_UNSAFE = "[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_QUIET_SECONDS = 0.5


def inert(text: str) -> str:
    """Control characters spelled out, so that text can move no cursor and start no line."""
    return text if text.isprintable() else re.sub(_UNSAFE, _spelled, text)


def _spelled(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:  # Python's stand-in for a byte of a file name that is not UTF-8.
        return f"\\x{code - 0xDC00:02x}"
    return match[0].encode("unicode_escape").decode()


def log_safe(line: str) -> str:
    """A CI runner obeys `::` at the start of a line, and `##[` or `##vso[` anywhere."""
    line = line.replace("##[", "# #[").replace("##vso[", "# #vso[")
    return re.sub(r"^(\s*):(?=:)", r"\1: ", line) if "::" in line else line


def is_coloured(stream: TextIO) -> bool:
    return not os.environ.get("NO_COLOR") and (stream.isatty() or bool(os.environ.get("FORCE_COLOR")))


def plain(lines: Iterable[Line]) -> str:
    return "".join(log_safe(inert("".join([text for text, _ in line]))).rstrip() + "\n" for line in lines)


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if not is_coloured(stream):
        stream.write(plain(lines))
        return
    from rich.console import Console
    from rich.text import Text

    safe = log_safe if on_github() else str
    styled = [Text.assemble(*((safe(inert(text)), style) for text, style in line)) for line in lines]
    if styled:
        Console(file=stream, soft_wrap=True, highlight=False).print(Text("\n").join(styled))


def say(*lines: str) -> None:
    show([[(line, "")] for line in lines])


def show_failure(message: str) -> None:
    first, *rest = message.split("\n")
    lines: list[Line] = [[("error", "bold red"), (f": {first}", "")]]
    lines += [[(f"       {line}", "")] for line in rest]
    show(lines, sys.stderr)


def progress(work: Iterator[T], total: int) -> Iterator[T]:
    """Pass the items on, under a bar if they take long and someone is watching."""
    started = time.monotonic()
    if sys.stderr.isatty():
        for done, item in enumerate(work, 1):
            yield item
            if time.monotonic() - started > _QUIET_SECONDS and done < total:
                yield from _with_bar(work, done, total)
    yield from work


def _with_bar(work: Iterator[T], done: int, total: int) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import Progress

    # No thread refreshes it, since workers may yet be forked.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task("Measuring", total=total, completed=done)
        drawn = 0.0
        for completed, item in enumerate(work, done + 1):
            if time.monotonic() - drawn > 0.1:
                drawn = time.monotonic()
                bar.update(task, completed=completed, refresh=True)
            yield item
