"""pytest. It checks the files that it collects, and no others."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from ratchets.folders import folder_of, name_of
from ratchets.tool_settings.files import Files, resolve
from ratchets.tool_settings.model import (
    STAND_IN,
    ByPath,
    Configuration,
    Place,
    Role,
    Scope,
    Setting,
    Tool,
    exemption,
    flag,
)
from ratchets.tool_settings.python import globs
from ratchets.tool_settings.python.meanings import AtMost, Lax, Meaning, Strict, interpret
from ratchets.tool_settings.python.options import LINES, Option, Options, entries_of, listed
from ratchets.tool_settings.python.pytest_filters import WarningFilter, selects_all_of, terms
from ratchets.tool_settings.python.pytest_options import PytestOptions, pytest_options, words

_STAND_IN = f"test_{STAND_IN}"
_DEFAULTS = {
    "python_files": "test_*.py *_test.py",
    "python_classes": "Test",
    "python_functions": "test",
    "norecursedirs": "*.egg .* _darcs build CVS dist node_modules venv {arch}",
}
_STRICT = ("strict_config", "strict_markers", "strict_xfail", "strict_parametrization_ids")
_SPELLINGS = {"--strict": "strict", "--strict-config": "strict_config", "--strict-markers": "strict_markers"}
_SPELLINGS |= {"xfail_strict": "strict_xfail", "--max-warnings": "max_warnings", "--reruns": "reruns"}
_RUN_LESS = listed("""
    --collect-only --setup-only --setup-plan --fixtures --markers --version --help -h --last-failed --no-cov
    --suppress-no-test-exit-code --suppress-tests-failed-exit-code
""")
_MEANINGS: dict[str, Meaning] = {
    **dict.fromkeys((*_STRICT, "--doctest-modules", "--runxfail"), Strict()),
    **dict.fromkeys(_RUN_LESS, Lax()),
    "max_warnings": AtMost(),
    "reruns": AtMost(0),
}
_SILENT = """
    addopts strict testpaths path python_* norecursedirs filterwarnings --pythonwarnings --override-ini -k -m -p
    --deselect --ignore --ignore-glob markers minversion required_plugins pythonpath cache_dir console_output_style
    log_* junit_* verbosity_* truncation_* tmp_path_* faulthandler_* asyncio_* anyio_* consider_namespace_packages env
    env_* django_* -q -v -r -x -s -l -n --quiet --verbose --exitfirst --maxfail --tb --color --capture --show*
    --durations* --no-header --no-summary --disable-*warnings --import-mode --junit* --log-* --numprocesses --dist
    --maxprocesses --cov-* --no-cov-on-fail --benchmark-* --asyncio-mode --ff --failed-first --nf --new-first --reuse-db
    --html --basetemp
"""
_WARNINGS, _ERRORS = "the warnings ", "warnings as errors "
_BINDING = r"(?m)\b(?:def|class) +\w+|^from \S+ import (?:\([^()]*|.*)|^\w+(?= =)"
"""What can put a test's name into a module."""
_CHECKING_PLUGINS = ("no:warnings", "no:cov", "no:pytest_cov", "no:doctest", "no:unittest", "no:python")


