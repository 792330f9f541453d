"""coverage.py, and what pytest-cov's arguments change in it."""

import re
from collections.abc import Hashable, Iterator

from ratchets.patterns import Patterns
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.model import Configuration, Place, Scope, Setting, Settings, Tool, exemption
from ratchets.tool_settings.python import PYPROJECT, globs
from ratchets.tool_settings.python.meanings import AtLeast, Lax, Meaning, Strict, interpret
from ratchets.tool_settings.python.options import LINES, Option, Options, entries_of, ini_sections, toml_section
from ratchets.tool_settings.python.pytest_options import PytestOptions, pytest_options

_MEANINGS: dict[str, Meaning] = {
    "fail_under": AtLeast(0),
    "branch": Strict(),
    "ignore_errors": Lax(),
    "include_namespace_packages": Strict(),
}
_SILENT = """
    *omit *include source* exclude_* partial_* command_line concurrency context* core cover_pylib data_file debug*
    disable_warnings dynamic_context parallel patch relative_files sigterm timid format precision show_missing skip_*
    sort
"""
_ARGUMENTS = {"--cov-fail-under": "fail_under", "--cov-branch": "branch"}
_SOURCES = ("source", "source_pkgs", "source_dirs")
_BY_DEFAULT = re.compile(
    r"\^?#?pragma:?no(?:cover|branch)\$?|\^?if(?:\(?t(?:yping)?\.\)?\??)?TYPE_CHECKING:?\$?|[\^:]?\.\.\.(?:\$|\(#\|\$\))?"
)
"""Spellings, without spaces and backslashes, of the lines that coverage leaves out by default."""


class CoverageSettings(Configuration):
    def __init__(self, path: str, folder: str, options: Options) -> None:
        super().__init__(path)
        self._folder, self._options = folder, options
        omitted = entries_of(options, "run.omit", "report.omit")
        self._omitted = {place: _glob(folder, pattern) for pattern, place in omitted.items()}
        self._limits: dict[Place, list[Scope]] = {}
        """Lists, of each of which a file must match one entry."""
        if sources := [options[name] for name in _SOURCES if name in options]:
            self._limits[sources[0].place] = [_source(folder, entry) for entry in entries_of(options, *_SOURCES)]
        for name in ("report.include",) if sources else ("run.include", "report.include"):
            if name in options:
                self._limits[options[name].place] = [_glob(folder, pattern) for pattern in options[name].items()]
        self.scopes = list(self._omitted.values())

    def skips(self, path: str) -> Place | None:
        for place, scopes in self._limits.items():
            if scopes and not globs.any_match(scopes, path):
                return place
        return globs.first_match(self._omitted, path)

    def is_sure_of(self, skipped_by: Place) -> bool:
        return bool(self._limits) or skipped_by.steps[-1] == "omit"

    def variant(self, path: str) -> Hashable:
        return None

    def settings(self, path: str) -> Iterator[Setting]:
        yield from interpret(self._options, _MEANINGS, _SILENT)
        yield from self._left_out("lines", "exclude_lines", "exclude_also")
        if "branch" in self._options and self._options["branch"].boolean:
            yield from self._left_out("branches", "partial_branches", "partial_also", "partial_branches_always")

    def _left_out(self, what: str, *names: str) -> Iterator[Setting]:
        for regex, place in entries_of(self._options, *names, separator=LINES).items():
            squeezed = re.sub(r"\\s[*+?]?|\\b|[\s\\]", "", regex)
            if not _BY_DEFAULT.fullmatch(squeezed):
                yield exemption(f"{what} like {squeezed}", place)

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A longer pattern leaves out less, and no branch is left out where none was measured."""
        if new.name.startswith("branches like ") and not (
            "branch" in self._options and self._options["branch"].boolean
        ):
            return new
        what, like, pattern = new.name.partition(" like ")
        own = [one.name.partition(like)[2] for one in self.settings(path) if like and one.name.startswith(what + like)]
        return new if "|" not in pattern and any(shorter in pattern for shorter in own) else None


def _glob(folder: str, pattern: str) -> Scope:
    """A `*` at either end crosses folders, and a pattern without a slash matches a name anywhere."""
    sample = globs.sample(folder, pattern.removeprefix("*/"))
    if "/" not in pattern:
        pattern = f"**/{pattern}"
    pattern = re.sub(r"^\*+/", "**/", re.sub(r"/\*+$", "/**", pattern))
    scope = globs.anchored("" if pattern.startswith("**/") else folder, pattern)
    if pattern.endswith("**"):
        return Scope(scope.matches, sample)
    # What matches only a folder does not match the files in it.
    name = Patterns([pattern.rpartition("/")[2] or "/.git"])
    return Scope(lambda path: scope.matches(path) and name(path.rpartition("/")[2]), sample)


def _source(folder: str, entry: str) -> Scope:
    """A folder, or a package that may lie in any folder. One that the environment names may be any."""
    if "$" in entry:
        return Scope(bool, "")
    as_folder, package = globs.below(folder, entry), "/" + entry.replace(".", "/")
    return Scope(lambda path: as_folder.matches(path) or f"{package}/" in f"/{path.removesuffix('.py')}/", "")


def _sections(files: Files, path: str, is_own: bool) -> dict[str, Options]:
    if path.endswith(".toml"):
        tables = toml_section(files, path, "tool.coverage") or (is_own and toml_section(files, path)) or {}
        return {name: table.children for name, table in tables.items()}
    sections = ini_sections(files, path)
    return {name.removeprefix("coverage:"): one for name, one in sections.items() if is_own or "coverage:" in name}


def _candidates(folder: str, pytest: PytestOptions | None) -> dict[str, bool]:
    """The files that coverage tries, and whether each is its own."""
    named = [resolve(folder, option.word) for option in pytest.named("--cov-config")] if pytest else []
    own = [*filter(None, named[-1:]), f"{folder}.coveragerc", f"{folder}.coveragerc.toml"]
    shared = [f"{folder}setup.cfg", f"{folder}tox.ini", folder + PYPROJECT]
    return dict.fromkeys(own, True) | {path: False for path in shared if path not in own}


def _options_of(sections: dict[str, Options]) -> Options:
    options = {}
    for section in ("run", "report"):
        for name, option in sections.get(section, {}).items():
            options[f"{section}.{name}" if name in ("omit", "include") else name] = option
    return options


def _from_arguments(pytest: PytestOptions) -> Options:
    """These win over coverage's own settings."""
    options = {_ARGUMENTS[option.name]: option for option in pytest.named(*_ARGUMENTS)}
    sources = pytest.named("--cov")
    if sources and all(option.value is not True for option in sources):
        entries = [option.word for option in sources]
        options["source"] = Option("--cov", entries, pytest.path, sources[0].steps)
    return options


class Coverage(Tool):
    name = "coverage"
    endings = (".py",)
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        pytest = pytest_options(files, folder)
        arguments = _from_arguments(pytest) if pytest else {}
        for path, is_own in _candidates(folder, pytest).items():
            sections = _sections(files, path, is_own)
            if any(sections.values()) or (is_own and files.has(path)):
                return CoverageSettings(path, folder, _options_of(sections) | arguments)
        return CoverageSettings(pytest.path, folder, arguments) if pytest and arguments else None
