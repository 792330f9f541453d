"""The text that both formats share: one entry to a line, laid out so that git merges changes to neighbours."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ratchets import validation
from ratchets.errors import RatchetError

VERSION = 2
_LONGEST_GAP = 12
_CONFLICT = rb"(?ms)^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}[^\n]*\n(.*?)^>{7}[^\n]*"
_MARKERS = (b"\n<<<<<<<", b"\n=======", b"\n>>>>>>>")
_MOST_MISTAKES = 10


def is_conflicted(data: bytes | None) -> bool:
    return data is not None and any(marker in b"\n" + data for marker in _MARKERS)


def conflict_sides(data: bytes) -> list[bytes]:
    """The file as each side of a merge had it."""
    return [re.sub(_CONFLICT, rb"\1", data), re.sub(_CONFLICT, rb"\2", data)]


def read_table(path: str, data: bytes, schema: str, remedy: str) -> dict[str, Any]:
    if is_conflicted(data):
        raise RatchetError(f"{path} holds conflict markers; run `ratchet prune` to rebuild it")
    table = validation.read_toml(path, data, remedy)
    version = table.get("version")
    if isinstance(version, int) and version > VERSION:
        raise RatchetError(f"{path} has format version {version}, and this ratchet reads {VERSION}; upgrade ratchet")
    refuse(path, validation.mistakes(table, validation.schema(schema)), remedy)
    return table


def refuse(path: str, mistakes: Sequence[str], remedy: str) -> None:
    if mistakes:
        listed = [f"{path}: {mistake}" for mistake in mistakes[:_MOST_MISTAKES]]
        raise RatchetError("\n".join([*listed, f"To mend it, {remedy}."]))


def is_path(name: str) -> bool:
    is_encoded_nul = name.startswith("/") and "%00" in name
    return bool(name) and "\0" not in name and not is_encoded_nul


def name_of(path: str, folder: str) -> str:
    """TOML is UTF-8, so any other name is percent-encoded, behind a slash with which no path starts."""
    name = path.removeprefix(folder)
    if name.isascii() or not re.search("[\ud800-\udfff]", name):
        return name
    from urllib.parse import quote

    return "/" + quote(os.fsencode(name))


def path_of(name: str, folder: str) -> str:
    if not name.startswith("/"):
        return folder + name
    from urllib.parse import unquote_to_bytes

    return folder + os.fsdecode(unquote_to_bytes(name[1:]))


def assignment(key: str, value: object) -> str:
    """`key = value`, in TOML."""
    from tomli_w import dumps

    return dumps({key: value}).removesuffix("\n")


def dotted(*keys: str) -> str:
    return ".".join(map(_quoted, keys))


@lru_cache(maxsize=1024)
def _quoted(key: str) -> str:
    return assignment(key, 0).removesuffix(" = 0")


def laid_out(
    header: Sequence[str], entries: Sequence[tuple[str, str]], footer: Sequence[str], old: bytes | None
) -> bytes:
    """Each entry is a label and what follows it on its line. At least one empty line stands above each.

    Git reports a conflict where two changes touch, so an entry that goes leaves its empty line behind. Two branches
    can then each remove one of two neighbours. A new entry takes such a place where there is one.
    """
    labels = {label for label, _ in entries} | {footer[0]}
    gaps = _gaps(old or b"", labels)
    lines, new_above = list(header), 0
    for label, rest in [*entries, (footer[0], "")]:
        if label in gaps and gaps[label] <= _LONGEST_GAP:
            lines += [""] * max(gaps[label] - new_above, 1)
        else:
            lines.append("")
        new_above = 0 if label in gaps else new_above + 1
        lines.append(label + rest)
    return ("\n".join([*lines, *footer[1:]]) + "\n").encode(errors="replace")


def _gaps(old: bytes, labels: set[str]) -> dict[str, int]:
    """For each label that stays, the empty lines between it and the one before it that stays."""
    gaps, empty = {}, 0
    for line in old.decode(errors="replace").replace("\r\n", "\n").split("\n"):
        label = _label(line)
        if not line:
            empty += 1
        elif label in labels:
            gaps[label] = empty
            empty = 0
    return gaps


def _label(line: str) -> str:
    separator = " = { " if line.endswith("}") else " = "
    return line.rpartition(separator)[0] or line
