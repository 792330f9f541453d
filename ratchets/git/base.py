"""Which commit the head is compared with."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ratchets.errors import RatchetError
from ratchets.git import events
from ratchets.git.repository import Repository

AUTO = "auto"
USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_NAME_ONE = "Fetch it, pass --base, set `base` in the configuration, or use `check --all`, which needs no base."
_DEEPEN = "Run `git fetch --unshallow`, or on GitHub Actions give actions/checkout `fetch-depth: 0`."


class Base(NamedTuple):
    commits: Sequence[str | None]
    """One, or several from which the head inherits alike. `None` is the empty tree."""
    label: str
    pushed: bool = False
    """It is `HEAD` itself on a push, where a comparison would be empty."""


def find(repo: Repository, ref: str | None, configured: Sequence[str], staged: bool, merge_base: bool) -> Base:
    head = repo.commit("HEAD")
    if head is None:
        return Base([None], "an empty repository")
    tips = [head, *_merging(repo)]
    if staged and ref is None:
        return Base(tips, "HEAD" if len(tips) == 1 else "both parents of the merge")
    search, event = _Search(repo, tips, merge_base), events.current(needed=ref in (None, AUTO))
    base: Base | None
    if ref is not None and ref != AUTO:
        base = (event and search.named_by(event, ref)) or search.ref(ref)
    else:
        base = (event and search.event(event, configured)) or search.default(configured)
        if base is None:
            tried = ", ".join(configured or USUAL_BASES)
            remedy = _DEEPEN if repo.shallow else _NAME_ONE
            raise RatchetError(f"no base was found: none of {tried} exists. {remedy}")
    if event and base.commits == [head]:
        if event.on_target:
            raise RatchetError(
                "this pull_request_target run has the target branch checked out, so there is nothing to compare; "
                "use the pull_request event, or check out the pull request"
            )
        return base._replace(pushed=event.kind == events.PUSH)
    return base


def _merging(repo: Repository) -> list[str]:
    """The commits of a pending merge. MERGE_HEAD is a file whatever the format of the refs.

    The `pre-merge-commit` hook runs before that file is written, and has them in the names of variables.
    """
    try:
        with open(os.path.join(repo.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
            commits = file.read().split()
    except FileNotFoundError:
        commits = [name.removeprefix("GITHEAD_").lower() for name in repo.env if name.startswith("GITHEAD_")]
    return [commit for commit in commits if commit.isalnum()]


class _Search:
    def __init__(self, repo: Repository, tips: list[str], merge_base: bool) -> None:
        self._repo, self._tips, self._merge_base = repo, tips, merge_base

    def ref(self, ref: str, label: str = "") -> Base:
        commit = self._repo.commit(ref)
        if commit:
            return self._fork(commit, label or ref)
        remote, _, branch = ref.removeprefix("refs/remotes/").partition("/")
        fetch = f"git fetch {remote} {branch}:refs/remotes/{remote}/{branch}" if branch else f"git fetch origin {ref}"
        remedy = f"This clone is shallow. {_DEEPEN} " if self._repo.shallow else ""
        raise RatchetError(f"the base {ref} is not in this repository. {remedy}Check its name, or run `{fetch}`.")

    def named_by(self, event: events.Event, ref: str) -> Base | None:
        """The event's base, where `ref` is only another name for its target branch."""
        spellings = [f"{start}{event.branch}" for start in ("", "origin/", "refs/heads/", "refs/remotes/origin/")]
        if event.kind == events.PULL_REQUEST and ref and ref in (*spellings, event.base):
            return self._test_merge(event)
        return self.event(event, ()) if event.kind == events.QUEUE and event.branch and ref in spellings else None

    def event(self, event: events.Event, configured: Sequence[str]) -> Base | None:
        if event.kind == events.PULL_REQUEST:
            target = f"origin/{event.branch}"
            fetched = (ref for ref in (target, event.branch, event.base) if self._repo.commit(ref))
            return self._test_merge(event) or self.ref(next(fetched, target), target)
        if event.kind != events.PUSH:
            return self.ref(event.base, f"the base of the {event.kind}") if event.base else None
        # Against its own last push, a branch would inherit its own growth, and answer for what it merged from main.
        trunk = event.branch and self._nearest(configured or [f"origin/{event.branch}"])
        if trunk and trunk.commits != self._tips[:1]:
            return trunk
        return self.ref(event.base, "the commit before the push") if self._repo.commit(event.base) else None

    def default(self, configured: Sequence[str]) -> Base | None:
        if configured:
            return self._nearest(configured)
        return next((self.ref(ref) for ref in USUAL_BASES if self._repo.commit(ref)), None)

    def _test_merge(self, event: events.Event) -> Base | None:
        """Its first parent, since the event's own base can be older."""
        head = self._tips[0]
        header = self._repo.run("cat-file", "commit", head).partition("\n\n")[0]
        parents = [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]
        if len(parents) != 2 or head == event.head or not (head == event.test_merge or parents[1] == event.head):
            return None
        if not self._repo.commit(parents[0]):
            raise RatchetError(
                "this clone is too shallow to hold the base of the pull request. Give actions/checkout "
                f"`fetch-depth: 2`, or run `git fetch --depth=1 origin {parents[0]}`."
            )
        return Base(parents[:1], event.branch or "the target branch")

    def _nearest(self, patterns: Sequence[str]) -> Base | None:
        """Only refs count, and the checked-out branch last, or a branch could name itself as its base."""
        listing = self._repo.run("for-each-ref", "--format=%(HEAD)%(refname) %(refname:lstrip=2)").splitlines()
        matching = [
            (line[0] == "*" and short not in USUAL_BASES, short, full)
            for line in listing
            for full, short in [line[1:].split(" ")]
            if any(fnmatchcase(name, pattern) for name in (full, short) for pattern in patterns)
        ]
        own = {short for is_own, short, _ in matching if is_own}
        found = {short: commit for _, short, full in matching if (commit := self._repo.commit(full))}
        if own == found.keys():
            return (self.default(()) or self.ref(own.pop())) if own else None
        found = {short: commit for short, commit in found.items() if short not in own}

        def distance(ref: str) -> int:
            return int(self._repo.run("rev-list", "--count", *self._tips, f"^{found[ref]}", "--"))

        nearest = min(found, key=distance)
        return self._fork(found[nearest], nearest)

    def _fork(self, commit: str, label: str) -> Base:
        if not self._merge_base:
            return Base([commit], label)
        forks = self._repo.ask("merge-base", "--all", commit, *self._tips)
        if self._repo.shallow and (not forks or self._is_cut(commit, forks)):
            raise RatchetError(f"this clone is shallow and lacks the merge base of {label} and HEAD. {_DEEPEN}")
        if not forks:
            raise RatchetError(f"{label} and HEAD share no history; name another base, or pass --no-merge-base")
        return Base(forks, label)

    def _is_cut(self, commit: str, forks: list[str]) -> bool:
        """Whether history is cut off after the merge base that git found, so that a later one may be hidden."""
        if commit in forks or self._tips[0] in forks:
            return False
        ends = self._repo.ask("rev-list", "--timestamp", "--max-parents=0", commit, *self._tips, "--not", *forks, "--")
        forked = self._repo.ask("rev-list", "--timestamp", "--max-count=1", *forks, "--")[0]
        return any(int(time) >= int(forked) for time in ends[::2])