class PytestSettings(Configuration):
    def __init__(self, files: Files, found: PytestOptions) -> None:
        super().__init__(found.path)
        self._files, self._found, self._folder = files, found, folder_of(found.path)
        defaults = {name: Option(name, value, found.path, ()) for name, value in _DEFAULTS.items()}
        self._options = defaults | found.options
        self._names = [_name_glob(pattern) for pattern in words(self._options["python_files"])]
        self._roots_option, self._roots = self._find_roots()
        self._deselected = ByPath((option, self._node(option)) for option in found.named("--deselect"))
        ignored = {option.place: _exactly(self._folder, option.word) for option in found.named("--ignore")}
        for option in found.named("--ignore-glob"):
            ignored[option.place] = _ignore_glob(self._folder, option.word)
        self._ignored = ByPath(ignored.items())
        folders = self._options["norecursedirs"]
        self._not_entered = ByPath(
            (folders.place_of(glob), _folder_glob(self._folder, glob)) for glob in words(folders)
        )
        passed_over = (*self._ignored.scopes, *self._not_entered.scopes)
        self.scopes = [*self._deselected.scopes, *(globs.or_folder(one, self._folder) for one in passed_over)]

    def _find_roots(self) -> tuple[Place | None, list[Scope]]:
        """Where collection starts. If no `testpaths` exists, that is everywhere."""
        if paths := self._found.named("path"):
            return paths[0].place, [globs.anchored(self._folder, path.word.partition("::")[0]) for path in paths]
        option = self._options.get("testpaths")
        roots = [globs.anchored(self._folder, path) for path in words(option)] if option else []
        if option and any(globs.any_match(roots, path) for path in self._files.paths):
            return option.place, roots
        return None, []

    def _node(self, option: Option) -> Scope:
        """The files with a test whose id starts with the option's value."""
        written, within, _ = option.word.partition("::")
        start = self._folder + written
        sample = globs.sample(self._folder, written, _STAND_IN)
        return Scope(lambda path: path == start or (not within and path.startswith(start)), sample, start)

    def skips(self, path: str) -> Place | None:
        if not globs.any_match(self._names, path) and not self._found.named("--doctest-modules"):
            return self._options["python_files"].place
        if self._roots and not globs.any_match(self._roots, path):
            return self._roots_option
        return next(filter(None, (self._passed_over(entry, path) for entry in self._walked(path))), None)

    def _walked(self, path: str) -> list[str]:
        """The file and its folders, as far as pytest finds them in a folder and does not start at them."""
        entries = globs.with_folders(path, self._folder)
        return [entry for entry in entries if not self._roots or globs.any_match(self._roots, folder_of(entry)[:-1])]

    def _passed_over(self, entry: str, path: str) -> Place | None:
        is_folder = entry != path
        place = self._ignored.first(entry)
        if place is None and is_folder:
            return self._not_entered.first(entry)
        return place

    def finds_work_in(self, path: str) -> bool:
        if path not in self._files.paths:
            return True
        text = self._files.read(path, lambda source: source.data).decode(errors="replace")
        patterns = [
            _as_glob(word) for name in ("python_classes", "python_functions") for word in words(self._options[name])
        ]
        names = re.findall(r"\w+", " ".join(re.findall(_BINDING, text)))
        is_defined = any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
        return is_defined or any(sign in text for sign in (">>>", "import *", "TestCase"))

    def settings(self, path: str) -> Iterator[Setting]:
        yield from interpret(self._flags(), _MEANINGS, _SILENT)
        yield from self._warnings()
        for name in ("python_classes", "python_functions"):
            option = self._options[name]
            for pattern in words(option):
                yield flag(f"{name} {_as_glob(pattern)}", True, option.place_of(pattern) if option.steps else None)
        yield from self._left_out(path)

    def _left_out(self, path: str) -> Iterator[Setting]:
        for option in self._deselected.matching(path):
            yield exemption(_deselected(option), option.place)
        for name in ("-k", "-m"):
            for option in self._found.named(name)[-1:]:
                yield from (exemption(f"tests outside {name} {term}", option.place) for term in terms(option.word))
        for option in self._found.named("-p"):
            if option.word in _CHECKING_PLUGINS:
                yield exemption(f"what the plugin {option.word.removeprefix('no:')} finds", option.place)

    def _flags(self) -> Options:
        written = (*self._found.options.values(), *self._found.arguments)
        options = {_SPELLINGS.get(option.name, option.name): option for option in written}
        if "strict" in options and options["strict"].boolean:
            return dict.fromkeys(_STRICT, options["strict"]) | options
        return options

    def _filters(self) -> dict[WarningFilter, Place]:
        """The filters in effect, the weakest first. One that a later one covers has none."""
        entries = list(entries_of(self._options, "filterwarnings", separator=LINES).items())
        entries += [(option.word, option.place) for option in self._found.named("--pythonwarnings")]
        filters: dict[WarningFilter, Place] = {}
        for text, place in entries:
            if not text.startswith("#"):
                later = WarningFilter.parse(text)
                filters = {one: at for one, at in filters.items() if not later.covers(one)} | {later: place}
        return filters

    def _warnings(self) -> Iterator[Setting]:
        """A filter that hides warnings lets something pass only after one that makes them errors."""
        errors: list[WarningFilter] = []
        for one, place in self._filters().items():
            if one.is_error:
                errors.append(one)
                yield flag(f"{_ERRORS}{one}".strip(), True, place)
            elif any(error.may_overlap(one) for error in errors):
                yield exemption(f"{_WARNINGS}{one}", place)

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        """The other side's setting, if what is written here implies it."""
        if other.role is Role.EXEMPTION:
            return other if self._lets_pass(path, other.name) else None
        if other.name.startswith(_ERRORS.strip()):
            wanted = WarningFilter.parse(other.name[len(_ERRORS) :])
            return other if any(one.is_error and one.covers(wanted) for one in self._filters()) else None
        name, _, glob = other.name.partition(" ")
        if name not in _DEFAULTS:
            return None
        option = self._options[name]
        is_collected = any(fnmatchcase(glob, _as_glob(own)) for own in words(option))
        return flag(other.name, is_collected, option.place if option.steps else None)

    def _tolerates(self, wanted: WarningFilter) -> bool:
        """Whether such warnings are no errors here."""
        filters = self._filters()
        if any(not one.is_error and one.covers(wanted) for one in filters):
            return True
        return not any(one.is_error and one.may_overlap(wanted) for one in filters)

    def _lets_pass(self, path: str, name: str) -> bool:
        if name.startswith(_WARNINGS):
            return self._tolerates(WarningFilter.parse(name.removeprefix(_WARNINGS)))
        if name.startswith("tests outside "):
            option, _, term = name.removeprefix("tests outside ").partition(" ")
            return any(selects_all_of(term, own.word) for own in self._found.named(option)[-1:])
        return any(name.startswith(_deselected(own)) for own in self._deselected.matching(path))


