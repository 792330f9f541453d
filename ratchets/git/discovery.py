"""Finds the repository that a folder belongs to."""

import os

from ratchets.errors import GitFailed, RatchetError
from ratchets.git.access import folders_upwards
from ratchets.git.calls import Call

_QUESTIONS = (
    "--is-shallow-repository",
    "--show-object-format",
    "--absolute-git-dir",
    "--git-common-dir",
    "--show-toplevel",
    "--show-prefix",
)
_HEAD_IF_ANY = ("--revs-only", "HEAD^{commit}")


class Facts:
    """What git says about the repository of the folder `cwd`, when it is asked in `start`, at or above that folder."""

    def __init__(self, cwd: str, start: str, env: dict[str, str]) -> None:
        answers = Call(("rev-parse", *_QUESTIONS, *_HEAD_IF_ANY), start, env).output().removesuffix("\n")
        shallow, self.hash_name, self.git_dir, common, self.root, rest = answers.split("\n", len(_QUESTIONS) - 1)
        self.prefix, self.head = _prefix_and_head(rest)
        self.shallow = shallow == "true"
        self.common_dir = os.path.normpath(os.path.join(start, common))
        if start != cwd:
            self.prefix += os.path.relpath(cwd, start).replace(os.sep, "/") + "/"


def _prefix_and_head(lines: str) -> tuple[str, str | None]:
    """The prefix is empty or ends with a slash, and may hold line breaks. Before the first commit, nothing follows."""
    if not lines or lines.endswith("/"):
        return lines, None
    prefix, _, head = lines.rpartition("\n")
    return prefix, head


def has_git_folder(folder: str) -> bool:
    """Whether `.git` is here, as a folder or as a file that names one. No commit can hold that name."""
    location = os.path.join(folder, ".git")
    return os.path.isfile(location) or os.path.lexists(os.path.join(location, "HEAD"))


def likely_root(cwd: str) -> str:
    """The top of the work tree, as far as it can be told before git runs."""
    return next(filter(has_git_folder, folders_upwards(cwd)), cwd)


def discover(cwd: str, env: dict[str, str]) -> Facts:
    try:
        if "GIT_DIR" in env:
            return _named_by_variable(cwd, env)
        return _search(cwd, env)
    except GitFailed as error:
        if "safe.directory" in str(error):  # Git's own message has the remedy.
            raise
        raise RatchetError(f"{error}\nRun ratchet inside the work tree of a git repository.") from error


def _search(cwd: str, env: dict[str, str]) -> Facts:
    """Git searches upwards, and takes a folder with `HEAD`, `objects/` and `refs/` for a repository.

    A branch can commit those, with a `config` that names a program to run. Git before 2.38 has no setting against
    that, so the search starts above every folder that has a `HEAD`.
    """
    start = cwd
    for folder in folders_upwards(cwd):
        if has_git_folder(folder):
            break
        if os.path.lexists(os.path.join(folder, "HEAD")):
            start = os.path.dirname(folder)
    return Facts(cwd, start, env)


def _named_by_variable(cwd: str, env: dict[str, str]) -> Facts:
    named = Facts(cwd, cwd, env)
    if "GIT_WORK_TREE" in env:
        return named
    # A hook in a linked work tree has GIT_DIR alone, with which git takes any subfolder for the top.
    try:
        found = _search(cwd, {name: value for name, value in env.items() if name != "GIT_DIR"})
    except GitFailed:
        return named
    return found if os.path.samefile(found.git_dir, named.git_dir) else named
