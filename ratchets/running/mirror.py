"""Writes into the base's checkout, and turns the work tree's locations into those of the checkout."""

import os
import re
import shutil
import stat
from contextlib import suppress

from ratchets.running.branch import Branch
from ratchets.running.ignored import NODE_MODULES


class Mirror:
    """Links are made last, so that nothing is ever written through one."""

    def __init__(self, branch: Branch, root: str) -> None:
        self.branch, self.root = branch, root
        self.work_tree = branch.repo.boundary.root
        self.left_out: list[str] = []
        """Ignored folders that were too large to copy."""
        self._links: dict[str, str] = {}
        self._folders: set[str] = set()
        spellings = "|".join(map(re.escape, _spellings_of_root(self.work_tree, branch.repo.prefix)))
        self._in_work_tree = re.compile(rf"(?<![\w.~-])(?:{spellings})(?![\w.+@~-])(?P<rest>[\\/][^\s:;,'\"]*)?")

    def on_disk(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def translated(self, text: str) -> str:
        """Text, such as an argument or a `.pth` file, with the checkout wherever it names the work tree."""
        return self._in_work_tree.sub(self._translated_location, text)

    def _translated_location(self, match: re.Match[str]) -> str:
        if match["rest"] is None:
            return self.root
        path = match["rest"][1:].replace(os.sep, "/")
        if self._is_left_out(path):
            return match[0]
        head_path = self.branch.as_file_or_folder(path)
        place = self.branch.moves.sources.get(head_path, self.branch.place_at_base(head_path))
        return os.path.join(self.root, place if path.endswith("/") else place.removesuffix("/"))

    def translate_file(self, location: str) -> None:
        """The same, for a file of the checkout, if it is there."""
        if os.path.isfile(location):
            with open(location, "rb") as file:
                text = os.fsdecode(file.read())
            if self.translated(text) != text:
                self.write(location, os.fsencode(self.translated(text)))

    def write(self, location: str, data: bytes, is_executable: bool = False) -> None:
        self._make_room(location)
        with open(location, "wb") as file:
            file.write(data)
        if is_executable:
            os.chmod(location, 0o755)

    def copy(self, source: str, location: str) -> bool:
        """A file with its time of change, or a link. Says whether there was one that could be read."""
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            mode = os.lstat(source).st_mode
            if stat.S_ISLNK(mode):
                self.link(location, self.target_for(source))
                return True
            if stat.S_ISREG(mode):
                self._make_room(location)
                shutil.copy2(source, location)
                return True
        return False

    def target_for(self, source: str) -> str:
        """Where a link to `source` leads: to the base's own source, or else to the same place."""
        real = os.path.realpath(source)
        path = self.branch.repo.resolved(real)
        if path is None or self._is_left_out(path) or {NODE_MODULES, "site-packages"} & set(path.split("/")):
            return real
        return self.on_disk(self.branch.place_at_base(self.branch.as_file_or_folder(path)))

    def _is_left_out(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{folder}/") for folder in self.left_out)

    def link(self, location: str, target: str) -> None:
        self._links[location] = target

    def make_links(self) -> None:
        """A link gives way to a file or a folder of the same name, and to links below it."""
        for location in self._links:
            with suppress(FileExistsError, NotADirectoryError):
                self.make_folder(os.path.dirname(location))
        for location, target in self._links.items():
            if os.path.dirname(location) in self._folders:
                with suppress(FileExistsError):
                    os.symlink(target, location, target_is_directory=os.path.isdir(target))

    def make_folder(self, location: str) -> None:
        if location not in self._folders:
            os.makedirs(location, exist_ok=True)
            self._folders.add(location)

    def _make_room(self, location: str) -> None:
        self.make_folder(os.path.dirname(location))
        self.remove(location)  # An earlier copy may be read-only.

    def remove(self, location: str) -> None:
        self._links.pop(location, None)
        with suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(location)


def _spellings_of_root(real_root: str, prefix: str) -> list[str]:
    """The shell may have reached the work tree by a link."""
    shells_root = os.path.normpath(os.path.join(os.environ.get("PWD", real_root), *[os.pardir] * prefix.count("/")))
    if shells_root != real_root and os.path.realpath(shells_root) == real_root:
        return [real_root, shells_root]
    return [real_root]
