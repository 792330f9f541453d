"""Build output and reports on disk, whether git ignores them or not."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress

from ratchets.errors import RatchetError
from ratchets.git.access import Boundary
from ratchets.git.objects import ARTIFACT, Blob
from ratchets.git.repository import Repository
from ratchets.git.snapshots import UNHASHED, Snapshot
from ratchets.patterns import Patterns
from ratchets.rules import Rule

_INSTALLED = {"node_modules", ".venv", "venv"}
"""Entered only by a pattern that names them."""


class MissingArtifact(RatchetError):
    pass


class Artifacts(Snapshot):
    """A snapshot, with one rule's artifacts laid over it."""

    def __init__(self, snapshot: Snapshot, rule: Rule, folder: str | None = None) -> None:
        """The artifacts are in the work tree, or under a `folder` that the user typed, which stands for its root."""
        super().__init__(snapshot.repo, snapshot.objects)
        self._snapshot = snapshot
        self._rule = rule
        self._folder = folder
        if folder is None:
            self._boundary = self.repo.boundary
            self._id = UNHASHED
        else:
            self._boundary = _typed_folder(self.repo, folder)
            self._id = f"{UNHASHED}{self._boundary.root}/"  # Results are kept by id and path, and the paths are equal.
        self._locations: dict[str, str] = {}
        """Where each artifact is on the disk, links followed."""
        for pattern in rule.artifacts:
            if not pattern.startswith("!"):
                self._add(pattern)
        self.found = sorted(self._locations)

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        others = self._snapshot.ids([path for path in paths if path not in self._locations])
        return others | {path: self._id for path in paths if path in self._locations}

    def blob(self, path: str, blob_id: str) -> Blob:
        if path in self._locations:
            return Blob(path, blob_id, ARTIFACT, self._locations[path])
        return self._snapshot.blob(path, blob_id)

    def _list_files(self) -> dict[str, str]:
        return self._snapshot.files | dict.fromkeys(self.found, self._id)

    def _add(self, pattern: str) -> None:
        rule = self._rule
        if self._boundary.is_in_git_folder(pattern):
            raise RatchetError(
                f"{rule.name}: the artifact {pattern} is in a git folder, which is never read; remove it"
            )
        search = _Search(self._boundary, rule.shared.folder, pattern)
        matched = dict(search.files())
        chosen = list(matched) if rule.kind.reports else rule.select(list(matched))
        needed = chosen if rule.kind.reads_content else list(matched)  # Where a file is a site, none is the goal.
        if not any(os.path.getsize(matched[path]) for path in needed):
            raise self._missing(pattern, search, bool(matched), [matched[path] for path in needed])
        is_wanted = Patterns(rule.artifacts, rule.shared.folder)  # A later `!pattern` takes files away.
        self._locations.update((path, matched[path]) for path in chosen if is_wanted(path))

    def _missing(self, pattern: str, search: "_Search", any_matched: bool, needed: list[str]) -> MissingArtifact:
        subject = f"{self._rule.name}: the artifact {pattern}"
        remedy = "run the step that writes it first"
        if self._folder is not None:
            subject += f" under {self._folder}"
            remedy = "put the base's artifacts there, at their paths from the repository's root"
        if search.refused and not any_matched:
            return MissingArtifact(f"{subject} is missing: {self._boundary.why_unreadable(search.refused[0])}")
        if not any_matched:
            state = "is missing"
        elif not needed:
            state = "holds no file that the rule reads"
        elif all(map(os.path.isfile, needed)):
            state = "is empty"
        else:
            state = "is a pipe, a socket or a device"
        return MissingArtifact(f"{subject} {state}; {remedy}")


def _typed_folder(repo: Repository, folder: str) -> Boundary:
    """The branch must have no say in what the base measured, by a link or by files that it commits there."""
    location = os.path.join(repo.cwd, folder)
    repo.boundary.refuse_redirection(location)
    if not os.path.isdir(location):
        raise MissingArtifact(f"{folder} is not a folder; put the base's artifacts there first")
    inside = repo.resolved(location)
    if inside is not None and repo.run("ls-files", "-z", "--", inside or "."):
        raise RatchetError(
            f"{folder} holds files that git tracks, so a branch could forge the base's artifacts; "
            "use a folder outside the repository"
        )
    return Boundary(location, [repo.git_dir, repo.common_dir])


class _Search:
    """Walks the disk for one pattern, which starts at `folder`."""

    def __init__(self, boundary: Boundary, folder: str, pattern: str) -> None:
        self._boundary = boundary
        self._folder = folder
        self._pattern = pattern
        self._matches = Patterns([pattern], folder)
        self.refused: list[str] = []
        """The paths that were passed over because they may not be read."""

    def files(self) -> Iterator[tuple[str, str]]:
        """The path and the location of each file that matches."""
        pending = [self._folder]
        while pending:
            inside = pending.pop()
            for entry in self._entries(inside):
                path = inside + entry.name
                if os.path.isdir(entry):
                    if self._enters(entry, path):
                        pending.append(f"{path}/")
                elif self._matches(path):
                    location = self._location(path)
                    if location and os.path.exists(location):
                        yield path, location

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        location = self._location(folder.removesuffix("/"))
        if location:
            with suppress(PermissionError, FileNotFoundError, NotADirectoryError), os.scandir(location) as entries:
                return list(entries)
        return []

    def _enters(self, entry: os.DirEntry[str], path: str) -> bool:
        if self._boundary.is_in_git_folder(path):
            return False
        if entry.name in _INSTALLED and entry.name not in self._pattern.split("/"):
            return False
        # Links can form a loop, so one is followed only where the pattern spells out its path.
        is_spelled_out = f"{self._pattern.lstrip('/')}/".startswith(f"{path.removeprefix(self._folder)}/")
        if entry.is_symlink() and not is_spelled_out:
            return False
        return self._matches.reaches(path)

    def _location(self, path: str) -> str | None:
        target = self._boundary.resolved(self._boundary.location(path))
        if target is None:
            self.refused.append(path)
            return None
        return self._boundary.location(target)
