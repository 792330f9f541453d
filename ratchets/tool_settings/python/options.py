"""Options of INI, TOML and JSON files, in one form whichever holds them."""

import re
from collections.abc import Callable, Iterable
from configparser import Error, RawConfigParser
from importlib.resources import files as package_files
from typing import Any, NamedTuple

from ratchets.errors import PastLimit, Unmeasurable
from ratchets.folders import folder_of
from ratchets.languages.source import Source
from ratchets.tool_settings.files import Files, Unreadable, section
from ratchets.tool_settings.model import Configuration, Place

PYTHON = (".py", ".pyi")
LINES, COMMAS_OR_LINES, WORDS = r"\n", r"[,\n]", r"[,\s]"
"""What separates the entries of a list that is written as text."""
_MOST_INI_LINES = 50_000
_BOOLEANS = {**RawConfigParser.BOOLEAN_STATES, "y": True, "n": False}


class Option(NamedTuple):
    name: str
    value: Any
    path: str
    steps: tuple[str | int, ...]
    applies_to: str = ""
    """The files or modules of its override."""
    written: Place | None = None
    """Where its value follows from another option, or from another spelling."""

    @property
    def folder(self) -> str:
        return folder_of(self.path)

    @property
    def place(self) -> Place:
        shown = ", ".join(self.items(LINES)) or "[]"
        return self.written or Place(self.path, f"{self.name} = {shown}{self._suffix}", self.steps)

    def meaning(self, value: object) -> "Option":
        """What this option sets another one to."""
        return self._replace(value=value, written=self.place)

    def place_of(self, item: str) -> Place:
        """Where one entry of a list stands."""
        return Place(self.path, f"{self.name}: {item}{self._suffix}", self.steps, item)

    @property
    def _suffix(self) -> str:
        return f" for {self.applies_to}" if self.applies_to else ""

    def items(self, separator: str = COMMAS_OR_LINES) -> list[str]:
        """The entries of a list, or of a text that stands for one."""
        if isinstance(self.value, dict):
            entries = [f"{key} = {value}" for key, value in self.value.items()]
        elif isinstance(self.value, list):
            entries = list(map(_text, self.value))
        else:
            entries = re.split(separator, _text(self.value))
        return [entry.strip() for entry in entries if entry.strip()]

    def entries(self, separator: str = COMMAS_OR_LINES) -> dict[str, Place]:
        return {item: self.place_of(item) for item in self.items(separator)}

    @property
    def word(self) -> str:
        return _text(self.value).strip()

    @property
    def boolean(self) -> bool | None:
        return _BOOLEANS.get(self.word.lower())

    @property
    def number(self) -> float | None:
        found = re.fullmatch(r"[-+]?\d{1,30}(?:\.\d*)?", self.word)
        return float(found[0]) if found else None

    @property
    def children(self) -> dict[str, "Option"]:
        """The options in a table."""
        return table_options(self.path, self.value, self.steps, self.applies_to)


Options = dict[str, Option]


def listed(words: str) -> list[str]:
    """Lets a long list of names be written as a paragraph."""
    return words.split()


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def entries_of(options: Options, *names: str, separator: str = COMMAS_OR_LINES) -> dict[str, Place]:
    """The entries of several lists, of which any may be absent."""
    found: dict[str, Place] = {}
    for name in names:
        if name in options:
            found |= options[name].entries(separator)
    return found


def children_of(options: Options, name: str) -> Options:
    return options[name].children if name in options else {}


def tables_of(options: Options, name: str) -> list[Options]:
    """The options of each table in a list."""
    option = options.get(name)
    if not option or not isinstance(option.value, list):
        return []
    return [table_options(option.path, table, (*option.steps, index)) for index, table in enumerate(option.value)]


def for_override(options: Options, applies_to: str) -> Options:
    return {name: option._replace(applies_to=applies_to) for name, option in options.items()}


def table_options(path: str, table: object, steps: Iterable[str | int] = (), applies_to: str = "") -> Options:
    if not isinstance(table, dict):
        return {}
    return {name: Option(name, value, path, (*steps, name), applies_to) for name, value in table.items()}


def toml_section(files: Files, path: str, dotted: str = "") -> Options | None:
    """The options in one table of a file, by default at its top. `None` if the file or the table is absent."""
    if not files.has(path):
        return None
    if not dotted:
        return table_options(path, files.table(path))
    table = section(files.table(path), dotted)
    return table_options(path, table, dotted.split(".")) if isinstance(table, dict) else None


def ini_sections(files: Files, path: str, inline_comments: bool = False) -> dict[str, Options]:
    """By section. An absent file has none."""
    if not files.has(path):
        return {}
    parser = files.read(path, _ini_with_inline_comments if inline_comments else _ini)
    return {name: table_options(path, dict(parser[name]), [name]) for name in parser.sections()}


def _ini(source: Source, inline_comments: tuple[str, ...] = ()) -> RawConfigParser:
    _refuse_large_ini(sum(1 for line in source.lines if line.strip() and not line.lstrip().startswith(("#", ";"))))
    parser = RawConfigParser(strict=False, inline_comment_prefixes=inline_comments)
    try:
        parser.read_string(source.text)
    except Error as error:
        raise Unmeasurable("it is not a valid INI file; correct it", getattr(error, "lineno", 1)) from error
    _refuse_large_ini(len(parser.sections()) * len(parser.defaults()))  # Each section has all of `[DEFAULT]`.
    return parser


def _refuse_large_ini(lines: int) -> None:
    if lines > _MOST_INI_LINES:
        raise PastLimit(f"its settings come to more than {_MOST_INI_LINES:,} lines; simplify it")


def _ini_with_inline_comments(source: Source) -> RawConfigParser:
    return _ini(source, ("#", ";"))


def first_readable(
    files: Files, folder: str, names: Iterable[str], read: Callable[[Files, str], Configuration | None]
) -> Configuration | None:
    """For a tool that passes over a broken file if it finds settings in a later one."""
    errors = []
    for name in names:
        try:
            if found := read(files, folder + name):
                return found
        except Unreadable as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return None


def rule_table(tool: str) -> list[list[str]]:
    """The rows of `rules/<tool>.txt`, which `tools/oracles/python_settings.py` holds to the real tool."""
    text = package_files(__package__).joinpath("rules", f"{tool}.txt").read_text(encoding="utf-8")
    return [line.split() for line in text.splitlines() if not line.startswith("#")]
