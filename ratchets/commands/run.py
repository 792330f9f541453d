"""`ratchet run`."""

import os
import re
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from ratchets.commands import selection_of
from ratchets.commands.output import refuse_bad_output, show_verdict
from ratchets.errors import RatchetError
from ratchets.findings import Verdict
from ratchets.renderers import terminal
from ratchets.running import process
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
    with process.signals_as_interrupts():
        verdict = _verdict(workspace, args)
    show_verdict(workspace.repo, verdict, args.format, args.output)
    return verdict.exit_code


def _verdict(workspace: Workspace, args: Namespace) -> Verdict:
    name, started = tool_name(args.tool), time.time_ns()
    with _waiting(f"Running {name}"), process.started(args.tool, workspace.repo.cwd, process.variables()) as tool:
        # All that does not need the tool's output is done while it works, these imports too.
        from ratchets.checking.tool_run import judge_reports
        from ratchets.running import judging
        from ratchets.running.branch import Branch

        base = workspace.find_base(selection_of(args))
        branch = Branch(workspace.commit(base.commits[0]), workspace.head)
        judge = partial(judge_reports, workspace, base, name, strict=args.strict)
        job = judging.Job(name, args.tool, started, branch, judge)
        kept = judging.kept_report(job)
        output = tool.wait()
    head = judging.head_findings(job, output)
    verdict = judging.without_running_the_base(job, head, kept)
    if verdict is None:
        with _waiting(f"Running {name} on the base"):
            verdict = judging.against_the_base(job, head)
    if base.pushed:
        return verdict._replace(notes=[*verdict.notes, "The base is HEAD itself, so there is nothing to compare."])
    return verdict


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
