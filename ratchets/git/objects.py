"""The bytes of a file, from the disk or from git's objects."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Collection
from io import FileIO
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import GitFailed, Unmeasurable
from ratchets.git.repository import Call, Repository
from ratchets.languages.source import MAX_BYTES, Source

if TYPE_CHECKING:
    from pygit2 import Odb

MAX_ARTIFACT_BYTES = 256_000_000
STORED, CHECKED_OUT, EDITED, ARTIFACT = range(4)
_WORTH_PYGIT2 = 500
"""Importing it takes as long as asking the `git` program for about this many blobs."""


class Blob(NamedTuple):
    path: str
    id: str
    where: int


def hash_files(repo: Repository, paths: Collection[str], *options: str) -> list[str]:
    """The ids that `git add` would give, line ends, encodings and filters applied."""
    quoted = ('"' + re.sub(r'[\\"\n\r]', lambda mark: f"\\{ord(mark[0]):03o}", path) + '"\n' for path in paths)
    command = ("-c", "core.safecrlf=false", "hash-object", *options, "--stdin-paths")
    return repo.run(*command, feed="".join(quoted)).split() if paths else []


class Objects:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._batch: Call | None = None
        self._database: Odb | None = None

    def close(self) -> None:
        if self._batch:
            self._batch.stop()
            self._batch = None

    def fetch(self, ids: Collection[str]) -> None:
        """In a partial clone, get what is missing in one round trip: packing fetches it first."""
        packs = os.path.join(self._repo.common_dir, "objects", "pack")
        if len(ids) > 1 and os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs)):
            packing = self._repo.start("pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0")
            packing.output("".join(f"{blob}\n" for blob in ids), may_fail=True)

    def expect(self, count: int) -> None:
        """Prepare to read this many stored blobs."""
        if count >= _WORTH_PYGIT2 and self._database is None and self._repo.hash_name == "sha1":
            from pygit2 import Odb

            # The object database alone opens whatever the repository's refs, index and owner are.
            self._database = Odb(os.path.join(self._repo.common_dir, "objects"))

    def source(self, blob: Blob) -> Source:
        """Raises `Unmeasurable`."""
        if blob.where != STORED:
            try:
                data, size = self._from_disk(blob)
            except OSError as error:
                if blob.where != CHECKED_OUT:
                    raise Unmeasurable(f"it cannot be read ({error.strerror}); fix that or exclude it") from error
            else:
                if blob.where == ARTIFACT or (size > len(data) and blob.where == EDITED) or self._id(data) == blob.id:
                    return Source(blob.path, data, size)
                if self._id(data := data.replace(b"\r\n", b"\n")) == blob.id:
                    return Source(blob.path, data)
                if blob.where == EDITED and hash_files(self._repo, [blob.path], "-w") != [blob.id]:
                    raise Unmeasurable("it changed while it was read; run the command again")
        return Source(blob.path, *self._stored(blob.id))

    def _id(self, data: bytes) -> str:
        digest = hashlib.new(self._repo.hash_name, b"blob %d\0" % len(data), usedforsecurity=False)
        digest.update(data)
        return digest.hexdigest()

    def _from_disk(self, blob: Blob) -> tuple[bytes, int]:
        limit = MAX_ARTIFACT_BYTES if blob.where == ARTIFACT else MAX_BYTES
        with FileIO(f"{self._repo.root}/{blob.path}") as file:
            size = os.fstat(file.fileno()).st_size
            data = file.readall() if size <= limit else file.read(MAX_BYTES)
        return data, len(data) if size <= limit else size

    def _stored(self, blob: str) -> tuple[bytes, int]:
        if self._database is not None:
            from pygit2 import GitError

            try:
                if self._database.read_header(blob)[1] <= MAX_BYTES:
                    data = self._database.read(blob)[1]
                    return data, len(data)
            except (KeyError, OSError, GitError):
                pass  # The `git` program fetches what a partial clone lacks.
        self._batch = self._batch or self._repo.start("cat-file", "--batch")
        requests, answers = self._batch.process.stdin, self._batch.process.stdout
        assert requests and answers
        os.write(requests.fileno(), f"{blob}\n".encode())
        header = answers.readline().split()
        if len(header) != 3:
            self.close()
            raise GitFailed(f"git cannot supply the object {blob}; in a partial clone, `git fetch --refetch`")
        size = int(header[2])
        data = answers.read(min(size, MAX_BYTES))
        if size > MAX_BYTES:
            self.close()
        elif answers.read(1) != b"\n":
            raise GitFailed(f"git stopped inside the object {blob}; check the repository with `git fsck`")
        return data, size
