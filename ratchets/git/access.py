"""Which paths may be read and written. A checkout may be a stranger's, and so may every link in it.

- A read stays inside the work tree, links followed, and enters no git folder.
- A write follows no link of the work tree.
- Only regular files are read, since a pipe or a device may never answer.
"""

import errno
import os
import re
import stat
from collections.abc import Iterable
from io import FileIO

from ratchets.errors import RatchetError

# Some file system takes each of these for `.git`: any letter case, the short name `git~1`, a tail of dots and spaces,
# and the name of a stream after a colon.
_GIT_FOLDER = re.compile(r"(?:^|/)(?:\.git|git~1)[. ]*(?:[:/]|\Z)", re.IGNORECASE)
_IGNORED_BY_HFS = dict.fromkeys([*range(0x200C, 0x2010), *range(0x202A, 0x202F), *range(0x206A, 0x2070), 0xFEFF])
_NO_WAIT_NO_LINK = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)
_MOST_LINKS = 64
"""No system follows more links in one path."""


class Boundary:
    """A folder whose content is not trusted. A path is from that folder, and a location is any place on the disk."""

    def __init__(self, root: str, git_folders: Iterable[str] = ()) -> None:
        """`git_folders` are the repository's own, which need not be called `.git`."""
        self.root = os.path.realpath(root)
        paths = [self._path_of(os.path.realpath(folder)) for folder in git_folders]
        self._git_folders = tuple(f"{path.lower()}/" for path in paths if path)

    def location(self, path: str) -> str:
        return os.path.join(self.root, path)

    def is_in_git_folder(self, path: str) -> bool:
        """Whether a path names a git folder or something in one, that of a nested repository too."""
        if not path.isascii():
            path = path.translate(_IGNORED_BY_HFS)
        return bool(_GIT_FOLDER.search(path)) or f"{path.lower()}/".startswith(self._git_folders)

    def resolved(self, location: str) -> str | None:
        """The path at which a location ends up, links followed. `None` where that may not be read."""
        path = self._path_of(os.path.realpath(location))
        if path is None or self.is_in_git_folder(path):
            return None
        return path

    def read(self, path: str, limit: int) -> tuple[bytes, int] | None:
        """A file's first `limit` bytes, and its size. `None` where there is nothing, or a folder."""
        if "\0" in path:
            return None
        target = self.resolved(self.location(path))
        if target is None:
            raise RatchetError(self.why_unreadable(path))
        location = self.location(target)
        if not os.path.exists(location) or os.path.isdir(location):
            return None
        try:
            file, size = open_regular(location)
            with file:
                return file.read(min(size, limit)), size
        except OSError as error:
            raise RatchetError(f"{path} cannot be read ({error.strerror}); make it a readable file") from error

    def why_unreadable(self, path: str) -> str:
        """The cause and the remedy for a path that `resolved` refuses."""
        if self._path_of(os.path.realpath(self.location(path))) is None:
            return f"{path} is a link that leaves the repository; put the file itself there"
        return f"{path} leads into a git folder, which is never read; use a file of the work tree"

    def refuse_write(self, path: str) -> None:
        """Raises unless ratchet may write a file of its own, such as a baseline, at this path."""
        location = os.path.normpath(self.location(path))
        if self._link_on_the_way(location):
            raise RatchetError(f"{path} is, or lies behind, a symlink; replace the link with a real folder or file")
        if self.resolved(location) is None:
            raise RatchetError(f"{path} is not in the work tree, so it is not written; use a path that is")

    def refuse_redirection(self, typed: str) -> None:
        """Raises if a link in this folder decides where a location that the user typed ends up."""
        link = self._link_on_the_way(os.path.join(os.getcwd(), typed))
        if link:
            raise RatchetError(
                f"{typed} goes through the symlink {link}, which a branch can point anywhere; "
                "remove the link, or name the real place"
            )

    def _path_of(self, real_location: str) -> str | None:
        if real_location == self.root:
            return ""
        start = os.path.join(self.root, "")
        if not real_location.startswith(start):
            return None
        return real_location.removeprefix(start).replace(os.sep, "/")

    def _link_on_the_way(self, location: str) -> str | None:
        """The first link inside this folder that the system would follow to reach an absolute location."""
        pending = [location]
        for _ in range(_MOST_LINKS):
            if not pending:
                break
            for step in reversed(folders_upwards(pending.pop())):
                if os.path.islink(step):
                    folder = os.path.realpath(os.path.dirname(step))
                    if self._holds(folder):
                        return os.path.join(folder, os.path.basename(step))
                    pending.append(os.path.join(folder, os.readlink(step)))
        if pending:
            raise RatchetError(f"{location} goes through too many symlinks; name the real place")
        return None

    def _holds(self, real_folder: str) -> bool:
        """By identity, since a file system may accept several spellings of one name."""
        return any(os.path.samefile(folder, self.root) for folder in folders_upwards(real_folder))


def folders_upwards(location: str) -> list[str]:
    """An absolute location, and then each folder above it."""
    found = [location]
    while os.path.dirname(found[-1]) != found[-1]:
        found.append(os.path.dirname(found[-1]))
    return found


def open_regular(location: str) -> tuple[FileIO, int]:
    """An open file and its size, for a location that is known to be inside the boundary. Raises `OSError`."""
    file = FileIO(location, opener=_open_at_once)
    details = os.fstat(file.fileno())
    if not stat.S_ISREG(details.st_mode):
        file.close()
        raise OSError(errno.EINVAL, "it is a pipe or a device", location)
    return file, details.st_size


def _open_at_once(location: str, flags: int) -> int:
    return os.open(location, flags | _NO_WAIT_NO_LINK)
