"""Build output and reports on disk, whether git ignores them or not."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from ratchets.errors import RatchetError
from ratchets.git.objects import ARTIFACT, Blob
from ratchets.git.snapshots import UNHASHED, Snapshot
from ratchets.patterns import Patterns
from ratchets.rules import Rule

_INSTALLED = {".git", "node_modules", ".venv", "venv"}
"""Entered only by a pattern that names them."""


class MissingArtifact(RatchetError):
    pass


class Artifacts(Snapshot):
    """The head, with one rule's artifacts laid over it."""

    def __init__(self, head: Snapshot, rule: Rule) -> None:
        super().__init__(head.repo, head.objects)
        self._head = head
        wanted = Patterns(rule.artifacts, rule.shared.folder)
        found: set[str] = set()
        for pattern in (pattern for pattern in rule.artifacts if not pattern.startswith("!")):
            paths = list(self._walk(rule.shared.folder, pattern))
            chosen = paths if rule.kind.reports else rule.select(paths)
            needed = chosen if rule.kind.reads_content else paths  # Where a file is a site, none is the goal.
            if not any(os.path.getsize(self.repo.on_disk(path)) for path in needed):
                state = "is empty" if needed else "holds no file that the rule reads" if paths else "is missing"
                raise MissingArtifact(f"{rule.name}: the artifact {pattern} {state}; run the step that writes it first")
            found.update(filter(wanted, chosen))
        self.found = sorted(found)
        self._own = found

    def _walk(self, folder: str, pattern: str) -> Iterator[str]:
        """The matching files, but for links that leave the repository."""
        matches = Patterns([pattern], folder)
        pending = [folder]
        while pending:
            inside = pending.pop()
            with suppress(PermissionError), os.scandir(self.repo.on_disk(inside)) as entries:
                for entry in entries:
                    path = inside + entry.name
                    if entry.is_file():
                        if matches(path) and self.repo.resolved(entry.path):
                            yield path
                    elif entry.is_dir(follow_symlinks=f"/{pattern}".startswith(f"/{path.removeprefix(folder)}/")):
                        is_closed = entry.name in _INSTALLED and entry.name not in pattern.split("/")
                        pending += [f"{path}/"] if matches.reaches(path) and not is_closed else []

    @cached_property
    def files(self) -> dict[str, str]:
        return self._head.files | dict.fromkeys(self.found, UNHASHED)

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        others = self._head.ids([path for path in paths if path not in self._own])
        return others | {path: UNHASHED for path in paths if path in self._own}

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, ARTIFACT) if path in self._own else self._head.blob(path, blob_id)
