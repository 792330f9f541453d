"""Starts the `git` program, in a way that leaves a checkout no say in what runs."""

import os
import subprocess
import sys
from io import FileIO

from ratchets.errors import GitFailed, RatchetError

# No index refresh behind the user's back, no magic in paths, and messages that can be recognised.
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}
_CLASHING = ("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_FLUSH")
# Committed files are never a repository, and hooks, which `core.hooksPath` often finds in the checkout, never run.
_SETTINGS = ("-c", "safe.bareRepository=explicit", "-c", f"core.hooksPath={os.devnull}")
_PROGRAM = "git.exe" if os.name == "nt" else "git"


def environment(checkout: str) -> dict[str, str]:
    """The variables for git, with a PATH on which no file of the folder `checkout` hides an installed program.

    A relative entry would mean a folder of the checkout, so it is dropped. An entry inside the checkout goes last.
    """
    inside = os.path.join(checkout, "")

    def is_inside(folder: str) -> bool:
        spellings = (folder, os.path.realpath(folder))
        return any(os.path.join(spelling, "").startswith(inside) for spelling in spellings)

    folders = sorted(filter(os.path.isabs, os.get_exec_path()), key=is_inside)
    inherited = {name: value for name, value in os.environ.items() if name not in _CLASHING}
    return inherited | _VARIABLES | {"PATH": os.pathsep.join(folders)}


def _program(env: dict[str, str]) -> str:
    """Git's full path. Given only its name, Windows would look in the current folder first."""
    for folder in filter(None, os.get_exec_path(env)):
        location = os.path.join(folder, _PROGRAM)
        if os.access(location, os.X_OK) and os.path.isfile(location):
            return location
    raise RatchetError("cannot run git; install it and put its folder's full path on the PATH")


def _can_spool() -> bool:
    if not hasattr(os, "memfd_create"):
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_FSIZE)[0] == resource.RLIM_INFINITY


def _taken_from(spool: FileIO) -> str:
    """Its text, which closes it. Mapping it spares a copy of what may be megabytes."""
    from mmap import mmap

    with spool:
        if not spool.seek(0, os.SEEK_END):
            return ""
        with mmap(spool.fileno(), 0) as data:
            return str(data, sys.getfilesystemencoding(), sys.getfilesystemencodeerrors())


class Call:
    """A git command that runs while the caller does something else."""

    def __init__(self, args: tuple[str, ...], cwd: str, env: dict[str, str], verbose: bool = False) -> None:
        """A `verbose` command writes to memory where the system allows, since a full pipe would make it wait."""
        command = [_program(env), *_SETTINGS, *args]
        self._args = args
        self.complaints = ""
        """What it wrote to standard error."""
        self._spool = FileIO(os.memfd_create("git"), "r+") if verbose and _can_spool() else None
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=cwd, env=env, stdin=pipe, stdout=self._spool or pipe, stderr=pipe)

    def output(self, feed: str = "", may_fail: bool = False) -> str:
        """Wait for it. With `may_fail`, a failure gives no output."""
        out, err = self.process.communicate(os.fsencode(feed))
        text = _taken_from(self._spool) if self._spool else os.fsdecode(out)
        self.complaints = os.fsdecode(err).strip()
        if self.process.returncode == 0:
            return text
        if may_fail:
            return ""
        name = next(arg for arg in self._args if not arg.startswith("-") and "=" not in arg)
        raise GitFailed(f"git {name} failed: {self.complaints or 'it was killed'}")

    def stop(self) -> None:
        if self.process.returncode is None:
            with self.process:  # Closes its pipes and waits for it.
                self.process.kill()
        if self._spool:
            self._spool.close()
