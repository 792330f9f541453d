"""`ratchet check`."""

import os
import sys
from argparse import Namespace

from ratchets.commands import selection_of, write_document
from ratchets.errors import RatchetError
from ratchets.findings import Verdict
from ratchets.git.events import on_github
from ratchets.judge.verdict import check
from ratchets.renderers import terminal, text
from ratchets.workspace import Workspace

_BY_ENDING = {".json": "json", ".sarif": "sarif", ".md": "markdown"}
_FOR_PEOPLE = {"text": text.full, "concise": text.concise}


def run(workspace: Workspace, args: Namespace) -> int:
    args.output = None if args.output == "-" else args.output
    if args.output and os.path.isdir(args.output):
        raise RatchetError(f"{args.output} is a folder; give --output a file")
    verdict = check(workspace, selection_of(args), args.all, args.strict)
    printed = "text" if args.output else args.format or "text"
    if args.output:
        write_document(
            args.output, _document(args.format or _BY_ENDING.get(os.path.splitext(args.output)[1], "text"), verdict)
        )
    if on_github():
        _tell_github(verdict, to_stdout=printed in _FOR_PEOPLE)
    if printed in _FOR_PEOPLE:
        terminal.show(_FOR_PEOPLE[printed](verdict))
    else:
        sys.stdout.write(_document(printed, verdict))
        if printed in ("sarif", "gitlab"):  # These have no place for notes.
            terminal.show([[(note, "")] for note in verdict.notes], sys.stderr)
    return verdict.exit_code


def _document(name: str, verdict: Verdict) -> str:
    if name in _FOR_PEOPLE:
        return terminal.plain(_FOR_PEOPLE[name](verdict))
    if name == "markdown":
        from ratchets.renderers import markdown

        return markdown.render(verdict)
    from ratchets.renderers import documents

    return {"json": documents.as_json, "sarif": documents.as_sarif, "gitlab": documents.as_gitlab}[name](verdict)


def _tell_github(verdict: Verdict, to_stdout: bool) -> None:
    """The runner reads workflow commands on both streams, so a document keeps standard output to itself."""
    from ratchets.renderers import github, markdown

    (sys.stdout if to_stdout else sys.stderr).write(github.annotations(verdict))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        used = os.path.getsize(summary) if os.path.isfile(summary) else 0
        try:
            write_document(summary, markdown.render(verdict, markdown.SUMMARY_BYTES - used), "a")
        except RatchetError as error:  # The verdict stands without its summary.
            terminal.show([[(f"No job summary: {error}", "")]], sys.stderr)
