"""What a stranger might commit. Each thing leaves the file `marker` behind if it is obeyed."""

import sys

import pytest

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks and a POSIX shell")


def dress_up_as_repository(repo, folder, marker):
    settings = f'[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = "touch {marker}; false"\n'
    files = {"HEAD": "ref: refs/heads/main\n", "objects/.keep": "", "refs/.keep": "", "config": settings}
    repo.write({f"{folder}/{name}": text for name, text in files.items()})


def plant_program(repo, path, marker):
    repo.write({path: f"#!/bin/sh\n: > '{marker}'\n"})
    (repo.root / path).chmod(0o755)


def plant_modules(repo, names, marker):
    repo.write({f"{name}.py": f"open({str(marker)!r}, 'a').write({name!r})\n" for name in names})


def link(repo, path, target):
    location = repo.root / path
    location.parent.mkdir(parents=True, exist_ok=True)
    location.unlink(missing_ok=True)
    location.symlink_to(target)
