"""coverage.py, and what pytest-cov's arguments change in it."""

import re
from collections.abc import Hashable, Iterator

from ratchets.folders import name_of
from ratchets.patterns import Patterns
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.model import (
    ByPath,
    Configuration,
    Place,
    Scope,
    Setting,
    Settings,
    Tool,
    condition,
    exemption,
)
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
_LEFT_OUT = {
    "lines": ("exclude_lines", "exclude_also"),
    "branches": ("partial_branches", "partial_also", "partial_branches_always"),
}
_GROUP = re.compile(r"(?<!\\)\((?:\?:)?((?:[^()\\?]|\\.)*+)\)(\?|(?![*+{]))")
_MOST_SPELLINGS = 64
_BY_DEFAULT = re.compile(r"#?pragma:?no(?:cover|branch)\$?|\^?if(?:t\.|typing\.)?TYPE_CHECKING:?\$?|[\^:]\.\.\.[#$]")
"""Spellings, without spaces and backslashes, of the lines that coverage leaves out by default."""


class CoverageSettings(Configuration):
    def __init__(self, path: str, folder: str, options: Options) -> None:
        super().__init__(path)
        self._options = options
        self._measures_branches = "branch" in options and options["branch"].boolean
        omitted = entries_of(options, "run.omit", "report.omit")
        self._omitted = ByPath((place, _glob(folder, pattern)) for pattern, place in omitted.items())
        self._limits = _limits(folder, options)
        self.scopes = self._omitted.scopes

    def skips(self, path: str) -> Place | None:
        for place, scopes in self._limits.items():
            if scopes and not globs.any_match(scopes, path):
                return place
        return self._omitted.first(path)

    def is_sure_of(self, skipped_by: Place) -> bool:
        return bool(self._limits) or skipped_by.steps[-1] == "omit" or _is_of_report(skipped_by)

    def variant(self, path: str) -> Hashable:
        return None

    def settings(self, path: str) -> Iterator[Setting]:
        yield from interpret(self._options, _MEANINGS, _SILENT)
        for what, names in _LEFT_OUT.items():
            if what == "lines" or self._measures_branches:
                yield condition(what)
            for regex, place in entries_of(self._options, *names, separator=LINES).items():
                if not all(map(_BY_DEFAULT.fullmatch, _spellings(regex))):
                    yield exemption(f"{what} like {regex}", place)._replace(requires=what)

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """A pattern leaves out nothing new if each of its alternatives holds an old pattern."""
        what, like, regex = new.name.partition(" like ")
        if not like or what not in _LEFT_OUT:
            return None
        old = [one for own in entries_of(self._options, *_LEFT_OUT[what], separator=LINES) for one in _spellings(own)]
        added = [one for one in _spellings(regex) if not _BY_DEFAULT.fullmatch(one)]
        return new if all(any(shorter in one for shorter in old) for one in added) else None


def _is_of_report(place: Place) -> bool:
    """What is reported does not depend on what a command line has coverage measure."""
    return any(str(step).removeprefix("coverage:") == "report" for step in place.steps)


def _spellings(regex: str) -> list[str]:
    """Without spaces and backslashes, and with `(a|b)` and `(a)?` written out."""
    pending = [regex]
    done: list[str] = []
    while pending and len(pending) + len(done) < _MOST_SPELLINGS:
        text = pending.pop()
        if group := _GROUP.search(text):
            choices = group[1].split("|")
            if group[2]:
                choices.append("")
            pending += [text[: group.start()] + choice + text[group.end() :] for choice in choices]
        else:
            done += text.split("|")
    return [re.sub(r"\\s[*+?]?|\\b|[\s\\]", "", text) for text in done + pending]


def _limits(folder: str, options: Options) -> dict[Place, list[Scope]]:
    """Lists, of each of which a file must match one entry. A source makes coverage ignore the `include` of `run`."""
    limits = {}
    includes = ["run.include", "report.include"]
    if sources := [options[name] for name in _SOURCES if name in options]:
        limits[sources[0].place] = [_source(folder, entry) for entry in entries_of(options, *_SOURCES)]
        includes.remove("run.include")
    for name in includes:
        if name in options:
            limits[options[name].place] = [_glob(folder, pattern) for pattern in options[name].items()]
    return limits


def _glob(folder: str, pattern: str) -> Scope:
    """A `*` at either end crosses folders, and a pattern without a slash matches a name anywhere."""
    sample = globs.sample(folder, pattern.removeprefix("*/"))
    if "/" not in pattern:
        pattern = f"**/{pattern}"
    if not set(pattern) & set("*?["):
        target = resolve(folder, pattern) or ""
        return Scope(target.__eq__, sample, target)
    pattern = re.sub(r"^\*+/", "**/", re.sub(r"/\*+$", "/**", pattern))
    scope = globs.anchored("" if pattern.startswith("**/") else folder, pattern)
    if pattern.endswith("**"):
        return Scope(scope.matches, sample, scope.start)
    # What matches only a folder does not match the files in it.
    name = Patterns([pattern.rpartition("/")[2] or "/.git"])
    return Scope(lambda path: scope.matches(path) and name(name_of(path)), sample, scope.start)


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
