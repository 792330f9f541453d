"""pytest's options, with the arguments of `addopts` among them. coverage reads them too."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from ratchets.tool_settings.files import Files, Unreadable
from ratchets.tool_settings.model import Place
from ratchets.tool_settings.python import PYPROJECT
from ratchets.tool_settings.python.options import Option, Options, children_of, ini_sections, listed, toml_section

_WITHOUT_VALUE = listed("""
    --strict --strict-markers --strict-config --doctest-modules --runxfail --no-cov --cov-branch --co --collect-only
    --lf --last-failed --verbose --quiet --exitfirst --showlocals --disable-warnings --no-header -q -v -x -s
""")
"""After these, a word is a path. After any other option it is taken for the option's value."""
_SHORT_WITH_VALUE = "kmpWocrn"
_LONG_NAMES = {"-W": "--pythonwarnings", "-o": "--override-ini", "--co": "--collect-only", "--lf": "--last-failed"}


class PytestOptions(NamedTuple):
    path: str
    options: Options
    arguments: list[Option]
    """Those of `addopts`. A flag's value is true, and a path has the name `path`."""

    def named(self, *names: str) -> list[Option]:
        return [argument for argument in self.arguments if argument.name in names]


def words(option: Option) -> list[str]:
    """Splits as a shell would."""
    if isinstance(option.value, list):
        return list(map(str, option.value))
    try:
        return shlex.split(option.word)
    except ValueError as error:
        raise Unreadable(option.path, f"`{option.name}` has a quote that is not closed") from error


def _arguments(addopts: Option) -> Iterator[Option]:
    pending = words(addopts)[::-1]
    while pending:
        word = pending.pop()
        name, value = _split(word)
        if not value and pending and _takes(name, pending[-1]):
            value = pending.pop()
            word = f"{word} {value}"
        place = Place(addopts.path, f"addopts: {word}", addopts.steps, value or name)
        yield Option(_LONG_NAMES.get(name, name), value or True, addopts.path, addopts.steps, written=place)


def _split(word: str) -> tuple[str, str]:
    """An option's name, and the value that is attached to it."""
    if not word.startswith("-"):
        return "path", word
    if word.startswith("--"):
        name, _, value = word.partition("=")
        return name, value
    # In `-qk slow`, the letters before the `k` are flags.
    for index, letter in enumerate(word):
        if letter in _SHORT_WITH_VALUE:
            return f"-{letter}", word[index + 1 :].removeprefix("=")
    return word[:2], ""


def _takes(name: str, following: str) -> bool:
    if len(name) == 2:
        return name[1] in _SHORT_WITH_VALUE
    return name not in _WITHOUT_VALUE and not following.startswith("-")


def _options_in(files: Files, folder: str, name: str) -> Options | None:
    path = folder + name
    if name == PYPROJECT:
        table = toml_section(files, path, "tool.pytest") or {}
        return children_of(table, "ini_options") if "ini_options" in table else table or None
    if name.endswith(".toml"):
        found = toml_section(files, path, "pytest")
    else:
        found = ini_sections(files, path).get("tool:pytest" if name == "setup.cfg" else "pytest")
    # A file of pytest's own counts even when it is empty.
    return {} if found is None and "pytest" in name and files.has(path) else found


def pytest_options(files: Files, folder: str) -> PytestOptions | None:
    for name in ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", PYPROJECT, "tox.ini", "setup.cfg"):
        if (options := _options_in(files, folder, name)) is None:
            continue
        found = PytestOptions(
            folder + name, options, list(_arguments(options["addopts"])) if "addopts" in options else []
        )
        for override in found.named("--override-ini"):
            key, _, value = override.word.partition("=")
            options[key] = override._replace(name=key, value=value)
        return found
    return None
