"""`ratchet explain`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from ratchets import config
from ratchets.errors import RatchetError
from ratchets.git.repository import Repository
from ratchets.kinds import find_kind, kind_names
from ratchets.renderers import reference, terminal
from ratchets.rules import Rule
from ratchets.validation import nearest
from ratchets.workspace import opened


def run(args: Namespace) -> int:
    current = _configuration()
    name = args.name
    if name is None:
        lines = list(_overview(current))
    else:
        rule = current.rules.get(name)
        kind_name = rule.kind_name if rule else current.table.get("rules", {}).get(name, {}).get("kind", name)
        kind = find_kind(kind_name)
        if kind is None:
            raise RatchetError(f"there is no rule or kind {name}; {nearest(name, {*current.rules, *kind_names()})}")
        lines = [f"# {name}", "", *(_effective(rule) if rule else ["No rule of this name runs here.", ""])]
        lines += [f"## The kind {kind_name}", "", *reference.describe(kind_name, kind)]
    lines = "\n".join(lines).split("\n")
    if terminal.is_coloured(sys.stdout):
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown("\n".join(map(terminal.inert, lines)), hyperlinks=False))
    else:
        terminal.say(*lines)
    return 0


def _configuration() -> config.Config:
    """Outside a repository there are still the kinds to explain."""
    try:
        repo = Repository()
    except RatchetError:
        return config.load(lambda path: None, "")
    with repo.watching(True) as watch, opened(repo, watch) as workspace:
        return workspace.config


def _overview(current: config.Config) -> Iterator[str]:
    yield from (f"# The rules of {current.path}" if current.path else "# The rules that run with no configuration", "")
    yield from (f"- `{name}`: {rule.kind.summary}" for name, rule in current.rules.items())
    yield from ("", "# Other kinds", "")
    used = {rule.kind_name for rule in current.rules.values()}
    yield from (
        f"- `{name}`: {kind.summary}" for name in kind_names() if name not in used and (kind := find_kind(name))
    )
    yield from ("", "`ratchet explain NAME` says more.")


def _effective(rule: Rule) -> Iterator[str]:
    shared = {key: value for key, value in rule.shared.settings.items() if value}
    own = {key: value for key, value in sorted(rule.settings.items()) if key != "attached"}
    yield from ("Its effective settings:", "", "```toml")
    yield from (f"{key} = {reference.toml(value)}" for key, value in shared.items())
    yield from (
        "",
        f"[rules.{rule.name}]",
        *(f"{key} = {reference.toml(value)}" for key, value in own.items()),
        "```",
        "",
    )
