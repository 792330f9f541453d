"""Every write: files of the work tree, all or nothing, and documents that the user names. None follows a link."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ratchets.errors import RatchetError
from ratchets.folders import folder_of, upwards
from ratchets.git.checkout import read_from_disk
from ratchets.git.repository import Repository


class Edit(NamedTuple):
    path: str
    old: bytes | None
    """What the file held when the run read it."""
    new: bytes | None
    """`None` deletes the file, and each folder that this empties."""


def write(repo: Repository, edits: Sequence[Edit]) -> None:
    """Every file is complete on disk before the first one takes its place, and deletions come last."""
    if not edits:
        return
    drafts: list[str] = []
    edit = edits[0]
    try:
        with repo.writing():
            try:
                for edit in edits:
                    repo.boundary.refuse_write(edit.path)
                    _refuse_lost_update(repo, edit)
                    if edit.new is not None:
                        drafts.append(_draft_location(repo, edit))
                        _write_draft(drafts[-1], edit.new, original=repo.on_disk(edit.path))
                for edit in sorted(edits, key=_is_deletion):
                    _apply(repo, edit)
            finally:
                for draft in drafts:
                    with suppress(OSError):
                        os.unlink(draft)
    except OSError as error:
        remedy = "make room or fix the permissions, and run the command again"
        raise RatchetError(f"{edit.path} cannot be written ({error.strerror}) and is as it was; {remedy}") from error


def write_document(repo: Repository, location: str, text: str, mode: str = "w") -> None:
    """To a place that the user named, which may be outside the repository, or a stream such as `/dev/stdout`."""
    repo.boundary.refuse_redirection(location)
    if _is_standard_output(location):  # Opened again, a file behind it would be emptied and then written over.
        sys.stdout.write(text)
        return
    try:
        with open(location, mode, encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise RatchetError(f"{location} cannot be written ({error.strerror}); name another file") from error


def _is_standard_output(location: str) -> bool:
    try:
        details = os.stat(location)
        return stat.S_ISREG(details.st_mode) and os.path.samestat(details, os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def _is_deletion(edit: Edit) -> bool:
    return edit.new is None


def _refuse_lost_update(repo: Repository, edit: Edit) -> None:
    if read_from_disk(repo, edit.path) not in (None, edit.old, edit.new):
        raise RatchetError(f"{edit.path} changed during this run, so nothing was written; run the command again")


def _draft_location(repo: Repository, edit: Edit) -> str:
    return repo.on_disk(f"{edit.path}.ratchet-draft")


def _write_draft(location: str, data: bytes, original: str) -> None:
    """The draft gets the mode of the file that it will replace."""
    os.makedirs(os.path.dirname(location), exist_ok=True)
    with suppress(FileNotFoundError):
        os.unlink(location)  # Left by a run that was killed, or a link that a branch put there.
    with open(location, "xb") as file:
        with suppress(FileNotFoundError):
            os.chmod(location, stat.S_IMODE(os.stat(original).st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _apply(repo: Repository, edit: Edit) -> None:
    location = repo.on_disk(edit.path)
    if not _is_deletion(edit):
        os.replace(_draft_location(repo, edit), location)
        return
    with suppress(FileNotFoundError):
        os.unlink(location)
    with suppress(OSError):  # A folder that is not empty stays, and so do those above it.
        for folder in upwards(folder_of(edit.path)):
            if repo.prefix.startswith(folder):  # The user's shell is in it.
                break
            os.rmdir(repo.on_disk(folder))
