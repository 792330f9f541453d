"""The commands, their options and their help."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from ratchets import __version__

TYPE_CHECKING = False  # `typing` is slow to import, and `--help` does not need it.
if TYPE_CHECKING:
    from typing import Any

FORMATS = ("text", "concise", "json", "sarif", "gitlab", "markdown")

_OPTIONS: dict[str, dict[str, Any]] = {
    "paths": {"nargs": "*", "metavar": "PATH", "help": "only these files and folders"},
    "--base": {"metavar": "REF", "help": "compare with the merge base of REF and HEAD; `auto` searches for one"},
    "--no-merge-base": {"action": "store_true", "help": "compare with the tip of the base"},
    "--staged": {"action": "store_true", "help": "judge the index; alone, against HEAD"},
    "--all": {"action": "store_true", "help": "every file against the committed baselines, with no base"},
    "--rule": {"action": "append", "default": [], "metavar": "NAME", "help": "only this rule; may be repeated"},
    "--artifacts": {"action": "store_true", "help": "also run the rules that read build output"},
    "--strict": {"action": "store_true", "help": "keep limits as errors on GitHub Actions"},
    "--dry-run": {"action": "store_true", "help": "say what would change, and write nothing"},
    "--reason": {"required": True, "metavar": "TEXT", "help": "why; it is kept in the baseline for reviewers"},
    "--pyproject": {"action": "store_true", "help": "write the configuration to pyproject.toml"},
    "--output": {"metavar": "FILE", "help": "write the --format document there, and print text as usual"},
    "--html": {"metavar": "FILE", "help": "also write a self-contained page with charts"},
    "--limit": {"type": int, "default": 1000, "metavar": "N", "help": "the newest N commits (default: 1000)"},
    "ref": {"nargs": "?", "metavar": "REF", "help": "a commit; by default the checkout"},
    "name": {"nargs": "?", "metavar": "RULE", "help": "a rule or a kind; by default all are listed"},
    "shell": {"choices": ("bash", "zsh", "fish", "tcsh"), "help": "the shell to write it for"},
}

# Each command: what it does, its options, its formats, and examples.
_COMMANDS: dict[str, tuple[str, str, tuple[str, ...], tuple[str, ...]]] = {
    "check": (
        "fail if this branch added debt",
        "paths --base --no-merge-base --staged --all --rule --artifacts --strict --output",
        FORMATS,
        ("--base origin/main", "--staged --base auto", "--all", "--format sarif --output ratchet.sarif"),
    ),
    "prune": (
        "bring the baselines down to what is measured",
        "--base --no-merge-base --staged --rule --artifacts --dry-run",
        (),
        ("", "--base origin/main --dry-run"),
    ),
    "init": ("write a configuration and the baselines that are missing", "--pyproject --rule --artifacts", (), ("",)),
    "accept": (
        "record growth, with a written reason",
        "paths --reason --base --no-merge-base --rule --artifacts",
        (),
        ('--reason "the vendor\'s client is untyped" --rule type-assertions src/billing',),
    ),
    "status": ("show the debt and the headroom now", "--rule --artifacts", ("text", "json"), ("", "--format json")),
    "history": (
        "show each rule's total over first-parent history",
        "ref --rule --limit --html",
        ("text", "json", "csv"),
        ("", "origin/main --html debt.html"),
    ),
    "report": ("print the complete inventory as JSON", "ref --rule --artifacts", (), ("", "v1.2.0")),
    "explain": ("say what a rule counts, why, and how to fix a finding", "name", (), ("", "type-assertions")),
    "completion": ("print a shell completion script", "shell", (), ("bash >> ~/.bash_completion",)),
}

_EPILOG = """examples:
  ratchet check --base origin/main   what did this branch add?
  ratchet init                       freeze today's debt
  ratchet prune                      record the debt that was paid

exit codes: 0 nothing blocks, 1 an error finding, 2 could not check"""


class _Help(RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100)  # Asking for the terminal's width imports `shutil` on every run.


def parser(only: str | None = None) -> ArgumentParser:
    """With `only`, the other commands are left out, which is quicker."""
    top = ArgumentParser(
        prog="ratchet",
        description="Keep the debt a repository has, and refuse any more.",
        epilog=_EPILOG,
        formatter_class=_Help,
    )
    top.add_argument("--version", action="version", version=f"ratchet {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", title="commands", required=True)
    for name, (purpose, options, formats, examples) in _COMMANDS.items():
        if only in (None, name):
            command = commands.add_parser(
                name,
                help=purpose,
                description=f"{purpose[0].upper()}{purpose[1:]}.",
                epilog="examples:" + "".join(f"\n  ratchet {name} {example}".rstrip() for example in examples),
                formatter_class=_Help,
            )
            for option in options.split():
                command.add_argument(option, **_OPTIONS[option])
            if formats:
                command.add_argument("--format", choices=formats, help="what to print (default: text)")
    return top


def parse(argv: list[str]) -> Namespace:
    top = parser(argv[0] if argv and argv[0] in _COMMANDS else None)
    if not argv:
        top.exit(2, top.format_help())
    args, rest = top.parse_known_args(argv)
    if rest and (not hasattr(args, "paths") or any(word.startswith("-") for word in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}; see `ratchet {args.command} --help`")
    if rest:
        args.paths += rest  # Paths on both sides of an option.
    if getattr(args, "all", False) and (args.base or args.no_merge_base):
        top.error("--all compares with the baselines and takes no base; drop one of the two")
    return args
