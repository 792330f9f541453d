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
    "--base-artifacts": {"metavar": "DIR", "help": "as --artifacts, with the base's own artifacts under DIR"},
    "--strict": {"action": "store_true", "help": "keep limits as errors on GitHub Actions"},
    "--dry-run": {"action": "store_true", "help": "say what would change, and write nothing"},
    "--reason": {"required": True, "metavar": "TEXT", "help": "why; it is kept in baselines/accepted/ for reviewers"},
    "--pyproject": {"action": "store_true", "help": "write the configuration to pyproject.toml"},
    "--output": {"metavar": "FILE", "help": "write the --format document there, and print text as usual"},
    "--html": {"metavar": "FILE", "help": "also write a self-contained page with charts"},
    "--limit": {"type": int, "metavar": "N", "help": "the newest N commits (default: 1000, or all with --since)"},
    "--since": {"metavar": "DATE", "help": "only the commits from then on: 2026-01-31, or `3 months ago`"},
    "--by": {"choices": ("owner", "key", "folder"), "help": "each rule's debt by CODEOWNERS' owner, key or folder"},
    "--sites": {"action": "store_true", "help": "list the debt, one `path:line:col` to a line"},
    "tool": {"nargs": "*", "metavar": "-- COMMAND", "help": "the tool and its arguments"},
    "ref": {"nargs": "?", "metavar": "REF", "help": "a commit; by default the checkout"},
    "name": {"nargs": "?", "metavar": "RULE", "help": "a rule or a kind; by default all are listed"},
    "shell": {"choices": ("bash", "zsh", "fish", "tcsh"), "help": "the shell to write it for"},
}


class _Command:
    def __init__(self, purpose: str, options: str, examples: list[str], formats: tuple[str, ...] = ()) -> None:
        """`options` names keys of `_OPTIONS`, divided by spaces."""
        self.purpose, self.options, self.examples, self.formats = purpose, options.split(), examples, formats


_COMMANDS = {
    "check": _Command(
        "fail if this branch added debt",
        "paths --base --no-merge-base --staged --all --rule --artifacts --base-artifacts --strict --output",
        ["--base origin/main", "--staged --base auto", "--all", "--format sarif --output ratchet.sarif"],
        FORMATS,
    ),
    "run": _Command(
        "run a linter or type checker, and show only the findings that this branch added",
        "--base --no-merge-base --strict --output tool",
        ["--base origin/main -- mypy src", "-- npx tsc --noEmit"],
        FORMATS,
    ),
    "prune": _Command(
        "bring the baselines down to what is measured",
        "--base --no-merge-base --staged --rule --artifacts --base-artifacts --dry-run",
        ["", "--base origin/main --dry-run"],
    ),
    "init": _Command(
        "write a configuration and the baselines that are missing", "--pyproject --rule --artifacts", [""]
    ),
    "accept": _Command(
        "record growth, with a written reason",
        "paths --reason --base --no-merge-base --staged --rule --artifacts --base-artifacts",
        ['--reason "the vendor\'s client is untyped" --rule type-assertions src/billing'],
    ),
    "status": _Command(
        "show the debt and the headroom now",
        "paths --by --sites --rule --artifacts",
        ["", "--by owner", "--sites src/billing", "--format json"],
        ("text", "json"),
    ),
    "history": _Command(
        "show each rule's total over first-parent history",
        "ref --rule --since --limit --html",
        ["", "origin/main --since 2026-01-01 --html debt.html"],
        ("text", "json", "csv"),
    ),
    "report": _Command("print the complete inventory as JSON", "ref --rule --artifacts", ["", "v1.2.0"]),
    "explain": _Command("say what a rule counts, why, and how to fix a finding", "name", ["", "type-assertions"]),
    "completion": _Command("print a shell completion script", "shell", ["bash >> ~/.bash_completion"]),
}

_EPILOG = """examples:
  ratchet check --base origin/main   what did this branch add?
  ratchet run -- mypy src            which of a tool's findings are new?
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
    for name, command in _COMMANDS.items():
        if only in (None, name):
            examples = [f"  ratchet {name} {example}".rstrip() for example in command.examples]
            subparser = commands.add_parser(
                name,
                help=command.purpose,
                description=f"{command.purpose[0].upper()}{command.purpose[1:]}.",
                epilog="\n".join(["examples:", *examples]),
                formatter_class=_Help,
            )
            _add_options(subparser, command)
    return top


def _add_options(subparser: ArgumentParser, command: _Command) -> None:
    for option in command.options:
        subparser.add_argument(option, **_OPTIONS[option])
    if command.formats:
        subparser.add_argument("--format", choices=command.formats, help="what to print (default: text)")


def parse(argv: list[str]) -> Namespace:
    if not argv:
        top = parser()
        top.exit(2, top.format_help())
    top = parser(argv[0] if argv[0] in _COMMANDS else None)
    if argv[0] == "run":
        return _parse_run(top, argv)
    args, rest = top.parse_known_args(argv)
    if rest:
        _add_paths(top, args, rest)
    if getattr(args, "all", False) and (args.base or args.no_merge_base or args.base_artifacts):
        top.error("--all compares with the baselines and takes no base; drop one of the two")
    return args


def _add_paths(top: ArgumentParser, args: Namespace, rest: list[str]) -> None:
    """Paths may stand on both sides of an option."""
    if not hasattr(args, "paths") or any(word.startswith("-") for word in rest):
        top.error(f"unrecognized arguments: {' '.join(rest)}; see `ratchet {args.command} --help`")
    args.paths += rest


def _parse_run(top: ArgumentParser, argv: list[str]) -> Namespace:
    """All that follows the first `--` is the tool's, word for word."""
    end = argv.index("--") if "--" in argv else len(argv)
    args, rest = top.parse_known_args(argv[:end])
    tool = argv[end + 1 :]
    if args.tool or not tool:
        top.error("give the tool after `--`, as in `ratchet run --base origin/main -- mypy src`")
    if rest:
        top.error(f"unrecognized arguments: {' '.join(rest)}; see `ratchet run --help`")
    args.tool = tool
    return args
