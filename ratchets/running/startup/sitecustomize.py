"""Leads editable installs to the base's source. Python runs this as it starts, after it has read the `.pth` files.

It runs in the tool's interpreter, which may be as old as Python 3.8 and has no ratchet installed.
"""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))


def in_checkout(location: str, places: Any) -> str:
    start = os.path.join(places["work_tree"], "")
    real = os.path.join(os.path.realpath(location), "")
    is_installed = "site-packages" in real or real.startswith(os.path.join(os.path.realpath(sys.base_prefix), "lib"))
    if not os.path.isabs(location) or not real.startswith(start) or is_installed:
        return location
    path = real[len(start) :].replace(os.sep, "/")
    if any(path.startswith(folder + "/") for folder in places["left_out"]):
        return location
    moved: str = os.path.join(places["checkout"], places["old_folders"].get(path, path))
    return os.path.normpath(moved)


def redirect_finders(places: Any) -> None:
    """Setuptools, and the `editables` package that hatch and PDM use, may map each module to its source."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("__editable__")]
    mappings = [getattr(module, "MAPPING", {}) for module in modules]
    mappings += [getattr(finder, "_redirections", {}) for finder in sys.meta_path]
    for mapping in mappings:
        for name, location in list(mapping.items()):
            mapping[name] = in_checkout(location, places)
    for module in modules:
        for locations in getattr(module, "NAMESPACES", {}).values():
            locations[:] = [in_checkout(location, places) for location in locations]


def run_the_hidden_one() -> None:
    """This module hides any other `sitecustomize`, such as a distribution's."""
    this = sys.modules.pop(__name__)
    with suppress(ImportError):
        import_module(__name__)
    sys.modules.setdefault(__name__, this)


def main() -> None:
    with open(os.path.join(HERE, "places.json"), encoding="utf-8") as file:
        places = json.load(file)
    sys.path[:] = [in_checkout(entry, places) for entry in sys.path if entry != HERE]
    redirect_finders(places)
    run_the_hidden_one()


if __name__ == "sitecustomize":
    main()
