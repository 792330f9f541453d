"""`eslint-suppressions.json`: by file and rule, how many findings ESLint lets pass."""

from collections.abc import Iterator
from typing import Any

from ratchets.folders import folder_of, upwards
from ratchets.tool_settings.files import Files, Unreadable, resolve, section
from ratchets.tool_settings.javascript.eslint.names import same_rule
from ratchets.tool_settings.model import Place, Role, Setting, exemption, unknown

NAME = "eslint-suppressions.json"
_PREFIX, _ANY_PREFIX = "suppressed ", "any suppressed "

ByFile = dict[str, list[Setting]]


def rule_of(setting: Setting) -> str | None:
    is_suppression = setting.role is Role.EXEMPTION and setting.name.startswith(_PREFIX)
    return setting.name.removeprefix(_PREFIX) if is_suppression else None


def rule_of_summary(setting: Setting) -> str | None:
    """Beside its count, each entry gives a setting that is the same for all files, and so makes one notice."""
    return setting.name.removeprefix(_ANY_PREFIX) if setting.name.startswith(_ANY_PREFIX) else None


def above(files: Files, folder: str) -> ByFile:
    """The entries for the files of a folder, from its own list and from those above it."""
    found: ByFile = {}
    for home in reversed(list(upwards(folder))):
        if not files.has(home + NAME):
            continue
        for written, rules in files.table(home + NAME).items():
            path = resolve(folder_of(home + NAME), written)
            if path and path.startswith(folder):
                found[path] = list(_entries(home + NAME, written, rules))
    return found


def _entries(path: str, file: str, rules: Any) -> Iterator[Setting]:
    if not isinstance(rules, dict):
        raise Unreadable(path, f"the entry for {file} is not a table of rules")
    counts: dict[str, int] = {}
    for rule, entry in rules.items():
        count = section(entry, "count")
        if not isinstance(count, int | float):
            raise Unreadable(path, f"{rule} has no count in the entry for {file}")
        name = same_rule(rule)
        counts[name] = counts.get(name, 0) + int(min(count, 1e9))
        yield exemption(_PREFIX + name, Place(path, f"{file}: {rule}", (file, rule, "count")), counts[name])
        yield unknown(_ANY_PREFIX + name, "", Place(path, f"{name} is suppressed, and a preset may have had it on"))
