"""The checkout, and the questions that git answers about it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from ratchets.errors import RatchetError
from ratchets.git import calls, discovery
from ratchets.git.access import Boundary
from ratchets.git.calls import Call

_LISTING = ("ls-files", "-v", "--stage", "-z", "--")
_STATUS = ("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")


def _commit_question(ref: str) -> tuple[str, ...]:
    if ref.startswith("-") or "\0" in ref:
        raise RatchetError(f"{ref!r} is not a ref; name a branch, a tag or a commit")
    return "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"


class Watch:
    """The slowest things that are asked of git about the work tree, under way."""

    def __init__(self, repo: "Repository", with_ignored: bool) -> None:
        """`with_ignored` has the status name what matches an ignore pattern too, which costs git next to nothing."""
        self.with_ignored = with_ignored
        options = (*_STATUS, "--ignored=matching") if with_ignored else _STATUS
        self.status = repo.start(*options)
        self.listing = None if repo.is_sparse else repo.start_listing()

    def stop(self) -> None:
        self.status.stop()
        if self.listing:
            self.listing.stop()


class Repository:
    def __init__(self, cwd: str = ".") -> None:
        self.cwd = os.path.realpath(cwd)
        if not os.path.isdir(self.cwd):
            raise RatchetError(f"{cwd} is not a folder; name one inside a git repository")
        self.env = calls.environment(discovery.likely_root(self.cwd))
        """The variables for git, and for no other program."""
        facts = discovery.discover(self.cwd, self.env)
        self.root = facts.root
        self.prefix = facts.prefix
        """The path of `cwd` from the root: `""` or `"a/b/"`."""
        self.head = facts.head
        """The commit that is checked out. `None` before the first one."""
        self.git_dir = facts.git_dir
        self.common_dir = facts.common_dir
        self.shallow = facts.shallow
        self.hash_name = facts.hash_name
        self.id_length = 64 if self.hash_name == "sha256" else 40
        self.is_sparse = os.path.exists(os.path.join(self.git_dir, "info", "sparse-checkout"))
        self.boundary = Boundary(self.root, [self.git_dir, self.common_dir])
        """Says which paths may be read and written."""
        if self.boundary.is_in_git_folder(self.prefix):
            raise RatchetError(f"{self.cwd} is in a git folder. Run ratchet inside the work tree of a git repository.")
        self._anchor_variables()
        self._early: dict[tuple[str, ...], Call] = {}

    def _anchor_variables(self) -> None:
        """Later calls start at the root, and must find the same repository and index from there."""
        if "GIT_DIR" in self.env or not discovery.has_git_folder(self.root):
            self.env |= {"GIT_DIR": self.git_dir, "GIT_WORK_TREE": self.root}
        if index := self.env.get("GIT_INDEX_FILE"):
            self.env["GIT_INDEX_FILE"] = os.path.join(self.root, index)
            if not os.path.exists(self.env["GIT_INDEX_FILE"]) and self.head:
                raise RatchetError(f"GIT_INDEX_FILE names {index}, which does not exist; unset it")

    def start(self, *args: str, verbose: bool = False) -> Call:
        return self._early.pop(args, None) or Call(args, self.root, self.env, verbose)

    def start_early(self, *args: str, verbose: bool = False) -> None:
        """Set git to work on a question that will be asked soon. `start` then gives that call."""
        self._early[args] = self.start(*args, verbose=verbose)

    def start_listing(self, *paths: str) -> Call:
        return self.start(*_LISTING, *paths, verbose=True)

    @contextmanager
    def watching(self, work_tree: bool, with_ignored: bool = False) -> Iterator[Watch | None]:
        """Set git to work on the work tree, or else on the index, before anything else."""
        watch = Watch(self, with_ignored) if work_tree else None
        if not work_tree:
            self.start_early(*_LISTING, verbose=True)
        try:
            yield watch
        finally:
            if watch:
                watch.stop()
            for call in self._early.values():
                call.stop()

    def run(self, *args: str, feed: str = "") -> str:
        return self.start(*args).output(feed)

    def ask(self, *args: str) -> list[str]:
        """The words that a command prints; none where it fails."""
        return self.start(*args).output(may_fail=True).split()

    def commit(self, ref: str) -> str | None:
        """The id of the commit that a ref names, if it is here."""
        found = self.ask(*_commit_question(ref))
        return found[0] if found and found[0].isalnum() else None

    def expect_ref(self, ref: str) -> None:
        self.start_early(*_commit_question(ref))

    def on_disk(self, path: str) -> str:
        return os.path.join(self.root, path)

    def resolved(self, location: str) -> str | None:
        """The path from the root at which a location ends up, links followed. `None` where that may not be read."""
        return self.boundary.resolved(location)

    def relative(self, argument: str) -> str:
        """The path from the root for one that the user typed; `""` for the root itself."""
        folder, name = os.path.split(os.path.normpath(os.path.join(self.cwd, argument)))
        real = os.path.realpath(os.path.join(folder, name))
        full = real if os.path.isdir(real) else os.path.join(os.path.realpath(folder), name)
        path = os.path.relpath(full, self.root).replace(os.sep, "/")
        if path == ".." or path.startswith("../"):
            raise RatchetError(f"{argument} is outside the repository; name a path below {self.root}")
        return "" if path == "." else path

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other runs from writing. The system drops the lock when a process dies."""
        from filelock import FileLock

        with FileLock(os.path.join(self.git_dir, "ratchet.lock")):
            yield
