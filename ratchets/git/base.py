"""Which commit the head is compared with."""

import os
from collections.abc import Sequence
from contextlib import suppress

from ratchets.errors import RatchetError
from ratchets.git import events
from ratchets.git.events import Event
from ratchets.git.forks import DEEPEN, USUAL_BASES, Base, Forks
from ratchets.git.repository import Repository

__all__ = ["AUTO", "Base", "find"]

AUTO = "auto"
_NAME_ONE = "Fetch it, pass --base, set `base` in the configuration, or use `check --all`, which needs no base."


def find(repo: Repository, ref: str | None, configured: Sequence[str], staged: bool, merge_base: bool) -> Base:
    """`ref` is the value of `--base`, and `configured` the configuration's `base`."""
    head = repo.head
    if head is None:
        return Base([None], "an empty repository")
    tips = [head, *_merging(repo)]
    if staged and ref is None:
        return Base(tips, "HEAD" if len(tips) == 1 else "both parents of the merge")
    search = _Search(repo, head, Forks(repo, tips, merge_base), configured)
    return search.base(None if ref == AUTO else ref)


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
    def __init__(self, repo: Repository, head: str, forks: Forks, configured: Sequence[str]) -> None:
        self._repo = repo
        self._head = head
        self._forks = forks
        self._configured = configured

    def base(self, ref: str | None) -> Base:
        event = events.current(needed=ref is None)
        if event is None:
            return self._trunk("") if ref is None else self._forks.from_ref(ref)
        base = self._of_event(event) if ref is None else self._named(event, ref)
        is_head = list(base.commits) == [self._head]
        if event.kind == events.PULL_REQUEST and event.on_default_branch and (is_head or not self._has(event)):
            raise RatchetError(
                "this pull_request_target run does not have the pull request checked out, so nothing of it would be "
                "read; use the pull_request event, or give actions/checkout "
                "`ref: ${{ github.event.pull_request.head.sha }}`"
            )
        return base._replace(pushed=is_head and event.kind != events.MERGE_REQUEST)

    def _named(self, event: Event, ref: str) -> Base:
        """Where `ref` is only another name for the event's target branch, the event knows the base better."""
        if event.kind == events.PULL_REQUEST and event.is_named_by(ref):
            return self._test_merge(event) or self._forks.from_ref(ref)
        if event.kind == events.QUEUE and event.base and event.is_named_by(ref):
            return self._of_event(event)
        return self._forks.from_ref(ref)

    def _of_event(self, event: Event) -> Base:
        if event.kind == events.PULL_REQUEST:
            return self._test_merge(event) or self._of_pull_request(event)
        if event.kind == events.PUSH:
            return self._of_push(event)
        if event.base:
            return self._forks.from_ref(event.base, f"the base of the {event.kind}")
        return self._trunk(event.default_branch)

    def _of_pull_request(self, event: Event) -> Base:
        target = f"origin/{event.target}"
        return self._forks.from_first([target, event.target, event.base], target) or self._forks.from_ref(target)

    def _of_push(self, event: Event) -> Base:
        # Against its own last push, a branch would inherit its own growth, and answer for what it merged from main.
        if event.default_branch and not event.on_default_branch:
            trunk = self._forks.from_nearest(self._configured or [f"origin/{event.default_branch}"])
            if trunk and list(trunk.commits) != [self._head]:
                return trunk
        with suppress(RatchetError):  # After a force push, that commit may be gone, or share no history with HEAD.
            return self._forks.from_ref(event.base, "the commit before the push")
        if event.on_default_branch:
            return Base([self._head], event.default_branch)
        return self._trunk(event.default_branch)

    def _trunk(self, default_branch: str) -> Base:
        """The nearest of the configured bases; else the default branch that an event names; else a usual one."""
        if self._configured:
            tried = self._configured
            found = self._forks.from_nearest(tried)
        else:
            tried = (f"origin/{default_branch}", default_branch) if default_branch else USUAL_BASES
            found = self._forks.from_first(tried)
        if found is None:
            remedy = DEEPEN if self._repo.shallow else _NAME_ONE
            raise RatchetError(f"no base was found: none of {', '.join(tried)} exists. {remedy}")
        return found

    def _test_merge(self, event: Event) -> Base | None:
        """If `HEAD` is GitHub's test merge, its first parent, since the event's own base can be older."""
        parents = self._parents()
        if len(parents) != 2 or self._head == event.head:
            return None
        is_named_by_event = self._head == event.commit and not event.on_default_branch
        if not is_named_by_event and parents[1] != event.head:
            return None
        if not self._repo.commit(parents[0]):
            raise RatchetError(
                "this clone is too shallow to hold the base of the pull request. Give actions/checkout "
                f"`fetch-depth: 2`, or run `git fetch --depth=1 origin {parents[0]}`."
            )
        return Base(parents[:1], event.target or "the target branch")

    def _has(self, pull_request: Event) -> bool:
        """Whether `HEAD` is the pull request: its tip, a merge of it, or a commit that was pushed to it since."""
        if pull_request.head in (self._head, *self._parents()[1:]):
            return True
        if self._head == pull_request.commit:
            return False
        tip = self._repo.commit(pull_request.head)
        return tip is not None and self._repo.ask("merge-base", tip, self._head) == [tip]

    def _parents(self) -> list[str]:
        """From the commit's own text, since a shallow clone hides them from other commands."""
        header, _, _ = self._repo.run("cat-file", "commit", self._head).partition("\n\n")
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]
