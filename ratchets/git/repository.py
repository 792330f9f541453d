"""The checkout, and calls of the `git` program in it."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO

from ratchets.errors import GitFailed, RatchetError

# No index refresh behind the user's back, no magic in paths, and messages that can be recognised.
_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}
_CLASHING = ("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_FLUSH")
_FACTS = (
    "--is-shallow-repository",
    "--show-object-format",
    "--absolute-git-dir",
    "--git-common-dir",
    "--show-toplevel",
    "--show-prefix",
)


def _can_spool() -> bool:
    if not hasattr(os, "memfd_create"):
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_FSIZE)[0] == resource.RLIM_INFINITY


class Call:
    """A git command that runs while the caller does something else."""

    def __init__(self, args: tuple[str, ...], cwd: str, env: dict[str, str], verbose: bool = False) -> None:
        """A `verbose` command writes to memory where the system allows, since a full pipe would make it wait."""
        self._args, self.complaints = args, ""
        self._spool = FileIO(os.memfd_create("git"), "r+") if verbose and _can_spool() else None
        pipe = subprocess.PIPE
        try:
            self.process = subprocess.Popen(
                ["git", *args], cwd=cwd, env=env, stdin=pipe, stdout=self._spool or pipe, stderr=pipe
            )
        except FileNotFoundError as error:
            raise RatchetError(f"cannot run git ({error}); install it and put it on the PATH") from error

    def output(self, feed: str = "", may_fail: bool = False) -> str:
        """Wait for it. With `may_fail`, a failure gives no output."""
        out, err = self.process.communicate(os.fsencode(feed))
        if self._spool:
            with self._spool:
                self._spool.seek(0)
                out = self._spool.readall()
        self.complaints = os.fsdecode(err).strip()
        if self.process.returncode and not may_fail:
            name = next(arg for arg in self._args if not arg.startswith("-") and "=" not in arg)
            raise GitFailed(f"git {name} failed: {self.complaints or 'it was killed'}")
        return "" if self.process.returncode else os.fsdecode(out)

    def stop(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
            with self.process:
                pass
        if self._spool:
            self._spool.close()


Watch = tuple[Call, Call | None]
"""`git status`, and the listing of the index unless the checkout is sparse."""


class Repository:
    def __init__(self, cwd: str = ".") -> None:
        self.cwd = os.path.realpath(cwd)
        if not os.path.isdir(self.cwd):
            raise RatchetError(f"{cwd} is not a folder; name one inside a git repository")
        self.env = {name: value for name, value in os.environ.items() if name not in _CLASHING} | _SETTINGS
        try:
            facts = self._locate(self.env)
        except RatchetError as error:
            raise RatchetError(f"{error}\nRun ratchet inside the work tree of a git repository.") from error
        shallow, self.hash_name, self.git_dir, common, self.root, self.prefix = facts
        self.id_length = 64 if self.hash_name == "sha256" else 40
        self.shallow = shallow == "true"
        self.common_dir = os.path.normpath(os.path.join(self.cwd, common))
        self.is_sparse = os.path.exists(os.path.join(self.git_dir, "info", "sparse-checkout"))
        if "GIT_DIR" in self.env:
            self.env |= {"GIT_DIR": self.git_dir, "GIT_WORK_TREE": self.root}
        if index := self.env.get("GIT_INDEX_FILE"):
            self.env["GIT_INDEX_FILE"] = os.path.join(self.root, index)
            if not os.path.exists(self.env["GIT_INDEX_FILE"]) and self.commit("HEAD"):
                raise RatchetError(f"GIT_INDEX_FILE names {index}, which does not exist; unset it")

    def _locate(self, env: dict[str, str]) -> list[str]:
        facts = Call(("rev-parse", *_FACTS), self.cwd, env).output().removesuffix("\n").split("\n", len(_FACTS) - 1)
        if "GIT_DIR" in env and "GIT_WORK_TREE" not in env:
            # A hook in a linked work tree has GIT_DIR alone, with which git takes any subfolder for the top.
            try:
                found = self._locate({name: value for name, value in env.items() if name != "GIT_DIR"})
            except RatchetError:
                return facts
            return found if os.path.samefile(found[2], facts[2]) else facts
        return facts

    def start(self, *args: str, verbose: bool = False) -> Call:
        return Call(args, self.root, self.env, verbose)

    def start_listing(self, *paths: str) -> Call:
        return self.start("ls-files", "-v", "--stage", "-z", "--", *paths, verbose=True)

    @contextmanager
    def watching(self, work_tree: bool) -> Iterator[Watch | None]:
        """If the work tree matters, start the slowest things that are asked of git before anything else."""
        options = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
        watch = (
            (self.start("status", *options), None if self.is_sparse else self.start_listing()) if work_tree else None
        )
        try:
            yield watch
        finally:
            for call in filter(None, watch or ()):
                call.stop()

    def run(self, *args: str, feed: str = "") -> str:
        return self.start(*args).output(feed)

    def ask(self, *args: str) -> list[str]:
        """The words that a command prints; none where it fails."""
        return self.start(*args).output(may_fail=True).split()

    def commit(self, ref: str) -> str | None:
        """The id of the commit that a ref names, if it is here."""
        if ref.startswith("-") or "\0" in ref:
            raise RatchetError(f"{ref!r} is not a ref; name a branch, a tag or a commit")
        found = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return found[0] if found and found[0].isalnum() else None

    def on_disk(self, path: str) -> str:
        return os.path.join(self.root, path)

    def resolved(self, location: str) -> str | None:
        """The path from the root at which a location ends up, links followed. `None` outside the work tree."""
        root, real = os.path.join(os.path.realpath(self.root), ""), os.path.realpath(location)
        return real.removeprefix(root).replace(os.sep, "/") if real.startswith(root) else None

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
