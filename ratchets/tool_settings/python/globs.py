"""The tools' ways of naming files. Each gives a `Scope` over paths from the repository's root."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cache
from itertools import product

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.folders import name_of
from ratchets.patterns import Patterns, escape
from ratchets.tool_settings.files import Unreadable, resolve
from ratchets.tool_settings.model import STAND_IN, Place, Scope, fixed_start
from ratchets.tool_settings.python.options import PYTHON

Exclusions = dict[Place, Scope]
NOTHING = Scope(lambda path: False, "")
_MOST_ALTERNATIVES, _MOST_ANY_FOLDERS = 1000, 6


def any_match(scopes: Iterable[Scope], path: str) -> bool:
    return any(scope.matches(path) for scope in scopes)


def sample(folder: str, pattern: str, name: str = STAND_IN) -> str:
    """A source file that the pattern would match, as a file or as a folder. `name` fills its gaps."""
    path = resolve(folder, re.sub(r"\*+|\?", name, pattern.replace("**/", "")).lstrip("/"))
    if path is None or re.search(r"[\[{]", path):
        return ""
    return path if path.endswith(PYTHON) else f"{path}/{name}.py".lstrip("/")


def regex_sample(folder: str, regex: str) -> str:
    """As `sample`, for a regex that has only anchors, `.*` and escaped dots or slashes. Any other gives `""`."""
    pattern = re.sub(r"\.[*+]", "*", regex.removeprefix("^").removesuffix("$"))
    pattern = re.sub(r"\\([./])", r"\1", pattern)
    if not re.fullmatch(r"[\w./*-]+", pattern):
        return ""
    return sample(folder, f"{pattern}.py" if pattern.endswith("*") else pattern)


def with_folders(path: str, top: str) -> Iterator[str]:
    """A path and the folders that hold it, below `top`."""
    while len(path) > len(top):
        yield path
        path = path.rpartition("/")[0]


def shell(folder: str, pattern: str, braces: bool = False) -> Scope:
    """Matches a file's name, or its path from `folder`. A `*` crosses slashes. `braces` adds `{a,b}` and `**/`."""
    patterns = _spelled_out(pattern) if braces else [pattern]
    paths = [resolve(re.sub(r"[*?[]", r"[\g<0>]", folder), one) for one in patterns]
    by_name = _compiled(one for one in patterns if "/" not in one)
    by_path = _compiled(path for path in paths if path)
    is_one_path = len(patterns) == 1 and "/" in patterns[0]
    start = fixed_start(paths[0] or "") if is_one_path else ""
    return Scope(lambda path: by_path(path) or by_name(name_of(path)), sample(folder, patterns[0]), start)


def or_folder(scope: Scope, top: str) -> Scope:
    """Also matches what lies in a matching folder."""

    @cache
    def holds_match(folder: str) -> bool:
        return any(map(scope.matches, with_folders(folder, top)))

    return scope._replace(matches=lambda path: holds_match(path.rpartition("/")[0]) or scope.matches(path))


def anchored(folder: str, pattern: str) -> Scope:
    """Matches a file or a folder from `folder`. A `*` stays within one name, and `**` is any folders."""
    path = resolve(escape(folder)[1:], pattern)
    if path is None:
        return NOTHING
    return Scope(Patterns([f"/{path or '*'}"]), sample(folder, pattern), fixed_start(path))


def below(folder: str, written: str) -> Scope:
    """Matches one file, or all in one folder."""
    target = resolve(folder, written)
    if target is None:
        return NOTHING
    return Scope(lambda path: not target or f"{path}/".startswith(f"{target}/"), sample(folder, written), target)


def searcher(place: Place, pattern: str) -> Callable[[str], bool]:
    """Whether a regex from the settings is found in a text. It runs in bounded time."""
    from ratchets.matching.regexes import Regex

    try:
        regex = Regex(place.says, pattern, multiline=False)
    except BadSetting as error:
        raise Unreadable(place.path, f"`{place.says}` is not a regex that can be used") from error

    def search(text: str) -> bool:
        try:
            return bool(regex.matches(text))
        except Unmeasurable as error:
            raise Unreadable(place.path, f"`{place.says}` takes too long to match") from error

    return search


def _compiled(patterns: Iterable[str]) -> Callable[[str], object]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)").match


def _spelled_out(pattern: str) -> list[str]:
    """Patterns that `fnmatch` understands: one for each alternative, with and without each `**/`."""
    patterns = []
    for alternative in _alternatives(pattern):
        first, *rest = alternative.split("**/", _MOST_ANY_FOLDERS)
        for folders in product(("", "*/"), repeat=len(rest)):
            patterns.append(first + "".join(map(str.__add__, folders, rest)))
    return patterns[:_MOST_ALTERNATIVES]


def _alternatives(pattern: str) -> list[str]:
    if "{" not in pattern:
        return [pattern]
    import bracex

    try:
        return bracex.expand(pattern, limit=_MOST_ALTERNATIVES) or [pattern]
    except (bracex.ExpansionLimitException, RecursionError):
        return [pattern]
