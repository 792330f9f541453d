"""What every command starts from: the repository, the head, its configuration and a scanner."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

from ratchets import baselines, config, storage
from ratchets.baselines import Stored
from ratchets.config import Config
from ratchets.errors import GitFailed, RatchetError
from ratchets.folders import folder_of
from ratchets.git import base
from ratchets.git.checkout import Index, WorkTree, read_from_disk
from ratchets.git.objects import Objects
from ratchets.git.repository import Repository, Watch
from ratchets.git.snapshots import Commit, Snapshot
from ratchets.law.ledger import Baseline
from ratchets.measure.scanner import Progress, Scanner
from ratchets.rules import Rule


class Selection(NamedTuple):
    """What the user asked to have judged."""

    base: str | None = None
    merge_base: bool = True
    rules: Sequence[str] = ()
    paths: Sequence[str] = ()
    artifacts: bool = False

    def runs(self, rule: Rule) -> bool:
        return rule.name in self.rules if self.rules else self.artifacts or not rule.artifacts


class Workspace:
    def __init__(self, repo: Repository, watch: Watch | None, progress: Progress | None) -> None:
        """Without `watch`, the head is the index."""
        self.repo, self.staged = repo, watch is None
        self.objects = Objects(repo)
        self.head: Snapshot = WorkTree(repo, self.objects, watch) if watch else Index(repo, self.objects)
        self.scanner = Scanner(repo, self.objects, progress)
        self._commits: dict[str | None, Commit] = {}
        self._configs: dict[Commit, Config | RatchetError | None] = {}

    @cached_property
    def config(self) -> Config:
        if self.staged:
            self.head.list_policy(config.places(self.repo.prefix))
        return config.load(self.head.read, self.repo.prefix)

    def commit(self, commit_id: str | None) -> Commit:
        if commit_id not in self._commits:
            self._commits[commit_id] = Commit(self.repo, self.objects, commit_id)
        return self._commits[commit_id]

    def config_at(self, commit: Commit) -> Config | RatchetError | None:
        """The configuration that governed this folder in a commit, or why it does not load."""
        if commit not in self._configs:
            commit.list_policy(config.places(self.repo.prefix))
            try:
                located = config.locate(commit.read, self.repo.prefix)
                if not located or len(folder_of(located[0])) < len(self.config.shared.folder):
                    located = self._before_its_move(commit) or located
                unchanged = located == (self.config.path, self.config.table) and not self.config.has_attachments
                self._configs[commit] = self.config if unchanged else located and config.build(*located, commit.read)
            except GitFailed:
                raise
            except RatchetError as error:
                self._configs[commit] = error
        return self._configs[commit]

    def _before_its_move(self, commit: Commit) -> tuple[str, dict[str, Any]] | None:
        """The configuration of a package that the branch moved here: of the folder that had most of its files."""
        folder, changes = self.config.shared.folder, self.head.changes(commit)
        name = (self.config.path or "").removeprefix(folder)
        deleted = [path for path, (old, new) in changes.items() if old and not new]
        origins = [path.removesuffix(name) for path in deleted if name and f"/{path}".endswith(f"/{name}")]
        added = {path.removeprefix(folder) for path, (old, _) in changes.items() if path.startswith(folder) and not old}
        shares = Counter(o for o in origins for path in deleted if path.startswith(o) and path.removeprefix(o) in added)
        for origin, share in shares.most_common(1):
            if 2 * share > sum(path.startswith(folder) for path in self.head.files):
                return config.locate({origin + name: commit.read(origin + name)}.get, origin)
        return None

    def find_base(self, selection: Selection) -> base.Base:
        """A branch does not choose its own base: where it edits `base`, the list that it started from holds."""
        found = base.find(self.repo, selection.base, self.config.base, self.staged, selection.merge_base)
        former = self.config_at(self.commit(found.commits[0]))
        if isinstance(former, Config) and former.base != self.config.base:
            try:
                return base.find(self.repo, selection.base, former.base, self.staged, selection.merge_base)
            except RatchetError:
                return found  # The branch mends a list that no longer finds anything.
        return found

    def stored(self, rule: Rule, for_writing: bool = False, required: bool = True) -> Stored:
        """The head's baseline. One that will be rewritten is read from the disk, and may hold conflict markers."""
        path = rule.baseline_path
        if self.config.path is None:
            return Stored(Baseline())
        storage.refuse_links(self.repo, path)
        data = read_from_disk(self.repo, path) if for_writing else None
        data = self.head.read(path) if data is None else data
        if data is None and rule.keeps_baseline and required:
            remedy = "`git add` it, or run" if self.staged else "restore it from git, or run"
            raise RatchetError(f"{path} is missing; {remedy} `ratchet init` to write it")
        ancestor = self._before_conflict(rule) if for_writing and baselines.is_conflicted(data) else None
        return Stored(Baseline() if data is None else baselines.parse(rule, data, for_writing, ancestor), data, path)

    def _before_conflict(self, rule: Rule) -> Baseline | None:
        """The baseline that both sides of a merge or a rebase started from, while the index still has it."""
        text = self.repo.start("cat-file", "blob", f":1:{rule.baseline_path}").output(may_fail=True)
        with suppress(RatchetError):
            return baselines.parse(rule, os.fsencode(text))
        return None


@contextmanager
def opened(repo: Repository, watch: Watch | None, progress: Progress | None = None) -> Iterator[Workspace]:
    workspace = Workspace(repo, watch, progress)
    try:
        yield workspace
        workspace.scanner.save()
    finally:
        workspace.objects.close()