def _deselected(option: Option) -> str:
    """It does not name the file, and so stays the same when that is renamed."""
    within_file = option.word.partition("::")[2]
    return f"deselected tests {within_file}".strip()


def _as_glob(pattern: str) -> str:
    """A name pattern without wildcards is a prefix."""
    return pattern if set(pattern) & set("*?[") else f"{pattern}*"


def _exactly(folder: str, written: str) -> Scope:
    target = resolve(folder, written)
    return Scope(lambda entry: entry == target, globs.sample(folder, written, _STAND_IN), target or "")


def _ignore_glob(folder: str, pattern: str) -> Scope:
    """It is matched against the whole path, and a `*` crosses slashes."""
    whole = resolve(folder, pattern) or ""
    return Scope(lambda entry: fnmatchcase(entry, whole), globs.sample(folder, pattern, _STAND_IN))


def _folder_glob(folder: str, pattern: str) -> Scope:
    return _name_glob(pattern)._replace(sample=globs.sample(folder, pattern, _STAND_IN))


def _name_glob(pattern: str) -> Scope:
    """Without a slash it matches the name, and with one the end of the path."""
    if "/" not in pattern:
        return Scope(lambda path: fnmatchcase(name_of(path), pattern), "")
    return Scope(lambda path: fnmatchcase(f"/{path}", f"*/{pattern}"), "")


class Pytest(Tool):
    name = "pytest"
    endings = (".py",)
    stand_in = _STAND_IN
    nests = False

    def load(self, files: Files, folder: str) -> Configuration | None:
        found = pytest_options(files, folder)
        return PytestSettings(files, found) if found else None
