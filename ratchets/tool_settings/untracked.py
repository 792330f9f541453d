"""Tells the places for build output and installed packages from those where a later branch could put code."""

import re
from contextlib import suppress

from ratchets.folders import folder_of, upwards
from ratchets.tool_settings.files import Files, Unreadable
from ratchets.tool_settings.gitignore import Gitignore

_OUTPUT_WORDS = """
    artifacts build bundle cache compiled coverage dist env gen generated htmlcov min out output pb2 pycache
    report reports results site snapshots static target temp tmp venv version virtualenv
"""
_OUTPUT_NAMES = ("node_modules", "bower_components", "__pypackages__", ".d.ts")


def is_not_for_code(files: Files, path: str, project: str) -> bool:
    """Names are looked at below the folder `project`.

    A dot in a folder's name means a hidden folder, or a pattern for another type of file, such as `*.md`.
    """
    relative = path.removeprefix(project)
    if "." in folder_of(relative) or any(name in relative for name in _OUTPUT_NAMES):
        return True
    if set(_OUTPUT_WORDS.split()) & set(re.findall(r"[a-z0-9]+", relative.lower())):
        return True
    return any(_is_ignored_by(files, f"{folder}.gitignore", path) for folder in upwards(folder_of(path)))


def _is_ignored_by(files: Files, ignore_file: str, path: str) -> bool:
    with suppress(Unreadable):
        return files.read(ignore_file, Gitignore).is_ignored(path)
    return False
