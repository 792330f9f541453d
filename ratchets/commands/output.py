"""Delivers a verdict as `--format` and `--output` ask, and to GitHub."""

import os
import sys

from ratchets.errors import RatchetError
from ratchets.findings import Verdict
from ratchets.git.events import on_github
from ratchets.git.repository import Repository
from ratchets.renderers import terminal, text

_STANDARD_OUTPUT = (None, "", "-")
_BY_ENDING = {".json": "json", ".sarif": "sarif", ".md": "markdown"}
_FOR_PEOPLE = {"text": text.full, "concise": text.concise}
_WITHOUT_NOTES = ("sarif", "gitlab")


def refuse_bad_output(repo: Repository, output: str | None) -> None:
    """Call it before the work, so that a mistake in `--output` costs no time."""
    if output is None or output in _STANDARD_OUTPUT:
        return
    repo.boundary.refuse_redirection(output)
    if os.path.isdir(output):
        raise RatchetError(f"{output} is a folder; give --output a file")


def show_verdict(repo: Repository, verdict: Verdict, form: str | None, output: str | None) -> None:
    """`form` and `output` are the values of `--format` and `--output`."""
    printed = form or "text"
    if output is not None and output not in _STANDARD_OUTPUT:
        from ratchets.storage import write_document

        _, ending = os.path.splitext(output)
        write_document(repo, output, _document(form or _BY_ENDING.get(ending, "text"), verdict))
        printed = "text"
    if on_github():
        _tell_github(repo, verdict, to_stdout=printed in _FOR_PEOPLE)
    if printed in _FOR_PEOPLE:
        terminal.show(_FOR_PEOPLE[printed](verdict))
    else:
        sys.stdout.write(_document(printed, verdict))
    if printed in _WITHOUT_NOTES:
        terminal.show([[(note, "")] for note in verdict.notes], sys.stderr)


def _document(form: str, verdict: Verdict) -> str:
    if form in _FOR_PEOPLE:
        return terminal.plain(_FOR_PEOPLE[form](verdict))
    if form == "markdown":
        from ratchets.renderers import markdown

        return markdown.render(verdict)
    from ratchets.renderers import documents

    renderers = {"json": documents.as_json, "sarif": documents.as_sarif, "gitlab": documents.as_gitlab}
    return renderers[form](verdict)


def _tell_github(repo: Repository, verdict: Verdict, to_stdout: bool) -> None:
    """The runner reads workflow commands on both streams, so a document keeps standard output to itself."""
    from ratchets.renderers import github, markdown
    from ratchets.storage import write_document

    stream = sys.stdout if to_stdout else sys.stderr
    stream.write(github.annotations(verdict))
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if not summary:
        return
    used = os.path.getsize(summary) if os.path.isfile(summary) else 0
    try:
        write_document(repo, summary, markdown.render(verdict, markdown.SUMMARY_BYTES - used), "a")
    except RatchetError as error:  # The verdict stands without its summary.
        terminal.show([[(f"No job summary: {error}", "")]], sys.stderr)
