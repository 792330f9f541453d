"""The files and folders that a user names on the command line."""

import os
from collections.abc import Callable, Collection, Sequence

from ratchets.errors import RatchetError
from ratchets.git.snapshots import Snapshot


def path_filter(head: Snapshot, arguments: Sequence[str], changed: Collection[str] = ()) -> Callable[[str], bool]:
    """Whether a path is one of those that the user named, or below one. A mistyped path must not pass."""
    repo = head.repo
    named = {repo.relative(argument): argument for argument in arguments}
    for path, argument in named.items():
        if not os.path.lexists(repo.on_disk(path)) and not _is_among(path, [*changed, *head.files]):
            raise RatchetError(f"{argument}: there is no such file or folder; check its spelling")
    folders = tuple(f"{path}/" if path else "" for path in named)
    return lambda path: path in named or path.startswith(folders)


def _is_among(path: str, files: Collection[str]) -> bool:
    """For a file or folder that is not on the disk: deleted, or left out of a sparse checkout."""
    return any(file == path or file.startswith(f"{path}/") for file in files)
