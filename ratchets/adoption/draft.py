"""The commented configuration that `init` writes."""

from collections.abc import Iterator
from typing import Any

from ratchets import validation
from ratchets.adoption.survey import Choices
from ratchets.findings import plural
from ratchets.kinds import find_kind
from ratchets.kinds.defaults import OF_NAMES, OFFERED, default_rules, prefix_hint
from ratchets.renderers.reference import toml
from ratchets.rules import OWN_FILE, PYPROJECT, TEST_FILES, with_defaults
from ratchets.storage import Edit
from ratchets.workspace import Workspace

_INTRODUCTION = """\
# Debt that is here may shrink and may not grow. `ratchet explain RULE` says what a rule counts.
# On GitHub Actions, ci = "warn" annotates and ci = "block" fails the job. Elsewhere both fail.
"""
_LISTED = 12


def configuration(workspace: Workspace, choices: Choices, in_pyproject: bool) -> Edit:
    if not in_pyproject:
        return Edit(choices.folder + OWN_FILE, None, _text(choices, "").encode(errors="replace"))
    path = choices.folder + PYPROJECT
    old = workspace.head.read(path)
    added = "[tool.ratchet]\n" + _text(choices, "tool.ratchet.")
    new = _appended(old or b"", added.encode(errors="replace"))
    validation.read_toml(path, new, "correct it, or run `ratchet init` without --pyproject")
    return Edit(path, old, new)


def _appended(old: bytes, added: bytes) -> bytes:
    """Every byte of the user's file stays as it is, and so does its kind of line end."""
    if old:
        gap = b"\n" if old.endswith(b"\n") else b"\n\n"
        added = gap + added
    if b"\r\n" in old:
        added = added.replace(b"\n", b"\r\n")
    return old + added


def explanation(choices: Choices) -> Iterator[str]:
    languages = ", ".join(f"{name} ({plural(count, 'file')})" for name, count in choices.languages.most_common())
    yield f"languages: {languages or 'no source file yet'}"
    yield f"line cap: {choices.cap}" + (f", as `max-lines` in {choices.cap_source}" if choices.cap_source else "")
    if choices.prefix:
        yield f"most environment variables start with {choices.prefix}; set `prefix` to count only those"
    yield from (f"left out {pattern}: {why}" for pattern, why in list(choices.excluded.items())[:_LISTED])
    if len(choices.excluded) > _LISTED:
        yield f"left out {len(choices.excluded) - _LISTED:,} more; see `exclude`"


def _text(choices: Choices, start: str) -> str:
    """`start` stands before the name of each table."""
    lines = [_INTRODUCTION]
    if choices.excluded:
        patterns = [f"  {toml(_storable(pattern))},  # {why}" for pattern, why in choices.excluded.items()]
        lines += ["exclude = [", *patterns, "]"]
    else:
        lines.append('# exclude = ["vendor/"]')
    for name, settings in default_rules(TEST_FILES, choices.cap).items():
        lines += ["", _summary(name), *_table(start, name, settings)]
        if name == OF_NAMES and choices.prefix:
            lines.append(f"# {prefix_hint(toml(choices.prefix))}")
    for name, settings in OFFERED.items():
        lines += ["", _summary(name), "# To use it, take the marks off these lines and run `ratchet init` again."]
        lines += [f"# {line}" for line in _table(start, name, settings)]
    return "\n".join(lines) + "\n"


def _summary(name: str) -> str:
    kind = find_kind(name)
    assert kind
    return f"# {kind.summary}"


def _table(start: str, name: str, settings: dict[str, Any]) -> list[str]:
    kind = find_kind(name)
    assert kind
    written = {"ci": with_defaults(kind, settings)["ci"], **settings}
    return [f"[{start}rules.{name}]", *(f"{key} = {toml(value)}" for key, value in written.items())]


def _storable(pattern: str) -> str:
    """TOML is UTF-8, so a wildcard stands for any other byte of a name."""
    return "".join("?" if "\ud800" <= character <= "\udfff" else character for character in pattern)
