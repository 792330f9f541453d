"""coverage.py."""

from collections.abc import Iterable
from configparser import ConfigParser
from fnmatch import fnmatch
from functools import partial

from ratchets.tool_settings.files import Files
from ratchets.tool_settings.model import Configuration, Place, Scope, Setting, Tool, flag, minimum


class CoverageSettings(Configuration):
    def __init__(self, path: str, folder: str, parser: ConfigParser) -> None:
        super().__init__(path)
        self._parser = parser
        self._omitted = {
            Place(path, f"omit: {glob}", ("run", "omit"), glob): Scope(partial(fnmatch, pat=folder + glob), "")
            for glob in parser.get("run", "omit", fallback="").split()
        }
        self.scopes = list(self._omitted.values())

    def skips(self, path: str) -> Place | None:
        return next((place for place, scope in self._omitted.items() if scope.matches(path)), None)

    def settings(self, path: str) -> Iterable[Setting]:
        least = self._parser.getfloat("report", "fail_under", fallback=0)
        yield minimum("fail_under", least, Place(self.path, f"fail_under = {least:g}", ("report", "fail_under")))
        branch = self._parser.getboolean("run", "branch", fallback=False)
        yield flag("branch", branch, Place(self.path, f"branch = {branch}", ("run", "branch")))


class Coverage(Tool):
    name = "coverage"
    endings = (".py",)
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        path = folder + ".coveragerc"
        if not files.has(path):
            return None
        parser = ConfigParser(interpolation=None)
        parser.read_string(files.read(path, lambda source: source.text))
        return CoverageSettings(path, folder, parser)
