"""The commented configuration that `init` writes."""

from collections.abc import Iterator

from ratchets import config, validation
from ratchets.adoption.survey import Choices
from ratchets.findings import plural
from ratchets.kinds import find_kind
from ratchets.renderers.reference import toml
from ratchets.rules import Shared, with_defaults
from ratchets.storage import Edit
from ratchets.workspace import Workspace

_INTRODUCTION = """\
# Debt that is here may shrink and may not grow. `ratchet explain RULE` says what a rule counts.
# On GitHub Actions, ci = "warn" annotates and ci = "block" fails the job. Elsewhere both fail.
"""
_LISTED = 12


def configuration(workspace: Workspace, choices: Choices, in_pyproject: bool) -> Edit:
    if not in_pyproject:
        return Edit(choices.folder + config.OWN_FILE, None, _text(choices, "").encode(errors="replace"))
    # Appending leaves every byte of the user's file as it is.
    path = choices.folder + config.PYPROJECT
    old = workspace.head.read(path)
    added = _text(choices, "tool.ratchet").encode(errors="replace")
    added = b"\n" * (0 if not old else 1 if old.endswith(b"\n") else 2) + added
    new = (old or b"") + (added.replace(b"\n", b"\r\n") if b"\r\n" in (old or b"") else added)
    validation.read_toml(path, new, "correct it, or run `ratchet init` without --pyproject")
    return Edit(path, old, new)


def explanation(choices: Choices) -> Iterator[str]:
    languages = ", ".join(f"{name} ({plural(count, 'file')})" for name, count in choices.languages.most_common())
    yield f"languages: {languages or 'no source file yet'}"
    yield f"line cap: {choices.cap}" + (f", as `max-lines` in {choices.cap_source}" if choices.cap_source else "")
    if choices.prefix:
        yield f"most environment variables start with {choices.prefix}; set `prefix` to count only those"
    yield from (f"left out {pattern}: {why}" for pattern, why in list(choices.excluded.items())[:_LISTED])
    if len(choices.excluded) > _LISTED:
        yield f"left out {len(choices.excluded) - _LISTED:,} more; see `exclude`"


def _text(choices: Choices, table: str) -> str:
    lines = [f"[{table}]"] * bool(table) + [_INTRODUCTION]
    patterns = [f"  {toml(_storable(pattern))},  # {why}" for pattern, why in choices.excluded.items()]
    lines += ["exclude = [", *patterns, "]"] if patterns else ['# exclude = ["vendor/"]']
    for name, settings in config.starter_rules(Shared(None, {}), choices.cap).items():
        kind = find_kind(name)
        assert kind
        lines += ["", f"# {kind.summary}", f"[{table}.rules.{name}]".replace("[.", "[")]
        written = {"ci": with_defaults(kind, settings)["ci"], **settings}
        lines += [f"{key} = {toml(value)}" for key, value in written.items()]
        if kind.distinct and choices.prefix:
            lines.append(f"# prefix = {toml(choices.prefix)}  # Count only these names, wherever they are spelled.")
    return "\n".join(lines) + "\n"


def _storable(pattern: str) -> str:
    """TOML is UTF-8, so a wildcard stands for any other byte of a name."""
    return "".join("?" if "\ud800" <= character <= "\udfff" else character for character in pattern)
