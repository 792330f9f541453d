"""Writes to the work tree: all or nothing, and never through a symlink."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ratchets.errors import RatchetError
from ratchets.git.repository import Repository


class Edit(NamedTuple):
    path: str
    old: bytes | None
    """What the file held when the run read it."""
    new: bytes


def refuse_links(repo: Repository, path: str) -> None:
    real = os.path.realpath(repo.on_disk(path))
    if os.path.normcase(real) != os.path.normcase(os.path.normpath(os.path.join(os.path.realpath(repo.root), path))):
        raise RatchetError(f"{path} is, or lies behind, a symlink; replace the link with a real folder or file")


def write(repo: Repository, edits: Sequence[Edit]) -> None:
    """Every file is complete on disk before the first one takes its place."""
    if not edits:
        return
    drafts = {edit: repo.on_disk(f"{edit.path}.ratchet-draft") for edit in edits}
    path = edits[0].path
    try:
        with repo.writing():
            try:
                for edit, draft in drafts.items():
                    refuse_links(repo, path := edit.path)
                    _refuse_lost_update(repo, edit)
                    _draft(draft, edit.new)
                for edit, draft in drafts.items():
                    os.replace(draft, repo.on_disk(path := edit.path))
            finally:
                for draft in drafts.values():
                    with suppress(OSError):
                        os.unlink(draft)
    except OSError as error:
        remedy = "make room or fix the permissions, and run the command again"
        raise RatchetError(f"{path} cannot be written ({error.strerror}) and is as it was; {remedy}") from error


def _refuse_lost_update(repo: Repository, edit: Edit) -> None:
    with suppress(FileNotFoundError), open(repo.on_disk(edit.path), "rb") as file:
        if file.read() not in (edit.old, edit.new):
            raise RatchetError(f"{edit.path} changed during this run, so nothing was written; run the command again")


def _draft(location: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(location), exist_ok=True)
    with suppress(FileNotFoundError):
        os.unlink(location)  # Left by a run that was killed.
    with open(location, "xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
