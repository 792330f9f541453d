"""Which of the branch's changes are to tool settings. The base gets those, so that a stricter setting is free."""

import posixpath
import re
from collections.abc import Iterator

from ratchets.folders import folder_of, folders_holding
from ratchets.running.branch import Branch, text_of
from ratchets.running.ignored import Ignored
from ratchets.tool_settings.catalog import is_settings_file

_OF_OTHER_TOOLS = re.compile(
    r"\.[\w-]*(?:lint|style|prettier|check)[\w-]*(?:rc|ignore)(?:\.\w+)?|\.?(?:stylelint|oxlint)\.config\.\w+"
    r"|\.(?:golangci|markdownlint|semgrep|yamllint|hadolint|rubocop)(?:\.\w+)?|\.?(?:ty|pyrefly|clippy)\.toml"
    r"|\.editorconfig|\.bandit|biome\.jsonc?|(?:GNU)?[Mm]akefile|\.?[Jj]ustfile"
)
_OTHER_TOOLS_BASELINES = ("/eslint-suppressions.json", "/.basedpyright/baseline.json")
"""The branch that deletes one brings old findings to light, as a stricter setting does."""
_EXTENDABLE = (".toml", ".json", ".jsonc", ".yaml", ".yml", ".js", ".mjs", ".cjs")
_MAY_EXTEND = re.compile(r"(?:^|/)[^/]*(?:ruff|pyproject|pyright|[tj]sconfig|eslint)[^/]*$")
_EXTENDS = re.compile(r"""\bextends?["']?\s*[:=]\s*(\[[^\]]{0,2000}\]|\S+)""")
_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?(["']\.[^"'\n]*["'])""")
_NAME = re.compile(r"[\w@./-]+")


def is_settings(path: str) -> bool:
    """By its name."""
    if f"/{path}".endswith(_OTHER_TOOLS_BASELINES):
        return True
    return is_settings_file(path) or _OF_OTHER_TOOLS.fullmatch(posixpath.basename(path)) is not None


def for_base(branch: Branch, ignored: Ignored) -> dict[str, str | None]:
    """The head's file for each path of the base, and `None` for one that the branch deleted.

    The settings of a package that the branch added or deleted as a whole stay as they are at the base.
    """
    changed = _changed(branch, [path for path in sorted(branch.changes) if not ignored.is_installed(path)])
    if not changed:
        return {}
    deleted_packages = set(filter(branch.is_deleted_folder, _packages(branch.deleted, changed)))
    new_packages = set(filter(branch.is_new_folder, _packages(branch.added, changed)))
    settings: dict[str, str | None] = {}
    for path in changed:
        if path in branch.deleted and folder_of(path) not in deleted_packages:
            settings[path] = None
    for path in changed:
        place = branch.place_at_base(path)
        if path not in branch.deleted and folder_of(place) not in new_packages:
            settings[place] = path
    return settings


def _changed(branch: Branch, paths: list[str]) -> list[str]:
    named = set(filter(is_settings, paths))
    others = {path for path in paths if path.endswith(_EXTENDABLE)} - named
    if not others:
        return sorted(named)
    shared = {path for path in others if _is_shared_settings(branch, path)}
    return sorted(named | shared | (others & _extended(branch)))


def _is_shared_settings(branch: Branch, path: str) -> bool:
    """A workspace package may hold settings that others extend by the package's name."""
    if path.endswith(".json"):
        return '"compilerOptions"' in text_of(branch.head, path)
    return "eslint-config" in path


def _extended(branch: Branch) -> set[str]:
    """The files that the head's settings bring in by a relative path."""
    files = branch.head.files
    pending = [path for path in filter(_MAY_EXTEND.search, files) if is_settings(path)]
    found = set(pending)
    while pending:
        settings = pending.pop()
        for path in _references(settings, text_of(branch.head, settings)):
            if path in files and path not in found and path.endswith(_EXTENDABLE):
                found.add(path)
                pending.append(path)
    return found


def _references(path: str, text: str) -> Iterator[str]:
    for value in (*_EXTENDS.findall(text), *_IMPORT.findall(text)):
        for name in _NAME.findall(value):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            yield from (target + ending for ending in ("", ".json", ".js"))


def _packages(files: set[str], settings: list[str]) -> set[str]:
    """The folders that hold these files. A folder of nothing but settings, such as `config/`, is no package."""
    return folders_holding(files.difference(settings))
