"""What every command starts from: the repository, the head, its packages and a scanner."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from ratchets import config, validation
from ratchets.config import Config
from ratchets.errors import RatchetError
from ratchets.folders import folders_holding
from ratchets.former_configs import FormerConfigs
from ratchets.git import base
from ratchets.git.checkout import Index, WorkTree
from ratchets.git.objects import Objects
from ratchets.git.repository import Repository, Watch
from ratchets.git.snapshots import Commit
from ratchets.measure.scanner import Progress, Scanner
from ratchets.packages import Configurations, Package
from ratchets.rules import Rule

_MANY_FILES = 5000


class Selection(NamedTuple):
    """What the user asked to have checked."""

    base: str | None = None
    merge_base: bool = True
    rules: Sequence[str] = ()
    paths: Sequence[str] = ()
    artifacts: bool = False
    base_artifacts: str | None = None

    def names(self, rule: Rule) -> bool:
        return not self.rules or rule.name in self.rules

    def runs(self, rule: Rule) -> bool:
        if self.rules:
            return rule.name in self.rules
        return self.artifacts or not rule.artifacts


class Workspace:
    def __init__(self, repo: Repository, watch: Watch | None, progress: Progress | None) -> None:
        """Without `watch`, the head is the index."""
        self.repo, self.staged = repo, watch is None
        self.objects = Objects(repo)
        self.head: Index = WorkTree(repo, self.objects, watch) if watch else Index(repo, self.objects)
        self.scanner = Scanner(repo, self.objects, progress)
        self._configurations = Configurations(self.head)
        self._commits: dict[str | None, Commit] = {}
        self._formers: dict[Commit, FormerConfigs] = {}
        self._packages: dict[str | None, Package] = {}

    @cached_property
    def config(self) -> Config:
        """The nearest at or above the current folder, or else the default rules."""
        nearest = self._configurations.nearest(self.repo.prefix)
        return nearest or config.defaults(self._configurations.governed_folders())

    @cached_property
    def top_package(self) -> Package:
        return Package(self.config, self.head, "")

    def packages(self) -> list[Package]:
        """That of `config`, and every one below the current folder."""
        return self._packages_where(lambda folder: True)

    def all_rules(self) -> list[Rule]:
        """Those of all `packages`."""
        return [rule for package in self.packages() for rule in package.config.rules.values()]

    def packages_affected_by(self, paths: Collection[str]) -> list[Package]:
        """As `packages`, without those to which a change of these files cannot matter."""
        touched = folders_holding(paths)
        return self._packages_where(
            lambda folder: folder in touched or (bool(paths) and self._configurations.looks_beyond(folder))
        )

    def _packages_where(self, is_wanted: Callable[[str], bool]) -> list[Package]:
        top = self.config if self.config.path else None
        packages = [self.top_package]
        for found in self._configurations.below(self.repo.prefix, top, is_wanted):
            packages.append(self._packages.setdefault(found.path, Package(found, self.head, found.folder)))
        return packages

    def commit(self, commit_id: str | None) -> Commit:
        if commit_id not in self._commits:
            self._commits[commit_id] = Commit(self.repo, self.objects, commit_id)
        return self._commits[commit_id]

    def expect_base(self, commit: Commit) -> None:
        """Git answers the first questions about a base while the head's configuration is loaded."""
        self.head.expect_changes(commit)
        if commit not in self._formers:
            commit.expect_policy(config.places(self.repo.prefix))

    def expect_whole_tree(self, rules: Iterable[Rule]) -> None:
        """In a large repository, the rules' caches are read while `git status` is still at work."""
        if self.head.tracked_count() >= _MANY_FILES:
            self.scanner.expect(rule.for_counts for rule in rules if rule.kind.reads_content)

    def formers(self, commit: Commit) -> FormerConfigs:
        if commit not in self._formers:
            self._formers[commit] = FormerConfigs(commit, self.head, self.config)
        return self._formers[commit]

    @cached_property
    def trunk(self) -> Commit | None:
        """The base that is found when none is named, if there is one."""
        try:
            return self.commit(self.find_base(Selection(base.AUTO)).commits[0])
        except RatchetError:
            return None

    def find_base(self, selection: Selection) -> base.Base:
        """A branch does not choose its own base: where it edits `base`, the list that it started from holds."""
        is_against_head = self.staged and selection.base is None
        if is_against_head or selection.base not in (None, base.AUTO):  # No configuration has a say.
            return base.find(self.repo, selection.base, (), self.staged, selection.merge_base)
        found = base.find(self.repo, selection.base, self.config.base, self.staged, selection.merge_base)
        former = self.formers(self.commit(found.commits[0])).of(self.config)
        if former is None or former.base == self.config.base:
            return found
        try:
            return base.find(self.repo, selection.base, former.base, self.staged, selection.merge_base)
        except RatchetError:
            return found  # The branch mends a list that no longer finds anything.


def refuse_unknown_rules(names: Sequence[str], configs: Sequence[Config]) -> None:
    known = {name for each in configs for name in each.rules}
    for name in names:
        if name in known:
            continue
        for each in configs:
            if name in each.table.get("rules", {}):
                raise RatchetError(f"the rule {name} is disabled in {each.path}; remove its `enabled = false`")
        raise RatchetError(f"there is no rule {name}; {validation.nearest(name, known)}")


class Chosen(NamedTuple):
    """A rule that the user asked for."""

    package: Package
    rule: Rule

    @property
    def label(self) -> str:
        return self.package.label(self.rule)


def chosen_rules(workspace: Workspace, selection: Selection) -> list[Chosen]:
    """The named rules of every package; with no names, all."""
    packages = workspace.packages()
    refuse_unknown_rules(selection.rules, [package.config for package in packages])
    rules = [Chosen(package, rule) for package in packages for rule in package.config.rules.values()]
    return [chosen for chosen in rules if selection.names(chosen.rule)]


@contextmanager
def opened(repo: Repository, watch: Watch | None, progress: Progress | None = None) -> Iterator[Workspace]:
    workspace = Workspace(repo, watch, progress)
    try:
        yield workspace
        workspace.scanner.save()
    finally:
        workspace.objects.close()
