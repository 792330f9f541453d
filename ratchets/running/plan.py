"""What is run for the base: the command in the base's terms, and the files that are taken from the head."""

import os
import posixpath
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ratchets.folders import folder_of, upwards
from ratchets.git.access import folders_upwards
from ratchets.git.repository import Repository
from ratchets.languages import COMPILED, ECMASCRIPT, PYTHON, endings_of
from ratchets.running import settings
from ratchets.running.branch import Branch
from ratchets.running.ignored import TYPESCRIPT_DECLARATIONS, Ignored

_INTERPRETER = re.compile(r"(?:python[\d.]*|py|node|tsx|bun|deno|sh|bash|zsh|run)(?:\.exe)?")
_SETTINGS_OPTION = re.compile(r"-c|-p|-f|--(?:config[\w-]*|rcfile|project|append-config|tsconfig)")
_OPTION_WITH_VALUE = re.compile(r"--?[\w-]+=")
_DECLARATIONS = (".pyi", *TYPESCRIPT_DECLARATIONS)
"""A file of these kinds changes the findings of other files, so the base never gets one that the branch added."""


class Plan(NamedTuple):
    command: list[str]
    """Absolute paths in it still start at the work tree."""
    folder: str
    """Where it runs, from the root."""
    from_head: dict[str, str]
    """The head's files that the base gets, by their path in the base."""
    settings: dict[str, str | None]
    """As `from_head`, for tool settings. `None` is for a file that the branch deleted."""
    has_heads_layout: bool = False
    """The base's files go where the branch moved them."""

    def with_own_settings(self) -> "Plan":
        return self._replace(settings={})


def make(branch: Branch, command: Sequence[str], ignored: Ignored) -> Plan:
    folder = branch.repo.prefix
    plan = Plan([], branch.moves.sources.get(folder, folder), {}, settings.for_base(branch, ignored))
    previous = None
    for word in command:
        option = _OPTION_WITH_VALUE.match(word)
        is_found_on_the_path = previous is None and not os.path.dirname(word)
        if is_found_on_the_path:
            plan.command.append(word)
        elif option:
            values = _in_base_terms(branch, plan, word[option.end() :], option[0].removesuffix("="), ignored)
            plan.command.extend(option[0] + value for value in values)
        else:
            plan.command.extend(_in_base_terms(branch, plan, word, previous, ignored))
        previous = word
    return plan


def _in_base_terms(branch: Branch, plan: Plan, word: str, previous: str | None, ignored: Ignored) -> list[str]:
    """The words that stand for one word of the command."""
    repo = branch.repo
    location = os.path.normpath(os.path.join(repo.cwd, word))
    if not word or not os.path.lexists(location):
        return [word]
    path = _path_from_root(repo, location)
    if path is None:
        return [location]
    path = branch.as_file_or_folder(path)
    paths = [branch.place_at_base(path)] if ignored.is_installed(path) else _by_role(branch, plan, path, previous)
    if paths == [path] and plan.folder == repo.prefix and not os.path.isabs(word):
        return [word]
    return [_spelled(branch, plan, target, like=word) for target in paths]


def _by_role(branch: Branch, plan: Plan, path: str, previous: str | None) -> list[str]:
    """The word before a path tells a script from settings and from what is to be checked.

    Notes in `plan` the head's files that the base needs.
    """
    is_script = previous is None or _INTERPRETER.fullmatch(os.path.basename(previous))
    is_settings = previous is not None and _SETTINGS_OPTION.fullmatch(previous)
    if path not in branch.changes or not (is_script or is_settings):
        return _targets(branch, plan, path)
    place = branch.place_at_base(path)
    if is_script or path in branch.added:
        plan.from_head[place] = path
    else:
        plan.settings[place] = path
    return [place]


def _path_from_root(repo: Repository, location: str) -> str | None:
    """Links are followed only as far as the work tree, since `.venv/bin/python` is one that leaves it."""
    for folder in folders_upwards(location):
        if os.path.realpath(folder) == repo.boundary.root:
            return location.removeprefix(folder).replace(os.sep, "/").lstrip("/")
    return repo.resolved(location)


def _targets(branch: Branch, plan: Plan, path: str) -> list[str]:
    """What the base has for a file or a folder that the tool is to check.

    One that the base lacks is copied there, since the tool may refuse a missing path, and may reach old files by it.
    """
    if path in branch.added:
        return [branch.old_files[path]] if path in branch.old_files else _copied(branch, plan, path, [path])
    if not branch.is_new_folder(path):
        return [branch.place_at_base(path)]
    inside = sorted(added for added in branch.added if added.startswith(path))
    return _origins(branch, inside, path) or _copied(branch, plan, path, inside)


def _origins(branch: Branch, files: list[str], folder: str) -> list[str]:
    """Where the files of a new folder came from: whole folders where those were renamed, or else single files."""
    old_names = branch.moves.old_names
    origins = set()
    for file in files:
        above = [name for name in upwards(folder_of(file)) if name.startswith(folder)]
        renamed = [old_names[name] for name in above if name in old_names]
        if renamed:
            origins.add(renamed[-1])
        elif file in branch.old_files and file.endswith(endings_of(PYTHON, ECMASCRIPT, COMPILED)):
            origins.add(branch.old_files[file])
    return sorted(origins)


def _copied(branch: Branch, plan: Plan, path: str, files: Collection[str]) -> list[str]:
    wanted = [file for file in files if not file.endswith(_DECLARATIONS)]
    plan.from_head.update((branch.place_at_base(file), file) for file in wanted)
    return [branch.place_at_base(path)] if wanted else []


def _spelled(branch: Branch, plan: Plan, path: str, like: str) -> str:
    if os.path.isabs(like):
        return os.path.normpath(os.path.join(branch.repo.boundary.root, path))
    relative = posixpath.relpath(f"/{path}", f"/{plan.folder}")
    return f"./{relative}" if like.startswith("./") or relative.startswith("-") else relative
