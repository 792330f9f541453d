"""Temporary folders outside the work tree. Those that a killed run left are removed by a later one."""

import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from ratchets.errors import RatchetError
from ratchets.git.repository import Repository

_PREFIX = "ratchet-run-"
_LOCK, _CONTENT = "lock", "base"
"""A run makes the second only while it holds the first."""


@contextmanager
def scratch_folder(repo: Repository) -> Iterator[str]:
    parent = os.path.realpath(tempfile.gettempdir())
    if f"{parent}{os.sep}".startswith(os.path.join(os.path.realpath(repo.root), "")):
        raise RatchetError(f"the temporary folder {parent} is inside the work tree; set TMPDIR to one outside it")
    _remove_leftovers(parent)
    folder = tempfile.mkdtemp(prefix=_PREFIX, dir=parent)
    try:
        with FileLock(os.path.join(folder, _LOCK)):
            os.mkdir(os.path.join(folder, _CONTENT))
            yield os.path.join(folder, _CONTENT)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_leftovers(parent: str) -> None:
    """The system drops the lock of a run that dies."""
    for folder in glob.glob(os.path.join(glob.escape(parent), f"{_PREFIX}*")):
        with suppress(OSError, Timeout):
            if _is_own(folder) and os.path.isdir(os.path.join(folder, _CONTENT)):
                with FileLock(os.path.join(folder, _LOCK), timeout=0):
                    shutil.rmtree(folder, ignore_errors=True)


def _is_own(folder: str) -> bool:
    """Everyone may write to the temporary folder."""
    is_another_users = hasattr(os, "getuid") and os.lstat(folder).st_uid != os.getuid()
    return not is_another_users and not os.path.islink(folder)
