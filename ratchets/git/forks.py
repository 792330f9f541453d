"""Where the head forked from a ref, or from the nearest of several."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ratchets.errors import RatchetError
from ratchets.git.repository import Repository

USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
DEEPEN = "Run `git fetch --unshallow`, or on GitHub Actions give actions/checkout `fetch-depth: 0`."


class Base(NamedTuple):
    commits: Sequence[str | None]
    """One, or several from which the head inherits alike. `None` is the empty tree."""
    label: str
    pushed: bool = False
    """It is `HEAD` itself on a GitHub event, where a comparison would be empty."""


class _Ref(NamedTuple):
    name: str
    """Without `refs/heads/` or its like."""
    commit: str
    is_own: bool
    """It is the branch that is checked out, and no usual base."""


class Forks:
    def __init__(self, repo: Repository, tips: list[str], merge_base: bool) -> None:
        """`tips` are `HEAD` and the commits of a pending merge. Without `merge_base`, a ref's own tip is the base."""
        self._repo = repo
        self._tips = tips
        self._merge_base = merge_base

    def from_ref(self, ref: str, label: str = "") -> Base:
        commit = self._repo.commit(ref)
        if commit:
            return self._from_commit(commit, label or ref)
        remote, _, branch = ref.removeprefix("refs/remotes/").partition("/")
        fetch = f"git fetch {remote} {branch}:refs/remotes/{remote}/{branch}" if branch else f"git fetch origin {ref}"
        remedy = f"This clone is shallow. {DEEPEN} " if self._repo.shallow else ""
        raise RatchetError(f"the base {ref} is not in this repository. {remedy}Check its name, or run `{fetch}`.")

    def from_first(self, refs: Sequence[str], label: str = "") -> Base | None:
        """From the first of these refs that exists."""
        for ref in refs:
            if commit := self._repo.commit(ref):
                return self._from_commit(commit, label or ref)
        return None

    def from_nearest(self, patterns: Sequence[str]) -> Base | None:
        """Only refs count, and the checked-out branch last, or a branch could name itself as its base."""
        matching = self._matching(patterns)
        others = [ref for ref in matching if not ref.is_own]
        if others:
            nearest = min(others, key=self._distance)
            return self._from_commit(nearest.commit, nearest.name)
        if matching:
            return self.from_first(USUAL_BASES) or self.from_ref(matching[0].name)
        return None

    def _matching(self, patterns: Sequence[str]) -> list[_Ref]:
        found = []
        for line in self._repo.run("for-each-ref", "--format=%(HEAD)%(refname) %(refname:lstrip=2)").split("\n")[:-1]:
            is_checked_out = line.startswith("*")
            full, short = line[1:].split(" ")
            if any(fnmatchcase(full, pattern) or fnmatchcase(short, pattern) for pattern in patterns):
                commit = self._repo.commit(full)
                if commit:
                    found.append(_Ref(short, commit, is_checked_out and short not in USUAL_BASES))
        return found

    def _distance(self, ref: _Ref) -> int:
        """How many commits of the head the ref lacks."""
        return int(self._repo.run("rev-list", "--count", *self._tips, f"^{ref.commit}", "--"))

    def _from_commit(self, commit: str, label: str) -> Base:
        if not self._merge_base or commit in self._tips:
            return Base([commit], label)
        forks = self._repo.ask("merge-base", "--all", commit, *self._tips)
        if self._repo.shallow and (not forks or self._is_cut(commit, forks)):
            raise RatchetError(f"this clone is shallow and lacks the merge base of {label} and HEAD. {DEEPEN}")
        if not forks:
            raise RatchetError(f"{label} and HEAD share no history; name another base, or pass --no-merge-base")
        return Base(forks, label)

    def _is_cut(self, commit: str, forks: list[str]) -> bool:
        """Whether history is cut off after the merge base that git found, so that a later one may be hidden."""
        if commit in forks or self._tips[0] in forks:
            return False
        # Each line of these answers is a time and a commit.
        ends = self._repo.ask("rev-list", "--timestamp", "--max-parents=0", commit, *self._tips, "--not", *forks, "--")
        forked_at, _ = self._repo.ask("rev-list", "--timestamp", "--max-count=1", *forks, "--")
        return any(int(time) >= int(forked_at) for time in ends[::2])
