"""Scan results by blob id, settings and version, kept in the git directory. Losing them changes no result."""

import marshal
import os
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any
from zlib import adler32, crc32

from ratchets import __version__
from ratchets.rules import Rule

Entries = dict[Any, Any]

_UNUSED_SECONDS = 30 * 24 * 3600
_SPARE_ENTRIES = 20_000


def _stamp(location: str | None) -> tuple[int, int]:
    details = os.stat(location or sys.executable)
    return details.st_size, details.st_mtime_ns


def _own_files() -> list[str]:
    """An installer writes all files of a wheel anew, so one stands for them. In a checkout, any may be edited."""
    package = os.path.dirname(os.path.dirname(__file__))
    if os.path.isdir(os.path.join(package, "schemas")):  # Only a wheel has them inside the package.
        return [__file__]
    files = []
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = set(subfolders) - {"__pycache__"}
        files += [os.path.join(folder, name) for name in names if name.endswith(".py")]
    return sorted(files)


@cache
def _code_version() -> str:
    """The size and time of this package's files and of its parsers: package metadata is slow to read."""
    parsers = [spec.origin for spec in map(find_spec, ("ast_grep_py", "libcst")) if spec]
    return repr((__version__, __file__, sys.version, [_stamp(file) for file in (*_own_files(), *parsers)]))


class CacheFile:
    """One value of plain types, for an `identity` and this version of the code. The identity is written down too."""

    def __init__(self, git_dir: str, identity: str) -> None:
        self._folder = os.path.join(git_dir, "ratchet")
        self._identity = f"{_code_version()}{identity}".encode(errors="backslashreplace")
        """Two identities may get one name, so the file says whose it is."""
        name = f"{crc32(self._identity):08x}{adler32(self._identity):08x}"
        self._location = os.path.join(self._folder, name)

    def load(self) -> Any:
        """`None` where the file is missing or damaged."""
        with suppress(OSError, ValueError, EOFError), open(self._location, "rb") as file:
            checksum = file.read(4)
            data = file.read()
            if checksum == _checksum(data):
                identity, value = marshal.loads(data)
                return value if identity == self._identity else None
        return None

    def save(self, value: Any) -> None:
        """Does nothing where the file cannot be written."""
        data = marshal.dumps((self._identity, value))
        draft = f"{self._location}.{os.getpid()}"
        with suppress(OSError):
            os.makedirs(self._folder, exist_ok=True)
            try:
                with open(draft, "wb") as file:
                    file.write(_checksum(data) + data)
                os.replace(draft, self._location)
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(draft)  # It did not take its place.
            _remove_unused(self._folder)


def _checksum(data: bytes) -> bytes:
    return crc32(data).to_bytes(4)


@cache
def _remove_unused(folder: str) -> None:
    """The files of settings that are long out of use. Once is enough, however many rules save their results."""
    for entry in list(os.scandir(folder)):
        if entry.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            os.unlink(entry.path)


class Cache:
    """The scan results of one rule's settings."""

    def __init__(self, git_dir: str, rule: Rule) -> None:
        kind_version = _stamp(sys.modules[type(rule.kind).__module__].__file__)
        self._file = CacheFile(git_dir, f"{kind_version}{rule.signature}")
        self.entries: Entries = self._file.load() or {}

    def save(self, used: Entries) -> None:
        if used.keys() <= self.entries.keys():
            return
        is_crowded = len(self.entries) > 2 * len(used) + _SPARE_ENTRIES
        self._file.save(used if is_crowded else self.entries | used)
