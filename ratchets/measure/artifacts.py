"""Build output and reports on disk, whether git ignores them or not."""

import os
import re
from collections.abc import Collection, Iterator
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
            matches = Patterns([pattern], rule.shared.folder)
            paths = list(filter(matches, self._walk(rule.shared.folder, pattern)))
            paths = paths if rule.kind.reports else rule.select(paths)
            if not any(os.path.getsize(self.repo.on_disk(path)) for path in paths):
                state = "is empty" if paths else "is missing"
                raise MissingArtifact(f"{rule.name}: the artifact {pattern} {state}; run the step that writes it first")
            found.update(filter(wanted, paths))
        self.found = sorted(found)
        self._own = found

    def _walk(self, folder: str, pattern: str) -> Iterator[str]:
        anchored = "/" in pattern.rstrip("/")
        fixed = re.split(r"[*?\[\\]", pattern.removeprefix("./").lstrip("/"))[0] if anchored else ""
        start = folder + fixed[: fixed.rfind("/") + 1]
        root = os.path.join(os.path.realpath(self.repo.root), "")
        for top, folders, names in os.walk(self.repo.on_disk(start)):
            folders[:] = [name for name in folders if name not in _INSTALLED or name in pattern.split("/")]
            inside = os.path.relpath(top, self.repo.root).replace(os.sep, "/")
            for name in names:
                real = os.path.realpath(os.path.join(top, name))
                if real.startswith(root) and os.path.isfile(real):
                    yield name if inside == "." else f"{inside}/{name}"

    @cached_property
    def files(self) -> dict[str, str]:
        return self._head.files | dict.fromkeys(self.found, UNHASHED)

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        others = self._head.ids([path for path in paths if path not in self._own])
        return others | {path: UNHASHED for path in paths if path in self._own}

    def blob(self, path: str, blob_id: str) -> Blob:
        return Blob(path, blob_id, ARTIFACT) if path in self._own else self._head.blob(path, blob_id)
