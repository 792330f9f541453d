"""The bytes of a file, from the disk or from git's objects."""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from ratchets.errors import GitFailed, Unmeasurable
from ratchets.git.access import open_regular
from ratchets.git.calls import Call
from ratchets.git.repository import Repository
from ratchets.languages.source import MAX_BYTES, Source

MAX_ARTIFACT_BYTES = 256_000_000
STORED, CHECKED_OUT, EDITED, ARTIFACT = range(4)
"""Where a file's bytes are: only in git, in git and on the disk, changed on the disk, or only on the disk."""


class Blob(NamedTuple):
    path: str
    id: str
    where: int
    location: str = ""
    """Where an artifact is on the disk, links followed."""


def hash_files(repo: Repository, paths: Collection[str], *options: str) -> list[str]:
    """The ids that `git add` would give, line ends, encodings and filters applied."""
    if not paths:
        return []
    command = ("-c", "core.safecrlf=false", "hash-object", *options, "--stdin-paths")
    return repo.run(*command, feed="".join(f"{_quoted(path)}\n" for path in paths)).split()


def _quoted(path: str) -> str:
    """As git reads a path on a line of its input: a C string."""
    escaped = re.sub(r'[\\"\n\r]', lambda mark: f"\\{ord(mark[0]):03o}", path)
    return f'"{escaped}"'


class Objects:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._batch: Call | None = None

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

    def expect(self) -> Call:
        """The git process that supplies objects, started if it has not been."""
        self._batch = self._batch or self._repo.start("cat-file", "--batch")
        return self._batch

    def source(self, blob: Blob) -> Source:
        """Raises `Unmeasurable`."""
        on_disk = None if blob.where == STORED else self._source_on_disk(blob)
        return on_disk or self._from_git(blob)

    def _source_on_disk(self, blob: Blob) -> Source | None:
        """`None` where the disk does not have the blob's bytes, as behind a filter, and git does."""
        try:
            data, size = self._read(blob)
        except OSError as error:
            if blob.where == CHECKED_OUT:
                return None
            raise Unmeasurable(f"it cannot be read ({error.strerror}); fix that or exclude it") from error
        is_too_large_to_hash = blob.where == EDITED and size > len(data)
        if blob.where == ARTIFACT or is_too_large_to_hash or self._id(data) == blob.id:
            return Source(blob.path, data, size)
        with_lf = data.replace(b"\r\n", b"\n")
        if self._id(with_lf) == blob.id:
            return Source(blob.path, with_lf)
        if blob.where == EDITED and hash_files(self._repo, [blob.path], "-w") != [blob.id]:
            raise Unmeasurable("it changed while it was read; run the command again")
        return None

    def _id(self, data: bytes) -> str:
        import hashlib  # It loads OpenSSL, which a run that reads no file does not need.

        digest = hashlib.new(self._repo.hash_name, b"blob %d\0" % len(data), usedforsecurity=False)
        digest.update(data)
        return digest.hexdigest()

    def _read(self, blob: Blob) -> tuple[bytes, int]:
        """The file's bytes and its size. Of a file above the limit, only the start is read."""
        limit = MAX_ARTIFACT_BYTES if blob.where == ARTIFACT else MAX_BYTES
        file, size = open_regular(blob.location or f"{self._repo.root}/{blob.path}")
        with file:
            if size > limit:
                return file.read(MAX_BYTES), size
            data = file.readall()
        return data, len(data)

    def _from_git(self, blob: Blob) -> Source:
        process = self.expect().process
        requests, answers = process.stdin, process.stdout
        assert requests and answers
        os.write(requests.fileno(), f"{blob.id}\n".encode())
        header = answers.readline().split()
        if len(header) != 3:
            self.close()
            raise GitFailed(f"git cannot supply the object {blob.id}; in a partial clone, `git fetch --refetch`")
        size = int(header[2])
        data = answers.read(min(size, MAX_BYTES))
        if size > MAX_BYTES:
            self.close()
        elif answers.read(1) != b"\n":
            raise GitFailed(f"git stopped inside the object {blob.id}; check the repository with `git fsck`")
        return Source(blob.path, data, size)
