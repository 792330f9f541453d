"""Which files, classes and functions pytest, unittest and Django collect."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from ratchets.folders import folder_of, upwards
from ratchets.languages.testing.outline import FileReader

_TEST_FILE = re.compile(r"(?:^|/)(?:tests?(?:_[^/]*)?|test(?!ing|util|case|lib|base|helper)[^/]*|[^/]*_tests?)\.py$")
_INPUT = re.compile(r"(?:^|/)(?:\w*data|fixtures?|samples?|snapshots?|resources|examples?)/")
_SECTIONS = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
"""The files that hold pytest's settings, in the order in which it looks for them."""


def is_test_file(path: str) -> bool:
    """By pytest's `test_*.py` and `*_test.py`, or unittest's and Django's `test*.py`."""
    return _TEST_FILE.search(path) is not None


def is_input(path: str) -> bool:
    """Whether a file that is no test file is likely to be what a test reads, and no helper."""
    return _INPUT.search(path) is not None


def collects(path: str, test: str, read: FileReader) -> bool:
    """Whether the project's own `python_files`, `python_classes` and `python_functions` take a test.

    `test` is `function`, `Class.method` or, where the class may be a `TestCase`, `.method`.
    """
    settings = _nearest_settings(path, read)
    class_name, _, function = test.rpartition(".")
    files = _words(settings.get("python_files", ""))
    if not is_test_file(path) and not any(fnmatchcase(f"/{path}", f"*/{glob}") for glob in files):
        return False
    if not any(key in settings for key in ("python_files", "python_classes", "python_functions")):
        return False
    if class_name and not _is_named(class_name, settings.get("python_classes", "Test")):
        return False
    return _is_named(function, settings.get("python_functions", "test"))


def _is_named(name: str, prefixes_or_globs: Any) -> bool:
    return any(name.startswith(word) or fnmatchcase(name, word) for word in _words(prefixes_or_globs))


def _words(value: Any) -> list[str]:
    return [str(word) for word in value] if isinstance(value, list) else str(value).split()


def _nearest_settings(path: str, read: FileReader) -> dict[str, Any]:
    for folder in upwards(folder_of(path)):
        for name, section in _SECTIONS.items():
            text = read(folder + name)
            if text and "python_" in text and (settings := _section(name, text, section)):
                return settings
    return {}


@lru_cache(maxsize=16)
def _section(name: str, text: str, section: str) -> dict[str, Any]:
    """Empty for a broken file, with which pytest does not start at all."""
    import configparser

    import tomli

    try:
        if name.endswith(".toml"):
            table = tomli.loads(text)
            for key in section.split("."):
                table = table[key]
            return dict(table.get("ini_options", table))
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return dict(parser[section])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, configparser.Error):
        return {}
