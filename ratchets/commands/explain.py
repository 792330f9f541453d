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
    paragraphs = _overview(current) if args.name is None else _about(current, args.name)
    lines = "\n".join(paragraphs).split("\n")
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
        return config.defaults()
    with repo.watching(True) as watch, opened(repo, watch) as workspace:
        return workspace.config


def _overview(current: config.Config) -> Iterator[str]:
    yield f"# The rules of {current.path}" if current.path else "# The rules that run with no configuration"
    yield ""
    for name, rule in current.rules.items():
        yield f"- `{name}`: {rule.kind.summary}"
    yield from ("", "# Other kinds", "")
    used = {rule.kind_name for rule in current.rules.values()}
    for name in kind_names():
        kind = None if name in used else find_kind(name)
        if kind:
            yield f"- `{name}`: {kind.summary}"
    yield from ("", "`ratchet explain NAME` says more.")


def _about(current: config.Config, name: str) -> Iterator[str]:
    """`name` is that of a rule, which may be disabled, or of a kind."""
    rule = current.rules.get(name)
    written = current.table.get("rules", {}).get(name, {})
    kind_name = rule.kind_name if rule else written.get("kind", name)
    kind = find_kind(kind_name)
    if kind is None:
        raise RatchetError(f"there is no rule or kind {name}; {nearest(name, {*current.rules, *kind_names()})}")
    yield from (f"# {name}", "")
    if rule:
        yield from _effective(rule)
    else:
        yield "No rule of this name runs here."
    yield from ("", f"## The kind {kind_name}", "")
    yield from reference.describe(kind_name, kind)


def _effective(rule: Rule) -> Iterator[str]:
    yield from ("Its effective settings:", "", "```toml")
    for key, value in rule.shared.settings.items():
        if value:
            yield f"{key} = {reference.toml(value)}"
    yield from ("", f"[rules.{rule.name}]")
    for key, value in sorted(rule.settings.items()):
        if key != "attached":
            yield f"{key} = {reference.toml(value)}"
    yield "```"
