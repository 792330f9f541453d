"""The files in which basedpyright, ty and mypy-baseline list the findings that they let pass.

A tool that has settings and no such file has an empty one, so that a first baseline is growth.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ratchets.languages.source import Source
from ratchets.tool_settings.files import Files, read_table, resolve
from ratchets.tool_settings.model import Configuration, Place, Scope, Setting, Tool, exemption
from ratchets.tool_settings.python import PYPROJECT
from ratchets.tool_settings.python.meanings import Allows, Meaning, interpret
from ratchets.tool_settings.python.mypy import Mypy
from ratchets.tool_settings.python.options import PYTHON, Option, Options, toml_section
from ratchets.tool_settings.python.pyright import pyright_settings
from ratchets.tool_settings.python.ty import ty_settings

_MYPY_FINDING = re.compile(r"(.+?\.pyi?):\d+:(?:\d+:)? error: ")
_MYPY_MEANINGS: dict[str, Meaning] = {"ignore": Allows(), "ignore_categories": Allows()}
_MYPY_SILENT = "baseline_path allow_unsynced preserve_position sort_baseline hide_stats no_colors default_branch"


class _Entry(NamedTuple):
    """What is listed for one source file."""

    line: int
    counts: Counter[str]


class Baseline(Configuration):
    def __init__(self, path: str, folder: str, entries: dict[str, _Entry], others: list[Setting]) -> None:
        super().__init__(path)
        self._entries = {resolve(folder, written) or written: entry for written, entry in entries.items()}
        self._others = others
        self.scopes = [Scope(source.__eq__, source) for source in self._entries]

    def variant(self, path: str) -> Hashable:
        return path if path in self._entries else None

    def settings(self, path: str) -> Iterator[Setting]:
        yield from self._others
        if entry := self._entries.get(path):
            place = Place(self.path, f"the entries of {path}", line=entry.line)
            for rule, count in entry.counts.items():
                yield exemption(rule, place, count)


def _json_entries(source: Source) -> dict[str, _Entry]:
    listed = source.once(read_table).get("files")
    if not isinstance(listed, dict):
        return {}
    lines = {key[1]: source.position(key.start())[0] for key in re.finditer(r'"([^"\n]*+)"\s*:\s*\[', source.text)}
    return {
        path: _Entry(lines.get(path, 1), Counter(map(_rule_of, findings)))
        for path, findings in listed.items()
        if isinstance(findings, list)
    }


def _rule_of(finding: object) -> str:
    fields = finding if isinstance(finding, dict) else {}
    return str(fields.get("code") or fields.get("rule") or "an error")


def _mypy_entries(source: Source) -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}
    for number, line in enumerate(source.lines, 1):
        if found := _MYPY_FINDING.match(line):
            code = re.search(r"  \[([a-z-]+)\]\s*$", line)
            entries.setdefault(found[1], _Entry(number, Counter())).counts[code[1] if code else "an error"] += 1
    return entries


def _named_by(option: Option | None, default: str) -> str:
    return (resolve(option.folder, option.word) or default) if option else default


class BasedpyrightBaseline(Tool):
    name = "basedpyright"
    endings = PYTHON

    def load(self, files: Files, folder: str) -> Configuration | None:
        settings = pyright_settings(files, folder)
        options: Options = settings.options if settings else {}
        path = _named_by(options.get("baselineFile"), f"{folder}.basedpyright/baseline.json")
        if files.has(path):
            return Baseline(path, folder, files.read(path, _json_entries), [])
        return Baseline(path, folder, {}, []) if settings else None


class TyBaseline(Tool):
    name = "ty"
    endings = PYTHON

    def load(self, files: Files, folder: str) -> Configuration | None:
        settings = ty_settings(files, folder)
        if not settings:
            return None
        path = _named_by(settings.options.get("baseline"), "")
        if files.has(path):
            return Baseline(path, folder, files.read(path, _json_entries), [])
        return Baseline(settings.path, folder, {}, [])


class MypyBaseline(Tool):
    name = "mypy-baseline"
    endings = PYTHON

    def load(self, files: Files, folder: str) -> Configuration | None:
        project = folder + PYPROJECT
        options = toml_section(files, project, "tool.mypy-baseline") or toml_section(
            files, project, "tool.mypy_baseline"
        )
        options = options or {}
        others = list(interpret(options, _MYPY_MEANINGS, _MYPY_SILENT))
        path = _named_by(options.get("baseline_path"), f"{folder}mypy-baseline.txt")
        if files.has(path):
            return Baseline(path, folder, files.read(path, _mypy_entries), others)
        return Baseline(path, folder, {}, others) if options or Mypy().load(files, folder) else None
