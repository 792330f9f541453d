"""The surroundings of the base's run: its variables, and a git repository of its own."""

import json
import os
from contextlib import suppress

from ratchets.git.calls import Call
from ratchets.running import installed, process
from ratchets.running.ignored import VENV_MARK
from ratchets.running.mirror import Mirror

_GIT_LOCATIONS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
)
"""In a hook, these would lead the base's git commands to the real repository."""
_NO_INSTALLING = {"UV_NO_SYNC": "1", "pnpm_config_verify_deps_before_run": "false", "PYTHONDONTWRITEBYTECODE": "1"}
"""`uv run` and `pnpm run` would otherwise install the base's packages over those of the work tree."""


def for_base(mirror: Mirror, scratch: str, folder: str) -> dict[str, str]:
    """Also writes what the variables name, beside the checkout."""
    env = {name: mirror.translated(value) for name, value in process.variables().items() if name not in _GIT_LOCATIONS}
    env |= _NO_INSTALLING | {"PWD": mirror.on_disk(folder)}
    _mirror_active_venv(mirror, os.path.join(scratch, "venv"), env)
    _redirect_python(mirror, os.path.join(scratch, "startup"), env)
    return env


def _mirror_active_venv(mirror: Mirror, location: str, env: dict[str, str]) -> None:
    """Pyright and ty read a virtual environment's `.pth` files themselves. One in the work tree is mirrored already."""
    venv = env.get("VIRTUAL_ENV")
    if not venv or venv.startswith(mirror.root + os.sep) or not os.path.isfile(os.path.join(venv, VENV_MARK)):
        return
    installed.link_venv(mirror, venv, location)
    env["VIRTUAL_ENV"] = location
    scripts = {os.path.join(venv, name): os.path.join(location, name) for name in ("bin", "Scripts")}
    env["PATH"] = os.pathsep.join(scripts.get(entry, entry) for entry in env.get("PATH", os.defpath).split(os.pathsep))


def _redirect_python(mirror: Mirror, folder: str, env: dict[str, str]) -> None:
    """Any other Python, in a virtual environment or not, is told as it starts where the base's source is."""
    module = os.path.join(os.path.dirname(__file__), "startup", "sitecustomize.py")
    with open(module, "rb") as file:
        mirror.write(os.path.join(folder, "sitecustomize.py"), file.read())
    places = {
        "work_tree": mirror.work_tree,
        "checkout": mirror.root,
        "old_folders": mirror.branch.moves.sources,
        "left_out": mirror.left_out,
    }
    mirror.write(os.path.join(folder, "places.json"), json.dumps(places).encode())
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, env.get("PYTHONPATH")]))


def start_repository(mirror: Mirror, commit: str) -> None:
    """Tools heed `.gitignore` only in a repository, and scripts ask git for files. The objects are borrowed."""
    repo, git_dir = mirror.branch.repo, mirror.on_disk(".git")
    _git(mirror, "init", "--quiet", "--template=", f"--object-format={repo.hash_name}")
    objects = os.path.join(repo.common_dir, "objects")
    mirror.write(os.path.join(git_dir, "objects", "info", "alternates"), os.fsencode(f"{objects}\n"))
    for name in ("shallow", os.path.join("info", "exclude")):
        with suppress(OSError), open(os.path.join(repo.common_dir, name), "rb") as file:
            mirror.write(os.path.join(git_dir, name), file.read())
    _git(mirror, "update-ref", "--no-deref", "HEAD", commit)
    _git(mirror, "read-tree", commit)


def _git(mirror: Mirror, *args: str) -> None:
    env = {name: value for name, value in mirror.branch.repo.env.items() if name not in _GIT_LOCATIONS}
    Call(("-c", "core.fsmonitor=false", *args), mirror.root, env).output()
