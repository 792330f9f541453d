"""Keep the debt a repository has, and refuse any more.

The names in `__all__` are the public interface. Each is imported on first use, so that the command starts fast.
"""

__version__ = "0.1.0"
__all__ = ["BadSetting", "Example", "Finding", "Kind", "RatchetError", "Site", "Source", "Unmeasurable", "check"]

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
        from importlib import import_module

        for module in ("errors", "findings", "sites", "kinds.base", "languages.source", "api") * (name in __all__):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
