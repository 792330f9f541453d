"""Where a helper that comes from another file may be defined."""

import re
from collections.abc import Iterable

from ratchets.folders import folder_of, upwards
from ratchets.languages.python.assertions.checks import ASSERTING
from ratchets.languages.python.assertions.module import Module
from ratchets.languages.testing.outline import Imported

ALL_TESTS = "*"
"""The name under which a file exports its tests to `from file import *`."""

_CHECKING = re.compile(r"_*(?:assert|check|verify|expect|ensure)")
_FOR_TESTS = re.compile(
    r"(?<![a-z])(?:test|conftest|helper|mixin|support|assert|check)|^(?:utils?|common|base|shared)\b"
)
_LIBRARIES = ("django.test", "numpy.", "pandas.", "torch.", "typing", "unittest", "pytest.", "subprocess.")


def checks(name: str) -> bool:
    """Whether a function's name says that it may assert."""
    return _CHECKING.match(name) is not None


def imported(module: Module, name: str) -> Imported | None:
    """What a dotted name stands for, if it comes from a file for tests. A bare `check_x` may be a fixture."""
    if name.partition(".")[0] in module.imports:
        origin, _, last = module.full_name(name).rpartition(".")
        if not origin.strip(".") and module.full_name(name).startswith("."):
            origin += "."
        return _helper(last, _paths(module.path, origin, checks(last)))
    if "." in name or name == "assert" or not checks(name):
        return None
    paths = [path for prefix in module.starred for path in _paths_of_prefix(module.path, prefix)]
    return _helper(name, paths + [f"{folder}conftest.py" for folder in upwards(folder_of(module.path))])


def inherited(module: Module, bases: Iterable[str], method: str) -> Imported | None:
    """A method that one of these imported classes may have. Those of unittest are not looked for."""
    if re.fullmatch(r"assert(?:Not|Is|In|True|False|Equal|Raises|Greater|Less)\w*|fail|skipTest|subTest", method):
        return None
    origins = filter(None, (imported(module, base) for base in bases))
    return _helper(f".{method}", [path for origin in origins for path in origin.paths])


def everything_from(module: Module, prefix: str) -> Imported | None:
    """The tests that `from prefix import *` brings."""
    return _helper(ALL_TESTS, _paths_of_prefix(module.path, prefix))


def _helper(name: str, paths: list[str]) -> Imported | None:
    guess = 1 if ASSERTING.match(name.lstrip(".")) else 0
    return Imported(name, tuple(paths), guess) if paths else None


def _paths_of_prefix(path: str, prefix: str) -> list[str]:
    return _paths(path, prefix.removesuffix(".") if prefix.strip(".") else prefix, False)


def _paths(path: str, origin: str, is_checking: bool) -> list[str]:
    """The files that a module may be. The code under test is left out, since reading it would only cost time."""
    relative = origin.lstrip(".").replace(".", "/")
    stems = [folder + relative for folder in _roots(path, origin, is_checking)]
    endings = (".py", "/__init__.py") if relative else ("__init__.py",)
    return [stem + ending for stem in stems if _FOR_TESTS.search(stem) for ending in endings]


def _roots(path: str, origin: str, is_checking: bool) -> list[str]:
    """The folders from which an import may start."""
    dots = len(origin) - len(origin.lstrip("."))
    if dots:
        return list(upwards(folder_of(path)))[dots - 1 : dots]
    if not origin or not (is_checking or _FOR_TESTS.search(origin)) or f"{origin}.".startswith(_LIBRARIES):
        return []
    return [*upwards(folder_of(path)), "src/"]
