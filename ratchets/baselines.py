"""The format of a baseline."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchets import validation
from ratchets.errors import RatchetError
from ratchets.law.ledger import Baseline, Record
from ratchets.rules import Rule
from ratchets.sites import SCOPE, number

VERSION = 1
_HEADER = "# Written by ratchet. `ratchet prune` lowers entries, and only `ratchet accept --reason` adds debt.\n"
_RESTORE = "restore it from git, or delete it and run `ratchet init`"
_CONFLICT = rb"(?ms)^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}[^\n]*\n(.*?)^>{7}[^\n]*"


class Stored(NamedTuple):
    """A baseline, and the bytes that it was read from."""

    baseline: Baseline
    data: bytes | None = None
    path: str = ""


def is_conflicted(data: bytes | None) -> bool:
    return data is not None and any(marker in b"\n" + data for marker in (b"\n<<<<<<<", b"\n=======", b"\n>>>>>>>"))


def parse(rule: Rule, data: bytes, rebuild: bool = False, ancestor: Baseline | None = None) -> Baseline:
    """With `rebuild`, conflict markers give the higher entry of both sides, and each record that neither removed."""
    path, sign = rule.baseline_path, rule.sign
    if is_conflicted(data):
        sides = [re.sub(_CONFLICT, rb"\%d" % side, data) for side in (1, 2)]
        if not rebuild or any(map(is_conflicted, sides)):
            remedy = _RESTORE if rebuild else "run `ratchet prune` to rebuild it"
            raise RatchetError(f"{path} holds conflict markers; {remedy}")
        ours, theirs = (parse(rule, side) for side in sides)
        entries = dict(theirs.entries) | {c: max(n, theirs.entries.get(c, n)) for c, n in ours.entries.items()}
        removed = set(ancestor.records if ancestor else ()) - (set(ours.records) & set(theirs.records))
        records = (Counter(theirs.records) | Counter(ours.records)).elements()
        return Baseline(entries, [record for record in records if record not in removed])
    table = validation.read_toml(path, data, _RESTORE)
    if isinstance(version := table.get("version"), int) and version > VERSION:
        raise RatchetError(f"{path} has format version {version}, and this ratchet reads {VERSION}; upgrade ratchet")
    if problems := validation.mistakes(table, validation.schema("baseline")) or list(_unreal(rule, table)):
        raise RatchetError(
            "\n".join([*(f"{path}: {problem}" for problem in problems[:10]), f"To mend it, {_RESTORE}."])
        )
    entries = {(SCOPE, key): sign * count for part in ("names", "scope") for key, count in table.get(part, {}).items()}
    for file, counts in table.get("files", {}).items():
        place = _place(rule, file)
        for key, count in counts.items():
            entries[place, key] = sign * count
    accepted = [
        Record((_place(rule, r["path"]) if "path" in r else SCOPE, r["key"]), sign * r["count"], r["reason"])
        for r in table.get("accepted", ())
    ]
    return Baseline(entries, accepted)


def render(rule: Rule, baseline: Baseline) -> bytes:
    """One sorted line for each file or name, so that unrelated edits touch other lines."""
    from tomli_w import dumps

    places: dict[str, list[str]] = {}
    for (place, key), count in sorted(baseline.entries.items()):
        places.setdefault(place, []).append(dumps({key: number(rule.sign * count)}).rstrip("\n"))
    whole = places.pop(SCOPE, [])
    lines = [_HEADER + f"version = {VERSION}"]
    if whole or rule.is_pooled:
        lines += ["", "[names]" if rule.kind.distinct and not rule.is_bounded else "[scope]", *whole]
    if places or not rule.is_pooled:
        names = {place: dumps({_name(rule, place): 0}).removesuffix("0\n") for place in places}
        lines += ["", "[files]", *(f"{names[place]}{{ {', '.join(pairs)} }}" for place, pairs in places.items())]
    for (place, key), count, reason in baseline.records:
        record = {"path": _name(rule, place)} if place else {}
        fields = record | {"key": key, "count": number(rule.sign * count), "reason": reason}
        lines += ["", "[[accepted]]", dumps(fields).rstrip("\n")]
    return ("\n".join(lines) + "\n").encode(errors="replace")


def _unreal(rule: Rule, table: dict[str, Any]) -> Iterator[str]:
    """What the schema cannot rule out. TOML's `inf` and `nan` would allow anything, and only a figure has fractions."""
    records, is_figure = table.get("accepted", ()), bool(rule.artifacts or rule.is_bounded)
    for group in [*table.get("files", {}).values(), table.get("scope", {}), *({"count": r["count"]} for r in records)]:
        for key, count in group.items():
            if (count < 0 or type(count) is not int) and (count - count != 0 or not is_figure):
                yield f"{key}: {count} is not a count"
    for name in [*table.get("files", ()), *(record["path"] for record in records if "path" in record)]:
        if not name or "\0" in name or (name[0] == "/" and "%00" in name):
            yield f"{name!r} is not a path"


def _name(rule: Rule, path: str) -> str:
    """TOML is UTF-8, so any other name is percent-encoded, behind a slash with which no path starts."""
    name = path.removeprefix(rule.shared.folder)
    if not re.search("[\ud800-\udfff]", name):
        return name
    from urllib.parse import quote

    return "/" + quote(os.fsencode(name))


def _place(rule: Rule, name: str) -> str:
    if not name.startswith("/"):
        return rule.shared.folder + name
    from urllib.parse import unquote_to_bytes

    return rule.shared.folder + os.fsdecode(unquote_to_bytes(name[1:]))
