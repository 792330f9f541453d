"""Keep the debt a repository has, and refuse any more.

The names in `__all__` are the public interface. Each is imported on first use, so that the command starts fast.
"""

import sys

__version__ = "0.3.0"
__all__ = ["BadSetting", "Example", "Finding", "Kind", "RatchetError", "Site", "Source", "Unmeasurable", "check"]

_MODULES = {
    "BadSetting": "ratchets.errors",
    "Example": "ratchets.kinds.base",
    "Finding": "ratchets.findings",
    "Kind": "ratchets.kinds.base",
    "RatchetError": "ratchets.errors",
    "Site": "ratchets.sites",
    "Source": "ratchets.languages.source",
    "Unmeasurable": "ratchets.errors",
    "check": "ratchets.api",
}


class WithoutCurrentFolder:
    """In this `with` block nothing is imported from the current folder, which may be a stranger's checkout.

    `python -c` and the interactive prompt put that folder on the path, as `""`. The class is here, and needs no
    `contextlib`, because it has to work before the first import.
    """

    def __enter__(self) -> None:
        self._places = [place for place, entry in enumerate(sys.path) if entry == ""]
        for place in reversed(self._places):
            del sys.path[place]

    def __exit__(self, *error: object) -> None:
        for place in self._places:
            sys.path.insert(place, "")


TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchets.api import check
    from ratchets.errors import BadSetting, RatchetError, Unmeasurable
    from ratchets.findings import Finding
    from ratchets.kinds.base import Example, Kind
    from ratchets.languages.source import Source
    from ratchets.sites import Site
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with WithoutCurrentFolder():
            from importlib import import_module

            return getattr(import_module(_MODULES[name]), name)
