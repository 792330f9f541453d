"""Shows the base the work tree's installed packages, with those that lead back into the repository led to the base.

Each folder of packages is rebuilt from links, one for each package. So a tool that writes a cache beside them, as in
`node_modules/.cache`, writes into the checkout.
"""

import glob
import os
import re

from ratchets.running.ignored import VENV_MARK, is_state
from ratchets.running.mirror import Mirror

_STORES = (".pnpm", ".store", ".bun", ".deno", ".prisma")
"""The hidden folders of `node_modules` that hold packages. The others are caches."""
_EDITABLE = re.compile(r".*\.pth|.*\.egg-link|_+editable.*\.py")
"""The files by which an editable install names its source."""


def link_node_modules(mirror: Mirror, source: str, location: str) -> None:
    mirror.make_folder(location)
    for name in os.listdir(source):
        entry, place = os.path.join(source, name), os.path.join(location, name)
        if (name.startswith("@") or name == ".bin") and os.path.isdir(entry):
            link_node_modules(mirror, entry, place)
        elif os.path.isfile(entry):
            mirror.copy(entry, place)
        elif not name.startswith(".") or name in _STORES:
            mirror.link(place, mirror.target_for(entry))


def link_venv(mirror: Mirror, source: str, location: str) -> None:
    mirror.copy(os.path.join(source, VENV_MARK), os.path.join(location, VENV_MARK))
    for scripts in ("bin", "Scripts"):
        for name in _names_in(os.path.join(source, scripts)):
            mirror.link(os.path.join(location, scripts, name), os.path.join(source, scripts, name))
    for packages in site_packages(source):
        _link_site_packages(mirror, packages, os.path.join(location, os.path.relpath(packages, source)))
    if os.path.islink(os.path.join(source, "lib64")):
        mirror.link(os.path.join(location, "lib64"), "lib")


def site_packages(prefix: str) -> list[str]:
    patterns = ("lib/*/*-packages", "lib64/*/*-packages", "Lib/site-packages")
    found = [path for pattern in patterns for path in sorted(glob.glob(os.path.join(glob.escape(prefix), pattern)))]
    if os.path.islink(os.path.join(prefix, "lib64")):
        return [path for path in found if not path.startswith(os.path.join(prefix, "lib64"))]
    return found


def _link_site_packages(mirror: Mirror, source: str, location: str) -> None:
    for name in _names_in(source):
        entry, place = os.path.join(source, name), os.path.join(location, name)
        if os.path.islink(entry):
            mirror.link(place, mirror.target_for(entry))
        elif _EDITABLE.fullmatch(name):
            mirror.copy(entry, place)
            mirror.translate_file(place)
        else:
            mirror.link(place, entry)


def _names_in(folder: str) -> list[str]:
    return [name for name in os.listdir(folder) if not is_state(name)] if os.path.isdir(folder) else []
