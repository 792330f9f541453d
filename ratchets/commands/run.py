"""`ratchet run`."""

import os
import re
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from ratchets.check.tool_run import judge_reports
from ratchets.commands import selection_of
from ratchets.commands.output import refuse_bad_output, show_verdict
from ratchets.errors import RatchetError
from ratchets.findings import Verdict
from ratchets.renderers import terminal
from ratchets.running import judging, process
from ratchets.running.branch import Branch
from ratchets.sites import Site
from ratchets.workspace import Workspace

_LAUNCHER = re.compile(
    r"python[\d.]*|py|node|npx|npm|pnpm|pnpx|yarn|bun|bunx|uv|uvx|poetry|pdm|hatch|pipx|env|(?:ba|z)?sh"
)
_LAUNCHERS_WORDS = ("run", "exec", "dlx")
_KNOWN_TOOLS = ("mypy", "pyright", "basedpyright", "ruff", "pylint", "flake8", "tsc", "eslint", "oxlint")
_NAME = re.compile(r"\w[\w.:-]{0,39}")
_SECONDS_BEFORE_A_SPINNER, _SECONDS_BEFORE_A_LINE = 0.5, 5


def run(workspace: Workspace, args: Namespace) -> int:
    refuse_bad_output(workspace.repo, args.output)
    if any(os.path.basename(word) == "dmypy" for word in args.tool):
        raise RatchetError("dmypy would leave a daemon running in the base's temporary checkout; use mypy")
    name = tool_name(args.tool)
    base = workspace.find_base(selection_of(args))
    branch = Branch(workspace.commit(base.commits[0]), workspace.head)

    def judge(head_sites: list[Site], base_sites: list[Site]) -> Verdict:
        return judge_reports(workspace, base, name, head_sites, base_sites, args.strict)

    with process.signals_as_interrupts():
        verdict = judging.run(judging.Job(name, args.tool, branch, judge, _waiting))
    if base.pushed:
        verdict = verdict._replace(notes=[*verdict.notes, "The base is HEAD itself, so there is nothing to compare."])
    show_verdict(workspace.repo, verdict, args.format, args.output)
    return verdict.exit_code


def tool_name(command: Sequence[str]) -> str:
    """`mypy` for `uv run python -m mypy src`."""
    names = [os.path.basename(word).removesuffix(".exe") for word in command]
    if not _LAUNCHER.fullmatch(names[0]):
        return names[0]
    known = [name for name in names if name in _KNOWN_TOOLS]
    others = [
        name
        for name in names
        if _NAME.fullmatch(name) and not _LAUNCHER.fullmatch(name) and name not in _LAUNCHERS_WORDS
    ]
    return [*known, *others, names[0]][0]


@contextmanager
def _waiting(words: str) -> Iterator[None]:
    """If the block takes long, say what it does: with a spinner on a terminal, and otherwise in one line."""
    with ExitStack() as shown:
        if sys.stderr.isatty():
            timer = threading.Timer(_SECONDS_BEFORE_A_SPINNER, _start_spinner, [words, shown])
        else:
            timer = threading.Timer(_SECONDS_BEFORE_A_LINE, terminal.show, [[[(f"{words}...", "")]], sys.stderr])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _start_spinner(words: str, shown: ExitStack) -> None:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    spinner = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    spinner.add_task(terminal.inert(words), total=None)
    shown.enter_context(spinner)
