"""Notices when the base was checked against type declarations that were built from the head.

A workspace package's ignored `dist/` is copied to the base. If it has a signature that the branch changed, the callers
that the change broke fail at the base too, and would pass for old debt.
"""

import json
import os
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from ratchets.errors import RatchetError
from ratchets.folders import folder_of, upwards
from ratchets.languages import TYPESCRIPT_ENDINGS
from ratchets.running.branch import Branch, text_of
from ratchets.running.ignored import TYPESCRIPT_DECLARATIONS, Ignored, walk
from ratchets.running.mirror import Mirror


def refuse_heads_build(mirror: Mirror, ignored: Ignored, files_with_findings: Collection[str]) -> None:
    """Call it after the base's run, which may have built the packages again."""
    branch = mirror.branch
    for package, sources in _changed_packages(branch).items():
        built = _heads_declarations(mirror, ignored, package, sources)
        name = _name_of(branch, package)
        if not built or not name:
            continue
        for path in files_with_findings:
            if not path.startswith(package) and _imports(text_of(branch.base, path), name):
                raise RatchetError(
                    f"{path} has findings and imports {name}, whose {built} was built from this branch, so old "
                    "findings cannot be told from new ones; put the build in the command, as in "
                    "`ratchet run -- sh -c 'pnpm build >/dev/null && tsc'`"
                )


def _changed_packages(branch: Branch) -> dict[str, list[str]]:
    """The TypeScript files that the branch wrote, by their package's folder."""
    packages = defaultdict(list)
    for path in branch.changes.keys() - branch.deleted:
        if path.endswith(TYPESCRIPT_ENDINGS):
            folders = [f for f in upwards(folder_of(path)) if os.path.isfile(branch.repo.on_disk(f"{f}package.json"))]
            if folders and folders[0]:
                packages[folders[0]].append(path)
    return packages


def _heads_declarations(mirror: Mirror, ignored: Ignored, package: str, sources: list[str]) -> str | None:
    """The package's ignored path with declarations that are newer than an edit, and that the base left as they were."""
    repo = mirror.branch.repo
    first_edit = min(_changed_at(repo.on_disk(path)) for path in sources)
    for path in (path for path in ignored.others if path.startswith(package)):
        copy = mirror.on_disk(mirror.branch.place_at_base(path))
        for file in (file for file in walk(repo.on_disk(path)) if file.endswith(TYPESCRIPT_DECLARATIONS)):
            if first_edit <= _changed_at(file) == _changed_at(copy + file.removeprefix(repo.on_disk(path))):
                return path
    return None


def _changed_at(location: str) -> int:
    with suppress(OSError):
        return os.lstat(location).st_mtime_ns
    return 0


def _name_of(branch: Branch, package: str) -> str | None:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(text_of(branch.head, f"{package}package.json"))["name"])
    return None


def _imports(text: str, name: str) -> bool:
    return any(f"{quote}{name}{end}" in text for quote in "\"'" for end in (quote, "/"))
