"""What a `setup.cfg` tells setuptools."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ratchets.imports.python.requirements import names_in

if TYPE_CHECKING:
    from ratchets.languages.source import Source

MAX_CFG_BYTES = 100_000
_FILE_DIRECTIVE = "file:"


class Listed(NamedTuple):
    """The value of `install_requires`, or all those of `extras_require`."""

    names: list[str]
    files: list[str]
    """The requirements files that hold more, as they are written."""


class SetupCfg:
    """Raises `ValueError`."""

    def __init__(self, source: Source) -> None:
        sections = _sections(source, "metadata", "options", "options.extras_require")
        options = {key.replace("-", "_"): value for key, value in sections["options"].items()}
        self.name = sections["metadata"].get("name", "")
        self.required = _listed([options.get("install_requires", "")])
        self.extras = _listed(list(sections["options.extras_require"].values()))
        self.source_folders = re.findall(r"(?m)^= ?(\S+)", options.get("package_dir", ""))


def _sections(source: Source, *names: str) -> dict[str, dict[str, str]]:
    import configparser

    # The parser's time grows with the square of a run of spaces, and of the number of faulty lines.
    if source.size > MAX_CFG_BYTES:
        raise ValueError(f"it has more than {MAX_CFG_BYTES:,} bytes")
    text = re.sub(r"(?<=\S)[^\S\n]+", " ", source.text)
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(text, source.path)
    except configparser.Error as error:
        raise ValueError(str(error)[:200]) from error
    return {name: dict(parser[name]) if name in parser else {} for name in names}


def _listed(values: list[str]) -> Listed:
    """A value is `file: a.txt, b.txt`, or one requirement to a line, or one line with semicolons between them."""
    listed = Listed([], [])
    for value in values:
        if value.startswith(_FILE_DIRECTIVE):
            listed.files.extend(name.strip() for name in value.removeprefix(_FILE_DIRECTIVE).split(","))
        else:
            listed.names.extend(names_in(value.splitlines() if "\n" in value else value.split(";")))
    return listed
